"""Train `humanness_textcat` on HumaniCA's open rows and our own turns."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import spacy
from scipy.sparse import csr_matrix
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.linear_model import LogisticRegression
from spacy.language import Language

from ...about import PIPELINE_DIR
from ...downloads import find_parser
from ...turns.evidence import evidence_of
from ...turns.features import Reading, reading_of
from ...turns.forest import as_table, from_sklearn
from ...turns.model import Evidence, hash_evidence
from ..datasets.humanica import read_rows
from ..datasets.splits import OPEN, data_dir
from ..datasets.turns import written_turns
from ..steps import run_step

NAME = "humanness_textcat"
INVERSE_PENALTY = 2.0
LINEAR_SHARE = 0.6
TREES = 100
FOREST_REACH = 1.25
# Our own labels only imitate those of HumaniCA's annotators, so they count for less.
OWN_WEIGHT = 0.5


class Sample(NamedTuple):
    evidence: Evidence
    label: int
    weight: float = 1.0


def read_texts(nlp: Language, texts: Iterable[str]) -> list[tuple[Reading, Evidence]]:
    """Run only what the features need: the tagger and the parser."""
    needed = ("tok2vec", "tagger", "parser", "attribute_ruler")
    docs = nlp.pipe(texts, disable=[name for name in nlp.pipe_names if name not in needed])
    return [(reading := reading_of(doc), evidence_of(doc, reading)) for doc in docs]


def own_samples(nlp: Language) -> list[Sample]:
    """Turns with an attribution are left out: the signal decides them, not their style."""
    turns = [
        turn
        for turn in written_turns()
        if turn.split == OPEN and turn.humanized is not None and not turn.attribution
    ]
    read = read_texts(nlp, (turn.text for turn in turns))
    return [
        Sample(evidence, int(bool(turn.humanized)), OWN_WEIGHT)
        for turn, (_, evidence) in zip(turns, read, strict=True)
    ]


def fit(samples: Sequence[Sample]) -> Any:
    """A trained component. The benchmark cross-validates this very function."""
    textcat: Any = spacy.blank("en").add_pipe(NAME)
    turns, labels, weights = zip(*samples, strict=True)
    length = textcat.model.get_dim("length")
    values, rows, columns = hash_evidence(turns, length)
    hashed = csr_matrix((values.astype("float64"), (rows, columns)), (len(turns), length))
    linear = LogisticRegression(C=INVERSE_PENALTY, solver="newton-cg", tol=1e-7)
    linear.fit(hashed, labels, sample_weight=weights)
    for name, fitted in (("W", linear.coef_[0]), ("b", linear.intercept_)):
        # Rounding hides the last bits, which differ between processors. Adding 0 makes -0 plain 0.
        textcat.model.set_param(name, ((LINEAR_SHARE * fitted).round(3) + 0).astype("float32"))

    names = sorted({name for turn in turns for name in turn if "=" not in name})
    trees = ExtraTreesClassifier(TREES, min_samples_leaf=2, max_features=0.25, random_state=0)
    trees.fit(as_table(turns, names), labels, sample_weight=weights)
    textcat.model.attrs["forest"] = from_sklearn(trees, names, FOREST_REACH)
    return textcat


def main(output: Path = PIPELINE_DIR / NAME) -> None:
    nlp = spacy.load(find_parser())
    rows = [row for row in read_rows(data_dir()) if row.split == OPEN]
    read = read_texts(nlp, (row.text for row in rows))
    samples = [Sample(evidence, row.label) for row, (_, evidence) in zip(rows, read, strict=True)]
    output.mkdir(parents=True, exist_ok=True)
    fit([*samples, *own_samples(nlp)]).to_disk(output)


if __name__ == "__main__":
    run_step(main)
