"""Finds "he" and "she" that stand for an AI. Where a person could be meant, it finds nothing."""

import re
import tomllib
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.resources import files
from itertools import islice

from spacy.tokens import Doc, Span, Token

from ..cues.quotation import is_quoted
from .advice import is_plural

_GENDERS = {
    **dict.fromkeys(("he", "him", "his", "himself"), "masculine"),
    **dict.fromkeys(("she", "her", "hers", "herself"), "feminine"),
}
GENDERED = re.compile(rf"\b(?:{'|'.join(_GENDERS)})\b", re.IGNORECASE)
_SUBJECTS = ("nsubj", "nsubjpass")
_MODIFIERS = ("compound", "amod", "nmod", "npadvmod")
_MAX_DEPTH = 12


def neuter(pronoun: Token) -> str:
    if pronoun.lower_.endswith("self"):
        return "itself"
    return "its" if pronoun.lower_ in ("his", "hers") or pronoun.tag_ == "PRP$" else "it"


@cache
def _words() -> dict[str, frozenset[str]]:
    lexicons = files(__package__)
    lists = tomllib.loads(lexicons.joinpath("advice_people.toml").read_text("utf8"))
    words = {name: frozenset(listed.split()) for name, listed in lists.items()}
    table = files("anthro_spacy.published").joinpath("animacy.tsv").read_text("utf8").splitlines()
    rows = [line.split("\t") for line in table if not line.startswith("#")]
    animate = frozenset(word for word, is_animate in rows if is_animate == "1")
    words["people"] = (words["people"] | animate) - words["machines"]
    words["known"] = frozenset(word for word, _ in rows) | words["machines"]
    return words


class Referents:
    """Reads a paragraph from left to right, and keeps track of who has been spoken of.

    `mentions` are the AI mentions, each with the cues that give it a role. `people` holds the
    genders for which a particular person is already in the reader's mind.
    """

    def __init__(
        self, doc: Doc, mentions: Iterable[tuple[Span, list[Span]]], people: Iterable[str] = ()
    ) -> None:
        self.people = set(people)
        self._mention_at = {
            word.i: mention
            for mention, roles in mentions
            for span in (*roles, mention)
            for word in span
        }
        self._nicknames: dict[str, Span] = {}
        # Each pronoun that stands for an AI, with the mention of that AI.
        self.pronouns = list(self._read(doc))

    def _read(self, doc: Doc) -> Iterator[tuple[Token, Span]]:
        last_ai: Token | None = None
        ai_sentence = unnamed_person_sentence = -3
        for number, sentence in enumerate(doc.sents):
            for word in sentence:
                if gender := _gender(word):
                    has_rival = gender in self.people or unnamed_person_sentence >= ai_sentence - 1
                    is_near = number - ai_sentence <= 1
                    if (
                        last_ai is not None
                        and is_near
                        and self._stands_for(word, last_ai, has_rival)
                    ):
                        mention = self._mention_at[word.i] = self._mention_at[last_ai.i]
                        last_ai, ai_sentence = word, number
                        yield word, mention
                    else:
                        self.people.add(gender)
                elif self._is_ai(word):
                    if _can_be_antecedent(word):
                        last_ai, ai_sentence = word, number
                elif genders := _particular_person(word):
                    self.people.update(genders)
                elif _is_unnamed_person(word):
                    unnamed_person_sentence = number

    def _is_ai(self, word: Token) -> bool:
        """Also the name in 'a chatbot called Zed', there and from then on."""
        if word.i not in self._mention_at and word.pos_ == "PROPN":
            named = word.head.head if word.head.lower_ in ("named", "called") else word.head
            if word.dep_ in ("appos", "oprd") and named.i in self._mention_at:
                self._nicknames[word.text] = self._mention_at[named.i]
            if word.text in self._nicknames:
                self._mention_at[word.i] = self._nicknames[word.text]
        return word.i in self._mention_at

    def _stands_for(self, pronoun: Token, ai: Token, has_rival: bool) -> bool:
        subject = next(_subjects_above(pronoun), None)
        has_ai_subject = subject is not None and subject.i in self._mention_at
        if pronoun.lower_.endswith("self"):
            return has_ai_subject
        if has_rival or (_is_in_quotes(ai) and not _is_in_quotes(pronoun)):
            return False
        if _gender(ai) not in (None, _gender(pronoun)):
            return False
        # 'When Siri failed her, Ana left.'
        for word in _subjects_above(pronoun):
            is_new = word.i > pronoun.i and word.i not in self._mention_at
            if is_new and (_particular_person(word) or _is_unnamed_person(word)):
                return False
        if pronoun.dep_ in _SUBJECTS:
            return not self._speaks_of_an_ai(pronoun.head)
        # 'Siri told her': for Siri it would be 'herself'.
        return pronoun.tag_ == "PRP$" or not has_ai_subject

    def _speaks_of_an_ai(self, verb: Token) -> bool:
        """'He uses [ChatGPT]' and '[ChatGPT] is slow, he said' set the two apart."""
        for child in verb.children:
            if child.dep_ in ("ccomp", "xcomp", "dobj", "prep", "parataxis"):
                words = islice(child.subtree, 100)
                if any(word.i in self._mention_at and not _gender(word) for word in words):
                    return True
        return verb.dep_ == "parataxis"


