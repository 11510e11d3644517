"""Run the network over texts, and read its answers back in characters."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from ..encoder.network import Network
from ..schema import CATEGORIES, FORMS
from .heads import FIRST_FORM, INSIDE, OUTSIDE
from .windows import Offsets, Place, Window

# Bounds the states held at once to 25 MB or so.
WINDOWS_AT_ONCE = 64
# No rule looks at a less likely cue.
LEAST_CUE = 0.002


class Found(NamedTuple):
    start_char: int
    end_char: int
    form: str
    probability: float


class PieceGuess(NamedTuple):
    start_char: int
    end_char: int
    cue_probability: float
    category: str


class Prediction(NamedTuple):
    """For one mention. `antecedent` is the index of an earlier one."""

    plain: float
    human: float
    unclear: float
    pieces: list[PieceGuess]
    antecedent: int | None = None
    # How likely its words are to refer to an AI at all.
    is_ai: float = 1.0


# For a mention of which the tokenizer keeps nothing, such as white space.
_UNREAD = Prediction(1.0, 0.0, 0.0, [])


class Reading(NamedTuple):
    """One text's windows, with their states."""

    network: Network
    windows: Sequence[Window]
    states: Sequence[Tensor]

    @torch.no_grad()
    def find(self, threshold: float) -> list[Found]:
        """The runs of pieces that are likelier than `threshold` to refer to an AI."""
        found: list[Found] = []
        for window, states in zip(self.windows, self.states, strict=True):
            tags = self.network.heads.tag(states).softmax(dim=1)
            chances = 1 - tags[:, OUTSIDE]
            previous = -2
            for index in (chances > threshold).nonzero().flatten().tolist():
                if (at := window.offsets[index]) is None or index < window.edges[0]:
                    continue
                opens, chance = tags[index, FIRST_FORM:], chances[index].item()
                if index == previous + 1 and tags[index, INSIDE] > opens.sum():
                    best = max(chance, found[-1].probability)
                    found[-1] = found[-1]._replace(end_char=at[1], probability=best)
                else:
                    found.append(Found(at[0], at[1], FORMS[int(opens.argmax())], chance))
                previous = index
        return found

    @torch.no_grad()
    def judge(self, mentions: Sequence[Offsets]) -> list[Prediction]:
        """`mentions` are in text order. Each is answered for by the window that it starts in."""
        predictions: dict[int, Prediction] = {}
        starts = [start for start, _ in mentions]
        for window, states in zip(self.windows, self.states, strict=True):
            first, last = window.reach
            near = range(max(bisect_right(starts, first) - 1, 0), bisect_right(starts, last))
            places = {i: place for i in near if (place := window.place(*mentions[i]))}
            if any(map(window.answers_for, places.values())):
                for index, prediction in self._judge_window(window, states, places):
                    predictions.setdefault(index, prediction)
        return [predictions.get(index, _UNREAD) for index in range(len(mentions))]

    def _judge_window(
        self, window: Window, states: Tensor, places: dict[int, Place]
    ) -> Iterator[tuple[int, Prediction]]:
        logits = self.network.heads(states, list(places.values()))
        indices = list(places)
        labels, antecedents = logits.label.softmax(dim=1).tolist(), logits.antecedent.argmax(dim=1)
        categories, cues = logits.category.argmax(dim=1).tolist(), logits.cue.sigmoid().tolist()
        for row, (index, place) in enumerate(places.items()):
            if window.answers_for(place):
                pieces = [
                    PieceGuess(*at, cues[row][i], CATEGORIES[categories[i]])
                    for i in range(place.scope_start, place.scope_end)
                    if (at := window.offsets[i]) and cues[row][i] > LEAST_CUE
                ]
                antecedent = indices[antecedents[row]]
                plain, human, unclear = labels[row]
                earlier = None if antecedent == index else antecedent
                yield index, Prediction(plain, human, unclear, pieces, earlier)


def read(network: Network, texts: Sequence[Sequence[Window]]) -> Iterator[Reading]:
    """A reading of each text's windows. Short texts share a pass of the encoder."""
    waiting: list[Sequence[Window]] = []
    for number, windows in enumerate(texts, 1):
        waiting.append(windows)
        if sum(map(len, waiting)) >= WINDOWS_AT_ONCE or number == len(texts):
            rows = [window.ids for windows in waiting for window in windows]
            states = iter(network.predict(rows) if rows else ())
            yield from (Reading(network, ws, [next(states) for _ in ws]) for ws in waiting)
            waiting = []
