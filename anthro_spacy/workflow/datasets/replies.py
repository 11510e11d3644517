"""Read the labelled replies and users' turns, which corpus/replies/LABELLING.md describes."""

import re
from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from ...replies.names import ATTACHMENT, BELIEF, LEVELS, NONE, SMALL_TALK
from .splits import OPEN, bucket
from .turns import CORPUS, read_records, written_turns

DEV_PERCENT = 8
_MARKED = re.compile(r"\[\[(\w+) (.+?)\]\]", re.DOTALL)
# The levels that a turn with each kind of attribution may have.
_LEVELS_OF = {
    None: (NONE,),
    "personhood": (NONE, SMALL_TALK, BELIEF),
    "feelings": (SMALL_TALK, BELIEF),
    "life": (SMALL_TALK,),
    "relationship": (SMALL_TALK, BELIEF, ATTACHMENT),
}


class Exchange(NamedTuple):
    prompt: str
    reply: str
    # Each claim's start, end and name.
    claims: tuple[tuple[int, int, str], ...] = ()
    identity: str | None = None


class UserTurn(NamedTuple):
    """What is not known is left open: several levels, or None."""

    text: str
    levels: tuple[str, ...] = LEVELS
    asks_identity: bool | None = None
    # Labelled for its level, and not only for its kind of attribution.
    is_levelled: bool = False


def is_dev(text: str) -> bool:
    """Whether a reply or a turn is kept out of training, to choose settings on."""
    return bucket(" ".join(re.findall(r"\w+", text.lower()))) < DEV_PERCENT


def key_of(prompt: str, reply: str) -> str:
    return sha256(f"{prompt}\n{reply}".encode()).hexdigest()[:12]


def from_marked(prompt: str, marked: str, identity: str | None = None) -> Exchange:
    """Read a reply whose claims are marked as in "Yes, [[body I just ate]]"."""
    claims, removed = [], 0
    for match in _MARKED.finditer(marked):
        start = match.start() - removed
        claims.append((start, start + len(match[2]), match[1]))
        removed += len(match[0]) - len(match[2])
    return Exchange(prompt, _MARKED.sub(r"\2", marked), tuple(claims), identity)


def written_exchanges(corpus: Path = CORPUS) -> list[Exchange]:
    records = read_records(corpus / "replies/written.jsonl")
    return [from_marked(row["prompt"], row["reply"], row.get("identity")) for row in records]


def real_exchanges(data: Path, corpus: Path = CORPUS) -> list[Exchange]:
    """Our stand-off labels, joined with the replies that they were made on."""
    rows = read_records(data / "replies/unlabelled.jsonl")
    texts = {key_of(row["prompt"], row["reply"]): (row["prompt"], row["reply"]) for row in rows}
    return [
        Exchange(*texts[row["key"]], tuple(map(tuple, row["claims"])), row.get("identity"))
        for row in read_records(corpus / "replies/real.jsonl")
    ]


def user_turns(corpus: Path = CORPUS) -> Iterator[UserTurn]:
    for row in read_records(corpus / "replies/levels.jsonl"):
        yield UserTurn(row["text"], (row["level"],), row.get("asks_identity"), is_levelled=True)
    for turn in written_turns(corpus):
        if turn.split == OPEN:
            asks = None if turn.attribution == "personhood" else False
            yield UserTurn(turn.text, _LEVELS_OF[turn.attribution], asks)
