"""What every command shows: warnings, progress, closing counts and errors."""

import io
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any, TypeVar

import typer

from ..errors import AnthroError
from ..plurals import counted
from ..runs.counts import Counts

T = TypeVar("T")

EXIT_ERROR = 2
EXIT_INCOMPLETE = 3
# What a shell reports for a process ended by SIGINT and by SIGPIPE.
EXIT_INTERRUPTED = 130
EXIT_CLOSED_PIPE = 141
# Controls, line separators, and the marks that reorder a line for right-to-left scripts.
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """One line that cannot steer the terminal."""
    return _CONTROL.sub(" ", text)


def say(message: str) -> None:
    print(printable(message), file=sys.stderr)


def warn(message: str) -> None:
    say(f"warning: {message}")


def say_counts(counts: Counts, verb: str = "scored") -> None:
    reasons = [
        f"{number:,} {reason}"
        for number, reason in [
            (counts.broken, "broken"),
            (counts.no_text, "without text"),
            (counts.not_english, "not English"),
        ]
        if number
    ]
    used = counts.used + counts.other_roles
    line = f"{counted(used + counts.skipped, 'record')} read, {used:,} {verb}, "
    line += f"{counts.skipped:,} skipped" + (f" ({', '.join(reasons)})." if reasons else ".")
    if counts.unread_files:
        line += f" {counted(counts.unread_files, 'file')} could not be read."
    if counts.skipped_files:
        line += f" {counted(counts.skipped_files, 'file')} passed over."
    say(line)


def finish(counts: Counts, verb: str = "scored") -> None:
    """Give the closing counts, and exit with 3 if text was lost."""
    say_counts(counts, verb)
    if counts.failed:
        say(
            "error: the results lack text that could not be read. Mend the input, "
            "or accept the loss with --skip-bad."
        )
        raise typer.Exit(EXIT_INCOMPLETE)


@contextmanager
def progress(
    label: str, streams_to_stdout: bool = False
) -> Iterator[Callable[[Iterable[T]], Iterator[T]]]:
    """Give a function that counts records as they pass, shown where stderr is a terminal."""
    if not sys.stderr.isatty() or (streams_to_stdout and sys.stdout.isatty()):
        yield iter
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    columns = label, BarColumn(), TextColumn("records: {task.completed:,}"), TimeElapsedColumn()
    console = Console(stderr=True, soft_wrap=True)
    # Lines printed to the same terminal must pass through Rich, to appear above the bar.
    shared = sys.stdout.isatty()
    with Progress(*columns, console=console, transient=True, redirect_stdout=shared) as bar:
        task = bar.add_task(label, total=None)

        def track(items: Iterable[T]) -> Iterator[T]:
            for item in items:
                bar.advance(task)
                yield item

        yield track


def guarded(command: Callable[..., None]) -> Callable[..., None]:
    """End a failed command with one line, and an interrupted one quietly."""

    @wraps(command)
    def run(**arguments: Any) -> None:
        if isinstance(sys.stdout, io.TextIOWrapper):
            encoding = None if sys.stdout.isatty() else "utf-8"
            sys.stdout.reconfigure(encoding=encoding, errors="backslashreplace")
        try:
            try:
                command(**arguments)
            finally:
                sys.stdout.flush()
        except KeyboardInterrupt:
            raise typer.Exit(EXIT_INTERRUPTED) from None
        except BrokenPipeError:
            _discard_stdout()
            raise typer.Exit(EXIT_CLOSED_PIPE) from None
        except (typer.Exit, typer.Abort, typer.BadParameter):
            raise
        except Exception as error:
            if os.environ.get("ANTHRO_DEBUG"):
                raise
            say(f"error: {_explain(error)}")
            try:
                sys.stdout.flush()
            except OSError:
                _discard_stdout()
            raise typer.Exit(EXIT_ERROR) from None

    return run


def _discard_stdout() -> None:
    """Python flushes stdout as it exits, and would complain a second time."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _explain(error: Exception) -> str:
    if isinstance(error, AnthroError):
        return str(error)
    if isinstance(error, MemoryError):
        return "out of memory."
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
    return f"{type(error).__name__}: {error} (set ANTHRO_DEBUG=1 to see where)"
