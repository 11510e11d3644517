"""Measure the humanness components on our own model-labelled turns."""

from collections.abc import Sequence

import numpy as np
from sklearn.metrics import precision_score, recall_score
from spacy.language import Language

from ...turns.features import ATTRIBUTION, HUMANIZED
from ..datasets.splits import TEST, data_dir
from ..datasets.turns import CORPUS, LabelledTurn, read_records, sampled_turns, written_turns
from .intervals import f1, macro_f1, with_interval
from .tables import Cell, Table


def evaluate(nlp: Language) -> list[Table]:
    return [_cases(nlp), _attribution(nlp)]


def _cases(nlp: Language) -> Table:
    cases = read_records(CORPUS / "cases/turns.jsonl")
    results = [doc._.humanness for doc in nlp.pipe(case["text"] for case in cases)]
    gold, got = (np.array([r["label"] == HUMANIZED for r in rows]) for rows in (cases, results))
    found = np.array(
        [
            any(signal["name"] == name for signal in result["signals"])
            for case, result in zip(cases, results, strict=True)
            for name in case["signals"]
        ]
    )
    measures = {
        "label: macro-F1": with_interval(lambda i: macro_f1(gold[i], got[i]), _whole(gold)),
        "listed signals found": with_interval(lambda i: found[i].mean(axis=0), _whole(found)),
    }
    rows = [{"measure": name, **figures} for name, figures in measures.items()]
    note = "Model-written and model-labelled; never trained on, but measured during development."
    return Table("cases_turns", "Our cases: chat turns", rows, note)


def _attribution(nlp: Language) -> Table:
    sources = {"written by us": written_turns()}
    if (texts := data_dir() / "text/chat_turns.jsonl").is_file():
        sources["sampled from public chats"] = sampled_turns(texts)
        sources["both"] = [turn for turns in sources.values() for turn in turns]
    rows = [
        {"turns": name, **_detection(nlp, [turn for turn in turns if turn.split == TEST])}
        for name, turns in sources.items()
    ]
    note = (
        "F1 of 'the turn has an attribution signal', on the turns set aside by hash. The same "
        "language model wrote the rules, the labels and our own turns."
    )
    return Table("attribution", "Attribution signals, set-aside turns", rows, note)


def _detection(nlp: Language, turns: Sequence[LabelledTurn]) -> dict[str, Cell]:
    signals = (doc._.humanness["signals"] for doc in nlp.pipe(turn.text for turn in turns))
    got = np.array([any(signal["kind"] == ATTRIBUTION for signal in found) for found in signals])
    gold = np.array([turn.attribution is not None for turn in turns])
    return {
        **with_interval(lambda i: f1(gold[i], got[i]), _whole(gold)),
        "attributions": int(gold.sum()),
        "precision": precision_score(gold, got, zero_division=0),
        "recall": recall_score(gold, got, zero_division=0),
    }


def _whole(values: np.ndarray) -> list[np.ndarray]:
    return [np.arange(len(values))]
