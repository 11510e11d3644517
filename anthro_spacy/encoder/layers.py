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


def embed(encoder: Any, rows: Sequence[Sequence[int]]) -> Tensor:
    """The input states of rows of word pieces, laid end to end.

    Here and below, rows of equal length should be adjacent: each run of them is one block.
    """
    runs = [torch.tensor(list(run), device=encoder.device) for _, run in groupby(rows, key=len)]
    return torch.cat([encoder.embeddings(input_ids=run).flatten(0, 1) for run in runs])


def states_at(hidden: Tensor, lengths: Sequence[int], positions: Sequence[int]) -> Tensor:
    """The state at one position of each row."""
    starts = accumulate(lengths[:-1], initial=0)
    return hidden[[start + position for start, position in zip(starts, positions, strict=True)]]


def encode_at(encoder: Any, rows: Sequence[Sequence[int]], positions: Sequence[int]) -> Tensor:
    """The last hidden state at one position of each row. The last layer runs only there."""
    hidden, lengths = embed(encoder, rows), [len(row) for row in rows]
    *layers, last = encoder.encoder.layer
    for layer in layers:
        hidden = run_layer(layer, hidden, lengths)
    return run_layer(last, hidden, lengths, positions)


def run_layer(
    layer: Any, hidden: Tensor, lengths: Sequence[int], positions: Sequence[int] | None = None
) -> Tensor:
    """The next states of all word pieces, or of one position in each row."""
    attention = layer.attention.self
    blocks = [(len(list(run)), length) for length, run in groupby(lengths)]
    wanted, wanted_blocks = hidden, blocks
    if positions is not None:
        wanted = states_at(hidden, lengths, positions)
        wanted_blocks = [(count, 1) for count, _ in blocks]

    def by_head(states: Tensor, shapes: list[tuple[int, int]]) -> list[Tensor]:
        parts = states.float().split([count * length for count, length in shapes])
        return [
            part.view(*shape, attention.num_attention_heads, -1).transpose(1, 2)
            for part, shape in zip(parts, shapes, strict=True)
        ]

    heads = map(
        _attend,
        by_head(attention.query(wanted), wanted_blocks),
        by_head(attention.key(hidden), blocks),
        by_head(attention.value(hidden), blocks),
    )
    mixed = torch.cat([part.transpose(1, 2).reshape(-1, wanted.shape[1]) for part in heads])
    attended = layer.attention.output(mixed, wanted)
    widened = layer.intermediate.dense(attended)
    if layer.training:
        return layer.output(layer.intermediate.intermediate_act_fn(widened), attended)
    # Transposed, the activation passes oneDNN by, whose cache of each shape fragments the heap.
    return layer.output(layer.intermediate.intermediate_act_fn(widened.T).T, attended)


def _attend(query: Tensor, key: Tensor, value: Tensor) -> Tensor:
    # On rows this short, attention is slower in bfloat16.
    with torch.autocast(query.device.type, enabled=False):
        return scaled_dot_product_attention(query, key, value)
