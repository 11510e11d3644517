"""The two published methods. docs/methods.md gives their recipes and sources."""

import math
import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import ClassVar, NamedTuple

import torch
from torch import Tensor

from ..encoder.runtime import resolve_device, safe_after_fork
from ..errors import AnthroError
from ..schema import (
    ANTHROPOMORPHIC,
    ANTHROSCORE,
    ATYPICAL_ANIMACY,
    INCONCLUSIVE,
    NOT_ANTHROPOMORPHIC,
)
from .masked_lm import MaskedLM, load_masked_lm

ANIMACY_TABLE = "animacy.tsv"
_BARE_POSSESSIVE = re.compile(r"\A(['’])(?=\s+\w)")


class MaskedText(NamedTuple):
    """A sentence on each side of its mask, and the sentences around it.

    `after` has several parts where later words are masked too, as in the published tables.
    """

    before: str
    after: tuple[str, ...]
    previous: str = ""
    following: str = ""


class Method(ABC):
    name: ClassVar[str]
    default_model: ClassVar[str]

    def __init__(
        self, model: str | None = None, batch_size: int = 32, device: str | None = None
    ) -> None:
        self.model = model or self.default_model
        self.batch_size = batch_size
        self.device = device

    def score(self, texts: Sequence[MaskedText]) -> list[float]:
        """Each text's score on the method's own scale."""
        if not texts:
            return []
        with safe_after_fork():
            lm = load_masked_lm(self.model, resolve_device(self.device))
        rows = [self._row(lm, text) for text in texts]
        scores = torch.empty(len(rows), dtype=torch.float64)
        with safe_after_fork():
            for indices, logits in lm.logits(rows, self.batch_size, self._needed_ids(lm)):
                scores[indices] = self._from_logits(lm, logits.double())
        return scores.tolist()

    def _needed_ids(self, lm: MaskedLM) -> list[int] | None:
        return None

    @abstractmethod
    def _row(self, lm: MaskedLM, text: MaskedText) -> list[int]: ...

    @abstractmethod
    def _from_logits(self, lm: MaskedLM, logits: Tensor) -> Tensor: ...

    @abstractmethod
    def scale(self, raw: float) -> float:
        """The score between 0 and 1, with the decision line on 0.5."""

    @abstractmethod
    def label(self, raw: float) -> str:
        """The label by the published thresholds."""


class AnthroScore(Method):
    """Cheng et al. (2024): the log odds of a human pronoun against a non-human one."""

    name = ANTHROSCORE
    default_model = "roberta-base"
    HUMAN = ("he", "she", "her", "him", "He", "She", "Her")
    NON_HUMAN = ("it", "its", "It", "Its")

    def _row(self, lm: MaskedLM, text: MaskedText) -> list[int]:
        row = lm.masked_row(lm.pieces(text.before), lm.pieces(*text.after), spare=2)
        return [lm.tokenizer.cls_token_id, *row, lm.tokenizer.sep_token_id]

    def _needed_ids(self, lm: MaskedLM) -> list[int]:
        # The softmax's denominator cancels in the ratio, so no other logit matters.
        pronouns = [*self.HUMAN, *self.NON_HUMAN]
        vocabulary = lm.vocabulary
        if not all(pronoun in vocabulary for pronoun in pronouns):
            raise AnthroError(f"AnthroScore needs a cased model, and {lm.name} is not one.")
        return [vocabulary[pronoun] for pronoun in pronouns]

    def _from_logits(self, lm: MaskedLM, logits: Tensor) -> Tensor:
        human, non_human = logits.split([len(self.HUMAN), len(self.NON_HUMAN)], dim=1)
        return human.logsumexp(dim=1) - non_human.logsumexp(dim=1)

    def scale(self, raw: float) -> float:
        return 1 / (1 + math.exp(-raw))

    def label(self, raw: float) -> str:
        if raw > 1:
            return ANTHROPOMORPHIC
        return NOT_ANTHROPOMORPHIC if raw < -1 else INCONCLUSIVE


class AtypicalAnimacy(Method):
    """Coll Ardanuy et al. (2020): the share of living things among the likeliest fillers."""

    name = ATYPICAL_ANIMACY
    default_model = "bert-base-uncased"
    THRESHOLD = 0.3
    CANDIDATES = 250
    KEPT = 200

    def _row(self, lm: MaskedLM, text: MaskedText) -> list[int]:
        separator = lm.tokenizer.sep_token_id
        after, *rest = text.after
        # The published inputs turn "[LLMs]' skills" into "[MASK] 's skills".
        if not text.before.endswith(("'", "‘")):
            after = _BARE_POSSESSIVE.sub(r"\1s", after)
        return lm.masked_row(
            [*lm.pieces(text.previous), separator, *lm.pieces(text.before)],
            [*lm.pieces(after, *rest), separator, *lm.pieces(text.following)],
        )

    def _from_logits(self, lm: MaskedLM, logits: Tensor) -> Tensor:
        top, ids = logits.topk(self.CANDIDATES, dim=1)
        animacy = _animacy_by_id(lm)[ids]
        has_sense = animacy >= 0
        weights = top * (has_sense & (has_sense.cumsum(dim=1) <= self.KEPT))
        share = (weights * (animacy == 1)).sum(dim=1) / weights.sum(dim=1)
        return share.nan_to_num(0.0).clamp(0, 1)

    def scale(self, raw: float) -> float:
        if raw < self.THRESHOLD:
            return 0.5 * raw / self.THRESHOLD
        return 0.5 + 0.5 * (raw - self.THRESHOLD) / (1 - self.THRESHOLD)

    def label(self, raw: float) -> str:
        return ANTHROPOMORPHIC if raw >= self.THRESHOLD else NOT_ANTHROPOMORPHIC


@cache
def _animacy_by_id(lm: MaskedLM) -> Tensor:
    """For each id of the vocabulary: 1 if animate, 0 if not, -1 if WordNet has no sense."""
    lines = files(__package__).joinpath(ANIMACY_TABLE).read_text("utf8").splitlines()
    table = dict(line.split("\t") for line in lines if not line.startswith("#"))
    animacy = torch.full((lm.network.config.vocab_size,), -1)
    words = [token.removeprefix("Ġ").lower() for token in lm.vocabulary]
    animacy[list(lm.vocabulary.values())] = torch.tensor([int(table.get(w, -1)) for w in words])
    return animacy


METHODS: dict[str, type[Method]] = {cls.name: cls for cls in (AtypicalAnimacy, AnthroScore)}
