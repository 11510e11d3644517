"""What a run computes, and where."""

from dataclasses import dataclass
from typing import Literal

from ..errors import AnthroError
from ..schema import ANTHROSCORE, ATYPICAL_ANIMACY

METHODS = (ANTHROSCORE, ATYPICAL_ANIMACY)


@dataclass(frozen=True)
class Settings:
    """Everything that bears on a text's result."""

    task: Literal["mentions", "turns"] = "mentions"
    methods: tuple[str, ...] = ()
    terms: tuple[str, ...] = ()
    ignore_terms: tuple[str, ...] = ()
    device: str | None = None

    def __post_init__(self) -> None:
        for name in ("methods", "terms", "ignore_terms"):
            object.__setattr__(self, name, tuple(sorted(set(getattr(self, name)))))
        for method in self.methods:
            if method not in METHODS:
                raise AnthroError(f"No method is named '{method}'. Use {' or '.join(METHODS)}.")


@dataclass(frozen=True)
class Execution:
    """Where the work is done. It has no bearing on the results."""

    workers: int = 1
    scheduler: str | None = None

    def __post_init__(self) -> None:
        if self.workers < 1:
            raise AnthroError(f"The number of workers is {self.workers}. Use 1 or more.")
        if self.scheduler and self.workers > 1:
            raise AnthroError("A Dask cluster has its own workers: give a scheduler or workers.")


FAST_LANE = Settings()
IN_PROCESS = Execution()
