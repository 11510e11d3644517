"""LaTeX documents: the prose of the body."""

import re
from collections.abc import Iterator

from ..record import Record
from ..source import Source
from .latex_markup import Kind, Scanner
from .prose import Paragraphs, Passage

_BODY = re.compile(r"^[^%\n]*?(\\begin ?\{document\})", re.M)


def read(source: Source) -> Iterator[Record]:
    source.require("pylatexenc", "pylatexenc")
    passage = Passage(source.document())
    # A chapter kept in a file of its own has no preamble.
    body = _BODY.search(passage.text)
    body_start = body.start(1) if body else 0
    paragraphs = Paragraphs(source.name)
    for kind, start, end, text in Scanner(passage.text).pieces():
        if start < body_start:
            continue
        if kind is Kind.VERBATIM:
            paragraphs.copy(passage, start, end)
        elif kind is Kind.REPLACED:
            paragraphs.insert(text, passage, start)
        elif kind is Kind.COMMENT:
            paragraphs.comment(passage, start, end)
        elif kind is Kind.UNSPACE:
            paragraphs.space(False)
        elif kind is Kind.UNCLOSED:
            message = f"{text} is never closed, so the rest of its paragraph is not read."
            source.report(passage.position(start)[0], message)
        else:
            paragraphs.end()
    yield from paragraphs.finish()
