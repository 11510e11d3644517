"""The cue words, by what each is to the mention, and the guards on their senses."""

import re
import tomllib
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).parent
TABLE = FOLDER / "cue_words.tsv"

Phrase = tuple[str, ...]
# (relation, first word) -> the phrases that start so, longest first, with their categories.
CueIndex = dict[tuple[str, str], list[tuple[Phrase, str]]]


def split_phrase(phrase: str) -> Phrase:
    return tuple(re.findall(r"[^\s_-]+", phrase.lower()))


def index_cues(entries: Iterable[tuple[str, str, str]]) -> CueIndex:
    """Index (phrase, relation, category) entries. Of two equal phrases, the earlier wins."""
    index: CueIndex = {}
    for phrase, relation, category in entries:
        words = split_phrase(phrase)
        index.setdefault((relation, words[0]), []).append((words, category))
    for phrases in index.values():
        phrases.sort(key=lambda entry: -len(entry[0]))
    return index


def shipped_cues() -> Iterator[tuple[str, str, str]]:
    for line in TABLE.read_text(encoding="utf8").splitlines():
        if not line.startswith("#"):
            phrase, relation, category, _source = line.split("\t")
            yield phrase, relation, category


@cache
def _read_guards() -> dict[str, Any]:
    return tomllib.loads((FOLDER / "cue_guards.toml").read_text(encoding="utf8"))


def human_occupations() -> frozenset[str]:
    """The roles that name a person when a mention modifies them: 'AI researchers'."""
    return frozenset(_read_guards()["occupations"].split())


def shipped_guards() -> dict[tuple[str, str], frozenset[str]]:
    """(relation, cue) -> the neighbours that give it a technical sense."""
    return {
        (relation, cue): frozenset(neighbours.split())
        for relation, table in _read_guards()["technical"].items()
        for cue, neighbours in table.items()
    }
