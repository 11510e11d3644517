"""Rasa's trackers, and the stream of events that its brokers write."""

import re

from ..record import Row
from .messages import Message, Split, as_dict, as_list

# What a button or a trigger sends in the user's name.
_PAYLOAD = re.compile(r"/\w+(?:@[\d.]+)?(?:\{.*\}|\(.*\))?|EXTERNAL: \w+", re.S)


def split(row: Row) -> Split | None:
    events = [as_dict(event) for event in as_list(row.get("events")) or []]
    if not any(map(_is_event, events)) and not ("events" in row and "latest_message" in row):
        return None
    messages = [
        Message("role", event["event"], event["text"]) for event in filter(_is_turn, events)
    ]
    conversation = row.get("conversation_id") or row.get("sender_id")
    first_time = next((event.get("timestamp") for event in events), None)
    return messages, {"conversation_id": conversation, "timestamp": first_time}


def plain_turn(row: Row) -> Row | None:
    if not _is_event(row) or not _is_rasas(row):
        return row
    if not _is_turn(row):
        return None
    about = {"conversation_id": row["sender_id"]} if "sender_id" in row else {}
    return {**about, "role": row["event"], "text": row["text"], "timestamp": row.get("timestamp")}


def _is_rasas(row: Row) -> bool:
    """A table of its own may have a column `event`, and its text under another name."""
    is_dated = isinstance(row.get("timestamp"), float)
    has_other_text = row.keys() & {"message", "content", "body", "utterance"}
    return (is_dated or "sender_id" in row or "parse_data" in row) and not has_other_text


def _is_event(item: Row) -> bool:
    """Other logs have an `event` too, but beside a text it is always `user` or `bot` here."""
    if not isinstance(item.get("event"), str) or "role" in item:
        return False
    if item["event"] in ("user", "bot"):
        return "text" in item
    is_known = re.fullmatch(
        r"action\w*|slot|reset_slots|session_\w+|restart|rewind|undo|followup|pause|resume|stack"
        r"|(?:cancel_)?reminder|active_loop|(?:flow|form|loop)\w*|user_featurization|entities",
        item["event"],
    )
    return bool(is_known) and not item.get("text")


def _is_turn(event: Row) -> bool:
    text = event.get("text")
    return (
        event.get("event") in ("user", "bot")
        and isinstance(text, str)
        and not _PAYLOAD.fullmatch(text)
    )
