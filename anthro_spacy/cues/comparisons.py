"""What the mention is compared with."""

from collections.abc import Iterator

from .links import COMPARISON, RESEMBLES, Link
from .tree import NOWHERE, Word, word_set

COMPARING = word_set(
    "compare comparable similar similarly akin par analogous equal close liken indistinguishable"
)
MATCHING = word_set("resemble mimic imitate emulate rival match surpass outperform mirror beat")
SUFFIXES = word_set("like level esque")


def comparisons(mention: Word, tied: set[Word]) -> Iterator[Link]:
    """'thinks like a child', 'as creative as people', 'human-like', 'rivals doctors'.

    `tied` holds the words that stand for the mention or are said of it.
    """
    for word in (*mention.preceding(), *mention.following()):
        if word.text in SUFFIXES and word.previous.is_hyphen:
            opening, standards = word, [word.previous.previous]
        elif opening := _opening(word):
            standards = _noun_phrase_after(word)
        else:
            continue
        if _concerns(word, tied):
            yield from (Link(standard, COMPARISON, RESEMBLES, opening) for standard in standards)


def _opening(word: Word) -> Word:
    """The first word of the comparison whose standard follows `word`."""
    before = word.previous
    if word.text == "like":
        gives_examples = before.tag == "NNS" and word.head is before and word.next.tag != "DT"
        return NOWHERE if word.is_verb or gives_examples else word
    if word.text in ("unlike", "than"):
        return NOWHERE if before.text in ("rather", "other") else word
    if word.text == "as":
        if before.previous.text == "as":
            return NOWHERE if before.text == "well" and word.head.is_noun else before.previous
        return word if word.dep == "mark" and _is_bare_auxiliary(word.head) else NOWHERE
    if word.text == "way" and before.text in ("the", "same"):
        return before if word.next.tag in ("DT", "NNS", "PRP") else NOWHERE
    if word.text in ("to", "with", "from"):
        return before if before.lemma in COMPARING else NOWHERE
    return word if word.lemma in MATCHING and word.is_verb else NOWHERE


def _is_bare_auxiliary(verb: Word) -> bool:
    """'as a child would'."""
    return verb.lemma in ("do", "would", "can", "might") and not verb.dependent("dobj")


def _noun_phrase_after(marker: Word) -> list[Word]:
    """The head of the phrase first, then its modifiers: 'than [human] [translations]'."""
    words: list[Word] = []
    for word in marker.following():
        if word.is_noun or word.tag == "PRP" or word.is_adjective or word.dep == "amod":
            words.append(word)
            if word.tag in ("NNS", "PRP") and word.dep != "compound":
                break
        elif (word.tag not in ("DT", "PRP$", "HYPH", "CD") and word.text not in ("that", "of")) or (
            words and word.tag != "HYPH"
        ):
            break
    if words and words[-1].tag == "PRP" and words[-1].head.dependent("dobj", "ccomp", "xcomp"):
        return []  # 'faster than you expect it to'
    return words[::-1]


def _concerns(marker: Word, tied: set[Word]) -> bool:
    """Whether the nearest clause above the marker is about the mention."""
    for word in (marker, *marker.ancestors()):
        if word in tied or word.subject in tied:
            return True
        own_clause = word is marker.head and marker.dep == "mark"
        if word.subject.text not in ("", "that", "which") and not own_clause:
            return False
    return False
