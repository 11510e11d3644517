"""Build the table of animate words that AtypicalAnimacy reads, so that users need no WordNet."""

from pathlib import Path

from nltk.corpus.reader import WordNetCorpusReader
from transformers import AutoTokenizer

from ...downloads import find_transformer
from ...published.methods import ANIMACY_TABLE, AtypicalAnimacy
from ..steps import run_step
from .wordnet import load_wordnet

PERSONAL_PRONOUNS = frozenset(("i", "you", "he", "she", "we", "me", "him", "her", "us"))
HEADER = "# word, then 1 if animate. From WordNet 3.0, copyright 2006 Princeton University.\n"


def is_animate(word: str, wordnet: WordNetCorpusReader) -> bool | None:
    """By the word's first sense; None where it has none."""
    if word in PERSONAL_PRONOUNS:
        return True
    senses = wordnet.synsets(word)
    if not senses:
        return None
    living_thing = wordnet.synset("living_thing.n.01")
    # Instance links are not followed, so that 'Einstein' is inanimate, as in the published scores.
    return living_thing in senses[0].closure(lambda sense: sense.hypernyms())


def build_table() -> str:
    wordnet = load_wordnet()
    tokenizer = AutoTokenizer.from_pretrained(find_transformer(AtypicalAnimacy.default_model))
    animacy = {word: is_animate(word, wordnet) for word in sorted(tokenizer.get_vocab())}
    rows = (f"{word}\t{animate:d}\n" for word, animate in animacy.items() if animate is not None)
    return HEADER + "".join(rows)


def main() -> None:
    target = Path(__file__).parents[2] / "published" / ANIMACY_TABLE
    target.write_text(build_table(), encoding="utf8")


if __name__ == "__main__":
    run_step(main)
