"""Puts a wording into the form of the word that it replaces. None where it has no such form."""

import re

from lemminflect import getAllInflections, getAllLemmas, getInflection
from spacy.tokens import Token

from .grammar import WORDS, has_child, subject_of, text_at

_FINITE = ("VBZ", "VBP", "VBD")
_TAKES_AN = re.compile(r"(?!us[eu]|uni)[aeiou]", re.I)


def base_forms(word: Token) -> list[str]:
    """The tagger's lemma comes first. It leaves a capitalized word as it is."""
    listed = (lemma for lemmas in getAllLemmas(word.lower_).values() for lemma in lemmas)
    return list(dict.fromkeys([word.lemma_.lower(), word.lower_, *listed]))


def conjugate(wording: str, verb: Token, base: str) -> str | None:
    head, space, rest = wording.partition(" ")
    tag = _verb_tag(verb, base)
    if tag is None or not _has_form(head, tag, verb):
        return None
    if head == "be" and tag in ("VBP", "VBD"):
        subject = subject_of(verb)
        if subject is None or subject.tag_.startswith("W") or subject.lower_ in ("i", "you"):
            return None
        head = "are" if tag == "VBP" else "were" if _is_plural(subject) else "was"
    elif tag not in ("VB", "VBP"):
        head = getInflection(head, tag)[0]
    return head + space + rest


def _verb_tag(verb: Token, base: str) -> str | None:
    """The tagger's, if the spelling allows it."""
    if verb.lower_ == base:
        return verb.tag_ if verb.tag_ in ("VB", "VBP") else None
    spelt = [tag for tag, forms in getAllInflections(base, "VERB").items() if verb.lower_ in forms]
    if len(spelt) == 1 and spelt != ["VBD"]:
        return spelt[0]
    if verb.tag_ in ("VBD", "VBN"):
        return "VBN" if has_child(verb, "aux", "auxpass") else verb.tag_
    return verb.tag_ if verb.tag_ in ("VBZ", "VBG") else None


def _has_form(head: str, tag: str, verb: Token) -> bool:
    if head == "output":  # Neither 'it output' nor 'it outputted' reads well.
        return tag not in ("VBD", "VBN")
    if head not in ("be", "do", "have"):
        return True
    auxiliaries = {child.lemma_ for child in verb.lefts if child.dep_.startswith("aux")}
    if head == "have":
        return "be" not in auxiliaries
    # These two stand before an adverb, and take no 'do'.
    follows_adverb = verb.i > 0 and verb.nbor(-1).pos_ == "ADV"
    if tag in _FINITE:
        return not follows_adverb and not auxiliaries
    return head == "be" and verb.dep_ != "conj" and bool(auxiliaries - {"do"}) and tag != "VBG"


def _is_plural(noun: Token) -> bool:
    """The tagger reads 'LLMs' as a singular name."""
    is_acronyms = noun.text.endswith("s") and noun.text[:-1].isupper()
    is_many = noun.lower_ in ("they", "we") or bool(noun.conjuncts)
    return noun.tag_ in ("NNS", "NNPS") or is_acronyms or is_many


def pluralize(wording: str) -> str:
    """'interaction with' gives 'interactions with'."""
    words = wording.split()
    at = -2 if words[-1] in (*WORDS["little_words"], "towards") else -1
    words[at] = next(form for form in getInflection(words[at], "NNS") if form != words[at])
    return " ".join(words)


def compare(wording: str, adjective: Token, base: str) -> str:
    if adjective.lower_ == base:
        return wording
    return f"{'most' if adjective.lower_.endswith('est') else 'more'} {wording}"


def article_for(wording: str, word: Token) -> str | None:
    """What the 'a' or 'an' before the word must become, if it must change."""
    wanted = "an" if _TAKES_AN.match(wording) else "a"
    present = text_at(word, word.i - 1)
    return wanted if present in ("a", "an") and present != wanted else None


def is_headline(word: Token) -> bool:
    long_words = [other for other in word.sent if other.is_alpha and len(other) > 3]
    return len(long_words) > 1 and not any(other.is_lower for other in long_words)


def in_case_of(word: Token, wording: str, opens: bool = True) -> str:
    """`opens` says that the wording begins where the word did."""
    if word.is_upper and (len(word) > 1 or word.sent.text.isupper()):
        return wording.upper()
    if is_headline(word):
        wording = re.sub(
            r"\w+",
            lambda part: part[0] if part[0] in WORDS["little_words"] else part[0].title(),
            wording,
        )
    return wording[:1].upper() + wording[1:] if opens and word.text[0].isupper() else wording
