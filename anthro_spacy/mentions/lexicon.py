"""The word lists of the entity rules, read once from their data files."""

import re
import tomllib
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from importlib.resources import files
from typing import Any

from ..plurals import plural


class Kind(StrEnum):
    """How a term behaves. `terms.toml` explains each."""

    NAME = "name"
    NOUN = "noun"
    FIELD = "field"
    HEAD = "head"


@dataclass(frozen=True)
class Group:
    """Terms that are judged alike."""

    kind: Kind
    prior: float | None = None
    towards: frozenset[str] = frozenset()
    against: frozenset[str] = frozenset()
    unless: re.Pattern[str] | None = None

    @property
    def is_certain(self) -> bool:
        """Whether its terms name an AI without help from the context."""
        return self.prior is None and self.kind != Kind.HEAD

    @property
    def is_specific(self) -> bool:
        """Whether its terms say more than 'model' or 'system' does."""
        return self.is_certain or self.kind == Kind.NAME


@cache
def _read(name: str) -> dict[str, Any]:
    source = files(__package__) / f"{name}.toml"
    return tomllib.loads(source.read_text(encoding="utf8"))


def _with_plurals(listed: Collection[str]) -> frozenset[str]:
    return frozenset([*listed, *map(plural, listed)])


def spellings() -> Iterator[tuple[str, str, Group]]:
    """Every built-in term as (spelling, entity, group)."""
    for entry in _read("terms")["group"]:
        group = Group(
            Kind(entry["kind"]),
            entry.get("prior"),
            _with_plurals(entry.get("towards", "").split()),
            _with_plurals(entry.get("against", "").split()),
            re.compile("|".join(entry["unless"])) if "unless" in entry else None,
        )
        for term in entry["terms"].split(","):
            forms = [form.strip() for form in term.split("=")]
            for form in forms:
                yield form, forms[0].lower(), group


@cache
def words(name: str) -> frozenset[str]:
    """A list from `phrases.toml`."""
    entry = _read("phrases")[name]
    return frozenset(entry.split() if isinstance(entry, str) else entry)


@cache
def nouns(name: str) -> frozenset[str]:
    """The same with the plurals."""
    return _with_plurals(words(name))


@cache
def pattern(name: str) -> re.Pattern[str]:
    """Any of a list of patterns from `phrases.toml`."""
    return re.compile("|".join(_read("phrases")[name]))


@cache
def topic_words() -> dict[str, tuple[str, str]]:
    """Each form of the words in `context.toml`, with its stem and its list."""
    table = {}
    for topic, listed in _read("context").items():
        for word in listed.split():
            stem = word.removesuffix("e")
            for form in (plural(word), stem + "ed", stem + "ing", word):
                table[form] = word, topic
    return table
