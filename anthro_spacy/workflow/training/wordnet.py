"""WordNet 3.0 through nltk, from nltk's own data or from Debian's `wordnet-base`."""

import io
import warnings
from functools import cache
from pathlib import Path
from typing import Any

import nltk
from nltk.corpus.reader import WordNetCorpusReader

from ...errors import AnthroError

DEBIAN_FOLDER = Path("/usr/share/wordnet")
# WordNet's lexicographer files, in the order of their numbers: see lexnames(5WN).
_NOUN_FILES = """Tops act animal artifact attribute body cognition communication event feeling food
    group location motive object person phenomenon plant possession process quantity relation
    shape state substance time"""
_VERB_FILES = """body change cognition communication competition consumption contact creation
    emotion motion perception possession social stative weather"""
_LEXNAMES = (
    "adj.all",
    "adj.pert",
    "adv.all",
    *(f"noun.{name}" for name in _NOUN_FILES.split()),
    *(f"verb.{name}" for name in _VERB_FILES.split()),
    "adj.ppl",
)


class _EnglishReader(WordNetCorpusReader):
    """Needs neither `lexnames` nor `index.sense`, which Debian's package leaves out."""

    def open(self, file: str) -> Any:
        if file == "lexnames":
            return io.StringIO("".join(f"{i} {name} 0\n" for i, name in enumerate(_LEXNAMES)))
        return super().open(file)

    def map_wn(self, version: str = "wordnet") -> None:
        """Only the wordnets of other languages need a map between versions."""


@cache
def load_wordnet() -> WordNetCorpusReader:
    """nltk's reader of the English WordNet."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The multilingual functions")
        return _EnglishReader(_find_wordnet(), None)


def _find_wordnet() -> Any:
    for resource in ("corpora/wordnet", "corpora/wordnet.zip/wordnet/"):
        try:
            return nltk.data.find(resource)
        except LookupError:
            continue
    if not (DEBIAN_FOLDER / "data.noun").is_file():
        raise AnthroError(
            f"WordNet is neither among nltk's data nor in {DEBIAN_FOLDER}. Get it with "
            "`python -m nltk.downloader wordnet` or `apt-get install wordnet-base`."
        )
    # nltk reads only from the folders on its data path.
    nltk.data.path.append(str(DEBIAN_FOLDER))
    return str(DEBIAN_FOLDER)
