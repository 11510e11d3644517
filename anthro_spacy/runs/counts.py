"""How many records a run read, and what it lost."""

from dataclasses import asdict, dataclass, field
from typing import Any

from ..errors import AnthroError
from ..readers import Problem

# So many losses are kept in words. The rest are only counted.
MAX_LOSSES = 20
_COUNTED_AS = {
    "broken": "broken",
    "unread_file": "unread_files",
    "no_text": "no_text",
    "skipped_file": "skipped_files",
}


@dataclass
class Counts:
    used: int = 0
    broken: int = 0
    no_text: int = 0
    other_roles: int = 0  # Turns of the side that has no rows. They are scored too.
    not_english: int = 0
    skipped_files: int = 0
    unread_files: int = 0
    losses: list[Problem] = field(default_factory=list)
    accepted: bool = False  # By --skip-bad.

    @property
    def skipped(self) -> int:
        return self.broken + self.no_text + self.not_english

    @property
    def lost(self) -> int:
        """Records and files whose text could not be read."""
        return self.broken + self.unread_files

    @property
    def failed(self) -> bool:
        return bool(self.lost) and not self.accepted

    def add(self, problem: Problem) -> None:
        if name := _COUNTED_AS.get(problem.kind):
            setattr(self, name, getattr(self, name) + 1)
        if problem.is_loss and len(self.losses) < MAX_LOSSES:
            self.losses.append(problem)

    def raise_if_failed(self) -> None:
        if self.failed:
            more = f" That is the first of {self.lost:,} losses." if self.lost > 1 else ""
            raise AnthroError(
                f"{self.losses[0] if self.losses else 'Some text could not be read.'}{more} "
                "Mend the input, or accept the loss with skip_bad=True."
            )

    def numbers(self) -> dict[str, int]:
        return {name: value for name, value in vars(self).items() if type(value) is int}

    def __add__(self, other: "Counts") -> "Counts":
        sums: dict[str, Any] = {
            name: n + getattr(other, name) for name, n in self.numbers().items()
        }
        losses = (self.losses + other.losses)[:MAX_LOSSES]
        accepted = bool(self.lost or other.lost) and not (self.failed or other.failed)
        return Counts(**sums, losses=losses, accepted=accepted)

    def to_meta(self) -> dict[str, Any]:
        """The keys that a companion has for these."""
        losses = [asdict(loss) for loss in self.losses]
        return {"counts": self.numbers(), "losses": losses, "skip_bad": self.accepted}

    @classmethod
    def from_meta(cls, meta: dict[str, Any]) -> "Counts":
        saved = meta.get("counts", {})
        numbers: dict[str, Any] = {name: saved.get(name, 0) for name in cls().numbers()}
        if "losses" not in meta:
            # Version 0.2 scored foreign texts, and took every loss as accepted.
            numbers["not_english"] = 0
            return cls(**numbers, accepted=True)
        losses = [Problem(**loss) for loss in meta["losses"]]
        return cls(**numbers, losses=losses, accepted=meta["skip_bad"])
