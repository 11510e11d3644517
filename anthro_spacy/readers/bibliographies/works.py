"""Works as OpenAlex, Crossref and arXiv give them, in any kind of table."""

import ast
import json
import re
from typing import Any

from ..record import Broken, Row

_INDEX = "abstract_inverted_index"
_POSITION = re.compile(r"\d{1,9}(?:\.0)?")


def is_work(row: Row) -> bool:
    return _INDEX in row or _is_crossref(row)


def plain_work(row: Row) -> Row | Broken:
    """A work with a plain abstract and date. Other rows pass unchanged."""
    if _INDEX in row:
        try:
            abstract = row.get("abstract") or _in_position_order(row[_INDEX])
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            return Broken(f"its {_INDEX} is damaged or cut short.")
        venue = _dig(row, "primary_location", "source", "display_name") or row.get("venue")
        row = {**row, _INDEX: {}, "abstract": abstract, "venue": venue}
        return {name: value for name, value in row.items() if not isinstance(value, dict)}
    if _is_crossref(row):
        # Most works have no abstract, and then no key for it.
        return {**row, "abstract": row.get("abstract")}
    if "versions" in row and "abstract" in row:
        # `update_date` moves with every change to the metadata; the first version dates the paper.
        row = {**row, "published": _dig(row, "versions", 0, "created")}
        if isinstance(row.get("title"), str):
            row["title"] = " ".join(row["title"].split())
    return row


def _is_crossref(row: Row) -> bool:
    return "DOI" in row and any(
        isinstance(row.get(name), dict) for name in ("issued", "indexed", "published", "created")
    )


def _in_position_order(index: Any) -> str | None:
    """The index is an object, Parquet's map, or a string as JSON or pandas writes an object."""
    if isinstance(index, bytes):
        index = index.decode()
    if isinstance(index, str):
        if index.strip().lower() in ("", "null", "none", "nan"):
            return None
        try:
            index = json.loads(index)
        except ValueError:
            index = ast.literal_eval(index[:1_000_000])
    if not isinstance(index, dict | list):
        return None
    index = dict(index)
    words = {
        int(float(position)): word
        for word, positions in dict(index.get("InvertedIndex") or index).items()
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
