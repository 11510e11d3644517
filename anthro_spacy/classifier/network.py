"""The classifier's network: an encoder that reads a sentence with the mention's name hidden."""

from collections.abc import Callable, Sequence
from itertools import compress
from typing import Any, NamedTuple

import srsly
import torch
from spacy.util import registry
from thinc.api import Model, PyTorchShim
from tokenizers import Tokenizer
from torch import Tensor, nn

from ..encoder.layers import SUPPORTED_TYPES, embed, plain_text_tokenizer, run_layer, states_at
from ..encoder.runtime import fit_window
from ..encoder.weights import dump_weights, load_weights
from ..errors import AnthroError
from ..schema import CATEGORIES, LABELS, NOT_ANTHROPOMORPHIC

# Stands in for every mention, so that the wording decides and the name cannot.
PLACEHOLDER = "[ ai ]"
# A head after each of the first layers lets a mention that is clearly plain skip the rest.
EARLY_HEADS = 4
# No probability is above this, so that every mention runs through the whole network.
NEVER_EXIT = 1.0


class Pieces(NamedTuple):
    """One mention's input. Offsets are those of the text; None where a piece is not from it."""

    ids: list[int]
    offsets: list[tuple[int, int] | None]
    centre: int


class Logits(NamedTuple):
    """A batch's outputs: one row a mention, then padded to one column a word piece."""

    label: Tensor
    cue: Tensor
    category: Tensor


# For each head, the indices of the rows that it answers for, and its answers.
Answers = list[tuple[list[int], Logits]]


class Head(nn.Module):
    """Scores each piece as a cue, and labels the mention from itself and its likeliest cues."""

    PADDING = -1e4

    def __init__(self, width: int) -> None:
        super().__init__()
        self.cue = nn.Linear(width, 1)
        self.category = nn.Linear(width, len(CATEGORIES))
        self.label = nn.Linear(2 * width, len(LABELS))
        nn.init.constant_(self.cue.bias, -3.0)

    def forward(self, hidden: Tensor, rows: Sequence[Pieces]) -> Logits:
        lengths = [len(row.ids) for row in rows]
        mention = states_at(hidden, lengths, [row.centre for row in rows])
        is_piece = (torch.arange(max(lengths)) < torch.tensor(lengths)[:, None]).to(hidden.device)
        states = hidden.new_zeros(*is_piece.shape, hidden.shape[1]).index_put_((is_piece,), hidden)
        cue = self.cue(states).squeeze(2).masked_fill(~is_piece, self.PADDING)
        evidence = (cue.softmax(dim=1).unsqueeze(1) @ states).squeeze(1)
        return Logits(self.label(torch.cat([mention, evidence], dim=1)), cue, self.category(states))


@registry.architectures("anthro_spacy.MentionClassifier.v1")
def build_mention_classifier(name: str, max_pieces: int) -> Model:
    """`name` is the BERT or RoBERTa encoder that training starts from."""
    from spacy_transformers import TransformerModel
    from spacy_transformers.span_getters import get_doc_spans

    transformer = TransformerModel(name, get_doc_spans, {}, {})
    return Model(
        "mention_classifier",
        _forward,
        init=_init,
        layers=[transformer],
        attrs={"max_pieces": max_pieces, "exit_above": NEVER_EXIT},
    )


def _init(model: Model, X: Any = None, Y: Any = None) -> None:
    transformer: Any = model.layers[0]
    transformer.initialize()
    kind = transformer.transformer.config.model_type
    if kind not in SUPPORTED_TYPES:
        raise AnthroError(f"The classifier needs a BERT or RoBERTa encoder, not a {kind} one.")
    _attach_heads(model)


def _attach_heads(model: Model) -> None:
    transformer: Any = model.layers[0]
    encoder = transformer.transformer
    encoder.pooler = None
    # Frozen word embeddings halve the optimizer's work and keep unseen words in their places.
    encoder.get_input_embeddings().requires_grad_(False)
    depth = len(encoder.encoder.layer)
    depths = sorted({*range(1, min(EARLY_HEADS, depth) + 1), depth})
    heads = nn.ModuleDict({str(at): Head(encoder.config.hidden_size) for at in depths})
    model.shims[:] = [PyTorchShim(heads, device=encoder.device)]
    model.attrs["tokenizer"] = plain_text_tokenizer(transformer.tokenizer)


