"""Decide whether a user's turn treats the bot as a person."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from threading import Lock
from typing import Any, Self

import numpy
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.scorer import PRFScore
from spacy.tokens import Doc
from spacy.training import Example, validate_examples
from thinc.api import Model, Optimizer

from ..about import META, PIPELINE_DIR
from ..annotations import set_humanness_features, set_humanness_verdict
from ..errors import AnthroError
from ..turns.evidence import evidence_of
from ..turns.features import ATTRIBUTION, CATEGORY, HUMANIZED, NOT_HUMANIZED, reading_of
from ..turns.model import Evidence, Floats
from ._order import is_copied, must_follow, neighbours
from ._visible import read_visible, visible_copy

# An attribution makes a turn humanized whatever its style, unless the signal is a false one.
ATTRIBUTION_DOUBT = 0.2
LENGTH = 2**17
_LOADING = Lock()


@Language.factory(
    "humanness_textcat",
    requires=["token.tag", "token.dep"],
    assigns=["doc.cats", "doc._.humanness", "doc._.humanness_features"],
    default_config={
        "threshold": 0.5,
        "model": {"@architectures": "anthro_spacy.TurnEnsemble.v1", "length": LENGTH},
    },
    default_score_weights={"humanness_macro_f": 1.0, "humanness_p": None, "humanness_r": None},
)
def make_humanness_textcat(
    nlp: Language, name: str, model: Model, threshold: float
) -> "HumannessTextcat":
    return HumannessTextcat(nlp, model, name, threshold)


class HumannessTextcat(TrainablePipe):
    """Sets the score and label in `doc._.humanness`. Until trained, it has the shipped weights."""

    def __init__(self, nlp: Language, model: Model, name: str, threshold: float) -> None:
        if not 0 <= threshold <= 1:
            raise AnthroError(f"{name}: threshold is {threshold}. Use a number from 0 to 1.")
        super().__init__(nlp.vocab, model, name)
        self.nlp = nlp
        # Not in `cfg`, where loading the weights would overwrite the caller's setting.
        self.threshold = threshold

    @property
    def labels(self) -> tuple[str, ...]:
        return (CATEGORY,)

    def predict(self, docs: Iterable[Doc]) -> Floats:
        must_follow(self.nlp, self, "token.dep")
        must_follow(self.nlp, self, "doc._.humanness_features")
        copies = [visible_copy(self.nlp, self, doc) for doc in docs]
        return self.predict_evidence([evidence_of(copy, reading_of(copy)) for copy in copies])

    def predict_evidence(self, turns: Sequence[Evidence]) -> Floats:
        self._require_weights()
        scores = self.model.predict(turns)
        attributes = [ATTRIBUTION in turn for turn in turns]
        return numpy.where(attributes, 1 - (1 - scores) * ATTRIBUTION_DOUBT, scores)

    def set_annotations(self, docs: Iterable[Doc], scores: Floats) -> None:
        shares_cats = self._may_share_cats()
        for doc, score in zip(docs, scores.tolist(), strict=True):
            if doc._.humanness_features is None:
                set_humanness_features(doc, *read_visible(doc, visible_copy(self.nlp, self, doc)))
            # Among a host's own categories, ours would change which is the top one.
            if not (shares_cats or is_copied(self.nlp, doc) or doc.cats.keys() - {CATEGORY}):
                doc.cats[CATEGORY] = score
            set_humanness_verdict(
                doc, score, HUMANIZED if score >= self.threshold else NOT_HUMANIZED
            )

    def _may_share_cats(self) -> bool:
        """In a host, a later component that does not say what it sets may set categories."""
        before, after = (
            [self.nlp.get_pipe_meta(name) for name in names] for names in neighbours(self.nlp, self)
        )
        if any("doc.cats" in meta.assigns for meta in (*before, *after)):
            return True
        is_unknown = any(not (meta.assigns or meta.retokenizes) for meta in after)
        return is_unknown and not self.nlp.meta["name"].startswith(META["name"])

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        """Start from no knowledge, if any example is labelled. `nlp.resume_training()` does not."""
        if any(CATEGORY in example.reference.cats for example in get_examples()):
            self.model.initialize()

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        """Learn from the examples that have a `HUMANIZED` category, and skip the others."""
        self._require_weights()
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        if labelled := _labelled(examples, "HumannessTextcat.update"):
            turns = [evidence_of(eg.predicted, reading_of(eg.predicted)) for eg in labelled]
            scores, backprop = self.model.begin_update(turns)
            loss, gradient = self.get_loss(labelled, scores)
            backprop(gradient)
            # `Language.update` passes False, and takes the step itself.
            if sgd:
                self.finish_update(sgd)
            losses[self.name] += loss
        return losses

    def get_loss(self, examples: Iterable[Example], scores: Floats) -> tuple[float, Any]:
        """The mean squared error, as spaCy's textcat reports, and the log loss's gradient."""
        errors = scores - numpy.array([eg.reference.cats[CATEGORY] for eg in examples], "float32")
        return float((errors**2).mean()), errors / len(errors)

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        labelled = _labelled(examples, "HumannessTextcat.score")
        if not labelled:
            return {"humanness_macro_f": None, "humanness_p": None, "humanness_r": None}
        gold = {i for i, eg in enumerate(labelled) if eg.reference.cats[CATEGORY] >= 0.5}
        scores = [(eg.predicted._.humanness or {}).get("score") or 0.0 for eg in labelled]
        found = {i for i, score in enumerate(scores) if score >= self.threshold}
        everything = set(range(len(labelled)))
        humanized, other = PRFScore(), PRFScore()
        humanized.score_set(found, gold)
        other.score_set(everything - found, everything - gold)
        return {
            "humanness_macro_f": (humanized.fscore + other.fscore) / 2,
            "humanness_p": humanized.precision,
            "humanness_r": humanized.recall,
        }

    # The model knows nothing of the vocabulary, which spaCy would store beside it.
    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        self._require_weights()
        super().to_disk(path, exclude=[*exclude, "vocab"])

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        return super().from_disk(path, exclude=[*exclude, "vocab"])

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        self._require_weights()
        return super().to_bytes(exclude=[*exclude, "vocab"])

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        return super().from_bytes(bytes_data, exclude=[*exclude, "vocab"])

    def _require_weights(self) -> None:
        with _LOADING:
            if all(self.model.has_param(name) for name in self.model.param_names):
                return
            if self.model.get_dim("length") != LENGTH:
                raise AnthroError(
                    f"{self.name} has no weights of this length. Call nlp.initialize() with "
                    "labelled examples and train it, or leave `model` out of its config."
                )
            self.from_disk(PIPELINE_DIR / "humanness_textcat")


def _labelled(examples: Iterable[Example], method: str) -> list[Example]:
    examples = list(examples)
    validate_examples(examples, method)
    labelled = [example for example in examples if CATEGORY in example.reference.cats]
    for example in labelled:
        if not 0 <= (value := example.reference.cats[CATEGORY]) <= 1:
            raise AnthroError(f"{CATEGORY} is {value} for {example.text[:40]!r}. Use 0 to 1.")
    return labelled
