"""What an audit's readers judge, records or sentences, and the keys that tie them to a corpus."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from ..errors import AnthroError
from ..runs.tasks import REPLIES, TURNS
from ..tables.answers import letters_digest, trained_on
from ..tables.rows import Row
from .corpus import Corpus

RECORD, SENTENCE = "record", "sentence"
UNITS = (RECORD, SENTENCE)
# It starts with a word, so that no spreadsheet takes it for a number or a date.
KEY = re.compile(
    rf"(?P<unit>{RECORD}|{SENTENCE})-(?P<size>\d{{1,9}})-(?P<corpus>[0-9a-f]{{8}})"
    r"-(?P<name>(?P<digest>[0-9a-f]{12})-\d{1,9})"
)
_LONGEST_SENTENCE = 2000
_SENTENCE_END = re.compile(
    r"""(?:(?<!\b[A-Z])(?<!\b[a-z]\.[a-z])(?<!\b(?:al|vs|cf|Dr|Mr|Ms|St|No|Eq))(?<!\b(?:Mrs|Fig|Inc))
    [.!?…]["'”’)\]]{0,3}\s | \n)\s*+(?=[^a-z])""",
    re.VERBOSE,
)


class Unit(NamedTuple):
    """A stretch of a record's text. `name` is the same wherever the corpus is read."""

    name: str
    start: int
    end: int


def trained_texts(corpus: Corpus) -> frozenset[str]:
    """The digests of the texts that no audit of this corpus may hold."""
    if corpus.task in (TURNS, REPLIES):
        raise AnthroError(
            "An audit is of writing about AI, and this is a chat log. To take its turns as such "
            "writing, start from the log and add --no-chat."
        )
    model = corpus.settings.model
    if model and not (Path(model).is_dir() and corpus.settings.version == corpus.version):
        raise AnthroError(
            f"The model that gave these results is no longer at {model}, and an audit must not "
            "hold texts that trained it. Name its folder with --model."
        )
    return trained_on(model)


class Frame:
    """Lists the units of a corpus, record by record, but for those that trained the model."""

    def __init__(self, unit: str, trained: frozenset[str]) -> None:
        self.unit = unit
        self.size = self.trained_units = 0
        self._trained = trained
        self._sum = 0
        self._met: Counter[int] = Counter()

    @property
    def corpus(self) -> str:
        """A mark of the records so far, in whatever order they came."""
        return f"{self._sum % 16**8:08x}"

    def units(self, about: Row) -> list[Unit]:
        if (text := about["record_text"]) is None:
            raise AnthroError(
                "An earlier en_anthro saved these results without their texts, which an audit "
                "needs. Name the input files, or score them again."
            )
        whole = letters_digest(text)
        self._sum += int(whole, 16)
        found = []
        for start, end in [(0, len(text))] if self.unit == RECORD else _sentences(text):
            digest = whole if self.unit == RECORD else letters_digest(text[start:end])
            self._met[number := int(digest, 16)] += 1
            if whole in self._trained or digest in self._trained:
                self.trained_units += 1
            else:
                found.append(Unit(f"{digest}-{self._met[number]}", start, end))
        self.size += len(found)
        return found


def _sentences(text: str) -> Iterator[tuple[int, int]]:
    """By rule and not by the parser, so that an audit outlasts any change of model."""
    ends = (found.end() for found in _SENTENCE_END.finditer(text))
    for start, end in pairwise([0, *ends, len(text)]):
        while start < end:
            limit = start + _LONGEST_SENTENCE
            cut = end if end <= limit else text.rfind(" ", start + 1, limit) + 1 or limit
            if any(map(str.isalpha, text[start:cut])):
                yield start, cut
            start = cut
