"""Decides which side each speaker is on, and stops where the log does not say."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from ..failures import NeedsOptionError
from ..record import ProblemKind
from .roles import ASSISTANT, HIDDEN, USER, is_named_bot, name_of, role_of

_LISTED = 20


class Turn(NamedTuple):
    conversation: str
    speaker: Any
    column: str


class Speakers:
    """A name takes the side that the log leaves open, as "Maud" does beside "bot"."""

    def __init__(
        self, name: str, bots: tuple[str, ...], report: Callable[[int, str, ProblemKind], None]
    ) -> None:
        self._name = name
        self._bots = bots
        self._report = report
        # The side of those who have only a name. None if both sides are taken.
        self._open_side: str | None = USER
        # In each conversation, those who have only a name.
        self._names: dict[str, dict[str, None]] = defaultdict(dict)
        self._with_bot: set[str] = set()
        self._with_open_side: set[str] = set()
        self._has_names = False
        self._has_noted = False

    def survey(self, first_turns: Iterable[Turn]) -> None:
        """Look at the start of the log, so as to stop before any work is done."""
        turns = list(first_turns)
        self._has_names = any(self._known(turn) is None for turn in turns)
        self._open_side = self._left_open(turns)
        for turn in turns:
            self._watch(turn)
        self.check()

    def of_turn(self, line: int, turn: Turn) -> str:
        """The role of a turn that stands in a row of its own."""
        self._watch(turn)
        role = self._known(turn)
        if role and role == self._open_side and self._has_names and not self._bots:
            self._with_open_side.add(turn.conversation)
        # Beside "user" in one conversation and beside "bot" in another, a name could be either.
        if turn.conversation in self._with_open_side and self._names.get(turn.conversation):
            raise self._refusal(self._names[turn.conversation])
        return self._role(line, turn, self._open_side)

    def of_conversation(self, line: int, turns: list[Turn]) -> list[str]:
        roles = [self._known(turn) for turn in turns]
        names = {name_of(t.speaker): None for t, role in zip(turns, roles, strict=True) if not role}
        names.pop("", None)
        if len(names) > 1 and not any(map(self._is_surely_the_bot, turns)):
            raise self._refusal(names)
        side = self._left_open(turns) if {USER, ASSISTANT} & set(roles) else self._open_side
        return [self._role(line, turn, side) for turn in turns]

    def check(self) -> None:
        """Two names and no bot in one conversation: either could be it."""
        unclear = [
            names
            for conversation, names in self._names.items()
            if len(names) > 1 and conversation not in self._with_bot
        ]
        if unclear:
            raise self._refusal({name: None for names in unclear for name in names})

    def _left_open(self, turns: list[Turn]) -> str | None:
        if any(is_named_bot(name_of(turn.speaker), self._bots) for turn in turns):
            return USER
        met: dict[str, set[str | None]] = defaultdict(set)
        for turn in turns:
            met[turn.conversation].add(self._known(turn))
        if any({USER, ASSISTANT} <= roles for roles in met.values()):
            return None
        return ASSISTANT if any({USER, None} <= roles for roles in met.values()) else USER

    def _watch(self, turn: Turn) -> None:
        role, name = self._known(turn), name_of(turn.speaker)
        if self._has_names and self._is_surely_the_bot(turn):
            self._with_bot.add(turn.conversation)
        elif not role and name and self._open_side:
            self._has_names = True
            self._names[turn.conversation][name] = None

    def _role(self, line: int, turn: Turn, open_side: str | None) -> str:
        if role := self._known(turn):
            return role
        name = name_of(turn.speaker)[:60]
        if not name or not open_side:
            message = f"the speaker {name!r} is neither a user nor an assistant. See --bot."
            self._report(line, message, "broken")
            return HIDDEN
        if not self._has_noted and not self._bots:
            self._has_noted = True
            self._report(line, f"{name!r} and other names are read as the {open_side}.", "note")
        return open_side

    def _is_surely_the_bot(self, turn: Turn) -> bool:
        """Beside two names, "system" is more likely to give notices than to be the bot."""
        name = name_of(turn.speaker)
        is_notice = name.casefold() == "system" and not is_named_bot(name, self._bots)
        return self._known(turn) == ASSISTANT and not is_notice

    def _known(self, turn: Turn) -> str | None:
        return role_of(turn.speaker, turn.column, self._bots)

    def _refusal(self, names: dict[str, None]) -> NeedsOptionError:
        listed = ", ".join(name[:60] for name in list(names)[:_LISTED])
        return NeedsOptionError(
            f"{self._name}: the log does not say which speaker is the bot. "
            f"Speakers: {listed}{', ...' if len(names) > _LISTED else ''}. Name it with --bot NAME."
        )
