"""What news databases have in common: the same lines, in a Word, RTF, PDF or text file."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from ..documents import docx, pdf, rtf
from ..format import Format
from ..limits import MAX_PARSE_CHARS, TOO_LONG
from ..record import Broken, Row, Rows, Table
from ..source import Source

# A list of 500 results may come before the first article.
_OPENING_LINES = 10_000
# "March 4, 2019 Monday", "Monday 4 March 2019", "4. März 2019", "Spring 2019", "2019-03-04".
_DATE = re.compile(
    r"(?!Copyright)(?:[^\W\d]+,? )?(?:\d{1,2}\w{0,2}\.? (?:de )?)?"
    r"[^\W\d]+\.?,? (?:\d{1,2}\w{0,2},? |de )?"
    r"(?:19|20)\d\d\b.{0,50}|\d{1,4}[-/.]\d\d?[-/.]\d{2,4}\b.{0,30}",
)


def news_format(read: Callable[[Source], Iterator[Table]], *signs: str) -> Format:
    """The format of files that have a line to match each of `signs`."""

    def has_signs(text: str) -> bool:
        return all(re.search(sign, text, re.M) for sign in signs)

    return Format(
        read=read,
        is_table=True,
        magic=lambda source: has_signs(source.once(_document_opening)),
        sign=lambda source: has_signs(re.sub(r"[^\S\n]+", " ", source.opening)),
    )


def articles(
    source: Source, is_boundary: Callable[[str], object], row_of: Callable[[list[str]], Row | None]
) -> Rows:
    """Cut the file after each boundary. `row_of` gives None for a cover or a list of contents."""
    lines: list[str] = []
    start, size = 0, 0
    for number, line in _lines(source):
        line = " ".join(line.split())
        if line or lines:
            start = start if lines else number
            size += len(line) + 1
            if size <= MAX_PARSE_CHARS or not lines:
                lines.append(line)
        if is_boundary(line):
            yield from _article(start, size, lines, row_of)
            lines, size = [], 0
    yield from _article(start, size, lines, row_of)


def is_date(line: str) -> bool:
    return bool(_DATE.fullmatch(line))


def article(
    *,
    text: Iterable[str],
    headline: str | None,
    outlet: str | None,
    date: str | None,
    author: str | None = None,
    section: str | None = None,
    number: str | None = None,
) -> Row:
    """Every database's articles get the same columns."""
    return {
        "id": number,
        "text": "\n".join(filter(None, text)),
        "date": date,
        "headline": headline,
        "outlet": outlet,
        "author": author,
        "section": section,
    }


def _article(
    start: int, size: int, lines: list[str], row_of: Callable[[list[str]], Row | None]
) -> Rows:
    if size > MAX_PARSE_CHARS:
        yield start, Broken(f"the article is {TOO_LONG}.")
    elif lines and (row := row_of(lines)):
        yield start, row


def _lines(source: Source) -> Iterable[tuple[int, str]]:
    document = _document_lines(source)
    return source.lines() if document is None else document


def _document_lines(source: Source) -> Iterable[tuple[int, str]] | None:
    for container in (docx, rtf, pdf):
        if container.FORMAT.magic(source):
            return container.numbered_lines(source)
    return None


def _document_opening(source: Source) -> str:
    lines = islice(_document_lines(source) or (), _OPENING_LINES)
    return "\n".join(" ".join(line[:200].split()) for _, line in lines)
