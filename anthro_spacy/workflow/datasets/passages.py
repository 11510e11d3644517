"""Read the model-labelled passages and mentions in corpus/, joined to their texts."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

import srsly

from ...classifier.labelled import Labelled, parse_marked
from ...errors import AnthroError
from ...schema import LABELS
from .splits import bucket

CORPUS = Path("corpus")
POOL = "mol-thesis/data/candidate_sentences"
TRAIN, DEV = "train", "dev"
DEV_PERCENT = 7
# In one invented sentence these could as well be people, so they must not be taught as mentions.
_COULD_BE_PEOPLE = ("claude", "gemini", "bard", "copilot", "agent", "agents", "assistant")


class Passage(NamedTuple):
    text: str
    mentions: Sequence[Labelled]
    # Whether every mention is marked.
    complete: bool
    genre: str
    split: str
    # The document or paper. Rows of one group stay on one side of the split.
    group: str
    # For measuring: each sentence's `start`, `end`, two blind `readings`, and its mention's `form`.
    sentences: Sequence[Mapping[str, Any]] = ()


def has_texts(data: Path) -> bool:
    return (data / "text/news.jsonl").is_file()


def read_real(data: Path, labels: Path = CORPUS / "passages/real.jsonl") -> Iterator[Passage]:
    """Stand-off labels on the documents of `data`/text."""
    for row in srsly.read_jsonl(labels):
        path = data / f"text/{row['file']}.jsonl"
        text = _documents(path).get(row["document"], "")[row["start"] : row["end"]]
        if not text or row.get("sha") not in (None, _sha(text)):
            raise AnthroError(f"{path}: document {row['document']} is missing or changed.")
        mentions = [Labelled(**mention) for mention in row.get("mentions", ())]
        about = row["file"], row.get("split", ""), row["document"], row.get("sentences", ())
        yield Passage(text, mentions, "mentions" in row, *about)


def read_written_passages(corpus: Path = CORPUS) -> Iterator[Passage]:
    for row in srsly.read_jsonl(corpus / "passages/written.jsonl"):
        mentions = [Labelled(**mention) for mention in row["mentions"]]
        yield Passage(row["text"], mentions, True, "written", row["split"], row["text"])


def read_written_mentions(corpus: Path = CORPUS) -> Iterator[Passage]:
    for row in srsly.read_jsonl(corpus / "mentions/written.jsonl"):
        text, place, offsets = parse_marked(row["marked"])
        if place is None:
            raise AnthroError(f"written.jsonl: no [[mention]] in: {row['marked']}")
        cues = [(*cue, name or "") for cue, name in zip(offsets, row["categories"], strict=True)]
        stand_in = text[slice(*place)].lower() in _COULD_BE_PEOPLE
        mention = Labelled(
            *place, row["label"], cues, votes=row.get("votes", ()), stand_in=stand_in
        )
        yield _one_mention(text, mention, "written", row["group"])


def read_pool(data: Path, corpus: Path = CORPUS) -> Iterator[Passage]:
    """The pool's sentences that our labels name. No other line of the pool is ever used."""
    sentences = {}
    for path in (data / POOL).glob("*.txt"):
        for line in path.read_text(encoding="utf8").split("\n"):
            key, _, text = (part.strip() for part in line.partition("\t"))
            sentences[path.name, key, _sha(text)] = text
    for row in srsly.read_jsonl(corpus / "mentions/pool.jsonl"):
        name = row["file"], row["key"], row["sha"]
        if name not in sentences:
            raise AnthroError(
                f"{data / POOL / row['file']}: sentence {row['key']} is missing or changed. "
                "Run `spacy project run assets`, or set ANTHRO_DATA."
            )
        if row["label"] in LABELS:
            paper = f"{row['file'].split('_')[0]}_{row['key'].split('_')[1]}"
            cues = [(start, end, category or "") for start, end, category in row["cues"]]
            details = {"votes": row.get("votes", ()), "stand_in": row.get("stand_in", False)}
            mention = Labelled(row["start"], row["end"], row["label"], cues, **details)
            yield _one_mention(sentences[name], mention, "pool", paper)


def _one_mention(text: str, mention: Labelled, genre: str, group: str) -> Passage:
    split = DEV if bucket(group) < DEV_PERCENT else TRAIN
    return Passage(text, [mention], False, genre, split, group)


@cache
def _documents(path: Path) -> dict[str, str]:
    if not path.is_file():
        raise AnthroError(f"{path} is missing. corpus/passages/SOURCES.md says what it holds.")
    return {str(r["id"]): r.get("text") or r.get("abstract", "") for r in srsly.read_jsonl(path)}


def _sha(text: str) -> str:
    return sha256(text.encode("utf8")).hexdigest()[:8]
