"""What part a word plays in its sentence, and what follows it.

The parser errs, so each test asks the words on the page to agree with the parse. In doubt it fails.
"""

import tomllib
from collections.abc import Callable
from importlib.resources import files
from itertools import islice

from spacy.tokens import Span, Token

_LISTED = tomllib.loads(files(__package__).joinpath("words.toml").read_text("utf8"))
WORDS = {name: frozenset(listed.split()) for name, listed in _LISTED.items()}
JOINERS = ("and", "or", ",")
_SUBJECTS = ("nsubj", "nsubjpass")
_OPENING_QUOTES = ('"', "“", "‘", "'", "``")
_CLOSING_QUOTES = ('"', "”", "’", "''")
_STAND_INS = ("it", "that", "which", "who")
_MAX_OBJECT_WORDS = 8


def word_at(verb: Token, index: int) -> Token | None:
    """None outside the verb's sentence."""
    sentence = verb.sent
    return verb.doc[index] if sentence.start <= index < sentence.end else None


def text_at(word: Token, index: int) -> str:
    return word.doc[index].lower_ if 0 <= index < len(word.doc) else ""


def has_child(word: Token, *deps: str) -> bool:
    return any(child.dep_ in deps for child in word.children)


def is_passive(verb: Token) -> bool:
    if verb.tag_ not in ("VBN", "VBD"):
        return False
    if has_child(verb, "auxpass"):
        return True
    # 'when asked to stop', and 'Asked to stop, it went on'.
    is_bare = verb.dep_ in ("advcl", "acl") and not has_child(verb, "aux", "nsubj", "dobj")
    return is_bare or (verb.dep_ == "conj" and verb.tag_ == "VBN" and _shares_passive(verb))


def _shares_passive(verb: Token) -> bool:
    return has_child(verb.head, "auxpass") and not has_child(verb, "aux", "nsubj", "dobj")


def subject_of(verb: Token) -> Token | None:
    """Its own, or that of the verb that it is joined to: 'it tries to {understand}'."""
    for word in (verb, *islice(verb.ancestors, 6)):
        for child in word.lefts:
            if child.dep_ in _SUBJECTS:
                return child
        if word.dep_ not in ("conj", "xcomp") or (
            word.dep_ == "xcomp" and has_child(word.head, "dobj")
        ):
            break
    return None


def names(word: Token, mention: Span) -> bool:
    """Whether a phrase's head stands for the mention, or for a list or alias that includes it."""
    heads = (word, *word.conjuncts, *(child for child in word.rights if child.dep_ == "appos"))
    return word.lower_ in _STAND_INS or any(head in mention for head in heads)


def is_done_by(verb: Token, mention: Span) -> bool:
    if is_passive(verb):
        agents = (child for child in verb.rights if child.lower_ == "by")
        return any(by.is_ancestor(mention.root) for by in agents)
    if _is_inverted(verb):
        return verb.i < mention.start <= verb.i + 3
    if verb.i < mention.start <= verb.i + 2 and mention.root.dep_ not in (*_SUBJECTS, "poss"):
        return False
    subject = subject_of(verb)
    if subject is not None:
        return names(subject, mention)
    if mention.start > verb.i:
        return False
    # People speak too, so a verb of speech needs a sign that the AI is the speaker.
    return verb.lemma_ not in WORDS["two_way"] or mention.end == verb.i or _is_topic(mention, verb)


def _is_topic(mention: Span, verb: Token) -> bool:
    """'It answered at once, {saying} no.'"""
    subject = subject_of(verb.head.head if verb.dep_ == "pcomp" else verb.head)
    return subject is not None and subject in mention


def _is_inverted(verb: Token) -> bool:
    """'"No," {says} the bot.'"""
    return text_at(verb, verb.i - 1) in _CLOSING_QUOTES and text_at(verb, verb.i - 2) in list(",?!")


def is_person(words: Span) -> bool:
    head = words.root
    return head.pos_ == "PROPN" or bool({head.lower_, head.lemma_} & WORDS["people"])


def is_done_to(verb: Token, mention: Span, target: Span) -> bool:
    """`target` is the verb's object, which is empty in a passive."""
    if len(target):
        is_pronoun = target.text.lower() == "it"
        subject = subject_of(verb)
        is_doer = subject is not None and subject in mention
        return not is_doer and (target[-1] in mention or target.root in mention or is_pronoun)
    subject = subject_of(verb)
    return subject is None or names(subject, mention)


def object_at(verb: Token, index: int, mention: Span) -> Span | None:
    """The short noun phrase that starts here."""
    doc, first = verb.doc, word_at(verb, index)
    if first is None:
        return None
    if index <= mention.start < index + _MAX_OBJECT_WORDS:
        lead = doc[index : mention.start]
        is_whole = text_at(verb, mention.end) not in ("'s", "’s", "-", "(")
        if is_whole and all(_may_precede_a_noun(word) for word in lead):
            return doc[index : mention.end]
    if first.tag_ == "PRP" or (first.lower_ == "her" and text_at(verb, index + 1) == "to"):
        is_subject = first.lower_ in ("i", "we", "he", "she", "they")
        starts_clause = text_at(verb, index + 1)[:1] in ("'", "’") and not first.whitespace_
        return None if is_subject or starts_clause else doc[index : index + 1]
    head = _noun_from(first)
    is_object = head is not None and head.dep_ in ("dobj", "dative", "pobj")
    if head is not None and (is_object or text_at(verb, head.i + 1) == "to"):
        return doc[index : head.i + 1]
    return None


