"""What a report counts in chat logs."""

from collections.abc import Sequence
from sys import intern
from typing import Any, ClassVar

from ..tables.rows import Row
from .examples import Passage
from .highlight import in_words, signal_in_words, signal_marks
from .tally import CLUSTERS, Breakdown, Description, Measure, Tally, folded

HUMANIZED, ATTRIBUTION, POLITENESS = "humanized", "attribution", "politeness"
_TELLING = (ATTRIBUTION, POLITENESS)
KINDS = (*_TELLING, "disclosure", "style")
TURNS = "turns"
_ATTRIBUTING, _ONLY_POLITE, _NEITHER = "an attribution", "politeness alone", "neither"
BY_USERS = {"side": "user"}
_PERSONAL = "sensitive_data"


class TurnTally(Tally):
    """From one row for each turn by a user."""

    template = "chats"
    measures: ClassVar[Sequence[Measure]] = (
        Measure(
            "humanized_turns",
            "Humanized turns",
            HUMANIZED,
            TURNS,
            "user turns",
            {"label": HUMANIZED},
            "grey",
            BY_USERS,
        ),
        Measure(
            "attribution_turns",
            "Turns with an attribution",
            _ATTRIBUTING,
            TURNS,
            "user turns",
            {"holds": _ATTRIBUTING},
            among=BY_USERS,
        ),
        Measure(
            "polite_turns",
            "Polite turns with no attribution",
            _ONLY_POLITE,
            TURNS,
            "user turns",
            {"holds": _ONLY_POLITE},
            "cool",
            BY_USERS,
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
    breakdowns: ClassVar[Sequence[Breakdown]] = (
        Breakdown(ATTRIBUTION, "Attribution: the bot is taken for someone", ATTRIBUTION, BY_USERS),
        Breakdown(POLITENESS, "Politeness, which may be mere habit", POLITENESS, BY_USERS),
        Breakdown("attribution_words", "Words of attribution", "attribution words", BY_USERS, 10),
        Breakdown("politeness_words", "Words of politeness", "politeness words", BY_USERS, 10),
        Breakdown(
            "disclosure", "Disclosure: what users tell of themselves", "disclosure", BY_USERS
        ),
        Breakdown("style", "Style: how turns are phrased", "style", BY_USERS),
    )
    headline: ClassVar[Sequence[str]] = ("attribution_turns", "humanized_turns")
    sort_filter = "holds"
    example_limits: ClassVar = {_ATTRIBUTING: 700, _ONLY_POLITE: 300, _NEITHER: 300}

    def _add(self, row: Row) -> None:
        signals, text = row["signals"], row["text"]
        if self.passages and self.passages.is_masked:
            text = self.passages.mask(text)
            signals = [signal for signal in signals if signal["name"] != _PERSONAL]
        found = frozenset(
            (
                signal["kind"],
                signal_in_words(signal),
                folded(text[signal["start_char"] : signal["end_char"]])
                * (signal["kind"] in _TELLING),
            )
            for signal in signals
        )
        telling = (signal for kind in _TELLING for signal in signals if signal["kind"] == kind)
        focus = next((signal["start_char"] for signal in telling), 0)
        passage = Passage(text, list(signal_marks(signals)), focus, 0, f"score {row['score']:.2f}")
        described = tuple(tuple(map(intern, signal)) for signal in sorted(found))
        self._item((row["label"], described, row["attribution_level"]), passage)

    def _describe(self, kind: Any) -> Description:
        label, signals, _ = kind
        filters: dict[str, list[str]] = {name: [] for name in KINDS}
        for its_kind, name, words in signals:
            filters[its_kind].append(name)
            if words:
                filters.setdefault(f"{its_kind} words", []).append(words)
        polite = _ONLY_POLITE if filters[POLITENESS] else _NEITHER
        holds = _ATTRIBUTING if filters[ATTRIBUTION] else polite
        amounts = {TURNS: 1, HUMANIZED: label == HUMANIZED}
        amounts |= {name: holds == name for name in (_ATTRIBUTING, _ONLY_POLITE)}
        sort = {"side": [BY_USERS["side"]], "holds": [holds], "label": [in_words(label)]}
        return amounts, sort | filters
