"""One rule for each place that a noun can take in a clause."""

from collections.abc import Iterator

from .links import ACTS_AS, DOES, ROLE, UNDERGOES, VERB_OBJECT, Link
from .predicates import (
    LIGHT_VERBS,
    POSSESSION_VERBS,
    complement,
    possession,
    predicate,
    roles_after_as,
)
from .referents import NOUN_MODIFIERS, modified_noun
from .tree import Word, word_set

ABSTRACT_ENDINGS = (
    "ing",
    "tion",
    "sion",
    "ness",
    "ity",
    "ence",
    "ment",
    "ledge",
    "ior",
    "ief",
    "y",
)
# The object of these does what the infinitive says. After other verbs it gives the subject's
# purpose: 'we probe [the model] to understand its errors'.
OBJECT_CONTROL = word_set(
    """allow ask beg build cause coax compel convince design enable empower encourage equip expect
    force get guide help induce instruct invite lead let make need persuade program prompt push
    remind require task teach tell train trust tune urge use want warn"""
)


TAKING_OBJECTS = word_set(
    """understanding knowledge awareness perception fear view opinion love grasp criticism distrust
    confidence faith belief insight expertise"""
)


def subject(noun: Word) -> Iterator[Link]:
    """'[The model] believes', '[the model] was fooled', 'we make [it] honest'."""
    verb = noun.head
    yield from predicate(verb, passive=noun.dep == "nsubjpass")
    # The parser reads 'ask [it] to explain' as a clause with a subject.
    finite = verb.tag in ("VBZ", "VBP", "VBD") or verb.dependent("aux").text not in ("", "to")
    marked = verb.dependent("mark", "auxpass")
    if verb.dep in ("ccomp", "xcomp") and not marked and not finite:
        yield Link(verb.head, VERB_OBJECT, UNDERGOES)


def direct_object(noun: Word) -> Iterator[Link]:
    """'We persuaded [it] to lie', 'they tricked [it] into confessing', 'call [it] a friend'."""
    verb = noun.head
    yield from _with_earlier_verbs(verb, UNDERGOES)
    for child in verb.children:
        if child.i < noun.i or child.subject:
            continue
        if child.dep in ("oprd", "acomp"):
            yield from complement(child)
        elif child.dep in ("xcomp", "ccomp") and verb.lemma in OBJECT_CONTROL:
            yield from predicate(child)
        elif child.dep == "dobj" and verb.lemma in ("give", "grant", "teach"):
            yield from possession(child)
    if verb.lemma in OBJECT_CONTROL:
        yield from _infinitive_after(noun)
    for word in verb.objects_of("into", "from"):
        if word.is_verb:
            yield from predicate(word)
        elif word.head.text == "into":
            yield from complement(word)
    if verb.lemma in ("endow", "equip", "imbue", "credit", "empower"):
        for word in (*verb.objects_of("with"), *noun.objects_of("with")):
            yield from possession(word)
    yield from roles_after_as(verb)


def _infinitive_after(noun: Word) -> Iterator[Link]:
    """Found by position, as the parser hangs such a clause almost anywhere."""
    to = noun.next.next if noun.next.text in ("not", "how", "never") else noun.next
    if to.text == "to":
        yield from predicate(to.head if to.dep == "aux" else to.next)


def _with_earlier_verbs(verb: Word, relation: str) -> Iterator[Link]:
    """'to coax and prompt [it]': verbs with no object of their own share the last one's."""
    yield Link(verb, VERB_OBJECT, relation)
    while (
        verb.dep == "conj" and not verb.subject and not verb.head.dependent("dobj", "ccomp", "prep")
    ):
        verb = verb.head
        yield Link(verb, VERB_OBJECT, relation)


def prepositional_object(noun: Word) -> Iterator[Link]:
    """'chosen by [it]', 'talk to [it]', 'the beliefs of [the model]'."""
    preposition = noun.head
    governor = preposition.head
    if not governor:
        return
    if preposition.text == "by" and preposition.previous.tag == "VBN":
        governor = preposition.previous
    if preposition.text == "by" and not governor.is_noun:
        yield from _with_earlier_verbs(governor, DOES)
        if governor.lemma in LIGHT_VERBS | POSSESSION_VERBS:
            made = governor.head if governor.dep == "acl" else governor.subject
            yield from possession(made, VERB_OBJECT)
        return
    if preposition.text == "for":
        yield from _infinitive_after(noun)
    if preposition.text == "of":
        yield from roles_after_as(governor)
    if preposition.text in ("of", "in", "within") and _is_owned(governor):
        yield from possession(governor)
        while governor.dep == "conj" and governor.head.is_noun:
            governor = governor.head
            yield from possession(governor)
        # The parser often hangs the preposition on the verb's object, or the other way round.
    for word in (preposition.head, preposition.previous, preposition.head.head):
        if word is not preposition.head.head or preposition.head.dep == "dobj":
            yield Link(word, VERB_OBJECT, UNDERGOES, preposition)
    if governor.lemma in ("think", "refer", "rely"):
        yield from roles_after_as(governor)


def _is_owned(noun: Word) -> bool:
    """In 'our understanding of [LLMs]' and 'a fear of [AI]', the mention is the object."""
    if noun.is_verb or noun.dependent("poss"):
        return False
    return noun.lemma not in TAKING_OBJECTS or noun.dependent("det").text == "the"


def possessor(noun: Word) -> Iterator[Link]:
    """ "[The model]'s beliefs", '[its] role as a tutor'."""
    yield from possession(noun.head)
    yield from roles_after_as(noun.head)


def noun_modifier(noun: Word) -> Iterator[Link]:
    """'an [AI] tutor' names a role and '[LLM] reasoning' a possession: the likelier is first."""
    head = modified_noun(noun)
    role = [Link(head, ROLE, ACTS_AS)]
    owned = list(possession(head)) if head is noun.head else []
    yield from owned + role if head.lemma.endswith(ABSTRACT_ENDINGS) else role + owned
    if head.dep == "compound":
        yield from noun_modifier(head)


def apposition(noun: Word) -> Iterator[Link]:
    """'our new colleague, [Claude]'."""
    yield Link(noun.head, ROLE, ACTS_AS)


def predicate_noun(noun: Word) -> Iterator[Link]:
    """'Her best friend is a [chatbot]'."""
    if noun.head.subject.is_noun:
        yield Link(noun.head.subject, ROLE, ACTS_AS)


RULES = {
    "nsubj": subject,
    "nsubjpass": subject,
    "dobj": direct_object,
    "dative": direct_object,
    "pobj": prepositional_object,
    "poss": possessor,
    "appos": apposition,
    "attr": predicate_noun,
    **dict.fromkeys(NOUN_MODIFIERS, noun_modifier),
}
