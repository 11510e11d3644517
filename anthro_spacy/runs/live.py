"""Follow a conversation while it happens."""

from functools import cache

from ..errors import AnthroError
from ..readers import Problem, ReadOptions, Record, records_from_rows
from ..tables.rows import Row
from .dialogue import ASSISTANT, USER, Dialogue
from .pieces import cut
from .run import shifted
from .settings import FAST_LANE
from .tasks import TURNS, Result
from .tasks.conversations import RollUp
from .worker import digest_for, score_batch

# Working it out looks at every file of the model, which takes longer than scoring a turn.
_digest = cache(digest_for)
_OPTIONS = ReadOptions(text_column="text", role_column="role")


class Conversation:
    """Takes turns one at a time, and gives the results of `anthro chat`.

    It holds counts and the user's last turn, and can be pickled between turns. All conversations
    of a process share one pipeline, which the first turn loads.
    """

    def __init__(self) -> None:
        self._dialogue = Dialogue()
        self._roll_up = RollUp()

    def add(self, role: str, text: str) -> Row | None:
        """The turn's row in the table of turns or of replies. An empty turn has none."""
        if role not in (USER, ASSISTANT):
            raise AnthroError(f"The role is {role!r}. Use '{USER}' or '{ASSISTANT}'.")
        if not isinstance(text, str):
            raise AnthroError(f"A turn's text must be a string, not {type(text).__name__}.")
        if (record := _record_of(role, text)) is None:
            return None
        result = _scored(self._dialogue.place(record))
        [row] = TURNS.rows(result, ())
        self._roll_up.add(result, row)
        return row

    @property
    def summary(self) -> Row:
        """The conversation's row of the roll-up, so far."""
        row = self._roll_up.row()
        return {name: row[name] for name in row if name not in ("source", "conversation")}

    @property
    def concern(self) -> str | None:
        return self.summary["concern"]

    @property
    def reasons(self) -> str | None:
        return self.summary["reasons"]


def _record_of(role: str, text: str) -> Record | None:
    """Tidied as a log's turn is. The readers refuse a log with no text, hence the second row."""
    rows = [{"role": role, "text": text}, {"role": role, "text": "ok"}]
    problems: list[Problem] = []
    *records, _ = records_from_rows(rows, _OPTIONS, problems.append)
    if losses := [problem for problem in problems if problem.is_loss]:
        raise AnthroError(f"This turn cannot be read: {losses[0].message}")
    return records[0] if records else None


def _scored(turn: Record) -> Result:
    if not TURNS.scores(turn):
        return Result(turn, None)
    pieces = list(cut(turn))
    found = score_batch(TURNS, FAST_LANE, list(map(TURNS.parcel, pieces)), _digest(FAST_LANE))
    return Result(turn, TURNS.joined(list(map(shifted, found, pieces))))
