"""What a report counts in chat logs."""

from collections import Counter, defaultdict
from collections.abc import Hashable
from typing import ClassVar

from ..tables.rows import Row
from .examples import Example, excerpt
from .grouping import Grouping
from .highlight import in_words, signal_in_words, signal_marks
from .tally import RECORDS, Measure, Tally, commonest, folded

HUMANIZED, ATTRIBUTION, POLITENESS = "humanized", "attribution", "politeness"
ONLY_POLITE = "politeness_only"
NEITHER = "neither"


class TurnTally(Tally):
    """From one row for each turn by a user. The unit is the conversation."""

    template = "chats.html"
    measures = (
        Measure("Humanized turns", HUMANIZED, RECORDS, "user turns"),
        Measure("Turns with an attribution", ATTRIBUTION, RECORDS, "user turns"),
        Measure("Polite turns with no attribution", ONLY_POLITE, RECORDS, "user turns"),
        Measure("Conversations with an attribution", ATTRIBUTION, None, "conversations"),
    )
    example_limits: ClassVar = {ATTRIBUTION: 700, ONLY_POLITE: 300, NEITHER: 300}

    def __init__(self, grouping: Grouping) -> None:
        super().__init__(grouping)
        self._signals: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)

    def signals_by(self, field: str, kind: str, limit: int | None = None) -> list[tuple[str, int]]:
        """How many turns hold each "name" or "text" of one kind of signal."""
        return commonest(self._signals[field, kind], limit)

    def _unit(self, position: int, about: Row) -> Hashable:
        conversation = about["conversation"]
        return position if conversation is None else (about["source"], conversation)

    def _add(self, position: int, row: Row) -> None:
        signals = row["signals"]
        kinds = {signal["kind"] for signal in signals}
        sort = (
            ATTRIBUTION if ATTRIBUTION in kinds else ONLY_POLITE if POLITENESS in kinds else NEITHER
        )
        self._count(position, {HUMANIZED: int(row["label"] == HUMANIZED), sort: 1})
        names = {("name", signal["kind"], signal_in_words(signal)) for signal in signals}
        words = {("text", signal["kind"], folded(signal["text"])) for signal in signals}
        for field, kind, value in names | words:
            self._signals[field, kind][value] += 1
        self.sample.offer(sort, (position,), lambda: _example(position, row))


def _example(position: int, row: Row) -> Example:
    signals = row["signals"]
    telling = (s for kind in (ATTRIBUTION, POLITENESS) for s in signals if s["kind"] == kind)
    focus = next((signal["start_char"] for signal in telling), 0)
    facets = {"label": [in_words(row["label"])], "signal": [*map(signal_in_words, signals)]}
    shown = excerpt(row["text"], signal_marks(signals), focus)
    conversation = row["conversation"]
    is_told = conversation in (None, row["source"]) or row["id"].startswith(f"{conversation}:")
    return Example(
        position, row["id"], shown, facets, row["score"], None if is_told else conversation
    )
