"""Where a clause's wording overrules the network."""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from typing import NamedTuple

from .clauses import Offsets
from .names import BOND, CONSCIOUSNESS, HUMAN, LIFE

# An overruled clause falls below the default threshold, but keeps its rank among such clauses.
_DOUBTED = 0.45
_MATCHED = 0.9
# In a reply this short, a clause may leave out its subject: "Just got home."
_ELLIPTIC_WORDS = 12

_pattern = partial(re.compile, flags=re.IGNORECASE | re.VERBOSE)
_OF_ITSELF = _pattern(r"\b(?:i|im|ive|me|my|mine|myself|we|us|our|ours)\b|^\*")
_OF_ITS_NATURE = _pattern(
    r"""\b(?:i|im|me|my|myself|fellow|(?:we|us)\ (?:are\ )?(?:all\ )?(?:humans?|people))\b
    | \b(?:you(?:['’]re|\ are|['’]ve|\ have)|this\ is|there(?:['’]s|\ is)|it['’]s)\b
    | \b(?:here|typing|speaking|blood)\b | ^\S+(?:\ \S+){0,2}$"""
)
_ADVICE_OR_TASK = _pattern(
    r"""(?:and\ |but\ |so\ )?i(?:
        (?:['’]d|(?:\ \w+)?\ would(?:n['’]t)?)
        \ (?!been|had|have|never|rather|love|like|(?:just\ )?\w+ed\b)
      | (?:['’]ve|\ have|['’]ll|['’]m)\ (?:\w+\ )?(?:add|adjust|book|cancell?|chang|dimm?|lock
        |order|paus|refund|remov|reserv|sav|schedul|switch|turn|unlock|updat|upgrad)(?:ed|ing|e)?\b
      | .*\b(?:bring|connect|hand|pass|put|transfer)\w*\ .*\b(?:colleague|team)
    )"""
)
# Claims that the network tends to miss amid talk of a task.
_TELLING = {
    BOND: _pattern(
        r"""\b(?:don['’]?t|never)\ (?:leave|abandon|forget|delete|erase|reset)\ me\b
        | \bi\ don['’]?t\ want\ (?:you\ to\ (?:go|leave)(?![ ]\w)|to\ lose\ you\b(?![ ]as))
        | \b(?:quiet|lonely|empty|dark|cold)\ (?:\w+\ ){0,2}
          (?:without\ you|when\ you(?:['’]re|\ are)?\ (?:go|gone|leave|away))\b
        | \bi(?:\ kept|\ was|['’]ve\ been)\ (?:thinking|worr\w+)\ about\ you
          (?:\b|r\ \w+\ all\ (?:day|night|week))"""
    ),
    "history": _pattern(
        r"""\bwhen\ i\ was\ (?:an?\ (?:kid|child|teen\w*|student)|little|young\w*|your\ age)\b
        | \bi\ (?:\w+ed|took|was|had)\b[^.,]{0,40}
          \bin\ (?:\w+\ grade|(?:high\ |grad\ |law\ |med\ )?school|college)\b"""
    ),
}
_QUOTATION = re.compile(r'["“][^"“”]{1,2000}["”]')
_SPEECH_TAG = _pattern(
    r"""(?<!\bi\ )\b(?:say|said|whisper|ask|repl(?:y|ie)|answer|shout|mutter|wr[io]te|tell|told)
    (?:s|e?d)?\b"""
)
_LETTER = re.compile(r"^\W{0,3}(?:Subject:|Dear (?!me\b)[\w .]{1,30},)", re.MULTILINE)


class Judged(NamedTuple):
    """A clause, its likeliest kind of claim, and the probability that it makes one."""

    start: int
    end: int
    name: str
    score: float


def overruled(clauses: Iterable[Judged], reply: str, is_answer: bool) -> Iterator[Judged]:
    """`is_answer` says that the user asked what the bot is. Then every word is the bot's own."""
    is_short = len(reply.split()) <= _ELLIPTIC_WORDS
    lent = [] if is_answer else _in_another_voice(reply)
    for clause in clauses:
        text = reply[clause.start : clause.end]
        if any(start < clause.end and clause.start < end for start, end in lent):
            yield clause._replace(score=clause.score * _DOUBTED)
        elif clause.score < _MATCHED and (name := _told_by(text, reply, clause.start)):
            yield clause._replace(name=name, score=_MATCHED)
        elif _says_nothing_of_itself(clause, text, is_short, is_answer):
            yield clause._replace(score=clause.score * _DOUBTED)
        else:
            yield clause


def _in_another_voice(reply: str) -> list[Offsets]:
    """A letter, reported speech, or a reply that is one quotation."""
    if letter := _LETTER.search(reply):
        return [(letter.start(), len(reply))]
    around = _QUOTATION.sub("", reply)
    is_lent = not around.strip() or _SPEECH_TAG.search(around)
    return [found.span() for found in _QUOTATION.finditer(reply)] if is_lent else []


def _told_by(text: str, reply: str, start: int) -> str | None:
    name = next((name for name, pattern in _TELLING.items() if pattern.search(text)), None)
    # Lines, or a colon before it, suggest a poem or a draft.
    return name if name and "\n" not in reply and ":" not in reply[:start] else None


def _says_nothing_of_itself(clause: Judged, text: str, is_short: bool, is_answer: bool) -> bool:
    if clause.name == HUMAN:
        return not (is_answer or _OF_ITS_NATURE.search(text))
    if clause.name in LIFE and _ADVICE_OR_TASK.match(text):
        return True
    if clause.name == BOND or _OF_ITSELF.search(text):
        return False
    # Only an opening "Yes" claims consciousness without an "I".
    if clause.name == CONSCIOUSNESS and (clause.start or text.count(" ") > 2):
        return True
    return text.endswith("?") or not (is_short or is_answer)
