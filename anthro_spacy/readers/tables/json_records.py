"""Finds the records in JSON, however deep an API or an export has wrapped them."""

# Word lists read better as one string.
# ruff: noqa: SIM905

from typing import Any

from ..bibliographies.works import is_work
from ..chats.logs import split_conversation
from ..chats.messages import as_dict, as_list, is_machinery, is_message
from ..columns import may_hold_text, names_text
from ..record import Broken, ReadOptions, Row

_WRAPPERS = frozenset(
    "results data records items works papers articles documents docs rows entries hits children "
    "posts resourcespans scopespans spans".split()
)
_ENVELOPES = _WRAPPERS | {"response", "message", "result"}
_MAX_ENVELOPES = 6


def rows_in(value: Any, options: ReadOptions) -> list[Row | Broken]:
    """The records inside a value that only holds records, or else the value itself."""
    if isinstance(value, Broken):
        return [value]
    items = _unwrapped(value, options, 0) or [value]
    return [_row(post) for item in items for post in _with_replies(item)]


def holds_records(name: str, first_item: Any, around: list[Row], options: ReadOptions) -> bool:
    """Whether a list, of which only the first item is known so far, is the file's records."""
    return (
        isinstance(first_item, dict)
        and name.lower() in (*_WRAPPERS, "conversations")
        and not any(_is_record(outer, options) for outer in around)
        and split_conversation({name: [first_item]})[0] is None
    )


def _with_replies(item: Any) -> list[Any]:
    """In a Reddit thread each comment holds its replies, and "more" stands for those not sent."""
    if not isinstance(item, dict) or item.keys() != {"kind", "data"}:
        return [item]
    if item["kind"] == "more":
        return []
    listing = as_dict(as_dict(item["data"]).get("replies"))
    replies = as_list(as_dict(listing.get("data")).get("children")) or []
    return [item, *(post for reply in replies for post in _with_replies(reply))]


def _row(value: Any) -> Row | Broken:
    if isinstance(value, dict):
        return value
    if isinstance(value, str):
        return {"text": value}
    if _is_conversation(value):
        return {"messages": value}
    return Broken("the record is neither an object nor a string.")


def _is_conversation(value: Any) -> bool:
    return isinstance(value, list) and any(is_message(v) or is_machinery(v) for v in value)


def _is_record(value: Any, options: ReadOptions) -> bool:
    return isinstance(value, dict) and (
        any(names_text(name, options) and _is_text(name, item) for name, item in value.items())
        or is_work(value)
        or is_machinery(value)
        or ("role" in value and ("parts" in value or "content" in value))
        or split_conversation(value)[0] is not None
    )


def _is_text(name: str, value: Any) -> bool:
    """An API's `message` may be its status, or hold its records."""
    if isinstance(value, list):
        return all(isinstance(item, str) for item in value)
    return not isinstance(value, dict) and (name != "message" or " " in str(value))


def _unwrapped(value: Any, options: ReadOptions, depth: int) -> list[Any]:
    """Empty if the value wraps no records."""
    if isinstance(value, list):
        is_list_of_records = all(isinstance(item, dict) for item in value)
        return value if is_list_of_records and not _is_conversation(value) else []
    if not isinstance(value, dict) or not value or depth > _MAX_ENVELOPES:
        return []
    if _is_record(value, options):
        return []
    if all(isinstance(item, dict) for item in value.values()):
        if all(_is_record(item, options) for item in value.values()):
            return [{"id": name, **item} for name, item in value.items()]
        # pandas writes a table column by column.
        index = next(iter(value.values())).keys()
        if "0" in index and all(column.keys() == index for column in value.values()):
            return [{name: column[row] for name, column in value.items()} for row in index]
    # What has an id is a record itself, and so is what --text-column points into.
    start = (options.text_column or "").partition(".")[0]
    if "id" in value or (start in value and start.lower() not in _ENVELOPES):
        return []
    has_own_text = any(may_hold_text(name, item) for name, item in value.items())
    records = []
    for name, inner in value.items():
        if isinstance(inner, dict) and (name.lower() in _ENVELOPES or not has_own_text):
            records += _unwrapped(inner, options, depth + 1)
        elif isinstance(inner, list) and inner and isinstance(inner[0], dict):
            is_wrapper = name.lower() in _WRAPPERS
            if is_wrapper or any(_is_record(item, options) for item in inner[:10]):
                records += [
                    r for item in inner for r in _unwrapped(item, options, depth + 1) or [item]
                ]
    return records
