"""What the formats with one tag a line have in common."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ..limits import MAX_PARSE_CHARS, TOO_LONG
from ..record import Broken, Row, Table
from ..source import Source


class Tags(NamedTuple):
    pattern: re.Pattern[str]
    first: str
    # Each column comes from the first of its tags that the record has.
    columns: Mapping[str, tuple[str, ...]]
    # Tags that repeat, and tags under which each further line is a value too.
    lists: tuple[str, ...]
    line_lists: tuple[str, ...] = ()
    last: str | None = None


def table_of(source: Source, tags: Tags) -> Table:
    return Table(_rows(source, tags))


def _rows(source: Source, tags: Tags) -> Iterator[tuple[int, Row | Broken]]:
    found: dict[str, list[str]] = {}
    start, size, tag = 0, 0, ""
    for number, line in source.lines():
        if match := tags.pattern.match(line):
            tag, line = match[1], line[match.end() :]
            if tag == tags.first:
                if start:
                    yield start, _row(found, size, tags)
                found, start, size = {}, number, 0
        size += len(line) + 1
        if start and size <= MAX_PARSE_CHARS:
            values = found.setdefault(tag, [])
            is_new = tag in (tags.lists if match else tags.line_lists)
            if line.strip():
                values += ["; " if is_new else " ", line.strip()]
    if start:
        if tags.last and tags.last not in found and size <= MAX_PARSE_CHARS:
            source.report_unclosed(start, tags.last, line)
        yield start, _row(found, size, tags)


def _row(found: dict[str, list[str]], size: int, tags: Tags) -> Row | Broken:
    if size > MAX_PARSE_CHARS:
        return Broken(f"the record is {TOO_LONG}.")
    values = {tag: "".join(parts[1:]) for tag, parts in found.items()}
    return {
        column: next(filter(None, map(values.get, names)), None)
        for column, names in tags.columns.items()
    }
