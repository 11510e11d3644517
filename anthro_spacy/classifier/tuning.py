"""Fit the reader to a user's few hundred yes-or-no answers.

Only the heads that label and pick cues move. So each text is encoded once, the same mentions are
found as before, and the fast path still applies.
"""

import math
import random
from collections.abc import Iterator, Sequence
from importlib.resources import files
from typing import NamedTuple

import torch
from spacy.tokens import Doc
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, kl_div, softplus

from ..encoder.network import Network
from .heads import Heads
from .reader import readings_of
from .verdicts import Calibration
from .windows import Offsets, Place

EPOCHS = 12
BATCH = 8
LEARN_RATE = 4e-4
# How far beyond the edge of the label a score is pushed, in log odds.
MARGIN = 1.0
ANCHOR_WEIGHT = 1.0
_MOVING = ("cue", "label", "whose_cue", "label_from_pairs", "cue_pairs")


class Answered(NamedTuple):
    """Whether any of these mentions of a scored Doc is human, and by which words if known."""

    doc: Doc
    mentions: Sequence[Offsets]
    yes: bool
    cue: Offsets | None = None


class _Seen(NamedTuple):
    """One window: its states, and its mentions with their labels before tuning."""

    states: Tensor
    places: list[Place]
    before: Tensor
    # The rows of `places` that the answer is about, and the pieces of its cue.
    asked: list[int]
    cue: list[int]


def anchor_texts() -> list[str]:
    """General sentences, on which tuning holds the reader to what it said before."""
    return files(__package__).joinpath("anchors.txt").read_text("utf8").splitlines()


def tune(
    network: Network, thresholds: Calibration, answers: Sequence[Answered], anchors: Sequence[Doc]
) -> None:
    heads: Heads = network.heads
    lessons = [(list(_windows(network, answer)), answer.yes) for answer in answers]
    general = [seen for doc in anchors for seen in _windows(network, Answered(doc, (), False))]
    moving = [weights for name in _MOVING for weights in getattr(heads, name).parameters()]
    optimizer = torch.optim.Adam(moving, LEARN_RATE)
    order = random.Random(0)
    for _ in range(EPOCHS):
        order.shuffle(lessons)
        for start in range(0, len(lessons), BATCH):
            losses = [
                _answer_loss(heads, thresholds, *one) for one in lessons[start : start + BATCH]
            ]
            for seen in order.sample(general, min(BATCH, len(general))):
                losses.append(
                    ANCHOR_WEIGHT * _drift(heads(seen.states, seen.places).label, seen).sum()
                )
            torch.stack(losses).sum().backward()
            optimizer.step()
            heads.zero_grad()


@torch.no_grad()
def _windows(network: Network, answer: Answered) -> Iterator[_Seen]:
    for reading, mentions in readings_of(network, answer.doc):
        for window, states in zip(reading.windows, reading.states, strict=True):
            shown = {at: place for at in mentions if (place := window.place(*at))}
            asked = [
                row
                for row, (at, place) in enumerate(shown.items())
                if at in answer.mentions and window.answers_for(place)
            ]
            if asked or (shown and not answer.mentions):
                places = list(shown.values())
                before = network.heads(states, places).label.log_softmax(dim=1)
                cue = window.pieces_of(*answer.cue) if answer.cue else []
                yield _Seen(states, places, before, asked, cue)


def _answer_loss(heads: Heads, thresholds: Calibration, windows: list[_Seen], yes: bool) -> Tensor:
    """'No' holds for every mention. 'Yes' is taught to the one that is likeliest to deserve it."""
    logits = [heads(seen.states, seen.places) for seen in windows]
    labels = torch.cat([out.label[seen.asked] for out, seen in zip(logits, windows, strict=True)])
    plain, human, unclear = labels.softmax(dim=1).T
    odds = ((human + unclear / 2 + 1e-9) / (plain + unclear / 2 + 1e-9)).log()
    edge = min(max(thresholds.band[1], 0.01), 0.99)
    beyond = thresholds.slope * odds + thresholds.intercept - math.log(edge / (1 - edge))
    if not yes:
        return softplus(beyond.max() + MARGIN)
    loss = softplus(MARGIN - beyond.max())
    drifts = torch.cat(
        [_drift(out.label, s)[s.asked] for out, s in zip(logits, windows, strict=True)]
    )
    loss = loss + ANCHOR_WEIGHT * (drifts.sum() - drifts[beyond.argmax()]) / len(drifts)
    for out, seen in zip(logits, windows, strict=True):
        if seen.cue:
            likeliest = out.cue[seen.asked][:, seen.cue].max()
            loss = loss + binary_cross_entropy_with_logits(likeliest, torch.ones_like(likeliest))
    return loss


def _drift(label: Tensor, seen: _Seen) -> Tensor:
    """For each mention, how far its label has moved."""
    return kl_div(label.log_softmax(dim=1), seen.before, reduction="none", log_target=True).sum(1)
