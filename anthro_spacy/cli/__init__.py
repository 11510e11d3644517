"""The `anthro` command. Each subcommand is one function in a file of its own.

Starting it imports neither spaCy, torch nor pandas.
"""

import gc
from typing import Annotated

import typer

from ..about import __version__
from .anthroscore import SpreadEntities, anthroscore
from .audit import audit
from .chat import chat
from .console import guarded
from .lint import lint
from .own_model import evaluate, train
from .read import read
from .report import report
from .score import score

COMMANDS = [
    read,
    score,
    lint,
    chat,
    report,
    audit,
    evaluate,
    train,
]

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
for _command in COMMANDS:
    app.command()(guarded(_command))
app.command(cls=SpreadEntities)(guarded(anthroscore))


def _show_version(asked: bool) -> None:
    if asked:
        print(f"anthro {__version__}")
        raise typer.Exit


@app.callback()
def anthro(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Measure how human an AI is made to sound.

    \b
    Example:
      anthro score --text "ChatGPT understands your worries."
    """


def main() -> None:
    try:
        app(prog_name="anthro")
    finally:
        # Spares the interpreter a second of searching the libraries for garbage as it exits.
        gc.freeze()
