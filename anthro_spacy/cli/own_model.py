"""`anthro evaluate` and `anthro train`: the reader against your own answers."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

import typer

from ..plurals import counted
from ..readers import ReadOptions
from ..runs.settings import Settings
from .console import say, warn
from .options import Force, mention_options, option_groups

Labels = Annotated[
    str,
    typer.Argument(help="A table with text and reader (or label), and optionally mention and cue."),
]
TextColumn = Annotated[str | None, typer.Option(metavar="NAME", help="The column of the texts.")]
Encoding = Annotated[str | None, typer.Option(metavar="NAME", help="The file's encoding.")]


@option_groups(settings=mention_options)
def evaluate(
    labels: Labels, text_column: TextColumn = None, encoding: Encoding = None, *, settings: Settings
) -> None:
    """Measure precision and recall on texts that you labelled.

    \b
    Example:
      anthro evaluate audit.csv
    """
    from ..runs.own_model import measure

    figures = measure(
        labels, settings, ReadOptions(text_column=text_column, encoding=encoding), warn
    )
    if figures["trained_on"]:
        say(f"Left out {counted(figures['trained_on'], 'row')} that trained this model.")
    _show(f"en_anthro {figures['version']}", figures)


@option_groups(settings=mention_options)
def train(
    labels: Labels,
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder for the model.")],
    force: Force = False,
    text_column: TextColumn = None,
    encoding: Encoding = None,
    *,
    settings: Settings,
) -> None:
    """Tune a model on texts that you labelled, for use with --model.

    \b
    Example:
      anthro train audit.csv -o my-model
    """
    from ..runs.own_model import fit

    reading = ReadOptions(text_column=text_column, encoding=encoding)
    result = fit(labels, output, settings, force, reading, warn)
    print(
        f"Trained on {counted(result['trained'], 'row')}. "
        f"Left out {counted(result['no_mention'], 'row')} in which no mention was found."
    )
    _show("Before, held out", result["before"])
    _show("After, held out", result["after"])
    say(f"Saved {output}. Its results are stamped {result['version']}.")


def _show(title: str, figures: Mapping[str, Any]) -> None:
    print(f"{title}: {counted(figures['rows'], 'row')}, {figures['yes']:,} answered yes")
    for name in ("precision", "recall", "accuracy", "f1"):
        value = "no cases" if figures[name] is None else f"{figures[name]:.3f}"
        if interval := figures.get(f"{name}_interval"):
            value += f"  (95% interval {interval[0]:.3f} to {interval[1]:.3f})"
        print(f"  {'F1' if name == 'f1' else name:10}{value}")
