"""From a record's scored mentions to its findings."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from operator import itemgetter
from typing import Any, NamedTuple

from spacy import util
from spacy.language import Language
from spacy.tokens import Doc, Span

from ..cues.matching import CueFinder
from ..cues.quotation import is_quoted
from ..downloads import find_parser
from ..readers import ReadOptions
from ..runs.pieces import Piece, cut
from ..runs.tasks import Result
from ..schema import ANTHROPOMORPHIC
from ..sentences import sentence_of, window_around
from .advice import Advice, advise, offer
from .allowing import is_allowed
from .config import LintConfig
from .findings import PRONOUN, Finding
from .positions import Positions
from .pronouns import GENDERED, Referents, neuter

SHOWN_CHARS = 300


class _Flagged(NamedTuple):
    cue: Span
    mention: Span
    advice: Advice
    category: str | None
    quoted: bool
    negated: bool = False
    structure: str | None = None
    score: float | None = None


@cache
def _parser() -> Language:
    return util.load_model_from_path(find_parser(), exclude=["ner"])


@cache
def _finder() -> CueFinder:
    return CueFinder({})


class _Paragraph:
    """A piece of a record with its mentions. Results hold no parse, so it is parsed on demand."""

    def __init__(self, piece: Piece, mentions: list[dict[str, Any]]) -> None:
        first, last = (
            bisect_left(mentions, offset, key=itemgetter("start_char"))
            for offset in (piece.start, piece.end)
        )
        self.piece = piece
        self.mentions = mentions[first:last]

    @cached_property
    def doc(self) -> Doc:
        return _parser()(self.piece.text)

    def span(self, place: dict[str, Any]) -> Span:
        start, end = (place[key] - self.piece.start for key in ("start_char", "end_char"))
        return self.doc.char_span(start, end, alignment_mode="expand") or self.doc[:]

    def referents(self, people: Iterable[str] = ()) -> Referents:
        mentions = [
            (self.span(m), [self.span(cue) for cue in m["cues"] if cue["structure"] == "role"])
            for m in self.mentions
        ]
        return Referents(self.doc, mentions, people)

    def runs_on_from(self, other: "_Paragraph") -> bool:
        """Whether the two are parts of one text. A table's rows are not."""
        own, others = self.piece.record, other.piece.record
        return own is others or (bool(own.anchors) and own.source == others.source)


class Linter:
    """Give it the results in their order, as a pronoun may look back to the paragraph before."""

    def __init__(self, config: LintConfig, options: ReadOptions) -> None:
        self._config = config
        self._positions = Positions(options)
        self._previous: _Paragraph | None = None

    def findings(self, result: Result) -> Iterator[Finding]:
        for piece in cut(result.record):
            paragraph = _Paragraph(piece, result.found)
            flagged = [*_cues(paragraph, self._config), *self._pronouns(paragraph)]
            reported_to = 0
            # Of the mentions that share a cue, the one with the highest score comes first.
            for found in sorted(flagged, key=lambda f: (f.cue.start, -(f.score or 0))):
                if found.cue.start >= reported_to and not _passes(found, piece, self._config):
                    reported_to = found.cue.end
                    yield self._finding(found, piece)
            self._previous = paragraph

    def _pronouns(self, paragraph: _Paragraph) -> Iterator[_Flagged]:
        if not paragraph.mentions or not GENDERED.search(paragraph.piece.text):
            return
        people: set[str] = set()
        if self._previous and paragraph.runs_on_from(self._previous):
            people = self._previous.referents().people
        for pronoun, mention in paragraph.referents(people).pronouns:
            cue = paragraph.doc[pronoun.i : pronoun.i + 1]
            yield _Flagged(
                cue, mention, offer([neuter(pronoun)], cue, cue), PRONOUN, is_quoted(cue)
            )

    def _finding(self, found: _Flagged, piece: Piece) -> Finding:
        record, cue = piece.record, found.cue
        start, end = self._positions.of(
            record, piece.start + cue.start_char, piece.start + cue.end_char
        )
        shown = window_around(cue, sentence_of(cue), SHOWN_CHARS)
        return Finding(
            record.source,
            *start,
            *end,
            id=record.id,
            cue=cue.text,
            category=found.category,
            structure=found.structure,
            mention=found.mention.text,
            score=found.score,
            negated=found.negated,
            quoted=found.quoted,
            advice=found.advice.text,
            suggestions=found.advice.suggestions,
            sentence=record.text[piece.start + shown[0] : piece.start + shown[1]],
        )


def _cues(paragraph: _Paragraph, config: LintConfig) -> Iterator[_Flagged]:
    for mention in paragraph.mentions:
        if mention["label"] == ANTHROPOMORPHIC and mention["score"] >= config.min_score:
            entity = paragraph.span(mention)
            matched = {word.i for cue in _finder().find(entity) for word in cue.span}
            for cue in mention["cues"]:
                words = paragraph.span(cue)
                if not config.include_unconfirmed and matched.isdisjoint(w.i for w in words):
                    continue
                yield _Flagged(
                    words,
                    entity,
                    advice=advise(words, entity, cue["structure"], cue["category"]),
                    score=mention["score"],
                    **{key: cue[key] for key in ("category", "structure", "quoted", "negated")},
                )


def _passes(found: _Flagged, piece: Piece, config: LintConfig) -> bool:
    return (
        (found.quoted and not config.include_quoted)
        or (found.negated and not config.include_negated)
        or piece.record.is_ignored(piece.start + found.cue.start_char)
        or is_allowed(found.cue, config.allow)
    )
