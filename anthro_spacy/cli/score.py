"""`anthro score`: how human does each mention of an AI sound?"""

from typing import Annotated

import typer

from ..readers import ReadOptions
from ..runs.settings import Execution, Settings
from ..runs.tasks import MENTIONS, TEXTS
from .options import (
    Files,
    Force,
    Output,
    SkipBad,
    Texts,
    execution_options,
    mention_options,
    option_groups,
    read_options,
)
from .scoring import score_files


@option_groups(settings=mention_options, execution=execution_options, reading=read_options)
def score(
    files: Files = None,
    output: Output = None,
    text: Texts = None,
    per_text: Annotated[
        bool, typer.Option("--per-text", help="One row per record, those with no mention too.")
    ] = False,
    force: Force = False,
    skip_bad: SkipBad = False,
    *,
    settings: Settings,
    execution: Execution,
    reading: ReadOptions,
) -> None:
    """Score every mention of an AI, one row each.

    If a run with --output stops, the same command takes it up where it left off.

    \b
    Examples:
      anthro score --text "ChatGPT understands your worries."
      anthro score scopus.csv -o mentions.csv --workers 2
    """
    task = TEXTS if per_text else MENTIONS
    score_files(task, files, text, output, reading, settings, execution, force, skip_bad)
