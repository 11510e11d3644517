"""SillyTavern's logs: a header, then one turn a line. Of a reply's `swipes`, `mes` is the last."""

from ..record import Row
from .messages import as_dict
from .roles import ASSISTANT, USER

_HEADER = {"user_name", "character_name", "create_date", "chat_metadata"}


def plain_turn(row: Row) -> Row | None:
    if "mes" not in row:
        is_header = row.keys() <= _HEADER or row.keys() >= _HEADER - {"create_date"}
        return None if row and is_header else row
    if not row.keys() & {"is_user", "is_system", "send_date"}:
        return row
    extra = as_dict(row.get("extra"))
    # `is_system` also marks a real turn that the user has hidden from the model.
    is_notice = row.get("is_system") and (
        row.get("name") in ("System", "SillyTavern System", None) or extra.get("isSmallSys")
    )
    if is_notice or extra.get("type") in ("narrator", "comment"):
        return None
    return {
        "role": USER if row.get("is_user") in (True, "true") else ASSISTANT,
        "text": row["mes"],
        "name": row.get("name"),
        "send_date": row.get("send_date"),
    }