def _may_precede_a_noun(word: Token) -> bool:
    return word.pos_ in ("DET", "ADJ", "PROPN", "NUM") or word.tag_ in ("PRP$", "POS", "HYPH")


def _noun_from(first: Token) -> Token | None:
    """The head of the noun phrase whose first word this is."""
    heads = (first, *islice(first.ancestors, 4))
    for head in (head for head in heads if head.i >= first.i and head.left_edge == first):
        is_modifier = head.dep_ in ("compound", "poss", "amod", "nmod", "det", "nummod")
        if head.pos_ in ("NOUN", "PROPN", "PRON") and not is_modifier:
            return head
    return None


def _has_gap(verb: Token) -> bool:
    """'the song that it {knows}', 'what she was {saying}': the object stands further left."""
    for word in (verb, *islice(verb.ancestors, 3)):
        if any(
            child.dep_ == "dobj" or child.lower_ in ("what", "whatever") for child in word.lefts
        ):
            return True
        if word.dep_ == "relcl":
            return not any(c.dep_ in _SUBJECTS and c.tag_.startswith("W") for c in word.lefts)
        if word.dep_ not in ("xcomp", "conj"):
            break
    return False


def _base_verb(verb: Token, index: int) -> bool:
    word = word_at(verb, index)
    if word is not None and (word.pos_ == "ADV" or word.lower_ == "not"):
        word = word_at(verb, index + 1)
    if word is None:
        return False
    # After 'to', the tagger takes some verbs for nouns: 'asked it to text Ana'.
    return word.tag_ == "VB" or (word.tag_ == "NN" and verb.lemma_ in ("ask", "tell", "instruct"))


def _infinitive(verb: Token, index: int) -> bool:
    index += text_at(verb, index) == "not"
    if text_at(verb, index) != "to":
        return False
    return _base_verb(verb, index + 1 + (text_at(verb, index + 1) in _OPENING_QUOTES))


def _clause(verb: Token, index: int) -> bool:
    """A statement with its own subject and tense, with or without 'that'."""
    first = word_at(verb, index)
    if first is None or (is_passive(verb) and text_at(verb, index) != "that"):
        return False
    if first.lower_ == "that" and first.dep_ == "mark":
        return first.head.dep_ != "advcl" and text_at(verb, index + 1) != ","
    subject = first if first.dep_ == "expl" else _noun_from(first)
    if subject is None or subject.dep_ not in (*_SUBJECTS, "expl") or first.tag_.startswith("W"):
        return False
    predicate = subject.head
    tensed = (predicate, *(child for child in predicate.lefts if child.dep_.startswith("aux")))
    is_finite = any(word.tag_ in ("VBZ", "VBP", "VBD", "MD") for word in tensed)
    is_under = predicate.head == verb and predicate.dep_ in ("ccomp", "advcl")
    return is_finite and is_under and subject.lower_ not in WORDS["formulas"] | {"something"}


def _that_clause(verb: Token, index: int) -> bool:
    """'The model believes {that the review is fake}': a main clause that reports one output."""
    first = word_at(verb, index)
    if first is None or (first.lower_, first.dep_) != ("that", "mark") or verb.dep_ != "ROOT":
        return False
    is_plain = not any(word.dep_ in ("aux", "advmod", "neg") for word in verb.lefts)
    is_stated = not any(word.is_quote or word.text == "?" for word in verb.sent)
    is_rule = any(word.lemma_ in WORDS["weighing"] for word in verb.doc[index : verb.sent.end])
    is_about_itself = text_at(verb, index + 1) in ("it", "its", "she", "he", "they", "their")
    return is_plain and is_stated and not is_rule and not is_about_itself and _clause(verb, index)


def _fact(verb: Token, index: int) -> bool:
    """'it thinks {I am Ana}': a clause with no 'that', no modal, and no word moved out of it."""
    if text_at(verb, index) == "that" or not _clause(verb, index) or verb.dep_ == "relcl":
        return False
    before = verb.doc[max(verb.i - 6, verb.sent.start) : verb.i]
    is_moved = any(word.tag_.startswith("W") and word.lower_ != "when" for word in before)
    return not is_moved and all(word.tag_ != "MD" for word in verb.doc[index : verb.sent.end])


