"""The short rows of word pieces that the network reads."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from tokenizers import Tokenizer

from ..typography import INVISIBLE, PlainText
from .clauses import Offsets, find_clauses, own_words

TURN_PIECES = 44
REPLY_PIECES = 64
# A later window of a reply is shown how the reply opened: "Here is a story:".
OPENING_PIECES = 12
# Single asterisks stay, since they mark an *action*.
_MARKS = re.compile(rf"{INVISIBLE.pattern}|\*{{2,}}")
_QUOTES = str.maketrans("’‘“”", "''\"\"")
# Past its first window, a text is read only where it speaks of the bot.
_SAYS_I = re.compile(r"\b(?:i|im|ive|me|my|mine|myself|we|us|our|ours)\b|(?<![*\w])\*\w", re.I)
_SAYS_YOU = re.compile(
    r"\b(?:you|your|youre|yours|yourself|u|ur|ya|we|us|our|human|person|(?:ro|chat)?bot|ai)\b", re.I
)


class Clause(NamedTuple):
    chars: Offsets
    ids: list[int]
    names_the_bot: bool


class Window(NamedTuple):
    """The user's turn, and then in a reply's window some of the reply."""

    ids: list[int]
    # Where the user's turn ends among the pieces.
    turn_end: int
    # The characters and the pieces of each clause of the reply.
    clauses: Sequence[tuple[Offsets, slice]] = ()


def turn_windows(tokenizer: Tokenizer, turn: str) -> list[Window]:
    """A user's own words: their opening, then alone each sentence that may speak of the bot."""
    opening, closing = _frame(tokenizer)
    clauses = list(_clauses(tokenizer, own_words(turn), TURN_PIECES, _SAYS_YOU))
    groups = list(islice(_groups(clauses, TURN_PIECES), 1))
    for sentence in _sentences(clauses, turn):
        groups += (g for g in _groups(sentence, TURN_PIECES) if any(c.names_the_bot for c in g))
    rows = dict.fromkeys(tuple(piece for c in group for piece in c.ids) for group in groups)
    return [Window([opening, *row, closing], len(row) + 2) for row in rows]


def gist(tokenizer: Tokenizer, turn: str) -> Window:
    """A user's turn in one window. A request stands before or after the text that it is about."""
    opening, closing = _frame(tokenizer)
    ids = tokenizer.encode(_plain(turn).text, add_special_tokens=False).ids
    if len(ids) > TURN_PIECES:
        ids = ids[: TURN_PIECES * 2 // 3] + ids[-(TURN_PIECES // 3) :]
    return Window([opening, *ids, closing], len(ids) + 2)


def reply_windows(tokenizer: Tokenizer, turn: Window, reply: str) -> list[Window]:
    """A reply, each part of it after the turn that it answers."""
    groups = list(_groups(_clauses(tokenizer, reply, REPLY_PIECES, _SAYS_I), REPLY_PIECES))
    windows = []
    for group in groups:
        ids = turn.ids + ([] if group is groups[0] else groups[0][0].ids[:OPENING_PIECES])
        places = []
        for clause in group:
            places.append((clause.chars, slice(len(ids), len(ids) + len(clause.ids))))
            ids += clause.ids
        windows.append(Window([*ids, turn.ids[-1]], turn.turn_end, places))
    return windows


def _plain(source: str) -> PlainText:
    return PlainText(source.translate(_QUOTES), _MARKS)


def _frame(tokenizer: Tokenizer) -> list[int]:
    return tokenizer.encode("").ids


def _clauses(tokenizer: Tokenizer, source: str, room: int, bot: re.Pattern) -> Iterator[Clause]:
    """One that is too long for a window is read as several."""
    plain = _plain(source)
    pieces = tokenizer.encode(plain.text, add_special_tokens=False)
    ids, offsets = pieces.ids, pieces.offsets
    starts = [start for start, _ in offsets]
    for clause in find_clauses(plain.text):
        first, stop = (bisect_left(starts, at) for at in clause)
        for at in range(first, stop, room):
            until = min(at + room, stop)
            start, end = starts[at], offsets[until - 1][1]
            names_the_bot = bool(bot.search(plain.text, start, end))
            yield Clause(plain.in_source(start, end), ids[at:until], names_the_bot)


def _groups(clauses: Iterable[Clause], room: int) -> Iterator[list[Clause]]:
    groups: list[list[Clause]] = []
    used = room
    for clause in clauses:
        if used + len(clause.ids) > room:
            groups.append([])
            used = 0
        groups[-1].append(clause)
        used += len(clause.ids)
    for index, group in enumerate(groups):
        if index == 0 or any(clause.names_the_bot for clause in group):
            yield group


def _sentences(clauses: Sequence[Clause], text: str) -> Iterator[Sequence[Clause]]:
    start = 0
    for stop, clause in enumerate(clauses, 1):
        end = clause.chars[1]
        if stop == len(clauses) or text[end - 1] in ".!?…" or text[end : end + 1] == "\n":
            yield clauses[start:stop]
            start = stop
