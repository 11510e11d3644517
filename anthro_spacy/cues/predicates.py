"""What a clause says of its subject, through control verbs, copulas and coordination."""

from collections.abc import Iterator

from .links import (
    ACTS_AS,
    ADJECTIVE,
    DOES,
    GENITIVE,
    HAS,
    IS,
    ROLE,
    UNDERGOES,
    VERB_OBJECT,
    VERB_SUBJECT,
    Link,
)
from .tree import Word, word_set

COPULAS = word_set("be become seem appear remain stay sound look prove get grow turn act")
POSSESSION_VERBS = word_set(
    """have possess lack show exhibit display demonstrate develop acquire gain lose hold harbor
    harbour retain bear manifest encode store"""
)
# With these the object carries the meaning: 'makes decisions', 'gives advice'.
LIGHT_VERBS = word_set(
    "make give offer provide express form feel experience perform exercise voice share reach"
)
CAPACITIES = word_set(
    """ability inability capability capacity skill power potential tendency propensity
    willingness failure attempt effort process performance level sense kind form degree sign lack
    set behavior behaviour competence proficiency step style pattern trace chain amount strength
    limitation range element mechanism accuracy duty trait"""
)
ROLE_NOUNS = word_set("role part job position")


def predicate(word: Word, passive: bool = False) -> Iterator[Link]:
    """Everything that a clause headed by `word` says of its subject."""
    if not word:
        return
    passive = passive or bool(word.dependent("auxpass"))
    if word.is_adjective or (word.is_noun and word.dep in ("ccomp", "oprd")):
        if not word.dependent("dobj", "aux", "mark", "ccomp"):
            yield from complement(word)
            return
        yield Link(word, ADJECTIVE, IS)
    if passive:
        yield Link(word, VERB_OBJECT, UNDERGOES)
        yield Link(word, ADJECTIVE, IS)
    elif word.lemma != "be":
        yield Link(word, VERB_SUBJECT, DOES)
        if word.tag == "VBN" and word.previous.lemma in COPULAS:  # 'seems flustered'
            yield Link(word, ADJECTIVE, IS)
    has_object = bool(word.dependent("dobj")) and not passive
    for child in word.children:
        if child.text == "far" and child.next.text == "from":
            yield from complement(child.next.dependent("pobj", "amod", "pcomp"))
        elif (child.dep in ("acomp", "attr", "oprd") and not has_object) or (
            child.dep == "dobj" and word.lemma in COPULAS - {"get", "prove", "turn"}
        ):
            yield from complement(child)
        elif child.dep == "dobj":
            yield from _object(child)
        elif child.dep == "aux" and child.lemma in ("help", "enjoy", "dare"):
            yield Link(child, VERB_SUBJECT, DOES)
        elif child.dep == "advmod" and child.i < word.subject.i:
            continue  # 'Sadly [it] fails' gives the writer's view.
        elif child.dep == "advmod" and child.is_adjective:
            yield from complement(child)
        elif child.dep == "advmod" and not passive:
            yield from (Link(adverb, VERB_SUBJECT, IS) for adverb in child.with_conjuncts())
        elif child.dep == "prep" and not (passive and child.text in ("by", "without", "after")):
            yield from _gerunds(child)
            yield from _manner(child)
        elif child.dep in ("xcomp", "advcl", "conj", "dep") and _shares_subject(child, passive):
            inherits = passive and child.dep == "conj" and not child.dependent("aux", "dobj")
            yield from predicate(child, child.tag == "VBN" and (inherits or child.dep == "advcl"))
    if not has_object:
        yield from roles_after_as(word)


def _shares_subject(clause: Word, passive: bool) -> bool:
    if clause.subject or _follows_own_subject(clause):
        return False
    if clause.i < clause.head.i and (clause.next.text == ":" or clause.previous.text == "to"):
        return clause.lemma != "be" and clause.next.text != ":"  # 'To be honest', 'Warning:'
    if clause.dep == "xcomp" and clause.head.dependent("dobj"):
        # In 'it asks users to think', the users do the thinking.
        return clause.head.lemma in ("use", "have", "take", "promise", "spend")
    return not (passive and clause.dep == "advcl" and clause.tag == "VBG")


def _follows_own_subject(verb: Word) -> bool:
    """'and the robot wonders', where the parser took 'robot' for a modifier."""
    return verb.dep == "conj" and verb.is_noun and bool(verb.dependent("det", "compound", "poss"))


def _manner(preposition: Word) -> Iterator[Link]:
    """'[it] answers with empathy', '[it] engages in deception'."""
    if preposition.text in ("with", "without") or preposition.head.lemma == "engage":
        for noun in preposition.dependents("pobj"):
            bare = noun.tag == "NN" and not noun.dependent("det", "compound", "poss")
            if bare and not (preposition.text == "without" and noun.text.endswith("ing")):
                yield from possession(noun, VERB_SUBJECT)


def _object(noun: Word) -> Iterator[Link]:
    """'[it] has opinions', '[it] plays the role of a judge'."""
    if noun.head.lemma in POSSESSION_VERBS:
        yield from possession(noun)
    elif noun.head.lemma in LIGHT_VERBS:
        yield from possession(noun, VERB_SUBJECT)
    if noun.lemma in ROLE_NOUNS:
        for role in noun.objects_of("of", "as"):
            yield from complement(role)
    elif noun.head.lemma == "play":
        yield from complement(noun)


