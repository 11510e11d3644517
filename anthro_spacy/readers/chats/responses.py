"""OpenAI's Responses API: `input` and `output` items, of which only some are messages."""

from typing import Any

from ..record import Row
from .messages import Split, as_dict, as_list, messages_in, without

_LISTS = ("input", "input_items", "items", "output")


def split(row: Row) -> Split | None:
    call = row
    if "request" in row or "response" in row:
        call = {**as_dict(row.get("request")), **as_dict(row.get("response")), **row}
    lists = {name: items for name in _LISTS if (items := as_list(call.get(name)))}
    is_response = call.get("object") == "response" and "output" in lists
    if not is_response and not any(_is_turn(item) for items in lists.values() for item in items):
        return None
    for name, role in (("input", "user"), ("output", "assistant")):
        if name not in lists and isinstance(call.get(name), str):
            lists[name] = [{"role": role, "content": call[name]}]
    rest = without(call, *_LISTS, "request", "response", "instructions", "output_text", "text")
    items = [item for name in _LISTS for item in lists.get(name, [])]
    return messages_in(items), rest


def _is_turn(item: Any) -> bool:
    return "role" in as_dict(item) and ("content" in item or "parts" in item)
