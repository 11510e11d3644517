"""Chat logs that nest a conversation's messages in one row.

ChatGPT's export is a tree. Claude's export, OpenAI messages, ShareGPT, LMSYS, WildChat and
MultiWOZ are lists that differ only in their keys.
"""

# Word lists read better as one string.
# ruff: noqa: SIM905

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

from ..record import Row

_LISTS = "chat_messages messages conversation conversations turns dialogue dialog chat".split()
_ROLE_KEYS = ("role", "from", "sender", "speaker", "author")
_TEXT_KEYS = ("content", "text", "value", "utterance", "message")
_TEXT_PARTS = (None, "text", "input_text", "output_text", "audio_transcription")


class Message(NamedTuple):
    role_key: str
    role: Any
    # Empty for a turn that holds only a picture, and None for one that is no text by design.
    text: str | None


def messages_of(row: Row) -> list[Message] | None:
    """A row's messages in order, or None if the row is no conversation."""
    lowered = {name.lower(): value for name, value in row.items()}
    if isinstance(lowered.get("mapping"), dict) and "current_node" in lowered:
        return list(_chatgpt(lowered["mapping"], lowered["current_node"]))
    for name in _LISTS:
        items = _as_list(lowered.get(name))
        if items is not None and (not items or any(map(is_message, items))):
            return [_message(item) for item in items]
    return None


def holds_messages(name: str, value: Any) -> bool:
    if name.lower() in _LISTS:
        return _as_list(value) is not None
    return name.lower() in ("mapping", "current_node")


def is_message(item: Any) -> bool:
    return isinstance(item, dict) and any(str(name).lower() in _ROLE_KEYS for name in item)


def _as_list(value: Any) -> list[Any] | None:
    # A CSV cell holds the list as JSON.
    if isinstance(value, str) and value.startswith("[{"):
        try:
            value = json.loads(value)
        except (ValueError, RecursionError):
            return None
    return value if isinstance(value, list) else None


def _message(item: Any) -> Message:
    if not is_message(item):
        return Message("role", None, "")
    item = {str(name).lower(): value for name, value in item.items()}
    role_key = next(name for name in _ROLE_KEYS if name in item)
    role = item[role_key]
    # Claude's `text` repeats `content`, with placeholders for the blocks that are no text.
    content = next((item[name] for name in (*_TEXT_KEYS, "parts") if item.get(name)), None)
    text = _text(content)
    if not text and (item.get("tool_calls") or _is_tool_traffic(content)):
        return Message(role_key, role, None)
    if not text and isinstance(item.get("text"), str):
        text = item["text"]
    return Message(role_key, role.get("role") if isinstance(role, dict) else role, text)


def _is_tool_traffic(content: Any) -> bool:
    return isinstance(content, list) and any(
        isinstance(part, dict) and part.get("type") in ("tool_use", "tool_result", "thinking")
        for part in content
    )


def _text(content: Any) -> str:
    if isinstance(content, dict):
        content = content.get("parts", [content])
    texts = []
    for part in content if isinstance(content, list) else [content]:
        if isinstance(part, dict) and part.get("type", part.get("content_type")) in _TEXT_PARTS:
            part = part.get("text")
        if isinstance(part, str) and part.strip():
            texts.append(part)
    return "\n".join(texts)


def _chatgpt(mapping: dict[str, Any], current: Any) -> Iterator[Message]:
    """Only the branch that the user ended on: edits and retries leave others behind."""
    if not isinstance(current, str) or current not in mapping:
        current = next(reversed(mapping), None)
    branch: dict[str, Any] = {}
    while isinstance(current, str) and current in mapping and current not in branch:
        node = _dict(mapping[current])
        branch[current] = _dict(node.get("message"))
        current = node.get("parent")
    for message in reversed(branch.values()):
        content = _dict(message.get("content"))
        if (
            content.get("content_type") in ("text", "multimodal_text")
            and message.get("recipient") in (None, "all")
            and not _dict(message.get("metadata")).get("is_visually_hidden_from_conversation")
        ):
            yield Message("role", _dict(message.get("author")).get("role"), _text(content))


def _dict(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}
