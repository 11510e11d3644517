"""`anthro audit`: a random sample for people to read, by which a report's rates are corrected."""

from pathlib import Path
from typing import Annotated

import typer

from ..plurals import counted
from ..readers import ReadOptions
from ..runs.settings import Settings
from ..tables.answers import is_blank_audit_file
from ..tables.files import Outputs
from ..tables.formats import format_of
from .console import say, warn
from .options import (
    Files,
    Force,
    SkipBad,
    files_or_stdin,
    mention_options,
    option_groups,
    read_options,
)
from .report import Chat, KeepDuplicates, close


@option_groups(settings=mention_options, reading=read_options)
def audit(
    files: Files = None,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="A .csv or .xlsx file to write.")
    ] = Path("audit.csv"),
    size: Annotated[int, typer.Option("--size", "-n", metavar="N", help="How many to draw.")] = 200,
    unit: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="record or sentence. Default: sentence if the records are long."
        ),
    ] = None,
    seed: Annotated[int, typer.Option(metavar="N", help="Another number, another sample.")] = 0,
    chat: Chat = None,
    keep_duplicates: KeepDuplicates = False,
    skip_bad: SkipBad = False,
    force: Force = False,
    *,
    settings: Settings,
    reading: ReadOptions,
) -> None:
    """Draw a random sample for you to read, without our labels.

    Write yes or no in its column `reader`, and give the file to `anthro report --audit`.
    With --model, texts that trained that model are not drawn.

    \b
    Examples:
      anthro audit scopus.csv -n 200 -o audit.csv
      anthro audit articles/ --unit sentence
    """
    from ..report.audit_sample import draw_sample
    from ..report.corpus import Request, open_files

    write = format_of(output).write
    outputs = Outputs([output], is_blank_audit_file, force)
    request = Request(settings, reading, chat, keep_duplicates, skip_bad)
    corpus = open_files(files_or_stdin(files), request, outputs, warn)
    rows, unit, population, trained = draw_sample(corpus, size, unit, seed)
    with outputs.drafts() as drafts:
        write(drafts[output], dict.fromkeys(rows[0], "str"), rows)
    say(f"Wrote {len(rows):,} of {counted(population, unit)} to {output}.")
    if trained:
        say(f"{counted(trained, unit)} had trained the model, and could not be drawn.")
    say(f"{rows[0]['question']} Write yes or no under `reader`, then run `anthro report --audit`.")
    close(corpus, "used")
