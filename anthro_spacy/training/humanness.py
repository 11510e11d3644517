"""Train `humanness_textcat` on HumaniCA's open rows."""

from pathlib import Path

import spacy
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression

from ..about import PIPELINE_DIR
from ..benchmarks.humanica_data import read_rows
from ..benchmarks.splits import OPEN, data_dir
from ..downloads import find_parser
from ..humanness.evidence import evidence_of
from ..humanness.features import reading_of
from ..scoring.turn_model import hash_evidence
from .steps import run_step


def main(output: Path = PIPELINE_DIR / "humanness_textcat") -> None:
    nlp = spacy.load(find_parser(), exclude=["ner"])
    rows = [row for row in read_rows(data_dir()) if row.split == OPEN]
    turns = [evidence_of(doc, reading_of(doc)) for doc in nlp.pipe(row.text for row in rows)]
    textcat = nlp.add_pipe("humanness_textcat")
    length = textcat.model.get_dim("length")
    values, *where = hash_evidence(turns, length)
    fitted = LogisticRegression().fit(
        csr_matrix((values, where), (len(turns), length)), [row.label for row in rows]
    )
    textcat.model.set_param("W", fitted.coef_[0].astype("float32"))
    textcat.model.set_param("b", fitted.intercept_.astype("float32"))
    textcat.to_disk(output)


if __name__ == "__main__":
    run_step(main)
