"""Join the network's mentions to the ruler's, and say which AI each of them refers to."""

from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from spacy.tokens import Doc, Span

from ..annotations import Mention
from ..families import family_of
from ..schema import DESCRIBED, NAMED, PRONOUN
from ..typography import PlainText
from .extent import tokens_at
from .terms import entity_in, entity_of, normalise, users_index

LONGEST_MENTION = 150
_PLURAL_PRONOUNS = ("they", "them", "their", "theirs", "these", "those")


def combine(
    doc: Doc, ruled: Sequence[Mention], found: Iterable[tuple[int, int, str]]
) -> list[Mention]:
    """The ruler's binding mentions, and the network's (start_char, end_char, form).

    Where both found a name, the ruler's span and entity are kept.
    """
    ruled_at = {token.i: mention for mention in ruled for token in mention.span}
    kept = {mention.span.start: mention for mention in ruled if mention.binds}
    last: Mention | None = None
    for start, end, form in found:
        span = tokens_at(doc, start, end) if end - start <= LONGEST_MENTION else None
        if span is None or not any(map(str.isalnum, span.text)):
            continue
        if form != PRONOUN and all(token.pos_ == "ADJ" and token.is_lower for token in span):
            continue
        if same := [ruled_at[token.i] for token in span if token.i in ruled_at]:
            if not any(mention.binds for mention in same):
                kept[same[-1].span.start] = (
                    same[-1]._replace(form=form) if form == DESCRIBED else same[-1]
                )
            continue
        if last is not None and span.start < last.span.end:
            span, form = doc[last.span.start : span.end], last.form
        last = kept[span.start] = Mention(span, _own_entity(span, form), form)
    if all(mention.form == PRONOUN for mention in kept.values()):
        return []  # Nothing in the text is an AI for them to stand for.
    return [kept[start] for start in sorted(kept)]


def _own_entity(span: Span, form: str) -> str:
    if form == NAMED:
        return entity_in(PlainText(span.text).text)
    head = span[-1]
    return normalise(PlainText((form == DESCRIBED and head.lemma_) or head.text).text)


def resolve(mentions: Sequence[Mention], antecedents: Sequence[int | None]) -> list[Mention]:
    """Give pronouns and descriptions the entity of the mention that they stand for.

    The network sees one window. A pronoun with no antecedent there takes the last noun before it
    that agrees in number.
    """
    resolved: list[Mention] = []
    last_noun: dict[bool, int] = {}
    for index, (mention, antecedent) in enumerate(zip(mentions, antecedents, strict=True)):
        is_plural = _is_plural(mention.span)
        if mention.form != PRONOUN:
            last_noun[is_plural] = index
        elif antecedent is None:
            antecedent = last_noun.get(is_plural)
        if mention.form != NAMED and antecedent is not None:
            referent = resolved[antecedent]
            mention = mention._replace(entity=referent.entity, family=referent.family)
        resolved.append(mention)
    return resolved


def _is_plural(span: Span) -> bool:
    head = next((token for token in reversed(span) if token.is_alpha), span[-1])
    is_acronyms = head.text.endswith("s") and head.text[:-1].isupper()
    return head.lower_ in _PLURAL_PRONOUNS or head.tag_ in ("NNS", "NNPS") or is_acronyms


def unignored(doc: Doc, mentions: Sequence[Mention], ignore_terms: Sequence[str]) -> list[bool]:
    """For each mention, whether it is neither one of the terms, nor stands for one."""
    if not ignore_terms:
        return [True] * len(mentions)
    plain = PlainText(doc.text)
    hits = [
        plain.in_source(h.start, h.end) for h in users_index(tuple(ignore_terms)).scan(plain.text)
    ]
    starts = [start for start, _ in hits]

    def is_covered(span: Span) -> bool:
        place = bisect_right(starts, span.start_char)
        return bool(place) and hits[place - 1][1] >= span.end_char

    entities = set(map(entity_of, ignore_terms))
    return [m.entity not in entities and not is_covered(m.span) for m in mentions]


def with_aliases(mentions: Iterable[Mention], aliases: Mapping[str, Any]) -> list[Mention]:
    """Give the user's family to each name that is an alias, or a version of one."""
    families = {
        key: family
        for name, family in aliases.items()
        for key in (entity_of(name), normalise(name))
    }

    def family(mention: Mention) -> str | None:
        names = normalise(mention.span.text), mention.entity, family_of(mention.entity)
        return next((families[name] for name in names if name in families), mention.family)

    return [mention._replace(family=family(mention)) for mention in mentions]
