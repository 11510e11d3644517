"""Finished batches, kept on disk so that a stopped run need not score them again.

The file is a header line, then one line a batch: key, checksum, results as JSON. The key is a
digest of the model, the settings and the texts, so whatever has changed is simply not found.
"""

import hashlib
import json
import zlib
from collections.abc import Callable
from dataclasses import astuple
from typing import Any, BinaryIO

from .settings import Settings

HEADER = b"anthro checkpoint 1\n"


def batch_key(model: str | None, settings: Settings, texts: list[str]) -> bytes:
    described = json.dumps([model, astuple(settings), texts])
    return hashlib.sha256(described.encode()).hexdigest().encode()


def _line(key: bytes, results: bytes) -> bytes:
    return b"%b %08x %b\n" % (key, zlib.crc32(key + results), results)


def _parts(line: bytes) -> tuple[bytes, bytes]:
    key, _, rest = line.partition(b" ")
    return key, rest.partition(b" ")[2].removesuffix(b"\n")


class Checkpoint:
    def __init__(self, file: BinaryIO, tell: Callable[[str], None]) -> None:
        """`file` is open for reading and appending."""
        self._file = file
        self._tell = tell
        self._told: set[str] = set()
        self._offsets: dict[bytes, int] = {}
        self._found = 0
        file.seek(0)
        header = file.readline()
        if header != HEADER:
            if not HEADER.startswith(header):
                tell("The saved work is in another version's format, so this run starts afresh.")
            file.truncate(0)
            file.write(HEADER)
            return
        offset = whole = len(header)
        for line in file:
            key, results = _parts(line)
            if line == _line(key, results):
                self._offsets[key] = offset
                whole = offset + len(line)
            offset += len(line)
        file.truncate(whole)

    def get(self, key: bytes) -> list[Any] | None:
        """The results that an earlier run saved under this key."""
        if key not in self._offsets:
            if self._found < len(self._offsets):
                self._tell_once(
                    "The input, model or settings differ from the stopped run's. "
                    "Whatever differs is scored afresh."
                )
            return None
        self._tell_once("Resuming: the work that a stopped run finished is not done again.")
        self._found += 1
        self._file.seek(self._offsets[key])
        return json.loads(_parts(self._file.readline())[1])

    def add(self, key: bytes, results: list[Any]) -> None:
        self._file.write(_line(key, json.dumps(results, separators=(",", ":")).encode()))
        self._file.flush()

    def _tell_once(self, message: str) -> None:
        if message not in self._told:
            self._told.add(message)
            self._tell(message)
