"""Weigh what the passage around a term is about."""

import re
from bisect import bisect_left
from functools import cached_property

from .lexicon import Kind, topic_words, words
from .terms import Hit, word_before

REACH = 1000
NEAR = 120
WEIGHTS = {"term": 4.0, "technical": 2.0, "suggestive": 1.0, "foreign": -1.5, "narrative": -1.5}
AGAINST = 2.0
# Text on AI soon gives itself away, so each stretch past the first sentence must add evidence.
FREE_CHARS = 250
CHARS_PER_POINT = 150
MOST_FOR_LENGTH = 8.0
# What a name gains everywhere in a text that once gives its version or its maker.
VOUCHED = 8.0
# The most that a term's own phrase can add to its score.
MOST_FOR_PHRASE = 3.0
# The score that 'framework' needs before the name that it describes counts as an AI.
HEAD_PRIOR = -3.0

_WORD = re.compile(r"[^\W\d_]+")


class Context:
    """The evidence in one text. A look-up reads a bounded window, however long the text is."""

    def __init__(self, text: str, hits: list[Hit]) -> None:
        self.text = text
        self._hits = hits

    @cached_property
    def _evidence(self) -> list[tuple[int, tuple[str, str]]]:
        table = topic_words()
        found = [
            (word.start(), entry)
            for word in _WORD.finditer(self.text)
            if (entry := table.get(word[0].lower()))
        ]
        found += [(hit.start, (hit.entity, "term")) for hit in self._hits if hit.group.is_certain]
        return sorted(found)

    @cached_property
    def _vouched(self) -> set[str]:
        return {
            self._spelling(hit)
            for hit in self._hits
            if hit.group.kind == Kind.NAME
            and (hit.end > hit.term_end or word_before(hit, self.text) in words("makers"))
        }

    def _spelling(self, hit: Hit) -> str:
        return self.text[hit.start : hit.term_end].lower()

    def score(self, hit: Hit) -> float:
        """Above 0 where the term is likely an AI. A word counts once, however often it is used."""
        start, end = max(hit.start - REACH, 0), min(hit.end + REACH, len(self.text))
        first, last = (bisect_left(self._evidence, (place,)) for place in (start, end))
        distinct = {entry for _, entry in self._evidence[first:last]}
        near = _WORD.findall(self.text[max(hit.start - NEAR, 0) : hit.end + NEAR].lower())
        return (
            (HEAD_PRIOR if hit.group.prior is None else hit.group.prior)
            + VOUCHED * (self._spelling(hit) in self._vouched)
            + sum(WEIGHTS[topic] for _, topic in distinct)
            - AGAINST * len(hit.group.against.intersection(near))
            - min(max(end - start - FREE_CHARS, 0) / CHARS_PER_POINT, MOST_FOR_LENGTH)
        )


def speaks_of_ai(text: str) -> bool:
    """Whether any word of the text is evidence for AI."""
    entries = map(topic_words().get, map(str.lower, _WORD.findall(text)))
    return any(entry and WEIGHTS[entry[1]] > 0 for entry in entries)
