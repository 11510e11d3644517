"""Compile attribution.toml, and spell a user's words as its patterns do."""

import re
import tomllib
from functools import cache, lru_cache
from typing import Any

from .turn import built_list, by_spelling, read_lexicon, split_entries

_SHORTEST_TYPO, _LONGEST_TYPO = 4, 20


@cache
def _source() -> dict[str, Any]:
    return tomllib.loads(read_lexicon("attribution.toml"))


@cache
def _definition(name: str) -> str:
    source = _source()
    if name in source["words"]:
        return _either(split_entries(source["words"][name]))
    return _either([source["frames"][name]])


def _either(patterns: list[str]) -> str:
    return (
        "(?:"
        + re.sub(r"(?<!P)<(\w+)>", lambda name: _definition(name[1]), "|".join(patterns))
        + ")"
    )


def _whole_words(patterns: list[str]) -> re.Pattern[str]:
    return re.compile(f" ({_either(patterns)})(?= )")


@cache
def rules() -> dict[str, re.Pattern[str]]:
    """A pattern for each kind of attribution. Group 1 holds the words."""
    return {name: _whole_words(patterns) for name, patterns in _source()["rules"].items()}


@cache
def asides() -> re.Pattern[str]:
    """The group `role` holds an aside that lasts for the rest of the turn."""
    source = _source()["asides"]
    return _whole_words([f"(?P<role>{'|'.join(source['roles'])})", *source["patterns"]])


@cache
def fillers() -> frozenset[str]:
    return frozenset(split_entries(_source()["fillers"]))


@cache
def _spellings() -> dict[str, str]:
    return by_spelling(_source()["spellings"])


def _shortenings(word: str) -> list[str]:
    """The word, then the word less each letter but the first, which people seldom get wrong."""
    return [word, *(word[:i] + word[i + 1 :] for i in range(1, len(word)))]


@cache
def _by_shortening() -> dict[str, str]:
    """Two words are one slip apart when they share a shortening."""
    source = _source()
    patterns = [*source["words"].values(), *source["frames"].values(), source["fillers"]]
    patterns += [pattern for group in source["rules"].values() for pattern in group]
    text = re.sub(r"<\w+>|\\\w", " ", " ".join([*patterns, *_spellings()]))
    words = re.findall("[a-z]{4,}", f"{text} {text.replace('s?', '')}")
    # Of two words equally near, the one that the grammar names first wins.
    index = {short: word for word in reversed(words) for short in _shortenings(word)}
    return index | {word: word for word in words}


@lru_cache(maxsize=10_000)
def standard_spelling(word: str) -> str:
    """A contraction spelled out, or a typo put right: "freind", "lonley", "humaaan"."""
    could_be_typo = word.isalpha() and _SHORTEST_TYPO <= len(word) <= _LONGEST_TYPO
    if could_be_typo and word not in built_list("common_words"):
        index = _by_shortening()
        candidates = _shortenings(re.sub(r"(.)\1\1+", r"\1", word))
        word = next((index[short] for short in candidates if short in index), word)
    return _spellings().get(word, word)
