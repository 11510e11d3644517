"""ChatGPT's export, in which a conversation is a tree."""

from typing import Any

from ..record import Row
from .messages import Message, Split, as_dict, text_of, without


def split(row: Row) -> Split | None:
    """Only the branch that the user ended on: edits and retries leave others behind."""
    mapping = row.get("mapping")
    if not isinstance(mapping, dict) or "current_node" not in row:
        return None
    current = row["current_node"]
    if not isinstance(current, str) or current not in mapping:
        current = next(reversed(mapping), None)
    branch: dict[str, Any] = {}
    while isinstance(current, str) and current in mapping and current not in branch:
        node = as_dict(mapping[current])
        branch[current] = as_dict(node.get("message"))
        current = node.get("parent")
    messages = [
        Message("role", as_dict(message.get("author")).get("role"), text_of(message["content"]))
        for message in reversed(branch.values())
        if _is_shown(message)
    ]
    return messages, without(row, "mapping", "current_node")


def _is_shown(message: Row) -> bool:
    return (
        as_dict(message.get("content")).get("content_type") in ("text", "multimodal_text")
        and message.get("recipient") in (None, "all")
        and not as_dict(message.get("metadata")).get("is_visually_hidden_from_conversation")
    )
