"""`anthro lint`: wording that makes an AI sound human, and what to write instead."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from enum import StrEnum
from itertools import chain, groupby
from typing import Annotated, Any

import typer

from ..lint.config import Configs
from ..lint.findings import Finding
from ..lint.formats import as_github, as_json, as_sarif, as_text
from ..lint.inputs import LintInputs
from ..plurals import counted
from ..readers import ReadOptions, Record
from ..runs.run import analyse
from ..runs.settings import Execution, Settings
from ..runs.tasks import MENTIONS
from .console import EXIT_ERROR, printable, progress, say, say_counts, warn
from .options import Device, Files, execution_options, files_or_stdin, option_groups, read_options

EXIT_FINDINGS = 1


class Format(StrEnum):
    text = "text"
    json = "json"
    sarif = "sarif"
    github = "github"


def _words(help_text: str) -> Any:
    return typer.Option(metavar="WORDS", help=f"{help_text} Repeatable.")


def _lint_options(
    allow: Annotated[list[str] | None, _words("Let this word or phrase pass.")] = None,
    term: Annotated[list[str] | None, _words("Also treat this as an AI.")] = None,
    ignore_term: Annotated[list[str] | None, _words("Never treat this as an AI.")] = None,
    min_score: Annotated[
        float | None, typer.Option(metavar="0..1", help="Let mentions below this score pass.")
    ] = None,
    include_quoted: Annotated[bool | None, typer.Option(help="Report quoted cues too.")] = None,
    include_negated: Annotated[bool | None, typer.Option(help="Report negated cues too.")] = None,
    include_unconfirmed: Annotated[
        bool | None, typer.Option(help="Report cues that only the classifier found too.")
    ] = None,
) -> Configs:
    lists = {"allow": allow, "terms": term, "ignore_terms": ignore_term}
    switches = {
        "include_quoted": include_quoted,
        "include_negated": include_negated,
        "include_unconfirmed": include_unconfirmed,
    }
    return Configs({**lists, **switches, "min_score": min_score})


@option_groups(configs=_lint_options, execution=execution_options, reading=read_options)
def lint(
    files: Files = None,
    output_format: Annotated[
        Format, typer.Option("--format", help="How to print the findings.")
    ] = Format.text,
    device: Device = None,
    *,
    configs: Configs,
    execution: Execution,
    reading: ReadOptions,
) -> None:
    """Point out wording that makes an AI sound human, with a plainer one.

    Settings come from [tool.anthro.lint] in the nearest pyproject.toml. The exit status is 0 with
    no finding, 1 with findings, and 2 if anything could not be read.

    \b
    Examples:
      anthro lint manuscript.md
      anthro lint docs/ --allow learn --format sarif > anthro.sarif
    """
    paths = files_or_stdin(files)
    # Bad settings fail before any work is done.
    for path in paths:
        configs.for_file(path)
    inputs = LintInputs(reading, warn, lambda message: say(f"error: {message}"))
    with progress("Linting") as track:
        records = track(inputs.from_each(paths))
        findings = _findings(records, configs, Settings(device=device), execution, reading)
        found = _print(findings, output_format, inputs.errors)
    say_counts(inputs.counts, "checked")
    say(f"{counted(found, 'finding')}.")
    if inputs.errors or found:
        raise typer.Exit(EXIT_ERROR if inputs.errors else EXIT_FINDINGS)


def _findings(
    records: Iterable[Record],
    configs: Configs,
    settings: Settings,
    execution: Execution,
    reading: ReadOptions,
) -> Iterator[Finding]:
    for config, alike in groupby(records, key=lambda record: configs.for_file(record.source)):
        # It imports spaCy, which `--help` and a missing file need not wait for.
        from ..lint.linter import Linter

        linter = Linter(config, reading)
        settings = replace(settings, terms=config.terms, ignore_terms=config.ignore_terms)
        with closing(analyse(MENTIONS, alike, settings, execution, tell=say)) as results:
            yield from chain.from_iterable(map(linter.findings, results))


def _print(findings: Iterable[Finding], output_format: Format, errors: list[str]) -> int:
    """Print the findings, line by line where the format allows, and return their number."""
    if output_format in (Format.json, Format.sarif):
        listed = list(findings)
        print((as_json if output_format == Format.json else as_sarif)(listed, errors))
        return len(listed)
    number = 0
    for finding in findings:
        print(printable((as_text if output_format == Format.text else as_github)(finding)))
        number += 1
    return number
