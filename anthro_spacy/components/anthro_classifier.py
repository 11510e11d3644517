"""Our supervised scorer: labels each mention in its sentence, and picks its cues."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, Self

import srsly
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc, Span
from spacy.training import Example
from spacy.util import SimpleFrozenList
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer

from ..classifier import network
from ..classifier.labelled import label_shares
from ..classifier.loss import Truth, mention_loss
from ..classifier.verdicts import Calibration, PieceGuess, Prediction, judge
from ..encoder.runtime import batches_by_length, piece_budget, resolve_device, training_precision
from ..errors import AnthroError
from ..extensions import add_score, get_cues, get_mentions, set_cues
from ..schema import (
    ANTHROPOMORPHIC,
    CATEGORIES,
    CLASSIFIER,
    CUES_KEY,
    INCONCLUSIVE,
    LABELS,
    NOT_ANTHROPOMORPHIC,
)
from ..sentences import sentence_of, window_around

FORMAT_VERSION = 1
FILES = ("cfg.json", "encoder.json", "tokenizer.json", "weights.safetensors")
# More than the network reads, so this only bounds the cost of tokenizing.
CHARS_PER_PIECE = 8
DEFAULT_MODEL = {
    "@architectures": "anthro_spacy.MentionClassifier.v1",
    "name": "sentence-transformers/all-MiniLM-L6-v2",
    "max_pieces": 80,
}


@Language.factory(
    "anthro_classifier",
    default_config={"model": DEFAULT_MODEL, "batch_size": 64, "device": None},
    default_score_weights={"anthro_macro_f": 1.0},
)
def make_anthro_classifier(
    nlp: Language, name: str, model: Model, batch_size: int, device: str | None
) -> "AnthroClassifier":
    return AnthroClassifier(nlp.vocab, model, name, batch_size, device)


class AnthroClassifier(TrainablePipe):
    """Learns from `doc.spans["ai_entities"]`, where each span's label is the mention's."""

    def __init__(
        self, vocab: Vocab, model: Model, name: str, batch_size: int, device: str | None
    ) -> None:
        if batch_size < 1:
            raise AnthroError(f"{name}: batch_size is {batch_size}. Use 1 or more.")
        super().__init__(vocab, model, name)
        self.batch_size = batch_size
        self.device = device
        self.calibration = Calibration()

    @property
    def labels(self) -> tuple[str, ...]:
        return LABELS

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        if not network.has_weights(self.model):
            self.model.initialize()

    def predict(self, docs: Sequence[Doc]) -> list[Prediction]:
        """One prediction for each mention of each Doc, in order."""
        # Most mentions leave early, so a batch starts large to keep the later layers busy.
        budget = 3 * self._prepare()
        rows = self._pieces([get_mentions(doc) for doc in docs])
        predictions: dict[int, Prediction] = {}
        for indices in batches_by_length([len(row.ids) for row in rows], self.batch_size, budget):
            for within, logits in self.model.predict([rows[index] for index in indices]):
                answered = [indices[index] for index in within]
                found = _predictions(logits, [rows[index] for index in answered])
                predictions.update(zip(answered, found, strict=True))
        return [predictions[index] for index in range(len(rows))]

    def set_annotations(self, docs: Sequence[Doc], predictions: Sequence[Prediction]) -> None:
        remaining = iter(predictions)
        for doc in docs:
            cues = []
            for mention in get_mentions(doc):
                matched = get_cues(mention)
                score, label, chosen = judge(mention, next(remaining), matched, self.calibration)
                add_score(mention, CLASSIFIER, score, score, label)
                cues.append((mention, chosen))
            set_cues(doc, cues)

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
        losses.setdefault(self.name, 0.0)
        budget = self._prepare()
        mentions = [get_mentions(example.reference) for example in examples]
        rows = self._pieces(mentions)
        truths = [self._truth(mention) for in_doc in mentions for mention in in_doc]
        for indices in batches_by_length([len(row.ids) for row in rows], len(rows), 2 * budget):
            batch = [rows[index] for index in indices]
            with training_precision(resolve_device(self.device)):
                answers, backprop = self.model.begin_update(batch)
                loss = mention_loss(answers, batch, [truths[i] for i in indices]) / len(rows)
            backprop(loss)
            losses[self.name] += loss.item()
        if sgd is not None and rows:
            self.finish_update(sgd)
        return losses

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, float | None]:
        """Macro-F1 on the reference Docs' own mentions, leaving out the inconclusive ones."""
        docs = [example.reference for example in examples]
        labels = [mention.label_ for doc in docs for mention in get_mentions(doc)]
        pairs = [
            (label == ANTHROPOMORPHIC, self.calibration.score(prediction) >= 0.5)
            for label, prediction in zip(labels, self.predict(docs), strict=True)
            if label in LABELS and label != INCONCLUSIVE
        ]
        if not pairs:
            return {"anthro_macro_f": None}
        from sklearn.metrics import f1_score

        truth, called = zip(*pairs, strict=True)
        macro = f1_score(truth, called, labels=[False, True], average="macro", zero_division=0)
        return {"anthro_macro_f": macro}

    def _prepare(self) -> int:
        """Put the network on its device, and return how many word pieces a batch may hold."""
        if not network.has_weights(self.model):
            raise AnthroError(
                f"{self.name} has no weights. Add the trained components with "
                "anthro_spacy.add_to(nlp), or call nlp.initialize() to train your own."
            )
        device = resolve_device(self.device)
        modules = network.torch_modules(self.model)
        if modules["encoder"].device != device:
            modules.to(device)
        return piece_budget(device)

    def _pieces(self, mentions_by_doc: Iterable[list[Span]]) -> list[network.Pieces]:
        reach = CHARS_PER_PIECE * self.model.attrs["max_pieces"]
        rows = []
        for mentions in filter(None, mentions_by_doc):
            text = mentions[0].doc.text
            for mention in mentions:
                window = window_around(mention, sentence_of(mention), reach)
                gap = mention.start_char, mention.end_char
                rows.append(network.to_pieces(self.model, text, window, gap))
        return rows

    def _truth(self, mention: Span) -> Truth:
        if mention.label_ not in LABELS:
            raise AnthroError(
                f"{self.name}: the mention '{mention.text}' in '{sentence_of(mention).text[:80]}' "
                f"has the label '{mention.label_}'. Use one of: {', '.join(LABELS)}."
            )
        cues = () if mention.label_ == NOT_ANTHROPOMORPHIC else mention.doc.spans.get(CUES_KEY, ())
        marked = [(cue.start_char, cue.end_char, cue.label_) for cue in cues]
        return Truth(label_shares(mention), marked)

    def _dump(self) -> dict[str, bytes]:
        if not network.has_weights(self.model):
            return {}
        exit_above = self.model.attrs["exit_above"]
        cfg = {"format": FORMAT_VERSION, **self.calibration._asdict(), "exit_above": exit_above}
        cfg_file = srsly.json_dumps(cfg, indent=2).encode("utf8")
        return {"cfg.json": cfg_file, **network.dump_network(self.model)}

    def _load(self, files: dict[str, bytes]) -> Self:
        if not files:
            return self
        if missing := [name for name in FILES if name not in files]:
            raise AnthroError(f"{self.name}: the saved component lacks {', '.join(missing)}.")
        cfg: Any = srsly.json_loads(files["cfg.json"])
        if cfg["format"] > FORMAT_VERSION:
            raise AnthroError(f"{self.name} was saved by a later en_anthro. Upgrade to load it.")
        self.calibration = Calibration(
            cfg["slope"], cfg["intercept"], tuple(cfg["band"]), cfg["unconfirmed_from"]
        )
        self.model.attrs["exit_above"] = cfg["exit_above"]
        network.load_network(self.model, files)
        return self

    def to_bytes(self, *, exclude: Iterable[str] = SimpleFrozenList()) -> bytes:
        return srsly.msgpack_dumps(self._dump())

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = SimpleFrozenList()) -> Self:
        files: Any = srsly.msgpack_loads(data)
        return self._load(files)

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = SimpleFrozenList()) -> None:
        Path(path).mkdir(parents=True, exist_ok=True)
        for name, data in self._dump().items():
            Path(path, name).write_bytes(data)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = SimpleFrozenList()) -> Self:
        if not Path(path).is_dir():
            raise AnthroError(f"{self.name}: {path} is no folder, so it holds no weights.")
        present = [Path(path, name) for name in FILES if Path(path, name).is_file()]
        return self._load({file.name: file.read_bytes() for file in present})

    def __reduce__(self) -> tuple[Callable, tuple]:
        # The tokenizer loses its settings in a pickle, and int8 is a quarter the size.
        architecture = self.model.layers[0].attrs["name"], self.model.attrs["max_pieces"]
        settings = self.name, self.batch_size, self.device
        return _unpickle, (self.vocab, architecture, settings, self.to_bytes())


def _predictions(logits: network.Logits, rows: Sequence[network.Pieces]) -> Iterator[Prediction]:
    labels = logits.label.softmax(dim=1).tolist()
    cues, categories = logits.cue.sigmoid().tolist(), logits.category.argmax(dim=2).tolist()
    for row, label, cue, category in zip(rows, labels, cues, categories, strict=True):
        pieces = [
            PieceGuess(*offsets, cue[i], CATEGORIES[category[i]])
            for i, offsets in enumerate(row.offsets)
            if offsets
        ]
        yield Prediction(label[0], label[1], label[2], pieces)


def _unpickle(vocab: Vocab, architecture: tuple, settings: tuple, data: bytes) -> AnthroClassifier:
    model = network.build_mention_classifier(*architecture)
    return AnthroClassifier(vocab, model, *settings).from_bytes(data)
