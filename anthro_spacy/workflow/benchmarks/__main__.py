"""`spacy project run evaluate`: print every table that the data at hand allows, and save them."""

from collections.abc import Iterator
from pathlib import Path

import spacy

from ..datasets import anthroset as anthroset_data
from ..datasets.splits import data_dir
from ..steps import run_step
from . import anthroset, cases, humanica, turns
from .tables import Table, publish

MISSING = (
    "\n{name} is not in {folder}, so its tables are left out. To add the public benchmarks, run "
    "`spacy project run assets`, or set ANTHRO_DATA to a folder that holds them."
)


def all_tables(published: bool) -> Iterator[Table]:
    nlp = spacy.load("en_anthro", exclude=["mlm_animacy_scorer", "ner"])
    data = data_dir()
    yield from cases.evaluate(nlp)
    yield from turns.evaluate(nlp)
    if (no_ai := data / "text/not_ai.jsonl").is_file():
        yield cases.evaluate_no_ai(nlp, no_ai)
    if anthroset_data.is_present(data):
        yield from anthroset.evaluate(nlp, data, published)
    else:
        print(MISSING.format(name="AnthroSet", folder=data))
    if (data / "humanica").is_dir():
        yield from humanica.evaluate(nlp, data)
    else:
        print(MISSING.format(name="HumaniCA", folder=data))


def main(output: Path = Path("metrics/evaluation.json"), masked_lm: bool = True) -> None:
    """--no-masked-lm leaves out AnthroSet's published methods, which take most of the time."""
    publish(all_tables(masked_lm), output)


if __name__ == "__main__":
    run_step(main)
