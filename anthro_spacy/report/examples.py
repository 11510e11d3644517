"""A bounded, repeatable sample of highlighted examples."""

import hashlib
import heapq
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from .highlight import Mark, Run, runs

# Characters shown on either side of the words that an example is about.
REACH = 300


class Example(NamedTuple):
    """`facets` maps a filter to this example's values for it."""

    record: int
    id: str
    runs: list[Run]
    facets: Mapping[str, Iterable[str]]
    score: float | None = None
    conversation: str | None = None


class Sample:
    """For each sort of example, those whose places hash lowest: a draw that ignores order."""

    def __init__(self, limits: Mapping[str, int]) -> None:
        self.limits = limits
        self.offered: Counter[str] = Counter()
        self._heaps: defaultdict[str, list[tuple[int, int, Example]]] = defaultdict(list)

    def offer(self, sort: str, place: tuple[int, ...], make: Callable[[], Example]) -> None:
        self.offered[sort] += 1
        heap = self._heaps[sort]
        rank = -int.from_bytes(hashlib.blake2b(repr(place).encode(), digest_size=8).digest())
        if len(heap) < self.limits[sort]:
            heapq.heappush(heap, (rank, self.offered[sort], make()))
        elif rank > heap[0][0]:
            heapq.heapreplace(heap, (rank, self.offered[sort], make()))

    def kept(self) -> dict[str, list[Example]]:
        """By sort, in the order of the draw, so that the first few are a fair sample too."""
        return {
            sort: [example for *_, example in sorted(self._heaps[sort], reverse=True)]
            for sort in self.limits
            if self.offered[sort]
        }


def excerpt(text: str, marks: Iterable[Mark], focus: int, offset: int = 0) -> list[Run]:
    """The highlighted text around `focus`. Offsets are as for `runs`."""
    start = max(min(focus - offset - REACH, len(text) - 2 * REACH), 0)
    end = start + 2 * REACH
    cut = [Run("…", [], [])]
    shown = runs(text[start:end], marks, offset + start)
    return [*cut * (start > 0), *shown, *cut * (end < len(text))]
