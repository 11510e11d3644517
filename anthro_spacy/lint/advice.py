"""What to write about instead, where no wording is safe."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

from spacy.tokens import Span

from .findings import PRONOUN
from .rewriting.grammar import is_done_by


def general_advice(cue: Span, mention: Span, structure: str | None, category: str | None) -> str:
    advice = _data()
    kind = PRONOUN if category == PRONOUN else _kind(cue, mention, structure)
    instead = advice["categories"].get(category, advice["any_category"])
    return advice["kinds"].get(kind, "{instead}").format(instead=instead)


def _kind(cue: Span, mention: Span, structure: str | None) -> str | None:
    word = cue.root
    if structure in ("comparison", "role"):
        return structure
    if word.dep_ in ("amod", "advmod"):
        return "modifier"
    return "undergoes" if structure == "verb_object" and not is_done_by(word, mention) else None


@cache
def _data() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("advice.toml").read_text("utf8"))
