"""Refuse an order of components that would give empty results."""

from collections.abc import Collection
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from ..errors import AnthroError
from ..schema import ENTITIES_KEY

SERVE_MENTIONS = ("anthro_structure_matcher", "minimal_masker", "mlm_animacy_scorer")


def neighbours(nlp: Language, component: Any) -> tuple[list[str], list[str]]:
    """The active components before and after this one. None if it was copied elsewhere."""
    active = nlp.pipeline
    for index, (_, other) in enumerate(active):
        if other is component:
            names = [name for name, _ in active]
            return names[:index], names[index + 1 :]
    return [], []


def is_copied(nlp: Language, doc: Doc) -> bool:
    """Whether `source=` put a component of `nlp` in a pipeline that it cannot see.

    The order must then be told from what the Doc holds.
    """
    return doc.vocab is not nlp.vocab


def out_of_order(name: str, other: str) -> AnthroError:
    return AnthroError(
        f"{name} finds the mentions that {other} works on, so it must come first. "
        f"Add it with before='{other}', or use anthro_spacy.add_to(nlp)."
    )


def must_precede(nlp: Language, component: Any, factories: Collection[str]) -> None:
    for name in neighbours(nlp, component)[0]:
        if nlp.get_pipe_meta(name).factory in factories:
            raise out_of_order(component.name, name)


def must_follow(nlp: Language, component: Any, attribute: str) -> None:
    for name in neighbours(nlp, component)[1]:
        if attribute in nlp.get_pipe_meta(name).assigns:
            raise AnthroError(
                f"{component.name} reads {attribute}, which {name} sets only after it. "
                f"Put {name} before it."
            )


def require_mentions(doc: Doc, name: str) -> None:
    if ENTITIES_KEY not in doc.spans:
        raise AnthroError(
            f"{name} works on AI mentions, and nothing has looked for them. Put ai_entity_ruler "
            f"before it, or give your own in doc.spans['{ENTITIES_KEY}']."
        )
