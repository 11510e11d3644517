"""Read our model-labelled turns, which corpus/turns/LABELLING.md describes."""

import json
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import AnthroError
from .splits import split_of

SET_ASIDE_PERCENT = 30
# The workflow runs in the repository's root.
CORPUS = Path("corpus")


class LabelledTurn(NamedTuple):
    text: str
    attribution: str | None
    humanized: bool | None
    split: str


def read_jsonl(path: Path) -> list[dict[str, Any]]:
    if not path.is_file():
        raise AnthroError(f"{path} is missing. Run this in the root of the en_anthro repository.")
    records = []
    with path.open(encoding="utf8") as file:
        for number, line in enumerate(file, 1):
            try:
                records += [json.loads(line)] if line.strip() else []
            except ValueError as error:
                raise AnthroError(f"{path}, line {number}: not JSON ({error}).") from None
    return records


def written_turns(corpus: Path = CORPUS) -> list[LabelledTurn]:
    return [
        LabelledTurn(**record, split=split_of(record["text"], SET_ASIDE_PERCENT))
        for record in read_jsonl(corpus / "turns/written.jsonl")
    ]


def sampled_turns(texts: Path, corpus: Path = CORPUS) -> list[LabelledTurn]:
    """Our stand-off labels, joined by id with the file of other people's turns."""
    text_of = {record["id"]: record["text"] for record in read_jsonl(texts)}
    return [
        LabelledTurn(text_of[id_], label["attribution"], None, split_of(id_, SET_ASIDE_PERCENT))
        for label in read_jsonl(corpus / "turns/chat_turns.jsonl")
        if (id_ := label["id"]) in text_of
    ]
