"""Save a stream of rows as a result file, with the files that belong beside it."""

import gzip
import shutil
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path

from ..about import __version__
from ..tables.column_types import ColumnTypes
from ..tables.conversations import roll_up
from ..tables.files import META_SUFFIX, beside, publish
from ..tables.formats import format_of, json_line, read_jsonl
from ..tables.results import META_FORMAT
from ..tables.rows import VERSION_COLUMN, Row, own_columns
from .inputs import Counts
from .settings import Settings


def outputs_of(path: Path, kind: str) -> list[Path]:
    """The files that `save` writes: the table, its companion, and for turns the roll-up."""
    files = [path, beside(path, META_SUFFIX)]
    if kind == "turns":
        files.append(path.parent / f"{path.stem}.conversations{path.suffix}")
    return files


def save(
    path: Path,
    kind: str,
    tabulated: Iterable[tuple[Row, list[Row]]],
    settings: Settings,
    counts: Counts,
    scratch: Path,
) -> dict[Path, int]:
    """Draft every file in `scratch`, then publish them all. Returns each table's row count."""
    drafts = {file: scratch / f"draft-{n}" for n, file in enumerate(outputs_of(path, kind))}
    _, companion, *roll_ups = drafts
    # The last record may bring a new column, so rows wait on disk until all are known.
    rows, records = scratch / "rows", scratch / "records"
    fields = ColumnTypes(skip=own_columns(kind))
    with gzip.GzipFile(records, "wb", compresslevel=6, mtime=0) as listing:

        def noted() -> Iterable[Row]:
            for about, found in tabulated:
                fields.add(about)
                if kind == "mentions":
                    listing.write(_encoded(about))
                yield from found

        written = {path: _spool(roll_up(noted()) if kind == "conversations" else noted(), rows)}
    columns = own_columns(kind, settings.methods, fields.columns())
    write = format_of(path).write
    write(drafts[path], columns, read_jsonl(rows, columns))
    for file in roll_ups:
        rolled, its_columns = scratch / "conversations", own_columns("conversations")
        written[file] = _spool(roll_up(read_jsonl(rows, columns)), rolled)
        write(drafts[file], its_columns, read_jsonl(rolled, its_columns))
    meta = {
        "format": META_FORMAT,
        VERSION_COLUMN: __version__,
        "kind": kind,
        "rows": written[path],
        "columns": columns,
        "settings": asdict(settings),
        "counts": asdict(counts),
    }
    with drafts[companion].open("wb") as target, records.open("rb") as source:
        # Gzip files laid end to end read as one.
        target.write(gzip.compress(_encoded(meta), mtime=0))
        shutil.copyfileobj(source, target)
    # The table goes last: once it is there, so is all that belongs with it.
    for file, draft in reversed(drafts.items()):
        publish(draft, file)
    return written


def _spool(rows: Iterable[Row], path: Path) -> int:
    count = 0
    with path.open("wb") as file:
        for row in rows:
            file.write(_encoded(row))
            count += 1
    return count


def _encoded(row: Row) -> bytes:
    return json_line(row).encode(errors="replace")
