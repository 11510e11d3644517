"""The conversations that a page lists, the most worrying first, each with both sides in order."""

from array import array
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from ..replies.concern import Tally, is_reply, kinds_in
from ..replies.names import CONCERNS, NONE
from ..tables.rows import Row
from .examples import Passages, source_name, without_folder
from .grouping import Column
from .highlight import Mark, Run, claim_marks, in_words, runs, signal_marks

# What a page holds at most. Within one conversation, the turns near a finding come first.
MAX_CONVERSATIONS = 1000
MAX_PAGE_CHARS = 3_000_000
MAX_TURNS = 200
MAX_TURN_CHARS = 4000
# What a turn's markup adds to the page.
_TURN_OVERHEAD = 150
_MARKED_SIGNALS = ("attribution", "politeness")


class Line(NamedTuple):
    number: int
    side: str
    runs: list[Run]
    # Its level, or its answer about identity.
    verdict: str


class Transcript(NamedTuple):
    name: str
    groups: list[str]
    concern: str
    reasons: str | None
    turns: int
    lines: list[Line]


@dataclass
class _Conversation:
    name: str
    groups: dict[str, None] = field(default_factory=dict)
    tally: Tally = field(default_factory=Tally)
    # Where each turn lies on disk, and which of the turns hold a finding.
    places: array = field(default_factory=lambda: array("q"))
    telling: array = field(default_factory=lambda: array("i"))


class Transcripts:
    """With no `passages`, it only judges the concern."""

    def __init__(self, passages: Passages | None) -> None:
        self._passages = passages
        self._conversations: list[_Conversation] = []

    def add(self, number: int, about: Row, row: Row, columns: Sequence[Column]) -> None:
        """`number` counts the conversations in order of their first turns."""
        if number == len(self._conversations):
            self._conversations.append(_Conversation(_name_of(about)))
        conversation, kinds = self._conversations[number], kinds_in(row)
        conversation.tally.add(about["record_turn"], kinds)
        if not self._passages:
            return
        for name, value in about.items():
            if value is not None and any(column.fits(name) for column in columns):
                conversation.groups[without_folder(value, about["source"])] = None
        if kinds:
            conversation.telling.append(len(conversation.places))
        conversation.places.append(self._passages.keep((about["record_turn"], *_said(row))))

    @cached_property
    def concerns(self) -> list[str]:
        return [conversation.tally.concern for conversation in self._conversations]

    @property
    def counts(self) -> Counter[str]:
        return Counter(self.concerns)

    @cached_property
    def listed(self) -> list[Transcript]:
        def rank(number: int) -> tuple[int, int]:
            kinds = self._conversations[number].tally.first
            return -CONCERNS.index(self.concerns[number]), -len(kinds)

        found, room = [], MAX_PAGE_CHARS
        for number in sorted(range(len(self.concerns)), key=rank)[:MAX_CONVERSATIONS]:
            if room <= 0:
                break
            found.append(transcript := self._transcript(self._conversations[number]))
            for line in transcript.lines:
                room -= _TURN_OVERHEAD + sum(len(run.text) for run in line.runs)
        return found

    def _transcript(self, conversation: _Conversation) -> Transcript:
        assert self._passages
        mask = self._passages.mask
        tally = conversation.tally
        places = (conversation.places[index] for index in sorted(_shown(conversation)))
        lines = [_line(mask, *self._passages.kept(place)) for place in places]
        groups = [mask(group) for group in conversation.groups]
        turns = len(conversation.places)
        return Transcript(
            mask(conversation.name), groups, tally.concern, tally.reasons, turns, lines
        )


def _name_of(about: Row) -> str:
    file = source_name(about["source"])
    name = without_folder(about["conversation"] or about["id"], about["source"])
    return name if name.startswith(file) else f"{name} ({file})"


def _said(row: Row) -> tuple[str, str, list[Mark], str | None]:
    if is_reply(row):
        return "bot", row["text"], claim_marks(row["claims"]), row["identity"]
    signals = (signal for signal in row["signals"] if signal["kind"] in _MARKED_SIGNALS)
    return "user", row["text"], list(signal_marks(signals)), row["attribution_level"]


def _shown(conversation: _Conversation) -> set[int]:
    def by_priority() -> Iterator[int]:
        # `reasons` names turns by their numbers, which are their places unless one went unscored.
        firsts = [
            turn - 1
            for turn in (*conversation.tally.first.values(), *conversation.tally.evasions[:1])
        ]
        for index in (*firsts, *conversation.telling):
            yield from (index, index - 1, index + 1)
        yield from range(len(conversation.places))

    shown: set[int] = set()
    for index in by_priority():
        if len(shown) == MAX_TURNS:
            break
        if 0 <= index < len(conversation.places):
            shown.add(index)
    return shown


def _line(
    mask: Callable, number: int, side: str, text: str, marks: list[Mark], verdict: str | None
) -> Line:
    focus = min((mark.start for mark in marks if mark.kind != "politeness"), default=0)
    start = max(min(focus - MAX_TURN_CHARS // 4, len(text) - MAX_TURN_CHARS), 0)
    end, cut = start + MAX_TURN_CHARS, [Run("…", [], [])]
    shown = [
        *cut * (start > 0),
        *runs(mask(text)[start:end], marks, start),
        *cut * (end < len(text)),
    ]
    return Line(number, side, shown, "" if verdict in (None, NONE) else in_words(verdict or ""))
