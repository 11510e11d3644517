"""Round a trained classifier to int8, calibrate it on labelled mentions, and save it."""

from pathlib import Path
from typing import Any

import numpy as np
import spacy
from sklearn.linear_model import LogisticRegression
from spacy.tokens import DocBin

from ...about import PIPELINE_DIR
from ...classifier.labelled import label_shares
from ...classifier.network import torch_modules
from ...classifier.verdicts import Calibration, log_odds
from ...encoder.weights import round_to_int8
from ...extensions import get_mentions
from ...schema import ANTHROPOMORPHIC, INCONCLUSIVE, LABELS
from ..steps import run_step

NAME = "anthro_classifier"
# Chosen on model-labelled findings in real text. That is mostly plain, so a finding needs more
# than the decision line, and more again without the matcher's word for it.
BAND = (0.4, 0.75)
UNCONFIRMED_FROM = 0.95
# Under half, as the people who labelled AnthroSet's open rows call most such wording plain.
UNCLEAR_COUNTS = 1 / 3
# How sure an early head must be that a mention is plain. Higher is slower and misses less.
EXIT_ABOVE = 0.85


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
    return Calibration(slope, intercept, BAND, UNCONFIRMED_FROM)


def main(trained: Path, dev: Path, output: Path = PIPELINE_DIR / NAME) -> None:
    nlp = spacy.load(trained)
    classifier: Any = nlp.get_pipe(NAME)
    round_to_int8(torch_modules(classifier.model))
    classifier.model.attrs["exit_above"] = EXIT_ABOVE
    docs = list(DocBin().from_disk(dev).get_docs(nlp.vocab))
    odds = np.array([log_odds(prediction) for prediction in classifier.predict(docs)])
    shares = np.array([label_shares(mention) for doc in docs for mention in get_mentions(doc)])
    classifier.calibration = calibrate(odds, shares)
    classifier.to_disk(output)
    print(f"Saved to {output}, with {classifier.calibration}")


if __name__ == "__main__":
    run_step(main)
