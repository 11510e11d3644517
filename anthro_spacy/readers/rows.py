"""Turns the rows of any table into records."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any, NamedTuple
from urllib.parse import unquote

from .bibliographies.works import plain_work
from .cells import Cells, cells_of
from .chats.conversations import Conversations
from .chats.logs import plain_turn, split_conversation
from .chats.messages import Message, is_machinery
from .chats.roles import HIDDEN, USER
from .chats.speakers import Speakers, Turn
from .cleaning import clean_abstract, clean_text, clean_turn, composed
from .columns import (
    ABSTRACT,
    CLOCKS,
    ColumnFinder,
    Columns,
    holds_prose,
    key,
    leaf_of,
    may_hold_text,
    names_text,
)
from .failures import NothingToReadError
from .limits import MAX_PARSE_CHARS, MAX_TEXT_CHARS
from .record import Broken, OnProblem, Problem, ProblemKind, ReadOptions, Record, Row, Table
from .values import label, scalar, valid_text
from .years import year_of

SAMPLE_ROWS = 100
# WildChat's column for who held a conversation.
_USER = "hashedip"
_DOI = re.compile(r"(?:(?:https?://)?(?:dx\.)?doi\.org/|doi:? ?)?(10\.\d{1,9}/\S+)", re.I)


class _Entry(NamedTuple):
    """A sound row. `messages` is None unless it nests a whole conversation."""

    place: str
    line: int
    row: Row
    messages: list[Message] | None
    cells: Cells
    by_key: Row


class RowReader:
    """Reads one table. `name` is the file's, and is empty for rows held in memory.

    `defaults` are columns that every row has, unless it says otherwise.
    """

    def __init__(
        self,
        name: str,
        table: Table,
        options: ReadOptions,
        on_problem: OnProblem,
        defaults: Row | None = None,
    ) -> None:
        self._name = name or "<rows>"
        self._table = table
        self._id_prefix = "".join(f"{part}:" for part in (name, table.sheet) if part)
        self._options = options
        self._on_problem = on_problem
        self._defaults = defaults or {}
        self._speakers = Speakers(self._name, options.bots, self._report)
        self._conversations = Conversations()
        self._noted: set[str] = set()
        self.row_count = 0
        self._has_lost = False

    def __iter__(self) -> Iterator[Record]:
        entries = self._entries()
        sample = _first_entries(entries)
        columns = self._columns(sample) if sample else None
        has_text = False
        if columns:
            self._speakers.survey(turn for entry in sample for turn in self._turns(entry, columns))
            for entry in chain(sample, entries):
                for record in self._records(entry, columns):
                    has_text = True
                    yield record
            self._speakers.check()
        if self.row_count and not has_text and not self._has_lost:
            raise NothingToReadError(self._why_no_text(sample, columns))

    def _entries(self) -> Iterator[_Entry]:
        for line, given in self._table.rows:
            self.row_count += 1
            row = given if isinstance(given, Broken) else plain_work(given)
            if isinstance(row, Broken):
                self._report(line, row.reason)
            elif (turn := plain_turn(row)) is not None:
                messages = None
                if not self._options.text_column:
                    messages, turn = split_conversation(turn)
                cells = cells_of(turn, self._options)
                for name, value in self._defaults.items():
                    cells.values.setdefault(name, value)
                by_key = {key(name): value for name, value in reversed(cells.values.items())}
                place = f"{self._id_prefix}{self.row_count}"
                yield _Entry(place, line, turn, messages, cells, by_key)

    def _columns(self, sample: list[_Entry]) -> Columns:
        has_prose = holds_prose(entry.row for entry in sample)
        rows = [entry.cells.values for entry in sample]
        finder = ColumnFinder(self._name, rows, self._options, has_prose)
        columns = finder.find(needs_text=not any(entry.messages for entry in sample))
        for doubt in columns.doubts:
            self._report(None, doubt, "note")
        return columns

    def _records(self, entry: _Entry, columns: Columns) -> Iterator[Record]:
        if entry.messages or (entry.messages is not None and columns.text is None):
            return self._nested_turns(entry, columns)
        return self._flat_record(entry, columns)

    def _turns(self, entry: _Entry, columns: Columns) -> list[Turn]:
        if entry.messages:
            return [Turn(entry.place, turn.role, turn.role_key) for turn in entry.messages]
        if not columns.role:
            return []
        conversation = _first(entry, [columns.conversation]) or ""
        speaker = entry.by_key.get(columns.role)
        if speaker is None and is_machinery(entry.row):
            speaker = "tool"
        return [Turn(conversation, speaker, columns.role)]

    def _nested_turns(self, entry: _Entry, columns: Columns) -> Iterator[Record]:
        if not entry.messages:
            self._report(entry.line, "the conversation is empty.", "no_text")
        roles = self._speakers.of_conversation(entry.line, self._turns(entry, columns))
        turns = [
            (role, composed(valid_text(message.text).strip()))
            for role, message in zip(roles, entry.messages or [], strict=True)
            if role != HIDDEN and message.text is not None
        ]
        given = _first(entry, [columns.conversation])
        name = given or _first(entry, columns.ids)
        if given and columns.conversation != "conversationhash":
            conversation, numbered = given, self._conversations.continued(given, turns)
        else:
            conversation = self._conversations.apart(name) if name else entry.place
            numbered = list(enumerate(turns, 1))
        year, fields = self._year(entry, columns), self._fields(entry, columns.used)
        for number, (role, text) in numbered:
            if self._is_usable(entry.line, text, f"turn {number} of {conversation}"):
                turn_id = f"{conversation}:{number}"
                yield Record(
                    turn_id, text, self._name, entry.line, year, conversation, role, dict(fields)
                )

    def _flat_record(self, entry: _Entry, columns: Columns) -> Iterator[Record]:
        conversation = _first(entry, [columns.conversation])
        if conversation and columns.conversation == "conversationhash" and _USER in entry.by_key:
            conversation = self._conversations.of_user(conversation, _first(entry, [_USER]))
        speaker = USER if columns.conversation else None
        for turn in self._turns(entry, columns):
            speaker = self._speakers.of_turn(entry.line, turn)
        name = self._text_column(entry, columns) if speaker != HIDDEN else None
        if name is None:
            return
        if speaker and not conversation:
            whole_table = self._id_prefix[:-1] or self._name
            conversation = entry.place if columns.conversation else whole_table
        text = label(entry.cells.values.get(name)) or ""
        if len(text) <= MAX_TEXT_CHARS:
            is_abstract = key(name) in ABSTRACT or leaf_of(name) in ABSTRACT
            clean = clean_abstract if is_abstract else clean_turn if columns.role else clean_text
            text = composed(clean(text))
        own_id = _first(entry, columns.ids)
        if self._is_usable(entry.line, text, f"record {own_id}" if own_id else "the record"):
            yield Record(
                id=own_id or entry.place,
                text=text,
                source=self._name,
                line=entry.line,
                year=self._year(entry, columns),
                conversation=conversation,
                role=speaker,
                fields=self._fields(entry, columns.used | {key(name)}),
                doi=_doi(entry, columns),
                title=_title(entry, columns),
            )

    def _text_column(self, entry: _Entry, columns: Columns) -> str | None:
        """The name under which this row has its text: "" if it has none, None if that is lost."""
        values = entry.cells.values
        for name, value in values.items():
            if key(name) == columns.text and label(value):
                return name
        if columns.text is None or split_conversation(entry.row)[0]:
            self._report(entry.line, "the record is not laid out as the others are.")
            return None
        # A key may change partway through a file that was joined from several.
        others = [
            name
            for name, value in values.items()
            if key(name) not in columns.companions and key(name) not in columns.used and value
        ]
        found = [name for name in others if names_text(leaf_of(name)) and label(values[name])]
        if not found and columns.text not in entry.by_key:
            found = [name for name in others if may_hold_text(name, values[name])]
        if self._options.text_column and columns.text in entry.by_key:
            return ""
        if len(found) > 1 or (found and self._options.text_column):
            message = f"the record lacks the text column, and has text under: {', '.join(found)}."
            self._report(entry.line, message[:400])
            return None
        return found[0] if found else ""

    def _year(self, entry: _Entry, columns: Columns) -> int | None:
        filled = [name for name in columns.years if label(entry.by_key.get(name))]
        for name in filled:
            is_clock = name.endswith(tuple(CLOCKS)) and not self._options.year_column
            if year := year_of((label(entry.by_key[name]) or "")[:100], is_clock):
                return year
        if filled and filled[0] in columns.used and "year" not in self._noted:
            self._noted.add("year")
            value = str(entry.by_key[filled[0]])[:60]
            message = f"{value!r} is no year. Such records are read without one."
            self._report(entry.line, message, "note")
        return None

    def _fields(self, entry: _Entry, used: frozenset[str]) -> dict[str, Any]:
        fields = {
            valid_text(name).strip(): scalar(value)
            for name, value in entry.cells.values.items()
            if key(name) not in used and name not in entry.cells.deep
        }
        return {"sheet": self._table.sheet, **fields} if self._table.sheet else fields

    def _is_usable(self, line: int, text: str, what: str) -> bool:
        if not text:
            self._report(line, f"{what[:200]} has no text.", "no_text")
        elif len(text) > MAX_TEXT_CHARS:
            self._report(line, f"{what[:200]} is over the limit of {MAX_TEXT_CHARS:,} characters.")
        return 0 < len(text) <= MAX_TEXT_CHARS

    def _why_no_text(self, sample: list[_Entry], columns: Columns | None) -> str:
        start = f"{self._name}: no row has text ({self.row_count:,} read)"
        if not columns or not columns.text or columns.role:
            return f"{start}: it holds no words of a user or an assistant."
        names = {key(name): name[:60] for entry in sample for name in entry.cells.values}
        return (
            f"{start}: column {names[columns.text]} is empty. "
            f"Columns: {', '.join(islice(names.values(), 80))}. Name another with --text-column."
        )

    def _report(self, line: int | None, message: str, kind: ProblemKind = "broken") -> None:
        if self._table.sheet:
            message = f"sheet {self._table.sheet}: {message}"
        problem = Problem(self._name, line, valid_text(message), kind)
        self._has_lost |= problem.is_loss
        self._on_problem(problem)


def _first_entries(entries: Iterator[_Entry]) -> list[_Entry]:
    """The rows that decide the columns. Fewer are held where they are very long."""
    sample, size = [], 0
    for entry in islice(entries, SAMPLE_ROWS):
        sample.append(entry)
        size += sum(len(value) for value in entry.by_key.values() if isinstance(value, str))
        if size > MAX_PARSE_CHARS:
            break
    return sample


def _first(entry: _Entry, names: Iterable[str | None]) -> str | None:
    values = (label(entry.by_key[name]) for name in names if name in entry.by_key)
    return next(filter(None, values), None)


def _title(entry: _Entry, columns: Columns) -> str | None:
    return " ".join(composed(clean_text(_first(entry, columns.titles) or "")).split()) or None


def _doi(entry: _Entry, columns: Columns) -> str | None:
    for name in columns.dois:
        if name in entry.by_key and (
            doi := _DOI.fullmatch(unquote(str(entry.by_key[name])).strip())
        ):
            return doi[1].lower()
    return None
