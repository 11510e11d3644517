"""Decide whether a user's turn treats the bot as a person."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, Self

import numpy
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.scorer import PRFScore
from spacy.tokens import Doc
from spacy.training import Example, validate_examples, validate_get_examples
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer

from ..errors import AnthroError
from ..extensions import set_humanness_features, set_humanness_verdict
from ..turns.evidence import evidence_of
from ..turns.features import ATTRIBUTION, CATEGORY, HUMANIZED, NOT_HUMANIZED, reading_of
from ..turns.model import Evidence, Floats

# An attribution makes a turn humanized whatever its style, unless the signal is a false one.
ATTRIBUTION_DOUBT = 0.2


@Language.factory(
    "humanness_textcat",
    assigns=["doc.cats", "doc._.humanness"],
    default_config={
        "threshold": 0.5,
        "model": {"@architectures": "anthro_spacy.TurnEnsemble.v1", "length": 2**17},
    },
    default_score_weights={"humanness_macro_f": 1.0, "humanness_p": None, "humanness_r": None},
)
def make_humanness_textcat(
    nlp: Language, name: str, model: Model, threshold: float
) -> "HumannessTextcat":
    return HumannessTextcat(nlp.vocab, model, name, threshold)


class HumannessTextcat(TrainablePipe):
    """Sets `doc.cats["HUMANIZED"]`, and the score and label in `doc._.humanness`."""

    def __init__(self, vocab: Vocab, model: Model, name: str, threshold: float) -> None:
        if not 0 <= threshold <= 1:
            raise AnthroError(f"{name}: threshold is {threshold}. Use a number from 0 to 1.")
        super().__init__(vocab, model, name)
        # Not in `cfg`, where loading the weights would overwrite the caller's setting.
        self.threshold = threshold

    @property
    def labels(self) -> tuple[str, ...]:
        return (CATEGORY,)

    def predict(self, docs: Iterable[Doc]) -> Floats:
        return self.predict_evidence([evidence_of(doc, reading_of(doc)) for doc in docs])

    def predict_evidence(self, turns: Sequence[Evidence]) -> Floats:
        self._require_weights()
        scores = self.model.predict(turns)
        attributes = [ATTRIBUTION in turn for turn in turns]
        return numpy.where(attributes, 1 - (1 - scores) * ATTRIBUTION_DOUBT, scores)

    def set_annotations(self, docs: Iterable[Doc], scores: Floats) -> None:
        for doc, score in zip(docs, scores.tolist(), strict=True):
            if doc._.humanness_features is None:
                set_humanness_features(doc, *reading_of(doc))
            doc.cats[CATEGORY] = score
            set_humanness_verdict(
                doc, score, HUMANIZED if score >= self.threshold else NOT_HUMANIZED
            )

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        """Start from no knowledge. To keep the trained weights, use `nlp.resume_training()`."""
        validate_get_examples(get_examples, "HumannessTextcat.initialize")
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
        scores = [eg.predicted.cats.get(CATEGORY, 0.0) for eg in labelled]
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
        super().to_disk(path, exclude=[*exclude, "vocab"])

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        return super().from_disk(path, exclude=[*exclude, "vocab"])

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return super().to_bytes(exclude=[*exclude, "vocab"])

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        return super().from_bytes(bytes_data, exclude=[*exclude, "vocab"])

    def _require_weights(self) -> None:
        if not all(self.model.has_param(name) for name in self.model.param_names):
            raise AnthroError(
                f"{self.name} has no weights. Add the trained components with "
                "anthro_spacy.add_to(nlp), or call nlp.initialize() and train it."
            )


def _labelled(examples: Iterable[Example], method: str) -> list[Example]:
    examples = list(examples)
    validate_examples(examples, method)
    labelled = [example for example in examples if CATEGORY in example.reference.cats]
    for example in labelled:
        if not 0 <= (value := example.reference.cats[CATEGORY]) <= 1:
            raise AnthroError(f"{CATEGORY} is {value} for {example.text[:40]!r}. Use 0 to 1.")
    return labelled
