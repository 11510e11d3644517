"""Mend the mistakes that a small parser makes around the names of AI systems."""

from spacy.tokens import Span

from .predicates import CAPACITIES
from .referents import KINDS, NOUN_MODIFIERS
from .tree import NOWHERE, QUOTES, Word, copy_parse, head_among, word_set, words_within

FINITE = ("VBZ", "VBP", "VBD", "MD")
# Tags that start an object or a clause, and so show that the word before them is a verb.
OBJECT_STARTS = ("DT", "PRP", "PRP$", "WP", "WRB")
# "AI assisted tools" is a compound with its hyphen left out.
COMPOUNDING = word_set("aided assisted based driven enabled generated guided inspired powered")


def read_mention(mention: Span) -> tuple[Word, dict[int, Word]]:
    """The mention as one noun in a mended copy of the parse, and all the words of the copy."""
    words = copy_parse(mention) if len(mention) else {}
    inside = words_within(mention, words)
    if not inside:
        return NOWHERE, words
    noun = _merge(_with_acronym(inside), plural=_is_plural(inside[-1]))
    if noun.dep:
        for word in words.values():
            _stray_verb(word)
        for repair in _REPAIRS:
            repair(noun)
    return noun, words


def _is_plural(word: Word) -> bool:
    return word.tag == "NNS" or word.text.endswith(("lms", "ais", "gpts", "nns", "models"))


def _with_acronym(inside: list[Word]) -> list[Word]:
    """'language models (LLMs)' is one noun, whichever half the mention is."""
    before, after = inside[0].previous, inside[-1].next
    if after.text == "(" and after.next.next.text == ")":
        return [*inside, after, after.next, after.next.next]
    if before.text == "(" and after.text == ")" and before.previous.lemma in KINDS:
        return [before.previous, before, *inside, after]
    return inside


def _merge(inside: list[Word], plural: bool) -> Word:
    """'[large language model]', '[Llama 3]': one noun takes the place of all the words."""
    noun = head_among([word for word in inside if word.dep != "punct"] or inside)
    noun = [word for word in (noun, *noun.ancestors()) if word in inside][-1]
    for word in inside:
        if word is not noun:
            for child in [child for child in word.children if child not in inside]:
                child.attach(noun, child.dep)
            word.attach(noun, "part")
    noun.tag = "NNS" if plural else "NN"
    noun.previous, noun.next = inside[0].previous, inside[-1].next
    if noun.previous:
        noun.previous.next = noun
    if noun.next:
        noun.next.previous = noun
    return noun


def _stray_verb(word: Word) -> None:
    capacity = word.previous.previous
    if word.dep == "conj" and word.tag in FINITE and word.head.dep in ("dobj", "pobj"):
        # 'it reads the file and [decides]', joined to 'file'.
        if verb := next((above for above in word.ancestors() if above.is_verb), None):
            word.attach(verb, "conj")
    elif word.previous.text == "to" and capacity.is_noun and capacity.lemma in CAPACITIES:
        # 'the ability to [reason]', hung elsewhere or read as a noun.
        word.tag = "VB" if capacity.lemma.endswith("bility") else word.tag
        if word.is_verb:
            word.attach(capacity, "acl")


def _possessor(noun: Word) -> None:
    """ "[LLMs]' ability", where the apostrophe was read as a quotation mark."""
    marked = noun.next.text == "'" and noun.tag == "NNS" and noun.previous.text not in QUOTES
    if noun.dep == "poss" or not (marked or noun.next.tag == "POS"):
        return
    for word in noun.next.following():
        if word.dep not in (*NOUN_MODIFIERS, "advmod", "punct"):
            if word.is_noun:
                noun.attach(word, "poss")
            return


def _next_content(word: Word) -> Word:
    word = word.next
    while word.is_adverb or word.text in QUOTES:
        word = word.next
    return word


def _before_phrase(noun: Word) -> Word:
    """The word before the noun's determiner and modifiers."""
    word = noun.previous
    while word.dep in ("amod", "compound", "nmod") and not word.is_verb:
        word = word.previous
    return word.previous if word.tag in ("DT", "PRP$") else word


def _inverted_copula(noun: Word) -> None:
    """'Is the [algorithm] cruel?', read as one noun phrase."""
    copula, word = _before_phrase(noun), _next_content(noun)
    if copula.lemma == "be" and not copula.previous and word.lemma not in KINDS:
        noun.attach(copula, "nsubj")
        if word.is_adjective or word.is_noun:
            word.attach(copula, "acomp")


def _verb_read_as_participle(noun: Word) -> None:
    """'The [model] preferred men', 'My old [classifier] cheated'."""
    word = _next_content(noun)
    if word.tag != "VBN" or word.text in COMPOUNDING:
        return
    if noun.dep == "ROOT" and word.dep == "acl" and not word.dependent("agent"):
        word.tag = "VBD"
        _make_subject(noun, word)
    elif noun.dep in NOUN_MODIFIERS and word.dep == "amod" and word.head.tag == "NNS":
        word.tag = "VBD"
        word.head.attach(word, "dobj")
        _make_subject(noun, word)


