"""Decide whether a term means an AI where it stands."""

import re

from spacy.tokens import Span

from .context import MOST_FOR_PHRASE, NEAR, Context
from .lexicon import Kind, nouns, pattern, words
from .terms import Hit, word_before

ACTS = 1.0
HAS_FUNCTION = 2.0
STANDS_FOR = -2.0
# Less than the prior of "robot" and "algorithm", which may sit or sweep.
HAS_A_BODY = -3.5

# "compound" is what the parser makes of a subject whose verb it took for a noun.
_ARGUMENTS = ("nsubj", "nsubjpass", "dobj", "dative", "poss", "compound")
# 'A [model] of inflation', but not 'they accuse the [model] of copying'.
_OF_SOMETHING = re.compile(r" of (?!\w+ing\b)")


def means_ai(hit: Hit, term: Span, context: Context) -> bool:
    text = context.text
    if _stands_in(hit.group.unless, hit, text):
        return False
    if hit.group.kind != Kind.NOUN and _stands_in(pattern("companies"), hit, text):
        return False
    if hit.group.is_certain:
        return True
    score = context.score(hit) + HAS_A_BODY * _has_a_body(term)
    if hit.group.kind == Kind.NAME:
        return score > 0 and not _is_part_of_a_name(hit, term)
    if _is_verb(term) or _has_other_sense(hit, text):
        return False
    before = word_before(hit, text)
    phrase = (
        ACTS * _acts(term)
        + HAS_FUNCTION * (before in words("functional") or before in words("tasks"))
        + STANDS_FOR * bool(_OF_SOMETHING.match(text, hit.end))
    )
    return min(phrase, MOST_FOR_PHRASE) + score > 0


def _stands_in(phrases: re.Pattern[str] | None, hit: Hit, text: str) -> bool:
    """'She earned an [LLM] in tax law', 'the startup Acme [AI]'."""
    if phrases is None:
        return False
    before = text[max(hit.start - NEAR, 0) : hit.start]
    after = text[hit.term_end : hit.end + NEAR]
    return bool(phrases.search(f"{before.replace('§', '')}§{after.replace('§', '')}"))


def _has_other_sense(hit: Hit, text: str) -> bool:
    """'The immune [system]', 'an estate [agent]'."""
    before = word_before(hit, text)
    return (
        hit.entity in words("many_senses")
        and before in words("other_senses")
        and f"{before} {hit.entity}" not in words("still_ai")
    )


def _is_part_of_a_name(hit: Hit, term: Span) -> bool:
    """'[Claude] Monet', 'Dr [Watson]', 'Emma [Watson]'."""
    before = term.doc[max(term.start - 1, 0) : term.start]
    if before.text.lower().rstrip(".") in words("titles"):
        return True
    neighbours = [*term.doc[term.end : term.end + 1], *(t for t in before if not t.is_sent_start)]
    return hit.end == hit.term_end and any(
        token.is_title
        and token.pos_ == "PROPN"
        and token.lower_ not in words("product_words")
        and token.lower_ not in words("makers")
        for token in neighbours
    )


def _has_a_body(term: Span) -> bool:
    """'[Claude] poured the wine', '[Alexa]'s parents', 'my neighbour [Claude]'."""
    noun = term[-1]
    if noun.dep_ == "poss":
        return noun.head.lower_ in nouns("kin")
    if noun.dep_ == "appos":
        return noun.head.lower_ in nouns("kin") and noun.head.i >= noun.i - 2
    if noun.dep_ == "nsubj":
        return noun.head.lemma_.lower() in words("bodily_acts")
    return noun.dep_ in ("dobj", "nsubjpass") and noun.head.lemma_ in words("done_to_bodies")


def _is_verb(term: Span) -> bool:
    """'We [model] the data'. The tagger errs both ways, so the word before has a say."""
    before = term.doc[term.start - 1] if term.start else None
    if before is not None and before.tag_ in ("DT", "PRP$", "JJ", "POS"):
        return term[-1].pos_ == "VERB" and before.lower_ in ("that", "this", "which")
    after_subject = before is not None and before.lower_ in ("we", "to", "can", "they")
    return term[-1].pos_ == "VERB" or (after_subject and term.text == "model")


def _acts(term: Span) -> bool:
    """'The [system] flagged it', 'ask the [agent]': something is said of a particular one."""
    noun = term[-1]
    nearby = term.doc[max(term.start - 3, 0) : term.start]
    if not any(token.lower_ in ("the", "our", "this", "each", "your", "its") for token in nearby):
        return False
    if noun.lower_ in ("agent", "assistant"):
        return nearby[-1].tag_ != "POS"
    return noun.dep_ in _ARGUMENTS or noun.head.dep_ == "agent"
