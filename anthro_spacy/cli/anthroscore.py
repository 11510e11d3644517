"""`anthro anthroscore`: the original AnthroScore script's flags, masks and files."""

import math
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from ..errors import AnthroError
from ..plurals import counted
from ..readers import Problem, ReadOptions, Record
from ..readers.record import OnProblem
from ..readers.source import STDIN, open_source
from ..readers.values import valid_text
from ..runs.anthroscore import Terms, score_chunks
from ..runs.anthroscore_tables import Texts, is_ours, mean_score, save
from ..runs.counts import Counts
from ..tables.files import Outputs
from .console import finish, printable, progress, warn
from .options import Device, Force, SkipBad

_ENTITIES = "--entities"


class SpreadEntities(TyperCommand):
    """Lets `--entities a b` take several values, as argparse does."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        spread: list[str] = []
        flag = ""
        for argument in args:
            if argument.startswith("--") or argument == "-h":
                flag = argument
            elif flag == _ENTITIES and spread[-1] != _ENTITIES:
                spread.append(_ENTITIES)
            spread.append(argument)
        return super().parse_args(ctx, spread)


def _flag(name: str, metavar: str, help_text: str) -> Any:
    return typer.Option(f"--{name}", metavar=metavar, help=help_text)


def anthroscore(
    input_text: Annotated[str | None, _flag("input_text", "TEXT", "A text to score.")] = None,
    input_file: Annotated[
        str | None, _flag("input_file", "FILE", "A table of texts: CSV, JSON, Excel or Parquet.")
    ] = None,
    text_column_name: Annotated[
        str | None, _flag("text_column_name", "NAME", "The column that holds the text.")
    ] = None,
    text_id_name: Annotated[
        str | None, _flag("text_id_name", "NAME", "The column of ids. Default: the row's index.")
    ] = None,
    entities: Annotated[
        list[str] | None, _flag("entities", "TERM...", "The terms to mask.")
    ] = None,
    entity_filename: Annotated[
        str | None, _flag("entity_filename", "FILE", "A file of terms, one a line.")
    ] = None,
    output_file: Annotated[
        str | None, _flag("output_file", "FILE", "Default: INPUT_anthroscores.csv.")
    ] = None,
    output_sentence_file: Annotated[
        str | None, _flag("output_sentence_file", "FILE", "Default: INPUT_sentence_scores.csv.")
    ] = None,
    device: Device = None,
    force: Force = False,
    skip_bad: SkipBad = False,
) -> None:
    """Compute AnthroScore (Cheng et al. 2024), with the original script's flags.

    \b
    Examples:
      anthro anthroscore --input_text "The model thinks." --entities system model
      anthro anthroscore --input_file papers.csv --text_column_name abstract --entities model
    """
    if (input_text is None) == (input_file is None):
        raise AnthroError("Give either --input_text or --input_file.")
    counts = Counts(accepted=skip_bad)

    def report(problem: Problem) -> None:
        counts.add(problem)
        warn(str(problem))

    terms = _terms(entities, entity_filename, report)
    table = _destination(output_file, input_file, "anthroscores")
    sentences = _destination(output_sentence_file, input_file, "sentence_scores")
    inputs = [path for path in (input_file, entity_filename) if path]
    outputs = _outputs([path for path in (table, sentences) if path], inputs, force)
    if input_file is None:
        texts = Texts([{"text": valid_text(input_text or "")}], "text", None)
    else:
        texts = Texts.read(input_file, text_column_name, text_id_name, report)
    records = _english(texts, counts)
    terms.refuse_patterns([record.text for record in records])
    with progress("Scoring") as track:
        scored = {int(r.id): chunks for r, chunks in score_chunks(track(records), terms, device)}
    if outputs.paths:
        save(texts, scored, outputs, table, sentences)

    # Scripts read these lines, so they are worded as the original's are.
    print(f"{sum(map(len, scored.values()))} sentences containing target entities found")
    if input_file is None:
        if sentences:
            print(printable(f"Scores for individual sentences saved to {sentences}"))
        mean = mean_score(scored.get(0, ()))
        print(f"Average AnthroScore in text: {math.nan if mean is None else mean:.3f}")
    else:
        print(printable(f"AnthroScores for each sentence saved in {sentences}"))
        print(printable(f"AnthroScores for text sentence saved in {table}"))
    if counts.lost:
        finish(counts)


def _english(texts: Texts, counts: Counts) -> list[Record]:
    records = list(texts.records())
    if texts.source and not records:
        raise AnthroError(
            f"{texts.source}: the column {texts.text_column} holds no text. "
            "Name another with --text_column_name."
        )
    english = [record for record in records if not record.foreign]
    counts.used, counts.not_english = len(english), len(records) - len(english)
    counts.no_text = len(texts.rows) - len(records)
    if counts.not_english:
        warn(f"no score is given to {counted(counts.not_english, 'text')} not in English.")
    return english


def _terms(entities: list[str] | None, filename: str | None, report: OnProblem) -> Terms:
    if bool(entities) == bool(filename):
        raise AnthroError("Give either --entities or --entity_filename.")
    if filename:
        with open_source(filename, ReadOptions(), report) as source:
            entities = [line for _, line in source.lines()]
    terms = [term.strip() for term in entities or () if term.strip()]
    if not terms:
        raise AnthroError(f"{filename or _ENTITIES}: it holds no term.")
    return Terms(terms)


def _destination(named: str | None, input_file: str | None, ending: str) -> Path | None:
    if named:
        return Path(named)
    if input_file is None:
        return None
    if input_file == STDIN:
        raise AnthroError("With standard input, give --output_file and --output_sentence_file.")
    path = Path(input_file)
    return path.parent / f"{path.stem}_{ending}.csv"


def _outputs(paths: list[Path], inputs: list[str], force: bool) -> Outputs:
    for name in inputs:
        if name != STDIN and not Path(name).exists():
            raise AnthroError(f"{name}: no such file.")
    for path in paths:
        if path.suffix.lower() != ".csv":
            raise AnthroError(f"{path}: the results are CSV, so the name must end in .csv.")
    outputs = Outputs(paths, is_ours, force)
    outputs.check(inputs)
    return outputs
