"""Labelled mentions: the `[[mention]]` and `{{cue}}` notation, exact spans, and votes."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from spacy.language import Language
from spacy.tokens import Doc, Span

from ..schema import ENTITIES_KEY, LABELS

Offsets = tuple[int, int]
_VOTES = "_anthro_votes"
_MARK = re.compile(r"\[\[(?P<mention>.+?)\]\]|\{\{(?P<cue>.+?)\}\}")


class Marked(NamedTuple):
    text: str
    mention: Offsets | None
    cues: list[Offsets]


def parse_marked(marked: str) -> Marked:
    text, position = "", 0
    mention, cues = None, []
    for mark in _MARK.finditer(marked):
        text += marked[position : mark.start()]
        words = mark["mention"] or mark["cue"]
        offsets = len(text), len(text) + len(words)
        if mark["mention"]:
            mention = offsets
        else:
            cues.append(offsets)
        text, position = text + words, mark.end()
    return Marked(text + marked[position:], mention, cues)


def tokenize_at(nlp: Language, text: str, spans: Iterable[Offsets]) -> Doc:
    """Tokenize as usual, and also cut any token that one of the spans begins or ends in."""
    cuts = {offset for span in spans for offset in span}
    words, spaces = [], []
    for token in nlp.make_doc(text):
        end = token.idx + len(token)
        edges = [token.idx, *sorted(cut for cut in cuts if token.idx < cut < end), end]
        words += [text[start:stop] for start, stop in pairwise(edges)]
        spaces += [False] * (len(edges) - 2) + [bool(token.whitespace_)]
    return Doc(nlp.vocab, words=words, spaces=spaces)


def span_at(doc: Doc, offsets: Offsets, label: str = "") -> Span:
    span = doc.char_span(*offsets, label=label, alignment_mode="expand")
    if span is None:
        raise ValueError(f"Characters {offsets} are not in: {doc.text}")
    return span


def set_votes(doc: Doc, votes: Sequence[str]) -> None:
    """Record the labels that further readings gave to the Doc's one mention."""
    doc.spans[ENTITIES_KEY].attrs[_VOTES] = list(votes)


def label_shares(mention: Span) -> list[float]:
    """The share of readings that chose each of LABELS. The span's own label is one of them."""
    labels = [mention.label_, *mention.doc.spans[ENTITIES_KEY].attrs.get(_VOTES, ())]
    return [labels.count(label) / len(labels) for label in LABELS]
