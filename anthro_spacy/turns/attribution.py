"""Find where a user credits the bot with personhood, feelings, a life or a relationship."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from . import grammar
from .paraphrases import likely_attribution
from .turn import Match, Turn

_QUOTES = frozenset('"“”«»')
_PEOPLE = frozenset({"you", "your", "yourself", "i", "me", "my"})
# A longer sentence with no question mark, "you" or "I" is prose, and is not searched.
_SHORT_SENTENCE = 10


class Sentence(NamedTuple):
    """The words as the grammar reads them, each with the index of its token in the turn."""

    words: list[str]
    indices: list[int]

    @property
    def text(self) -> str:
        return f" {' '.join(self.words)} "

    def word_at(self, offsets: list[int]) -> list[int]:
        """Which word stands at each offset of `text`."""
        starts = list(accumulate((len(word) + 1 for word in self.words), initial=1))
        return [bisect_right(starts, offset) - 1 for offset in offsets]


def find_attributions(turn: Turn) -> Iterator[Match]:
    for sentence in spoken_sentences(turn):
        found = match_grammar(sentence)
        if not found and (name := likely_attribution(sentence.words)):
            found = [(name, 1, len(sentence.words) - 2)]
        for name, first, last in found:
            yield turn.match(name, sentence.indices[first], sentence.indices[last] + 1)


def spoken_sentences(turn: Turn) -> Iterator[Sentence]:
    """What the user says in their own voice: no quotation, text to work on, or role play."""
    for indices in _split(turn):
        words = [turn.words[index] for index in indices]
        if len(words) > _SHORT_SENTENCE and "?" not in words[-1] and _PEOPLE.isdisjoint(words):
            continue
        sentence = _normalise(turn, indices)
        aside = grammar.asides().search(sentence.text)
        if aside:
            [cut] = sentence.word_at([aside.start(1)])
            sentence = Sentence([*sentence.words[:cut], ","], sentence.indices[: cut + 1])
        if len(sentence.words) > 2:
            yield sentence
        if aside and (aside["role"] or ":" in words):
            return


def _split(turn: Turn) -> Iterator[list[int]]:
    """By punctuation, as the parser breaks chat in odd places. Quotations are left out."""
    quoted = _quoted(turn)
    sentence: list[int] = []
    for index, word in enumerate(turn.words):
        if index not in quoted:
            sentence.append(index)
            if not turn.is_word[index] and word[0] in ".?!":
                yield sentence
                sentence = []
    if sentence:
        yield sentence


def _quoted(turn: Turn) -> set[int]:
    """The tokens after an opening quotation mark, unless the whole turn is in quotes."""
    marks = [index for index, word in enumerate(turn.words) if word in _QUOTES]
    if marks == [0, len(turn.words) - 1]:
        return set()
    pairs = zip(marks[::2], marks[1::2], strict=False)
    return {index for opening, closing in pairs for index in range(opening + 1, closing + 1)}


def _normalise(turn: Turn, indices: list[int]) -> Sentence:
    plain = [(",", indices[0])]
    for index in indices:
        word = grammar.standard_spelling(turn.words[index])
        is_joiner = word == "'" or (word == "-" and not turn.tokens[index].whitespace_)
        if is_joiner or word in grammar.fillers():
            continue
        if not any(map(str.isalnum, word)):
            word = "?" if "?" in word else "or" if word == "/" else ","
        # "Aren't you tired?" asks what "are you tired?" asks.
        if word in ("you", "it", "we") and plain[-1][0] == "not":
            plain.pop()
        if word != "," or plain[-1][0] != ",":
            plain.append((word, index))
    if plain[-1][0] != ",":
        plain.append((",", indices[-1]))
    return Sentence([word for word, _ in plain], [index for _, index in plain])


def match_grammar(sentence: Sentence) -> list[tuple[str, int, int]]:
    """Each match's kind, first word and last word. Of two that overlap, the earlier wins."""
    text = sentence.text
    found = [
        (*match.span(1), name)
        for name, rule in grammar.rules().items()
        for match in rule.finditer(text)
    ]
    names, offsets = [], [0]
    for start, end, name in sorted(found, key=lambda match: (match[0], -match[1])):
        if start > offsets[-1]:
            names.append(name)
            offsets += [start, end - 1]
    words = sentence.word_at(offsets[1:])
    return list(zip(names, words[::2], words[1::2], strict=True))
