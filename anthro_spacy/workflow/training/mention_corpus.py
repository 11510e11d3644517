"""Turn the labels in corpus/mentions into the classifier's training and development DocBins."""

from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

import spacy
import srsly
from spacy.language import Language
from spacy.tokens import Doc, DocBin

from ...classifier.labelled import Offsets, parse_marked, set_votes, span_at, tokenize_at
from ...errors import AnthroError
from ...schema import CUES_KEY, ENTITIES_KEY, LABELS
from ..datasets.splits import bucket, data_dir
from ..steps import run_step

CORPUS = Path("corpus")
POOL = "mol-thesis/data/candidate_sentences"
DEV_PERCENT = 7
# A noun that names no AI, labelled as if it did. The network never sees the noun.
STAND_IN = "stand-in"


class Labelled(NamedTuple):
    text: str
    mention: Offsets
    label: str
    # Labels from further readings, each made without sight of the others.
    votes: list[str]
    cues: list[tuple[int, int, str | None]]
    genre: str
    # Rows of one paper, or one run of minimal pairs, stay on one side of the split.
    group: str

    @property
    def is_dev(self) -> bool:
        return bucket(self.group) < DEV_PERCENT


def read_written(corpus: Path = CORPUS) -> Iterator[Labelled]:
    for row in srsly.read_jsonl(corpus / "mentions/written.jsonl"):
        text, mention, offsets = parse_marked(row["marked"])
        if mention is None:
            raise AnthroError(f"written.jsonl: no [[mention]] in: {row['marked']}")
        cues = [(*cue, name) for cue, name in zip(offsets, row["categories"], strict=True)]
        votes = row.get("votes", [])
        yield Labelled(text, mention, row["label"], votes, cues, row["genre"], row["group"])


def read_pool(data: Path, corpus: Path = CORPUS) -> Iterator[Labelled]:
    """The pool's sentences that our labels name. No other line of the pool is ever used."""
    sentences = {}
    for path in (data / POOL).glob("*.txt"):
        for line in path.read_text(encoding="utf8").split("\n"):
            key, _, text = (part.strip() for part in line.partition("\t"))
            sentences[path.name, key, sha256(text.encode("utf8")).hexdigest()[:8]] = text
    for row in srsly.read_jsonl(corpus / "mentions/pool.jsonl"):
        name = row["file"], row["key"], row["sha"]
        if name not in sentences:
            raise AnthroError(
                f"{data / POOL / row['file']}: sentence {row['key']} is missing or changed. "
                "Run `spacy project run assets`, or set ANTHRO_DATA."
            )
        if row["label"] in LABELS:
            paper = f"{row['file'].split('_')[0]}_{row['key'].split('_')[1]}"
            cues = [tuple(cue) for cue in row["cues"]]
            mention, votes = (row["start"], row["end"]), row.get("votes", [])
            genre = STAND_IN if row.get("stand_in") else "pool"
            yield Labelled(sentences[name], mention, row["label"], votes, cues, genre, paper)


def to_doc(nlp: Language, row: Labelled) -> Doc:
    doc = tokenize_at(nlp, row.text, [row.mention, *(cue[:2] for cue in row.cues)])
    doc.spans[ENTITIES_KEY] = [span_at(doc, row.mention, row.label)]
    set_votes(doc, row.votes)
    doc.spans[CUES_KEY] = [
        span_at(doc, (start, end), category or "") for start, end, category in row.cues
    ]
    return doc


def main() -> None:
    nlp = spacy.blank("en")
    rows = [*read_pool(data_dir()), *read_written()]
    dev_texts = {row.text for row in rows if row.is_dev}
    # Stand-ins were picked for being hard, so they would skew the calibration.
    rows = [row for row in rows if row.genre != STAND_IN or row.text not in dev_texts]
    for name, is_dev in (("train", False), ("dev", True)):
        docs = [to_doc(nlp, row) for row in rows if (row.text in dev_texts) == is_dev]
        DocBin(docs=docs, attrs=["ORTH"]).to_disk(CORPUS / f"mentions-{name}.spacy")
        print(f"{len(docs)} mentions in {CORPUS}/mentions-{name}.spacy")


if __name__ == "__main__":
    run_step(main)
