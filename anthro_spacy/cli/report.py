"""`anthro report`: one page of rates, tests, charts and examples."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..errors import AnthroError
from ..plurals import counted
from ..readers import ReadOptions
from ..runs.settings import Execution, Settings
from ..runs.workspace import workspace
from ..tables.files import Outputs
from ..tables.report_files import is_report
from ..tables.spool import Spool
from .console import finish, progress, say, warn
from .options import (
    Files,
    Force,
    SkipBad,
    execution_options,
    files_or_stdin,
    mention_options,
    option_groups,
    read_options,
)

if TYPE_CHECKING:
    from ..report.corpus import Corpus

Chat = Annotated[
    bool | None,
    typer.Option(
        "--chat/--no-chat",
        help="Treat records as users' turns, or as writing about AI. Default: by the file.",
    ),
]
KeepDuplicates = Annotated[
    bool, typer.Option("--keep-duplicates", help="Count every copy of a record.")
]


@option_groups(settings=mention_options, execution=execution_options, reading=read_options)
def report(
    files: Files = None,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="The page to write.")
    ] = Path("report.html"),
    by: Annotated[
        list[str] | None,
        typer.Option(
            metavar="COLUMN",
            help="Group by this column, or by entity, family or form. Repeatable. Default: year.",
        ),
    ] = None,
    audit: Annotated[
        list[str] | None,
        typer.Option(
            metavar="FILE", help="Correct the rates by this file from `anthro audit`. Repeatable."
        ),
    ] = None,
    export: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write each chart and table here too.")
    ] = None,
    title: Annotated[str | None, typer.Option(metavar="TEXT", help="The page's heading.")] = None,
    chat: Chat = None,
    keep_duplicates: KeepDuplicates = False,
    show_personal: Annotated[
        bool, typer.Option("--show-personal", help="Do not mask personal data.")
    ] = False,
    skip_bad: SkipBad = False,
    force: Force = False,
    *,
    settings: Settings,
    execution: Execution,
    reading: ReadOptions,
) -> None:
    """Write one self-contained page of rates, tests, charts and examples.

    It takes your files, or results saved by `anthro score` or `anthro chat`.

    \b
    Examples:
      anthro report scopus.csv -o report.html
      anthro report mentions.csv --by venue --by year --export figures
      anthro report mentions.csv --audit audit.csv
    """
    if output.suffix.lower() not in (".html", ".htm"):
        raise AnthroError(f"{output}: the report is a web page, so its name ends in .html.")
    paths = files_or_stdin(files)

    from ..report.corpus import Request, Scoring, open_files
    from ..report.examples import Passages
    from ..report.page import EXPORTED, Page
    from ..report.study import Study

    with ExitStack() as stack:
        outputs = Outputs([output], is_report, force)
        if export:
            stack.enter_context(_folder(export))
            at_stake = (
                name for name in EXPORTED if name == "rates.csv" or (export / name).exists()
            )
            outputs.paths += [export / name for name in sorted(at_stake)]
        request = Request(settings, reading, chat, keep_duplicates, skip_bad)
        corpus = open_files(paths, request, outputs, warn)
        outputs.check(audit or ())
        passages = Passages(stack.enter_context(Spool()), is_masked=not show_personal)
        study = Study(corpus, by or (), audit or (), passages, warn)
        work = stack.enter_context(workspace(output, say))
        with progress("Scoring") as track:
            study.count(Scoring(execution, work.checkpoint, say, track))
        page = Page(study, title, is_local=not execution.scheduler)
        contents = {output: page.html().encode(errors="replace")}
        if export:
            contents |= {export / name: data for name, data in page.files.items()}
        stale = [path.name for path in outputs.paths if path not in contents]
        outputs.paths = list(contents)
        with outputs.drafts() as drafts:
            for path, data in contents.items():
                drafts[path].write_bytes(data)
    say(f"Wrote a report on {counted(len(study.tally), 'record')} to {output}.")
    if export:
        say(f"Wrote {counted(len(page.files), 'file')} to {export}.")
    if stale:
        warn(f"{export} also holds files of an earlier report: {', '.join(stale)}.")
    close(corpus, "scored")


def close(corpus: "Corpus", verb: str) -> None:
    if corpus.copies.found and not corpus.copies.keep:
        say(f"{counted(corpus.copies.found, 'copy')} of other records left out.")
    finish(corpus.counts, verb)


@contextmanager
def _folder(path: Path) -> Iterator[None]:
    """Make the folder if need be, and take it away again if nothing comes into it."""
    if path.exists() and not path.is_dir():
        raise AnthroError(f"{path}: this is a file, and --export needs a folder.")
    made = [folder for folder in (path, *path.parents) if not folder.exists()]
    path.mkdir(parents=True, exist_ok=True)
    try:
        yield
    finally:
        for folder in made:
            with suppress(OSError):
                folder.rmdir()
