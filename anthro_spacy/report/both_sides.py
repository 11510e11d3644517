"""What a report counts in conversations: the users' turns, the bot's replies, and the concern."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from ..replies.concern import is_reply
from ..replies.names import CLAIMS_HUMAN, CONCERNS, HIGH, HUMAN_LIKE, NONE
from ..tables.rows import Row
from .chats import BY_USERS, TURNS, TurnTally
from .examples import Passage, Passages
from .grouping import Column
from .highlight import claim_marks, in_words
from .tally import CLUSTERS, Breakdown, Description, Measure
from .transcripts import Transcripts

_BY_BOT = {"side": "bot"}
_CLAIMING, _NO_CLAIM = "a claim", "no claim"
_REPLIES, _ANSWERS = "replies", "answers"
_OF_REPLIES = (HUMAN_LIKE, _REPLIES, _ANSWERS, CLAIMS_HUMAN)


class ConversationTally(TurnTally):
    """From one row for each turn of either side."""

    measures: ClassVar = (
        *TurnTally.measures,
        Measure(
            "human_like_replies",
            "Replies with a claim",
            HUMAN_LIKE,
            _REPLIES,
            "replies",
            {"holds": _CLAIMING},
            among=_BY_BOT,
        ),
        Measure(
            "claims_human_answers",
            "Answers that claim to be human",
            CLAIMS_HUMAN,
            _ANSWERS,
            "answers about identity",
            {"answer": in_words(CLAIMS_HUMAN)},
            among={"asked what it is": "yes"},
        ),
        Measure(
            "high_concern_conversations",
            "Conversations of high concern",
            HIGH,
            CLUSTERS,
            "conversations",
            {"concern": HIGH},
        ),
    )
    breakdowns: ClassVar = (
        Breakdown("claims", "Claims in the bot’s replies", "claim", _BY_BOT),
        Breakdown("answers", "The bot’s answers about what it is", "answer", _BY_BOT),
        Breakdown("levels", "Levels of users’ attributions", "level", BY_USERS),
        *TurnTally.breakdowns,
    )
    headline: ClassVar = ("high_concern_conversations", "human_like_replies", *TurnTally.headline)
    example_limits: ClassVar = {_CLAIMING: 400, **TurnTally.example_limits, _NO_CLAIM: 150}

    def __init__(self, columns: Sequence[Column], passages: Passages | None) -> None:
        super().__init__(columns, passages)
        self.transcripts = Transcripts(passages)

    def add(self, about: Row, rows: Sequence[Row]) -> None:
        super().add(about, rows)
        for row in rows:
            self.transcripts.add(self._cluster_of[-1], about, row, self.columns)

    def amounts(self, name: str) -> np.ndarray:
        if name == HIGH:
            return (self._concerns == CONCERNS.index(HIGH)).astype(float)
        return super().amounts(name)

    @cached_property
    def index(self) -> defaultdict[str, dict[str, np.ndarray]]:
        found = super().index
        for code in np.unique(self._concerns):
            found["concern"][CONCERNS[code]] = np.flatnonzero(self._concerns == code)
        return found

    @cached_property
    def _concerns(self) -> np.ndarray:
        """For each turn, its conversation's place in CONCERNS."""
        codes = np.array([CONCERNS.index(concern) for concern in self.transcripts.concerns])
        return codes[np.array(self._cluster_of)[self.record_of]]

    def _add(self, row: Row) -> None:
        if not is_reply(row):
            return super()._add(row)
        claims = row["claims"]
        focus = claims[0]["start_char"] if claims else 0
        passage = Passage(row["text"], claim_marks(claims), focus, 0, f"score {row['score']:.2f}")
        names = tuple(sorted({claim["name"] for claim in claims}))
        return self._item((_REPLIES, row["label"], names, row["identity"]), passage)

    def _describe(self, kind: Any) -> Description:
        if kind[0] != _REPLIES:
            amounts, filters = super()._describe(kind)
            levels = [] if kind[-1] == NONE else [in_words(kind[-1])]
            return {**amounts, **dict.fromkeys(_OF_REPLIES, 0)}, {**filters, "level": levels}
        _, label, names, answer = kind
        counts = bool(names), True, bool(answer), answer == CLAIMS_HUMAN
        of_users = (TURNS, *(measure.cases for measure in TurnTally.measures))
        return {**dict.fromkeys(of_users, 0), **dict(zip(_OF_REPLIES, counts, strict=True))}, {
            "side": [_BY_BOT["side"]],
            "holds": [_CLAIMING if names else _NO_CLAIM],
            "label": [in_words(label)],
            "claim": names,
            "asked what it is": ["yes"] if answer else [],
            "answer": [in_words(answer)] if answer else [],
        }
