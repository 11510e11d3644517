"""OpenTelemetry's spans and events for generative AI, whose attributes hold the messages."""

from typing import Any

from ..record import Row
from .messages import Split, as_dict, as_list, messages_in

_MESSAGES = ("gen_ai.input.messages", "gen_ai.output.messages")
_CONVERSATION = ("gen_ai.conversation.id", "session.id")
_TRACE = ("traceId", "trace_id")
_START = ("startTimeUnixNano", "start_time", "timestamp")


def split(row: Row) -> Split | None:
    attributes = _attributes(row)
    if not any(name in attributes for name in _MESSAGES):
        return None
    items = [item for name in _MESSAGES for item in as_list(attributes.get(name)) or []]
    trace = _first({**as_dict(row.get("context")), **row}, _TRACE)
    return messages_in(items), {
        "conversation_id": _first(attributes, _CONVERSATION) or trace,
        "id": row.get("id"),
        "timestamp": _first(row, _START),
        "model": attributes.get("gen_ai.request.model"),
    }


def plain_turn(row: Row) -> Row | None:
    """A trace has spans for tools and requests too."""
    is_span = "attributes" in row and ("spanId" in row or "span_id" in as_dict(row.get("context")))
    return None if is_span and not split(row) else row


def _attributes(row: Row) -> Row:
    attributes = row.get("attributes")
    if isinstance(attributes, list):
        return _decoded({"kvlistValue": {"values": attributes}})
    return {**row, **attributes} if isinstance(attributes, dict) else row


def _decoded(value: Any) -> Any:
    """OTLP wraps each value in an object that names its type."""
    kind, inner = next(iter(as_dict(value).items()), (None, None))
    items = as_list(as_dict(inner).get("values")) or []
    if kind == "kvlistValue":
        return {str(pair.get("key")): _decoded(pair.get("value")) for pair in map(as_dict, items)}
    return list(map(_decoded, items)) if kind == "arrayValue" else inner


def _first(row: Row, names: tuple[str, ...]) -> Any:
    return next(filter(None, map(row.get, names)), None)
