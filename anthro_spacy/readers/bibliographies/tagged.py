"""Web of Science's "plain text" export and PubMed's own format: one tag a line, as in RIS."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ..limits import MAX_PARSE_CHARS, TOO_LONG
from ..record import Broken, Row, Rows, Table
from ..source import Source


class _Dialect(NamedTuple):
    tag: re.Pattern[str]
    first_tag: str
    # Each column comes from the first of its tags that the record has.
    columns: Mapping[str, tuple[str, ...]]


_WEB_OF_SCIENCE = _Dialect(
    re.compile(r"\ufeff?([A-Z][A-Z0-9])(?:\s|$)"),
    "PT",
    {
        "id": ("UT", "DI"),
        "abstract": ("AB",),
        "year": ("PY", "EA"),
        "title": ("TI",),
        "authors": ("AU",),
        "venue": ("SO",),
        "keywords": ("DE",),
        "type": ("DT", "PT"),
        "doi": ("DI",),
    },
)
_PUBMED = _Dialect(
    re.compile(r"\ufeff?([A-Z][A-Z0-9]{1,3}) {0,2}-(?:\s|$)"),
    "PMID",
    {
        "id": ("PMID",),
        "abstract": ("AB",),
        "year": ("DP",),
        "title": ("TI", "BTI"),
        "authors": ("AU",),
        "venue": ("JT", "TA"),
        "keywords": ("OT",),
        "type": ("PT",),
    },
)
_LISTS = ("AU", "OT", "PT")


def read(source: Source) -> Iterator[Table]:
    is_pubmed = source.opening.lstrip().startswith("PMID")
    yield Table(_rows(source, _PUBMED if is_pubmed else _WEB_OF_SCIENCE))


def _rows(source: Source, dialect: _Dialect) -> Rows:
    tags: dict[str, list[str]] = {}
    start, size, tag = 0, 0, ""
    for number, line in source.lines():
        if match := dialect.tag.match(line):
            tag, line = match[1], line[match.end() :]
            if tag == dialect.first_tag:
                if start:
                    yield start, _row(tags, size, dialect)
                tags, start, size = {}, number, 0
        size += len(line) + 1
        if start and size <= MAX_PARSE_CHARS:
            values = tags.setdefault(tag, [])
            # An indented line goes on with the last value, but Web of Science lists authors so.
            is_new = match or (tag == "AU" and dialect is _WEB_OF_SCIENCE)
            if line.strip():
                values += ["; " if is_new and tag in _LISTS else " ", line.strip()]
    if start:
        if dialect is _WEB_OF_SCIENCE and "ER" not in tags and size <= MAX_PARSE_CHARS:
            message = "the last record has no closing ER line: it may be cut short."
            source.report(start, message, "note")
        yield start, _row(tags, size, dialect)


def _row(tags: dict[str, list[str]], size: int, dialect: _Dialect) -> Row | Broken:
    if size > MAX_PARSE_CHARS:
        return Broken(f"the record is {TOO_LONG}.")
    values = {tag: "".join(parts[1:]) for tag, parts in tags.items()}
    return {
        column: next(filter(None, map(values.get, names)), None)
        for column, names in dialect.columns.items()
    }
