"""What the classifier's network is trained to do."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from ..schema import CATEGORIES, LABELS, NOT_ANTHROPOMORPHIC
from .network import Answers, Logits, Pieces

CUE_WEIGHT = 0.4
CATEGORY_WEIGHT = 0.25
LABEL_SMOOTHING = 0.03
# Low, so that the early heads hardly bend the layers that the last head relies on.
EARLY_WEIGHT = 0.12
_UNKNOWN = -100


class Truth(NamedTuple):
    """A mention's share of each label, and its cues as (start_char, end_char, category or '')."""

    shares: list[float]
    cues: list[tuple[int, int, str]]


def mention_loss(answers: Answers, rows: Sequence[Pieces], truths: Sequence[Truth]) -> Tensor:
    *early, last = (_head_loss(logits, rows, truths) for _, logits in answers)
    return last + EARLY_WEIGHT * sum(early)


def _head_loss(logits: Logits, rows: Sequence[Pieces], truths: Sequence[Truth]) -> Tensor:
    """The summed loss of labels, cue pieces and categories. What is unmarked is not taught."""
    is_cue = torch.zeros(logits.cue.shape)
    cue_weight = torch.zeros(logits.cue.shape)
    category = torch.full(logits.cue.shape, _UNKNOWN)
    for index, (row, truth) in enumerate(zip(rows, truths, strict=True)):
        if truth.cues or truth.shares[LABELS.index(NOT_ANTHROPOMORPHIC)] == 1:
            cue_weight[index, : len(row.ids)] = 1
        for start, end, name in truth.cues:
            inside = [i for i, at in enumerate(row.offsets) if at and at[0] < end and at[1] > start]
            is_cue[index, inside] = 1
            # A long cue counts as much as a short one.
            cue_weight[index, inside] = 2 / max(len(inside), 1)
            if name in CATEGORIES:
                category[index, inside[:3]] = CATEGORIES.index(name)
    device = logits.label.device
    shares = torch.tensor([truth.shares for truth in truths], device=device)
    label_loss = cross_entropy(
        logits.label, shares, reduction="sum", label_smoothing=LABEL_SMOOTHING
    )
    cue_loss = binary_cross_entropy_with_logits(
        logits.cue, is_cue.to(device), cue_weight.to(device), reduction="sum"
    )
    category_loss = cross_entropy(
        logits.category.transpose(1, 2), category.to(device), reduction="sum"
    )
    return label_loss + CUE_WEIGHT * cue_loss + CATEGORY_WEIGHT * category_loss
