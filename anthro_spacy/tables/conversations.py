"""Roll turns up by conversation."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing

from ..about import __version__
from .rows import Row, own_columns

_TURNS = "CREATE TABLE turns (source, conversation, humanized, polite, attributing, score, degree)"
_ROLL_UP = """
    SELECT source, conversation, count(*), sum(humanized), sum(polite), sum(attributing),
        avg(score), max(score), avg(degree), ?
    FROM turns GROUP BY source, conversation ORDER BY min(rowid)
"""


def roll_up(turns: Iterable[Row]) -> Iterator[Row]:
    """One row for each conversation of each file, in order of first appearance."""
    # Conversations interleave, so none is complete before the end. With no name, SQLite keeps
    # a temporary database that moves to disk as it grows.
    with closing(sqlite3.connect("")) as database:
        database.execute(_TURNS)
        database.executemany("INSERT INTO turns VALUES (?, ?, ?, ?, ?, ?, ?)", map(_counted, turns))
        names = own_columns("conversations")
        for values in database.execute(_ROLL_UP, [__version__]):
            yield dict(zip(names, values, strict=True))


def _counted(turn: Row) -> tuple:
    return (
        turn["source"],
        turn["conversation"],
        turn["label"] == "humanized",
        bool(turn["politeness"]),
        bool(turn["attribution"]),
        turn["score"],
        turn["degree"],
    )
