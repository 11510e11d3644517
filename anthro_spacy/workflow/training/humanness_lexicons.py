"""Build the list of first names, and that of ordinary words, which are neither names nor typos."""

import json
import re
from pathlib import Path

import names

from ... import turns
from ...downloads import find_transformer
from ..steps import run_step

FREQUENT = 25_000


def census_first_names() -> set[str]:
    """Those of three letters or more: "Al" and "Ed" are too easily something else."""
    files = [Path(names.FILES[key]) for key in ("first:female", "first:male")]
    lines = [line for file in files for line in file.read_text(encoding="utf8").splitlines()]
    return {name.lower() for name, *_ in map(str.split, lines) if len(name) > 2}


def common_words() -> set[str]:
    """Those frequent in lower case, or more so than with a capital, by RoBERTa's ranking."""
    tokenizer = find_transformer("roberta-base") / "tokenizer.json"
    rank = json.loads(tokenizer.read_text(encoding="utf8"))["model"]["vocab"]
    return {
        piece[1:]
        for piece in rank
        if re.fullmatch("Ġ[a-z]{2,}", piece)
        and rank[piece] < max(rank.get(f"Ġ{piece[1:].title()}", len(rank)), FREQUENT)
    }


def main(output: Path = Path(turns.__file__).parent) -> None:
    lists = {
        "first_names": ("First names of the 1990 US Census (public domain).", census_first_names()),
        "common_words": ("Ordinary words, from RoBERTa's vocabulary (MIT).", common_words()),
    }
    for name, (title, words) in lists.items():
        lines = [f"# {title} Built by the lexicons step.", *sorted(words)]
        (output / f"{name}.txt").write_text("\n".join(lines) + "\n", encoding="utf8")


if __name__ == "__main__":
    run_step(main)
