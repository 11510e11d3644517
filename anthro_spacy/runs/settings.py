"""What a run computes, and where."""

import os
from dataclasses import dataclass

from ..about import __version__, model_version
from ..errors import AnthroError
from ..schema import ANTHROSCORE, ATYPICAL_ANIMACY, FORMS

METHODS = (ANTHROSCORE, ATYPICAL_ANIMACY)


@dataclass(frozen=True)
class Settings:
    """Everything that bears on a text's result. One string will do for any of the tuples."""

    methods: tuple[str, ...] = ()
    terms: tuple[str, ...] = ()
    ignore_terms: tuple[str, ...] = ()
    device: str | None = None
    forms: tuple[str, ...] = ()  # Empty: all of them.
    only_terms: bool = False
    model: str | None = None  # The folder of a user's tuned pipeline.

    def __post_init__(self) -> None:
        for name in ("methods", "terms", "ignore_terms", "forms"):
            given = getattr(self, name) or ()
            listed = {given} if isinstance(given, str) else set(given)
            object.__setattr__(self, name, tuple(sorted(listed)))
        for kind, chosen, known in [("method", self.methods, METHODS), ("form", self.forms, FORMS)]:
            if unknown := [name for name in chosen if name not in known]:
                raise AnthroError(f"No {kind} is named '{unknown[0]}'. Use {' or '.join(known)}.")
        if set(self.forms) == set(FORMS):
            object.__setattr__(self, "forms", ())
        if self.only_terms and not self.terms:
            raise AnthroError("--only-terms counts your terms alone. Give at least one --term.")
        if self.model is not None:
            # Workers have working folders of their own.
            object.__setattr__(self, "model", os.path.abspath(os.path.expanduser(self.model)))

    @property
    def version(self) -> str:
        """The stamp that results carry in `anthro_version`."""
        return __version__ if self.model is None else model_version(self.model)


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
