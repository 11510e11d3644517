"""What a kind of table must say of itself."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from ...about import __version__
from ...readers import ReadOptions, Record
from ...tables.rows import (
    CHAT_COLUMNS,
    RECORD_COLUMNS,
    TRAITS,
    VERSION_COLUMN,
    Columns,
    Row,
    renamed,
    traits_of,
)
from ..pieces import Piece
from ..settings import METHODS, Settings

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc


class Result(NamedTuple):
    """A record with what the pipeline found in it. Offsets refer to `record.text`."""

    record: Record
    found: Any  # As `Task.found_in` gives it. None if the record was not scored.
    version: str = __version__


# What is known of a scored record (its `record_row` and its TRAITS), and its rows. For rows that
# stand for no scored record, the first is empty.
Entry = tuple[Row, list[Row]]


class Task(ABC):
    """Which records are scored, by which components, and how the results become rows."""

    name: ClassVar[str]
    # Tasks that share this name get the same results from the pipeline.
    analysis: ClassVar[str]
    components: ClassVar[tuple[str, ...]]
    # The table's own columns, and those before the records' fields.
    findings: ClassVar[Columns]
    leading: ClassVar[Columns] = RECORD_COLUMNS
    has_row_per_record: ClassVar[bool] = True
    # The columns that earlier versions did not write. `completed` fills them in.
    added_since: ClassVar[tuple[str, ...]] = ()
    # What a terminal shows: the column that names a row, the other columns with their titles,
    # one that gets a line under its row, and the line in place of an empty table.
    named_by: ClassVar[str] = "id"
    shown: ClassVar[dict[str, str]]
    shown_below: ClassVar[str | None] = None
    if_empty: ClassVar[str] = ""

    # From records to Docs.

    def reading(self, options: ReadOptions) -> ReadOptions:
        return options

    def takes(self, record: Record) -> bool:
        """Whether the record gets rows. Others are scored for what they tell of those."""
        return True

    def in_context(self, records: Iterable[Record]) -> Iterable[Record]:
        """The records, with whatever `parcel` and `rows` need to know of their neighbours."""
        return records

    def scores(self, record: Record) -> bool:
        return not record.foreign

    def parcel(self, piece: Piece) -> Any:
        """All that a worker needs to know of a piece, as plain data."""
        return piece.text

    def annotate(self, nlp: "Language", parcels: list[Any], settings: Settings) -> list[Any]:
        """In a worker: what is found in each parcel."""
        return [self.found_in(doc) for doc in nlp.pipe(parcels, batch_size=len(parcels))]

    @abstractmethod
    def found_in(self, doc: "Doc") -> Any:
        """The Doc's results as plain data, or None if our components have not seen it."""

    def made_whole(self, results: list[Result]) -> list[Result]:
        """Results that Docs held, with what no Doc holds."""
        return results

    @abstractmethod
    def joined(self, parts: list[Any]) -> Any:
        """What is found in a record, given what was found in its pieces."""

    # From results to rows.

    @property
    def summary(self) -> "Task | None":
        """A second table, which is made from the same results and goes with this one."""
        return None

    @abstractmethod
    def rows(self, result: Result, methods: Sequence[str]) -> Iterable[Row]:
        """The `findings` of one record. Those that are left out are empty."""

    def tabulate(self, results: Iterable[Result], methods: Sequence[str] = ()) -> Iterator[Entry]:
        names = [*self.findings, *methods]
        for number, result in enumerate(results, 1):
            about = self.record_row(number, result.record)
            rows = [
                {**about, **{name: row.get(name) for name in names}, VERSION_COLUMN: result.version}
                for row in self.rows(result, methods)
            ]
            yield ({} if result.found is None else about | traits_of(result.record)), rows

    def table(self, results: Iterable[Result], methods: Sequence[str] = ()) -> Iterator[Row]:
        return (row for _, rows in self.tabulate(results, methods) for row in rows)

    def record_row(self, number: int, record: Record) -> Row:
        """What every row says about the record that it comes from."""
        row: Row = {"record": number, "id": record.id, "source": record.source}
        row |= {"line": record.line, "year": record.year}
        if "role" in self.leading or record.conversation is not None or record.role is not None:
            row |= {"conversation": record.conversation, "role": record.role}
        return row | renamed(record.fields, self._taken)

    def columns(
        self, methods: Iterable[str] = (), fields: Mapping[str, str] | None = None
    ) -> Columns:
        """The table's columns in their order, with the records' own `fields` in their place."""
        scores = dict.fromkeys(methods, "float")
        return {**self.leading, **(fields or {}), **self.findings, **scores, VERSION_COLUMN: "str"}

    def completed(self, row: Row) -> Row:
        return row

    @cached_property
    def _taken(self) -> set[str]:
        return {*self.columns(METHODS), *CHAT_COLUMNS, *TRAITS}
