"""The passage reader: finds what refers to an AI, scores each mention, and picks its cues."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from threading import Lock
from typing import Any, Self

import srsly
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import Model, Optimizer

from ..about import PIPELINE_DIR, __version__, version_of
from ..annotations import (
    add_score,
    get_cues,
    has_given_mentions,
    ruler_settings,
    served_before_classifier,
    set_cues,
    set_mentions,
)
from ..classifier import saving
from ..classifier.cue_choice import choose_cues
from ..classifier.labelled import is_complete
from ..classifier.reader import Judged, build_mention_classifier, finds_any, read_docs
from ..classifier.scoring import SPANS, score_examples
from ..classifier.training import learn_from
from ..classifier.verdicts import Calibration
from ..cues import describe_cue
from ..cues.matching import refined
from ..encoder.network import Network
from ..encoder.runtime import resolve_device, safe_after_fork
from ..errors import AnthroError
from ..schema import CLASSIFIER, ENTITIES_KEY, FORMS, LABELS, NOT_ANTHROPOMORPHIC
from ._order import (
    SERVE_MENTIONS,
    is_copied,
    must_follow,
    must_precede,
    out_of_order,
    require_mentions,
)

FACTORY = "anthro_classifier"
ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
_LOADING = Lock()


@Language.factory(
    FACTORY,
    default_config={
        "model": {"@architectures": "anthro_spacy.MentionClassifier.v1", "name": ENCODER},
        "batch_size": 64,
        "device": None,
        "forms": list(FORMS),
        "band": None,
        "mention_threshold": None,
    },
    assigns=["doc.spans", "doc._.anthro_score", "doc._.anthro_entities", "span._.anthro_score"],
    default_score_weights={
        "anthro_macro_f": 0.7,
        f"{SPANS}_f": 0.3,
        **dict.fromkeys((f"{SPANS}_p", f"{SPANS}_r", f"{SPANS}_per_type")),
    },
)
def make_anthro_classifier(
    nlp: Language,
    name: str,
    model: Model,
    batch_size: int,
    device: str | None,
    forms: list[str],
    band: list[float] | None,
    mention_threshold: float | None,
) -> "AnthroClassifier":
    if batch_size < 1:
        raise AnthroError(f"{name}: batch_size is {batch_size}. Use 1 or more.")
    if not forms or not set(forms) <= set(FORMS):
        raise AnthroError(f"{name}: forms is {forms!r}. List one or more of: {', '.join(FORMS)}.")
    if band is not None and not (len(band) == 2 and 0 <= band[0] <= band[1] <= 1):
        raise AnthroError(f"{name}: band is {band!r}. Give a low and a high score, from 0 to 1.")
    if mention_threshold is not None and not 0 < mention_threshold <= 1:
        raise AnthroError(f"{name}: mention_threshold is {mention_threshold}. Use up to 1, over 0.")
    given = {"band": band and tuple(band), "mention_threshold": mention_threshold}
    overrides = {key: value for key, value in given.items() if value is not None}
    return AnthroClassifier(nlp, model, name, batch_size, device, tuple(forms), overrides)


class AnthroClassifier(TrainablePipe):
    """Learns from `doc.spans["ai_entities"]`. Until given weights, it has the shipped ones."""

    model: Network

    def __init__(
        self,
        nlp: Language,
        model: Model,
        name: str,
        batch_size: int,
        device: str | None,
        forms: tuple[str, ...],
        overrides: dict[str, Any],
    ) -> None:
        super().__init__(nlp.vocab, model, name)
        self.nlp = nlp
        self.batch_size = batch_size
        self.device = device
        self.forms = forms
        self.overrides = overrides
        # As saved with the weights.
        self.calibration = Calibration()
        # What `doc._.anthro_version` gives. Weights that are not ours add a local part.
        self.version = __version__

    @property
    def labels(self) -> tuple[str, ...]:
        return LABELS

    @property
    def thresholds(self) -> Calibration:
        return self.calibration._replace(**self.overrides)

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        """Start from the plain encoder, if there are mentions to learn from and no weights."""
        if self.model.has_weights:
            return
        docs = [eg.reference for eg in get_examples() if ENTITIES_KEY in eg.reference.spans]
        if docs or self.model.source != ENCODER:
            self.model.initialize()
            self.model.attrs["reads_passages"] = any(map(is_complete, docs))

    def predict(self, docs: Sequence[Doc]) -> list[Judged]:
        """Each Doc's mentions, with what the network says of each."""
        with safe_after_fork():
            network = self._network()
            must_follow(self.nlp, self, "token.dep")
            if network.attrs["reads_passages"]:
                must_precede(self.nlp, self, SERVE_MENTIONS)
                for doc in docs:
                    if is_copied(self.nlp, doc) and (early := served_before_classifier(doc)):
                        raise out_of_order(self.name, early)
            else:
                for doc in docs:
                    require_mentions(doc, self.name)
            threshold, size = self.thresholds.mention_threshold, self.batch_size
            batches = (docs[start : start + size] for start in range(0, len(docs), size))
            return [judged for batch in batches for judged in read_docs(network, batch, threshold)]

    def finds_any(self, texts: Sequence[str]) -> list[bool]:
        """Whether each text, in which the ruler has no term, holds a mention. Needs no parse."""
        with safe_after_fork():
            return finds_any(self._network(), texts, self.thresholds.mention_threshold)

    def set_annotations(self, docs: Sequence[Doc], predictions: Sequence[Judged]) -> None:
        thresholds = self.thresholds
        for doc, judged in zip(docs, predictions, strict=True):
            scores = [thresholds.score(prediction) for _, prediction in judged]
            labels = list(map(thresholds.label, scores))
            marked = [i for i, label in enumerate(labels) if label != NOT_ANTHROPOMORPHIC]
            spans = [mention.span for mention, _ in judged]
            chosen = choose_cues([spans[i] for i in marked], [judged[i][1].pieces for i in marked])
            cues = dict(zip(marked, chosen, strict=True))
            is_given = has_given_mentions(doc)
            kept = [i for i, (m, _) in enumerate(judged) if is_given or m.form in self.forms]
            if self.model.attrs["reads_passages"] or len(kept) < len(judged):
                set_mentions(doc, [judged[i][0] for i in kept], ruler_settings(doc))
            described = []
            for i in kept:
                add_score(spans[i], CLASSIFIER, scores[i], scores[i], labels[i])
                own = [describe_cue(spans[i], *cue) for cue in cues.get(i, ())]
                # In a pipeline saved with format 1, the matcher has already run.
                described.append((spans[i], refined(own, get_cues(spans[i]))))
            set_cues(doc, described)
            doc._.anthro_version = self.version

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        """Learn from the reference Docs. Dropout is the encoder's own, so `drop` is unused."""
        losses = {} if losses is None else losses
        loss = learn_from(self._network(), [example.reference for example in examples])
        self.version = f"{__version__}+unsaved"
        losses[self.name] = losses.get(self.name, 0.0) + loss
        # `Language.update` passes False, and takes the step itself.
        if sgd:
            self.finish_update(sgd)
        return losses

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        return score_examples(examples)

    def _network(self) -> Network:
        with _LOADING:
            if not self.model.has_weights and self.model.source == ENCODER:
                self.from_disk(PIPELINE_DIR / FACTORY)
            if not self.model.has_weights:
                raise AnthroError(
                    f"{self.name} has no weights for {self.model.source}. Call nlp.initialize() "
                    "and train it, or leave `model` out of its config to get the shipped weights."
                )
            self.model.move_to(resolve_device(self.device))
        return self.model

    def _dump(self) -> dict[str, bytes]:
        if not self.model.has_weights and self.model.source != ENCODER:
            return {}
        return saving.dump(self._network(), self.calibration)

    def _load(self, files: dict[str, bytes], model_name: str = "") -> Self:
        if files:
            self.calibration = saving.load(self.name, self.model, files)
            self.version = version_of(model_name, files)
        return self

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return srsly.msgpack_dumps(self._dump())

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        files: Any = srsly.msgpack_loads(data)
        return self._load(files)

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(parents=True, exist_ok=True)
        for name, data in self._dump().items():
            Path(path, name).write_bytes(data)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        if not Path(path).is_dir():
            raise AnthroError(f"{self.name}: {path} is no folder, so it holds no weights.")
        present = [Path(path, name) for name in saving.FILES if Path(path, name).is_file()]
        files = {file.name: file.read_bytes() for file in present}
        return self._load(files, Path(path).resolve().parent.name)

    def __reduce__(self) -> tuple:
        # Neither the tokenizer's settings nor the fast path survive a pickle.
        architecture = self.model.source, self.model.attrs["configured_pieces"]
        return _unpickle, (self.vocab, architecture, self.name, self.to_bytes()), vars(self)

    def __setstate__(self, state: dict[str, Any]) -> None:
        for name, value in state.items():
            setattr(self, name, value)


def _unpickle(vocab: Any, architecture: tuple, name: str, data: bytes) -> AnthroClassifier:
    classifier = AnthroClassifier.__new__(AnthroClassifier)
    TrainablePipe.__init__(classifier, vocab, build_mention_classifier(*architecture), name)
    return classifier.from_bytes(data)
