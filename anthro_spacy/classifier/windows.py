"""Cut a text into the overlapping windows of word pieces that the network reads."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from tokenizers import Tokenizer

from ..encoder.runtime import fit_window
from ..typography import PlainText

Offsets = tuple[int, int]
# Stands in for a hidden mention, so that the wording decides and the name cannot.
PLACEHOLDER = "[ ai ]"
# The share of a window that may repeat the sentences before it, for the sake of pronouns.
CONTEXT_SHARE = 0.25
# Capitals play no part, so that a headline is cut like any other text. A missed end is harmless.
_SENTENCE_END = re.compile(
    r"(?i)(?<!\b[a-z])(?<!\b(?:mr|ms|dr|st|al|vs|no|cf|jr))(?<!\b(?:mrs|fig|etc|inc))(?<!\bprof)"
    r"(?<!\.)\.[\"”’')]{0,2}\s|[!?]\s|\n ?\n"
)


class Place(NamedTuple):
    """A mention's pieces in a window, and the pieces among which its cues may lie."""

    start: int
    end: int
    scope_start: int
    scope_end: int


class Window(NamedTuple):
    ids: list[int]
    # Each piece's characters in the source. A placeholder's centre has those of its mention.
    offsets: list[Offsets | None]
    # The first piece of each sentence that this window answers for, then the last one's end.
    # Earlier pieces are context.
    edges: list[int]

    def pieces_of(self, start_char: int, end_char: int) -> list[int]:
        return [
            index
            for index, at in enumerate(self.offsets)
            if at and at[0] < end_char and at[1] > start_char
        ]

    def place(self, start_char: int, end_char: int) -> Place | None:
        """Where these characters lie, if the window shows any of them."""
        if not (pieces := self.pieces_of(start_char, end_char)):
            return None
        edges = [0, *self.edges]
        scope_start = edges[bisect_right(edges, pieces[0]) - 1]
        return Place(pieces[0], pieces[-1] + 1, scope_start, edges[bisect_right(edges, pieces[-1])])

    def answers_for(self, place: Place) -> bool:
        return place.start >= self.edges[0]

    @property
    def reach(self) -> Offsets:
        shown = [at for at in self.offsets if at]
        return shown[0][0], max(end for _, end in shown)


class _Piece(NamedTuple):
    id: int
    offsets: Offsets | None


def passage_windows(
    tokenizer: Tokenizer, source: str, hidden: Iterable[Offsets], max_pieces: int
) -> list[Window]:
    """Windows that together answer for each sentence once. `hidden` spans must not overlap."""
    plain = PlainText(source)
    opening, placeholder, closing = _frame(tokenizer)
    pieces: list[_Piece] = []
    starts: list[int] = []

    def add_text(start: int, end: int) -> None:
        found = tokenizer.encode(plain.text[start:end], add_special_tokens=False)
        for piece, (first, last) in zip(found.ids, found.offsets, strict=True):
            pieces.append(_Piece(piece, plain.in_source(start + first, start + last)))
            starts.append(start + first)

    position = 0
    for gap in sorted(hidden):
        start = plain.from_source(gap[0])
        add_text(position, start)
        pieces += _standing_for(placeholder, gap)
        starts += [start] * len(placeholder)
        position = plain.from_source(gap[1])
    add_text(position, len(plain.text))
    ends = (bisect_left(starts, end.end()) for end in _SENTENCE_END.finditer(plain.text))
    room = max_pieces - len(opening) - len(closing)
    windows = []
    for context, edges in _group(sorted({0, *ends, len(pieces)}), room):
        shown = [*opening, *pieces[context : edges[-1]], *closing]
        if any(piece.offsets for piece in shown):
            windows.append(_window(shown, [edge - context + len(opening) for edge in edges]))
    return windows


def _group(sentence_edges: Sequence[int], room: int) -> Iterator[tuple[int, list[int]]]:
    """For each window, the piece at which its context starts, and its own sentences' edges."""
    most_context = int(room * CONTEXT_SHARE)
    # A sentence too long for a window is read as several.
    edges = [at for a, b in pairwise(sentence_edges) for at in range(a, b, room - most_context)]
    edges.append(sentence_edges[-1])
    first = 0
    while first < len(edges) - 1:
        context = edges[bisect_left(edges, edges[first] - most_context)]
        if context == edges[first]:
            context = max(context - most_context, 0)
        last = bisect_right(edges, context + room) - 1
        yield context, edges[first : last + 1]
        first = last


def sentence_window(
    tokenizer: Tokenizer, source: str, sentence: Offsets, mention: Offsets, max_pieces: int
) -> Window:
    """One sentence, cut to the pieces nearest its one hidden mention."""

    def split(start: int, end: int) -> list[_Piece]:
        found = tokenizer.encode(source[start:end], add_special_tokens=False)
        pairs = zip(found.ids, found.offsets, strict=True)
        return [_Piece(piece, (start + first, start + last)) for piece, (first, last) in pairs]

    opening, placeholder, closing = _frame(tokenizer)
    room = max_pieces - len(opening) - len(placeholder) - len(closing)
    before, after = fit_window(split(sentence[0], mention[0]), split(mention[1], sentence[1]), room)
    shown = [*opening, *before, *_standing_for(placeholder, mention), *after, *closing]
    return _window(shown, [0, len(shown)])


def _frame(tokenizer: Tokenizer) -> tuple[list[_Piece], list[int], list[_Piece]]:
    """The special pieces before a text, the placeholder's pieces, and the special ones after."""
    found = tokenizer.encode(PLACEHOLDER)
    start = found.special_tokens_mask.index(0)
    end = start + found.special_tokens_mask.count(0)
    special = [_Piece(piece, None) for piece in found.ids]
    return special[:start], found.ids[start:end], special[end:]


def _standing_for(placeholder: Sequence[int], mention: Offsets) -> list[_Piece]:
    centre = len(placeholder) // 2
    return [
        _Piece(piece, mention if at == centre else None) for at, piece in enumerate(placeholder)
    ]


def _window(pieces: Sequence[_Piece], edges: list[int]) -> Window:
    return Window([piece.id for piece in pieces], [piece.offsets for piece in pieces], edges)
