"""BibTeX and BibLaTeX, through bibtexparser, one entry at a time."""

import calendar
import logging
import re
from collections.abc import Iterator
from typing import Any

from ..documents.latex_markup import plain_text
from ..format import Format, holds, is_named, opens_with
from ..limits import MAX_PARSE_CHARS, MAX_TEXT_CHARS, TOO_LONG
from ..record import Broken, Row, Rows, Table
from ..source import Source

_BLOCK_START = re.compile(r"[ \t]*@\w+[ \t]*[{(]")
_VALUE_MARK = re.compile(r'\\.|[{}"#]')
_STRAY_FIELD = re.compile(r'^[ \t]*\w+[ \t]*=[ \t]*[{"\d]', re.M)
_ENTRY = r"@(?i:string[ \t]*[{(]\s*\w+\s*=|\w+[ \t]*[{(][^\s,]{0,200},\s*[\w-]+\s*=)"
_VERBATIM = ("url", "doi", "file", "eprint")

# It logs each broken entry, which we report ourselves, with the right line.
logging.getLogger("bibtexparser").addHandler(logging.NullHandler())


def read(source: Source) -> Iterator[Table]:
    yield Table(_rows(source))


def _rows(source: Source) -> Rows:
    # Version 1, which pip leaves in place unless told otherwise, has no `model`.
    model = source.require("bibtexparser.model", "bibtexparser>=2")
    parser = source.require("bibtexparser", "bibtexparser>=2")
    source.require("pylatexenc", "pylatexenc")
    strings = {month.lower(): month for month in calendar.month_abbr}
    for start, chunk in _chunks(source):
        if chunk is None:
            yield start, Broken(f"the entry is {TOO_LONG}.")
            continue
        for block in parser.parse_string(chunk, parse_stack=[]).blocks:
            line = start + block.start_line
            if isinstance(block, model.ParsingFailedBlock):
                # A repeated key or field leaves the entry readable.
                block = block.ignore_error_block or block
            if isinstance(block, model.String):
                strings[block.key.lower()] = _resolve(block.value, strings)[:1000]
            elif isinstance(block, model.Entry):
                yield line, _row(block, strings)
            elif isinstance(block, model.ImplicitComment) and _STRAY_FIELD.search(block.raw):
                source.report(
                    line,
                    "fields stand outside any entry: look for an extra brace.",
                    "broken" if re.search(r"(?im)^\s*abstract\s*=", block.raw) else "note",
                )
            elif isinstance(block, model.ParsingFailedBlock):
                opening = block.raw.partition("\n")[0][:60].rstrip(", ")
                yield (
                    line,
                    Broken(
                        f"the entry {opening} has an unclosed brace or quote, or lacks a comma."
                    ),
                )


def _chunks(source: Source) -> Iterator[tuple[int, str | None]]:
    """The file cut where a line starts with "@", so that a fault stays within its entry."""
    lines: list[str] = []
    start, size = 1, 0
    for number, line in source.lines():
        if _BLOCK_START.match(line):
            yield start, "".join(lines) if size <= MAX_PARSE_CHARS else None
            lines, start, size = [], number, 0
        size += len(line)
        if size <= MAX_PARSE_CHARS:
            is_comment = re.match(r"\s*%+\s*(?:@|\w+\s*=|\}\s*$)", line)
            lines.append("\n" if is_comment else line)
    yield start, "".join(lines) if size <= MAX_PARSE_CHARS else None


def _row(entry: Any, strings: dict[str, str]) -> Row:
    row: Row = {"id": entry.key, "abstract": None}
    for field in entry.fields:
        # A comment line among the fields ends up in front of the next key.
        name = field.key.rpartition("\n")[2].strip().lower()
        value = _resolve(field.value, strings)
        if row.get(name) is None:
            row[name] = (
                value if name in _VERBATIM or len(value) > MAX_TEXT_CHARS else plain_text(value)
            )
    return row


def _resolve(value: str, strings: dict[str, str]) -> str:
    """Join the parts of `"3--4~" # nov`, with @string names looked up."""
    parts: list[str] = []
    start, depth, quoted = 0, 0, False
    for mark in _VALUE_MARK.finditer(value):
        depth += (mark[0] == "{") - (mark[0] == "}")
        if depth == 0 and mark[0] == '"':
            quoted = not quoted
        elif depth == 0 and mark[0] == "#" and not quoted and len(parts) < 1000:
            parts.append(value[start : mark.start()].strip())
            start = mark.end()
    parts.append(value[start:].strip())
    return "".join(
        part[1:-1] if part[:1] + part[-1:] in ("{}", '""') else strings.get(part.lower(), part)
        for part in parts
    )


FORMAT = Format(
    read=read,
    is_table=True,
    suffixes=(".bib",),
    opening=opens_with(r"(?:\s|%.*)*+" + _ENTRY),
    sign=holds(r"^[ \t]*" + _ENTRY),
    hint=is_named(".bib"),
)
