"""`anthro lint`: wording that makes an AI sound human, and what to write instead."""

import sys
from collections.abc import Callable, Iterable, Iterator
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from ..errors import AnthroError
from ..lint.config import Configs
from ..lint.findings import Finding
from ..lint.fixing import revisions
from ..lint.formats import as_github, as_json, as_sarif, as_text, context_of
from ..lint.inputs import LintInputs
from ..lint.linter import find
from ..lint.positions import format_name
from ..plurals import counted
from ..readers import ReadOptions, Record
from ..readers.source import STDIN
from ..runs.settings import Execution, Settings
from ..tables.files import Outputs
from .console import EXIT_ERROR, printable, progress, say, say_counts, warn
from .options import (
    Device,
    Files,
    Force,
    Model,
    SkipBad,
    execution_options,
    files_or_stdin,
    option_groups,
    read_options,
)

EXIT_FINDINGS = 1


class Format(StrEnum):
    text = "text"
    json = "json"
    sarif = "sarif"
    github = "github"


def _words(help_text: str) -> Any:
    return typer.Option(metavar="WORDS", help=f"{help_text} Repeatable.")


def _switch(name: str, help_text: str) -> Any:
    return typer.Option(f"--{name}", help=help_text)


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
        bool | None, typer.Option(help="Report the cues of inconclusive mentions too.")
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
    context: Annotated[
        bool, _switch("context", "Show each sentence, and its heading or page.")
    ] = False,
    diff: Annotated[bool, _switch("diff", "Print the safe rewrites as a patch.")] = False,
    fix: Annotated[bool, _switch("fix", "Make the safe rewrites in the files.")] = False,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE.docx",
            help="Copy a Word document, with comments and tracked changes.",
        ),
    ] = None,
    force: Force = False,
    skip_bad: SkipBad = False,
    model: Model = None,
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
      anthro lint manuscript.md --context
      anthro lint docs/ --fix
      anthro lint book.docx -o reviewed.docx
      anthro lint docs/ --allow learn --format sarif > anthro.sarif
    """
    paths = files_or_stdin(files)
    # Bad settings fail before any work is done.
    if diff + fix + bool(output) > 1:
        raise AnthroError("Give only one of --diff, --fix and --output.")
    if diff and (context or output_format != Format.text):
        raise AnthroError("--diff prints a patch alone, so it takes no --format or --context.")
    if (diff or fix) and STDIN in paths:
        raise AnthroError("Standard input cannot be rewritten. Name a file.")
    for path in paths:
        configs.for_file(path)
    settings = Settings(device=device, model=model)
    version = settings.version
    write_review = _reviewer(paths, output, force, reading) if output else None

    inputs = LintInputs(reading, say, skip_bad)
    check = partial(
        find, configs=configs, settings=settings, execution=execution, reading=reading, tell=say
    )
    with progress("Linting") as track:
        findings: Iterable[Finding] = check(track(inputs.from_each(paths)))
        if not (diff or fix or write_review):
            found = _print(findings, output_format, context, inputs.errors, version)
        findings = list(findings)
    if fix:
        findings = _fix(findings, inputs, check)
    if diff:
        found = len(findings)
        _print_patch(findings, inputs)
    elif fix or write_review:
        # The copy comes first, in case standard output is closed early.
        if write_review and (inputs.total.used or not inputs.errors):
            write_review(findings)
        found = _print(findings, output_format, context, inputs.errors, version)
    say_counts(inputs.total, "checked")
    say(f"{counted(found, 'finding')}{' left' if fix else ''}.")
    if inputs.errors or found:
        raise typer.Exit(EXIT_ERROR if inputs.errors else EXIT_FINDINGS)


def _reviewer(
    paths: list[str], output: Path, force: bool, reading: ReadOptions
) -> Callable[[list[Finding]], None]:
    """Refuses now what could not be written afterwards."""
    from ..lint.word.review import Review, is_untouched_review

    if paths != [STDIN] and not Path(paths[0]).exists():
        raise AnthroError(f"{paths[0]}: no such file or folder.")
    if len(paths) > 1 or format_name(paths[0], reading) != "docx":
        raise AnthroError("--output takes one Word document. For text files, use --diff or --fix.")
    if output.suffix.lower() != ".docx":
        raise AnthroError(f"{output}: the copy is a Word document, so its name ends in .docx.")
    outputs = Outputs([output], is_untouched_review, force)
    outputs.check(paths)

    def write(findings: list[Finding]) -> None:
        review = Review(paths[0])
        comments, rewrites = review.add(findings)
        with outputs.drafts() as drafts:
            review.save(drafts[output])
        added = f"{counted(comments, 'comment')} and {counted(rewrites, 'tracked change')}"
        say(f"Wrote {output}, with {added}.")

    return write


def _fix(
    findings: list[Finding],
    inputs: LintInputs,
    check: Callable[[Iterable[Record]], Iterator[Finding]],
) -> list[Finding]:
    """Gives the findings that are left. A file that changed is checked again, as its text moved."""
    changed = set()
    for revision in revisions(findings, inputs.options, warn, inputs.fail):
        try:
            revision.save()
        except AnthroError as error:
            inputs.fail(str(error))
        else:
            changed.add(revision.path)
            say(f"Rewrote {revision.path}.")
    again = LintInputs(inputs.options, lambda message: None, skip_bad=True).from_each(
        sorted(changed)
    )
    left = [finding for finding in findings if finding.file not in changed]
    left += check(record for record in again if record.source in changed)
    order = {file: at for at, file in enumerate(dict.fromkeys(f.file for f in findings))}
    return sorted(left, key=lambda finding: order[finding.file])


def _print_patch(findings: list[Finding], inputs: LintInputs) -> None:
    for revision in revisions(findings, inputs.options, warn, inputs.fail):
        if sys.stdout.isatty():
            for line in revision.patch().splitlines():
                print(printable(line.decode(errors="replace")))
        else:
            sys.stdout.buffer.write(revision.patch())


def _print(
    findings: Iterable[Finding], style: Format, context: bool, errors: list[str], version: str
) -> int:
    """Print the findings, line by line where the format allows, and return their number."""
    if style in (Format.json, Format.sarif):
        listed = list(findings)
        print((as_json if style == Format.json else as_sarif)(listed, errors, version))
        return len(listed)
    number = 0
    for finding in findings:
        print(printable((as_text if style == Format.text else as_github)(finding)))
        for line in context_of(finding) if context and style == Format.text else ():
            print(printable(line))
        number += 1
    return number
