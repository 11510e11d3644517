"""The many names that chat logs give to who is speaking."""

import re
import unicodedata
from typing import Any

from ..values import label

USER = "user"
ASSISTANT = "assistant"
# System prompts, tool calls and their results: nobody's turn.
HIDDEN = "hidden"

_WORDS = {
    USER: "user human customer client visitor prompter usr guest caller you me inbound incoming",
    ASSISTANT: "assistant bot chatbot gpt chatgpt ai model agent claude bard gemini bing copilot "
    "llm wizard sys operator support outbound outgoing",
    HIDDEN: "system developer tool function observation ipython",
}
_ROLES = {word: role for role, words in _WORDS.items() for word in words.split()}
# Yes-or-no columns, with the role that yes means.
ROLE_FLAGS = {"isuser": USER, "ishuman": USER, "inbound": USER, "isbot": ASSISTANT}
_YES = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def role_of(value: Any, column: str) -> str | None:
    """USER, ASSISTANT or HIDDEN for 'Human', 'user_12' or 'SupportBot'; None if unknown."""
    name = unicodedata.normalize("NFKC", (label(value) or "")[:100]).casefold()
    if column in ROLE_FLAGS and name in _YES:
        return USER if _YES[name] == (ROLE_FLAGS[column] == USER) else ASSISTANT
    # Dialogue corpora call the bot "system", and their column for it "speaker".
    if name == "system" and column == "speaker":
        return ASSISTANT
    for word in reversed(re.findall("[a-z]+", name)):
        if role := _ROLES.get(word, ASSISTANT if word.endswith("bot") else None):
            return role
    return None
