"""`spacy project run evaluate`: print every table that the data at hand allows, and save them."""

from collections.abc import Iterator
from pathlib import Path

import spacy

from ..datasets import anthroset as anthroset_data
from ..datasets.passages import has_texts
from ..datasets.splits import data_dir
from ..steps import run_step
from . import anthroset, cases, humanica, passages, replies, turns
from .tables import Table, publish

ONLY_EASY_CASES = (
    "Some of the real test data is not in {folder}. The tables named 'Our cases' are on "
    "model-written sentences, which are easy: do not quote them as our accuracy. For the real "
    "figures, run `spacy project run assets` for the public benchmarks, and put the texts that "
    "corpus/passages/SOURCES.md lists in {folder}/text. ANTHRO_DATA can name another folder."
)
COLUMNS = (
    "In each table, `rows` is the number of cases, `value` is the measure from 0 to 1, and `low` "
    "and `high` bound its 95% interval."
)
MISSING = (
    "\n{name} is not in {folder}, so its tables are left out. To add the public benchmarks, run "
    "`spacy project run assets`, or set ANTHRO_DATA to a folder that holds them."
)


def all_tables(published: bool) -> Iterator[Table]:
    nlp = spacy.load("en_anthro", exclude=["mlm_animacy_scorer", "ner"])
    data = data_dir()
    if not (has_texts(data) and anthroset_data.is_present(data)):
        print(ONLY_EASY_CASES.format(folder=data))
    print(COLUMNS)
    if has_texts(data):
        yield from passages.evaluate(nlp, data)
        yield cases.evaluate_no_ai(nlp, data / "text/not_ai.jsonl")
    yield from cases.evaluate(nlp)
    yield from turns.evaluate(nlp)
    yield from replies.evaluate(nlp, data)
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
