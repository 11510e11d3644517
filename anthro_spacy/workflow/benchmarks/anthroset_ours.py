"""Our classifier and our mentions on AnthroSet, beside the published methods."""

from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean

import numpy as np
from spacy.language import Language

from ..datasets.anthroset import POSITIVE, POSITIVE_ONLY, TWO_CLASS, UNDECIDED, AnthroSetRow
from .found import Mention, overlapping
from .intervals import macro_f1, with_interval
from .tables import Cell, Table

GUIDANCE = (
    "The open rows are a development set: never trained on, but they guided our rules and "
    "choices, so they flatter us. Test rows guided nothing. Intervals are 95%, from resampling."
)


def score_given(nlp: Language, rows: Sequence[AnthroSetRow]) -> dict[AnthroSetRow, Mention]:
    docs = nlp.pipe(row.given_doc(nlp) for row in rows)
    return {row: doc._.anthro_score[0] for row, doc in zip(rows, docs, strict=True)}


def score_raw(nlp: Language, rows: Sequence[AnthroSetRow]) -> dict[AnthroSetRow, Mention | None]:
    """Each row's mention as we find it in the text of its three sentences."""
    pairs = zip(rows, nlp.pipe(row.text for row in rows), strict=True)
    return {row: overlapping(doc._.anthro_score, *row.span) for row, doc in pairs}


def mention_table(found: Mapping[AnthroSetRow, Mention | None], split: str) -> Table:
    rows = [row for row in found if split in ("all", row.split)]
    rows = [row for row in rows if row.label in (POSITIVE, UNDECIDED)]
    spans = [(m["start_char"], m["end_char"]) if (m := found[row]) else None for row in rows]
    cells: dict[str, Cell] = {
        "rows": len(rows),
        "overlap": fmean(span is not None for span in spans),
        "exact": fmean(span == row.span for span, row in zip(spans, rows, strict=True)),
    }
    title = f"AnthroSet, {split} rows: positive and inconclusive entities found from raw text"
    return Table(f"anthroset_mentions_{split}", title, [cells])


def comparison_table(systems: Mapping[str, Mapping[AnthroSetRow, bool]], split: str) -> Table:
    """`systems` gives, by name, whether each row is called positive."""
    cells = []
    for name, calls in systems.items():
        rows = [row for row in calls if split in ("all", row.split) and row.label != UNDECIDED]
        cells += [{"system": name, **measure} for measure in _measures(rows, calls)]
    cells.sort(key=lambda cell: str(cell["measure"]))
    title = f"AnthroSet, {split} rows: ours beside the published methods, on minimal masks"
    return Table(f"anthroset_comparison_{split}", title, cells, GUIDANCE)


def _measures(
    rows: Sequence[AnthroSetRow], calls: Mapping[AnthroSetRow, bool]
) -> Iterator[dict[str, Cell]]:
    truth = np.array([row.label for row in rows])
    called = np.array([calls[row] for row in rows])
    structures = np.array([row.structure for row in rows])

    def pooled(samples: np.ndarray) -> np.ndarray:
        return macro_f1(truth[samples], called[samples])

    def of_structure(samples: np.ndarray) -> np.ndarray:
        has_negatives = structures[samples[0, 0]] in TWO_CLASS
        return pooled(samples) if has_negatives else called[samples].mean(axis=0)

    def mean_of_five(samples: np.ndarray) -> np.ndarray:
        names = structures[samples[:, 0]]
        return np.mean([of_structure(samples[names == name]) for name in groups], axis=0)

    groups = {name: np.flatnonzero(structures == name) for name in (*TWO_CLASS, *POSITIVE_ONLY)}
    groups = {name: indices for name, indices in groups.items() if len(indices)}
    strata = list(groups.values())
    yield {"measure": "all: pooled macro-F1", **with_interval(pooled, strata)}
    yield {"measure": "all: mean of structures", **with_interval(mean_of_five, strata)}
    for name, indices in groups.items():
        measure = f"by structure: {name} {'macro-F1' if name in TWO_CLASS else 'recall'}"
        yield {"measure": measure, **with_interval(of_structure, [indices])}