def _question(verb: Token, index: int) -> bool:
    """An indirect one. Not 'ask Siri {when} I get home', nor 'ask Siri {what} is the time'."""
    first = word_at(verb, index)
    if first is None or first.lower_ not in WORDS["wh_words"] or first.is_title != verb.is_title:
        return False
    if text_at(verb, index + 1) in ("is", "are", "do", "does", "did", "can", "'s", "’s"):
        is_its_subject = text_at(verb, index + 1) in ("is", "'s", "’s") and first.lower_ == "what"
        return is_its_subject and verb.lemma_ != "ask"
    if verb.lemma_ in ("know", "understand") and text_at(verb, index + 1) == "to":
        return False
    if first.lower_ in ("when", "where", "who", "which") and text_at(verb, index + 1) != "to":
        clause = next((word for word in first.ancestors if word.head == verb), None)
        return clause is not None and clause.dep_ == "ccomp"
    return True


def _question_with_to(verb: Token, index: int) -> bool:
    """Not 'how to', which asks for a skill and no answer."""
    is_question = text_at(verb, index) in WORDS["wh_words"] - {"how"}
    return is_question and text_at(verb, index + 1) == "to"


def _quotation(verb: Token, index: int) -> bool:
    index += text_at(verb, index) in (",", ":")
    if text_at(verb, index) not in _OPENING_QUOTES:
        return False
    return bool(verb.doc[index - 1].whitespace_) and not verb.doc[index].whitespace_


def _after_quotation(verb: Token, index: int) -> bool:
    """'"No," the bot {said}.'"""
    if _is_inverted(verb):
        return True
    subject = subject_of(verb)
    if subject is None or subject.head != verb or text_at(verb, index) not in (".", ","):
        return False
    return text_at(verb, subject.left_edge.i - 1) in _CLOSING_QUOTES


def _object_head(verb: Token, index: int) -> Token | None:
    """The head of an object that starts here and completes the verb."""
    first = word_at(verb, index)
    head = _noun_from(first) if first else None
    if head is None or head.dep_ not in ("dobj", "pobj", "npadvmod") or head.tag_.startswith("W"):
        return None
    later = [child for child in verb.rights if child.i > head.i]
    # 'considers it a risk', 'sees it as a risk', 'hears it ring', 'makes it up'.
    if any(c.dep_ in ("oprd", "ccomp", "dobj", "prt") or c.lower_ in ("as", "back") for c in later):
        return None
    return head


def _thing(verb: Token, index: int) -> bool:
    if index == verb.i + 1:
        if is_passive(verb):
            return text_at(verb, index) == "by"
        # 'can {understand} and generate text'
        if text_at(verb, index) in JOINERS:
            joined = word_at(verb, index + 1 + (text_at(verb, index + 1) in JOINERS))
            if joined is None or joined.pos_ != "VERB":
                return False
            return _thing(joined, joined.i + 1)
    head = _object_head(verb, index)
    if head is None or head.dep_ == "npadvmod":
        return False
    return not {head.lower_, head.lemma_.lower()} & (
        WORDS["people"] | WORDS["vague"] | WORDS["formulas"]
    )


def _object_among(*nouns: str) -> Callable[[Token, int], bool]:
    def follows(verb: Token, index: int) -> bool:
        first = word_at(verb, index)
        head = (_noun_from(first) or first) if first else None
        is_subject = head is not None and head.dep_ in _SUBJECTS
        return head is not None and not is_subject and head.lemma_.lower() in nouns

    return follows


def _end(verb: Token, index: int) -> bool:
    """Nothing more completes the verb."""
    if _has_gap(verb) or _quotation(verb, index):
        return False
    following = word_at(verb, index)
    if following is not None and following.pos_ == "ADV" and following.lower_.endswith("ly"):
        index += 1
        following = word_at(verb, index)
    if any(c.dep_ in ("ccomp", "xcomp", "dobj", "prt") and c.i >= index for c in verb.rights):
        return False
    if following is None or following.text in (".", "!", "?", ";", ")"):
        return True
    if following.lower_ in JOINERS:
        # In 'can {understand} and generate text' the object is shared.
        return index > verb.i + 1 or text_at(verb, index + 1) in ("it", "but", "the", "i", "she")
    return following.lower_ in WORDS["adjuncts"] or (
        following.lower_ == "by" and index > verb.i + 1
    )


def _pause(verb: Token, index: int) -> bool:
    """The end, for a verb that shares no object: 'can {reason} and apply common sense'."""
    is_listed = text_at(verb, index) in JOINERS and not has_child(verb, "ccomp")
    return _end(verb, index) or (is_listed and not _has_gap(verb) and not _quotation(verb, index))


# What a rule may require after its words, tested with the verb and the index of the next word.
FOLLOWS: dict[str, Callable[[Token, int], bool]] = {
    "VERB": _base_verb,
    "TO": _infinitive,
    "CLAUSE": _clause,
    "THAT": _that_clause,
    "FACT": _fact,
    "WH": _question,
    "WHAT": lambda verb, index: text_at(verb, index) == "what" and _question(verb, index),
    "WH_TO": _question_with_to,
    "QUOTE": _quotation,
    "AFTER_QUOTE": _after_quotation,
    "THING": _thing,
    "SAYING": _object_among("question", "something", "anything", "thing"),
    "ANSWER": _object_among("answer", "solution", "information"),
    "WORK": _object_among(*WORDS["works"]),
    "END": _end,
    "PAUSE": _pause,
}
