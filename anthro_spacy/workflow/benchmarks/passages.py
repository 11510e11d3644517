"""Measure the reader on real passages, against blind model readings of each sentence."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from spacy.language import Language

from ...schema import ANTHROPOMORPHIC, FORMS, PRONOUN
from ..datasets.passages import Passage, read_real
from ..datasets.splits import TEST
from . import typography
from .found import Mention, overlapping
from .intervals import with_interval
from .tables import Cell, Table

CASES = Path("corpus/cases/passages.jsonl")
DEFINITIONS = (
    "Model-labelled, two blind readings a sentence. A sentence is a finding if a mention in it is "
    "anthropomorphic. Recall: findings among the sentences that both readings call human. "
    "Precision: those findings, out of themselves and the findings that both call plain. Clear "
    "share: those findings, out of all. Intervals are 95%, from resampling passages."
)


class Scored(NamedTuple):
    passage: Passage
    mentions: list[Mention]


class Sentence(NamedTuple):
    # 'human' or 'plain' where both readings say so.
    agreed: str | None
    form: str | None
    is_finding: bool


def evaluate(nlp: Language, data: Path) -> list[Table]:
    cases = run(nlp, list(read_real(data, CASES)))
    held_out = run(nlp, [passage for passage in read_real(data) if passage.split == TEST])
    return [
        label_table("passages", "Real passages: the label, on the case passages", cases),
        label_table("passages_held_out", "Real passages: the label, on our test split", held_out),
        mention_table("passage_mentions", "Real passages: mentions, on our test split", held_out),
        typography.evaluate(nlp, [(item.passage.text, item.mentions) for item in held_out]),
    ]


def run(nlp: Language, passages: Sequence[Passage]) -> list[Scored]:
    docs = nlp.pipe(passage.text for passage in passages)
    return [Scored(p, doc._.anthro_score) for p, doc in zip(passages, docs, strict=True)]


def sentences_of(scored: Scored) -> Iterator[Sentence]:
    findings = [m["start_char"] for m in scored.mentions if m["label"] == ANTHROPOMORPHIC]
    for sentence in scored.passage.sentences:
        first, second = sentence["readings"]
        is_finding = any(sentence["start"] <= start < sentence["end"] for start in findings)
        yield Sentence(first if first == second else None, sentence.get("form"), is_finding)


def label_table(key: str, title: str, scored: Sequence[Scored]) -> Table:
    by_genre: dict[str, list[Scored]] = defaultdict(list)
    for item in scored:
        by_genre[item.passage.genre].append(item)
    rows = _label_rows("all", scored)
    for form in FORMS:
        rows += _label_rows(f"form: {form}", scored, form)[:1]
    for genre, items in sorted(by_genre.items()):
        rows += _label_rows(f"genre: {genre}", items)
    return Table(key, title, rows, DEFINITIONS)


def _label_rows(
    part: str, scored: Sequence[Scored], form: str | None = None
) -> list[dict[str, Cell]]:
    passages = [[s for s in sentences_of(item) if form in (None, s.form)] for item in scored]

    def count(holds: Callable[[Sentence], bool]) -> np.ndarray:
        return np.array([sum(map(holds, sentences)) for sentences in passages])

    right = count(lambda s: s.is_finding and s.agreed == "human")
    totals = {
        "recall": count(lambda s: s.agreed == "human"),
        "precision": right + count(lambda s: s.is_finding and s.agreed == "plain"),
        "clear share": count(lambda s: s.is_finding),
    }
    return [{"part": part, **_ratio(name, right, total)} for name, total in totals.items()]


def _ratio(name: str, hits: np.ndarray, totals: np.ndarray) -> dict[str, Cell]:
    """One count a passage."""
    every = [np.arange(len(hits))]
    figures = with_interval(lambda i: hits[i].sum(0) / np.maximum(totals[i].sum(0), 1), every)
    return {"measure": name, **figures, "rows": int(totals.sum())}


def mention_table(key: str, title: str, scored: Sequence[Scored]) -> Table:
    matched, marked, found, right_entity, linked = np.array(list(map(_mention_counts, scored))).T
    rows = [
        _ratio("mentions: precision", matched, found),
        _ratio("mentions: recall", matched, marked),
        _ratio("mentions: F1", 2 * matched, marked + found),
        _ratio("pronouns with the right entity", right_entity, linked),
    ]
    note = (
        "A mention is found when one of ours overlaps it, one to one. A pronoun's entity is right "
        "when it is the one that we give to its marked antecedent, where we found both."
    )
    return Table(key, title, rows, note)


def _mention_counts(scored: Scored) -> tuple[int, ...]:
    marked, unmatched = scored.passage.mentions, list(scored.mentions)
    ours: list[Any] = []
    for mention in marked:
        ours.append(overlapping(unmatched, mention.start, mention.end))
        if ours[-1]:
            unmatched.remove(ours[-1])
    links = [
        found["entity"] == ours[mention.antecedent]["entity"]
        for mention, found in zip(marked, ours, strict=True)
        if mention.form == PRONOUN and mention.antecedent is not None
        if found and ours[mention.antecedent]
    ]
    return sum(map(bool, ours)), len(marked), len(scored.mentions), sum(links), len(links)
