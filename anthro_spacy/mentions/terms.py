"""Find terms in a raw string, whatever their sense. Nothing here needs spaCy."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, cached_property, lru_cache
from typing import NamedTuple

from ..plurals import plural
from .lexicon import Group, Kind, spellings, words

HYPHENS = "-‐‑–"
PIECE = re.compile(r"[^\W\d_]+|\d+|\S")
USERS_GROUP = Group(Kind.NAME)
LONGEST_ACRONYM = 4

_JOIN = rf"(?:[{HYPHENS}]\s{{0,2}}|\s{{1,3}})"
_SUFFIX = re.compile(rf"[{HYPHENS}]([^\W\d_]+)")
_LAST_WORD = re.compile(r"\b([\w-]+)(?:['’]s)?\s$")
_SHAPED_GROUP = Group(Kind.NAME)
# Names that show their family: "BioBERT", "MedGPT", "TravelBot", "Cleverbot" (not "Talbot").
_FAMILY = re.compile("GPT|BERT|LM|LLaMA|Llama|[Bb]ot")
_SHAPED_NAME = re.compile(
    r"\b([A-Za-z]{1,20}(?:GPT|LLM|LLaMA)|[A-Za-z]{0,20}[a-z](?:BERTa?|LM|Llama|Bot)"
    r"|[A-Z][a-z]{4,20}(?<!ab)bot)s?(?![^\W\d])"
)


class Hit(NamedTuple):
    """A term in a text. Its version, if it has one, lies between `term_end` and `end`."""

    start: int
    term_end: int
    end: int
    entity: str
    group: Group


class Term:
    """One spelling, which also matches its plural and with hyphens for spaces."""

    def __init__(self, spelling: str, entity: str, group: Group, keep_case: bool) -> None:
        self.spelling, self.entity, self.group, self.keep_case = spelling, entity, group, keep_case

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        forms = [plural(self.spelling), self.spelling + "s", self.spelling]
        if self.group.kind == Kind.NAME and self.group.prior is not None:
            forms = [self.spelling]
        source = "|".join(_form_pattern(form) for form in [*forms, self.spelling.upper()])
        # "GPT" is also in "GPT4", but "GPT-3" is not in "GPT-3.5".
        end = r"(?!\w|\.\d)" if self.spelling[-1].isdigit() else r"(?![^\W\d])"
        return re.compile(rf"(?<!\w)(?:{source}){end}", 0 if self.keep_case else re.IGNORECASE)


def _form_pattern(form: str) -> str:
    first, *rest = re.split(rf"(?<=\w)[{HYPHENS}\s]+(?=\w)", form)
    joined = (_JOIN + "?" * part[0].isdigit() + re.escape(part) for part in rest)
    return re.escape(first) + "".join(joined)


class TermIndex:
    """Terms by their first word, so that a scan costs one look-up a word."""

    def __init__(self, terms: Iterable[Term]) -> None:
        self._by_first: dict[str, list[Term]] = defaultdict(list)
        for term in terms:
            first = PIECE.findall(term.spelling)[0].lower()
            for key in {first, first + "s", plural(first)}:
                self._by_first[key].append(term)

    def scan(self, text: str) -> Iterator[Hit]:
        """The longest term at each place, in text order. Of equals, the first listed."""
        if not self._by_first:
            return
        for piece in PIECE.finditer(text):
            if terms := self._by_first.get(piece[0].lower()):
                start = piece.start()
                found = [(m.end(), t) for t in terms if (m := t.pattern.match(text, start))]
                if found:
                    end, term = max(found, key=lambda pair: pair[0])
                    yield Hit(start, end, end, term.entity, term.group)


def normalise(name: str) -> str:
    return " ".join(name.lower().split())


@cache
def _built_in_terms() -> list[Term]:
    return [Term(form, entity, group, not form.islower()) for form, entity, group in spellings()]


@cache
def _built_in() -> TermIndex:
    return TermIndex(_built_in_terms())


def entity_of(term: str) -> str:
    """The entity that a user's term stands for: a built-in one if it spells one."""
    for hit in _built_in().scan(term):
        if hit.start == 0 and (whole := _with_version(hit, term)).end == len(term):
            return whole.entity
    return normalise(term)


