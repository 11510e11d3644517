"""What the network computes from a window's states."""

import torch
from torch import Tensor, nn

from .names import ANSWERS, CLAIMS, LEVELS
from .windows import Window

ANSWER_WIDTH = 128


class Heads(nn.Module):
    """Each method returns logits."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.claim = nn.Linear(width, 1 + len(CLAIMS))
        self.level = nn.Linear(width, len(LEVELS))
        self.question = nn.Linear(width, 2)
        self.asked = nn.Linear(width, ANSWER_WIDTH)
        self.said = nn.Linear(2 * width, ANSWER_WIDTH)
        self.answer = nn.Linear(2 * width + ANSWER_WIDTH, len(ANSWERS))

    def claims_in(self, states: Tensor, window: Window) -> Tensor:
        """One row a clause. The first column stands for no claim."""
        return self.claim(torch.stack([states[at].mean(dim=0) for _, at in window.clauses]))

    def level_of(self, states: Tensor) -> Tensor:
        return self.level(states.mean(dim=0))

    def asks_identity(self, states: Tensor) -> Tensor:
        return self.question(states.mean(dim=0))

    def answer_in(self, states: Tensor, window: Window) -> Tensor:
        turn, reply = states[: window.turn_end], states[window.turn_end :]
        said = torch.cat([reply[0], reply.mean(dim=0)])
        # A product, since the question decides what "yes" means.
        together = self.asked(turn.mean(dim=0)) * self.said(said)
        return self.answer(torch.cat([said, together]))
