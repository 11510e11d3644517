"""Keep the links whose words the cue lexicon lists, in a human sense."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from spacy.tokens import Span

from ..annotations import Cue
from .forms import base_forms, hyphenated
from .lexicon import (
    Phrase,
    human_occupations,
    index_cues,
    shipped_cues,
    shipped_guards,
    split_phrase,
)
from .links import ACTS_AS, COMPARISON, DOES, HAS, IS, RESEMBLES, UNDERGOES, Link
from .negation import is_negated
from .quotation import is_quoted
from .repairs import read_mention
from .search import find_links
from .tree import NOWHERE, Word, word_set

# 'self-aware' is a cue, and 'time-aware' is not.
HARMLESS_PREFIXES = word_set("self non over super hyper ultra semi ever all")
# These may stand inside a phrase: 'changes its mind', 'walks you through'.
FILLERS = word_set("a an the no any some its their his her my your our own it you me us them him")


class Match(NamedTuple):
    first: Word
    last: Word
    category: str


class CueFinder:
    """The shipped lexicon, and the user's own words, which count in any structure."""

    def __init__(self, extra_cues: Mapping[str, str], shipped: bool = True) -> None:
        extra = [
            (" ".join(_without_fillers(split_phrase(cue))), relation, category)
            for cue, category in extra_cues.items()
            for relation in (DOES, UNDERGOES, IS, ACTS_AS, HAS)
        ]
        self.index = index_cues([*extra, *(shipped_cues() if shipped else ())])
        unguarded = {cue for cue, _, _ in extra}
        self.guards = {key: v for key, v in shipped_guards().items() if key[1] not in unguarded}
        self.occupations = human_occupations() - unguarded

    def find(self, mention: Span) -> list[Cue]:
        noun, _ = read_mention(mention)
        cues: list[Cue] = []
        links = find_links(noun, self._is_role)
        # A comparison goes first, as 'as creative as people' takes in the adjective.
        for link in sorted(links, key=lambda link: link.structure != COMPARISON):
            if match := self._match(link, noun, links):
                span = mention.doc[match.first.i : match.last.i + 1]
                if not any(overlap(span, other) for other in (mention, *(c.span for c in cues))):
                    negated = is_negated(link.word, noun)
                    cues.append(Cue(span, link.structure, match.category, negated, is_quoted(span)))
        return cues

    def _is_role(self, word: Word) -> bool:
        return word.lemma not in self.occupations and any(self._phrases_at(word, ACTS_AS))

    def _match(self, link: Link, mention: Word, links: list[Link]) -> Match | None:
        if link.relation == RESEMBLES:
            return self._match_comparison(link, mention, links)
        word, relation = link.word, link.relation
        if link.via:
            return self._match_with_preposition(link)
        modified = word.i > mention.i and word in mention.ancestors()
        if relation == ACTS_AS and modified and not self._is_role(word):
            return None
        parts = hyphenated(word, mention)
        if len(parts) > 1:
            return self._match_hyphenated(parts, relation)
        if word.previous.is_noun or word.previous.is_adjective:
            # 'decision making', 'common sense': the phrase ends on the word.
            for match in self._phrases_at(word.previous, relation):
                if match.last is word:
                    return match
        return next(self._phrases_at(word, relation), None)

    def _match_with_preposition(self, link: Link) -> Match | None:
        """'talk to [it]' is listed whole, and its cue is the verb."""
        for form in base_forms(link.word, UNDERGOES):
            for phrase, category in self.index.get((UNDERGOES, form), ()):
                if phrase[1:] == (link.via.text,):
                    return Match(link.word, link.word, category)
        return None

    def _match_hyphenated(self, parts: list[Word], relation: str) -> Match | None:
        for start in parts[: 2 if parts[0].text in HARMLESS_PREFIXES else 1]:
            for match in self._phrases_at(start, relation):
                if match.last is parts[-1]:
                    return match._replace(first=start if parts[0].text == "non" else parts[0])
        return None

    def _match_comparison(self, link: Link, mention: Word, links: list[Link]) -> Match | None:
        """A comparison with a person takes the category of what is compared, if that has one."""
        person = next(self._phrases_at(link.word, RESEMBLES), None)
        if not person and link.word.is_noun and link.word.dep != "compound":
            person = next(self._phrases_at(link.word, ACTS_AS), None)
        if not person:
            return None
        grounds = (link.via.head, link.via.next)
        compared = (self._match(x, mention, []) for x in links if x.word in grounds and not x.via)
        category = next(filter(None, compared), person).category
        first, last = sorted((link.via, person.last), key=lambda word: word.i)
        return Match(first, last, category)

    def _phrases_at(self, word: Word, relation: str) -> Iterator[Match]:
        for form in base_forms(word, relation):
            for phrase, category in self.index.get((relation, form), ()):
                if len(phrase) == 1 and self._is_guarded(word, relation, form):
                    continue
                last = _end_of(phrase, word, relation)
                # 'is said to fail' is not 'say to'.
                if last and not (relation == UNDERGOES and last.tag == "TO"):
                    yield Match(word, last, category)

    def _is_guarded(self, word: Word, relation: str, form: str) -> bool:
        technical = self.guards.get((relation, form))
        if not technical:
            return False
        neighbours = [word.next, *word.dependents("dobj", "prep")]
        if word.dep in ("amod", "compound", "nmod"):
            neighbours += [
                word.head,
                *(w for w in word.head.children if word.i < w.i < word.head.i),
            ]
        return any(w.text in technical or w.lemma in technical for w in neighbours)


def _without_fillers(phrase: Phrase) -> Phrase:
    return (phrase[0], *(part for part in phrase[1:] if part not in FILLERS))


def _end_of(phrase: Phrase, word: Word, relation: str) -> Word:
    """The last word of the phrase, if it runs on from `word`."""
    for part in phrase[1:]:
        word = word.next
        while word and part not in base_forms(word, relation):
            skipped = word.text in FILLERS or word.text == "-" or word.dep == "amod"
            word = word.next if skipped else NOWHERE
    return word


def refined(cues: Sequence[Cue], matched: Sequence[Cue]) -> list[Cue]:
    """The network's cues, each as the matcher has it where both found the same words."""
    best = [next((m for m in matched if overlap(m.span, cue.span)), cue) for cue in cues]
    return list({(cue.span.start, cue.span.end): cue for cue in best}.values())


def overlap(one: Span, other: Span) -> bool:
    return one.start < other.end and other.start < one.end
