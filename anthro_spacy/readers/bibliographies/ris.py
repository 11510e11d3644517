"""RIS, as reference managers and databases export it.

Parsed here because rispy gives no line numbers, and silently drops an unclosed last record and
all but the first part of an abstract.
"""

import re
from collections.abc import Iterator

from ..format import Format, holds, is_named, opens_with
from ..limits import MAX_PARSE_CHARS, TOO_LONG
from ..record import Broken, Row, Rows, Table
from ..source import Source

# A word processor may have changed the spaces and the dash.
_TAG = re.compile(r"([A-Z][A-Z0-9])\s\s[-–](?:\s|$)|(TY|ER)\s{0,3}[-–](?:\s|$)")
# Each column comes from the first of its tags that the record has.
_COLUMNS = {
    "id": ("DO", "ID", "AN"),
    "abstract": ("AB", "N2"),
    "year": ("PY", "Y1", "DA"),
    "title": ("TI", "T1"),
    "authors": ("AU", "A1"),
    "venue": ("JF", "JO", "T2", "JA"),
    "keywords": ("KW",),
    "type": ("TY",),
}
_LISTS = ("AU", "A1", "KW")


def read(source: Source) -> Iterator[Table]:
    yield Table(_rows(source))


def _rows(source: Source) -> Rows:
    tags: dict[str, list[str]] = {}
    start, size, tag = 0, 0, ""
    for number, line in source.lines():
        match = _TAG.match(line)
        if not match and not tags:
            continue
        if match:
            tag, line = match[1] or match[2], line[match.end() :]
        if match and tag == "TY" and tags:
            source.report(start, "the record has no closing ER line, but was read.", "note")
        if match and tag in ("TY", "ER") and tags:
            yield (
                start,
                _row(tags) if size <= MAX_PARSE_CHARS else Broken(f"the record is {TOO_LONG}."),
            )
            tags = {}
        if tag == "ER":
            continue
        if not tags:
            start, size = number, 0
        size += len(line) + 1
        if size <= MAX_PARSE_CHARS or not tags:
            tags.setdefault(tag, []).append(line.strip())
    if tags.keys() & {"TY", "AB", "N2"}:
        source.report_unclosed(start, "ER", line)
        yield start, _row(tags)


def _row(tags: dict[str, list[str]]) -> Row:
    values = {
        tag: ("; " if tag in _LISTS else " ").join(filter(None, lines))
        for tag, lines in tags.items()
    }
    return {
        column: next(filter(None, map(values.get, names)), None)
        for column, names in _COLUMNS.items()
    }


FORMAT = Format(
    read=read,
    is_table=True,
    suffixes=(".ris",),
    opening=opens_with(r"\s*TY {1,2}- "),
    sign=holds("^TY {1,2}- "),
    hint=is_named(".ris"),
)
