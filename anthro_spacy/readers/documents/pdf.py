"""The text layer of a PDF, through pypdf, with its lines put back into paragraphs."""

import logging
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from ...errors import AnthroError
from ..limits import MAX_PARSE_CHARS, TOO_LONG
from ..record import Record
from ..source import NothingToReadError, Source, describe
from .hyphens import Hyphens
from .prose import Paragraphs, Passage

_PAGE_NUMBER = re.compile(
    r"[-–—\[ ]*(?i:page |p\. )?(?:\d{1,5}|[ivx]{1,5})(?: ?(?:of|/) ?\d+)?[-–—\] ]*"
)
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_SENTENCE_END = re.compile(r"[.!?:][\"”’)]?$")
# How many lines at the top and at the foot of a page may be its number or running head.
_EDGE_LINES = 2

# It logs each oddity that it works around.
logging.getLogger("pypdf").addHandler(logging.NullHandler())


class _Line(NamedTuple):
    text: str
    page: int
    # Where the line starts in its page's text.
    offset: int


def read(source: Source) -> Iterator[Record]:
    lines = _body_lines(_pages(source))
    if not lines:
        raise NothingToReadError(
            f"{source.name}: the PDF has no text layer. If it is a scan, run OCR on it first."
        )
    hyphens = Hyphens(source, (line.text for line in lines))
    full = sorted(len(line.text) for line in lines)[len(lines) * 3 // 4]
    paragraphs = Paragraphs(source.name)
    opens_paragraph = True
    for line, following in zip(lines, [*(line.text for line in lines[1:]), ""], strict=True):
        text, runs_on = hyphens.mend(line.text, following)
        paragraphs.copy(Passage(text, line.page, [line.offset]))
        paragraphs.space(not runs_on)
        is_heading = opens_paragraph and len(text) < 0.6 * full
        is_last = len(text) < 0.85 * full and bool(_SENTENCE_END.search(text))
        opens_paragraph = (is_heading or is_last) and not runs_on and not following[:1].islower()
        if opens_paragraph:
            yield from paragraphs.finish()
    yield from paragraphs.finish()


def _pages(source: Source) -> list[list[str]]:
    pypdf = source.require("pypdf", "pypdf")
    pages, size = [], 0
    with source.seekable() as file:
        with source.parsing("a PDF"):
            reader = pypdf.PdfReader(file)
            if reader.is_encrypted and not reader.decrypt(""):
                raise AnthroError(
                    f"{source.name}: the PDF needs a password. Save a copy without one."
                )
            sheets = list(reader.pages)
        for number, sheet in enumerate(sheets, 1):
            try:
                text = _page_text(sheet)
            except Exception as error:  # pypdf raises all sorts on a damaged page.
                source.report(number, f"page {number} cannot be read: {describe(error)}.")
                text = ""
            size += len(text)
            if size > MAX_PARSE_CHARS:
                raise AnthroError(f"{source.name}: its text is {TOO_LONG}. Split it into parts.")
            pages.append([" ".join(line.split()) for line in text.splitlines() if line.strip()])
    return pages


def _page_text(page: Any) -> str:
    contents = page.get_contents()
    if contents is not None and len(contents.get_data()) > MAX_PARSE_CHARS:
        raise ValueError(f"it is {TOO_LONG}")
    return _LIGATURE.sub(lambda match: unicodedata.normalize("NFKC", match[0]), page.extract_text())


def _body_lines(pages: list[list[str]]) -> list[_Line]:
    """Without page numbers, and without the heads and feet that most pages repeat."""
    repeats = Counter(
        pattern
        for page in pages
        for pattern in {_without_numbers(text) for text in page[:_EDGE_LINES] + page[-_EDGE_LINES:]}
    )
    # Books alternate two running heads.
    often = max(2, len(pages) * 0.4)
    lines = []
    for number, page in enumerate(pages, 1):
        offset = 0
        for index, text in enumerate(page):
            at_edge = not _EDGE_LINES <= index < len(page) - _EDGE_LINES
            is_head = repeats[_without_numbers(text)] >= often and not text.endswith((".", "-"))
            if not (at_edge and (is_head or _PAGE_NUMBER.fullmatch(text))):
                lines.append(_Line(text, number, offset))
            offset += len(text) + 1
    return lines


def _without_numbers(text: str) -> str:
    return re.sub(r"\d+", "", text)
