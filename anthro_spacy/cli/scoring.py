"""What `anthro score` and `anthro chat` share: from files to a file, a pipe or the terminal."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing
from pathlib import Path

import typer

from ..errors import AnthroError
from ..plurals import counted
from ..readers import ReadOptions, Record
from ..runs.gate import Gate
from ..runs.inputs import Inputs
from ..runs.run import analyse
from ..runs.saving import outputs_of, save
from ..runs.settings import Execution, Settings
from ..runs.tasks import Result, Task
from ..runs.workspace import workspace
from ..tables.files import Outputs
from ..tables.formats import json_line
from ..tables.spool import Spool
from .console import finish, progress, say, warn
from .options import files_or_stdin

EXIT_FAILED_GATE = 1


def score_files(
    task: Task,
    files: list[str] | None,
    texts: list[str] | None,
    output: str | None,
    reading: ReadOptions,
    settings: Settings,
    execution: Execution,
    force: bool,
    skip_bad: bool,
    gate: Gate | None = None,
) -> None:
    path = None if output is None or output == "-" else Path(output)
    outputs = outputs_of(task, path, force) if path else Outputs([])
    inputs = Inputs(task.reading(reading), warn, task.takes, skip_bad=skip_bad, keep_foreign=True)
    records = _records(inputs, files, texts, outputs)
    written = {}
    with ExitStack() as stack:
        work = stack.enter_context(workspace(path, say)) if path else None
        track = stack.enter_context(progress("Scoring", streams_to_stdout=output == "-"))
        checkpoint = work.checkpoint if work else None
        stream = analyse(task, records, settings, execution, checkpoint, say)
        results = track(stack.enter_context(closing(stream)))
        if gate:
            results = gate.watching(results)
        if work:
            written = save(outputs, task, results, settings, inputs.counts, work.folder)
        elif output is None and sys.stdout.isatty():
            _show(task, results, settings)
        else:
            sys.stdout.writelines(map(json_line, task.table(results, settings.methods)))
    for destination, rows in written.items():
        say(f"Wrote {counted(rows, 'row')} to {destination}.")
    if gate:
        _name_failures(gate)
    finish(inputs.counts)
    if gate and gate.failures:
        raise typer.Exit(EXIT_FAILED_GATE)


def _name_failures(gate: Gate) -> None:
    for failure in gate.named:
        say(f"failed: {failure}")
    if more := gate.failures - len(gate.named):
        say(f"failed: and {more:,} more.")
    if not gate.failures:
        gate.check_sides()


def _records(
    inputs: Inputs, files: list[str] | None, texts: list[str] | None, outputs: Outputs
) -> Iterator[Record]:
    if not texts:
        for name in files or ():
            if " " in name and not Path(name).suffix[1:].isalnum() and not os.path.exists(name):
                raise AnthroError(f"{name}: no such file or folder. To score a text, use --text.")
        return inputs.from_files(files_or_stdin(files), outputs)
    if files:
        raise AnthroError("Give files or --text, not both.")
    outputs.check()
    return inputs.from_rows(texts)


def _show(task: Task, results: Iterable[Result], settings: Settings) -> None:
    from .terminal import print_table

    with Spool[Result]() as again:
        results = again.keeping(results) if task.summary else results
        print_table(task, task.table(results, settings.methods), settings.methods)
        if task.summary:
            print_table(task.summary, task.summary.table(again))
