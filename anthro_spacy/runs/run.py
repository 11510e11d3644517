"""Records in, results out, in the same order."""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future
from itertools import chain
from typing import Any

from ..readers import Record
from .checkpoint import Checkpoint, batch_key
from .pieces import Piece, batches
from .pools import Pool, finished, open_pool
from .settings import FAST_LANE, IN_PROCESS, Execution, Settings
from .tasks import Result, Task
from .worker import digest_for

_OFFSETS = ("start_char", "end_char", "sent_start_char", "sent_end_char")


def analyse(
    task: Task,
    records: Iterable[Record],
    settings: Settings = FAST_LANE,
    execution: Execution = IN_PROCESS,
    checkpoint: Checkpoint | None = None,
    tell: Callable[[str], None] = lambda message: None,
) -> Generator[Result, None, None]:
    """One result for each record, streamed. Closing the generator ends the workers."""
    version = settings.version
    remaining = batches(task.in_context(records))
    # Read first, so that a bad input fails before any model is loaded.
    first = next(remaining, None)
    if first is None:
        return
    with open_pool(execution, tell) as pool:
        parts = []
        for piece, found in _scored(task, chain([first], remaining), settings, pool, checkpoint):
            parts.append(shifted(found, piece))
            if piece.end == len(piece.record.text):
                yield Result(piece.record, None if found is None else task.joined(parts), version)
                parts = []


def _scored(
    task: Task,
    work: Iterable[list[Piece]],
    settings: Settings,
    pool: Pool,
    checkpoint: Checkpoint | None,
) -> Iterator[tuple[Piece, Any]]:
    digest = digest_for(settings)
    # Each batch with its future, and the key to save it under if it is new.
    pending: deque[tuple[list[Piece], Future, bytes | None]] = deque()

    def oldest() -> Iterator[tuple[Piece, Any]]:
        batch, future, key = pending.popleft()
        results = pool.wait(future) if key else future.result()
        if checkpoint and key:
            checkpoint.add(key, results)
        found = iter(results)
        return ((piece, next(found) if task.scores(piece.record) else None) for piece in batch)

    for batch in work:
        parcels = [task.parcel(piece) for piece in batch if task.scores(piece.record)]
        key = batch_key(digest, task.analysis, settings, parcels)
        if not parcels:
            pending.append((batch, finished([]), None))
        elif checkpoint and (saved := checkpoint.get(key)):
            pending.append((batch, finished(saved), None))
        else:
            pending.append((batch, pool.score(task, settings, parcels, digest), key))
        while pending and (pending[0][1].done() or len(pending) >= pool.look_ahead()):
            yield from oldest()
    while pending:
        yield from oldest()


def shifted(found: Any, piece: Piece) -> Any:
    """The same result with its offsets counted from the start of the record."""
    if piece.start and isinstance(found, list):
        return [shifted(item, piece) for item in found]
    if piece.start and isinstance(found, dict):
        return {
            key: value + piece.start if key in _OFFSETS else shifted(value, piece)
            for key, value in found.items()
        }
    return found
