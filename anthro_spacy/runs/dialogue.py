"""Place each turn in its conversation: its number, and for a reply what it answers."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, fields

from ..readers import Record
from ..tables.keyed import Keyed

USER, ASSISTANT = "user", "assistant"
# Of longer turns, a reply is read with the start and the end.
PROMPT_CHARS = 4000


@dataclass(frozen=True, slots=True)
class Turn(Record):
    # From 1, with both sides counted.
    number: int = 1
    is_reply: bool = False
    # What the user wrote since the bot last had its say.
    replies_to: str = ""
    # A reply sent straight after another.
    goes_on: bool = False


@dataclass
class Dialogue:
    """How far one conversation has come."""

    turns: int = 0
    prompt: str = ""
    bot_spoke_last: bool = False

    def place(self, record: Record, side: str = USER) -> Turn:
        """`side` is that of a record with no role."""
        is_reply = (record.role or side) != USER
        self.turns += 1
        if not is_reply:
            said = record.text if self.bot_spoke_last else f"{self.prompt}\n{record.text}".lstrip()
            half = PROMPT_CHARS // 2
            self.prompt = said if len(said) <= PROMPT_CHARS else f"{said[:half]}\n{said[-half:]}"
        goes_on, self.bot_spoke_last = is_reply and self.bot_spoke_last, is_reply
        return Turn(
            **{field.name: getattr(record, field.name) for field in fields(Record)},
            number=self.turns,
            is_reply=is_reply,
            replies_to=self.prompt if is_reply else "",
            goes_on=goes_on,
        )


def placed(records: Iterable[Record], side: str) -> Iterator[Turn]:
    """Conversations may interleave."""
    with closing(Keyed(Dialogue)) as dialogues:
        for record in records:
            yield dialogues[record.source, record.conversation].place(record, side)
