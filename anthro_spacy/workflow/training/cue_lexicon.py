"""Build the cue lexicon: extend the seeds with WordNet, then prune what is not human in sense."""

import tomllib
from collections.abc import Iterator
from typing import Any

from ...cues.lexicon import FOLDER, TABLE
from ...cues.links import ACTS_AS, DOES, HAS, IS, UNDERGOES
from .wordnet import load_wordnet

SEEDS = FOLDER / "cue_seeds.toml"
PRUNED = FOLDER / "cue_pruned.toml"
HEADER = """\
# Built by `spacy project run lexicons`: edit cue_seeds.toml or cue_pruned.toml.
# Rows whose source is a synset come from WordNet 3.0, Copyright 2006 by Princeton University.
# phrase\trelation\tcategory\tsource
"""
_HUMAN_VERBS = ("verb.cognition", "verb.communication", "verb.emotion", "verb.social")
# The part of speech of each relation, and the WordNet files that hold its human senses.
HUMAN_SENSES = {
    DOES: ("v", (*_HUMAN_VERBS, "verb.perception")),
    UNDERGOES: ("v", _HUMAN_VERBS),
    IS: ("a", ("adj.all",)),
    ACTS_AS: ("n", ("noun.person",)),
    HAS: ("n", ("noun.cognition", "noun.feeling", "noun.attribute", "noun.motive")),
}

# (phrase, relation) -> (category, source)
Entries = dict[tuple[str, str], tuple[str, str]]


def read_seeds() -> Entries:
    seeds: Entries = {}
    for category, table in tomllib.loads(SEEDS.read_text(encoding="utf8")).items():
        for key, phrases in table.items():
            for relation in (DOES, UNDERGOES) if key == "both" else (key,):
                for phrase in phrases.split():
                    seeds.setdefault((phrase, relation), (category, "seed"))
    return seeds


def extend(seeds: Entries) -> Entries:
    """The words that WordNet adds, each in the category of the first seed that reaches it."""
    added: Entries = {}
    for (seed, relation), (category, _) in seeds.items():
        if relation in HUMAN_SENSES:
            for word, sense in _relatives(seed, *HUMAN_SENSES[relation]):
                if (word, relation) not in seeds:
                    added.setdefault((word, relation), (category, sense.name()))
    return added


def _relatives(seed: str, pos: str, files: tuple[str, ...]) -> Iterator[tuple[str, Any]]:
    """Synonyms in the seed's commonest sense, and attested words of the senses next below it.

    A word counts only where that sense is its own commonest, as the matcher sees no senses.
    """
    first = _first_sense(seed, pos)
    if first is None or first.lexname() not in files:
        return
    narrower = first.similar_tos() if first.pos() == "a" else first.hyponyms()
    for sense in (first, *sorted(narrower)):
        for lemma in sense.lemmas():
            word = lemma.name()
            usable = word.isalpha() and word.islower() and (sense is first or lemma.count())
            if usable and _first_sense(word, pos) == sense:
                yield word, sense


def _first_sense(word: str, pos: str) -> Any:
    lemmas = load_wordnet().lemmas(word, pos)
    return lemmas[0].synset() if lemmas else None


def read_pruned() -> set[tuple[str, str]]:
    table = tomllib.loads(PRUNED.read_text(encoding="utf8"))
    return {(word, relation) for relation, words in table.items() for word in words.split()}


def build_table() -> str:
    """The text of cue_words.tsv."""
    seeds, pruned = read_seeds(), read_pruned()
    entries = seeds | {key: value for key, value in extend(seeds).items() if key not in pruned}
    return HEADER + "".join("\t".join((*key, *entries[key])) + "\n" for key in sorted(entries))


if __name__ == "__main__":
    TABLE.write_text(build_table(), encoding="utf8", newline="\n")
    print(f"Wrote {TABLE}")
