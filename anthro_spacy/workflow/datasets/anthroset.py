"""Read AnthroSet (Lonke, Bloem and Sommerauer 2025) and its published per-row scores."""

import csv
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from spacy.language import Language
from spacy.tokens import Doc

from ...classifier.labelled import span_at, tokenize_at
from ...errors import AnthroError
from ...schema import ANTHROSCORE, ATYPICAL_ANIMACY, ENTITIES_KEY, MASK
from .splits import split_of

TEST_PERCENT = 40
NEGATIVE, POSITIVE, UNDECIDED = 0, 1, 2
TWO_CLASS = ("verb_subject", "verb_object", "adjective")
POSITIVE_ONLY = ("role", "genitive")
# How each structure's files are named in the two repositories.
_FILE_NAMES = {
    "verb_subject": ("verb_subjects", "verb_subjects"),
    "verb_object": ("verb_objects", "verb_objects"),
    "adjective": ("adjectives", "adjective_phrases"),
    "role": ("role_function_NPs", "noun_phrases"),
    "genitive": ("genitive_NPs", "possessives"),
    "comparison": ("comparisons", "comparisons"),
}
_METHOD_NAMES = {ANTHROSCORE: "anthroscore", ATYPICAL_ANIMACY: "AtypicalAnimacy"}
_EXPERIMENTS = {"noun_chunk": 1, "minimal": 2}


class AnthroSetRow(NamedTuple):
    """`start` and `end` give the minimal span in `sentence`."""

    id: str
    structure: str
    label: int
    previous: str
    sentence: str
    following: str
    start: int
    end: int

    @property
    def paper(self) -> str:
        fields = self.id.split("_")
        return f"{fields[1]}_{fields[3]}"

    @property
    def split(self) -> str:
        return split_of(self.paper, TEST_PERCENT)

    @property
    def key(self) -> tuple[str, int, str]:
        return self.structure, self.label, self.id

    @property
    def offset(self) -> int:
        """Where the sentence starts in `text`."""
        return len(self.previous) + 1 if self.previous else 0

    @property
    def text(self) -> str:
        return " ".join(filter(None, (self.previous, self.sentence, self.following)))

    @property
    def span(self) -> tuple[int, int]:
        """The minimal span in `text`."""
        return self.offset + self.start, self.offset + self.end

    def given_doc(self, nlp: Language) -> Doc:
        """The three sentences, with their boundaries and the mention given."""
        starts = {0, self.offset, self.offset + len(self.sentence) + 1}
        doc = tokenize_at(nlp, self.text, [self.span])
        for token in doc:
            token.is_sent_start = token.idx in starts
        doc.spans[ENTITIES_KEY] = [span_at(doc, self.span)]
        return doc


class PublishedScore(NamedTuple):
    masked: str
    score: float


def is_present(data: Path) -> bool:
    return (data / "anthroset/data").is_dir() and (data / "mol-thesis/final_sets").is_dir()


def _read_csv(folder: Path, pattern: str) -> Iterator[dict[str, str]]:
    for path in sorted(folder.glob(pattern)):
        with path.open(encoding="utf-8-sig", newline="") as file:
            yield from csv.DictReader(file)


def read_rows(data: Path) -> list[AnthroSetRow]:
    rows = []
    for structure, (name, _) in _FILE_NAMES.items():
        for row in _read_csv(data / "anthroset/data", f"{name}_*.csv"):
            sentence = row["current_sentence"].strip()
            start, end = _masked_span(row["id"], sentence, row["masked_sentence"].strip(), row)
            texts = row["previous_sentence"].strip(), sentence, row["next_sentence"].strip()
            rows.append(
                AnthroSetRow(row["id"], structure, int(row["expectations"]), *texts, start, end)
            )
    return rows


def _masked_span(key: str, sentence: str, masked: str, row: dict[str, str]) -> tuple[int, int]:
    before, mask, after = masked.partition(MASK)
    if mask and sentence.startswith(before) and sentence.endswith(after):
        return len(before), len(sentence) - len(after)
    phrase = row["masked_phrase"].lower()
    starts = [i for i in range(len(sentence)) if sentence[i:].lower().startswith(phrase)]
    if not phrase or not starts:
        raise AnthroError(f"AnthroSet row {key}: the masked phrase is not in the sentence.")
    start = min(starts, key=lambda i: abs(i - len(before)))
    return start, start + len(phrase)


def read_published(data: Path, method: str, masking: str) -> dict[tuple, PublishedScore]:
    """The paper's masked strings and scores, by `AnthroSetRow.key`."""
    scores = {}
    ending = f"experiment_{_EXPERIMENTS[masking]}_{_METHOD_NAMES[method]}_predictions.csv"
    for structure, (_, name) in _FILE_NAMES.items():
        for row in _read_csv(data / "mol-thesis/final_sets", f"{name}_*_{ending}"):
            masked = row["masked_sentence"].replace("[MASK]", MASK)
            key = structure, int(row["expectation"]), row["id"]
            scores[key] = PublishedScore(masked, float(row["model_score"]))
    return scores
