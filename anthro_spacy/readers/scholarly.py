"""What bibliographic databases do to an abstract, undone."""

import re
from typing import Any

from .record import Row

_NO_ABSTRACT = re.compile(
    r"\[?(?:no abstract(?: is)?(?: available)?|abstract not available|n/?a|nan|null|none)\.?\]?",
    re.I,
)
_COPYRIGHT = re.compile(
    r"(?<=[.!?)\"”]) ?\(?(?:(?:Crown )?Copyright:? ?(?:©|\([cC]\)|(?=\d{4}))|©|\([cC]\) ?\d{4}\b)"
    r"| © ?\d{4}\b"
)
_COPYRIGHT_CHARS = 400
_POSITION = re.compile(r"\d{1,9}(?:\.0)?")


def clean_abstract(text: str) -> str:
    """One line, without the publisher's closing notice. Empty if it only says there is none."""
    text = " ".join(text.split())
    if _NO_ABSTRACT.fullmatch(text):
        return ""
    notice = _COPYRIGHT.search(text, max(0, len(text) - _COPYRIGHT_CHARS))
    return text[: notice.start()] if notice else text


def plain_work(row: Row) -> Row:
    """An OpenAlex or arXiv work with a plain abstract and date. Other rows pass unchanged."""
    if "abstract_inverted_index" in row:
        row = dict(row)
        index = row.pop("abstract_inverted_index")
        row["abstract"] = row.get("abstract") or _in_position_order(index)
        row["venue"] = _dig(row, "primary_location", "source", "display_name")
        return {name: value for name, value in row.items() if not isinstance(value, dict)}
    if "versions" in row and "abstract" in row:
        # `update_date` moves with every change to the metadata; the first version dates the paper.
        row = {**row, "published": _dig(row, "versions", 0, "created")}
        if isinstance(row.get("title"), str):
            row["title"] = " ".join(row["title"].split())
    return row


def _in_position_order(index: Any) -> str | None:
    if not isinstance(index, dict):
        return None
    words = {
        int(float(position)): word
        for word, positions in index.items()
        if isinstance(positions, list) and len(word) < 1000
        for position in positions
        if _POSITION.fullmatch(str(position))
    }
    return " ".join(words[position] for position in sorted(words))


def _dig(value: Any, *path: str | int) -> Any:
    try:
        for step in path:
            value = value[step]
    except (LookupError, TypeError):
        return None
    return value
