"""Save a stream of results as a table, with the files that belong beside it."""

from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path

from ..errors import AnthroError
from ..tables import companion
from ..tables.column_types import ColumnTypes
from ..tables.files import META_SUFFIX, Outputs, beside
from ..tables.formats import format_of
from ..tables.rows import TRAITS, VERSION_COLUMN, Row
from ..tables.spool import Spool
from .counts import Counts
from .saved import is_replaceable
from .settings import Settings
from .tasks import Result, Task


def outputs_of(task: Task, path: Path, force: bool = False) -> Outputs:
    """The files that `save` writes: the table, its companion, and any summary."""
    format_of(path)
    paths = [path, beside(path, META_SUFFIX)]
    if task.summary:
        paths.append(path.parent / f"{path.stem}.{task.summary.name}{path.suffix}")
    return Outputs(paths, is_replaceable, force)


def save(
    outputs: Outputs,
    task: Task,
    results: Iterable[Result],
    settings: Settings,
    counts: Counts,
    scratch: Path | None = None,
) -> dict[Path, int]:
    """Write every file of `outputs_of`, or none. Returns each table's number of rows."""
    path, its_companion, *summaries = outputs.paths
    with ExitStack() as stack:
        # The last record may bring a new column, so rows wait on disk until all are known.
        rows: Spool[Row] = stack.enter_context(Spool(scratch))
        records: Spool[Row] = stack.enter_context(Spool(scratch))
        again: Spool[Result] = stack.enter_context(Spool(scratch))
        fields = ColumnTypes(skip={*task.columns(settings.methods), *TRAITS})
        digest = companion.TableDigest()
        results = again.keeping(results) if task.summary else results
        for about, found in task.tabulate(results, settings.methods):
            fields.add(about or next(iter(found), {}))
            if about:
                records.add(about | {"record_text": None} if task.has_row_per_record else about)
            for row in found:
                rows.add(row)
                digest.add(row)
            _check_length(path, len(rows))
        columns = task.columns(settings.methods, fields.columns())
        meta = {
            VERSION_COLUMN: settings.version,
            "kind": task.name,
            "rows": len(rows),
            "digest": str(digest),
            "columns": columns,
            "settings": {"task": task.analysis, **asdict(settings)},
            **counts.to_meta(),
        }
        drafts = stack.enter_context(outputs.drafts(scratch))
        format_of(path).write(drafts[path], columns, rows)
        companion.write(drafts[its_companion], meta, records)
        written = {path: len(rows)}
        if task.summary:
            summed: Spool[Row] = stack.enter_context(Spool(scratch))
            summed_rows = summed.keeping(task.summary.table(again))
            format_of(path).write(drafts[summaries[0]], task.summary.columns(), summed_rows)
            written[summaries[0]] = len(summed)
    return written


def _check_length(path: Path, rows: int) -> None:
    if (limit := format_of(path).max_rows) and rows > limit:
        raise AnthroError(
            f"{path}: this format holds {limit:,} rows at most, and the table has more. "
            "Write .csv or .parquet."
        )
