"""The paper's method: three classic models on heuristic, TF-IDF and SBERT features."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedGroupKFold
from sklearn.naive_bayes import GaussianNB
from sklearn.svm import SVC

from ..datasets.humanica import FILES, HumanicaTurn
from ..datasets.splits import OPEN
from .humanica_paper import MODELS

FOLDS = 5


class Fold(NamedTuple):
    """Indices of rows, from all three data sets."""

    train: np.ndarray
    test: np.ndarray

    def within(self, chosen: np.ndarray) -> "Fold":
        return Fold(self.train[chosen[self.train]], self.test[chosen[self.test]])


def open_folds(rows: Sequence[HumanicaTurn], seed: int = 0) -> list[Fold]:
    """Each data set's open rows, split by label, with no group on both sides."""
    fold_of = np.full(len(rows), -1)
    splitter = StratifiedGroupKFold(FOLDS, shuffle=True, random_state=seed)
    for dataset in FILES:
        own = np.flatnonzero([row.dataset == dataset and row.split == OPEN for row in rows])
        chosen = [rows[i] for i in own.tolist()]
        parts = splitter.split(own, [row.label for row in chosen], [row.group for row in chosen])
        for number, (_, test) in enumerate(parts):
            fold_of[own[test]] = number
    return [
        Fold(np.flatnonzero((fold_of >= 0) & (fold_of != n)), np.flatnonzero(fold_of == n))
        for n in range(FOLDS)
    ]


def tf_idf(texts: Sequence[str], fold: Fold) -> np.ndarray:
    """The fold's training rows, then its test rows, in the vocabulary of the training rows."""
    vectorizer = TfidfVectorizer().fit([texts[i] for i in fold.train])
    return vectorizer.transform([texts[i] for i in np.concatenate(fold)]).toarray()


def predictions(table: np.ndarray, labels: np.ndarray) -> Iterator[tuple[str, np.ndarray]]:
    """Each model's labels for the rows of `table` that follow the labelled ones."""
    known = len(labels)
    # A linear SVC on the dot products gives the same model, many times faster.
    products = table @ table[:known].T
    fits = (
        (GaussianNB(), table),
        (LogisticRegression(solver="newton-cg"), table),
        (SVC(kernel="precomputed", C=1), products),
    )
    for name, (model, inputs) in zip(MODELS, fits, strict=True):
        yield name, model.fit(inputs[:known], labels).predict(inputs[known:])
