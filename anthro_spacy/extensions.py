"""The public extensions.

Getters build their values afresh from what is stored, so a caller who edits one changes nothing.
Setters store such a value again, which is how `Doc.from_json` restores it.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from statistics import fmean
from typing import Any

from spacy.tokens import Doc, Span

from . import stored
from .families import family_of
from .schema import ANTHROPOMORPHIC, ENTITIES_KEY, INCONCLUSIVE, MASK, NAMED
from .sentences import sentence_of
from .stored import MENTION, WHOLE_DOC, Offsets, offsets_of

_CUE_DETAILS = ("structure", "category", "negated", "quoted")
_AS_STORED = ("form", "entity", "family", "score", "label", "scorer", "scores", "masked")


def _mention_record(doc: Doc, text: str, at: Offsets) -> dict[str, Any]:
    record = stored.read(doc, MENTION, at)

    def absolute(offsets: Iterable[int]) -> list[int]:
        # Clipped, as `Span.as_doc` may have cut the sentence.
        return [min(max(at[0] + offset, 0), len(text)) for offset in offsets]

    def place(start: int, end: int) -> dict[str, Any]:
        return {"text": text[start:end], "start_char": start, "end_char": end}

    cues = [
        place(*absolute(offsets)) | dict(zip(_CUE_DETAILS, details, strict=True))
        for offsets, *details in record.get("cues", ())
        if at[0] + offsets[0] >= 0 and at[0] + offsets[1] <= len(text)
    ]
    if "sentence" in record:
        sent_start, sent_end = absolute(record["sentence"])
    else:
        sent_start, sent_end = offsets_of(sentence_of(stored.span_over(doc, at) or doc[:]))
    masked = record.get("masked")
    if "mask" in record:
        (mask_start, mask_end), (start, end) = absolute(record["mask"]), absolute(record["window"])
        masked = text[start:mask_start] + MASK + text[mask_end:end]
    entity = record.get("entity", text[slice(*at)].lower())
    return {
        **place(*at),
        "form": record.get("form", NAMED),
        "entity": entity,
        "family": record.get("family") or family_of(entity),
        "score": record.get("score"),
        "label": record.get("label"),
        "scorer": record.get("scorer"),
        "scores": dict(record.get("scores", {})),
        "cues": cues,
        "negated": bool(cues) and all(cue["negated"] for cue in cues),
        "quoted": bool(cues) and all(cue["quoted"] for cue in cues),
        "sent_start_char": sent_start,
        "sent_end_char": sent_end,
        "masked": masked,
    }


def _get_mentions(doc: Doc) -> list[dict[str, Any]]:
    places = stored.mention_offsets(doc)
    if places and ENTITIES_KEY not in doc.spans:
        stored.mirror(doc)
    text = doc.text if places else ""
    return [_mention_record(doc, text, at) for at in places]


def _set_mentions(doc: Doc, mentions: Iterable[Mapping[str, Any]]) -> None:
    for key in stored.keys(doc, MENTION):
        del doc.user_data[key]
    doc.spans.pop(ENTITIES_KEY, None)
    for mention in mentions:
        start = mention["start_char"]
        cues = [
            ((c["start_char"] - start, c["end_char"] - start), *(c[key] for key in _CUE_DETAILS))
            for c in mention["cues"]
        ]
        sentence = mention["sent_start_char"] - start, mention["sent_end_char"] - start
        same = {name: mention[name] for name in _AS_STORED if name in mention}
        at = start, mention["end_char"]
        stored.write(doc, MENTION, at, **same, cues=cues, sentence=sentence)
    stored.mirror(doc)


def _get_entities(doc: Doc) -> list[dict[str, Any]]:
    by_family: dict[str, list[dict[str, Any]]] = {}
    for mention in _get_mentions(doc):
        by_family.setdefault(mention["family"], []).append(mention)
    return [_entity_record(family, mentions) for family, mentions in by_family.items()]


def _entity_record(family: str, mentions: list[dict[str, Any]]) -> dict[str, Any]:
    scores = [mention["score"] for mention in mentions if mention["score"] is not None]
    labels = Counter(mention["label"] for mention in mentions)
    categories = Counter(cue["category"] for mention in mentions for cue in mention["cues"])
    return {
        "family": family,
        "mentions": len(mentions),
        "anthropomorphic": labels[ANTHROPOMORPHIC],
        "inconclusive": labels[INCONCLUSIVE],
        "score": fmean(scores) if scores else None,
        "max_score": max(scores, default=None),
        "categories": {name: count for name, count in categories.most_common() if name},
    }


def _mention_at(span: Span) -> Offsets | None:
    """The mention that this span is, or was before its tokens were merged with others."""
    doc, at = span.doc, offsets_of(span)
    if stored.read(doc, MENTION, at):
        return at
    if ENTITIES_KEY in doc.spans and stored.was_retokenized(doc):
        for inner in stored.mention_offsets(doc):
            if at[0] <= inner[0] and inner[1] <= at[1]:
                widened = stored.span_over(doc, inner)
                return inner if widened and offsets_of(widened) == at else None
    return None


def _get_span_mention(span: Span) -> dict[str, Any] | None:
    at = _mention_at(span)
    return at and _mention_record(span.doc, span.doc.text, at)


def _get_span_score(span: Span) -> float | None:
    at = _mention_at(span)
    return at and stored.read(span.doc, MENTION, at).get("score")


def _get_version(doc: Doc) -> str | None:
    keys = [*stored.keys(doc, WHOLE_DOC), *stored.keys(doc, MENTION)]
    return doc.user_data[keys[0]]["version"] if keys else None


def _whole(doc: Doc) -> dict[str, Any]:
    return stored.read(doc, WHOLE_DOC, offsets_of(doc[:]))


def _set_whole(doc: Doc, **fields: Any) -> None:
    stored.write(doc, WHOLE_DOC, offsets_of(doc[:]), **fields)


def _set_version(doc: Doc, version: str | None) -> None:
    if version is not None:
        _set_whole(doc, version=version)


def _get_features(doc: Doc) -> dict[str, float] | None:
    features = _whole(doc).get("features")
    return None if features is None else dict(features)


def _set_features(doc: Doc, features: Mapping[str, float] | None) -> None:
    if features is not None:
        _set_whole(doc, features=dict(features))


def _get_humanness(doc: Doc) -> dict[str, Any] | None:
    turn = _whole(doc)
    if "label" not in turn:
        return None
    return {
        "score": turn["score"],
        "label": turn["label"],
        "degree": turn.get("degree"),
        "signals": [dict(signal) for signal in turn.get("signals", ())],
    }


def _set_humanness(doc: Doc, humanness: Mapping[str, Any] | None) -> None:
    if humanness is not None:
        _set_whole(doc, **humanness)


def _get_presentation(doc: Doc) -> dict[str, Any] | None:
    reply = _whole(doc).get("presentation")
    return reply and {**reply, "claims": [dict(claim) for claim in reply["claims"]]}


def _set_presentation(doc: Doc, reply: Mapping[str, Any] | None) -> None:
    if reply is not None:
        _set_whole(doc, presentation={**reply, "claims": list(map(dict, reply["claims"]))})


def _get_identity(doc: Doc) -> str | None:
    return _whole(doc).get("identity")


def _set_identity(doc: Doc, identity: str | None) -> None:
    if identity != _get_identity(doc):
        _set_whole(doc, identity=identity)


Doc.set_extension("anthro_score", getter=_get_mentions, setter=_set_mentions, force=True)
Doc.set_extension("anthro_entities", getter=_get_entities, force=True)
Doc.set_extension("anthro_version", getter=_get_version, setter=_set_version, force=True)
Doc.set_extension("humanness", getter=_get_humanness, setter=_set_humanness, force=True)
Doc.set_extension("humanness_features", getter=_get_features, setter=_set_features, force=True)
Doc.set_extension(
    "self_presentation", getter=_get_presentation, setter=_set_presentation, force=True
)
Doc.set_extension("identity_answer", getter=_get_identity, setter=_set_identity, force=True)
# The caller's to set: the user's turn that a reply answers.
Doc.set_extension("replies_to", default=None, force=True)
Span.set_extension("anthro_score", getter=_get_span_score, force=True)
Span.set_extension("anthro_mention", getter=_get_span_mention, force=True)
