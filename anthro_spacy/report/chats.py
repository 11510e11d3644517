"""What a report counts in chat logs."""

from typing import ClassVar

from ..tables.rows import Row
from .examples import Passage
from .highlight import in_words, signal_in_words, signal_marks
from .tally import CLUSTERS, Breakdown, Measure, Tally, folded

HUMANIZED, ATTRIBUTION, POLITENESS = "humanized", "attribution", "politeness"
KINDS = (ATTRIBUTION, POLITENESS, "disclosure", "style")
TURNS = "turns"
_ATTRIBUTING, _ONLY_POLITE, _NEITHER = "an attribution", "politeness alone", "neither"
_PERSONAL = "sensitive_data"


class TurnTally(Tally):
    """From one row for each turn by a user."""

    template = "chats"
    measures = (
        Measure(
            "humanized_turns",
            "Humanized turns",
            HUMANIZED,
            TURNS,
            "user turns",
            {"label": HUMANIZED},
            "grey",
        ),
        Measure(
            "attribution_turns",
            "Turns with an attribution",
            _ATTRIBUTING,
            TURNS,
            "user turns",
            {"holds": _ATTRIBUTING},
        ),
        Measure(
            "polite_turns",
            "Polite turns with no attribution",
            _ONLY_POLITE,
            TURNS,
            "user turns",
            {"holds": _ONLY_POLITE},
            "cool",
        ),
        Measure(
            "attribution_conversations",
            "Conversations with an attribution",
            _ATTRIBUTING,
            CLUSTERS,
            "conversations",
            {"holds": _ATTRIBUTING},
        ),
    )
    breakdowns = (
        Breakdown(ATTRIBUTION, "Attribution: the bot is taken for someone", ATTRIBUTION, {}),
        Breakdown(POLITENESS, "Politeness, which may be mere habit", POLITENESS, {}),
        Breakdown("attribution_words", "Words of attribution", "attribution words", {}, 10),
        Breakdown("politeness_words", "Words of politeness", "politeness words", {}, 10),
        Breakdown("disclosure", "Disclosure: what users tell of themselves", "disclosure", {}),
        Breakdown("style", "Style: how turns are phrased", "style", {}),
    )
    headline = ("attribution_turns", "humanized_turns")
    sort_filter = "holds"
    example_limits: ClassVar = {_ATTRIBUTING: 700, _ONLY_POLITE: 300, _NEITHER: 300}

    def _add(self, row: Row) -> None:
        signals, text = row["signals"], row["text"]
        if self.passages and self.passages.mask:
            text = self.passages.mask(text)
            signals = [signal for signal in signals if signal["name"] != _PERSONAL]
        filters: dict[str, list[str]] = {kind: [] for kind in KINDS}
        for signal in signals:
            kind = signal["kind"]
            filters[kind].append(signal_in_words(signal))
            if kind in (ATTRIBUTION, POLITENESS):
                words = folded(text[signal["start_char"] : signal["end_char"]])
                filters.setdefault(f"{kind} words", []).append(words)
        sort = (
            _ATTRIBUTING
            if filters[ATTRIBUTION]
            else _ONLY_POLITE
            if filters[POLITENESS]
            else _NEITHER
        )
        telling = (s for kind in (ATTRIBUTION, POLITENESS) for s in signals if s["kind"] == kind)
        focus = next((signal["start_char"] for signal in telling), 0)
        self._item(
            {TURNS: 1, HUMANIZED: row["label"] == HUMANIZED}
            | {name: sort == name for name in (_ATTRIBUTING, _ONLY_POLITE)},
            {"holds": [sort], "label": [in_words(row["label"])], **filters},
            Passage(text, list(signal_marks(signals)), focus, 0, f"score {row['score']:.2f}"),
        )
