"""The contract: the record types, how they are stored on a Doc, and the public extensions.

Results are stored as plain, versioned data under span keys, with offsets relative to the
span. That survives `DocBin`, worker processes and `Doc.from_docs`. Getters build the public
values afresh, so a caller who edits one changes nothing.
"""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, TypedDict

from spacy.tokens import Doc, Span, SpanGroup

from .about import __version__
from .errors import AnthroError
from .families import family_of
from .schema import CLASSIFIER, CUES_KEY, ENTITIES_KEY, MASK, NAMED
from .sentences import sentence_of

FORMAT_VERSION = 1
_MENTION = "_anthro_mention"
_WHOLE_DOC = "_anthro_doc"
_FOUND_BY = "found_by"


class Cue(NamedTuple):
    """Words that attribute something human to a mention."""

    span: Span
    structure: str | None
    category: str | None
    negated: bool
    quoted: bool


class Signal(TypedDict):
    """Words in a user's turn that bear on whether it treats the bot as a person."""

    name: str
    kind: str
    text: str
    start_char: int
    end_char: int


def _key(name: str, span: Span) -> Any:
    # The shape of spaCy's own keys for span extensions, which `Doc.from_docs` shifts.
    return ("._.", name, span.start_char, span.end_char)


def _read(name: str, span: Span) -> dict[str, Any]:
    stored = span.doc.user_data.get(_key(name, span), {})
    if stored.get("format", FORMAT_VERSION) > FORMAT_VERSION:
        raise AnthroError(
            f"This Doc holds results in format {stored['format']}, from a later en_anthro "
            f"than {__version__}. Upgrade en_anthro to read it."
        )
    return stored


def _write(name: str, span: Span, **fields: Any) -> None:
    stored = {**_read(name, span), **fields, "format": FORMAT_VERSION, "version": __version__}
    span.doc.user_data[_key(name, span)] = stored


def _relative(span: Span, origin: Span) -> tuple[int, int]:
    return span.start_char - origin.start_char, span.end_char - origin.start_char


def _absolute(offsets: Iterable[int], origin: Span) -> tuple[int, int]:
    start, end = offsets
    return origin.start_char + start, origin.start_char + end


def _span_at(offsets: Iterable[int], origin: Span) -> Span:
    span = origin.doc.char_span(*_absolute(offsets, origin), alignment_mode="expand")
    return origin if span is None else span


def get_mentions(doc: Doc) -> list[Span]:
    """The AI mentions in text order."""
    return sorted(doc.spans.get(ENTITIES_KEY, ()), key=lambda span: (span.start, span.end))


def has_given_mentions(doc: Doc) -> bool:
    """Whether the caller chose the mentions, so that we must not look for any."""
    return ENTITIES_KEY in doc.spans and _FOUND_BY not in doc.spans[ENTITIES_KEY].attrs


def set_mentions(doc: Doc, mentions: Iterable[tuple[Span, str]]) -> None:
    """Start afresh from (span, entity) pairs. A group that the caller gave is left as it is."""
    pairs = list(mentions)
    for key in [key for key in doc.user_data if isinstance(key, tuple) and _MENTION in key]:
        del doc.user_data[key]
    if not has_given_mentions(doc):
        doc.spans[ENTITIES_KEY] = SpanGroup(
            doc,
            name=ENTITIES_KEY,
            attrs={_FOUND_BY: "en_anthro"},
            spans=[span for span, _ in pairs],
        )
    doc.spans[CUES_KEY] = []
    _write(_WHOLE_DOC, doc[:])
    for span, entity in pairs:
        _write(_MENTION, span, entity=entity, sentence=_relative(sentence_of(span), span))


def get_cues(mention: Span) -> list[Cue]:
    stored = _read(_MENTION, mention).get("cues", ())
    return [Cue(_span_at(offsets, mention), *details) for offsets, *details in stored]


def set_cues(doc: Doc, cues: Iterable[tuple[Span, Iterable[Cue]]]) -> None:
    """Replace the cues, given as a (mention, cues) pair for every mention of the Doc."""
    spans: dict[tuple[int, int], Span] = {}
    for mention, found in cues:
        ordered = sorted(found, key=lambda cue: (cue.span.start, cue.span.end))
        _write(_MENTION, mention, cues=[(_relative(c.span, mention), *c[1:]) for c in ordered])
        for cue in ordered:
            bounds = cue.span.start, cue.span.end
            spans.setdefault(bounds, Span(doc, *bounds, label=cue.category or ""))
    doc.spans[CUES_KEY] = [spans[bounds] for bounds in sorted(spans)]


