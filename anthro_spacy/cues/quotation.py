"""Whether words lie inside quotation marks.

A mark opens or closes by its shape and by the spaces around it, not by counting. So one stray
mark does not turn the rest of the text inside out.
"""

import re

from spacy.tokens import Span

# Tokens searched on each side, within the paragraph.
REACH = 200
_PARAGRAPH_BREAK = re.compile(r"\n[ \t\r]*\n|\u2029")
_STARTS = r"(?<![^\s(\[{—–:/\"“‘'-])"
# An `unsure` mark closes a quotation, or else stands for inches or a plural's possessive.
_DOUBLE = re.compile(
    rf"""(?P<opens>[“«„]|``|(?<!["“]){_STARTS}"(?=[^\s,;:)]))"""
    r"""|(?P<unsure>(?<=\d)["”])|(?P<closes>["”»]|'')"""
)
_SINGLE = re.compile(
    rf"(?P<opens>(?<!['`]){_STARTS}['‘`](?![\s'`]|\d\ds?\b|(?:em|tis|til|cause|n|s)\b))"
    r"|(?P<unsure>(?:(?<=[s\d])|(?<=in))['’](?![\w']))"
    r"|(?P<closes>(?<=[^\s'])['’](?![\w'])|(?<=\w)`)"
)


def is_quoted(span: Span) -> bool:
    """True inside scare quotes, and in speech that opened earlier in the paragraph."""
    doc = span.doc
    before = _PARAGRAPH_BREAK.split(doc[max(span.start - REACH, 0) : span.start].text_with_ws)[-1]
    if not any(mark in before for mark in "\"“«„'‘`"):
        return False
    after = _PARAGRAPH_BREAK.split(doc[span.start : span.end + REACH].text)[0]
    return any(_is_enclosed(marks, before + after, len(before)) for marks in (_DOUBLE, _SINGLE))


def _is_enclosed(marks: re.Pattern[str], text: str, position: int) -> bool:
    is_open = maybe_closed = False
    for mark in marks.finditer(text):
        if mark.start() >= position:
            return is_open and mark.lastgroup != "opens"
        maybe_closed = mark.lastgroup == "unsure"
        if not maybe_closed:
            is_open = mark.lastgroup == "opens"
    # Speech that runs on into the next paragraph has no closing mark.
    return is_open and not maybe_closed and marks is _DOUBLE