def _gerunds(preposition: Word) -> Iterator[Link]:
    """'[it] wins by cheating', '[it] is good at lying'."""
    for gerund in preposition.dependents("pcomp", "pobj"):
        bare = gerund.text.endswith("ing") and not gerund.subject and not gerund.dependent("det")
        verbal = gerund.is_verb or preposition.text in ("at", "by", "without")
        if bare and verbal and preposition.text != "as":
            yield from predicate(gerund)


def complement(word: Word) -> Iterator[Link]:
    """'[it] is honest', '[it] is a patient tutor', '[it] is able to reason'."""
    if word.is_noun:
        yield Link(word, ROLE, ACTS_AS)
        yield from modifiers(word)
        if word.lemma in ROLE_NOUNS or word.lemma in ("kind", "sort"):
            for role in word.objects_of("of"):
                yield from complement(role)
    yield Link(word, ADJECTIVE, IS)
    if not word.is_noun:
        yield Link(word, ROLE, ACTS_AS)
        for child in word.children:
            if child.dep == "xcomp" and not child.subject:
                tough = word.lemma in ("easy", "hard", "difficult", "impossible")
                yield from predicate(child, passive=tough)
            elif child.dep == "prep":
                yield from _gerunds(child)
        if word.text in ("capable", "incapable", "devoid", "full"):
            for noun in word.objects_of("of"):
                yield from possession(noun, ADJECTIVE)
    for conjunct in word.dependents("conj"):
        if conjunct.subject:
            continue
        finite = conjunct.is_verb and conjunct.tag != "VBN"
        yield from predicate(conjunct) if finite else complement(conjunct)


def roles_after_as(word: Word) -> Iterator[Link]:
    """'[it] serves as a tutor', 'regard [it] as conscious'."""
    for child in word.children:
        yield from roles_after(child)


def roles_after(marker: Word) -> Iterator[Link]:
    """The roles that `marker` introduces, if it is the 'as' of a role."""
    if marker.text != "as" or marker.previous.text == "such":
        return
    if marker.next.is_hyphen:  # 'LLM-as-a-judge'
        role = marker.next.next
        yield Link(role.next.next if role.text in ("a", "an") else role, ROLE, ACTS_AS)
    elif marker.previous.previous.text != "as":
        for role in marker.dependents("pobj", "amod", "pcomp"):
            yield from predicate(role) if role.tag == "VBG" else complement(role)


def modifiers(noun: Word) -> Iterator[Link]:
    """'an honest [model]', 'a teacher [model]', 'a [model] that lies', 'a [model] told to lie'."""
    for child in noun.children:
        if child.dep in ("amod", "compound", "nmod"):
            for word in child.with_conjuncts():
                yield from _attribute(word)
        elif child.dep in ("relcl", "acl"):
            yield from _relative_clause(child)


def _attribute(word: Word) -> Iterator[Link]:
    if word.i > word.head.i and word.dep == "amod":
        yield from complement(word)
        return
    adjective, role = Link(word, ADJECTIVE, IS), Link(word, ROLE, ACTS_AS)
    if word.is_noun and word.next.is_noun and word.next is not word.head:
        yield adjective  # In 'a student feedback [model]', the model is no student.
    else:
        yield from (role, adjective) if word.is_noun else (adjective, role)
    for stacked in word.dependents("amod"):
        yield Link(stacked, ADJECTIVE, IS)


def _relative_clause(verb: Word) -> Iterator[Link]:
    subject = verb.subject
    if not subject or subject.text in ("that", "which", "who"):
        yield from predicate(verb, verb.tag == "VBN" and not verb.dependent("aux"))
    elif subject.dependent("poss").text == "whose":
        yield from possession(subject)
    elif verb.dep == "relcl":
        yield from _gap(verb)


def _gap(verb: Word) -> Iterator[Link]:
    """'a [model] that people trust', 'a [bot] you can talk to'."""
    taken = verb.dependent("dobj")
    if taken and taken.text not in ("that", "which", "whom"):
        return
    for preposition in verb.dependents("prep"):
        if preposition.dependent("pobj", "pcomp").text in ("", "which", "whom", "that"):
            yield Link(verb, VERB_OBJECT, UNDERGOES, preposition)
            return
    if verb.dependent("xcomp"):
        yield from _gap(verb.dependent("xcomp"))
    elif verb.dependent("advmod").text not in ("where", "when"):
        yield Link(verb, VERB_OBJECT, UNDERGOES)


def possession(noun: Word, structure: str = GENITIVE) -> Iterator[Link]:
    """'[its] beliefs', '[its] reasoning skills', '[its] ability to understand'."""
    if noun.dependent("amod", "compound").text in ("human", "user", "public"):
        return  # 'a [model] with human preferences'
    yield Link(noun, structure, HAS)
    capacity = noun.lemma in CAPACITIES
    for child in noun.children:
        if child.dep in ("compound", "amod", "nmod"):
            for word in child.with_conjuncts() if capacity else ():
                yield Link(word, structure, HAS)
                yield Link(word, structure, IS)
        elif child.dep == "conj" and not child.dependent("poss") and not child.is_verb:
            yield from possession(child, structure)
    if capacity:
        clauses = noun.dependents("acl", "relcl", "xcomp")
        for what in (*clauses, *noun.objects_of("of", "for", "in", "at")):
            if what.is_verb and not what.subject:
                yield from (link._replace(structure=structure) for link in predicate(what))
            elif what.is_noun:
                yield from possession(what, structure)
