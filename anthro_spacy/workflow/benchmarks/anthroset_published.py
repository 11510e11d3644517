"""Reproduce AnthroSet's Tables 1, 2, 5, 6 and 7 with both published methods."""

import json
from collections.abc import Iterator, Sequence
from importlib.resources import files
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from sklearn.metrics import precision_recall_fscore_support
from spacy.language import Language

from ...published.methods import METHODS, MaskedText
from ...schema import ANTHROSCORE, LABELS, MASK
from ..datasets.anthroset import (
    NEGATIVE,
    POSITIVE,
    POSITIVE_ONLY,
    TWO_CLASS,
    UNDECIDED,
    AnthroSetRow,
    read_published,
)
from .tables import Cell, Table

PAPER = json.loads(files(__package__).joinpath("anthroset_paper.json").read_text("utf8"))
TOLERANCE = 0.01
OUR_CHUNKS = "our_noun_chunk"
_MEASURES = ("P", "R", "F1")
_NOTE = "'paper' is on all of AnthroSet's rows. our_noun_chunk masks are ours, not the paper's."


class Run(NamedTuple):
    """One method's raw scores under one masking, and the published ones where they exist."""

    masking: str
    method: str
    scores: dict[AnthroSetRow, float]
    published: dict[AnthroSetRow, float]

    def labels(self, rows: Sequence[AnthroSetRow]) -> list[int]:
        method = METHODS[self.method]()
        return [LABELS.index(method.label(self.scores[row])) for row in rows]

    def rows(self, split: str, structure: str, *labels: int) -> list[AnthroSetRow]:
        return [
            row
            for row in self.scores
            if split in ("all", row.split) and row.structure == structure and row.label in labels
        ]

    def cells(self, structure: str, rows: Sequence[AnthroSetRow]) -> dict[str, Cell]:
        return {"masks": self.masking, "method": self.method, "set": structure, "rows": len(rows)}

    def paper(self, table: int, name: str, columns: Sequence[str]) -> dict[str, Cell]:
        figures = PAPER[f"table_{table}"].get(f"{self.masking} {self.method} {name}", ())
        return {f"paper {column}": figure for column, figure in zip(columns, figures, strict=False)}


def run_methods(nlp: Language, data: Path, rows: Sequence[AnthroSetRow]) -> list[Run]:
    """Minimal masks and our noun chunks go through the components; the paper's chunks do not."""
    docs = list(nlp.pipe(row.given_doc(nlp) for row in rows))
    runs = []
    for method in METHODS:
        scorer = nlp.create_pipe("mlm_animacy_scorer", config={"method": method})
        for masking, strategy in (("minimal", "minimal"), (OUR_CHUNKS, "noun_chunk")):
            masker = nlp.create_pipe("minimal_masker", config={"strategy": strategy})
            scores = scorer.predict([masker(doc) for doc in docs])  # type: ignore[attr-defined]
            published = read_published(data, method, masking) if masking == "minimal" else {}
            known = {row: published[row.key].score for row in rows if row.key in published}
            runs.append(Run(masking, method, dict(zip(rows, scores, strict=True)), known))
        runs.append(_run_published_chunks(data, method, rows))
    return sorted(runs, key=lambda run: run.masking)


def _run_published_chunks(data: Path, method: str, rows: Sequence[AnthroSetRow]) -> Run:
    published = read_published(data, method, "noun_chunk")
    kept = [row for row in rows if row.key in published and MASK in published[row.key].masked]
    texts = []
    for row in kept:
        before, *after = published[row.key].masked.split(MASK)
        texts.append(MaskedText(before, tuple(after), row.previous, row.following))
    scores = dict(zip(kept, METHODS[method]().score(texts), strict=True))
    return Run("noun_chunk", method, scores, {row: published[row.key].score for row in kept})


