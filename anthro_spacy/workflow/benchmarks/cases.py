"""Measure the pipeline on our own model-labelled cases, from raw text."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import srsly
from spacy.language import Language

from ...classifier.labelled import Marked, parse_marked
from ...schema import ANTHROPOMORPHIC, INCONCLUSIVE, NOT_ANTHROPOMORPHIC
from ..datasets.splits import bucket
from .found import Mention, is_positive, overlapping
from .intervals import macro_f1, with_interval
from .tables import Cell, Table

CASES = Path("corpus/cases/mentions.jsonl")
NO_AI_TEST_PERCENT = 50
OTHER_NAMES = ("ChatGPT", "Claude", "GPT-4", "Llama 3")


class Case(NamedTuple):
    row: dict[str, Any]
    marked: Marked
    mentions: list[Mention]

    @property
    def found(self) -> Mention | None:
        return overlapping(self.mentions, *self.marked.mention) if self.marked.mention else None

    @property
    def cues(self) -> list[dict[str, Any]]:
        return self.found["cues"] if self.found else []

    def get(self, field: str, default: Any = None) -> Any:
        return self.found[field] if self.found else default


def run_cases(nlp: Language, rows: Sequence[dict[str, Any]]) -> list[Case]:
    marked = [parse_marked(row["marked"]) for row in rows]
    docs = nlp.pipe(sentence.text for sentence in marked)
    return list(map(Case, rows, marked, (doc._.anthro_score for doc in docs)))


def evaluate(nlp: Language, path: Path = CASES) -> list[Table]:
    rows: list[Any] = list(srsly.read_jsonl(path))
    cases = run_cases(nlp, rows)
    clear = [case for case in cases if case.row["label"] in (ANTHROPOMORPHIC, NOT_ANTHROPOMORPHIC)]
    genres = sorted({case.row["genre"] for case in clear})
    measures = [
        _f1("macro-F1", clear),
        *(_f1(f"macro-F1, {g}", [c for c in clear if c.row["genre"] == g]) for g in genres),
        *_shares(cases, clear),
        _share("pairs in the right order", _pairs(clear), lambda pair: pair[0] > pair[1]),
        _share("label stays under another name", _renamed(nlp, clear), lambda same: same),
    ]
    note = "Model-written, model-labelled and easy. Never trained on, but measured in development."
    return [Table("cases_mentions", "Our cases: mentions, from raw text", measures, note)]


def _share(name: str, items: Sequence[Any], holds: Callable[[Any], Any]) -> dict[str, Cell]:
    hits = np.array([bool(holds(item)) for item in items])
    every = [np.arange(len(hits))]
    return {"measure": name, **with_interval(lambda i: hits[i].mean(axis=0), every)}


def _f1(name: str, cases: Sequence[Case]) -> dict[str, Cell]:
    truth = np.array([case.row["label"] == ANTHROPOMORPHIC for case in cases])
    called = np.array([is_positive(case.found) for case in cases])
    every = [np.arange(len(cases))]
    return {"measure": name, **with_interval(lambda i: macro_f1(truth[i], called[i]), every)}


def _shares(cases: Sequence[Case], clear: Sequence[Case]) -> Iterator[dict[str, Cell]]:
    human = [case for case in cases if case.row["label"] == ANTHROPOMORPHIC]
    no_ai = [case for case in cases if case.row["label"] is None]
    yield _share("mention found", [c for c in cases if c.row["label"]], lambda c: c.found)
    yield _share("no mention where there is no AI", no_ai, lambda c: not c.mentions)
    yield _share("clear rows left inconclusive", clear, lambda c: c.get("label") == INCONCLUSIVE)
    yield _share(
        "a marked cue is named",
        human,
        lambda c: any(overlapping(c.cues, *cue) for cue in c.marked.cues),
    )
    for field in ("structure", "category"):
        right = [any(cue[field] == case.row[field] for cue in case.cues) for case in human]
        yield _share(f"{field} right", right, bool)
    for flag in ("negated", "quoted"):
        yield _share(f"{flag} right", [c.get(flag, False) == c.row[flag] for c in human], bool)
        yield _share(f"{flag} found", [c.get(flag) for c in human if c.row[flag]], bool)


def _pairs(clear: Sequence[Case]) -> list[tuple[float, float]]:
    """The scores of each minimal pair: the anthropomorphic row's, then the plain one's."""
    pairs: dict[str, dict[str, float]] = defaultdict(dict)
    for case in clear:
        if case.row.get("pair"):
            pairs[case.row["pair"]][case.row["label"]] = case.get("score", 0.0)
    return [(p[ANTHROPOMORPHIC], p[NOT_ANTHROPOMORPHIC]) for p in pairs.values() if len(p) == 2]


def _renamed(nlp: Language, clear: Sequence[Case]) -> list[bool]:
    """Whether each mention keeps its label under each other name, found afresh from raw text."""
    rows, labels = [], []
    for case in clear:
        if case.marked.mention and case.found:
            text, (start, end) = case.marked.text, case.marked.mention
            names = [name for name in OTHER_NAMES if name != text[start:end]]
            rows += [{"marked": f"{text[:start]}[[{name}]]{text[end:]}"} for name in names]
            labels += [case.get("label")] * len(names)
    renamed = run_cases(nlp, rows)
    return [case.get("label") == label for case, label in zip(renamed, labels, strict=True)]


def evaluate_no_ai(nlp: Language, path: Path) -> Table:
    """How often we find something in paragraphs on other subjects. None of these is trained on."""
    rows: list[Any] = list(srsly.read_jsonl(path))
    texts = [row["text"] for row in rows if bucket(row["id"]) < NO_AI_TEST_PERCENT]
    found = [doc._.anthro_score for doc in nlp.pipe(texts)]
    measures = [
        _share("paragraphs with a mention", found, bool),
        _share("paragraphs with a finding", found, lambda ms: any(map(_is_finding, ms))),
    ]
    return Table("no_ai", f"Text that is not about AI ({path.name}, held-out half)", measures)


def _is_finding(mention: Mention) -> bool:
    return mention["label"] == ANTHROPOMORPHIC
