"""`anthro chat`: do users treat the bot as a person?"""

from typing import Annotated

import typer

from ..readers import ReadOptions
from ..runs.settings import Execution, Settings
from ..runs.tasks import CONVERSATIONS, TURNS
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
    force: Force = False,
    skip_bad: SkipBad = False,
    *,
    execution: Execution,
    reading: ReadOptions,
) -> None:
    """Score the user turns of chat logs, and roll them up by conversation.

    Beside turns.csv, the roll-up is written to turns.conversations.csv.

    \b
    Examples:
      anthro chat --text "Thank you! Do you ever feel lonely?"
      anthro chat conversations.json -o turns.csv
    """
    task = CONVERSATIONS if per_conversation else TURNS
    score_files(task, files, text, output, reading, Settings(), execution, force, skip_bad)
