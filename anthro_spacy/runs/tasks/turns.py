"""One row for each turn by a user."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, ClassVar

from ...readers import ReadOptions, Record
from ...tables.rows import CHAT_COLUMNS, RECORD_COLUMNS, Columns, Row, words_of
from .task import Result, Task

if TYPE_CHECKING:
    from spacy.tokens import Doc


class Turns(Task):
    name = "turns"
    analysis = "turns"
    components = ("humanness_features", "humanness_textcat")
    leading: ClassVar[Columns] = RECORD_COLUMNS | CHAT_COLUMNS
    findings: ClassVar[Columns] = {
        "text": "str",
        "score": "float",
        "label": "str",
        "degree": "float",
        "politeness": "str",
        "attribution": "str",
        "signals": "signals",
    }
    shown: ClassVar[dict[str, str]] = {
        "score": "score",
        "label": "label",
        "degree": "degree",
        "signals": "text",
    }
    if_empty = "No user turn was found."

    def reading(self, options: ReadOptions) -> ReadOptions:
        return replace(options, as_chat=True)

    def takes(self, record: Record) -> bool:
        return record.role in (None, "user")

    def found_in(self, doc: "Doc") -> Any:
        return doc._.humanness

    def joined(self, parts: list[Any]) -> Any:
        strongest = max(parts, key=lambda part: part["score"] or 0)
        return {**strongest, "signals": [signal for part in parts for signal in part["signals"]]}

    @property
    def summary(self) -> Task | None:
        from .conversations import TASK

        return TASK

    def rows(self, result: Result, methods: Sequence[str]) -> Iterable[Row]:
        turn = result.found or {"signals": []}
        words = {
            kind: words_of(signal for signal in turn["signals"] if signal["kind"] == kind)
            for kind in ("politeness", "attribution")
        }
        return [{"text": result.record.text, **turn, **words}]


TASK = Turns()
