"""Keep something for each of many keys, in level memory."""

import pickle
import sqlite3
from collections.abc import Callable, Iterator
from typing import Generic, TypeVar

T = TypeVar("T")
_SAVE = "INSERT INTO kept VALUES (?, ?) ON CONFLICT (key) DO UPDATE SET value = excluded.value"


class Keyed(Generic[T]):
    """Like a defaultdict. Changes to a value last if they are made before the next look-up."""

    def __init__(self, make: Callable[[], T]) -> None:
        self._make = make
        self._open: tuple[str, T] | None = None
        # With no name, SQLite keeps a temporary database that moves to disk as it grows.
        self._database = sqlite3.connect("", check_same_thread=False)
        self._database.execute("CREATE TABLE kept (key UNIQUE, value)")

    def __getitem__(self, key: tuple[str | None, ...]) -> T:
        name = ascii(key)
        if self._open is None or self._open[0] != name:
            self._save()
            found = self._database.execute(
                "SELECT value FROM kept WHERE key = ?", [name]
            ).fetchone()
            self._open = name, pickle.loads(found[0]) if found else self._make()
        return self._open[1]

    def values(self) -> Iterator[T]:
        """In the order in which their keys first came."""
        self._save()
        rows = self._database.execute("SELECT value FROM kept ORDER BY rowid")
        return (pickle.loads(value) for (value,) in rows)

    def close(self) -> None:
        self._database.close()

    def _save(self) -> None:
        if self._open:
            self._database.execute(_SAVE, [self._open[0], pickle.dumps(self._open[1])])
