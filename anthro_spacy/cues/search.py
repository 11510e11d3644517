"""Run every rule on a mention and on the words that stand for it."""

from collections.abc import Callable, Iterator

from .comparisons import comparisons
from .links import ACTS_AS, ROLE, UNDERGOES, Link
from .positions import RULES
from .predicates import complement, modifiers, possession, roles_after, roles_after_as
from .referents import wider_phrases
from .tree import Word


def find_links(mention: Word, is_role: Callable[[Word], bool] = lambda word: False) -> list[Link]:
    """All that the sentence says of the mention. A word's likeliest reading comes first.

    `is_role` tells 'the [AI] tutor thinks', where the AI thinks, from '[AI] firms think'.
    """
    if not mention.dep:
        return []
    phrases = list(wider_phrases(mention, is_role))
    links = [link for noun in phrases if noun.dep in RULES for link in RULES[noun.dep](noun)]
    links.extend(_descriptions(phrases))
    tied = {link.word for link in links if link.relation != UNDERGOES or not link.via}
    links.extend(comparisons(mention, {word for word in (*phrases, *tied) if word}))
    return [link for link in dict.fromkeys(links) if link.word and link.word is not mention]


def _descriptions(phrases: list[Word]) -> Iterator[Link]:
    """What hangs on the nouns themselves. A fellow conjunct's modifiers are its own."""
    for inner, noun in zip([None, *phrases], phrases, strict=False):
        if inner and inner.dep == "conj":
            continue
        if inner and inner.dep == "pobj":  # 'tutors such as [Khanmigo]'
            yield Link(noun, ROLE, ACTS_AS)
        yield from modifiers(noun)
        yield from roles_after_as(noun)
        yield from roles_after(noun.next.next if noun.next.is_hyphen else noun.next)
        for other in noun.dependents("appos"):
            if other not in phrases and noun.next.text in (",", ":", "(", "—", "–"):
                yield from complement(other)
        for owned in noun.objects_of("with", "without"):
            yield from possession(owned)
