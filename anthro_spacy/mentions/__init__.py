"""The rules that find AI mentions. Importing this does not import spaCy."""

from collections.abc import Iterable

from ..typography import PlainText
from .context import MOST_FOR_PHRASE, Context
from .definitions import defined_by, without_redefined
from .lexicon import Kind
from .terms import find_terms


def may_hold_mention(text: str, extra_terms: Iterable[str] = ()) -> bool:
    """False only if `ai_entity_ruler` would find nothing in the text, so it needs no parse.

    This is the ruler's own search and scoring, with the parse assumed to be in each term's favour.
    """
    text = PlainText(text).text
    hits = without_redefined(find_terms(text, tuple(extra_terms)), text)
    if any(hit.group.is_certain for hit in hits):
        return True
    context = Context(text, hits)
    return any(
        context.score(hit) + MOST_FOR_PHRASE > 0
        for hit in hits
        if hit.group.kind != Kind.HEAD or defined_by(hit, text)
    )
