"""What to report in a scored Doc. This runs where the Doc was scored, and gives plain data."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from spacy.tokens import Doc, Span

from ..cues.quotation import is_quoted
from ..schema import ANTHROPOMORPHIC, INCONCLUSIVE
from ..schema import PRONOUN as PRONOUN_FORM
from ..sentences import sentence_of, window_around
from .advice import general_advice
from .allowing import is_allowed
from .config import LintConfig
from .findings import PRONOUN
from .rewriting import Rewrite, rewrite_cue, rewrite_pronoun

SHOWN_CHARS = 300
_GENDERED = frozenset({"he", "him", "his", "himself", "she", "her", "hers", "herself"})


class _Flag(NamedTuple):
    cue: Span
    mention: Span
    # As in `doc._.anthro_score`.
    scored: dict[str, Any]
    category: str | None
    structure: str | None
    quoted: bool
    negated: bool


def flagged_in(doc: Doc, mentions: list[dict[str, Any]], config: LintConfig) -> list[dict]:
    labels = (ANTHROPOMORPHIC, INCONCLUSIVE) if config.include_unconfirmed else (ANTHROPOMORPHIC,)
    flags: list[_Flag] = []
    names: dict[str, Span] = {}
    for scored in mentions:
        mention = _span(doc, scored)
        if scored["form"] != PRONOUN_FORM:
            names[scored["entity"]] = mention
        if scored["label"] in labels and scored["score"] >= config.min_score:
            flags += _flags(mention, scored, names.get(scored["entity"], mention))
    reported, reported_to = [], 0
    for flag in sorted(flags, key=lambda flag: (flag.cue.start, flag.category != PRONOUN)):
        is_new = flag.cue.start >= reported_to or flag.category == PRONOUN
        if is_new and not _passes(flag, config):
            reported_to = max(reported_to, flag.cue.end)
            reported.append(_described(flag))
    return reported


def _span(doc: Doc, place: dict[str, Any]) -> Span:
    return doc.char_span(place["start_char"], place["end_char"], alignment_mode="expand") or doc[:]


def _flags(mention: Span, scored: dict[str, Any], name: Span) -> Iterator[_Flag]:
    is_gendered = scored["form"] == PRONOUN_FORM and mention.text.lower() in _GENDERED
    if is_gendered:
        yield _Flag(mention, name, scored, PRONOUN, None, is_quoted(mention), False)
    elif not scored["cues"]:
        yield _Flag(mention, mention, scored, None, None, is_quoted(mention), False)
    for cue in scored["cues"]:
        words = _span(mention.doc, cue)
        # The pronoun has a finding of its own.
        if is_gendered and words.start == mention.start:
            words = words[1:]
        elif is_gendered and words.end == mention.end:
            words = words[:-1]
        if len(words):
            details = (cue[key] for key in ("category", "structure", "quoted", "negated"))
            yield _Flag(words, mention, scored, *details)


def _passes(flag: _Flag, config: LintConfig) -> bool:
    return (
        (flag.quoted and not config.include_quoted)
        or (flag.negated and not config.include_negated)
        or is_allowed(flag.cue, config.allow)
    )


def _rewrite(flag: _Flag) -> Rewrite | None:
    """A quotation must stay as it was said, and 'does not process' is not 'does not understand'."""
    if flag.quoted or flag.negated:
        return None
    if flag.category == PRONOUN:
        return rewrite_pronoun(flag.cue[0])
    return rewrite_cue(flag.cue, flag.mention)


def _described(flag: _Flag) -> dict[str, Any]:
    """Offsets have the keys of `doc._.anthro_score`, by which a run counts them from the record."""
    cue, rewrite = flag.cue, _rewrite(flag)
    sent_start, sent_end = window_around(cue, sentence_of(cue), SHOWN_CHARS)
    return {
        "start_char": cue.start_char,
        "end_char": cue.end_char,
        "sent_start_char": sent_start,
        "sent_end_char": sent_end,
        "is_confirmed": flag.scored["label"] == ANTHROPOMORPHIC,
        "advice": general_advice(cue, flag.mention, flag.structure, flag.category),
        "kind": rewrite and rewrite.kind,
        "options": [
            [{"start_char": start, "end_char": end, "text": text} for start, end, text in edits]
            for edits in (rewrite.options if rewrite else ())
        ],
        "details": {
            "cue": cue.text,
            "category": flag.category,
            "structure": flag.structure,
            "mention": flag.mention.text,
            "score": flag.scored["score"],
            "negated": flag.negated,
            "quoted": flag.quoted,
        },
    }
