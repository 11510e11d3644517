"""The words by which chat logs say who is speaking. A personal name says nothing."""

import re
import unicodedata
from functools import lru_cache
from typing import Any

from ..values import label

USER = "user"
ASSISTANT = "assistant"
# System prompts, tool calls and their results: nobody's turn.
HIDDEN = "hidden"

_WORDS = {
    USER: "user human customer client visitor prompter usr guest caller you me inbound incoming",
    ASSISTANT: "assistant bot chatbot gpt chatgpt ai model agent llm wizard sys operator support "
    "outbound outgoing",
    HIDDEN: "system developer tool function observation ipython",
}
_ROLES = {word: role for role, words in _WORDS.items() for word in words.split()}
# "Support Bot" is a bot, and "guest_ab12" a user, whatever the rest is.
_LAST_WORDS = ("bot", "chatbot", "assistant", "gpt")
_FIRST_WORDS = ("user", "guest", "visitor", "customer", "gpt", "chatgpt", "bot", "agent")
# The labels of ShareGPT. With a capital, they are names.
_PRODUCTS = ("bard", "bing")
# Yes-or-no columns, with the role that yes means.
ROLE_FLAGS = {"isuser": USER, "ishuman": USER, "inbound": USER, "isbot": ASSISTANT}
_YES = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def name_of(value: Any) -> str:
    return unicodedata.normalize("NFKC", (label(value) or "")[:100]).strip()


def is_named_bot(name: str, bots: tuple[str, ...]) -> bool:
    return any(name.casefold() == name_of(bot).casefold() for bot in bots)


def role_of(value: Any, column: str, bots: tuple[str, ...] = ()) -> str | None:
    """USER, ASSISTANT or HIDDEN for 'Human', 'user_12' or 'SupportBot'; None for a name."""
    return _role_of(name_of(value), column, bots)


@lru_cache(maxsize=1024)
def _role_of(name: str, column: str, bots: tuple[str, ...]) -> str | None:
    lowered = name.casefold()
    if is_named_bot(name, bots) or (name in _PRODUCTS and column == "from"):
        return ASSISTANT
    if column in ROLE_FLAGS and lowered in _YES:
        return USER if _YES[lowered] == (ROLE_FLAGS[column] == USER) else ASSISTANT
    # Dialogue corpora call the bot "system", and their column for it "speaker".
    if lowered == "system" and column == "speaker":
        return ASSISTANT
    words = re.findall(r"[^\W\d_]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", name).casefold())
    # Ai is a given name too.
    if not words or name == "Ai":
        return None
    if words[-1] in _LAST_WORDS:
        return ASSISTANT
    if words[0] in ("tool", "function", "system") and len(words) > 1:
        return HIDDEN
    if all(word in _ROLES for word in words):
        return _ROLES[words[-1]]
    return _ROLES[words[0]] if words[0] in _FIRST_WORDS else None
