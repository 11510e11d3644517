"""One row for each conversation of each file, in order of first appearance."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from typing import ClassVar

from ...tables.rows import Columns
from .task import Entry, Result
from .turns import Turns

_TURNS = """
    CREATE TABLE turns
        (source, conversation, humanized, polite, attributing, score, degree, version)
"""
_ADD = "INSERT INTO turns VALUES (?, ?, ?, ?, ?, ?, ?, ?)"
_ROLL_UP = """
    SELECT source, conversation, count(score), sum(humanized), sum(polite), sum(attributing),
        avg(score), max(score), avg(degree), min(version)
    FROM turns GROUP BY source, conversation ORDER BY min(rowid)
"""


class Conversations(Turns):
    name = "conversations"
    leading: ClassVar[Columns] = {}
    findings: ClassVar[Columns] = {
        "source": "str",
        "conversation": "str",
        "turns": "int",
        "humanized_turns": "int",
        "politeness_turns": "int",
        "attribution_turns": "int",
        "score": "float",
        "max_score": "float",
        "degree": "float",
    }
    has_row_per_record = False
    named_by = "conversation"
    shown: ClassVar[dict[str, str]] = {
        "turns": "turns",
        "humanized_turns": "humanized",
        "politeness_turns": "polite",
        "attribution_turns": "attribution",
        "score": "score",
    }
    if_empty = ""
    summary = None

    def tabulate(self, results: Iterable[Result], methods: Sequence[str] = ()) -> Iterator[Entry]:
        # Conversations interleave, so none is complete before the end. With no name, SQLite keeps
        # a temporary database that moves to disk as it grows.
        with closing(sqlite3.connect("")) as database:
            database.execute(_TURNS)
            database.executemany(_ADD, map(self._counted, results))
            for values in database.execute(_ROLL_UP):
                yield {}, [dict(zip(self.columns(), values, strict=True))]

    def _counted(self, result: Result) -> tuple:
        [turn] = self.rows(result, ())
        return (
            result.record.source,
            result.record.conversation,
            turn.get("label") == "humanized",
            bool(turn["politeness"]),
            bool(turn["attribution"]),
            turn.get("score"),
            turn.get("degree"),
            result.version,
        )


TASK = Conversations()
