"""Records in, results out, in the same order."""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future
from itertools import chain
from typing import Any, NamedTuple

from ..readers import Record
from .checkpoint import Checkpoint, batch_key
from .executors import Pool, finished, open_pool
from .fingerprint import model_digest
from .pieces import Piece, batches
from .settings import FAST_LANE, IN_PROCESS, Execution, Settings

_OFFSETS = ("start_char", "end_char", "sent_start_char", "sent_end_char")


class Result(NamedTuple):
    """A record with what the pipeline found. Offsets refer to `record.text`."""

    record: Record
    mentions: list[dict[str, Any]]  # As `doc._.anthro_score`; empty for the task "turns".
    humanness: dict[str, Any]  # As `doc._.humanness`; empty for the task "mentions".


def analyse(
    records: Iterable[Record],
    settings: Settings = FAST_LANE,
    execution: Execution = IN_PROCESS,
    checkpoint: Checkpoint | None = None,
    tell: Callable[[str], None] = lambda message: None,
) -> Generator[Result, None, None]:
    """One result for each record, streamed. Closing the generator ends the workers."""
    remaining = batches(records)
    # Read first, so that a bad input fails before any model is loaded.
    first = next(remaining, None)
    if first is None:
        return
    with open_pool(execution, tell) as pool:
        digest = None
        if checkpoint or execution != IN_PROCESS:
            digest = pool.submit(model_digest, settings).result()
        parts = []
        for piece, found in _scored(chain([first], remaining), settings, digest, pool, checkpoint):
            parts.append(_shifted(found, piece))
            if piece.end == len(piece.record.text):
                yield _joined(piece.record, parts, settings)
                parts = []


def _scored(
    work: Iterable[list[Piece]],
    settings: Settings,
    digest: str | None,
    pool: Pool,
    checkpoint: Checkpoint | None,
) -> Iterator[tuple[Piece, Any]]:
    # Each batch with its future, and the key to save it under if it is new.
    pending: deque[tuple[list[Piece], Future, bytes | None]] = deque()

    def oldest() -> Iterator[tuple[Piece, Any]]:
        batch, future, key = pending.popleft()
        results = future.result()
        if checkpoint and key:
            checkpoint.add(key, results)
        return zip(batch, results, strict=True)

    for batch in work:
        texts = [piece.text for piece in batch]
        key = batch_key(digest, settings, texts)
        if checkpoint and (saved := checkpoint.get(key)):
            pending.append((batch, finished(saved), None))
        else:
            pending.append((batch, pool.submit(pool.analyse, settings, texts, digest), key))
        while pending and (pending[0][1].done() or len(pending) >= pool.look_ahead()):
            yield from oldest()
    while pending:
        yield from oldest()


def _shifted(found: Any, piece: Piece) -> Any:
    """The same result with its offsets counted from the start of the record."""
    if piece.start and isinstance(found, list):
        return [_shifted(item, piece) for item in found]
    if piece.start and isinstance(found, dict):
        return {
            key: value + piece.start if key in _OFFSETS else _shifted(value, piece)
            for key, value in found.items()
        }
    return found


def _joined(record: Record, parts: list[Any], settings: Settings) -> Result:
    if settings.task == "mentions":
        return Result(record, [mention for part in parts for mention in part], {})
    strongest = max(parts, key=lambda part: part["score"] or 0)
    signals = [signal for part in parts for signal in part["signals"]]
    return Result(record, [], {**strongest, "signals": signals})
