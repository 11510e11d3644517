"""What the reader is trained to do on one window."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from ..schema import CATEGORIES, FORMS, LABELS, NOT_ANTHROPOMORPHIC
from .heads import FIRST_FORM, IMPOSSIBLE, INSIDE, OUTSIDE, Heads, Logits
from .labelled import Labelled
from .windows import Place, Window

TAG_WEIGHT = 0.5
CUE_WEIGHT = 0.5
CATEGORY_WEIGHT = 0.15
ANTECEDENT_WEIGHT = 0.2
LABEL_SMOOTHING = 0.02
_UNKNOWN = -100


class Lesson(NamedTuple):
    window: Window
    # All that are marked in the text, also those outside the window.
    mentions: Sequence[Labelled]
    # Only a completely marked text shows what is no mention, and what has no antecedent.
    complete: bool


def lesson_loss(heads: Heads, states: Tensor, lesson: Lesson) -> Tensor:
    """The summed loss. What is unmarked is not taught."""
    found = (
        (index, lesson.window.place(m.start, m.end)) for index, m in enumerate(lesson.mentions)
    )
    places = {index: place for index, place in found if place}
    loss = TAG_WEIGHT * _tag_loss(heads.tag(states), lesson, places)
    own = [row for row, place in enumerate(places.values()) if lesson.window.answers_for(place)]
    if not own:
        return loss
    logits = heads(states, list(places.values()))
    shown = [lesson.mentions[index] for index in places]
    shares = torch.tensor([shown[row].shares for row in own], device=states.device)
    loss = loss + cross_entropy(
        logits.label[own], shares, reduction="sum", label_smoothing=LABEL_SMOOTHING
    )
    loss = loss + _cue_loss(logits, lesson.window, {row: shown[row] for row in own})
    if lesson.complete:
        loss = loss + ANTECEDENT_WEIGHT * _antecedent_loss(logits, lesson.mentions, list(places))
    return loss


def _tag_loss(logits: Tensor, lesson: Lesson, places: dict[int, Place]) -> Tensor:
    allowed = torch.zeros(logits.shape, dtype=torch.bool)
    allowed[:, OUTSIDE if lesson.complete else slice(None)] = True
    for index, place in places.items():
        form = lesson.mentions[index].form
        allowed[place.start : place.end] = False
        allowed[place.start + 1 : place.end, INSIDE] = True
        opens = FIRST_FORM + FORMS.index(form) if form else slice(FIRST_FORM, None)
        allowed[place.start, opens] = True
    return _loss_of_any(logits, allowed)


def _cue_loss(logits: Logits, window: Window, mentions: dict[int, Labelled]) -> Tensor:
    is_cue, weight = torch.zeros(logits.cue.shape), torch.zeros(logits.cue.shape)
    category = torch.full((len(window.ids),), _UNKNOWN)
    for row, mention in mentions.items():
        if mention.cues or mention.shares[LABELS.index(NOT_ANTHROPOMORPHIC)] == 1:
            weight[row] = 1
        for start, end, name in mention.cues:
            inside = window.pieces_of(start, end)
            is_cue[row, inside] = 1
            # A long cue counts as much as a short one.
            weight[row, inside] = 2 / max(len(inside), 1)
            if name in CATEGORIES:
                category[inside[:3]] = CATEGORIES.index(name)
    device = logits.cue.device
    weight = weight.to(device) * (logits.cue > IMPOSSIBLE)
    cue = binary_cross_entropy_with_logits(logits.cue, is_cue.to(device), weight, reduction="sum")
    named = cross_entropy(logits.category, category.to(device), reduction="sum")
    return CUE_WEIGHT * cue + CATEGORY_WEIGHT * named


def _antecedent_loss(logits: Logits, mentions: Sequence[Labelled], shown: list[int]) -> Tensor:
    """Any earlier mention of the same AI is a right antecedent."""
    first: list[int] = []
    for index, mention in enumerate(mentions):
        first.append(index if mention.antecedent is None else first[mention.antecedent])
    referents = torch.tensor([first[index] for index in shown])
    allowed = (referents[:, None] == referents).tril(-1)
    allowed |= torch.diag(~allowed.any(dim=1))
    rows = [row for row, index in enumerate(shown) if mentions[index].form in FORMS[1:]]
    return _loss_of_any(logits.antecedent[rows], allowed[rows])


def _loss_of_any(logits: Tensor, allowed: Tensor) -> Tensor:
    """The negative log of the probability that each row gives to its allowed columns together."""
    right = logits.masked_fill(~allowed.to(logits.device), IMPOSSIBLE)
    return (logits.logsumexp(dim=1) - right.logsumexp(dim=1)).sum()
