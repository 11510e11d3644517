"""Turn the network's guesses for word pieces into cues, each of which has one owner."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from spacy.tokens import Doc, Span, Token

from .reading import PieceGuess

CUE_THRESHOLD = 0.5
# Beside a better cue, a further word is more often someone else's.
FURTHER_CUE_THRESHOLD = 0.65
_FUNCTION_TAGS = ("ADP", "AUX", "CCONJ", "DET", "PART", "PRON", "SCONJ")
# What stands between mentions of which one thing is said: 'A and B', 'chatbots such as A'.
_JOINT = re.compile(r"(?i)[\s,/(]*(?:and|or|nor|&|like|such as|including)?\s*(?:the|an?|other)?\s*")

Words = Mapping[int, PieceGuess]


def choose_cues(
    mentions: Sequence[Span], guesses: Sequence[Sequence[PieceGuess]]
) -> list[list[tuple[Span, str | None]]]:
    """The cues and their categories for mentions that are not plain, in text order."""
    words = [_by_word(*pair) for pair in zip(mentions, guesses, strict=True)]
    groups: list[int] = []
    for index, mention in enumerate(mentions):
        between = mention.doc[mentions[index - 1].end : mention.start]
        is_joined = index and 0 < len(between) < 6 and _JOINT.fullmatch(between.text)
        groups.append(groups[-1] if is_joined else index)
    claims = [
        (guess.cue_probability, token, group)
        for group, guessed in zip(groups, words, strict=True)
        for token, guess in guessed.items()
    ]
    owner = {token: group for chance, token, group in sorted(claims) if chance >= CUE_THRESHOLD}
    chosen = []
    for mention, group, guessed in zip(mentions, groups, words, strict=True):
        own = {i: guess for i, guess in guessed.items() if owner.get(i, group) == group}
        chosen.append(_cues(mention, own))
        owner |= {token.i: group for cue, _ in chosen[-1] for token in cue}
    return chosen


def _cues(mention: Span, words: Words) -> list[tuple[Span, str | None]]:
    """The likeliest word at the least."""
    doc = mention.doc

    def best(span: Span) -> PieceGuess:
        return max((words[token.i] for token in span if token.i in words), key=_probability)

    def support(span: Span) -> float:
        return best(span).cue_probability

    own = range(mention.start, mention.end)
    outside = {i: guess for i, guess in words.items() if i not in own}
    runs = sorted(_runs(doc, outside), key=support, reverse=True)
    cues = runs[:1] + [run for run in runs[1:] if support(run) >= FURTHER_CUE_THRESHOLD]
    if not cues:
        # 'She' can be its own cue.
        spans = [doc[i : i + 1] for i in words if i in own or not _is_function_word(doc[i])]
        cues = sorted(spans, key=support)[-1:]
    return [(cue, None if cue.start in own else best(cue).category) for cue in cues]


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
    if mention.text.lower() not in ("she", "her", "hers", "he", "him", "his"):
        words = {i: piece for i, piece in words.items() if not mention.start <= i < mention.end}
    return words


def _runs(doc: Doc, words: Words) -> Iterator[Span]:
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
