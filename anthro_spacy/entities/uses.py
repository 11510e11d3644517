"""Tell a term that refers to a system from one that only describes another noun."""

import re

from spacy.tokens import Span, Token

from .lexicon import nouns, plural, words
from .terms import USERS_GROUP, Hit

LONGEST_COMPOUND = 3

_MODIFIERS = ("compound", "nmod", "amod", "npadvmod")


def refers(hit: Hit, mention: Span) -> bool:
    """True of '[AI] helps', '[AI] tutors' and '[LLM] outputs', and not of '[AI] research'."""
    if hit.group is USERS_GROUP or heads_its_phrase(mention):
        return True
    if not hit.group.is_specific and hit.entity != "robot":
        return False
    return has_role(mention) or _nouns_after(mention)[-1].lower_ in nouns("belongings")


def heads_its_phrase(mention: Span) -> bool:
    """True of 'a [model] that', and not of '[model] size'."""
    described = _nouns_after(mention)
    if not described:
        return True
    is_named = mention[-1].is_lower and len(described) == 1 and not described[0].is_lower
    return is_named or _is_mistagged_verb(mention, described[0])


def has_role(mention: Span) -> bool:
    """'An [AI] tutor', 'an [AI] legal assistant'."""
    return any(token.lower_ in nouns("roles") for token in _nouns_after(mention))


def _nouns_after(mention: Span) -> list[Token]:
    """The rest of the compound that the mention opens, up to its last noun."""
    if mention[-1].tag_ in ("NNS", "NNPS") or re.search(r"[A-Z]s\)?$|els$|ems$", mention.text):
        return []
    run: list[Token] = []
    for token in mention.doc[mention.end : mention.end + LONGEST_COMPOUND]:
        is_modifier = token.dep_ in ("amod", "compound") and mention[-1].dep_ in _MODIFIERS
        if token.is_sent_start or not (_is_noun(token) or is_modifier):
            break
        run.append(token)
    while run and not _is_noun(run[-1]):
        run.pop()
    return run


def _is_noun(token: Token) -> bool:
    return token.pos_ in ("NOUN", "PROPN") and token.text[0].isalpha()


def _is_mistagged_verb(mention: Span, after: Token) -> bool:
    """'The [model] answers questions': the tagger reads three nouns."""
    if mention[-1].dep_ in ("nsubj", "nsubjpass", "dobj", "dative", "pobj"):
        return mention[-1].head != after
    if not after.lower_.endswith(("s", "ed")):
        # 'Can an [LLM] reason?'
        before = mention.doc[max(mention.start - 3, 0) : mention.start]
        asks = any(t.tag_ == "MD" or t.lower_ in ("does", "did") for t in before)
        return asks and plural(after.lower_) in words("verbs_like_nouns")
    if after.lower_ in words("verbs_like_nouns") and after.dep_ not in ("pobj", "dobj"):
        return True
    following = after.doc[after.i + 1 : after.i + 2]
    return after.dep_ == "ROOT" or any(t.tag_ in ("DT", "PRP$", "PRP") for t in following)
