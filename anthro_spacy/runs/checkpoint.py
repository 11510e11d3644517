"""Finished batches, kept on disk so that a stopped run need not score them again.

A batch's key is a digest of the model, the settings and the texts, so whatever has changed is
simply not found.
"""

import hashlib
import json
import sqlite3
import zlib
from collections.abc import Callable
from dataclasses import astuple
from pathlib import Path
from typing import Any

from .settings import Settings


def batch_key(model: str, analysis: str, settings: Settings, parcels: list[Any]) -> bytes:
    described = json.dumps([model, analysis, astuple(settings), parcels])
    return hashlib.sha256(described.encode()).digest()


class Checkpoint:
    def __init__(self, path: Path, tell: Callable[[str], None]) -> None:
        self._path = path
        self._tell = tell
        self._told: set[str] = set()
        self._found = 0
        self._database = self._connect()
        try:
            if self._database.execute("PRAGMA integrity_check").fetchone() != ("ok",):
                self._start_afresh()
        except (sqlite3.DatabaseError, UnicodeDecodeError):
            self._start_afresh()
        # That outlives the process, and what a power cut damages is only scored again.
        self._database.execute("PRAGMA synchronous = OFF")
        self._database.execute("CREATE TABLE IF NOT EXISTS batches (key PRIMARY KEY, results)")
        [self._earlier] = self._database.execute("SELECT count(*) FROM batches").fetchone()
        self.has_work = bool(self._earlier)

    def get(self, key: bytes) -> list[Any] | None:
        """The results that an earlier run saved under this key."""
        if not self._earlier:
            return None
        saved = self._database.execute("SELECT results FROM batches WHERE key = ?", [key])
        try:
            results = json.loads(zlib.decompress(saved.fetchone()[0]))
        except (TypeError, zlib.error):
            if self._found < self._earlier:
                self._tell_once(
                    "The input, model or settings differ from the stopped run's. "
                    "Whatever differs is scored afresh."
                )
            return None
        self._tell_once("Resuming: the work that a stopped run finished is not done again.")
        self._found += 1
        return results

    def add(self, key: bytes, results: list[Any]) -> None:
        packed = zlib.compress(json.dumps(results).encode(), 1)
        self._database.execute("REPLACE INTO batches VALUES (?, ?)", [key, packed])
        self.has_work = True

    def close(self) -> None:
        self._database.close()

    def _connect(self) -> sqlite3.Connection:
        self._path.touch(mode=0o600)
        return sqlite3.connect(self._path, isolation_level=None)

    def _start_afresh(self) -> None:
        self._tell("The saved work is damaged, so this run starts afresh.")
        self.close()
        self._path.unlink()
        self._database = self._connect()

    def _tell_once(self, message: str) -> None:
        if message not in self._told:
            self._told.add(message)
            self._tell(message)
