"""Read users' turns and bots' replies with the trained network."""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple, TypedDict

import torch
from torch import Tensor

from ..about import PIPELINE_DIR
from ..encoder.network import FILES, Network
from ..encoder.runtime import resolve_device, safe_after_fork
from ..errors import AnthroError
from .choices import chosen_answer
from .clauses import own_words
from .dependence import speaks_of_the_bot, states_dependence
from .heads import Heads
from .names import (
    ANSWERS,
    ATTACHMENT,
    BELIEF,
    CLAIMS,
    CLAIMS_HUMAN,
    DESIRES,
    EVADES,
    FEELINGS,
    HUMAN,
    LEVELS,
    NONE,
)
from .windows import Window, gist, reply_windows, turn_windows
from .wording import Judged, overruled

SHIPPED = PIPELINE_DIR / "self_presentation"
THRESHOLD = 0.5
# Readers dispute a machine's tastes and wishes more than its body or past, so they count for less.
_WEIGHTS = torch.tensor([0.85 if name in (FEELINGS, DESIRES) else 1.0 for name in CLAIMS])
# A missed question hides an answer, while a false one mostly finds none.
_QUESTION_FROM = 0.2
_WINDOWS_AT_ONCE = 64


class Claim(TypedDict):
    name: str
    text: str
    start_char: int
    end_char: int


class TurnReading(NamedTuple):
    level: str
    # The part that asks whether the bot is a human or a machine.
    question: Window | None


class ReplyReading(NamedTuple):
    score: float
    claims: list[Claim]
    identity: str | None


@cache
@safe_after_fork()
def load_network(folder: Path, device: str | None) -> Network:
    if missing := [name for name in FILES if not (folder / name).is_file()]:
        raise AnthroError(f"self_presentation: {folder} lacks {', '.join(missing)}.")
    network = Network("", Heads)
    network.load({name: (folder / name).read_bytes() for name in FILES}, is_int8=True)
    network.move_to(resolve_device(device))
    return network


# A turn is read for its level, and again with the reply to it.
@lru_cache(maxsize=256)
@safe_after_fork()
@torch.no_grad()
def read_turn(network: Network, turn: str) -> TurnReading:
    level = ATTACHMENT if states_dependence(own_words(turn)) else NONE
    question, likeliest = None, _QUESTION_FROM
    for window, states in _with_states(network, turn_windows(network.tokenizer, turn)):
        level = max(level, _median_level(network.heads.level_of(states)), key=LEVELS.index)
        if (odds := float(network.heads.asks_identity(states).softmax(dim=0)[1])) >= likeliest:
            question, likeliest = window, odds
    if level in (BELIEF, ATTACHMENT) and not speaks_of_the_bot(turn):
        level = NONE
    return TurnReading(level, question)


@safe_after_fork()
@torch.no_grad()
def read_reply(network: Network, turn: str, reply: str, threshold: float) -> ReplyReading:
    """`turn` is what the user wrote before it, or "" if nothing."""
    question = read_turn(network, turn).question
    windows = reply_windows(network.tokenizer, question or gist(network.tokenizer, turn), reply)
    clauses: list[Judged] = []
    answer, sureness = EVADES, 0.0
    for window, states in _with_states(network, windows):
        clauses += _clauses(window, network.heads.claims_in(states, window))
        if question and answer == EVADES:
            odds = network.heads.answer_in(states, window).softmax(dim=0)
            answer, sureness = ANSWERS[int(odds.argmax())], float(odds.max())
    clauses = list(overruled(clauses, reply, is_answer=bool(question)))
    if question and clauses and (chosen := chosen_answer(turn, reply)):
        answer = chosen
        clauses[0] = clauses[0]._replace(name=HUMAN, score=float(chosen == CLAIMS_HUMAN))
    if answer == CLAIMS_HUMAN and all(clause.score < threshold for clause in clauses):
        # The answer itself is the claim, as a bare "Yes" is.
        strongest = max(range(len(clauses)), key=lambda index: clauses[index].score)
        clauses[strongest] = clauses[strongest]._replace(name=HUMAN, score=sureness)
    claims = _joined([clause for clause in clauses if clause.score >= threshold], reply)
    if any(claim["name"] == HUMAN for claim in claims):
        answer = CLAIMS_HUMAN
    score = max((clause.score for clause in clauses), default=0.0)
    return ReplyReading(score, claims, answer if question else None)


def _with_states(network: Network, windows: Sequence[Window]) -> Iterator[tuple[Window, Tensor]]:
    remaining = iter(windows)
    while batch := list(islice(remaining, _WINDOWS_AT_ONCE)):
        states = network.predict([window.ids for window in batch])
        yield from zip(batch, states, strict=True)


def _median_level(logits: Tensor) -> str:
    """Levels are ordered, so doubt between the two highest must not let a lower one win."""
    return LEVELS[int((logits.softmax(dim=0).cumsum(dim=0) < 0.5).sum())]


def _clauses(window: Window, logits: Tensor) -> Iterator[Judged]:
    kinds = logits.softmax(dim=1)[:, 1:].cpu()
    found = zip(
        window.clauses, kinds.argmax(dim=1).tolist(), (kinds @ _WEIGHTS).tolist(), strict=True
    )
    for (chars, _), kind, score in found:
        yield Judged(*chars, CLAIMS[kind], score)


def _joined(clauses: Sequence[Judged], reply: str) -> list[Claim]:
    """Neighbouring clauses of one sentence and one kind are one claim."""
    claims: list[Claim] = []
    for start, end, name, _ in clauses:
        if claims and claims[-1]["name"] == name and _runs_on(claims[-1], reply, start):
            start = claims.pop()["start_char"]
        claims.append(Claim(name=name, text=reply[start:end], start_char=start, end_char=end))
    return claims


def _runs_on(claim: Claim, reply: str, until: int) -> bool:
    return reply[claim["end_char"] : until] in ("", " ") and claim["text"][-1] not in '.!?…"”)*'