def get_mask(mention: Span) -> Span:
    """The words to hide from a masked language model: the mention, unless a masker ran."""
    offsets = _read(_MENTION, mention).get("mask")
    return mention if offsets is None else _span_at(offsets, mention)


def set_mask(mention: Span, mask: Span, window: tuple[int, int]) -> None:
    """Record the mask, and the character offsets of the text shown around it."""
    shown = [offset - mention.start_char for offset in window]
    _write(_MENTION, mention, mask=_relative(mask, mention), window=shown)


def add_score(mention: Span, scorer: str, raw: float, score: float, label: str) -> None:
    """Record a scorer's result. It becomes the verdict unless the classifier gave one."""
    stored = _read(_MENTION, mention)
    _write(_MENTION, mention, scores={**stored.get("scores", {}), scorer: raw})
    if scorer == CLASSIFIER or stored.get("scorer") != CLASSIFIER:
        _write(_MENTION, mention, score=score, label=label, scorer=scorer)


def set_humanness_features(
    doc: Doc, features: Mapping[str, float], degree: float, signals: Iterable[Signal]
) -> None:
    """Start a turn's result afresh from its features."""
    found = [dict(signal) for signal in signals]
    verdict = {"score": None, "label": None}
    _write(_WHOLE_DOC, doc[:], features=dict(features), degree=degree, signals=found, **verdict)


def set_humanness_verdict(doc: Doc, score: float, label: str) -> None:
    _write(_WHOLE_DOC, doc[:], score=score, label=label)


def _mention_record(mention: Span, text: str) -> dict[str, Any]:
    stored = _read(_MENTION, mention)
    cues = []
    for offsets, structure, category, negated, quoted in stored.get("cues", ()):
        start, end = _absolute(offsets, mention)
        place = {"text": text[start:end], "start_char": start, "end_char": end}
        kind = {"structure": structure, "category": category}
        cues.append({**place, **kind, "negated": negated, "quoted": quoted})
    sentence = stored.get("sentence") or _relative(sentence_of(mention), mention)
    sent_start, sent_end = _absolute(sentence, mention)
    entity = stored.get("entity", mention.text.lower())
    masked = None
    if "mask" in stored:
        mask_start, mask_end = _absolute(stored["mask"], mention)
        start, end = _absolute(stored["window"], mention)
        masked = text[max(start, 0) : mask_start] + MASK + text[mask_end:end]
    return {
        "text": mention.text,
        "start_char": mention.start_char,
        "end_char": mention.end_char,
        "form": stored.get("form", NAMED),
        "entity": entity,
        "family": stored.get("family") or family_of(entity),
        "score": stored.get("score"),
        "label": stored.get("label"),
        "scorer": stored.get("scorer"),
        "scores": dict(stored.get("scores", {})),
        "cues": cues,
        "negated": bool(cues) and all(cue["negated"] for cue in cues),
        "quoted": bool(cues) and all(cue["quoted"] for cue in cues),
        "sent_start_char": sent_start,
        "sent_end_char": sent_end,
        "masked": masked,
    }


def _doc_anthro_score(doc: Doc) -> list[dict[str, Any]]:
    mentions = get_mentions(doc)
    text = doc.text if mentions else ""
    return [_mention_record(mention, text) for mention in mentions]


def _span_anthro_score(span: Span) -> float | None:
    return _read(_MENTION, span).get("score")


def _doc_anthro_version(doc: Doc) -> str | None:
    for key, stored in doc.user_data.items():
        if isinstance(key, tuple) and (_WHOLE_DOC in key or _MENTION in key):
            return stored["version"]
    return None


def _doc_humanness_features(doc: Doc) -> dict[str, float] | None:
    features = _read(_WHOLE_DOC, doc[:]).get("features")
    return None if features is None else dict(features)


def _doc_humanness(doc: Doc) -> dict[str, Any] | None:
    stored = _read(_WHOLE_DOC, doc[:])
    if "label" not in stored:
        return None
    return {
        "score": stored["score"],
        "label": stored["label"],
        "degree": stored.get("degree"),
        "signals": [dict(signal) for signal in stored.get("signals", ())],
    }


Doc.set_extension("anthro_score", getter=_doc_anthro_score, force=True)
Doc.set_extension("anthro_version", getter=_doc_anthro_version, force=True)
Doc.set_extension("humanness", getter=_doc_humanness, force=True)
Doc.set_extension("humanness_features", getter=_doc_humanness_features, force=True)
Span.set_extension("anthro_score", getter=_span_anthro_score, force=True)
