"""A masked language model that predicts at the mask alone."""

import threading
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import gelu, linear

from ..downloads import find_transformer
from ..encoder.layers import SUPPORTED_TYPES, encode_at, plain_text_tokenizer
from ..encoder.runtime import batches_by_length, fit_window, piece_budget
from ..errors import AnthroError

MAX_PIECES = 512


class MaskedLM:
    def __init__(self, name: str, device: torch.device) -> None:
        folder = find_transformer(name)
        try:
            network, self.tokenizer = _read_network(name, folder), _read_tokenizer(folder)
        except AnthroError:
            raise
        except Exception as error:  # A damaged tokenizer file raises a bare Exception.
            cause = str(error).strip().partition("\n")[0]
            raise AnthroError(f"The model in {folder} could not be read ({cause}).") from error
        self.name = name
        self.network = network.to(device).eval()
        self.vocabulary: dict[str, int] = self.tokenizer.get_vocab()
        self._plain = plain_text_tokenizer(self.tokenizer)
        self.max_pieces = min(MAX_PIECES, network.config.max_position_embeddings)

    def pieces(self, *parts: str) -> list[int]:
        """The word pieces of the parts, with a mask between each two."""
        ids: list[int] = []
        for part in parts:
            # RoBERTa's mask token swallows the white space before it.
            ids += self._plain.encode(part.rstrip(), add_special_tokens=False).ids
            ids.append(self.tokenizer.mask_token_id)
        return ids[:-1]

    def masked_row(self, before: list[int], after: list[int], spare: int = 0) -> list[int]:
        """The pieces around a mask, cut to the model's length less `spare`."""
        before, after = fit_window(before, after, self.max_pieces - spare - 1)
        return [*before, self.tokenizer.mask_token_id, *after]

    def logits(
        self, rows: Sequence[list[int]], batch_size: int, only: list[int] | None = None
    ) -> Iterator[tuple[list[int], Tensor]]:
        """Batches of (indices, logits at the first mask), for all ids or `only` some."""
        decoder = self.network.get_output_embeddings()
        chosen = slice(None) if only is None else only
        lengths = [len(row) for row in rows]
        mask_id = self.tokenizer.mask_token_id
        for indices in batches_by_length(lengths, batch_size, piece_budget(self.network.device)):
            batch = [rows[index] for index in indices]
            with torch.inference_mode():
                masks = [row.index(mask_id) for row in batch]
                states = encode_at(self.network.base_model, batch, masks)
                logits = linear(
                    self._transform(states), decoder.weight[chosen], decoder.bias[chosen]
                )
            yield indices, logits.cpu()

    def _transform(self, states: Tensor) -> Tensor:
        if self.network.config.model_type == "bert":
            return self.network.cls.predictions.transform(states)
        head = self.network.lm_head
        return head.layer_norm(gelu(head.dense(states)))


def _read_network(name: str, folder: Path) -> Any:
    from transformers import AutoConfig, AutoModelForMaskedLM
    from transformers.utils import logging

    kind = AutoConfig.from_pretrained(folder, trust_remote_code=False).model_type
    if kind not in SUPPORTED_TYPES:
        raise AnthroError(f"{name} is a {kind} model. Use a BERT or RoBERTa masked LM.")
    verbosity, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    # Otherwise it reports the pooler's weights, which no masked LM uses.
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        network, info = AutoModelForMaskedLM.from_pretrained(
            folder, use_safetensors=True, trust_remote_code=False, output_loading_info=True
        )
    finally:
        logging.set_verbosity(verbosity)
        if bars:
            logging.enable_progress_bar()
    if info["missing_keys"]:
        raise AnthroError(f"{name} has no trained masked-LM head. Use a model that has one.")
    return network


def _read_tokenizer(folder: Path) -> Any:
    from transformers import AutoTokenizer

    return AutoTokenizer.from_pretrained(folder, trust_remote_code=False)


_load_once = cache(MaskedLM)
# One lock for all models: transformers patches its own classes while it loads, and two loads at
# once leave them patched for good.
_LOADING = threading.Lock()


def load_masked_lm(name: str, device: torch.device) -> MaskedLM:
    """One copy a process, shared by every pipeline and thread, and never pickled."""
    with _LOADING:
        return _load_once(name, device)
