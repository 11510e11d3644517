"""Keep a stream on disk, to go through it again in level memory."""

import pickle
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import Generic, Self, TypeVar

T = TypeVar("T")


class Spool(Generic[T]):
    """Its file has no name, so nobody else can open it and it ends with the process."""

    def __init__(self, folder: Path | None = None) -> None:
        self._file = TemporaryFile(dir=folder)  # noqa: SIM115
        self._length = self._end = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        # On a full disk, closing fails to write what is no longer wanted.
        with suppress(OSError):
            self._file.close()

    def add(self, item: T) -> int:
        """Returns the item's place. Add them all before reading any."""
        place = self._end
        self._end += self._file.write(pickle.dumps(item))
        self._length += 1
        return place

    def at(self, place: int) -> T:
        self._file.seek(place)
        return pickle.load(self._file)

    def keeping(self, items: Iterable[T]) -> Iterator[T]:
        """Pass the items on, adding each."""
        for item in items:
            self.add(item)
            yield item

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[T]:
        place = 0
        while place < self._end:
            item = self.at(place)
            place = self._file.tell()
            yield item
