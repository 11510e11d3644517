"""What `anthro score` and `anthro chat` share: from files to a file, a pipe or the terminal."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing
from pathlib import Path

from ..errors import AnthroError
from ..plurals import counted
from ..readers import ReadOptions, Record
from ..runs.inputs import Inputs
from ..runs.run import analyse
from ..runs.saving import outputs_of, save
from ..runs.settings import Execution, Settings
from ..runs.workspace import workspace
from ..tables.conversations import roll_up
from ..tables.files import check_destination
from ..tables.formats import format_of, json_line
from ..tables.rows import Row, tabulate
from .console import progress, say, say_counts, warn
from .options import files_or_stdin


def score_files(
    kind: str,
    files: list[str] | None,
    texts: list[str] | None,
    output: str | None,
    reading: ReadOptions,
    settings: Settings,
    execution: Execution,
) -> None:
    """Give the table `kind`, one of `rows.KINDS`."""
    path = None if output is None or output == "-" else Path(output)
    outputs = outputs_of(path, kind) if path else []
    inputs = Inputs(reading, warn, user_turns_only=settings.task == "turns")
    records = _records(inputs, files, texts, outputs)
    if path:
        format_of(path)
    for destination in outputs:
        check_destination(destination)
    as_table = output is None and sys.stdout.isatty()
    with ExitStack() as stack:
        work = stack.enter_context(workspace(path, say)) if path else None
        track = stack.enter_context(progress("Scoring", streams_to_stdout=output == "-"))
        results = analyse(records, settings, execution, work.checkpoint if work else None, say)
        tabulated = tabulate(kind, track(stack.enter_context(closing(results))), settings.methods)
        if path and work:
            written = save(path, kind, tabulated, settings, inputs.counts, work.folder)
        else:
            written = {}
            _show(kind, (row for _, rows in tabulated for row in rows), settings, as_table)
    for destination, rows in written.items():
        say(f"Wrote {counted(rows, 'row')} to {destination}.")
    say_counts(inputs.counts)


def _records(
    inputs: Inputs, files: list[str] | None, texts: list[str] | None, outputs: list[Path]
) -> Iterator[Record]:
    if not texts:
        for name in files or ():
            if " " in name and not Path(name).suffix[1:].isalnum() and not os.path.exists(name):
                raise AnthroError(f"{name}: no such file or folder. To score a text, use --text.")
        return inputs.from_files(files_or_stdin(files), outputs)
    if files:
        raise AnthroError("Give files or --text, not both.")
    return inputs.from_rows(texts)


def _show(kind: str, rows: Iterable[Row], settings: Settings, as_table: bool) -> None:
    if not as_table:
        sys.stdout.writelines(map(json_line, roll_up(rows) if kind == "conversations" else rows))
        return
    from .terminal import print_table, printed

    if kind == "turns":
        print_table("conversations", roll_up(printed(kind, rows)))
    else:
        print_table(kind, roll_up(rows) if kind == "conversations" else rows, settings.methods)
