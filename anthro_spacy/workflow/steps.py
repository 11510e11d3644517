"""Run a workflow step as a command."""

import sys
from collections.abc import Callable

import typer

from ..errors import AnthroError


def run_step(main: Callable[..., None]) -> None:
    """Take `main`'s arguments from the command line, and print our errors without a traceback."""
    try:
        typer.run(main)
    except AnthroError as error:
        sys.exit(f"error: {error}")
