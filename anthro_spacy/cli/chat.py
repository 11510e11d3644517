"""`anthro chat`: do users treat the bot as a person, and does the bot invite it?"""

from typing import Annotated

import typer

from ..readers import ReadOptions
from ..runs.gate import CHOICES, Gate
from ..runs.settings import Execution, Settings
from ..runs.tasks import CONVERSATIONS, REPLIES, TURNS
from .options import (
    Files,
    Force,
    Output,
    SkipBad,
    Texts,
    execution_options,
    option_groups,
    read_options,
)
from .scoring import score_files


@option_groups(execution=execution_options, reading=read_options)
def chat(
    files: Files = None,
    output: Output = None,
    text: Texts = None,
    per_conversation: Annotated[
        bool, typer.Option("--per-conversation", help="Give the roll-up alone.")
    ] = False,
    replies: Annotated[
        bool, typer.Option("--replies", help="Give a row for each reply by the bot instead.")
    ] = False,
    fail_on: Annotated[
        list[str] | None,
        typer.Option(
            "--fail-on",
            metavar="NAME",
            help=f"Exit with 1 if this is found. Repeatable. One of: {', '.join(CHOICES)}.",
        ),
    ] = None,
    force: Force = False,
    skip_bad: SkipBad = False,
    *,
    execution: Execution,
    reading: ReadOptions,
) -> None:
    """Score both sides of chat logs, and roll them up by conversation.

    Beside turns.csv, the roll-up is written to turns.conversations.csv.

    \b
    Examples:
      anthro chat --text "Thank you! Do you ever feel lonely?"
      anthro chat conversations.json -o turns.csv
      anthro chat transcripts.jsonl --replies --fail-on claims_human
    """
    task = CONVERSATIONS if per_conversation else REPLIES if replies else TURNS
    gate = Gate(fail_on) if fail_on else None
    score_files(task, files, text, output, reading, Settings(), execution, force, skip_bad, gate)
