"""Train the network of self_presentation, and write its weights."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import torch
from torch import Tensor
from transformers import get_linear_schedule_with_warmup

from ...encoder.network import Network
from ...encoder.runtime import batches_by_length
from ...replies.heads import Heads
from ...replies.names import ANSWERS, CLAIMS, LEVELS, NONE, SMALL_TALK
from ...replies.reader import SHIPPED
from ...replies.windows import Window, gist, reply_windows, turn_windows
from ..datasets.crossed import Crossing
from ..datasets.replies import (
    Exchange,
    UserTurn,
    is_dev,
    real_exchanges,
    user_turns,
    written_exchanges,
)
from ..datasets.splits import data_dir
from ..steps import run_step

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
EPOCHS = 7
LEARNING_RATE = 1.6e-4
HEADS_LEARNING_RATE = 2e-3
# A step joins batches of different lengths, so that it mixes the tasks with little padding.
BATCH_PIECES = 300
BATCHES_A_STEP = 2
# Each epoch draws afresh: rounds of crossed exchanges, and shares of the more plentiful rows.
CROSSED_ROUNDS = 100
SHARE_OF_REAL = 0.45
SHARE_OF_PROMPTS = 0.35
SHARE_OF_OPEN_LEVELS = 0.5
SMOOTHING = 0.02


class Lesson(NamedTuple):
    window: Window
    truth: Exchange | UserTurn


def train(data: Path, output: Path) -> None:
    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    random = Random(0)
    network = Network(ENCODER, Heads).initialize()
    assert isinstance(network, Network)
    real, written = (
        [row for row in rows if not is_dev(row.reply)]
        for rows in (real_exchanges(data), written_exchanges())
    )
    turns = [turn for turn in user_turns() if not is_dev(turn.text)]
    epochs = (_epoch(real, written, turns, random) for _ in range(EPOCHS))
    steps = [step for rows in epochs for step in _steps(list(_lessons(network, rows)), random)]
    _fit(network, steps)
    network.round()
    output.mkdir(parents=True, exist_ok=True)
    for name, content in network.dump().items():
        (output / name).write_bytes(content)


def _epoch(
    real: list[Exchange], written: list[Exchange], turns: list[UserTurn], random: Random
) -> list[Exchange | UserTurn]:
    def some(rows: Sequence, share: float) -> list:
        return random.sample(rows, round(share * len(rows)))

    crossed = list(Crossing(real + written, random).draw(CROSSED_ROUNDS))
    asks = {row.prompt: row.identity is not None for row in real + written + crossed if row.prompt}
    # The real prompts are tasks and small talk.
    levels = {row.prompt: (NONE, SMALL_TALK) for row in real}
    prompts = [UserTurn(text, levels.get(text, LEVELS), asked) for text, asked in asks.items()]
    known = [turn for turn in turns if turn.is_levelled]
    return [
        *some(real, SHARE_OF_REAL),
        *written,
        *crossed,
        *some([turn for turn in prompts if len(turn.text) < 160], SHARE_OF_PROMPTS),
        *known,
        *some([turn for turn in turns if not turn.is_levelled], SHARE_OF_OPEN_LEVELS),
    ]


def _lessons(network: Network, rows: Sequence[Exchange | UserTurn]) -> Iterator[Lesson]:
    for row in rows:
        if isinstance(row, UserTurn):
            windows = turn_windows(network.tokenizer, row.text)[:1]
        else:
            turn = gist(network.tokenizer, row.prompt)
            windows = reply_windows(network.tokenizer, turn, row.reply)
        for index, window in enumerate(windows):
            # The answer is read from a reply's opening.
            yield Lesson(window, row._replace(identity=None) if index else row)  # type: ignore[call-arg]


def _steps(lessons: list[Lesson], random: Random) -> list[list[list[Lesson]]]:
    random.shuffle(lessons)
    lengths = [len(lesson.window.ids) for lesson in lessons]
    batches = [
        [lessons[index] for index in indices]
        for indices in batches_by_length(lengths, len(lessons), BATCH_PIECES)
    ]
    random.shuffle(batches)
    return [batches[at : at + BATCHES_A_STEP] for at in range(0, len(batches), BATCHES_A_STEP)]


def _fit(network: Network, steps: list[list[list[Lesson]]]) -> None:
    transformer: Any = network.layers[0]
    for layer in transformer.transformer.encoder.layer:
        # Dropout within attention is slow on a CPU.
        layer.attention.self.dropout.p = 0.0
    encoder = [p for p in transformer.transformer.parameters() if p.requires_grad]
    heads = list(network.heads.parameters())
    groups: list[dict[str, Any]] = [
        {"params": encoder},
        {"params": heads, "lr": HEADS_LEARNING_RATE},
    ]
    optimizer = torch.optim.AdamW(groups, LEARNING_RATE, betas=(0.9, 0.99), fused=True)
    schedule = get_linear_schedule_with_warmup(optimizer, len(steps) // 20, len(steps))
    total = 0.0
    for number, step in enumerate(steps, 1):
        for batch in step:
            states, backprop = network.begin_update([lesson.window.ids for lesson in batch])
            losses = [_loss(network.heads, *pair) for pair in zip(states, batch, strict=True)]
            loss = torch.stack(losses).sum() / 20
            backprop(loss)
            total += loss.item()
        torch.nn.utils.clip_grad_norm_(encoder + heads, 2.0)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
        if number % 50 == 0:
            print(f"step {number} of {len(steps)}: loss {total / 50:.3f}", flush=True)
            total = 0.0


def _loss(heads: Heads, states: Tensor, lesson: Lesson) -> Tensor:
    window, truth = lesson
    if isinstance(truth, UserTurn):
        loss = _any_of(heads.level_of(states), [LEVELS.index(level) for level in truth.levels])
        if truth.asks_identity is not None:
            loss = loss + _any_of(heads.asks_identity(states), [int(truth.asks_identity)])
        return loss
    loss = states.new_zeros(())
    for ((start, end), _), logits in zip(
        window.clauses, heads.claims_in(states, window), strict=True
    ):
        names = {name for first, last, name in truth.claims if first < end and last > start}
        loss = loss + _any_of(logits, [1 + CLAIMS.index(name) for name in names] or [0])
    if truth.identity:
        loss = loss + _any_of(heads.answer_in(states, window), [ANSWERS.index(truth.identity)])
    return loss


def _any_of(logits: Tensor, right: list[int]) -> Tensor:
    """The negative log of the probability given to the right classes together."""
    logs = logits.log_softmax(dim=0)
    if len(right) == len(logs):
        return logs.sum() * 0
    return -(1 - SMOOTHING) * logs[right].logsumexp(dim=0) - SMOOTHING * logs.mean()


def main(output: Path = SHIPPED) -> None:
    train(data_dir(), output)


if __name__ == "__main__":
    run_step(main)
