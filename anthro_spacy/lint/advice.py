"""A plainer wording that fits a cue's word, form and place in the sentence."""

import tomllib
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from itertools import product
from typing import Any, NamedTuple

from spacy.tokens import Span, Token

from ..lexicons.cue_lexicon import split_phrase
from .inflection import conjugate, pluralize

_VERB_TABLES = ("does", "does_that", "does_object", "undergoes")
_NOUN_TABLES = ("roles", "nouns")
_LEFT_OUT_OF_KEYS = ("DT", "PRP$", "HYPH")


class Advice(NamedTuple):
    text: str
    # The words that `text` offers, if any.
    suggestions: tuple[str, ...] = ()


def advise(cue: Span, mention: Span, structure: str | None, category: str | None) -> Advice:
    kind = "comparison"
    if structure != "comparison":
        tables = _tables_for(cue.root, mention, structure)
        for words, table in product(_stretches(cue), tables):
            if fitted := _look_up(words, table, mention):
                return offer(fitted, words, cue)
        kind = tables[0].partition("_")[0]
    fallback = _data()["fallback"]
    instead = fallback["categories"].get(category, fallback["any_category"])
    return Advice(fallback["kinds"][kind].format(instead=instead))


def offer(phrases: list[str], replaced: Span, cue: Span) -> Advice:
    if replaced[0].is_title:
        phrases = [phrase[0].upper() + phrase[1:] for phrase in phrases]
    text = "try " + " or ".join(f'"{phrase}"' for phrase in phrases)
    return Advice(text if replaced == cue else f'{text} for "{replaced.text}"', tuple(phrases))


@cache
def _data() -> dict[str, Any]:
    return tomllib.loads(files("anthro_spacy.lexicons").joinpath("advice.toml").read_text("utf8"))


@cache
def _replacements() -> dict[str, dict[tuple[str, ...], list[str]]]:
    return {
        name: {
            split_phrase(cue): plain.split(", ")
            for plain, cues in table.items()
            for cue in cues.split()
        }
        for name, table in _data()["replace"].items()
    }


def _tables_for(word: Token, mention: Span, structure: str | None) -> list[str]:
    """The tables to look in, best first. The later ones make up for the tagger's mistakes."""
    if word.pos_ == "ADV":
        return ["adverbs", "adjectives"]
    if word.pos_ == "ADJ" or (structure == "adjective" and word.pos_ == "VERB"):
        return ["adjectives", *_NOUN_TABLES]
    if word.pos_ in ("NOUN", "PROPN"):
        nouns = ["roles", "nouns"] if structure == "role" else ["nouns", "roles"]
        if structure != "verb_subject":
            return [*nouns, "adjectives"]
        is_noun = word.tag_ == "NN" or word.dep_ in ("dobj", "pobj", "conj")
        return [*nouns, "does"] if is_noun else ["does", *nouns]
    if _is_undergone(word, mention, structure):
        verbs = ["undergoes"]
    elif _takes_clause(word):
        verbs = ["does_that", "does"]
    else:
        has_object = any(child.dep_ == "dobj" for child in word.rights)
        verbs = ["does_object", "does"] if has_object else ["does"]
    return [*verbs, "nouns", "adjectives"] if word.tag_ in ("VBG", "VBN") else verbs


def _look_up(words: Span, table: str, mention: Span) -> list[str]:
    for key in _keys(words):
        if table in _NOUN_TABLES and words[-1].pos_ == "VERB" and words[-1].lower_ != key[-1]:
            continue
        if plain := _replacements()[table].get(key):
            fitted = [_fitted(phrase, words, key, table, mention) for phrase in plain]
            # 'is trying to' is better as 'is working to' than as 'is being designed to'.
            return [phrase for phrase in fitted if not phrase.startswith("being ")] or fitted
    return []


def _is_undergone(verb: Token, mention: Span, structure: str | None) -> bool:
    by_mention = any(
        child.lower_ == "by" and child.is_ancestor(mention.root) for child in verb.rights
    )
    before = {child.dep_ for child in verb.lefts}
    # A passive without its auxiliary: 'unless instructed otherwise'.
    is_bare = verb.tag_ == "VBN" and verb.dep_ in ("advcl", "acl") and not before & {"aux", "nsubj"}
    is_passive = is_bare or "auxpass" in before
    return not by_mention and (structure == "verb_object" or is_passive)


def _takes_clause(verb: Token) -> bool:
    """'remembers (that) it rained', but not 'remembers what it read'."""
    following = verb.doc[verb.i + 1 : verb.i + 2].text.lower()
    if following.startswith(("wh", "how")):
        return False
    return following == "that" or any(child.dep_ == "ccomp" for child in verb.rights)


def _stretches(cue: Span) -> Iterator[Span]:
    """'talks to' before 'talks'; 'reasoning abilities' before 'reasoning'."""
    doc = cue.doc
    if cue.end < len(doc) and doc[cue.end].tag_ in ("IN", "TO", "RP"):
        yield doc[cue.start : cue.end + 1]
        if doc[cue.end].tag_ == "RP":  # 'reads out' is another verb than 'reads'.
            return
    yield cue
    if len(cue) > 1 and not any(word.tag_ == "HYPH" for word in cue):
        # The verb of an idiom such as 'see fit' cannot be replaced alone.
        words = (word for word in cue if word.pos_ != "VERB" or word.i == cue.end - 1)
        yield from (doc[word.i : word.i + 1] for word in words)


def _keys(words: Span) -> Iterator[tuple[str, ...]]:
    kept = [word for word in words if word.tag_ not in _LEFT_OUT_OF_KEYS and word.text != "-"]
    if kept:
        yield tuple(word.lower_ for word in kept)
        yield (kept[0].lemma_.lower(), *(word.lower_ for word in kept[1:]))
        yield tuple(word.lemma_.lower() for word in kept)
        # The lemmatizer leaves the plural of a capitalized noun as it is.
        yield (*(word.lower_ for word in kept[:-1]), kept[-1].lower_.removesuffix("s"))


def _fitted(phrase: str, words: Span, key: tuple[str, ...], table: str, mention: Span) -> str:
    if table in _VERB_TABLES:
        # 'second-guessed' bends at its end, 'figured out' at its start.
        at = -1 if any(word.text == "-" for word in words) else 0
        return conjugate(phrase, _verb_form(words[at], key[at]), is_plural(mention.root))
    if table in _NOUN_TABLES and words[-1].lower_ != key[-1]:
        return pluralize(phrase)
    if table == "adjectives" and words[-1].tag_ in ("JJR", "JJS"):
        return f"{'more' if words[-1].tag_ == 'JJR' else 'most'} {phrase}"
    return phrase


def _verb_form(verb: Token, base: str) -> str:
    """By its spelling where that settles it, as the tagger takes some verbs for nouns."""
    if verb.lower_ == base:
        return verb.tag_ if verb.tag_ in ("VBP", "VBD", "VBN") else "VB"
    if verb.lower_.endswith("ing"):
        return "VBG"
    if verb.lower_.endswith("s"):
        return "VBZ"
    return "VBD" if verb.tag_ == "VBD" else "VBN"


def is_plural(noun: Token) -> bool:
    """The tagger reads 'LLMs' as a singular name."""
    is_acronyms = noun.text.endswith("s") and noun.text[:-1].isupper()
    return noun.tag_ in ("NNS", "NNPS") or is_acronyms
