"""A plainer wording that fits a cue's word, form and place in the sentence."""

import tomllib
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from itertools import product
from typing import Any, NamedTuple

from spacy.tokens import Span, Token

from ..cues.lexicon import split_phrase
from .inflection import conjugate, pluralize

_VERB_KINDS = ("does", "undergoes")
# Few verbs fit these frames, so only a wording listed for the frame is offered.
_STRICT_FRAMES = ("_to", "_wh", "_object_that", "_two_objects")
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
            if _has_room(words, table, tables[0]) and (fitted := _look_up(words, table, mention)):
                return offer(fitted, words, cue)
        kind = tables[0].partition("_")[0]
        if kind == "adjectives" and cue.root.dep_ in ("acomp", "oprd", "attr"):
            kind = "predicates"
    fallback = _data()["fallback"]
    instead = fallback["categories"].get(category, fallback["any_category"])
    return Advice(fallback["kinds"][kind].format(instead=instead))


def offer(phrases: list[str], replaced: Span, cue: Span) -> Advice:
    if replaced.text.isupper() and replaced.sent.text.isupper():
        phrases = [phrase.upper() for phrase in phrases]
    elif replaced[0].is_title:
        phrases = [phrase[0].upper() + phrase[1:] for phrase in phrases]
    text = "try " + " or ".join(f'"{phrase}"' for phrase in phrases)
    return Advice(text if replaced == cue else f'{text} for "{replaced.text}"', tuple(phrases))


@cache
def _data() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("advice.toml").read_text("utf8"))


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
        verbs = [f"undergoes_{_frame(word)}", "undergoes"]
    else:
        verbs = [f"does_{_frame(word)}", "does"]
    return [*verbs, "nouns", "adjectives"] if word.tag_ in ("VBG", "VBN") else verbs


def _look_up(words: Span, table: str, mention: Span) -> list[str]:
    for key in _keys(words):
        if table in _NOUN_TABLES and words[-1].pos_ == "VERB" and words[-1].lower_ != key[-1]:
            continue
        plain = _replacements().get(table, {}).get(key, [])
        if table.startswith(_VERB_KINDS) and _is_passive(words.root):
            # 'give false output to' has no passive, as it holds an object already.
            plain = [phrase for phrase in plain if len(phrase.split()) <= 2]
        if plain:
            fitted = [_fitted(phrase, words, key, table, mention) for phrase in plain]
            # 'is trying to' is better as 'is working to' than as 'is being designed to'.
            return [phrase for phrase in fitted if not phrase.startswith("being ")] or fitted
    return []


def _is_undergone(verb: Token, mention: Span, structure: str | None) -> bool:
    by_mention = any(
        child.lower_ == "by" and child.is_ancestor(mention.root) for child in verb.rights
    )
    return not by_mention and (structure == "verb_object" or _is_passive(verb))


def _is_passive(verb: Token) -> bool:
    before = {child.dep_ for child in verb.lefts}
    # A passive without its auxiliary: 'unless instructed otherwise'.
    is_bare = verb.tag_ == "VBN" and verb.dep_ in ("advcl", "acl") and not before & {"aux", "nsubj"}
    return is_bare or "auxpass" in before


def _frame(verb: Token) -> str:
    """What follows the verb, which decides which other verbs can stand in its place."""
    children = list(verb.children)
    objects = sum(child.dep_ in ("dobj", "dative") and child.pos_ != "ADP" for child in children)
    objects += _is_passive(verb)
    following = verb.doc[verb.i + 1 : verb.i + 2].text.lower()
    for clause in (child for child in verb.rights if child.dep_ in ("ccomp", "xcomp")):
        opener = clause.left_edge
        if opener.lower_ == "what" and not objects:  # 'remembers what it read'
            return "object"
        if opener.tag_.startswith("W") or opener.lower_ in ("whether", "if"):
            return "object_wh" if objects else "wh"
        if any(child.tag_ == "TO" for child in clause.lefts):
            return "object_to" if objects or opener.tag_ != "TO" else "to"
        if clause.tag_ != "VBG" or opener != clause:
            return "object_that" if objects else "that"
    if following == "that" and not objects:
        return "that"
    if objects:
        return "object" if objects == 1 else "two_objects"
    # The object may stand elsewhere: 'the name it forgot', 'reads and understands the text'.
    is_open = verb.dep_ == "relcl" or any(
        child.dep_ in ("ccomp", "xcomp") or (child.dep_ == "conj" and child.i == verb.i + 2)
        for child in children
    )
    return "other" if is_open or verb.pos_ != "VERB" else "alone"


def _has_room(words: Span, table: str, best_table: str) -> bool:
    """Whether what follows the words can also follow a wording from this table."""
    if len(words) > 1:
        return True
    word = words[0]
    if table == "adjectives":  # 'confident that it is right', but not 'high-scoring that'.
        return not any(
            child.dep_ == "ccomp" or child.lower_ in ("in", "of", "about") for child in word.rights
        )
    return table == best_table or not best_table.endswith(_STRICT_FRAMES)


def _stretches(cue: Span) -> Iterator[Span]:
    """'talks to' before 'talks'; 'reasoning abilities' before 'reasoning'."""
    doc = cue.doc
    if doc[cue.end : cue.end + 2].text.lower() == "how to":
        yield doc[cue.start : cue.end + 2]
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
    if table.startswith(_VERB_KINDS):
        # 'second-guessed' bends at its end, 'figured out' at its start.
        at = -1 if any(word.text == "-" for word in words) else 0
        return conjugate(phrase, _verb_form(words[at], key[at]), is_plural(mention.root))
    if table in _NOUN_TABLES and words[-1].lower_ != key[-1]:
        return pluralize(phrase)
    if table == "adjectives" and words.root.dep_ == "amod":
        phrase = phrase.replace(" in tone", "-toned")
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
