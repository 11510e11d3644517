"""Turns the rows of any table into records."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from .chats.nested import Message, holds_messages, messages_of
from .chats.roles import ASSISTANT, HIDDEN, USER, role_of
from .columns import ABSTRACT, ColumnFinder, Columns, key
from .limits import MAX_TEXT_CHARS
from .record import Broken, OnProblem, Problem, ProblemKind, ReadOptions, Record, Row, Scalar, Table
from .scholarly import clean_abstract, plain_work
from .values import label, scalar, valid_text, year_of

SAMPLE_ROWS = 100
_ACCENT_RUN = re.compile(r"[^\w\x00-\x7f]{200}")


class RowReader:
    """Reads one table. `name` is the file's, and is empty for rows held in memory."""

    def __init__(self, name: str, table: Table, options: ReadOptions, on_problem: OnProblem):
        self._name = name or "<rows>"
        self._table = table
        self._id_prefix = "".join(f"{part}:" for part in (name, table.sheet) if part)
        self._options = options
        self._on_problem = on_problem
        self._noted: set[str] = set()

    def __iter__(self) -> Iterator[Record]:
        rows = self._sound_rows()
        sample = list(islice(rows, SAMPLE_ROWS))
        if not sample:
            self._report(None, "holds no rows to read.", "note")
            return
        nested = not self._options.text_column and any(messages_of(row) for *_, row in sample)
        finder = ColumnFinder(self._name, [_flat(row, nested) for *_, row in sample], self._options)
        columns = finder.find(needs_text=not nested)
        for doubt in columns.doubts:
            self._report(None, doubt, "note")
        for number, line, row in chain(sample, rows):
            yield from self._records(f"{self._id_prefix}{number}", line, row, columns)

    def _records(self, place: str, line: int, row: Row, columns: Columns) -> Iterator[Record]:
        flat = _flat(row, nested=columns.text is None)
        cells = {key(name): value for name, value in reversed(flat.items())}
        own_id = next(
            filter(None, (label(cells[name]) for name in columns.ids if name in cells)), None
        )
        conversation = label(cells.get(columns.conversation or ""))
        year = self._year(line, cells, columns)
        fields = self._fields(flat, columns)
        if columns.text is None:
            conversation = conversation or own_id or place
            for number, role, text in self._turns(line, messages_of(row)):
                if self._is_usable(line, text, f"turn {number} of {conversation}"):
                    turn_id = f"{conversation}:{number}"
                    yield Record(
                        turn_id, text, self._name, line, year, conversation, role, dict(fields)
                    )
            return
        speaker = None
        if columns.role:
            speaker = self._role(line, cells.get(columns.role), columns.role, columns.sides)
            if speaker == HIDDEN:
                return
        elif columns.conversation:
            speaker = USER
        if speaker and not conversation:
            conversation = place if columns.conversation else self._id_prefix[:-1] or self._name
        text = _composed(label(cells.get(columns.text)) or "")
        text = clean_abstract(text) if columns.text in ABSTRACT else text
        if self._is_usable(line, text, f"record {own_id}" if own_id else "the record"):
            yield Record(
                own_id or place, text, self._name, line, year, conversation, speaker, fields
            )

    def _turns(self, line: int, messages: list[Message] | None) -> Iterator[tuple[int, str, str]]:
        if messages is None:
            self._report(line, "the record holds no list of messages, as the others do.")
            return
        if not messages:
            self._report(line, "the conversation is empty.", "no_text")
        sides = frozenset(filter(None, (role_of(turn.role, turn.role_key) for turn in messages)))
        number = 0
        for message in messages:
            role = self._role(line, message.role, message.role_key, sides)
            if role != HIDDEN and message.text is not None:
                number += 1
                yield number, role, _composed(valid_text(message.text).strip())

    def _role(self, line: int, value: Any, column: str, sides: frozenset[str]) -> str:
        if role := role_of(value, column):
            return role
        name = (label(value) or "")[:60]
        missing = {USER, ASSISTANT} - sides
        # Logs often name one side ("bot") and give the other a personal name.
        if name and len(missing) == 1:
            role = missing.pop()
            self._note_once(role, line, f"{name!r} and other unknown roles are read as the {role}.")
            return role
        self._report(line, f"the role {name!r} is neither a user's nor an assistant's.")
        return HIDDEN

    def _year(self, line: int, cells: Row, columns: Columns) -> int | None:
        filled = [name for name in columns.years if name in cells and label(cells[name])]
        year = next(filter(None, (year_of(cells[name]) for name in filled)), None)
        if year is None and filled and filled[0] in columns.used:
            value = str(cells[filled[0]])[:60]
            self._note_once(
                "year", line, f"{value!r} is no year. Such records are read without one."
            )
        return year

    def _fields(self, flat: Row, columns: Columns) -> dict[str, Scalar]:
        fields = {
            valid_text(name).strip(): scalar(value)
            for name, value in flat.items()
            if key(name) not in columns.used
        }
        return {"sheet": self._table.sheet, **fields} if self._table.sheet else fields

    def _sound_rows(self) -> Iterator[tuple[int, int, Row]]:
        for number, (line, row) in enumerate(self._table.rows, 1):
            if isinstance(row, Broken):
                self._report(line, row.reason)
            else:
                yield number, line, row

    def _is_usable(self, line: int, text: str, what: str) -> bool:
        if not text:
            self._report(line, f"{what[:200]} has no text.", "no_text")
        elif len(text) > MAX_TEXT_CHARS:
            self._report(line, f"{what[:200]} is over the limit of {MAX_TEXT_CHARS:,} characters.")
        return 0 < len(text) <= MAX_TEXT_CHARS

    def _note_once(self, topic: str, line: int, message: str) -> None:
        if topic not in self._noted:
            self._noted.add(topic)
            self._report(line, message, "note")

    def _report(self, line: int | None, message: str, kind: ProblemKind = "broken") -> None:
        if self._table.sheet:
            message = f"sheet {self._table.sheet}: {message}"
        self._on_problem(Problem(self._name, line, valid_text(message), kind))


def _composed(text: str) -> str:
    """macOS stores "é" as two characters, which the models would read as another word."""
    # Sorting an endless run of accents takes quadratic time, and no word has one.
    return (
        text if text.isascii() or _ACCENT_RUN.search(text) else unicodedata.normalize("NFC", text)
    )


def _flat(row: Row, nested: bool) -> Row:
    """The row's scalars, with those one level down as "meta.year" and lists of strings joined."""
    flat: Row = {}
    for name, value in plain_work(row).items():
        if nested and holds_messages(name, value):
            continue
        if isinstance(value, dict):
            for inner, item in value.items():
                if not isinstance(item, dict | list):
                    flat[f"{name}.{inner}"] = item
        elif not isinstance(value, list):
            flat[name] = value
        elif value and all(isinstance(item, str) for item in value):
            flat[name] = (" " if key(name) in (*ABSTRACT, "text") else "; ").join(value)
    return flat
