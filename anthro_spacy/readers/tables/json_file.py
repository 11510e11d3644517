"""JSON Lines through the standard library, and JSON of any size through ijson."""

import json
import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from ..format import Format, opens_with
from ..limits import MAX_NESTING, MAX_PARSE_CHARS, TOO_DEEP, TOO_LONG
from ..record import Broken, Table
from ..source import HEAD_BYTES, Source
from .json_records import holds_records, rows_in

_SUFFIXES = (".json", ".jsonl", ".ndjson")
# Besides space: comments, and the fence of a file copied from a chat or a README.
_FILLER = r"(?:\s|//.*|```.*)*+"
_START = (
    r'(?:\[\s*){0,2}\{\s*(?:"[^\n]{0,200}?"\s*:|\})|\[\s*"[^\n]*?"\s*(?:,|\]\s*\Z)|\[\s*\]\s*\Z'
)
# Python writes a missing number so, though JSON has no such value.
_NOT_A_NUMBER = re.compile(r'(?<!\\)(": ?)(?:NaN|-?Infinity)(?=\s*(?:[,}]|\Z))')
# Half of an emoji, as is left when JavaScript cuts a string short.
_LONE_HALF = re.compile(r"(\\\\|\\ud[89ab]..\\ud[c-f]..)|\\ud[89a-f]..", re.I)

Values = Iterator[tuple[int, Any]]


def read(source: Source) -> Iterator[Table]:
    values = _lines(source) if _is_json_lines(source) else _document(source)
    yield Table((line, row) for line, value in values for row in rows_in(value, source.options))


def _is_json_lines(source: Source) -> bool:
    lines = [
        line.rstrip() for line in source.opening.split("\n") if not re.fullmatch(_FILLER, line)
    ]
    if not lines or lines[0].strip() in ("[", "{"):
        return False
    if source.suffix in (".jsonl", ".ndjson") and not lines[0].startswith("["):
        return True
    whole = sum(re.match(r"\s*\{.*\},?$|\[.*\]$", line) is not None for line in lines)
    is_one_list = lines[0].startswith("[") and not lines[0].endswith("]")
    return len(lines) > 1 and 2 * whole >= len(lines) and not is_one_list


def _lines(source: Source) -> Values:
    for number, line in source.lines():
        if not re.fullmatch(_FILLER, line):
            yield number, _decoded(line.strip().removesuffix(","))


def _decoded(line: str) -> Any:
    try:
        value = json.loads(line, strict=False)
    except RecursionError:
        return Broken(f"the record is {TOO_DEEP}.")
    except ValueError as error:
        cause = re.split("[:;]| (?:starting )?at", str(error))[0]
        return Broken(f"the record is not valid JSON: {cause[0].lower()}{cause[1:]}.")
    if line.count("{") + line.count("[") > MAX_NESTING and _is_too_deep(value):
        return Broken(f"the record is {TOO_DEEP}.")
    return value


def _is_too_deep(value: Any) -> bool:
    level = [value] if isinstance(value, dict | list) else []
    for _ in range(MAX_NESTING):
        level = [
            item
            for outer in level
            for item in (outer.values() if isinstance(outer, dict) else outer)
            if isinstance(item, dict | list)
        ]
    return bool(level)


def _document(source: Source) -> Values:
    """The parser is fed a line at a time, as it gives no positions itself."""
    import ijson

    events = ijson.sendable_list()
    parser = ijson.basic_parse_coro(events, multiple_values=True, allow_comments=True)
    builder = _Builder(source)
    line, fault = 1, None
    try:
        for line, piece in _pieces(source):
            parser.send(_strict(piece).encode())
            yield from builder.take(events, line, len(piece))
            if builder.size > 2 * MAX_PARSE_CHARS:
                line, fault = builder.line, f"the record is {TOO_LONG}"
                break
        else:
            parser.close()
    except (ijson.JSONError, ValueError, ArithmeticError) as error:
        cause = str(error).partition("\n")[0].rpartition("error: ")[2].rstrip(".")
        is_cut = "premature EOF" in cause
        fault = "the file is cut short" if is_cut else f"this is not valid JSON ({cause[:80]})"
    yield from builder.take(events, line, 0)
    if fault:
        yield line, Broken(f"{builder.fault or fault}. Nothing from here on can be read.")


