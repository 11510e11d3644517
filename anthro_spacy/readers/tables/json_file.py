"""JSON Lines and JSON. The standard decoder parses one record at a time, so both stream."""

# Word lists read better as one string.
# ruff: noqa: SIM905

import json
import re
from collections.abc import Iterator
from typing import Any

from ...errors import AnthroError
from ..chats.nested import is_message, messages_of
from ..columns import names_text
from ..limits import MAX_NESTING, MAX_PARSE_CHARS, TOO_DEEP, TOO_LONG
from ..record import Broken, ReadOptions, Row, Rows, Table
from ..source import HEAD_BYTES, Source

# Raw tabs and line breaks inside strings are let through.
_DECODER = json.JSONDecoder(strict=False)
# Besides space: comments, and the fence of a file copied from a chat or a README.
FILLER = r"(?:\s|//.*|```.*)*+"
_FILLER = re.compile(FILLER)
_GAP = re.compile(r"(?:[\s,\ufeff]|//.*|```.*)++")
_TRAILING_COMMA = re.compile(r",\s*[}\]]")
# Keys under which APIs and exports keep their records.
_WRAPPERS = "results data records items works papers articles documents rows entries".split()
_OBJECT_LIST = re.compile(r"\[\s*\{")
_MAX_REPAIRS = 1000
_MAX_TRAILING_COMMAS = 20


def read(source: Source) -> Iterator[Table]:
    values = _lines(source) if _is_json_lines(source) else _Document(source).values()
    yield Table(_rows(values, source.options))


def _is_json_lines(source: Source) -> bool:
    lines = [line.rstrip() for line in source.opening.split("\n") if not _FILLER.fullmatch(line)]
    if not lines or lines[0].strip() in ("[", "{"):
        return False
    if source.suffix in (".jsonl", ".ndjson") and not lines[0].startswith("["):
        return True
    whole = sum(re.match(r"\s*\{.*\}$|\[.*\]$", line) is not None for line in lines)
    return len(lines) > 1 and 2 * whole >= len(lines)


def _lines(source: Source) -> Iterator[tuple[int, Any]]:
    for number, line in source.lines():
        if _FILLER.fullmatch(line):
            continue
        line = line.strip().removesuffix(",")
        try:
            value, end = _decode(line, 0)
            if end < len(line):
                raise json.JSONDecodeError("Extra data", line, end)
        except ValueError as error:
            value = _broken(error)
        yield number, value


def _decode(text: str, start: int) -> tuple[Any, int]:
    for _ in range(_MAX_TRAILING_COMMAS):
        try:
            value, end = _DECODER.raw_decode(text, start)
        except RecursionError:
            raise ValueError(TOO_DEEP) from None
        except json.JSONDecodeError as error:
            comma = text.rfind(",", start, error.pos + 1)
            trailing = _TRAILING_COMMA.match(text, comma) if comma >= 0 else None
            if not trailing or trailing.end() <= error.pos:
                raise
            text = f"{text[:comma]} {text[comma + 1 :]}"
        else:
            if text.count("{", start, end) + text.count("[", start, end) > MAX_NESTING:
                _check_nesting(value)
            return value, end
    raise ValueError("it has too many trailing commas")


def _check_nesting(value: Any) -> None:
    level = [value] if isinstance(value, dict | list) else []
    for _ in range(MAX_NESTING):
        level = [
            item
            for outer in level
            for item in (outer.values() if isinstance(outer, dict) else outer)
            if isinstance(item, dict | list)
        ]
        if not level:
            return
    raise ValueError(TOO_DEEP)


def _broken(error: ValueError) -> Broken:
    if isinstance(error, json.JSONDecodeError):
        cause = error.msg.removesuffix(" at").removesuffix(" starting")
        return Broken(f"the record is not valid JSON: {cause[0].lower()}{cause[1:]}.")
    return Broken(f"the record cannot be read: {str(error).partition(';')[0]}.")


