"""The page's examples: a repeatable random sample, and a few more for every count to link to."""

import re
from array import array
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from pathlib import PurePath
from typing import NamedTuple
from urllib.parse import urlencode

import numpy as np

from ..readers.source import STDIN
from ..tables.rows import Row
from ..tables.spool import Spool
from . import personal
from .highlight import Mark, Run, runs

# Characters shown on either side of the words that an example is about.
REACH = 300
PER_LINK = 3
SEED = 0
_PUBLICATION = re.compile(
    r"(?i)input_source|source.?title|journal|venue|publication.?(title|name)|SO"
)


class Passage(NamedTuple):
    """`text` begins at `offset` in the text that `marks` and `focus` refer to."""

    text: str
    marks: list[Mark]
    focus: int
    offset: int
    note: str = ""


class Origin(NamedTuple):
    """Where a record stands, without its folder: the page is for people on other machines."""

    title: str
    publication: str
    place: str
    id: str
    conversation: str


class Example(NamedTuple):
    runs: list[Run]
    note: str
    origin: Origin
    filters: dict[str, list[str]]


@lru_cache
def source_name(source: str | None) -> str:
    return "standard input" if source == STDIN else PurePath(source or "").name


def without_folder(name: object, source: str | None) -> str:
    """An id may begin with its file's path."""
    text = "" if name is None else str(name)
    is_placed = source and (text == source or text.startswith(f"{source}:"))
    return source_name(source) + text.removeprefix(source or "") if is_placed else text


def origin_of(about: Row) -> Origin:
    source = about["source"]
    file = source_name(source)
    id_ = without_folder(about["id"], source)
    conversation = without_folder(about.get("conversation"), source)
    publications = map(about.get, _publication_columns(tuple(about)))
    return Origin(
        about["record_title"] or "",
        str(next(filter(None, publications), "")),
        f"{file}, line {about['line']}" if about["line"] else file,
        id_,
        "" if conversation == file or id_.startswith(f"{conversation}:") else conversation,
    )


@lru_cache
def _publication_columns(names: tuple[str, ...]) -> list[str]:
    return list(filter(_PUBLICATION.fullmatch, names))


class Passages:
    """Every item's text, kept on disk until the counts say which are needed."""

    def __init__(self, spool: Spool[tuple], is_masked: bool) -> None:
        self.is_masked = is_masked
        self._spool = spool
        self._origin = 0
        self._places = array("q")
        self._is_chat = False

    def mask(self, text: str) -> str:
        return personal.mask(text) if self.is_masked else text

    def mask_name(self, name: str) -> str:
        """Of a record, a group or a file. A chat's id may be a phone number; a paper's is none."""
        return (
            personal.mask_emails(name) if self.is_masked and not self._is_chat else self.mask(name)
        )

    def begin_record(self, about: Row) -> None:
        self._is_chat |= "role" in about
        self._origin = self._spool.add(tuple(origin_of(about)))

    def add(self, passage: Passage) -> None:
        text, marks, focus, offset, note = passage
        # Twice what is shown, so that personal data at the cut is still known for what it is.
        start = max(focus - offset - 4 * REACH, 0)
        kept = text[start : focus - offset + 4 * REACH], list(map(tuple, marks)), focus
        self._places.append(self._spool.add((*kept, offset + start, note, self._origin)))

    def keep(self, item: tuple) -> int:
        """Put anything else on disk, and return its place."""
        return self._spool.add(item)

    def kept(self, place: int) -> tuple:
        return self._spool.at(place)

    def example(self, number: int, filters: dict[str, list[str]]) -> Example:
        text, marks, focus, offset, note, origin = self._spool.at(self._places[number])
        shown = excerpt(self.mask(text), map(Mark._make, marks), focus, offset)
        title, *names = self._spool.at(origin)
        return Example(shown, note, Origin(self.mask(title), *map(self.mask_name, names)), filters)


class Examples:
    """Chooses among the items. A set of them is an int, whose bits are in the order of the draw."""

    def __init__(self, passages: Passages, size: int) -> None:
        self._passages = passages
        self._drawn = np.random.default_rng(SEED).permutation(size)
        self._index: defaultdict[str, dict[str, np.ndarray]] = defaultdict(dict)
        self._sets: dict[tuple[str, str], int] = {}
        self._chosen: dict[int, None] = {}
        self.random = 0

    def add_filter(
        self, name: str, items_by_value: Mapping[str, Sequence[int] | np.ndarray]
    ) -> None:
        self._index[name].update((v, np.asarray(items)) for v, items in items_by_value.items())

    def filters(self) -> list[str]:
        return list(self._index)

    def draw(self, name: str, limits: Mapping[str, int]) -> list[tuple[str, int, int]]:
        """Take a sample of each value. Gives each, with how many are taken and of how many."""
        sizes = []
        for value, limit in limits.items():
            if found := self._take({name: value}, limit):
                sizes.append((value, min(found, limit), found))
        self.random = len(self._chosen)
        return sizes

    def link(self, filters: Mapping[str, str]) -> str | None:
        """The address of the examples that pass, if any do. The page will now hold some."""
        return f"#examples?{urlencode(filters)}" if self._take(filters, PER_LINK) else None

    def chosen(self) -> list[Example]:
        """Call it once every link is made."""
        numbers = self._drawn[list(self._chosen)].tolist()
        is_chosen = np.isin(np.arange(len(self._drawn)), numbers)
        filters: dict[int, dict[str, list[str]]] = {number: {} for number in numbers}
        for name, items_by_value in self._index.items():
            for value, items in items_by_value.items():
                for number in items[is_chosen[items]].tolist():
                    filters[number].setdefault(name, []).append(value)
        return [self._passages.example(number, found) for number, found in filters.items()]

    def _take(self, filters: Mapping[str, str], limit: int) -> int:
        passing = (1 << len(self._drawn)) - 1
        for name, value in filters.items():
            passing &= self._set(name, value)
        found = passing.bit_count()
        for _ in range(min(found, limit)):
            first = passing & -passing
            self._chosen[first.bit_length() - 1] = None
            passing ^= first
        return found

    def _set(self, name: str, value: str) -> int:
        if (name, value) not in self._sets:
            has = np.zeros(len(self._drawn), bool)
            has[self._index[name].get(value, [])] = True
            bits = np.packbits(has[self._drawn], bitorder="little")
            self._sets[name, value] = int.from_bytes(bits.tobytes(), "little")
        return self._sets[name, value]


def excerpt(text: str, marks: Iterable[Mark], focus: int, offset: int = 0) -> list[Run]:
    """The highlighted text around `focus`. Offsets are as for `runs`."""
    start = max(min(focus - offset - REACH, len(text) - 2 * REACH), 0)
    end = start + 2 * REACH
    cut = [Run("…", [], [])]
    shown = runs(text[start:end], marks, offset + start)
    return [*cut * (start > 0), *shown, *cut * (end < len(text))]