def _strict(piece: str) -> str:
    """ijson stops at what Python's and JavaScript's own writers put into JSON."""
    piece = _LONE_HALF.sub(lambda match: match[1] or "\ufffd", piece)
    return _NOT_A_NUMBER.sub(r"\1null", piece).replace("\t", " ")


def _pieces(source: Source) -> Iterator[tuple[int, str]]:
    text, line, rest = source.text(), 1, ""
    while piece := text.readline(HEAD_BYTES):
        if "\ufffd" in piece:
            source.note_stray_byte(line)
        piece, rest = rest + piece, ""
        if piece.endswith("\n"):
            yield line, "\n" if piece.startswith("```") else piece.removeprefix("\ufeff")
            line += 1
        else:
            # A very long line is cut after a comma, so that no NaN is.
            cut = piece.rfind(",") + 1 or len(piece)
            piece, rest = piece[:cut], piece[cut:]
            yield line, " " if piece == "```" else piece
    if rest:
        yield line, rest


class _Builder:
    """Builds values from the parser's events, and hands each record on as soon as it is whole."""

    def __init__(self, source: Source) -> None:
        self._options = source.options
        # The open containers, and the key under which each will stand.
        self._open: list[Any] = []
        self._names: list[str | None] = []
        self._name: str | None = None
        # The depth of the list whose items are being handed on, and whether there has been one.
        self._list_depth = 0
        self._has_streamed = False
        # Levels that are open but not built, in a record past a limit.
        self._skipped = 0
        self.fault: str | None = None
        self.line = self._top_line = 1
        self.size = 0

    def take(self, events: list[tuple[str, Any]], line: int, size: int) -> Values:
        self.size += size
        if self.size > MAX_PARSE_CHARS + HEAD_BYTES:
            self.fault = self.fault or f"the record is {TOO_LONG}"
        for event, value in events:
            if event == "map_key":
                self._name = value
            elif event in ("start_map", "start_array"):
                self._start({} if event == "start_map" else [], line)
            elif event not in ("end_map", "end_array"):
                self._note_line(line)
                yield from self._finish(float(value) if isinstance(value, Decimal) else value)
            elif self._skipped:
                self._skipped -= 1
            else:
                if len(self._open) == self._list_depth:
                    self._list_depth = 0
                self._name = self._names.pop()
                yield from self._finish(self._open.pop())
        events.clear()

    def _start(self, container: Any, line: int) -> None:
        if self._skipped or len(self._open) - self._list_depth >= MAX_NESTING:
            self.fault = self.fault or f"the record is {TOO_DEEP}"
            self._skipped += 1
            return
        self._note_line(line)
        self._open.append(container)
        self._names.append(self._name)
        if len(self._open) == 1 and isinstance(container, list):
            self._list_depth, self._has_streamed = 1, True

    def _note_line(self, line: int) -> None:
        if not self._open:
            self._top_line = line
        elif len(self._open) == self._list_depth or (not self._list_depth and self._in_new_list()):
            self.line = line

    def _in_new_list(self) -> bool:
        """Whether the next value opens a list that stands in no other."""
        return self._open[-1] == [] and all(isinstance(outer, dict) for outer in self._open[:-1])

    def _finish(self, value: Any) -> Values:
        if not self._open:
            if not self._has_streamed:
                yield self._top_line, self._checked(value)
            self._has_streamed, self.size, self.fault = False, 0, None
            return
        if (
            not self._list_depth
            and self._in_new_list()
            and holds_records(self._names[-1] or "", value, self._open[:-1], self._options)
        ):
            self._list_depth, self._has_streamed = len(self._open), True
        if len(self._open) == self._list_depth:
            yield self.line, self._checked(value)
        elif self.fault:
            return
        elif isinstance(self._open[-1], list):
            self._open[-1].append(value)
        else:
            self._open[-1][self._name] = value

    def _checked(self, value: Any) -> Any:
        fault, self.fault, self.size = self.fault, None, 0
        return Broken(f"{fault}.") if fault else value


FORMAT = Format(
    read=read,
    is_table=True,
    suffixes=_SUFFIXES,
    opening=opens_with(rf"(?:\s|//.*)*+(?:{_START})"),
    sign=lambda source: (
        source.suffix in _SUFFIXES and re.search(rf"\A{_FILLER}[\[{{]|^\{{", source.opening, re.M)
    ),
)