class _Document:
    """Walks the outer array or object of a JSON file of any size, holding one record at a time."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._file = source.text()
        self._buffer = ""
        self._at = 0
        self._passed = 0
        self._line = 1
        self._repairs = 0

    def values(self) -> Iterator[tuple[int, Any]]:
        try:
            while char := self._peek():
                if char == "[":
                    yield from self._array()
                elif char == "{":
                    yield from self._object()
                else:
                    raise ValueError(f"{char!r} stands where a list or an object should start")
        except ValueError as error:
            raise AnthroError(
                f"{self._source.name}:{self._line}: {_broken(error).reason} "
                "Nothing after it can be read."
            ) from error

    def _array(self) -> Iterator[tuple[int, Any]]:
        self._move_to(self._at + 1)
        while (char := self._peek()) != "]":
            line = self._line
            if not char:
                yield line, Broken("the file ends before its list does: it may be cut short.")
                return
            try:
                value = self._value()
            except ValueError as error:
                yield line, _broken(error)
                if not self._skip_to_next_record():
                    return
            else:
                yield line, value
        self._move_to(self._at + 1)

    def _object(self) -> Iterator[tuple[int, Any]]:
        members: Row = {}
        line, start, wraps = self._line, self._passed, False
        self._move_to(self._at + 1)
        while (char := self._peek()) != "}":
            if wraps and not char:
                return
            if self._passed - start > MAX_PARSE_CHARS:
                raise ValueError(f"it is {TOO_LONG}")
            name = self._value()
            if not isinstance(name, str) or self._peek() != ":":
                raise ValueError("a key and a colon were expected")
            self._move_to(self._at + 1)
            if self._peek() == "[" and self._starts_records(name, members):
                yield from self._array()
                start, wraps = self._passed, True
            else:
                members[name] = self._value()
        self._move_to(self._at + 1)
        if not wraps:
            yield line, members

    def _starts_records(self, name: str, siblings: Row) -> bool:
        return (
            name.lower() in _WRAPPERS
            and _OBJECT_LIST.match(self._buffer, self._at) is not None
            and not _is_record(siblings, self._source.options)
        )

    def _value(self) -> Any:
        while True:
            try:
                value, end = _decode(self._buffer, self._at)
            except json.JSONDecodeError as error:
                # The longest token that a cut can spoil, a pair of escapes, has 12 characters.
                cut = error.msg.startswith("Unterminated") or len(self._buffer) - error.pos <= 12
                if not (cut and self._read_more()):
                    raise
            else:
                self._move_to(end)
                return value

    def _skip_to_next_record(self) -> bool:
        """Look for a record that opens as the broken one did. False if there is none."""
        self._repairs += 1
        if self._repairs > _MAX_REPAIRS:
            raise ValueError(f"it is one of over {_MAX_REPAIRS:,} broken records")
        before = self._buffer[max(0, self._at - 100) : self._at]
        first_key = re.compile(r'\{\s*("[^"]{0,100}")').match(self._buffer, self._at)
        if indent := re.search(r"\n[ \t]*\Z", before):
            opening = re.compile(indent[0] + r'(?=[{"])')
        elif first_key:
            opening = re.compile(r"(?<=[}\"]),\s?(?=\{\s?" + re.escape(first_key[1]) + ")")
        else:
            opening = re.compile(r",\s?(?=\{)")
        while not (match := opening.search(self._buffer, self._at)):
            self._move_to(max(self._at, len(self._buffer) - 200))
            if not self._read_more():
                self._move_to(len(self._buffer))
                return False
        self._move_to(match.end())
        return True

    def _peek(self) -> str:
        """The next character that matters, or "" at the end. Commas only separate."""
        while True:
            if len(self._buffer) - self._at < 1000:
                self._read_more()
            if not (gap := _GAP.match(self._buffer, self._at)):
                return self._buffer[self._at : self._at + 1]
            self._move_to(gap.end())

    def _read_more(self) -> bool:
        held = len(self._buffer) - self._at
        if held > MAX_PARSE_CHARS:
            raise ValueError(f"it is {TOO_LONG}")
        more = self._file.read(min(max(held, HEAD_BYTES), MAX_PARSE_CHARS + 1 - held))
        if more:
            # A little of what went before stays, to show the record's indent.
            kept = min(self._at, 100)
            self._buffer = self._buffer[self._at - kept :] + more
            self._at = kept
        return bool(more)

    def _move_to(self, end: int) -> None:
        self._line += self._buffer.count("\n", self._at, end)
        self._passed += end - self._at
        self._at = end


def _rows(values: Iterator[tuple[int, Any]], options: ReadOptions) -> Rows:
    for line, value in values:
        if isinstance(value, Broken):
            yield line, value
        else:
            yield from ((line, _row(item)) for item in _unwrapped(value, options))


def _row(value: Any) -> Row | Broken:
    if isinstance(value, dict):
        return value
    if isinstance(value, str):
        return {"text": value}
    if isinstance(value, list) and any(map(is_message, value)):
        return {"messages": value}
    return Broken("the record is neither an object nor a string.")


def _is_record(value: Row, options: ReadOptions) -> bool:
    return (
        any(
            names_text(name, options) and not isinstance(item, dict) for name, item in value.items()
        )
        or "abstract_inverted_index" in value
        or messages_of(value) is not None
    )


def _unwrapped(value: Any, options: ReadOptions) -> list[Any]:
    """The records inside a value that only holds records, or else the value itself."""
    if isinstance(value, list) and not any(map(is_message, value)):
        return value if all(isinstance(item, dict) for item in value) else [value]
    if not isinstance(value, dict) or not value or _is_record(value, options):
        return [value]
    if all(isinstance(item, dict) for item in value.values()):
        if all(_is_record(item, options) for item in value.values()):
            return [{"id": name, **item} for name, item in value.items()]
        # pandas writes a table column by column.
        index = next(iter(value.values())).keys()
        if "0" in index and all(column.keys() == index for column in value.values()):
            return [{name: column[row] for name, column in value.items()} for row in index]
    if "id" not in value:
        for items in value.values():
            if isinstance(items, list) and any(
                isinstance(item, dict) and _is_record(item, options) for item in items[:10]
            ):
                return items
    return [value]
