"""One row for each record, with its mentions counted."""

from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import ClassVar

from ...schema import ANTHROPOMORPHIC, INCONCLUSIVE
from ...tables.rows import Columns, Row
from .mentions import Mentions
from .task import Result


class Texts(Mentions):
    name = "texts"
    findings: ClassVar[Columns] = {
        "text": "str",
        "mentions": "int",
        "anthropomorphic": "int",
        "inconclusive": "int",
        "score": "float",
        "max_score": "float",
    }
    has_row_per_record = True
    added_since = ()
    shown: ClassVar[dict[str, str]] = {
        "mentions": "mentions",
        "anthropomorphic": "anthropo-\nmorphic",
        "score": "score",
        "text": "text",
    }
    if_empty = ""

    def rows(self, result: Result, methods: Sequence[str]) -> Iterable[Row]:
        row: Row = {"text": result.record.text}
        if (mentions := result.found) is not None:
            labels = [mention["label"] for mention in mentions]
            scores = [mention["score"] for mention in mentions if mention["score"] is not None]
            row |= {
                "mentions": len(mentions),
                "anthropomorphic": labels.count(ANTHROPOMORPHIC),
                "inconclusive": labels.count(INCONCLUSIVE),
                "score": _mean(scores),
                "max_score": max(scores, default=None),
                **{name: _mean(m["scores"].get(name) for m in mentions) for name in methods},
            }
        return [row]

    def completed(self, row: Row) -> Row:
        return row


def _mean(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return fmean(known) if known else None


TASK = Texts()
