"""Labelled mentions, and how a training Doc holds them."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from spacy.language import Language
from spacy.tokens import Doc, Span, SpanGroup

from ..errors import AnthroError
from ..schema import CUES_KEY, ENTITIES_KEY, LABELS, NAMED, NOT_ANTHROPOMORPHIC
from ..sentences import sentence_of

Offsets = tuple[int, int]
# Attributes of the span group. COMPLETE is public: every mention in the Doc is marked.
COMPLETE = "complete"
_DETAILS = "_anthro_details"
_MARK = re.compile(r"\[\[(?P<mention>.+?)\]\]|\{\{(?P<cue>.+?)\}\}")


class Labelled(NamedTuple):
    """One mention, with offsets in its text."""

    start: int
    end: int
    label: str
    # Each is (start, end, category or '').
    cues: Sequence[tuple[int, int, str]] = ()
    form: str = NAMED
    # The index of the earlier mention that it stands for.
    antecedent: int | None = None
    # Labels from further readings, each made without sight of the others.
    votes: Sequence[str] = ()
    # Words that name no AI, labelled as if they did. The network never sees them.
    stand_in: bool = False

    @property
    def shares(self) -> list[float]:
        """The share of readings that chose each of LABELS."""
        labels = [self.label, *self.votes]
        return [labels.count(label) / len(labels) for label in LABELS]


class Marked(NamedTuple):
    text: str
    mention: Offsets | None
    cues: list[Offsets]


def parse_marked(marked: str) -> Marked:
    """Read the `[[mention]]` and `{{cue}}` notation."""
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


def to_doc(nlp: Language, text: str, mentions: Sequence[Labelled], complete: bool) -> Doc:
    """A training Doc. `mentions` are in text order."""
    doc = tokenize_at(nlp, text, [(mention.start, mention.end) for mention in mentions])
    doc.spans[ENTITIES_KEY] = SpanGroup(
        doc,
        name=ENTITIES_KEY,
        spans=[span_at(doc, (mention.start, mention.end), mention.label) for mention in mentions],
        attrs={COMPLETE: complete, _DETAILS: [list(mention) for mention in mentions]},
    )
    return doc


def is_complete(doc: Doc) -> bool:
    return ENTITIES_KEY in doc.spans and bool(doc.spans[ENTITIES_KEY].attrs.get(COMPLETE))


def labelled_mentions(doc: Doc) -> list[Labelled]:
    """What `to_doc` stored, or else the user's own labelled spans and cues."""
    group = doc.spans.get(ENTITIES_KEY)
    if group is not None and _DETAILS in group.attrs:
        return [Labelled(*details) for details in group.attrs[_DETAILS]]
    cues = [(cue.start_char, cue.end_char, cue.label_) for cue in doc.spans.get(CUES_KEY, ())]
    return [_from_span(span, cues) for span in sorted(group or (), key=lambda span: span.start)]


def _from_span(span: Span, cues: list[tuple[int, int, str]]) -> Labelled:
    if span.label_ not in LABELS:
        raise AnthroError(
            f"The mention '{span.text}' in '{sentence_of(span).text[:80]}' has the label "
            f"'{span.label_}'. Use one of: {', '.join(LABELS)}."
        )
    own = () if span.label_ == NOT_ANTHROPOMORPHIC else cues
    # With no form, only its place is taught.
    return Labelled(span.start_char, span.end_char, span.label_, own, form="")