def tables(runs: Sequence[Run], split: str) -> Iterator[Table]:
    for key, title, build, note in (
        ("match", "scores against the published per-row scores", _match, ""),
        ("table_1", "Table 1, macro averages", _table_1, _TABLE_1_NOTE),
        ("table_2", "Table 2, recall on the positive-only sets", _table_2, _NOTE),
        ("table_5", "Table 5, by class", _table_5, _NOTE),
        ("table_6", "Table 6, predictions on inconclusive rows", _table_6, _NOTE),
        ("table_7", "Table 7, AnthroScore with inconclusive rows", _table_7, _NOTE),
    ):
        rows = [row for run in runs for row in build(run, split)]
        yield Table(f"anthroset_{key}_{split}", f"AnthroSet, {split} rows: {title}", rows, note)


def _match(run: Run, split: str) -> Iterator[dict[str, Cell]]:
    if rows := [row for row in run.published if split in ("all", row.split)]:
        close = fmean(abs(run.scores[row] - run.published[row]) <= TOLERANCE for row in rows)
        yield {**run.cells("all", rows), f"within {TOLERANCE}": close}


def _macro(run: Run, rows: Sequence[AnthroSetRow], labels: Sequence[int]) -> dict[str, Cell]:
    truth, predicted = [row.label for row in rows], run.labels(rows)
    *macro, _ = precision_recall_fscore_support(
        truth, predicted, labels=labels, average="macro", zero_division=0
    )
    return dict(zip(_MEASURES, macro, strict=True))


_TABLE_1_NOTE = (
    "As in the paper, AnthroScore is averaged over three labels, one of them empty; "
    f"'2-class F1' leaves that one out. {_NOTE}"
)


def _table_1(run: Run, split: str) -> Iterator[dict[str, Cell]]:
    two = (NEGATIVE, POSITIVE)
    for structure in TWO_CLASS:
        if rows := run.rows(split, structure, *two):
            yield {
                **run.cells(structure, rows),
                **_macro(run, rows, (*two, UNDECIDED) if run.method == ANTHROSCORE else two),
                "2-class F1": _macro(run, rows, two)["F1"],
                **run.paper(1, structure, _MEASURES),
            }


def _table_2(run: Run, split: str) -> Iterator[dict[str, Cell]]:
    for structure in POSITIVE_ONLY:
        if rows := run.rows(split, structure, POSITIVE):
            recall = _macro(run, rows, [POSITIVE])["R"]
            yield {**run.cells(structure, rows), "R": recall, **run.paper(2, structure, ["R"])}


def _table_5(run: Run, split: str) -> Iterator[dict[str, Cell]]:
    for structure in TWO_CLASS:
        if rows := run.rows(split, structure, NEGATIVE, POSITIVE):
            for label, word in ((POSITIVE, "positive"), (NEGATIVE, "negative")):
                name = f"{structure} {word}"
                cells = run.cells(name, run.rows(split, structure, label))
                yield {**cells, **_macro(run, rows, [label]), **run.paper(5, name, _MEASURES)}


def _table_6(run: Run, split: str) -> Iterator[dict[str, Cell]]:
    for structure in (*TWO_CLASS, "comparison"):
        if rows := run.rows(split, structure, UNDECIDED):
            labels = run.labels(rows)
            counts = {str(label): labels.count(label) for label in (POSITIVE, NEGATIVE, UNDECIDED)}
            yield {
                **run.cells(structure, rows),
                **counts,
                "1/rows": labels.count(POSITIVE) / len(rows),
                **run.paper(6, structure, ["rows", *counts, "1/rows"]),
            }


def _table_7(run: Run, split: str) -> Iterator[dict[str, Cell]]:
    three = (NEGATIVE, POSITIVE, UNDECIDED)
    for structure in TWO_CLASS:
        if run.method == ANTHROSCORE and (rows := run.rows(split, structure, *three)):
            ours = _macro(run, rows, three)
            yield {**run.cells(structure, rows), **ours, **run.paper(7, structure, _MEASURES)}
