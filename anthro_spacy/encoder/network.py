"""A Hugging Face encoder with a task's heads on top, as a Thinc model that saves itself whole."""

from collections.abc import Callable, Mapping, Sequence
from threading import Lock
from typing import Any

import numpy as np
import safetensors.torch
import srsly
import torch
from thinc.api import Model, PyTorchShim
from tokenizers import Tokenizer
from torch import Tensor, nn

from ..downloads import find_transformer
from . import int8
from .layers import plain_text_tokenizer
from .runtime import batches_by_length, piece_budget
from .weights import pack, round_to_int8, under, unpack

FILES = ("encoder.json", "tokenizer.json", "weights.safetensors")
Rows = Sequence[Sequence[int]]


class Network(Model):
    """Maps rows of word pieces to each row's states, to which the caller applies `heads`.

    It trains through spacy-transformers. `begin_update` gives the states, and a callback that
    takes the loss as a torch scalar. While `is_int8` holds, `predict` on a CPU takes the fast
    path, and the trainable encoder is not even built.
    """

    def __init__(self, source: str, make_heads: Callable[[int], nn.Module], **attrs: Any) -> None:
        super().__init__("anthro_network", _forward, init=_init, attrs=attrs)
        self.source = source
        self.device = torch.device("cpu")
        self.is_int8 = False
        self.tokenizer: Tokenizer
        self._make_heads = make_heads
        self._config: dict[str, Any] = {}
        self._packed: dict[str, Tensor] = {}
        self._fast: int8.Int8Encoder | None = None
        self._building = Lock()

    @property
    def has_weights(self) -> bool:
        return bool(self.shims)

    @property
    def heads(self) -> Any:
        return self.shims[0]._model

    def move_to(self, device: torch.device) -> None:
        if device != self.device:
            self.device = device
            self.heads.to(device)
            self._transformer().transformer.to(device)

    def round(self) -> None:
        """Round the encoder's weights, to a quarter of their size and for the fast path."""
        encoder = self._transformer().transformer
        round_to_int8(encoder)
        self._packed, self._fast = pack(encoder.state_dict()), None
        self.is_int8 = int8.can_run(self._config)

    def dump(self) -> dict[str, bytes]:
        """The content of FILES, so that loading needs no download."""
        encoder = self._packed or pack(self._transformer().transformer.state_dict())
        parts = {"encoder": encoder, "heads": pack(self.heads.state_dict())}
        weights = {f"{part}.{name}": w for part in parts for name, w in parts[part].items()}
        return {
            "encoder.json": srsly.json_dumps(self._config, indent=2).encode("utf8"),
            "tokenizer.json": self.tokenizer.to_str().encode("utf8"),
            "weights.safetensors": safetensors.torch.save(weights),
        }

    def load(self, files: Mapping[str, bytes], is_int8: bool, heads: str = "heads.") -> None:
        """`heads` is the prefix of their weights. Any that the file lacks stay as initialised."""
        weights = safetensors.torch.load(files["weights.safetensors"])
        self._config = dict(srsly.json_loads(files["encoder.json"]))
        self.tokenizer = Tokenizer.from_str(files["tokenizer.json"].decode("utf8"))
        self.tokenizer.encode_special_tokens = True
        self._packed, self._fast, self.is_int8 = under("encoder.", weights), None, is_int8
        self.layers.clear()
        self._attach_heads()
        self.heads.load_state_dict(self.heads.state_dict() | unpack(under(heads, weights)))

    def _attach_heads(self) -> None:
        self.device = torch.device("cpu")
        heads = self._make_heads(self.hidden_size).eval()
        self.shims[:] = [PyTorchShim(heads, device=self.device)]

    @property
    def hidden_size(self) -> int:
        return self._config["hidden_size"]

    def _fast_path(self) -> int8.Int8Encoder:
        with self._building:
            if self._fast is None:
                self._fast = int8.Int8Encoder(self._config, self._packed)
            return self._fast

    def _transformer(self) -> Any:
        """The layer of spacy-transformers, built from the loaded weights on first use."""
        with self._building:
            if not self.layers:
                self.layers.append(_restore(self._config, self._packed, self.tokenizer))
            return self.layers[0]


