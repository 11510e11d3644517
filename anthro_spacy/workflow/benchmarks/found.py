"""Match what the pipeline found to a labelled span."""

from collections.abc import Sequence
from typing import Any

Mention = dict[str, Any]


def overlapping(mentions: Sequence[Mention], start: int, end: int) -> Mention | None:
    """The mention that covers most of the span, if any touches it."""

    def shared(mention: Mention) -> int:
        return min(end, mention["end_char"]) - max(start, mention["start_char"])

    return max((mention for mention in mentions if shared(mention) > 0), key=shared, default=None)


def is_positive(mention: Mention | None) -> bool:
    return mention is not None and mention["score"] >= 0.5
