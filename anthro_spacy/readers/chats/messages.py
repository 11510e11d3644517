"""Lists of messages: OpenAI's, Gemini's, ShareGPT, LMSYS, WildChat and MultiWOZ differ in keys."""

# Word lists read better as one string.

import json
import re
from typing import Any, NamedTuple

from ..record import Row

_LISTS = "chat_messages messages conversation conversations turns dialogue dialog chat contents"
_ROLE_KEYS = ("role", "from", "sender", "speaker", "author")
_TEXT_KEYS = ("content", "text", "value", "utterance", "message", "parts")
_TEXT_PARTS = (None, "text", "input_text", "output_text", "audio_transcription", "refusal")
# The types of parts and items that are a model's work, and no turn of the conversation.
_MACHINERY = re.compile(
    r"reasoning|(?:redacted_)?thinking|item_reference|compaction|mcp_\w+|\w*tool_\w+"
    r"|\w+_call(?:_output|_response)?"
)


class Message(NamedTuple):
    role_key: str
    role: Any
    # Empty for a turn that holds only a picture, and None for one that is no text by design.
    text: str | None


# A row's messages, and the rest of the row.
Split = tuple[list[Message], Row]


def split(row: Row) -> Split | None:
    for name, value in row.items():
        if isinstance(value, list | str) and name.lower() in _LISTS.split():
            items = as_list(value)
            if items is not None and (not items or any(map(is_message, items))):
                return messages_in(items), without(row, name)
    return None


def plain_turn(row: Row) -> Row | None:
    """A row that is one message, with its parts as plain text. None if it is no turn."""
    if is_message(row.get("message")) and "role" in row["message"]:
        row = {**without(row, "message"), **row["message"]}
    if "role" not in row:
        return row
    if not row.get("tool_calls") and not any(
        isinstance(row.get(name), list | dict) for name in ("content", "parts")
    ):
        return row
    text = message_of(row).text
    return None if text is None else {**without(row, *_TEXT_KEYS), "content": text}


def messages_in(items: list[Any]) -> list[Message]:
    return [message_of(item) for item in items if is_message(item) or not is_machinery(item)]


def is_message(item: Any) -> bool:
    return isinstance(item, dict) and any(str(name).lower() in _ROLE_KEYS for name in item)


def is_machinery(part: Any) -> bool:
    return isinstance(part, dict) and bool(
        _MACHINERY.fullmatch(str(part.get("type"))[:60])
        or part.get("thought") is True
        or part.get("functionCall")
        or part.get("functionResponse")
    )


def as_list(value: Any) -> list[Any] | None:
    # A CSV cell, or a span's attribute, holds the list as JSON.
    if isinstance(value, str) and re.match(r"\s*\[\s*\{", value):
        try:
            value = json.loads(value)
        except (ValueError, RecursionError):
            return None
    return value if isinstance(value, list) else None


def as_dict(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def without(row: Row, *names: str) -> Row:
    return {name: value for name, value in row.items() if name not in names}


def message_of(item: Any) -> Message:
    if not is_message(item):
        return Message("role", None, "")
    item = {str(name).lower(): value for name, value in item.items()}
    role_key = next(name for name in _ROLE_KEYS if name in item)
    role = item[role_key]
    if isinstance(role, dict):
        role = role.get("role") or role.get("name")
    # Claude's `text` repeats `content`, with placeholders for the blocks that are no text.
    content = next((item[name] for name in _TEXT_KEYS if item.get(name)), None)
    text = text_of(content)
    if not text and (item.get("tool_calls") or any(map(is_machinery, as_list(content) or []))):
        return Message(role_key, role, None)
    if not text and isinstance(item.get("text"), str):
        text = item["text"]
    return Message(role_key, role, text)


def text_of(content: Any) -> str:
    if isinstance(content, dict):
        content = content.get("parts", [content])
    texts = []
    for part in content if isinstance(content, list) else [content]:
        if isinstance(part, dict) and part.get("type", part.get("content_type")) in _TEXT_PARTS:
            found = part.get("text") or part.get("content") or part.get("refusal")
            part = None if is_machinery(part) else found
        if isinstance(part, str) and part.strip():
            texts.append(part)
    return "\n".join(texts)
