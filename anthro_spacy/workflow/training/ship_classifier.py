"""Round a trained classifier to int8, calibrate it on labelled mentions, and save it."""

from pathlib import Path
from typing import Any

import numpy as np
import spacy
from sklearn.linear_model import LogisticRegression
from spacy.tokens import DocBin

from ...about import PIPELINE_DIR
from ...classifier.labelled import labelled_mentions
from ...classifier.verdicts import Calibration, log_odds
from ...schema import ANTHROPOMORPHIC, INCONCLUSIVE, LABELS
from ..steps import run_step

NAME = "anthro_classifier"
# Chosen on the development passages. Real text is mostly plain, so a finding needs more than
# the decision line.
BAND = (0.25, 0.55)
MENTION_THRESHOLD = 0.5
# Under half: the people who labelled AnthroSet call most such wording plain.
UNCLEAR_COUNTS = 1 / 3


def calibrate(odds: np.ndarray, shares: np.ndarray) -> Calibration:
    """Fit Platt scaling to each row's share of human readings."""
    human, unclear = (shares[:, LABELS.index(name)] for name in (ANTHROPOMORPHIC, INCONCLUSIVE))
    target = human + UNCLEAR_COUNTS * unclear
    platt = LogisticRegression(C=100).fit(
        np.concatenate([odds, odds])[:, None],
        np.repeat([1, 0], len(odds)),
        sample_weight=np.concatenate([target, 1 - target]),
    )
    slope, intercept = round(platt.coef_.item(), 3), round(platt.intercept_.item(), 3)
    return Calibration(slope, intercept, BAND, MENTION_THRESHOLD)


def main(
    trained: Path, dev: Path, output: Path = PIPELINE_DIR / NAME, needs_sign: bool = False
) -> None:
    """--needs-sign passes over a text with no term for AI, unless its words point to one."""
    nlp = spacy.load(trained)
    classifier: Any = nlp.get_pipe(NAME)
    classifier.model.round()
    classifier.model.attrs["needs_sign"] = needs_sign
    docs = list(DocBin().from_disk(dev).get_docs(nlp.vocab))
    odds = np.array(
        [log_odds(prediction) for doc in classifier.predict(docs) for _, prediction in doc]
    )
    shares = np.array([mention.shares for doc in docs for mention in labelled_mentions(doc)])
    classifier.calibration = calibrate(odds, shares)
    classifier.to_disk(output)
    print(f"Saved to {output}, with {classifier.calibration}")


if __name__ == "__main__":
    run_step(main)
