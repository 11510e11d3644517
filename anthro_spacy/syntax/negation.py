"""Whether the sentence denies what a word attributes."""

from .predicates import CAPACITIES, POSSESSION_VERBS
from .tree import NOWHERE, Word, word_set

NEGATORS = word_set("not n't nt never neither hardly scarcely cannot")
ADDITIVES = word_set("only just merely simply")
NEGATIVE_NOUN_PHRASES = word_set("no neither none nothing nobody zero")
# Words that deny their complement.
DENYING = word_set(
    """fail failure lack unable inability incapable without absence devoid deny doubt refuse
    cease stop impossible myth"""
)
# Denying these denies their clause: 'I do not think that it understands'.
TRANSPARENT = word_set(
    """think believe suppose expect seem appear mean imply suggest show prove indicate say claim
    evidence proof sign indication reason true case make find consider"""
)


def is_negated(word: Word) -> bool:
    """Count the denials from the word up to its clause: two of them cancel out."""
    negated = False
    while word:
        negated ^= _is_denied_here(word)
        scope = _wider_scope(word)
        if word.dep != "conj" and _denies_complement(scope):
            negated = not negated
        word = scope
    return negated


def _is_denied_here(word: Word) -> bool:
    if word.previous.text == "nor" or _is_negator(word.previous):
        return word.previous.head is not word.head or word.dep == "conj" or not _wider_scope(word)
    for child in word.children:
        if _is_negator(child) or (child.text == "nor" and child.i < word.i):
            return True
        if child.dep == "det" and child.text in NEGATIVE_NOUN_PHRASES:
            return True
        if child.text == "longer" and child.previous.text == "no":
            return True
        if child.dep in ("nsubj", "nsubjpass", "dobj") and _is_negative_phrase(child):
            return word.lemma not in POSSESSION_VERBS or child.dep != "dobj"
    return False


def _is_negator(word: Word) -> bool:
    return word.text in NEGATORS and word.next.text not in ADDITIVES


def _is_negative_phrase(noun: Word) -> bool:
    return not NEGATIVE_NOUN_PHRASES.isdisjoint(
        word.text for word in (noun, *noun.dependents("det", "preconj"))
    )


def _denies_complement(word: Word) -> bool:
    return word.lemma in DENYING or (word.text == "from" and word.previous.text == "far")


def _wider_scope(word: Word) -> Word:
    """The word above, if denying that would deny this one too."""
    head, dep = word.head, word.dep
    if dep in ("acomp", "attr", "oprd", "xcomp", "pcomp", "pobj", "advmod", "compound"):
        return head
    if dep == "prep" and word.text != "without":
        return head if word.text in ("of", "as", "like", "at") else NOWHERE
    if dep == "dobj" and (head.lemma in POSSESSION_VERBS or head.lemma in TRANSPARENT):
        return head
    if dep == "amod":
        return NOWHERE if head.dep == "dobj" and head.head.lemma not in POSSESSION_VERBS else head
    if dep in ("ccomp", "acl", "relcl"):
        small_clause = dep == "ccomp" and not word.is_verb
        passes = head.lemma in TRANSPARENT or head.lemma in DENYING or head.lemma in CAPACITIES
        return head if small_clause or passes else NOWHERE
    if dep == "conj" and not word.subject and not word.dependent("aux", "neg"):
        joint = next(
            (w.dependent("cc").text for w in (head, *word.with_conjuncts()) if w.dependent("cc")),
            "",
        )
        return head if joint == "or" or (joint == "and" and not word.is_verb) else NOWHERE
    return NOWHERE
