"""How results lie in a Doc, and the span groups that mirror them.

They are plain, versioned data in `user_data`, under keys of character offsets, and any further
offsets are relative to the key's start. That survives `DocBin`, worker processes, merged tokens,
`Doc.from_docs` and `Span.as_doc`.
"""

from collections.abc import Iterable
from typing import Any

from spacy.tokens import Doc, Span, SpanGroup
from spacy.tokens._dict_proxies import SpanGroups

from .about import __version__
from .errors import AnthroError
from .schema import AI_LABEL, CUES_KEY, ENTITIES_KEY, LABELS

# 2 added mentions that are not names, which a reader of 1 would count as names.
FORMAT_VERSION = 2
MENTION = "_anthro_mention"
WHOLE_DOC = "_anthro_doc"
# Attributes of the mentions' group: that we found them, how many tokens the Doc had when the
# group was made, and that its spans are widened to tokens made since the mentions were found.
FOUND_BY = "found_by"
_TOKENS = "tokens"
_RETOKENIZED = "retokenized"

Offsets = tuple[int, int]


def offsets_of(span: Span) -> Offsets:
    return span.start_char, span.end_char


def _key(name: str, at: Offsets) -> Any:
    # The shape of spaCy's own keys for span extensions, which it shifts when it cuts or joins Docs.
    return ("._.", name, *at)


def read(doc: Doc, name: str, at: Offsets) -> dict[str, Any]:
    stored = doc.user_data.get(_key(name, at), {})
    if stored.get("format", FORMAT_VERSION) > FORMAT_VERSION:
        raise AnthroError(
            f"This Doc holds results in format {stored['format']}, from a later en_anthro "
            f"than {__version__}. Upgrade en_anthro to read it."
        )
    return stored


def write(doc: Doc, name: str, at: Offsets, /, **fields: Any) -> None:
    stamp = {"format": FORMAT_VERSION, "version": __version__}
    doc.user_data[_key(name, at)] = {**stamp, **read(doc, name, at), **fields}


def keys(doc: Doc, name: str) -> list[Any]:
    return [key for key in doc.user_data if isinstance(key, tuple) and key[:2] == ("._.", name)]


def mention_offsets(doc: Doc) -> list[Offsets]:
    """In text order. The group decides, since a caller may edit it, unless it is out of date."""
    group = doc.spans.data.get(ENTITIES_KEY)
    if group is None or was_retokenized(doc):
        length = doc[:].end_char
        return sorted(key[2:] for key in keys(doc, MENTION) if key[2] >= 0 and key[3] <= length)
    return sorted(map(offsets_of, group))


def _is_stale(doc: Doc) -> bool:
    group = doc.spans.data.get(ENTITIES_KEY)
    return group is not None and group.attrs.get(_TOKENS, len(doc)) != len(doc)


def was_retokenized(doc: Doc) -> bool:
    return _is_stale(doc) or bool(doc.spans.data[ENTITIES_KEY].attrs.get(_RETOKENIZED))


def span_over(doc: Doc, at: Iterable[int], label: str = "", span_id: str = "") -> Span | None:
    start, end = at
    if start < 0 or end > doc[:].end_char:
        return None
    return doc.char_span(start, end, label=label, span_id=span_id, alignment_mode="expand")


def mirror(doc: Doc, mentions: Iterable[Offsets] | None = None) -> None:
    """Bring both span groups into line with the records, of these mentions or the present ones."""
    group = doc.spans.data.get(ENTITIES_KEY)
    attrs = {FOUND_BY: "en_anthro"} if group is None else dict(group.attrs)
    if mentions is None:
        mentions = mention_offsets(doc)
        attrs[_RETOKENIZED] = group is not None and was_retokenized(doc)
    else:
        attrs[_RETOKENIZED] = False
    is_given = FOUND_BY not in attrs and not attrs[_RETOKENIZED]
    spans = []
    cues: dict[Offsets, Span | None] = {}
    for at in mentions:
        record = read(doc, MENTION, at)
        spans.append(span_over(doc, at, record.get("label") or AI_LABEL, record.get("entity", "")))
        for (start, end), _, category, *_ in record.get("cues", ()):
            place = at[0] + start, at[0] + end
            cues.setdefault(place, span_over(doc, place, category or ""))
    if is_given and group is not None:
        _label_given(group)
        group.attrs[_TOKENS] = len(doc)
    else:
        found = [span for span in spans if span is not None]
        attrs[_TOKENS] = len(doc)
        doc.spans[ENTITIES_KEY] = SpanGroup(doc, name=ENTITIES_KEY, attrs=attrs, spans=found)
    doc.spans[CUES_KEY] = [span for _, span in sorted(cues.items()) if span is not None]
    doc.spans.__class__ = _FollowingTokens


def _label_given(group: SpanGroup) -> None:
    """The caller's own labels and ids stay."""
    for span in group:
        record = read(group.doc, MENTION, offsets_of(span))
        if span.label_ in ("", AI_LABEL, *LABELS):
            span.label_ = record.get("label") or span.label_ or AI_LABEL
        span.id_ = span.id_ or record.get("entity", "")


class _FollowingTokens(SpanGroups):
    """spaCy leaves span groups at their old token numbers when tokens are merged or split."""

    def __getitem__(self, key: str) -> SpanGroup:
        if key in (ENTITIES_KEY, CUES_KEY) and _is_stale(doc := self._ensure_doc()):
            mirror(doc)
        return super().__getitem__(key)
