"""What the components write on a Doc, and read of each other's work."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, TypedDict

from spacy.tokens import Doc, Span, SpanGroup

from . import extensions, stored  # noqa: F401 (whatever is written can then be read)
from .about import __version__
from .families import family_of
from .schema import AI_LABEL, CLASSIFIER, ENTITIES_KEY, NAMED
from .sentences import sentence_of
from .stored import FOUND_BY, MENTION, WHOLE_DOC, Offsets, offsets_of

_RULER = "ruler"
_REPLACED_ENTS = "replaced_ents"
_WRITERS = {
    "cues": "anthro_structure_matcher",
    "mask": "minimal_masker",
    "scores": "mlm_animacy_scorer",
}


class Mention(NamedTuple):
    span: Span
    entity: str
    form: str = NAMED
    # Only where it does not follow from the entity.
    family: str | None = None
    # Whether the classifier must keep it, and must read a placeholder in place of its words.
    binds: bool = False
    hidden: bool = False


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


def _read(mention: Span) -> dict[str, Any]:
    return stored.read(mention.doc, MENTION, offsets_of(mention))


def _write(mention: Span, **fields: Any) -> None:
    stored.write(mention.doc, MENTION, offsets_of(mention), **fields)


def _relative(span: Span, origin: Span) -> Offsets:
    return span.start_char - origin.start_char, span.end_char - origin.start_char


def _span_at(offsets: Iterable[int], origin: Span) -> Span:
    span = stored.span_over(origin.doc, (origin.start_char + offset for offset in offsets))
    return origin if span is None else span


def get_mentions(doc: Doc) -> list[Span]:
    """The AI mentions in text order."""
    return sorted(doc.spans.get(ENTITIES_KEY, ()), key=lambda span: (span.start, span.end))


def describe(span: Span) -> Mention:
    record = _read(span)
    details = {name: record[name] for name in Mention._fields[2:] if name in record}
    return Mention(span, record.get("entity", span.text.lower()), **details)


def has_given_mentions(doc: Doc) -> bool:
    """Whether the caller chose the mentions, so that we must not look for any."""
    return ENTITIES_KEY in doc.spans and FOUND_BY not in doc.spans[ENTITIES_KEY].attrs


def ruler_settings(doc: Doc) -> dict[str, Any]:
    """Those of the ruler's settings that hold for the classifier's mentions too."""
    return doc.spans[ENTITIES_KEY].attrs.get(_RULER, {}) if ENTITIES_KEY in doc.spans else {}


def was_read_without_ruler(doc: Doc) -> bool:
    """Whether the classifier looked for mentions, and no ruler had before it."""
    return ENTITIES_KEY in doc.spans and doc.spans[ENTITIES_KEY].attrs.get(_RULER) == {}


def served_before_classifier(doc: Doc) -> str | None:
    """A component that has worked on mentions which the classifier has not yet seen."""
    records = (_read(span) for span in get_mentions(doc) if classifier_label(span) is None)
    return next((name for r in records for key, name in _WRITERS.items() if key in r), None)


def set_mentions(doc: Doc, mentions: Iterable[Mention], settings: Mapping[str, Any]) -> None:
    """Start afresh. A group that the caller gave keeps its spans."""
    mentions = list(mentions)
    restore_ents(doc)
    if not has_given_mentions(doc):
        doc.spans[ENTITIES_KEY] = SpanGroup(doc, name=ENTITIES_KEY, attrs={FOUND_BY: "en_anthro"})
    for key in stored.keys(doc, MENTION):
        del doc.user_data[key]
    stored.write(doc, WHOLE_DOC, offsets_of(doc[:]), version=__version__)
    for span, entity, form, family, binds, hidden in mentions:
        sentence = _relative(sentence_of(span), span)
        names = {"entity": entity, "family": family or family_of(entity), "form": form}
        _write(span, **names, sentence=sentence, binds=binds, hidden=hidden)
    stored.mirror(doc, [offsets_of(mention.span) for mention in mentions])
    doc.spans[ENTITIES_KEY].attrs[_RULER] = dict(settings)
    if settings.get("annotate_ents"):
        _annotate_ents(doc, [mention for mention in mentions if mention.form == NAMED])


def _annotate_ents(doc: Doc, mentions: Iterable[Mention]) -> None:
    ents: list[Span] = []
    for span, entity, *_ in mentions:
        if len(span) and not (ents and span.start < ents[-1].end):
            ents.append(Span(doc, span.start, span.end, AI_LABEL, span_id=entity))
    taken = {token.i for ent in ents for token in ent}
    replaced = [ent for ent in doc.ents if not taken.isdisjoint(range(ent.start, ent.end))]
    doc.spans[ENTITIES_KEY].attrs[_REPLACED_ENTS] = {
        "ours": [offsets_of(ent) for ent in ents],
        "theirs": [(offsets_of(ent), ent.label_, ent.id_) for ent in replaced],
    }
    doc.set_ents(ents, outside=_without(replaced, taken), default="unmodified")


def _without(spans: Iterable[Span], taken: set[int]) -> list[Span]:
    return [span.doc[t.i : t.i + 1] for span in spans for t in span if t.i not in taken]


def restore_ents(doc: Doc) -> None:
    """Give `doc.ents` back what our mentions replaced, as one of them may now be dropped."""
    if ENTITIES_KEY not in doc.spans:
        return
    if replaced := doc.spans[ENTITIES_KEY].attrs.pop(_REPLACED_ENTS, None):
        ours = [span for at in replaced["ours"] if (span := stored.span_over(doc, at))]
        theirs = [span for ent in replaced["theirs"] if (span := stored.span_over(doc, *ent))]
        taken = {token.i for ent in theirs for token in ent}
        doc.set_ents(theirs, outside=_without(ours, taken), default="unmodified")


def get_cues(mention: Span) -> list[Cue]:
    cues = _read(mention).get("cues", ())
    return [Cue(_span_at(offsets, mention), *details) for offsets, *details in cues]


def set_cues(doc: Doc, cues: Iterable[tuple[Span, Iterable[Cue]]]) -> None:
    """Replace the cues of these mentions."""
    for mention, found in cues:
        ordered = sorted(found, key=lambda cue: (cue.span.start, cue.span.end))
        _write(mention, cues=[(_relative(cue.span, mention), *cue[1:]) for cue in ordered])
        if ordered:
            # Where the parser ends a sentence too soon, the record still holds its cues.
            spans = [mention, *(cue.span for cue in ordered)]
            whole = doc[min(span.start for span in spans) : max(span.end for span in spans)]
            _write(mention, sentence=_relative(sentence_of(whole), mention))
    stored.mirror(doc)


def get_mask(mention: Span) -> Span:
    """The words to hide from a masked language model: the mention, unless a masker ran."""
    offsets = _read(mention).get("mask")
    return mention if offsets is None else _span_at(offsets, mention)


def set_mask(mention: Span, mask: Span, window: Offsets) -> None:
    """Record the mask, and the character offsets of the text shown around it."""
    shown = [offset - mention.start_char for offset in window]
    _write(mention, mask=_relative(mask, mention), window=shown)


def classifier_label(mention: Span) -> str | None:
    record = _read(mention)
    return record["label"] if record.get("scorer") == CLASSIFIER else None


def add_score(mention: Span, scorer: str, raw: float, score: float, label: str) -> None:
    """Record a scorer's result. It becomes the verdict unless the classifier gave one."""
    _write(mention, scores={**_read(mention).get("scores", {}), scorer: raw})
    if scorer == CLASSIFIER or classifier_label(mention) is None:
        _write(mention, score=score, label=label, scorer=scorer)


def set_humanness_features(
    doc: Doc, features: Mapping[str, float], degree: float, signals: Iterable[Signal]
) -> None:
    """A verdict that is already there stays, as it is of the same text."""
    at = offsets_of(doc[:])
    verdict = {name: stored.read(doc, WHOLE_DOC, at).get(name) for name in ("score", "label")}
    turn = {"features": dict(features), "degree": degree, "signals": list(map(dict, signals))}
    stored.write(doc, WHOLE_DOC, at, **turn, **verdict)


def set_humanness_verdict(doc: Doc, score: float, label: str) -> None:
    stored.write(doc, WHOLE_DOC, offsets_of(doc[:]), score=score, label=label)
