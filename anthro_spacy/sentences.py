"""The sentence around a span, and its neighbours."""

from spacy.tokens import Span


def sentence_of(span: Span) -> Span:
    """The sentences that the span touches, without the white space around them."""
    doc = span.doc
    start, end = 0, len(doc)
    if len(span) and doc.has_annotation("SENT_START"):
        start, end = span[0].sent.start, span[-1].sent.end
    while start < span.start and doc[start].is_space:
        start += 1
    while end > span.end and doc[end - 1].is_space:
        end -= 1
    return doc[start:end]


def neighbours_of(sentence: Span) -> tuple[Span, Span]:
    """The sentence before and the sentence after; an empty span where there is none."""
    doc = sentence.doc
    before, after = sentence.start - 1, sentence.end
    while before >= 0 and doc[before].is_space:
        before -= 1
    while after < len(doc) and doc[after].is_space:
        after += 1
    return (
        sentence_of(doc[before : before + 1]) if before >= 0 else doc[0:0],
        sentence_of(doc[after : after + 1]) if after < len(doc) else doc[0:0],
    )


def window_around(span: Span, outer: Span, reach: int) -> tuple[int, int]:
    """Character offsets of `outer`, cut to `reach` characters on each side of the span."""
    return (
        max(min(outer.start_char, span.start_char), span.start_char - reach),
        min(max(outer.end_char, span.end_char), span.end_char + reach),
    )
