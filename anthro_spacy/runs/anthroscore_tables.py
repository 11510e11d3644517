"""The input table and the two result tables of `anthro anthroscore`."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count, zip_longest
from pathlib import Path
from statistics import fmean

from ..errors import AnthroError
from ..readers import ReadOptions, Record, read_table, records_from_rows
from ..readers.record import OnProblem
from ..readers.values import label
from ..schema import ANTHROSCORE
from ..tables.files import Outputs
from ..tables.formats import csv_file, write_csv
from ..tables.rows import Row, renamed
from .anthroscore import Chunk

# pandas writes its index under an empty name, and reads such a column as "Unnamed: 0".
_INDEX = ""
_UNNAMED = "Unnamed: 0"
_OPENING = '"",'.encode("utf-8-sig")
_SENTENCE_COLUMNS = (_INDEX, *Chunk._fields[:2], "text_id", *Chunk._fields[2:])
_AS_BUILT = ReadOptions(text_column="text", id_column="id")

# The chunks of each row that has any, by the row's index.
Scored = Mapping[int, list[Chunk]]


class Texts:
    """A table's rows as they stand, and which of its columns hold the text and the id."""

    def __init__(
        self, rows: list[Row], text_column: str | None, id_column: str | None, source: str = ""
    ) -> None:
        self.rows = rows
        self.source = source
        self.columns = list(dict.fromkeys(name for row in rows for name in row))
        self.text_column = self._column(text_column, "--text_column_name")
        self.id_column = self._column(id_column, "--text_id_name") if id_column else None

    @classmethod
    def read(
        cls, path: str, text_column: str | None, id_column: str | None, on_problem: OnProblem
    ) -> "Texts":
        rows = list(read_table(path, ReadOptions(text_column=text_column), on_problem))
        if len(rows) == 1 and all(isinstance(cell, list) for cell in rows[0].values()):
            # JSON with one list a column, as pandas reads it.
            names, lines = list(rows[0]), zip_longest(*rows[0].values())
            rows = [dict(zip(names, cells, strict=True)) for cells in lines]
        if not rows:
            raise AnthroError(f"{path}: it holds no rows to score.")
        return cls(rows, text_column, id_column, path)

    def _column(self, wanted: str | None, flag: str) -> str:
        if wanted in self.columns:
            return str(wanted)
        for name in self.columns:
            if wanted and name.strip().casefold() == wanted.strip().casefold():
                return name
        problem = f"no column is named '{wanted}'" if wanted else "which column holds the text?"
        raise AnthroError(
            f"{self.source}: {problem}{'.' if wanted else ''} Columns: {', '.join(self.columns)}. "
            f"Name one with {flag}."
        )

    def records(self) -> Iterator[Record]:
        """The rows that hold text. A record's id is its row's index."""
        texts = {str(n): label(row.get(self.text_column)) for n, row in enumerate(self.rows)}
        rows = ({"id": index, "text": text} for index, text in texts.items() if text)
        # The readers only judge the language: the text is scored as it stands.
        for record in records_from_rows(rows, _AS_BUILT, lambda problem: None):
            yield replace(record, text=texts[record.id] or "", source=self.source, line=None)


def mean_score(chunks: Sequence[Chunk]) -> float | None:
    return fmean(chunk.anthroscore for chunk in chunks) if chunks else None


def is_ours(path: str) -> bool:
    """Whether `save` wrote this. The original script's files have no mark and no quotes."""
    try:
        with open(path, "rb") as file:
            opening = file.read(len(_OPENING))
        return opening == _OPENING and csv_file.column_names(Path(path))[-1] == ANTHROSCORE
    except (OSError, UnicodeDecodeError):
        return False


def save(
    texts: Texts, scored: Scored, outputs: Outputs, table: Path | None, sentences: Path | None
) -> None:
    with outputs.drafts() as drafts:
        if table:
            columns = [_INDEX, *_own_cells(dict.fromkeys(texts.columns)), ANTHROSCORE]
            write_csv(drafts[table], columns, _text_rows(texts, scored))
        if sentences:
            write_csv(drafts[sentences], _SENTENCE_COLUMNS, _sentence_rows(texts, scored))


def _own_cells(row: Row) -> Row:
    return renamed({name or _UNNAMED: cell for name, cell in row.items()}, [ANTHROSCORE])


def _text_rows(texts: Texts, scored: Scored) -> Iterator[Row]:
    for index, row in enumerate(texts.rows):
        yield {_INDEX: index, **_own_cells(row), ANTHROSCORE: mean_score(scored.get(index, ()))}


def _sentence_rows(texts: Texts, scored: Scored) -> Iterator[Row]:
    numbers = count()
    for index, chunks in scored.items():
        text_id = texts.rows[index].get(texts.id_column) if texts.id_column else index
        for chunk in chunks:
            yield {_INDEX: next(numbers), "text_id": text_id, **chunk._asdict()}
