"""Run a BERT or RoBERTa encoder, without the work that padding would waste."""

from collections.abc import Sequence
from itertools import accumulate, groupby
from typing import Any

import torch
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention

SUPPORTED_TYPES = ("bert", "roberta")


def plain_text_tokenizer(tokenizer: Any) -> Tokenizer:
    """A copy of the tokenizer that reads '[MASK]' or '<s>' in a text as ordinary characters."""
    plain = Tokenizer.from_str(tokenizer.backend_tokenizer.to_str())
    plain.encode_special_tokens = True
    plain.no_padding()
    plain.no_truncation()
    return plain


def encode(encoder: Any, rows: Sequence[Sequence[int]], at: Sequence[int] | None = None) -> Tensor:
    """The last hidden states of rows of word pieces, laid end to end.

    Rows of equal length should be adjacent. With `at`, the last layer runs for that one
    position of each row, and only those states are returned.
    """
    device = encoder.device
    runs = [list(run) for _, run in groupby(rows, key=len)]
    embedded = [encoder.embeddings(input_ids=torch.tensor(run, device=device)) for run in runs]
    hidden = torch.cat([states.flatten(0, 1) for states in embedded])
    counts = [len(run) for run in runs]
    lengths = [len(run[0]) for run in runs]
    *layers, last = encoder.encoder.layer
    for layer in layers:
        hidden = _run_layer(layer, hidden, hidden, counts, lengths, lengths)
    if at is None:
        return _run_layer(last, hidden, hidden, counts, lengths, lengths)
    starts = accumulate(map(len, rows[:-1]), initial=0)
    wanted = hidden[[start + position for start, position in zip(starts, at, strict=True)]]
    return _run_layer(last, wanted, hidden, counts, [1] * len(runs), lengths)


def _run_layer(
    layer: Any,
    wanted: Tensor,
    context: Tensor,
    counts: list[int],
    wanted_lengths: list[int],
    context_lengths: list[int],
) -> Tensor:
    attention = layer.attention.self

    def by_head(states: Tensor, lengths: list[int]) -> list[Tensor]:
        shapes = list(zip(counts, lengths, strict=True))
        parts = states.split([count * length for count, length in shapes])
        return [
            part.view(*shape, attention.num_attention_heads, -1).transpose(1, 2)
            for part, shape in zip(parts, shapes, strict=True)
        ]

    heads = map(
        scaled_dot_product_attention,
        by_head(attention.query(wanted), wanted_lengths),
        by_head(attention.key(context), context_lengths),
        by_head(attention.value(context), context_lengths),
    )
    mixed = torch.cat([part.transpose(1, 2).reshape(-1, wanted.shape[1]) for part in heads])
    attended = layer.attention.output(mixed, wanted)
    return layer.output(layer.intermediate(attended), attended)
