"""HumaniCA's Table 4 on its columns and on our features, and our one model beside its best."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.metrics import precision_recall_fscore_support
from spacy.language import Language

from ..datasets.humanica import FILES, read_rows
from ..datasets.splits import OPEN, TEST
from ..training.humanness import NAME, Sample, fit, own_samples, read_texts
from ..training.turn_embeddings import SBERT, embed
from .humanica_baselines import FOLDS, Fold, open_folds, predictions, tf_idf
from .humanica_paper import BEST_FEATURES, BEST_MODEL, METRICS, TABLE_4, published
from .intervals import macro_f1, with_interval
from .tables import Cell, Table

PUBLISHED, OURS = "published", "our"
METHOD = {
    OPEN: f"Open rows, which guided our choices; {FOLDS}-fold, MultiWOZ grouped by dialogue "
    "and the others by identical turn.",
    TEST: "Test rows, by models trained on the open rows.",
}
# For each (columns, data set, feature set, model): the test rows and labels of each fold.
Guesses = dict[tuple[str, str, str, str], list[tuple[np.ndarray, np.ndarray]]]


def evaluate(nlp: Language, data_dir: Path) -> list[Table]:
    benchmark = _Benchmark(nlp, data_dir)
    own = own_samples(nlp)
    tables = benchmark.tables(
        OPEN,
        open_folds(benchmark.rows),
        lambda fold: fit([*(benchmark.samples[i] for i in fold.train), *own]),
    )
    is_test = np.array([row.split == TEST for row in benchmark.rows])
    if is_test.any():
        held_out = Fold(np.flatnonzero(~is_test), np.flatnonzero(is_test))
        tables += benchmark.tables(TEST, [held_out], lambda fold: nlp.get_pipe(NAME))
    return tables


class _Benchmark:
    def __init__(self, nlp: Language, data_dir: Path) -> None:
        self.rows = read_rows(data_dir)
        self.texts = [row.text for row in self.rows]
        self.labels = np.array([row.label for row in self.rows])
        self.datasets = np.array([row.dataset for row in self.rows])
        readings, evidence = zip(*read_texts(nlp, self.texts), strict=True)
        self.samples = [Sample(*pair) for pair in zip(evidence, self.labels.tolist(), strict=True)]
        self.degrees = np.array([reading.degree for reading in readings])
        self.columns = {
            PUBLISHED: np.array([row.published_features for row in self.rows]),
            OURS: np.array([list(reading.features.values()) for reading in readings]),
        }
        self.vectors = embed(self.texts)

    def tables(self, split: str, folds: list[Fold], textcat: Callable[[Fold], Any]) -> list[Table]:
        guesses: Guesses = defaultdict(list)
        ours = np.zeros(len(self.rows), "int")
        for fold in folds:
            component = textcat(fold)
            scores = component.predict_evidence([self.samples[i].evidence for i in fold.test])
            ours[fold.test] = scores >= component.threshold
            for dataset in FILES:
                part = fold.within(self.datasets == dataset)
                for key, labels in self._baselines(dataset, part) if len(part.test) else ():
                    guesses[key].append((part.test, labels))
        table_4 = [self._table_4(split, columns, guesses) for columns in self.columns]
        return [*table_4, self._comparison(split, guesses, ours)]

    def _baselines(self, dataset: str, fold: Fold) -> Iterator[tuple[Any, np.ndarray]]:
        order = np.concatenate(fold)
        blocks = {"frequency": tf_idf(self.texts, fold), "semantic": self.vectors[order]}
        for columns, heuristic in self.columns.items():
            blocks["heuristic"] = heuristic[order]
            for features in TABLE_4[dataset]:
                # The sets without the 20 features are the same whoever computes those.
                if columns == PUBLISHED or "heuristic" in features:
                    table = np.hstack([blocks[name] for name in features.split("+")])
                    for model, labels in predictions(table, self.labels[fold.train]):
                        yield (columns, dataset, features, model), labels

    def _table_4(self, split: str, columns: str, guesses: Guesses) -> Table:
        rows: list[dict[str, Cell]] = []
        for (source, dataset, features, model), folds in guesses.items():
            if source == columns:
                means = np.mean([_metrics(self.labels[test], got) for test, got in folds], axis=0)
                row: dict[str, Cell] = {"data set": dataset, "features": features, "model": model}
                row["rows"] = sum(len(test) for test, _ in folds)
                paper = published(dataset, features, model)
                for metric, mean in zip(METRICS, means.tolist(), strict=True):
                    row |= {metric: mean, f"paper {metric}": paper[metric]}
                rows.append(row)
        note = (
            f"{METHOD[split]} Means over folds. The paper's figures are on all rows. Gaussian "
            f"naive Bayes, linear SVC with C=1, and {SBERT}."
        )
        title = f"HumaniCA Table 4 on {columns} features, {split} rows"
        return Table(f"humanica_table4_{columns}_{split}", title, rows, note)

    def _comparison(self, split: str, guesses: Guesses, ours: np.ndarray) -> Table:
        best = np.zeros_like(ours)
        strata = {}
        for dataset, features in BEST_FEATURES.items():
            if folds := guesses.get((PUBLISHED, dataset, features, BEST_MODEL)):
                strata[dataset], labels = map(np.concatenate, zip(*folds, strict=True))
                best[strata[dataset]] = labels
        methods = {NAME: ours, "published method": best, "degree >= 0.5": self.degrees >= 0.5}
        rows: list[dict[str, Cell]] = []
        for name, datasets in {**{name: [name] for name in strata}, "mean": list(strata)}.items():
            paper = [published(d, BEST_FEATURES[d], BEST_MODEL)["macro-F1"] for d in datasets]
            for method, labels in methods.items():
                figures = with_interval(self._mean_f1(labels), [strata[d] for d in datasets])
                printed = float(np.mean(paper)) if labels is best else None
                rows.append({"data set": name, "method": method, **figures, "paper": printed})
        note = (
            f"{METHOD[split]} Macro-F1 over all folds' predictions, with a 95% bootstrap interval "
            "over turns. The published method is the paper's best model for each data set, on the "
            "published columns and the same folds. Ours is one model for all three."
        )
        title = f"HumaniCA: one model against the paper's best, {split} rows"
        return Table(f"humanica_ours_{split}", title, rows, note)

    def _mean_f1(self, labels: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
        codes = np.unique(self.datasets, return_inverse=True)[1]

        def measure(samples: np.ndarray) -> np.ndarray:
            strata = codes[samples[:, 0]]
            parts = [samples[strata == code] for code in np.unique(strata)]
            return np.mean([macro_f1(self.labels[p], labels[p]) for p in parts], axis=0)

        return measure


def _metrics(gold: np.ndarray, got: np.ndarray) -> list[float]:
    *macro, _ = precision_recall_fscore_support(
        gold, got, labels=[0, 1], average="macro", zero_division=0
    )
    return [*macro, np.mean(gold == got)]
