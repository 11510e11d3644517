"""What the tables of `anthro chat` share: both sides are read, and one side gets the rows."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, ClassVar

from ...readers import ReadOptions, Record
from ...replies.names import CLAIMS_HUMAN, DISCLOSES_AI, EVADES, LEVELS, NONE, SMALL_TALK
from ...tables.rows import (
    CHAT_COLUMNS,
    OTHER_SIDE,
    RECORD_COLUMNS,
    TRAITS,
    VERSION_COLUMN,
    Columns,
    Row,
    traits_of,
    words_of,
)
from ..dialogue import Turn, placed
from ..pieces import Piece
from ..settings import Settings
from .task import Entry, Result, Task

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

LEVEL = "attribution_level"
READER = "self_presentation"
TURN_FINDINGS: Columns = {
    "text": "str",
    "score": "float",
    "label": "str",
    "degree": "float",
    "politeness": "str",
    "attribution": "str",
    LEVEL: "str",
    "signals": "signals",
}
REPLY_FINDINGS: Columns = {
    "turn": "int",
    "replies_to": "str",
    "text": "str",
    "score": "float",
    "label": "str",
    "identity": "str",
    "claims": "spans",
}


class Chat(Task):
    analysis = "turns"
    components = ("humanness_features", "humanness_textcat", READER)
    leading: ClassVar[Columns] = RECORD_COLUMNS | CHAT_COLUMNS
    # Whose turns get rows. A record with no role is taken for one of them.
    side: ClassVar[str]

    def reading(self, options: ReadOptions) -> ReadOptions:
        return replace(options, as_chat=True)

    def takes(self, record: Record) -> bool:
        return record.role in (None, self.side)

    def in_context(self, records: Iterable[Record]) -> Iterable[Record]:
        return placed(records, self.side)

    def parcel(self, piece: Piece) -> Any:
        turn: Any = piece.record
        return piece.text, turn.replies_to if turn.is_reply else None

    def annotate(self, nlp: "Language", parcels: list[Any], settings: Settings) -> list[Any]:
        reader: Any = nlp.get_pipe(READER)
        turns = [text for text, prompt in parcels if prompt is None]
        docs = iter(nlp.pipe(turns, batch_size=len(parcels)))
        return [
            _with_level(self.found_in(next(docs)), text, reader)
            if prompt is None
            else reader.read(text, prompt)
            for text, prompt in parcels
        ]

    def found_in(self, doc: "Doc") -> Any:
        return doc._.humanness

    def made_whole(self, results: list[Result]) -> list[Result]:
        from ..run import analyse

        whole = []
        # A Doc holds no level, and need not have been read with the turn that it answers.
        for held, read in zip(results, analyse(self, [r.record for r in results]), strict=True):
            turn: Any = read.record
            if not turn.is_reply and held.found and read.found:
                read = Result(turn, held.found | {LEVEL: read.found[LEVEL]}, held.version)
            whole.append(read)
        return whole

    def joined(self, parts: list[Any]) -> Any:
        found = dict(max(parts, key=lambda part: part["score"] or 0))
        spans = "claims" if "claims" in found else "signals"
        found[spans] = [span for part in parts for span in part[spans]]
        if spans == "signals":
            return found | {LEVEL: max((part[LEVEL] for part in parts), key=LEVELS.index)}
        answers = {part["identity"] for part in parts}
        first = next(
            (name for name in (CLAIMS_HUMAN, DISCLOSES_AI, EVADES) if name in answers), None
        )
        return found | {"identity": first}

    def rows(self, result: Result, methods: Sequence[str]) -> Iterable[Row]:
        turn: Any = result.record
        found = _reply_row(turn, result.found) if turn.is_reply else _turn_row(result.found)
        names = REPLY_FINDINGS if turn.is_reply else TURN_FINDINGS
        return [dict.fromkeys(names) | found | {"text": turn.text}]

    def tabulate(self, results: Iterable[Result], methods: Sequence[str] = ()) -> Iterator[Entry]:
        number = 0
        for result in results:
            turn: Any = result.record
            number += self.takes(turn)
            about = self.record_row(number, turn)
            [found] = self.rows(result, methods)
            row = {**about, **found, VERSION_COLUMN: result.version}
            about |= traits_of(turn) | {"record_turn": turn.number}
            if self.takes(turn):
                yield ({} if result.found is None else about), [row]
            elif result.found is not None:
                yield (
                    dict.fromkeys(TRAITS) | {OTHER_SIDE: [about | {"record_text": None}, found]},
                    [],
                )

    @property
    def summary(self) -> Task | None:
        from .conversations import TASK

        return TASK


def both_sides(entries: Iterable[Entry]) -> Iterator[Entry]:
    """Each scored turn with its row, also where the table leaves that out."""
    for about, rows in entries:
        if other := about.get(OTHER_SIDE):
            yield other[0], [other[1]]
        elif about:
            yield about, rows


def _with_level(humanness: dict[str, Any], text: str, reader: Any) -> dict[str, Any]:
    level = reader.level_of(text)
    if level == NONE and any(signal["kind"] == "attribution" for signal in humanness["signals"]):
        level = SMALL_TALK
    return humanness | {LEVEL: level}


def _turn_row(found: Row | None) -> Row:
    turn = found or {"signals": []}
    return turn | {
        kind: words_of(signal for signal in turn["signals"] if signal["kind"] == kind)
        for kind in ("politeness", "attribution")
    }


def _reply_row(turn: Turn, found: Row | None) -> Row:
    row = {
        "turn": turn.number,
        "replies_to": turn.replies_to or None,
        "claims": [],
        **(found or {}),
    }
    # Of several messages in a row, only the first owes an answer.
    return row | {"identity": None} if turn.goes_on and row.get("identity") == EVADES else row