def _gender(word: Token) -> str | None:
    """None too for 'he or she' and 'his/her', which mean any person, and for the acronym 'HE'."""
    if word.lower_ not in _GENDERS or word.pos_ != "PRON" or word.is_upper:
        return None
    doc = word.doc
    for joint, other in ((word.i + 1, word.i + 2), (word.i - 1, word.i - 2)):
        is_joined = 0 <= other < len(doc) and doc[joint].lower_ in ("or", "/")
        if is_joined and doc[other].lower_ in _GENDERS:
            return None
    return _GENDERS[word.lower_]


def _can_be_antecedent(word: Token) -> bool:
    """One system that the sentence is about: not 'LLMs', 'AI policy' or the field of AI."""
    is_field = word.lower_ in _words()["fields"] and not any(
        child.dep_ in ("det", "poss") for child in word.lefts
    )
    is_addressed = word.dep_ == "pobj" and word.head.lower_ in ("to", "with")
    is_main = word.dep_ in (*_SUBJECTS, "dobj", "dative", "attr", "appos", "oprd", "ROOT")
    return (is_main or is_addressed) and not is_field and not is_plural(word)


def _particular_person(word: Token) -> set[str]:
    """The genders that a name, or a noun such as 'mother', may have."""
    genders = set(_GENDERS.values())
    if not _is_name(word):
        return {g for g in genders if word.lower_ in _words()[g] and _is_referring(word)}
    is_place = word.dep_ == "pobj" and word.head.lower_ in ("in", "on", "via", "since", "across")
    has_article = any(child.dep_ == "det" for child in word.lefts)
    return set() if is_place or (has_article and word.lower_ not in _words()["people"]) else genders


def _is_name(word: Token) -> bool:
    is_capitalized = word.text[0].isupper() and word.text[-1].islower()
    if not is_capitalized or word.dep_ == "compound" or word.lower_ in _words()["not_people"]:
        return False
    if word.pos_ == "PROPN":
        return word.dep_ not in _MODIFIERS
    # At the start of a sentence, the tagger takes a rare name for some other word.
    is_known = word.is_stop or word.lemma_.lower() in _words()["known"]
    return not is_known and word.tag_ != "NNS"


def _is_unnamed_person(word: Token) -> bool:
    if word.tag_ != "NN" or not _is_referring(word):
        return False
    if word.lower_ in _words()["known"]:
        return word.lower_ in _words()["people"]
    return word.lower_.endswith(("er", "or", "ist", "ian", "ee", "ant", "man", "person"))


def _is_referring(noun: Token) -> bool:
    """'Siri is a good listener' and 'user data' bring in nobody; 'there was a nurse' does."""
    if noun.dep_ == "attr":
        return any(child.dep_ == "expl" for child in noun.head.lefts)
    is_likeness = noun.dep_ == "pobj" and noun.head.lower_ in ("as", "like")
    return not is_likeness and noun.dep_ not in (*_MODIFIERS, "appos", "oprd")


def _subjects_above(word: Token) -> Iterator[Token]:
    for above in islice(word.ancestors, _MAX_DEPTH):
        yield from (child for child in above.children if child.dep_ in _SUBJECTS and child != word)


def _is_in_quotes(word: Token) -> bool:
    return is_quoted(word.doc[word.i : word.i + 1])
