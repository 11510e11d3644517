"""Read a turn as it looks, without the characters that do not show."""

from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from ..annotations import Signal
from ..turns.features import Reading, read_turn
from ..typography import INVISIBLE, PlainText
from ._order import neighbours


def visible_copy(nlp: Language, component: Any, doc: Doc) -> Doc:
    """The Doc itself, or one without those characters, tagged and parsed by the same components."""
    if not INVISIBLE.search(doc.text):
        return doc
    copy = nlp.make_doc(INVISIBLE.sub("", doc.text))
    for name in neighbours(nlp, component)[0]:
        if not any(attribute.startswith("doc._.") for attribute in nlp.get_pipe_meta(name).assigns):
            copy = nlp.get_pipe(name)(copy)
    return copy


def read_visible(doc: Doc, copy: Doc) -> Reading:
    """The copy's reading, with its signals at their places in the Doc."""
    reading = read_turn(copy)
    if copy is doc:
        return reading
    text = doc.text
    plain = PlainText(text, INVISIBLE)
    signals = []
    for signal in reading.signals:
        start, end = plain.in_source(signal["start_char"], signal["end_char"])
        moved: Signal = {**signal, "text": text[start:end], "start_char": start, "end_char": end}
        signals.append(moved)
    return reading._replace(signals=signals)
