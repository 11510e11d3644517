"""What it means when two rows that nest their messages have the same id."""

from collections import Counter, OrderedDict

_REMEMBERED = 50_000

RoleAndText = tuple[str, str]


class Conversations:
    """Holds only hashes, as a log may have millions of conversations."""

    def __init__(self) -> None:
        self._uses: Counter[int] = Counter()
        # How many turns each conversation has had, and the length and hash of its last row.
        self._so_far: OrderedDict[int, tuple[int, int, int]] = OrderedDict()
        # The name and user of the last row that `of_user` saw, and its conversation.
        self._last = ("", "", "")

    def of_user(self, name: str, user: str | None) -> str:
        """WildChat with one turn a row: another user under the same hash starts another one."""
        if name != self._last[0] or (user and self._last[1] not in ("", user)):
            self._last = (name, "", self.apart(name))
        self._last = (name, user or self._last[1], self._last[2])
        return self._last[2]

    def apart(self, name: str) -> str:
        """A name that only happens to repeat, as WildChat's hash of "hi" does, made unique."""
        self._uses[hash(name)] += 1
        uses = self._uses[hash(name)]
        return name if uses == 1 else f"{name}#{uses}"

    def continued(self, name: str, turns: list[RoleAndText]) -> list[tuple[int, RoleAndText]]:
        """The new turns, numbered on. A log of calls to a model repeats the history in each."""
        count, length, digest = self._so_far.pop(hash(name), (0, 0, 0))
        repeats = len(turns) > length and hash(tuple(turns[:length])) == digest
        new = turns[length:] if repeats else turns
        self._so_far[hash(name)] = (count + len(new), len(turns), hash(tuple(turns)))
        if len(self._so_far) > _REMEMBERED:
            self._so_far.popitem(last=False)
        return list(enumerate(new, count + 1))
