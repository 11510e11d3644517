"""Weigh what the passage around a term is about."""

import re
from bisect import bisect_left
from functools import cached_property

from .lexicon import Kind, topic_words, words
from .terms import Hit, word_before

# The passage and the term's neighbourhood, in characters on each side.
REACH = 1000
NEAR = 120
WEIGHTS = {"term": 4.0, "technical": 2.0, "suggestive": 1.0, "foreign": -1.5, "narrative": -1.5}
# These count twice when they are near the term.
DECISIVE = ("term", "technical")
# For each of the `towards` and `against` words of the term's own group.
OWN_WORD = 2.0
# Text on AI soon gives itself away, so a passage longer than a sentence must bring evidence.
FREE_WORDS = 30
WORDS_PER_POINT = 13
MOST_FOR_LENGTH = 8.0
# What a name gains everywhere in a text that once gives its version or its maker.
VOUCHED = 8.0
# The prior of "Claude" and "Siri".
MOSTLY_AI = 1.0
# The most that a term's own phrase can add to its score.
MOST_FOR_PHRASE = 3.0
# The prior of 'framework', where it describes a name that may be an AI's.
HEAD_PRIOR = -3.0

_WORD = re.compile(r"[^\W\d_]+")


class Context:
    """The evidence in one text. A look-up reads a bounded window, however long the text is."""

    def __init__(self, text: str, hits: list[Hit]) -> None:
        self.text = text
        self._hits = hits
        self._certain = [hit for hit in hits if hit.group.is_certain]

    def score(self, hit: Hit) -> float:
        """Above 0 where the term is likely an AI. A word counts once, however often it is used."""
        passage, evidence = self._around(hit, REACH)
        near, near_evidence = self._around(hit, NEAR)
        # Economics and physics give "model" another sense, but not "Claude".
        unrelated = "foreign" if hit.group.kind == Kind.NAME else None
        return (
            (HEAD_PRIOR if hit.group.prior is None else hit.group.prior)
            + VOUCHED * self.is_vouched(hit)
            + sum(WEIGHTS[topic] for _, topic in evidence if topic != unrelated)
            + sum(WEIGHTS[topic] for _, topic in near_evidence if topic in DECISIVE)
            + OWN_WORD * (len(hit.group.towards & near) - len(hit.group.against & near))
            - min(max(len(passage) - FREE_WORDS, 0) / WORDS_PER_POINT, MOST_FOR_LENGTH)
        )

    def is_vouched(self, hit: Hit) -> bool:
        """Whether the text somewhere gives this name a version or a maker."""
        return self._spelling(hit) in self._vouched

    def is_settled(self, hit: Hit) -> bool:
        """Whether a name is vouched for, or is mostly an AI's and has a certain term nearby."""
        if self.is_vouched(hit):
            return True
        _, evidence = self._around(hit, REACH)
        return (hit.group.prior or 0) >= MOSTLY_AI and any(topic == "term" for _, topic in evidence)

    def _around(self, hit: Hit, reach: int) -> tuple[set[str], set[tuple[str, str]]]:
        """The words within reach, and the evidence among them as (stem, topic)."""
        bounds = hit.start - reach, hit.end + reach
        places, forms = self._words
        first, last = (bisect_left(places, bound) for bound in bounds)
        found, table = set(forms[first:last]), topic_words()
        first, last = (bisect_left(self._certain, b, key=lambda h: h.start) for b in bounds)
        terms = {(term.entity, "term") for term in self._certain[first:last]}
        return found, terms | {table[form] for form in table.keys() & found}

    @cached_property
    def _words(self) -> tuple[list[int], list[str]]:
        found = list(_WORD.finditer(self.text))
        return [word.start() for word in found], [word[0].lower() for word in found]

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


def speaks_of_ai(phrase: str) -> bool:
    """Whether any of its words is evidence for AI."""
    entries = map(topic_words().get, _WORD.findall(phrase.lower()))
    return any(entry and WEIGHTS[entry[1]] > 0 for entry in entries)


def could_be_about_ai(text: str) -> bool:
    """For a text with no term for AI: whether a word points to AI, and none elsewhere."""
    entries = map(topic_words().get, _WORD.findall(text.lower()))
    weights = [WEIGHTS[entry[1]] for entry in entries if entry]
    return bool(weights) and min(weights) > 0
