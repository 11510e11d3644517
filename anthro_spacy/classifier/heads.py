"""What the reader computes from a window's states: mentions, labels, cues and antecedents."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import gelu

from ..schema import CATEGORIES, FORMS, LABELS
from .windows import Place

# A piece is outside any mention, continues one, or opens one of each form.
OUTSIDE, INSIDE, FIRST_FORM = 0, 1, 2
IMPOSSIBLE = -1e4
PAIR_WIDTH = 128
_DISTANCES = torch.tensor([-24, -12, -8, -5, -3, -2, -1, 0, 1, 2, 3, 4, 6, 9, 13, 25])
_MENTIONS_BACK = 8


class Logits(NamedTuple):
    """One row a mention, but for `category`, which has one a piece."""

    label: Tensor
    # One column a piece.
    cue: Tensor
    # One column a mention. A mention's own column stands for no antecedent.
    antecedent: Tensor
    category: Tensor


class Pairs(nn.Module):
    """Features for each pair of a state on the left and one on the right."""

    def __init__(self, width: int, relations: int) -> None:
        super().__init__()
        self.left = nn.Linear(width, 2 * PAIR_WIDTH)
        self.right = nn.Linear(width, 2 * PAIR_WIDTH)
        self.relation = nn.Embedding(relations, PAIR_WIDTH)
        nn.init.normal_(self.relation.weight, std=0.5)

    def forward(self, left: Tensor, right: Tensor, relations: Tensor) -> Tensor:
        own, query = self.left(left)[:, None].chunk(2, dim=2)
        other, key = self.right(right)[None].chunk(2, dim=2)
        return gelu(own + other + query * key + self.relation(relations))


class Heads(nn.Module):
    """With `whose_cue` and `label_from_pairs` at zero, this is format 1's last head."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.tag = nn.Linear(width, FIRST_FORM + len(FORMS))
        self.cue = nn.Linear(width, 1)
        self.category = nn.Linear(width, len(CATEGORIES))
        self.label = nn.Linear(2 * width, len(LABELS))
        self.cue_pairs = Pairs(width, len(_DISTANCES) + 1)
        self.whose_cue = nn.Linear(PAIR_WIDTH, 1, bias=False)
        self.label_from_pairs = nn.Linear(PAIR_WIDTH + 1, len(LABELS), bias=False)
        self.mention_pairs = Pairs(width, _MENTIONS_BACK + 1)
        self.antecedent = nn.Linear(PAIR_WIDTH, 1)
        nn.init.constant_(self.cue.bias, -3.0)
        nn.init.zeros_(self.whose_cue.weight)
        nn.init.zeros_(self.label_from_pairs.weight)

    def forward(self, states: Tensor, places: Sequence[Place]) -> Logits:
        device = states.device
        at = torch.arange(len(states), device=device)
        start, end, scope_start, scope_end = torch.tensor(places, device=device).T[:, :, None]
        is_own = ((at >= start) & (at < end)).float()
        mentions = is_own / is_own.sum(dim=1, keepdim=True) @ states
        distance = (at - start).clamp(max=0) + (at - end + 1).clamp(min=0)
        pairs = self.cue_pairs(mentions, states, torch.bucketize(distance, _DISTANCES.to(device)))
        cue = self.cue(states).T + self.whose_cue(pairs).squeeze(2)
        cue = cue.masked_fill((at < scope_start) | (at >= scope_end), IMPOSSIBLE)
        # The label is read from the mention and its likeliest cues.
        attention = cue.softmax(dim=1)
        strength = cue.logsumexp(dim=1, keepdim=True)
        evidence = torch.cat([(attention[:, None] @ pairs).squeeze(1), strength], dim=1)
        label = self.label(torch.cat([mentions, attention @ states], dim=1))
        label = label + self.label_from_pairs(evidence)
        return Logits(label, cue, self._antecedents(mentions), self.category(states))

    def _antecedents(self, mentions: Tensor) -> Tensor:
        order = torch.arange(len(mentions), device=mentions.device)
        back = order[:, None] - order
        pairs = self.mention_pairs(mentions, mentions, back.clamp(0, _MENTIONS_BACK))
        return self.antecedent(pairs).squeeze(2).masked_fill(back < 0, IMPOSSIBLE)