def has_weights(model: Model) -> bool:
    return bool(model.shims)


def torch_modules(model: Model) -> nn.ModuleDict:
    transformer: Any = model.layers[0]
    return nn.ModuleDict({"encoder": transformer.transformer, "heads": model.shims[0]._model})


def _forward(model: Model, rows: Sequence[Pieces], is_train: bool) -> tuple[Answers, Callable]:
    """In training every head answers for every row, and the last head comes last.

    The callback takes the loss, a torch scalar, and leaves the gradients for the optimizer.
    """
    modules: Any = torch_modules(model)
    encoder, heads = modules["encoder"], modules["heads"]
    if encoder.training != is_train:
        modules.train(is_train)
    answers: Answers = []
    active = list(range(len(rows)))
    with torch.set_grad_enabled(is_train):
        hidden = embed(encoder, [row.ids for row in rows])
        for depth, layer in enumerate(encoder.encoder.layer, 1):
            lengths = [len(rows[index].ids) for index in active]
            hidden = run_layer(layer, hidden, lengths)
            if str(depth) not in heads:
                continue
            logits = heads[str(depth)](hidden, [rows[index] for index in active])
            if is_train or depth == len(encoder.encoder.layer):
                answers.append((active, logits))
                continue
            plain = logits.label.softmax(dim=1)[:, LABELS.index(NOT_ANTHROPOMORPHIC)]
            settled = plain > model.attrs["exit_above"]
            done = list(compress(active, settled.tolist()))
            answers.append((done, Logits(*(part[settled] for part in logits))))
            active = list(compress(active, (~settled).tolist()))
            if not active:
                break
            hidden = torch.cat(list(compress(hidden.split(lengths), (~settled).tolist())))
    return answers, Tensor.backward


def to_pieces(model: Model, text: str, window: tuple[int, int], gap: tuple[int, int]) -> Pieces:
    """The `window` of the text, with the placeholder in the `gap`."""
    tokenizer: Tokenizer = model.attrs["tokenizer"]

    def split(start: int, end: int) -> list[tuple[int, tuple[int, int] | None]]:
        found = tokenizer.encode(text[start:end], add_special_tokens=False)
        offsets = [(start + first, start + last) for first, last in found.offsets]
        return list(zip(found.ids, offsets, strict=True))

    first, *placeholder, last = [(piece, None) for piece in tokenizer.encode(PLACEHOLDER).ids]
    room = model.attrs["max_pieces"] - len(placeholder) - 2
    before, after = fit_window(split(window[0], gap[0]), split(gap[1], window[1]), room)
    pieces = [first, *before, *placeholder, *after, last]
    centre = 1 + len(before) + len(placeholder) // 2
    return Pieces([piece for piece, _ in pieces], [offsets for _, offsets in pieces], centre)


def dump_network(model: Model) -> dict[str, bytes]:
    """The files that hold the whole network, so that loading needs no download."""
    modules = torch_modules(model)
    encoder: Any = modules["encoder"]
    config = encoder.config.to_dict()
    config.pop("_name_or_path", None)
    return {
        "encoder.json": srsly.json_dumps(config, indent=2).encode("utf8"),
        "tokenizer.json": model.attrs["tokenizer"].to_str().encode("utf8"),
        "weights.safetensors": dump_weights(modules.state_dict()),
    }


def load_network(model: Model, files: dict[str, bytes]) -> None:
    from spacy_transformers.data_classes import HFObjects
    from transformers import AutoConfig, AutoModel, PreTrainedTokenizerFast
    from transformers.initialization import no_init_weights

    config: Any = srsly.json_loads(files["encoder.json"])
    with no_init_weights():
        encoder = AutoModel.from_config(AutoConfig.for_model(**config))
    backend = Tokenizer.from_str(files["tokenizer.json"].decode("utf8"))
    transformer = model.layers[0]
    transformer.attrs["has_transformer"] = False
    objects = HFObjects(PreTrainedTokenizerFast(tokenizer_object=backend), encoder, None)
    transformer.attrs["set_transformer"](transformer, objects)
    _attach_heads(model)
    torch_modules(model).load_state_dict(load_weights(files["weights.safetensors"]), assign=True)
