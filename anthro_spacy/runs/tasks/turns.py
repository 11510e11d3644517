"""One row for each turn by a user."""

from typing import ClassVar

from ...tables.rows import Columns
from ..dialogue import USER
from .chat import LEVEL, TURN_FINDINGS, Chat


class Turns(Chat):
    name = "turns"
    side = USER
    findings: ClassVar[Columns] = TURN_FINDINGS
    added_since: ClassVar[tuple[str, ...]] = (LEVEL,)
    shown: ClassVar[dict[str, str]] = {
        "score": "score",
        "label": "label",
        "degree": "degree",
        "signals": "text",
    }
    if_empty = "No user turn was found."


TASK = Turns()
