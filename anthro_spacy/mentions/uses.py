"""Tell a term that refers to a system from one that only describes another noun."""

import re
from collections.abc import Set

from spacy.tokens import Span, Token

from ..plurals import plural
from .lexicon import Kind, nouns, words
from .terms import Hit

LONGEST_COMPOUND = 3
LONGEST_CLAUSE = 12

_MODIFIERS = ("compound", "nmod", "amod", "npadvmod")
_MAIN_VERBS = ("VB", "VBZ", "VBP", "VBD", "MD")
_PLURAL = re.compile(r"(?:[A-Z]|el|em|ent|ot|thm)s\)?$")
_DERIVED_NOUN = re.compile(r"(?:[st]ions|ments|[^dfhv]ers|ors|ists|ities|ures|ings|ics|ss|sis|us)$")
_DOER = re.compile(r"(?:er|or|ist|ian)s?$")
_PARTICULAR = {"a", "an", "our", "your", "my", "this"}


def refers(hit: Hit, mention: Span) -> bool:
    """True of '[AI] helps', '[AI] tutors' and '[LLM] outputs', and not of '[AI] research'.

    A name always refers to its system, also in '[ChatGPT] users'.
    """
    if hit.group.kind == Kind.NAME or heads_its_phrase(mention):
        return True
    if not hit.group.is_specific:
        return hit.entity in ("robot", "algorithm") and has_role(mention)
    described = [token.lower_ for token in _nouns_after(mention)]
    if has_role(mention) or described[-1] in nouns("belongings"):
        return True
    if hit.group.kind != Kind.FIELD or not nouns("around_systems").isdisjoint(described):
        return False
    # 'Your [AI] planner' and '[AI] potters' are systems, though no list holds those nouns.
    return bool(_DOER.search(described[-1])) or _follows(mention, _PARTICULAR)


def heads_its_phrase(mention: Span) -> bool:
    """True of 'a [model] that' and 'the [model] FooNet', and not of '[model] size'."""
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
    if mention[-1].tag_ in ("NNS", "NNPS") or _PLURAL.search(mention.text):
        return []
    run: list[Token] = []
    for token in mention.doc[mention.end : mention.end + LONGEST_COMPOUND]:
        is_modifier = token.dep_ in _MODIFIERS and mention[-1].dep_ in _MODIFIERS
        if token.is_sent_start or not token.text[0].isalpha() or token.tag_ == "JJS":
            break
        if not (_is_noun(token) or is_modifier):
            break
        run.append(token)
    while run and not _is_noun(run[-1]):
        run.pop()
    return run


def _is_noun(token: Token) -> bool:
    return token.pos_ in ("NOUN", "PROPN")


def _follows(mention: Span, options: Set[str], reach: int = 3) -> bool:
    before = mention.doc[max(mention.start - reach, 0) : mention.start]
    return any(token.lower_ in options for token in before)


def _lacks_a_verb(token: Token) -> bool:
    """Whether the tagger left the sentence around the token without a main verb."""
    nearby = token.doc[max(token.i - LONGEST_CLAUSE, 0) : token.i + LONGEST_CLAUSE]
    return any(t.text == "." for t in nearby) and not any(t.tag_ in _MAIN_VERBS for t in nearby)


def _is_mistagged_verb(mention: Span, after: Token) -> bool:
    """'The [model] answers questions': the tagger reads three nouns."""
    noun, word, rest = mention[-1], after.lower_, after.doc[after.i + 1 : after.i + 2]
    if noun.dep_ in ("nsubj", "nsubjpass", "dobj", "dative", "pobj") and noun.head != after:
        return True
    if rest and rest[0].tag_ in ("DT", "PRP$") and word not in nouns("around_systems"):
        return True
    if rest and rest[0].lower_ in ("me", "us", "him", "them"):
        return True
    if word.endswith("ss") or not word.endswith(("s", "ed")):
        if _follows(mention, words("before_two_phrases"), reach=2):
            return word not in nouns("around_systems")
        # 'Can an [LLM] reason?', 'the makers of [Siri] hope that'.
        is_bare = _follows(mention, {"can", "could", "does", "did", "will", "should", "of"})
        return is_bare and plural(word) in words("verbs_like_nouns")
    if after.is_lower and not after.is_sent_end and _lacks_a_verb(after) and noun.dep_ != "pobj":
        return word not in nouns("around_systems") or word in words("verbs_like_nouns")
    if word in words("verbs_like_nouns") and after.dep_ not in ("pobj", "dobj"):
        return True
    if _DERIVED_NOUN.search(word) or word in nouns("around_systems"):
        return False
    return _follows(mention, {"the", "its", *_PARTICULAR}, 4)
