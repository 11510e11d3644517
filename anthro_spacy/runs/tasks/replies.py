"""One row for each reply by a bot."""

from functools import cached_property
from typing import ClassVar

from ...tables.rows import Columns
from ..dialogue import ASSISTANT
from .chat import REPLY_FINDINGS, Chat


class Replies(Chat):
    name = "replies"
    side = ASSISTANT
    findings: ClassVar[Columns] = REPLY_FINDINGS
    shown: ClassVar[dict[str, str]] = {"score": "score", "label": "label", "claims": "text"}
    if_empty = "No reply by a bot was found."

    @cached_property
    def _taken(self) -> set[str]:
        # A row with this column is taken for a user's.
        return {*super()._taken, "signals"}


TASK = Replies()
