"""The layouts of chat log. They come in any kind of table, so each is known by a row's keys."""

from ..record import Row
from . import chatgpt, claude, messages, opentelemetry, rasa, responses, sillytavern
from .messages import Message

_ONE_CONVERSATION_A_ROW = (chatgpt, claude, rasa, opentelemetry, messages, responses)
_ONE_TURN_A_ROW = (sillytavern, rasa, opentelemetry, messages)


def split_conversation(row: Row) -> tuple[list[Message] | None, Row]:
    """A row's messages in order, or None if it is no conversation, and the rest of the row."""
    for layout in _ONE_CONVERSATION_A_ROW:
        if found := layout.split(row):
            return found
    return None, row


def plain_turn(row: Row) -> Row | None:
    """The row with a plain role and text. None if it is a log's header, or an event but no turn."""
    for layout in _ONE_TURN_A_ROW:
        if (turn := layout.plain_turn(row)) is not row:
            return turn
    return row