def _verb_read_as_noun(noun: Word) -> None:
    """'[Siri] frets over it', '[LLMs] reason about it', 'a [model] that bluffs'."""
    word = _next_content(noun)
    relative = word.text in ("that", "which") and word.next.tag == "NNS"
    if relative and word.next.next.tag not in (*FINITE, "RB"):
        word.next.tag = "VBZ"
        word.next.attach(noun, "relcl")
        word.attach(word.next, "nsubj")
    elif (word.is_noun or word.is_adjective) and word.lemma not in KINDS and _is_verb(word, noun):
        word.tag = "VBZ"
        if word.dep in NOUN_MODIFIERS and word.head.i > word.i:
            word.head.attach(word, "dobj")
        _make_subject(noun, word)


def _is_verb(word: Word, noun: Word) -> bool:
    if noun.dep == "nsubj" and noun.head.is_verb and noun.head.tag not in ("VBG", "VBN"):
        return False
    opening = _before_phrase(noun)
    asked = opening.tag == "MD" or opening.text in ("do", "does", "did")
    agrees = word.text.endswith("s") != (noun.tag == "NNS") or word.text.endswith("ed")
    if word.text.endswith(("ing", "tion", "ity", "ance", "ence")) or not (
        agrees or asked or opening.lemma == "let"
    ):
        return False
    if opening.lemma == "let" or (asked and opening.previous.tag in ("", ",", "WRB", "WP")):
        return True
    if word.next.tag in OBJECT_STARTS and word.next.text != "that":
        return True
    if noun.previous.text in ("a", "an", "this", "each", "every") and word.tag == "NNS":
        return True
    phrase = word.head if word.dep in NOUN_MODIFIERS else word
    in_clause = (
        phrase.dep in ("ROOT", "ccomp", "advcl", "dep")
        or noun.dep == "ROOT"
        or opening.lemma == "say"
        or (phrase.dep == "conj" and (phrase.head.is_verb or not phrase.head.head))
    )
    return in_clause and bool(word.next) and word.next.text not in ("of", ":")


def _lost_subject(noun: Word) -> None:
    """'Out of nowhere [Copilot] apologised': a finite verb follows, and has no subject."""
    verb = _next_content(noun)
    if verb.tag not in FINITE or noun.dep in ("nsubj", "nsubjpass"):
        return
    if verb.dep in ("aux", "auxpass"):
        verb = verb.head
    if verb.subject or (verb.dep in ("acl", "relcl") and noun.dep != "ROOT"):
        return
    if noun.dep != "pobj" or verb.dep != "conj":
        _make_subject(noun, verb)


def _make_subject(noun: Word, verb: Word) -> None:
    """The words before the noun that hung on the verb were its determiner and adjectives."""
    for child in verb.dependents("det", "amod", "compound", "poss"):
        if child.i < noun.i:
            child.attach(noun, child.dep)
    noun.attach(verb, "nsubjpass" if verb.dependent("auxpass") else "nsubj")


def _lost_object(noun: Word) -> None:
    """'They taught a [robot] good manners', 'We train [Llama 3] to': a verb comes just before."""
    verb = _before_phrase(noun)
    if not verb.is_verb or verb.dep in ("amod", "aux", "auxpass") or verb.lemma == "be":
        return
    misread = noun.dep in ("npadvmod", "advmod", "dep", "intj", "punct", "oprd", "acomp", "xcomp")
    closed = noun.next.tag in (*OBJECT_STARTS, "TO", "IN", ".") or noun.next.is_adjective
    if (misread and noun.head is verb) or (noun.dep in NOUN_MODIFIERS and closed):
        noun.attach(verb, "dobj")
        if noun.next.is_adjective and noun.next.dep == "dobj":  # 'found the [bot] rude'
            noun.next.attach(verb, "oprd")


def _cleft(noun: Word) -> None:
    """'It is the [model] that decides'."""
    if noun.dep == "attr" and noun.next.text in ("that", "which") and noun.next.dep == "nsubj":
        noun.next.head.attach(noun, "relcl")


def _lost_adjective(noun: Word) -> None:
    """'The shrewd [algorithm]', where the adjective was read as a second subject."""
    word = noun.previous
    if word.is_adjective and word.previous.tag in ("DT", "PRP$") and word.dep != "amod":
        word.attach(noun, "amod")


_REPAIRS = (
    _possessor,
    _inverted_copula,
    _verb_read_as_participle,
    _verb_read_as_noun,
    _lost_subject,
    _lost_object,
    _cleft,
    _lost_adjective,
)
