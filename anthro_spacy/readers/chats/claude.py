"""Claude's export, in which a conversation is a tree kept in a list."""

from ..record import Row
from .messages import Split, as_dict, as_list, messages_in, without

_PARENT = "parent_message_uuid"
_ROOT = "00000000-0000-4000-8000-000000000000"


def split(row: Row) -> Split | None:
    """Only the branch that the user ended on: edits and retries leave others behind."""
    items = [as_dict(item) for item in as_list(row.get("chat_messages")) or []]
    if not any(item.get(_PARENT) for item in items):
        return None
    places = {str(item.get("uuid")): index for index, item in enumerate(items)}
    parents = {str(item.get(_PARENT)) for item in items}
    leaves = [index for name, index in places.items() if name not in parents]
    newest = max(leaves or [0], key=lambda at: (str(items[at].get("created_at") or ""), at))
    at = places.get(str(row.get("current_leaf_message_uuid") or ""), newest)
    branch: dict[int, Row] = {}
    while at >= 0 and at not in branch:
        branch[at] = items[at]
        parent = items[at].get(_PARENT, "")
        if parent in (None, _ROOT, items[0].get(_PARENT)) and str(parent) not in places:
            break
        # Where a link is missing, the list's order stands in for it.
        at = places.get(str(parent), at - 1)
    return messages_in(list(reversed(branch.values()))), without(row, "chat_messages")
