"""One row for each conversation of each file, in order of first appearance."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any, ClassVar

from ...replies.concern import KINDS, Tally, kinds_in
from ...replies.names import HUMAN_LIKE
from ...tables.keyed import Keyed
from ...tables.rows import VERSION_COLUMN, Columns, Row
from .task import Entry, Result
from .turns import Turns

_OF_USERS: Columns = {
    "source": "str",
    "conversation": "str",
    "turns": "int",
    "humanized_turns": "int",
    "politeness_turns": "int",
    "attribution_turns": "int",
    "score": "float",
    "max_score": "float",
    "degree": "float",
}
_OF_BOTH: Columns = {
    "concern": "str",
    "reasons": "str",
    "replies": "int",
    "human_like_replies": "int",
    **{name: "int" for kind in KINDS for name in (kind, f"{kind}_first")},
}
_COUNTS = ("turns", "humanized_turns", "politeness_turns", "attribution_turns")


@dataclass
class RollUp:
    """One conversation so far."""

    about: Row = field(default_factory=dict)
    counts: Counter[str] = field(default_factory=Counter)
    tally: Tally = field(default_factory=Tally)
    scores: float = 0.0
    degrees: float = 0.0
    max_score: float = 0.0

    def add(self, result: Result, row: Row) -> None:
        turn: Any = result.record
        self.about = {"source": turn.source, "conversation": turn.conversation}
        self.about[VERSION_COLUMN] = result.version
        if row["score"] is None:
            return
        self.tally.add(turn.number, kinds_in(row))
        if turn.is_reply:
            self.counts.update(replies=1, human_like_replies=int(row["label"] == HUMAN_LIKE))
            return
        holds = True, row["label"] == "humanized", row["politeness"], row["attribution"]
        self.counts.update(name for name, held in zip(_COUNTS, holds, strict=True) if held)
        self.scores += row["score"]
        self.degrees += row["degree"]
        self.max_score = max(self.max_score, row["score"])

    def row(self) -> Row:
        row = dict.fromkeys(TASK.columns()) | self.about
        row |= {name: self.counts[name] for name in (*_COUNTS, "replies", "human_like_replies")}
        if turns := self.counts["turns"]:
            row |= {"score": self.scores / turns, "degree": self.degrees / turns}
            row["max_score"] = self.max_score
        # Of a conversation in another language nothing is known, so it is not called harmless.
        if turns or self.counts["replies"]:
            row |= {"concern": self.tally.concern, "reasons": self.tally.reasons}
        for kind in KINDS:
            row |= {kind: self.tally.counts[kind], f"{kind}_first": self.tally.first.get(kind)}
        return row


class Conversations(Turns):
    name = "conversations"
    leading: ClassVar[Columns] = {}
    findings: ClassVar[Columns] = _OF_USERS | _OF_BOTH
    added_since: ClassVar[tuple[str, ...]] = tuple(_OF_BOTH)
    has_row_per_record = False
    named_by = "conversation"
    shown: ClassVar[dict[str, str]] = {
        "turns": "turns",
        "humanized_turns": "humanized",
        "politeness_turns": "polite",
        "attribution_turns": "attribution",
        "concern": "concern",
    }
    shown_below = "reasons"
    if_empty = ""
    summary = None

    def tabulate(self, results: Iterable[Result], methods: Sequence[str] = ()) -> Iterator[Entry]:
        # Conversations interleave, so none is complete before the end.
        with closing(Keyed(RollUp)) as roll_ups:
            for result in results:
                [row] = self.rows(result, ())
                roll_ups[result.record.source, result.record.conversation].add(result, row)
            for roll_up in roll_ups.values():
                yield {}, [roll_up.row()]


TASK = Conversations()
