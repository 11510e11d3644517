"""`anthro report`: one page of rates, charts and examples."""

from contextlib import closing
from importlib.metadata import version
from pathlib import Path
from typing import Annotated

import typer

from ..errors import AnthroError
from ..plurals import counted
from ..readers import ReadOptions, expand_paths
from ..runs.inputs import Inputs
from ..runs.run import analyse
from ..runs.saved import is_result_file, read_alike
from ..runs.settings import Execution, Settings
from ..runs.tasks import MENTIONS, TURNS
from ..runs.workspace import workspace
from ..tables.files import Outputs, is_companion
from .console import progress, say, say_counts, warn
from .options import (
    Files,
    execution_options,
    files_or_stdin,
    mention_options,
    option_groups,
    read_options,
)

_LIBRARIES = {"spaCy": "spacy", "Transformers": "transformers", "PyTorch": "torch"}


@option_groups(settings=mention_options, execution=execution_options, reading=read_options)
def report(
    files: Files = None,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="The page to write.")
    ] = Path("report.html"),
    by: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="Group by this column, not by year.")
    ] = None,
    title: Annotated[str | None, typer.Option(metavar="TEXT", help="The page's heading.")] = None,
    chat: Annotated[
        bool | None,
        typer.Option(
            "--chat/--no-chat",
            help="Treat records as users' turns, or as writing about AI. Default: by the file.",
        ),
    ] = None,
    *,
    settings: Settings,
    execution: Execution,
    reading: ReadOptions,
) -> None:
    """Write one self-contained page of rates, charts and examples.

    It takes your files, or results saved by `anthro score` or `anthro chat`.

    \b
    Examples:
      anthro report scopus.csv -o report.html
      anthro report mentions.csv --by venue
    """
    if output.suffix.lower() not in (".html", ".htm"):
        raise AnthroError(f"{output}: the report is a web page, so its name ends in .html.")
    paths = files_or_stdin(files)
    saved = [path for path in paths if is_result_file(path)]
    if not saved:
        _from_inputs(paths, output, by, title, chat, settings, execution, reading)
        return
    if others := [path for path in paths if path not in saved and not is_companion(path)]:
        expand_paths(others)
        raise AnthroError(
            f"{saved[0]} holds saved results and {others[0]} does not. Give one or the other."
        )
    if (chat, settings, reading) != (None, Settings(device=settings.device), ReadOptions()):
        raise AnthroError(
            f"{saved[0]} is scored already, so options for reading and scoring cannot apply. "
            "Leave them out, or start from the input files."
        )
    _from_saved(expand_paths(saved), output, by, title)


def _from_inputs(
    paths: list[str],
    output: Path,
    by: str | None,
    title: str | None,
    chat: bool | None,
    settings: Settings,
    execution: Execution,
    reading: ReadOptions,
) -> None:
    from ..report import collect, page
    from ..report.grouping import Grouping

    inputs = Inputs(reading, warn, (MENTIONS if chat is False else TURNS).takes)
    outputs = Outputs([output], page.is_report)
    records = inputs.from_files(paths, outputs, lambda p: is_result_file(p) or page.is_report(p))
    kind, records = collect.kind_of(records, chat)
    if kind is TURNS:
        if settings != Settings(device=settings.device):
            raise AnthroError("--method, --term and --ignore-term need mentions: add --no-chat.")
    grouping = Grouping(by)
    records = collect.with_column(records, kind, grouping)
    with workspace(output, say) as work:
        results = analyse(kind, records, settings, execution, work.checkpoint, say)
        with progress("Scoring") as track, closing(results):
            tabulated = kind.tabulate(track(results), settings.methods)
            tally = collect.tally_rows(kind, tabulated, grouping)
        provenance = collect.Provenance(inputs.counts, settings.terms, settings.ignore_terms)
        # A cluster's workers have libraries of their own.
        if not execution.scheduler:
            provenance.libraries = {name: version(package) for name, package in _LIBRARIES.items()}
        _write(outputs, page.render_page(tally, provenance, title), len(tally))
    say_counts(inputs.counts)


def _from_saved(paths: list[str], output: Path, by: str | None, title: str | None) -> None:
    from ..report import collect, page
    from ..report.grouping import Grouping

    outputs = Outputs([output], page.is_report)
    outputs.check(paths)
    tally, provenance = collect.tally_saved(read_alike(paths), Grouping(by))
    if len(tally.versions) > 1:
        warn("different versions of en_anthro gave these results, so their scores may not compare.")
    _write(outputs, page.render_page(tally, provenance, title), len(tally))


def _write(outputs: Outputs, html: str, records: int) -> None:
    [output] = outputs.paths
    with outputs.drafts() as drafts:
        drafts[output].write_bytes(html.encode(errors="replace"))
    say(f"Wrote a report on {counted(records, 'record')} to {output}.")
