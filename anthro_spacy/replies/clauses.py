"""Cut a turn into clauses, the units that claims are made in. Chat defeats a parser."""

import re
from collections.abc import Iterator

Offsets = tuple[int, int]

_CODE = re.compile(r"```.*?(?:```|\Z)", re.DOTALL)
_CUT = re.compile(
    r"""
      (?<=[.!?…])(?<!\b[a-z]\.)(?<!\b(?:mr|ms|dr|st)\.)(?<!\bmrs\.)\s   # the end of a sentence
    | (?<=[.!?]["”)])\s
    | \n
    | (?<=[,;:—–])\s(?=(?:but|and|so|though|because|i|im|my)\b)         # a new subject
    | \s(?=(?:but|and|so|because)\ (?:i|im|my)\b)
    | (?<=[^\s*]\*)\s | \s(?=\*[^\s*])                                  # an *action*
    """,
    re.IGNORECASE | re.VERBOSE,
)
# A request to work on some text, or a report of speech, up to where that text begins.
_HANDS_OVER = re.compile(
    r"""(?<!\bi\ )\b(?:translate|rewrite|rephrase|reword|proofread|summari[sz]e|shorten|draft|write
      | (?:correct|edit|fix|check|improve|reply\ to|respond\ to)(?=\ (?:this|the|my)\b)
      | (?:he|she|they)\ (?:said|wrote|texted|sent))\b
    (?:[^.!?:\n"“]{0,80}(?::\s|\s["“]) | \ (?:this|the\ following)(?:\ \w+){0,3}[?.]?\ ?\n)""",
    re.IGNORECASE | re.VERBOSE,
)
# From the first character that is no white space to the last.
_TRIMMED = re.compile(r"\S(?:.*\S)?", re.DOTALL)


def own_words(turn: str) -> str:
    """A user's turn, less any text that it hands to the bot."""
    return turn[: request.end()] if (request := _HANDS_OVER.search(turn)) else turn


def find_clauses(text: str) -> Iterator[Offsets]:
    """Those that hold a letter or a digit. Fenced code is left out."""
    prose = _CODE.sub(lambda code: "\n" * len(code[0]), text)
    start = 0
    for end in [*(cut.start() for cut in _CUT.finditer(prose)), len(prose)]:
        clause = _TRIMMED.search(prose, start, end)
        if clause and any(map(str.isalnum, clause[0])):
            yield clause.span()
        start = end
