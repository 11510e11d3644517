"""Records in, results out, in the same order."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from ..readers import Record
from .pieces import Piece, batches
from .settings import Execution, Settings
from .worker import analyse_texts

_OFFSETS = ("start_char", "end_char", "sent_start_char", "sent_end_char")


class Result(NamedTuple):
    """A record with what the pipeline found. Offsets refer to `record.text`."""

    record: Record
    mentions: list[dict[str, Any]]  # As `doc._.anthro_score`; empty for the task "turns".
    humanness: dict[str, Any]  # As `doc._.humanness`; empty for the task "mentions".


def analyse(
    records: Iterable[Record],
    settings: Settings = Settings(),
    execution: Execution = Execution(),
) -> Iterator[Result]:
    """One result for each record, streamed."""
    parts = []
    for batch in batches(records):
        for piece, found in zip(
            batch, analyse_texts(settings, [p.text for p in batch]), strict=True
        ):
            parts.append(_shifted(found, piece))
            if piece.end == len(piece.record.text):
                yield _joined(piece.record, parts, settings)
                parts = []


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
