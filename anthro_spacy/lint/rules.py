"""Reads rules.toml, which explains the notation."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple


class Rule(NamedTuple):
    kind: str
    use: str
    # What follows the cue's word: each step's alternatives.
    steps: tuple[tuple[str, ...], ...]
    wordings: tuple[str, ...]


@cache
def _data() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("rules.toml").read_text("utf8"))


def automatic_kinds() -> list[str]:
    return _data()["automatic"]


@cache
def rules_by_word() -> dict[str, list[Rule]]:
    rules: dict[str, list[Rule]] = {}
    kinds = {kind: uses for kind, uses in _data().items() if kind != "automatic"}
    for kind, uses in kinds.items():
        for use, table in uses.items():
            for pattern, wordings in table.items():
                words, *steps = (tuple(step.split("|")) for step in pattern.split())
                rule = Rule(kind, use, tuple(steps), tuple(wordings.split(", ")))
                for word in words:
                    rules.setdefault(word, []).append(rule)
    return rules