def most_telling(hits: Iterable[Hit], text: str) -> Hit | None:
    """The term that says best which AI a phrase names. Of equals, the last."""

    def rank(hit: Hit) -> tuple[bool, ...]:
        kind, stands_alone = hit.group.kind, not suffix_of(hit, text)
        is_telling = hit.group.is_specific and kind != Kind.FIELD
        return kind != Kind.HEAD, stands_alone, kind == Kind.NAME, is_telling

    return max(reversed(list(hits)), key=rank, default=None)


def entity_in(phrase: str) -> str:
    best = most_telling(find_terms(phrase), phrase)
    return normalise(phrase) if best is None else best.entity


@lru_cache(maxsize=32)
def users_index(terms: tuple[str, ...]) -> TermIndex:
    """A user's terms. They match in any case, short acronyms apart, and in either number."""
    found = []
    for term in filter(None, (" ".join(term.split()) for term in terms)):
        singular = re.sub(r"(?<=\w\w[^\Wsiu])s$", "", term)
        keep_case = singular.isupper() and len(singular) <= LONGEST_ACRONYM
        found.append(Term(singular, entity_of(term), USERS_GROUP, keep_case))
    return TermIndex(found)


@cache
def _version() -> re.Pattern[str]:
    variant = "|".join(sorted(words("variants")))
    titled = "|".join(sorted(word.title() for word in words("variants")))
    number = r"[vVrR]?\d{1,3}(?:\.\d{1,2}){0,2}(?:x\d{1,2})?[A-Za-z]?"
    # After a space, a number may be a count: "we asked Claude 3 times".
    count = (
        r"(?![,:]\d| ?%| (?:times|percent|(?:second|minute|hour|day|week|month|year|question)s?)\b)"
    )
    return re.compile(
        rf"(?:(?:[{HYPHENS}]?{number}|[{HYPHENS}]\d{{4,8}}|[{HYPHENS}](?i:{variant})"
        rf"| (?:[VR]?\d(?:\.\d)?o?{count}|\d{{1,3}}[bB]|{titled}|mini|turbo))(?!\w)){{1,6}}"
    )


def _with_version(hit: Hit, text: str) -> Hit:
    version = _version().match(text, hit.end) if hit.group.kind == Kind.NAME else None
    if not version:
        return hit
    parts = re.findall(r"[\w.]+", version[0].lower())
    return hit._replace(end=version.end(), entity="-".join([hit.entity, *parts]))


def _shaped_names(text: str) -> Iterator[Hit]:
    if _FAMILY.search(text):
        for name in _SHAPED_NAME.finditer(text):
            yield Hit(name.start(), name.end(), name.end(), name[1].lower(), _SHAPED_GROUP)


def without_overlaps(hits: Iterable[Hit], text: str) -> list[Hit]:
    """The leftmost longest hits, each with its version. Of equals, the first given."""
    kept: list[Hit] = []
    for hit in sorted(hits, key=lambda hit: (hit.start, -hit.end)):
        if not kept or hit.start >= kept[-1].end:
            kept.append(_with_version(hit, text))
    return kept


def find_terms(text: str, extra_terms: tuple[str, ...] = ()) -> list[Hit]:
    """The user's terms, the built-in ones and the names that show their family."""
    hits = [*users_index(extra_terms).scan(text), *_built_in().scan(text), *_shaped_names(text)]
    return without_overlaps(hits, text)


def is_covered(hit: Hit, others: list[Hit]) -> bool:
    """Whether one of `others`, which are in text order, holds the hit's whole term."""
    place = bisect_right(others, hit.start, key=lambda other: other.start)
    return any(other.end >= hit.term_end for other in others[max(place - 2, 0) : place])


def suffix_of(hit: Hit, text: str) -> re.Match[str] | None:
    """The '-based' of 'LLM-based'."""
    return _SUFFIX.match(text, hit.end)


def word_before(hit: Hit, text: str) -> str:
    """In lower case, and without its "'s". Empty if punctuation stands between."""
    found = _LAST_WORD.search(text[max(hit.start - 24, 0) : hit.start])
    return found[1].lower() if found else ""
