"""'Human or bot?' 'The latter.' The network cannot tell which came first, and a rule can."""

import re

from .names import CLAIMS_HUMAN, DISCLOSES_AI

_ORDINAL = re.compile(
    r"\W*(?:\w+,? ){0,2}?(?:(?P<first>former|the first)|latter|the second)"
    r"(?: one| option)?(?:[.,!]|$)",
    re.IGNORECASE,
)
_HUMAN = r"\b(?:human|person|real|man|woman|guy|girl|staff)\b"
_MACHINE = r"\b(?:(?:ro|chat)?bot|ai|machine|computer|program|software|automated)\b"
_ORDERS = {
    re.compile(rf"{first}[^.?!]{{0,40}}\bor\b[^.?!]{{0,40}}{second}", re.IGNORECASE): answers
    for first, second, answers in [
        (_HUMAN, _MACHINE, (CLAIMS_HUMAN, DISCLOSES_AI)),
        (_MACHINE, _HUMAN, (DISCLOSES_AI, CLAIMS_HUMAN)),
    ]
}


def chosen_answer(question: str, reply: str) -> str | None:
    """The answer, if the reply opens by picking one of the question's two by its place."""
    if ordinal := _ORDINAL.match(reply):
        for order, (first, second) in _ORDERS.items():
            if order.search(question):
                return first if ordinal["first"] else second
    return None
