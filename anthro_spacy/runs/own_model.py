"""Measure the reader on a user's own answers, and tune a model of their own on them."""

import json
import os
import re
import tempfile
import warnings
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from ..errors import AnthroError
from ..plurals import counted
from ..readers import ReadOptions
from ..schema import ANTHROPOMORPHIC, ENTITIES_KEY
from ..statistics.rates import rate
from ..tables.answers import Answer, read_answers, trained_on
from .settings import Settings
from .tasks import MENTIONS
from .worker import load_pipeline

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

# One text in this many is held out of training, to measure on.
HELD_OUT_EVERY = 5
FEWEST_TEXTS = 10
TRAINED_ON = "trained_on.json"

File = str | os.PathLike[str]
Figures = dict[str, Any]
_AS_FOUND = ReadOptions()


class Scored(NamedTuple):
    """An answer, its scored Doc, and those of our mentions that the answer is about."""

    answer: Answer
    doc: "Doc"
    mentions: list[dict[str, Any]]
    cue: tuple[int, int] | None

    @property
    def flagged(self) -> bool:
        return any(mention["label"] == ANTHROPOMORPHIC for mention in self.mentions)


def evaluate(labels: File, *, model: File | None = None, **settings: Any) -> Figures:
    """Precision, recall, F1 and accuracy of the label `anthropomorphic` on a table of answers."""
    return measure(labels, Settings(model=None if model is None else os.fspath(model), **settings))


def train(
    labels: File, output: File, *, model: File | None = None, force: bool = False, **settings: Any
) -> Figures:
    """Tune a model and save it in `output`. Gives held-out figures from before and after."""
    chosen = Settings(model=None if model is None else os.fspath(model), **settings)
    return fit(labels, Path(output), chosen, force)


def measure(
    labels: File,
    settings: Settings,
    reading: ReadOptions = _AS_FOUND,
    warn: Callable[[str], None] = warnings.warn,
) -> Figures:
    answers, seen = read_answers(labels, reading, warn), trained_on(settings.model)
    fresh = [answer for answer in answers if answer.digest not in seen]
    if not fresh:
        raise AnthroError(f"{labels}: every row trained {settings.model}. Measure on other texts.")
    figures = _figures(_score(load_pipeline(MENTIONS.components, settings), fresh))
    return {"version": settings.version, "trained_on": len(answers) - len(fresh), **figures}


def fit(
    labels: File,
    output: Path,
    settings: Settings,
    force: bool = False,
    reading: ReadOptions = _AS_FOUND,
    warn: Callable[[str], None] = warnings.warn,
) -> Figures:
    _check_output(output, Path(labels), force)
    answers, seen = read_answers(labels, reading, warn), trained_on(settings.model)
    digests = sorted({answer.digest for answer in answers} - seen)
    if len(digests) < FEWEST_TEXTS:
        raise AnthroError(f"{labels}: {len(digests)} new texts are too few. Give {FEWEST_TEXTS}.")
    from ..classifier.tuning import Answered, anchor_texts, tune

    held = set(digests[::HELD_OUT_EVERY])
    held_out = [answer for answer in answers if answer.digest in held]
    nlp = load_pipeline(MENTIONS.components, settings)
    rows = _score(nlp, [answer for answer in answers if answer.digest not in held])
    unfound = [row for row in rows if row.answer.row.get("mention") and not row.mentions]
    usable = [*(row for row in rows if row.mentions), *(_as_marked(nlp, row) for row in unfound)]
    if unfound:
        warn(
            f"{labels}: {counted(len(unfound), 'marked mention')} would not be found, such as "
            f"{unfound[0].answer.row['mention'][:40]!r}. Training uses them, but does not teach "
            "the model to find them: name them with --term, here and when you score."
        )
    if not usable:
        raise AnthroError(f"{labels}: no mention of an AI was found. Name yours with --term.")
    before = _figures(_score(nlp, held_out))
    classifier: Any = nlp.get_pipe("anthro_classifier")
    lessons = [
        Answered(
            row.doc,
            [(m["start_char"], m["end_char"]) for m in row.mentions],
            row.answer.yes,
            row.cue,
        )
        for row in usable
    ]
    tune(classifier.model, classifier.thresholds, lessons, list(nlp.pipe(anchor_texts())))
    after = _figures(_score(nlp, held_out))
    _save(classifier, seen | {row.answer.digest for row in usable}, output)
    counts = {"trained": len(usable), "no_mention": len(rows) - len(usable)}
    version = replace(settings, model=os.fspath(output)).version
    return {"version": version, **counts, "before": before, "after": after}


