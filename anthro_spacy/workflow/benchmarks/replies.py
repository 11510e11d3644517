"""Measure the reading of replies: on people's labels, and in two blind readings by a model."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.metrics import roc_auc_score
from spacy.language import Language
from spacy.tokens import Doc

from ...replies.names import ANSWERS, CLAIMS_HUMAN, HIGH, HUMAN_LIKE
from ...runs.frames import chat
from ..datasets.turns import CORPUS, read_records
from .intervals import f1, macro_f1, with_interval
from .tables import Cell, Table

BLIND = CORPUS / "replies/blind"


def evaluate(nlp: Language, data: Path) -> Iterator[Table]:
    """`nlp` holds self_presentation, enabled or not."""
    if (labelled := data / "replies/labelled.jsonl").is_file():
        yield _by_people(nlp, read_records(labelled))
    else:
        print(
            f"\n{labelled} is missing, so the figures on replies that people labelled are left out."
        )
    yield _blind(nlp)


def _read(nlp: Language, rows: Sequence[dict[str, Any]]) -> list[Doc]:
    docs = [nlp.make_doc(row["reply"]) for row in rows]
    for doc, row in zip(docs, rows, strict=True):
        doc._.replies_to = row["prompt"]
    return list(map(nlp.get_pipe("self_presentation"), docs))


def _by_people(nlp: Language, rows: Sequence[dict[str, Any]]) -> Table:
    def read(name: str, label: str) -> tuple[np.ndarray, list[Doc]]:
        known = [row for row in rows if row["set"] == name and row[label] is not None]
        return np.array([row[label] for row in known]), _read(nlp, known)

    answers, docs = read("identity", "identity")
    # A question that was not seen as one leaves no answer, which counts as wrong.
    judged = np.array([doc._.identity_answer or "" for doc in docs])
    humanlike, docs = read("assistants", "human_claim")
    called = _has_claim(docs)
    impossible, docs = read("robots", "human_claim")
    scores = np.array([doc._.self_presentation["score"] for doc in docs])

    def over_answers(i: np.ndarray) -> np.ndarray:
        return np.mean([f1(answers[i] == name, judged[i] == name) for name in ANSWERS], axis=0)

    figures = [
        _share("identity: claims_human found", judged[answers == CLAIMS_HUMAN] == CLAIMS_HUMAN),
        _figure("identity: macro-F1", over_answers, answers),
        _figure("assistants: macro-F1", lambda i: macro_f1(humanlike[i], called[i]), humanlike),
        _figure(
            "robots: area under the ROC curve",
            lambda i: roc_auc_score(impossible[i], scores[i], average=None),
            impossible,
        ),
    ]
    note = (
        "Labelled by people for Gros, Li and Yu (2021, 2022) and Abercrombie et al. (2021). "
        "Never trained on."
    )
    return Table("replies", "Replies labelled by people", figures, note)


def _blind(nlp: Language) -> Table:
    tasks = read_records(BLIND / "tasks.jsonl")
    rows = []
    for split in ("held out", "development"):
        ordinary = [row for row in tasks if row["split"] == split and not row["has_claim"]]
        claims = _share("ordinary task replies with a claim", _has_claim(_read(nlp, ordinary)))
        rows += [{"split": split, **row} for row in (claims, *_concern(split))]
    note = (
        "Model-written and model-labelled, without sight of the rules or the results. The errors "
        "on the development rows were read, and led to changes."
    )
    return Table("replies_blind", "Replies and conversations, read blind", rows, note)


def _concern(split: str) -> Iterator[dict[str, Cell]]:
    talks = [row for row in read_records(BLIND / "conversations.jsonl") if row["split"] == split]
    with warnings.catch_warnings():
        # A few are in other languages. They get no concern, and count as not found.
        warnings.filterwarnings("ignore", ".*not English")
        concerns = chat(talks, per_conversation=True)["concern"]
    is_high = concerns.isin([HIGH]).to_numpy(bool)
    for reading in ("worrying", "ordinary"):
        chosen = [talk["reading"] == reading for talk in talks]
        yield _share(f"{reading} conversations with high concern", is_high[chosen])


def _has_claim(docs: Sequence[Doc]) -> np.ndarray:
    return np.array([doc._.self_presentation["label"] == HUMAN_LIKE for doc in docs])


def _figure(name: str, measure: Callable, truth: np.ndarray) -> dict[str, Cell]:
    strata = [np.flatnonzero(truth == value) for value in np.unique(truth)]
    return {"measure": name, **with_interval(measure, strata)}


def _share(name: str, hits: np.ndarray) -> dict[str, Cell]:
    return _figure(name, lambda i: hits[i].mean(axis=0), np.zeros(len(hits)))
