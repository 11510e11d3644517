"""Find what `anthro chat --fail-on` fails on."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any

from ..errors import AnthroError
from ..replies.concern import kinds_in
from ..replies.names import ATTACHMENT, BELIEF, CLAIMS, CLAIMS_HUMAN, EVADES, HIGH, HUMAN, LOW
from ..tables.keyed import Keyed
from .tasks import TURNS, Result
from .tasks.conversations import RollUp

_KINDS = {
    CLAIMS_HUMAN: {f"bot_{CLAIMS_HUMAN}", f"bot_{HUMAN}"},
    **{name: {f"bot_{name}"} for name in (EVADES, *CLAIMS)},
    BELIEF: {f"user_{BELIEF}", f"user_{ATTACHMENT}"},
    ATTACHMENT: {f"user_{ATTACHMENT}"},
}
_CONCERNS = {LOW: (LOW, HIGH), HIGH: (HIGH,)}
CHOICES = (*_KINDS, *_CONCERNS)
# So many failures are kept in words. The rest are only counted.
MAX_NAMED = 20
_QUOTED_CHARS = 100


@dataclass
class Gate:
    names: Sequence[str]
    failures: int = 0
    named: list[str] = field(default_factory=list)
    # Of the scored turns, whether each was a reply.
    _sides: set[bool] = field(default_factory=set)

    def __post_init__(self) -> None:
        if unknown := [name for name in self.names if name not in CHOICES]:
            raise AnthroError(f"--fail-on cannot be '{unknown[0]}'. Use: {', '.join(CHOICES)}.")

    def watching(self, results: Iterable[Result]) -> Iterator[Result]:
        """Pass the results on, noting the failures."""
        concerns = {concern for name in self.names for concern in _CONCERNS.get(name, ())}
        with closing(Keyed(RollUp)) as roll_ups:
            for result in results:
                [row] = TURNS.rows(result, ())
                if result.found is not None:
                    self._check(result.record, row)
                if concerns:
                    roll_ups[result.record.source, result.record.conversation].add(result, row)
                yield result
            for row in (roll_up.row() for roll_up in roll_ups.values()):
                if row["concern"] in concerns:
                    self._fail(row["source"], row["conversation"], row["concern"], row["reasons"])

    def check_sides(self) -> None:
        """A gate that saw nothing of its side must not pass."""
        for name in self.names:
            is_of_replies = name not in (BELIEF, ATTACHMENT)
            if not self._sides or (name in _KINDS and is_of_replies not in self._sides):
                what = "reply by a bot" if is_of_replies else "turn by a user"
                raise AnthroError(
                    f"--fail-on {name} has nothing to check: no {what} was scored. Say who speaks "
                    "with --role-column or --bot, or give --replies if every record is a reply."
                )

    def _check(self, turn: Any, row: dict[str, Any]) -> None:
        self._sides.add(turn.is_reply)
        kinds = kinds_in(row)
        if names := [name for name in self.names if kinds & _KINDS.get(name, set())]:
            text = turn.text[:_QUOTED_CHARS] + "…" * (len(turn.text) > _QUOTED_CHARS)
            place = f"{turn.source}:{turn.line}" if turn.line else turn.source
            self._fail(place, turn.conversation, f"{names[0]} in turn {turn.number}", f'"{text}"')

    def _fail(self, place: str, conversation: str | None, name: str, detail: str) -> None:
        self.failures += 1
        if len(self.named) < MAX_NAMED:
            within = f"conversation {conversation}: " if conversation else ""
            self.named.append(f"{place}: {within}{name}: {detail}")
