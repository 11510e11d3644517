"""The text layer of a PDF, through pypdf, with its lines put back into paragraphs."""

import logging
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from ...errors import AnthroError
from ..failures import describe
from ..format import Format
from ..limits import MAX_PARSE_CHARS, TOO_LONG
from ..record import Record
from ..source import Source
from .hyphens import Hyphens
from .prose import Paragraphs, Passage

_PAGE_NUMBER = re.compile(
    r"[-–—\[ ]*(?i:page |p\. )?(?:\d{1,5}|[ivx]{1,5})(?: ?(?:of|/) ?\d+)?[-–—\] ]*"
)
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_SENTENCE_END = re.compile(r"[.!?:][\"”’)]?$")
# How many lines at the top and at the foot of a page may be its number or running head.
_EDGE_LINES = 2
# A scanned page may have a line of real text: a library's stamp.
_STAMP_CHARS = 150
_CAPTION = re.compile(r"(?:\w+ ){0,2}(?:fig(?:ure)?|plate|photo|chart|map|image)\.? ?\w?\d", re.I)

# It logs each oddity that it works around.
logging.getLogger("pypdf").addHandler(logging.NullHandler())


class _Line(NamedTuple):
    text: str
    page: int
    # Where the line starts in its page's text.
    offset: int


class _Page(NamedTuple):
    lines: list[str]
    # The share of the page that its pictures cover.
    picture: float


def read(source: Source) -> Iterator[Record]:
    lines = source.once(_text_lines)
    if not lines:
        return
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


def numbered_lines(source: Source) -> Iterator[tuple[int, str]]:
    """Each line but the page numbers, with its page. Lines that many pages share stay."""
    source.once(_text_lines)
    for number, page in enumerate(source.once(_pages), 1):
        yield from ((number, line) for line in page.lines if not _PAGE_NUMBER.fullmatch(line))


def _text_lines(source: Source) -> list[_Line]:
    pages = source.once(_pages)
    lines = _body_lines([page.lines for page in pages])
    if not lines and not source.has_lost:
        raise AnthroError(
            f"{source.name}: the PDF has no text layer. If it is a scan, run OCR on it first."
        )
    chars: Counter[int] = Counter()
    for line in lines:
        chars[line.page] += len(line.text)
    for number, page in enumerate(pages, 1):
        if _may_be_a_scan(page, chars[number]):
            source.report(number, f"page {number} is a picture. If it is a scan, run OCR on it.")
    return lines


def _may_be_a_scan(page: _Page, chars: int) -> bool:
    """A figure has a caption, or is too small to be a page of text."""
    if chars >= _STAMP_CHARS or any(map(_CAPTION.match, page.lines)):
        return False
    return page.picture >= (0.7 if chars else 0.25)


def _pages(source: Source) -> list[_Page]:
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
                text, picture = _content(sheet)
            except Exception as error:  # pypdf raises all sorts on a damaged page.
                source.report(number, f"page {number} cannot be read: {describe(error)}.")
                text, picture = "", 0.0
            size += len(text)
            if size > MAX_PARSE_CHARS:
                raise AnthroError(f"{source.name}: its text is {TOO_LONG}. Split it into parts.")
            lines = [" ".join(line.split()) for line in text.splitlines() if line.strip()]
            pages.append(_Page(lines, picture))
    return pages


def _content(page: Any) -> tuple[str, float]:
    contents = page.get_contents()
    if contents is not None and len(contents.get_data()) > MAX_PARSE_CHARS:
        raise ValueError(f"it is {TOO_LONG}")
    areas = [0.0]

    def measure(operator: bytes, operands: Any, matrix: list[float], text_matrix: Any) -> None:
        if operator in (b"Do", b"INLINE IMAGE"):
            areas.append(abs(matrix[0] * matrix[3] - matrix[1] * matrix[2]))

    text = page.extract_text(visitor_operand_before=measure)
    share = sum(areas) / max(1.0, abs(page.mediabox.width * page.mediabox.height))
    # A form is drawn at its own scale, so the size of a picture within it is not known.
    if 0 < max(areas) < 10 and _PAGE_NUMBER.fullmatch(text.strip() or "1") and page.images.keys():
        share = 1.0
    return _LIGATURE.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text), share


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


FORMAT = Format(
    read=read,
    suffixes=(".pdf",),
    magic=lambda source: re.search(rb"(?:\A|[\r\n])(?:\xef\xbb\xbf)?%PDF-\d", source.head[:1024]),
)
