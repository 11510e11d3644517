"""Arguments and options that commands share.

A command takes a whole group of options through one parameter:

    @option_groups(reading=read_options)
    def read(files: Files = None, *, reading: ReadOptions) -> None: ...
"""

import inspect
import logging
import sys
from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any

import typer

from ..errors import AnthroError
from ..readers import ReadOptions
from ..runs.settings import METHODS, Execution, Settings
from ..schema import FORMS

Command = Callable[..., None]

Files = Annotated[
    list[str] | None,
    typer.Argument(metavar="FILE", help="Files or folders. With none, or with -, standard input."),
]
Output = Annotated[
    str | None,
    typer.Option(
        "--output",
        "-o",
        metavar="FILE",
        help="A .csv, .xlsx, .jsonl or .parquet file. Default: a table, or JSON Lines in a pipe.",
    ),
]
Texts = Annotated[
    list[str] | None,
    typer.Option("--text", metavar="TEXT", help="Score this text in place of files. Repeatable."),
]
Device = Annotated[
    str | None, typer.Option("--device", metavar="NAME", help="Run the networks on, say, cuda.")
]
Model = Annotated[
    str | None, typer.Option("--model", metavar="FOLDER", help="Score with your own tuned model.")
]
Force = Annotated[bool, typer.Option("--force", help="Replace a file that anthro did not write.")]
SkipBad = Annotated[bool, typer.Option("--skip-bad", help="Accept text that could not be read.")]


def files_or_stdin(files: list[str] | None) -> list[str]:
    if not files and (sys.stdin is None or sys.stdin.isatty()):
        raise AnthroError("No input. Name a file or a folder, or pipe one in.")
    return files or ["-"]


def _name(help_text: str, metavar: str = "NAME") -> Any:
    return typer.Option(metavar=metavar, help=help_text)


def read_options(
    text_column: Annotated[str | None, _name("The column that holds the text.")] = None,
    id_column: Annotated[str | None, _name("The column that names each record.")] = None,
    year_column: Annotated[str | None, _name("The column that holds a year or date.")] = None,
    conversation_column: Annotated[str | None, _name("The column of conversation ids.")] = None,
    role_column: Annotated[str | None, _name("The column that says who speaks.")] = None,
    sheet: Annotated[str | None, _name("The sheet of a workbook.")] = None,
    encoding: Annotated[str | None, _name("The files' encoding, such as cp1252.")] = None,
    bot: Annotated[list[str] | None, _name("This speaker is the bot. Repeatable.")] = None,
) -> ReadOptions:
    return ReadOptions(
        text_column=text_column,
        id_column=id_column,
        year_column=year_column,
        conversation_column=conversation_column,
        role_column=role_column,
        sheet=sheet,
        encoding=encoding,
        bots=tuple(bot or ()),
    )


def mention_options(
    method: Annotated[
        list[str] | None, _name(f"Add a published score: {' or '.join(METHODS)}. Repeatable.")
    ] = None,
    term: Annotated[
        list[str] | None, _name("Also treat this as an AI. Repeatable.", "TERM")
    ] = None,
    ignore_term: Annotated[
        list[str] | None, _name("Never treat this as an AI. Repeatable.", "TERM")
    ] = None,
    only_terms: Annotated[
        bool, typer.Option("--only-terms", help="Count your --term words alone.")
    ] = False,
    forms: Annotated[
        list[str] | None, _name(f"Count only this form: {', '.join(FORMS)}. Repeatable.", "FORM")
    ] = None,
    model: Model = None,
    device: Device = None,
) -> Settings:
    return Settings(
        methods=tuple(method or ()),
        terms=tuple(term or ()),
        ignore_terms=tuple(ignore_term or ()),
        device=device,
        forms=tuple(forms or ()),
        only_terms=only_terms,
        model=model,
    )


def execution_options(
    workers: Annotated[int, typer.Option(metavar="N", help="Score in N processes.")] = 1,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Score on this Dask cluster.")
    ] = None,
) -> Execution:
    # Dask logs tracebacks when it loses its scheduler, which the run reports in one line.
    logging.getLogger("distributed.client").disabled = True
    return Execution(workers, scheduler)


def option_groups(**groups: Callable[..., Any]) -> Callable[[Command], Command]:
    """Show Typer each group's options in place of the parameter that receives its result."""
    members = {name: inspect.signature(group).parameters for name, group in groups.items()}

    def decorate(command: Command) -> Command:
        @wraps(command)
        def run(**values: Any) -> None:
            built = {
                name: group(**{option: values.pop(option) for option in members[name]})
                for name, group in groups.items()
            }
            command(**values, **built)

        parameters = [
            option.replace(kind=option.KEYWORD_ONLY)
            for name, parameter in inspect.signature(command).parameters.items()
            for option in members.get(name, {name: parameter}).values()
        ]
        run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        run.__annotations__ = {option.name: option.annotation for option in parameters}
        return run

    return decorate
