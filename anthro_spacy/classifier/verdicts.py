"""From the classifier's probabilities to a mention's score, label and cues."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from spacy.tokens import Doc, Span, Token

from ..cues import describe_cue
from ..extensions import Cue
from ..schema import ANTHROPOMORPHIC, INCONCLUSIVE, NOT_ANTHROPOMORPHIC

# A word needs this probability to be a cue: less where the matcher found it too.
CUE_THRESHOLD = 0.5
MATCHED_CUE_THRESHOLD = 0.1
# Beside a better cue, a word that only the network found is more often someone else's.
FURTHER_CUE_THRESHOLD = 0.8
_FUNCTION_TAGS = ("ADP", "AUX", "CCONJ", "DET", "PART", "PRON", "SCONJ")


class PieceGuess(NamedTuple):
    start_char: int
    end_char: int
    cue_probability: float
    category: str


class Prediction(NamedTuple):
    plain: float
    human: float
    unclear: float
    pieces: list[PieceGuess]


class Calibration(NamedTuple):
    """Platt scaling, and the scores between which a mention is inconclusive.

    The band reaches up to `unconfirmed_from` where the matcher found none of the network's cues.
    """

    slope: float = 1.0
    intercept: float = 0.0
    band: tuple[float, float] = (0.4, 0.6)
    unconfirmed_from: float = 0.6

    def score(self, prediction: Prediction) -> float:
        return 1 / (1 + math.exp(-self.slope * log_odds(prediction) - self.intercept))


def log_odds(prediction: Prediction) -> float:
    """For the human reading against the plain one; an unclear case counts half for each."""
    half = prediction.unclear / 2 + 1e-9
    return math.log((prediction.human + half) / (prediction.plain + half))


def judge(
    mention: Span, prediction: Prediction, matched: Sequence[Cue], calibration: Calibration
) -> tuple[float, str, list[Cue]]:
    """The score, the label and the cues. `matched` holds the matcher's cues.

    A plain mention gets no cue, and an anthropomorphic one its likeliest word at the least.
    """
    score, (low, high) = calibration.score(prediction), calibration.band
    if score <= low and not any(map(_is_comparison, matched)):
        return score, NOT_ANTHROPOMORPHIC, []
    words = _by_word(mention, prediction.pieces)

    def support(span: Span) -> float:
        return max((words[t.i].cue_probability for t in span if t.i in words), default=0.0)

    def own(span: Span) -> Cue:
        likeliest = max((words[t.i] for t in span if t.i in words), key=_probability)
        return describe_cue(mention, span, likeliest.category)

    cues = [c for c in matched if _is_comparison(c) or support(c.span) >= MATCHED_CUE_THRESHOLD]
    is_confirmed = not all(map(_is_comparison, cues))
    taken = {token.i for cue in cues for token in cue.span}
    for run in sorted(_runs(mention.doc, words), key=support, reverse=True):
        is_likely = not cues or support(run) >= FURTHER_CUE_THRESHOLD
        if is_likely and taken.isdisjoint(range(run.start, run.end)):
            cues.append(own(run))
    if score < (high if is_confirmed else calibration.unconfirmed_from):
        return score, INCONCLUSIVE, cues
    if not cues and matched:
        cues = [max(matched, key=lambda cue: support(cue.span))]
    elif not cues and (spans := [mention.doc[i : i + 1] for i in words]):
        content = [span for span in spans if not _is_function_word(span[0])]
        cues = [own(max(content or spans, key=support))]
    return score, ANTHROPOMORPHIC, cues


def _is_comparison(cue: Cue) -> bool:
    return cue.structure == "comparison"


def _probability(piece: PieceGuess) -> float:
    return piece.cue_probability


def _is_function_word(token: Token) -> bool:
    return token.pos_ in _FUNCTION_TAGS or token.is_punct or token.is_space


def _by_word(mention: Span, pieces: Sequence[PieceGuess]) -> dict[int, PieceGuess]:
    """The likeliest piece of each token, by the token's index."""
    words = {}
    for piece in sorted(pieces, key=_probability):
        span = mention.doc.char_span(piece.start_char, piece.end_char, alignment_mode="expand")
        words.update({token.i: piece for token in span or () if not token.is_space})
    return words


def _runs(doc: Doc, words: Mapping[int, PieceGuess]) -> Iterator[Span]:
    """Runs of likely tokens, as whole hyphenated words, without function words at the ends."""
    likely = {i for i, piece in words.items() if piece.cue_probability >= CUE_THRESHOLD}
    for i in sorted(words):
        joins = doc[i].text == "-" and i > 0 and not (doc[i - 1].whitespace_ or doc[i].whitespace_)
        if joins and {i - 1, i + 1} <= words.keys() and likely & {i - 1, i + 1}:
            likely |= {i - 1, i, i + 1}
    for _, group in groupby(enumerate(sorted(likely)), key=lambda pair: pair[1] - pair[0]):
        content = [i for _, i in group if not _is_function_word(doc[i])]
        if content:
            yield doc[content[0] : content[-1] + 1]
