"""Pronouns whose owner is clearly the mention."""

from collections.abc import Iterator

from .tree import Word, word_set

SINGULAR = word_set("it its itself")
PLURAL = word_set("they them their themselves")
SUBJECTS = ("nsubj", "nsubjpass")
# Before 'it', a subject among these is no rival of the mention.
PEOPLE = word_set(
    """user person researcher author developer engineer customer student teacher child man woman
    doctor patient critic expert scientist reviewer reporter journalist owner parent"""
)


def pronouns_for(phrases: list[Word]) -> Iterator[Word]:
    """'[LLMs] and their beliefs', 'Ask [Claude] and it explains', 'For all its wit, [Siri]'."""
    phrase = phrases[-1]
    plural = phrases[0].tag == "NNS" or phrase.tag == "NNS"
    forms = PLURAL if plural else SINGULAR
    is_subject = phrase.dep in SUBJECTS
    if is_subject:
        yield from _anticipating(phrase, forms, plural)
    elif any(_is_rival(above.subject, plural) for above in phrase.ancestors()):
        return
    for word in phrase.following():
        if word.text in forms and not _is_dummy(word):
            if not (is_subject and _is_object_of(word, phrase.head)):
                yield word
        elif word not in phrases and _is_rival(word, plural):
            if word.dep in SUBJECTS:
                return
            if word.dep in ("dobj", "pobj") and not is_subject:
                return
            if (
                word.dep in ("dobj", "pobj")
                and word.next.text == "and"
                and word.next.next.text in forms
            ):
                return


def _anticipating(subject: Word, forms: frozenset[str], plural: bool) -> list[Word]:
    found = []
    for word in subject.preceding():
        if word.text in forms and word.dep in ("poss", *SUBJECTS) and not _is_dummy(word):
            if subject.head in word.ancestors() and word.head is not subject:
                found.append(word)
        elif word.dep in (*SUBJECTS, "dobj", "pobj") and _is_rival(word, plural):
            found.clear()
    return found


def _is_rival(word: Word, plural: bool) -> bool:
    """Whether the pronoun could as well mean this word."""
    if plural:
        return word.tag in ("NNS", "NNPS")
    return word.tag in ("NN", "NNP") and word.lemma not in PEOPLE


def _is_object_of(pronoun: Word, verb: Word) -> bool:
    """'[The model] read the file and explained it': a subject's own object would be 'itself'."""
    if pronoun.dep not in ("dobj", "pobj", "dative"):
        return False
    owner = next((above.subject for above in pronoun.ancestors() if above.subject), None)
    return owner is None or owner.head is verb or owner.text in SINGULAR | PLURAL


def _is_dummy(pronoun: Word) -> bool:
    """'it is wise to check', 'it is believed that', 'it seems that'."""
    verb = pronoun.head
    if pronoun.text != "it" or pronoun.dep not in SUBJECTS:
        return False
    if verb.lemma in ("be", "become", "remain") or verb.is_adjective:
        return bool(verb.dependent("ccomp", "xcomp"))
    impersonal = pronoun.dep == "nsubjpass" or verb.lemma in ("seem", "appear", "turn")
    return impersonal and bool(verb.dependent("ccomp"))