def _new_transformer(source: str) -> Any:
    from spacy_transformers import TransformerModel
    from spacy_transformers.span_getters import get_doc_spans

    return TransformerModel(source, get_doc_spans, {}, {})


def _trim(encoder: Any) -> None:
    if getattr(encoder, "pooler", None) is not None:
        encoder.pooler = None
    # Frozen word embeddings halve the optimizer's work and keep unseen words in their places.
    encoder.get_input_embeddings().requires_grad_(False)


def _init(model: Any, X: Any = None, Y: Any = None) -> None:
    transformer = _new_transformer(str(find_transformer(model.source)))
    transformer.initialize()
    encoder = transformer.transformer.cpu()
    _trim(encoder)
    config = encoder.config.to_dict() | {"hidden_size": transformer.get_dim("nO")}
    config.pop("_name_or_path", None)
    model._config, model._packed, model.is_int8 = config, {}, False
    model.tokenizer = plain_text_tokenizer(transformer.tokenizer)
    model.layers[:] = [transformer]
    model._attach_heads()


def _restore(config: Mapping[str, Any], packed: Mapping[str, Tensor], tokenizer: Tokenizer) -> Any:
    from spacy_transformers.data_classes import HFObjects
    from transformers import AutoConfig, AutoModel, PreTrainedTokenizerFast
    from transformers.initialization import no_init_weights

    with no_init_weights():
        encoder = AutoModel.from_config(AutoConfig.for_model(**config))
    _trim(encoder)
    encoder.load_state_dict(unpack(packed))
    transformer = _new_transformer("")
    objects = HFObjects(PreTrainedTokenizerFast(tokenizer_object=tokenizer), encoder, None)
    transformer.attrs["set_transformer"](transformer, objects)
    return transformer


def _forward(model: Any, rows: Rows, is_train: bool) -> tuple[list[Tensor], Callable]:
    if model.heads.training != is_train:
        model.heads.train(is_train)
    if is_train:
        return _begin_update(model, rows)
    if model.is_int8 and model.device.type == "cpu":
        return model._fast_path()(rows), _no_backprop
    states: dict[int, Tensor] = {}
    lengths = [len(row) for row in rows]
    encoder = model._transformer().transformer.eval()
    for indices in batches_by_length(lengths, len(rows), piece_budget(model.device)):
        batch = _padded([rows[index] for index in indices], model._config)
        # Not the layer's own `predict`, which turns dropout back on under other threads.
        with torch.no_grad():
            ids, mask = (torch.from_numpy(x).to(model.device) for x in batch)
            padded = encoder(input_ids=ids, attention_mask=mask).last_hidden_state
        states.update((index, padded[at, : lengths[index]]) for at, index in enumerate(indices))
    return [states[index] for index in range(len(rows))], _no_backprop


def _begin_update(model: Any, rows: Rows) -> tuple[list[Tensor], Callable]:
    from spacy_transformers.data_classes import WordpieceBatch
    from transformers.modeling_outputs import BaseModelOutput

    transformer = model._transformer()
    # The weights are about to leave their integer grid.
    model._packed, model._fast, model.is_int8 = {}, None, False
    ids, mask = _padded(rows, model._config)
    batch = WordpieceBatch([[] for _ in rows], ids, mask, [len(row) for row in rows], None)
    output, backprop_encoder = transformer.layers[0].begin_update(batch)
    padded = output.last_hidden_state.detach().float().requires_grad_()

    def backprop(loss: Tensor) -> None:
        loss.backward()
        backprop_encoder(BaseModelOutput(last_hidden_state=padded.grad))

    return [states[: len(row)] for states, row in zip(padded, rows, strict=True)], backprop


def _padded(rows: Rows, config: Mapping[str, Any]) -> tuple[Any, Any]:
    lengths = np.array([len(row) for row in rows])
    mask = np.arange(lengths.max()) < lengths[:, None]
    ids = np.full(mask.shape, config.get("pad_token_id") or 0)
    ids[mask] = np.concatenate(rows)
    return ids, mask.astype(ids.dtype)


def _no_backprop(loss: Tensor) -> None:
    raise ValueError("Call begin_update to train.")
