"""Read our model-labelled turns, which corpus/turns/LABELLING.md describes."""

from pathlib import Path
from typing import Any, NamedTuple

import srsly

from ...errors import AnthroError
from .splits import split_of

SET_ASIDE_PERCENT = 30
# The workflow runs in the repository's root.
CORPUS = Path("corpus")


class LabelledTurn(NamedTuple):
    text: str
    attribution: str | None
    humanized: bool | None
    split: str


def read_records(path: Path) -> list[Any]:
    if not path.is_file():
        raise AnthroError(f"{path} is missing. Run this in the root of the en_anthro repository.")
    return list(srsly.read_jsonl(path))


def written_turns(corpus: Path = CORPUS) -> list[LabelledTurn]:
    return [
        LabelledTurn(**record, split=split_of(record["text"], SET_ASIDE_PERCENT))
        for record in read_records(corpus / "turns/written.jsonl")
    ]


def sampled_turns(texts: Path, corpus: Path = CORPUS) -> list[LabelledTurn]:
    """Our stand-off labels, joined by id with the file of other people's turns."""
    text_of = {record["id"]: record["text"] for record in read_records(texts)}
    return [
        LabelledTurn(text_of[id_], label["attribution"], None, split_of(id_, SET_ASIDE_PERCENT))
        for label in read_records(corpus / "turns/chat_turns.jsonl")
        if (id_ := label["id"]) in text_of
    ]
