"""What the mention is compared with."""

from collections.abc import Iterator

from .links import COMPARISON, RESEMBLES, Link
from .tree import Word, word_set

MARKERS = word_set("like unlike than")
COMPARING = word_set("compare comparable similar similarly akin par analogous equal close liken")
MATCHING = word_set("resemble mimic imitate emulate rival match surpass outperform mirror beat")


def comparisons(heads: list[Word]) -> Iterator[Link]:
    """'thinks like a child', 'as creative as people', 'human-like', 'rivals doctors'."""
    for head in heads:
        for standard in _standards(head):
            for word in (
                *standard.with_conjuncts(),
                *standard.dependents("amod", "compound", "poss"),
            ):
                yield Link(word, COMPARISON, RESEMBLES)


def _standards(head: Word) -> Iterator[Word]:
    if head.text in ("like", "level") and head.previous.text == "-":
        yield head.previous.previous
    if head.lemma in MATCHING:
        yield from head.dependents("dobj")
    if head.lemma in COMPARING:
        yield from head.objects_of("to", "with")
    for child in head.children:
        if child.text in MARKERS or (child.text == "as" and _is_second_as(child)):
            yield from child.dependents("pobj")
        elif child.dep == "advcl" and child.dependent("mark").text in ("as", "like", "than"):
            if child.subject and child.lemma in ("do", "would", "be", "can", "might"):
                yield child.subject
        elif child.dep in ("advmod", "prep", "amod", "acomp"):
            yield from _standards(child)


def _is_second_as(word: Word) -> bool:
    return word.previous.previous.text == "as"
