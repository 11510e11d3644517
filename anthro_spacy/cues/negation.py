"""Whether the sentence denies what a word attributes."""

from collections.abc import Iterator

from .predicates import CAPACITIES, LIGHT_VERBS, POSSESSION_VERBS
from .tree import NOWHERE, QUOTES, Word, word_set

NEGATORS = word_set("not n't nt never neither nor hardly scarcely cannot")
ADDITIVES = word_set("only just merely simply")
NEGATIVE_NOUN_PHRASES = word_set("no neither none nothing nobody")
# Words that deny their complement.
DENYING = word_set(
    """fail failure lack unable inability incapable without absence devoid deny doubt refuse
    cease stop impossible myth false untrue unlikely"""
)
DENYING_PAIRS = {("far", "from"), ("instead", "of"), ("rather", "than"), ("anything", "but")}
# Denying these denies their clause: 'I do not think that it understands'.
TRANSPARENT = word_set(
    """think believe suppose expect seem appear mean imply suggest show prove indicate say claim
    evidence proof sign indication reason true case make find consider call"""
)


def is_negated(word: Word, mention: Word) -> bool:
    """Collect the denials from the word up to its clause: two of them cancel out."""
    if mention.dep == "compound" and mention.head is word and word.dep != "attr":
        return False  # 'without [AI] tutors' does not deny that the AI is a tutor.
    denials: set[Word] = set()
    for scope in _scopes(word):
        denials.update(denial for denial in _denials_at(scope) if denial.i < word.i)
        if scope is not word and scope.lemma in DENYING and word not in scope.with_conjuncts():
            denials.add(scope)
    if _is_negative_phrase(word.dependent("dobj")):
        denials.add(word)
    return len(denials) % 2 == 1 or any(denial.text in ("neither", "nor") for denial in denials)


def _scopes(word: Word) -> Iterator[Word]:
    seen = set()
    while word and word not in seen:
        seen.add(word)
        yield word
        word = _wider_scope(word)


def _denials_at(word: Word) -> Iterator[Word]:
    before = word.previous
    while before.text in ("a", "an", "the", "any") or before.text in QUOTES or before.is_hyphen:
        before = before.previous
    if before.text == "non":
        yield before
    for near in (before, *word.children):
        if _is_negator(near):
            yield near
        elif near.previous.text == "no" and near.text in ("longer", "more", "way"):
            yield near.previous
    if _is_negative_phrase(word.subject):
        yield word.subject
    for last in (before, word):
        if (last.previous.text, last.text) in DENYING_PAIRS:
            yield last.previous


def _is_negator(word: Word) -> bool:
    if word.text == "no":
        return word.dep != "intj"
    return word.text in NEGATORS and word.next.text not in ADDITIVES and word.previous.text != "why"


def _is_negative_phrase(noun: Word) -> bool:
    words = (noun, *noun.dependents("det", "preconj"))
    return any(word.text in NEGATIVE_NOUN_PHRASES for word in words)


def _wider_scope(word: Word) -> Word:
    """The word above, if denying that would deny this one too."""
    head, dep = word.head, word.dep
    if dep in ("acomp", "attr", "oprd", "xcomp", "pcomp", "advmod", "compound", "amod"):
        return head
    if dep == "pobj":
        return NOWHERE if _is_presupposed(word) and head.text != "without" else head
    if dep == "prep":
        passes = word.text in ("of", "as", "like", "at", "than") or head.lemma == "lack"
        return head if passes else NOWHERE
    if dep == "dobj":
        if head.lemma in ("have", "possess", "lack"):
            return head
        passes = head.lemma in POSSESSION_VERBS or head.lemma in LIGHT_VERBS | TRANSPARENT
        return head if passes and not _is_presupposed(word) else NOWHERE
    if dep in ("ccomp", "acl", "relcl"):
        if head.lemma == "be":  # 'it is not true that', 'there is no proof that'
            head = head.dependent("acomp", "attr")
        small_clause = dep == "ccomp" and not word.is_verb
        passes = head.lemma in TRANSPARENT or head.lemma in DENYING or head.lemma in CAPACITIES
        return head if small_clause or passes else NOWHERE
    if dep == "conj" and not word.subject and not word.dependent("aux", "neg"):
        joints = (w.dependent("cc").text for w in (head, *word.with_conjuncts()))
        joint = next(filter(None, joints), "")
        shared = joint == "or" or (joint == "and" and word.tag not in ("VBZ", "VBD", "VBP"))
        return head if shared else NOWHERE
    return NOWHERE


def _is_presupposed(noun: Word) -> bool:
    """'It does not show its reasoning' grants that there is some."""
    return bool(noun.dependent("poss")) or noun.dependent("det").text == "the"