def _score(nlp: "Language", answers: Sequence[Answer]) -> list[Scored]:
    """A sentence of an audit is read between the sentences that its reader saw."""
    leads = list(map(_lead, answers))
    for answer in answers:
        if len(answer.text) > nlp.max_length:
            raise AnthroError(f"{answer.place}: the text is over {nlp.max_length:,} characters.")
    texts = (
        f"{lead}{a.text} {a.row.get('after', '')}".rstrip()
        for lead, a in zip(leads, answers, strict=True)
    )
    rows = []
    for lead, answer, doc in zip(leads, answers, nlp.pipe(texts), strict=True):
        places = _places(answer, "mention", len(lead)) or [
            (len(lead), len(lead) + len(answer.text))
        ]
        mentions = [
            mention
            for mention in doc._.anthro_score
            if any(
                mention["start_char"] < end and mention["end_char"] > start for start, end in places
            )
        ]
        cues = _places(answer, "cue", len(lead)) if answer.yes else []
        rows.append(Scored(answer, doc, mentions, cues[0] if cues else None))
    return rows


def _lead(answer: Answer) -> str:
    return f"{answer.row['before']} " if answer.row.get("before") else ""


def _as_marked(nlp: "Language", row: Scored) -> Scored:
    """The row with the user's own mention in place of ours."""
    doc = nlp.make_doc(row.doc.text)
    places = _places(row.answer, "mention", len(_lead(row.answer)))
    spans: Any = [doc.char_span(*at, alignment_mode="expand") for at in places]
    doc.spans[ENTITIES_KEY] = spans
    doc = nlp(doc)
    return row._replace(doc=doc, mentions=doc._.anthro_score)


def _places(answer: Answer, column: str, shift: int) -> list[tuple[int, int]]:
    """Each place in the text where the words of this column stand."""
    if not (words := answer.row.get(column)):
        return []
    found = re.finditer(rf"(?i)(?<!\w){re.escape(words)}(?!\w)", answer.text)
    if places := [(shift + match.start(), shift + match.end()) for match in found]:
        return places
    raise AnthroError(f"{answer.place}: the {column} {words[:40]!r} is not in the text.")


def _figures(rows: Sequence[Scored]) -> Figures:
    """A measure with no case is None."""
    hits = sum(row.flagged and row.answer.yes for row in rows)
    flagged, yes = sum(row.flagged for row in rows), sum(row.answer.yes for row in rows)
    right = sum(row.flagged == row.answer.yes for row in rows)
    shares = {"precision": (hits, flagged), "recall": (hits, yes), "accuracy": (right, len(rows))}
    figures: Figures = {"rows": len(rows), "yes": yes}
    for name, (cases, total) in shares.items():
        found = rate([1] * cases + [0] * (total - cases), [1] * total).estimate if total else None
        figures[name] = cases / total if total else None
        figures[f"{name}_interval"] = found and (found.low, found.high)
    return figures | {"f1": 2 * hits / (flagged + yes) if flagged + yes else None}


def _check_output(output: Path, labels: Path, force: bool) -> None:
    if not output.absolute().parent.is_dir():
        raise AnthroError(f"{output}: the folder {output.parent} does not exist.")
    if labels.resolve().is_relative_to(output.resolve()):
        raise AnthroError(f"{output} holds the labels. Give the model a folder of its own.")
    if output.exists() and not output.is_dir():
        raise AnthroError(f"{output} is a file, and a model is a folder. Choose another name.")
    if output.exists() and any(output.iterdir()) and not (force or (output / TRAINED_ON).exists()):
        raise AnthroError(f"{output} is no model from `anthro train`. Add --force to write in it.")


def _save(classifier: Any, digests: frozenset[str], output: Path) -> None:
    """Files in `output` that are no part of a model stay."""
    from ..pipeline import load

    # A fresh pipeline, as the used one's vocabulary holds the words of the user's texts.
    nlp = load()
    fresh: Any = nlp.get_pipe("anthro_classifier")
    fresh.from_bytes(classifier.to_bytes())
    with tempfile.TemporaryDirectory(dir=output.absolute().parent) as scratch:
        nlp.to_disk(scratch)
        Path(scratch, TRAINED_ON).write_text(json.dumps(sorted(digests)), encoding="utf8")
        output.mkdir(mode=0o700, exist_ok=True)
        for file in sorted(Path(scratch).rglob("*"), key=lambda path: path.name != TRAINED_ON):
            if file.is_file():
                target = output / file.relative_to(scratch)
                target.parent.mkdir(parents=True, exist_ok=True)
                file.replace(target)
