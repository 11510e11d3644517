"""Result tables for a person at a terminal, printed a page at a time as the rows arrive."""

import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from ..analysis.rows import Row, sentence_start
from ..vocabulary import ANTHROPOMORPHIC, INCONCLUSIVE
from .console import printable

PAGE_ROWS = 50
SHOWN_CHARS = 200
_STYLES = {ANTHROPOMORPHIC: "red", "humanized": "red", INCONCLUSIVE: "yellow"}
_NOTHING = {"mentions": "No mention of an AI was found.", "turns": "No user turn was found."}


class Column(NamedTuple):
    """It has a fixed `width` or a share of what is left, so that the pages line up."""

    title: str
    cell: Callable[[Row], Text]
    width: int | None = None
    share: int | None = None


def _plain(value: object) -> Text:
    text = "" if value is None else f"{value:.2f}" if isinstance(value, float) else str(value)
    return Text(printable(text if len(text) <= SHOWN_CHARS else f"{text[:SHOWN_CHARS]}…"))


def _words(name: str, share: int = 1) -> Column:
    return Column(name, lambda row: _plain(row[name]), share=share)


def _number(name: str, title: str | None = None) -> Column:
    title = title or name
    return Column(title, lambda row: _plain(row[name]), width=max(map(len, title.split("\n"))))


def _verdict(row: Row) -> Text:
    notes = [note for note in ("negated", "quoted") if row.get(note)]
    label = Text((row["label"] or "").replace("_", " "), _STYLES.get(row["label"], ""))
    return Text("\n").join([label, *(Text(f"({note})") for note in notes)])


def _marked_sentence(row: Row) -> Text:
    origin = sentence_start(row)
    text = Text(printable(row["sentence"]))
    for span, style in [(row, "bold cyan"), *((cue, "bold underline") for cue in row["cues"])]:
        text.stylize(style, max(span["start_char"] - origin, 0), max(span["end_char"] - origin, 0))
    start = max(row["start_char"] - origin - SHOWN_CHARS, 0)
    end = min(row["end_char"] - origin + SHOWN_CHARS, len(text))
    return Text.assemble("…" if start else "", text[start:end], "…" if end < len(text) else "")


def _mention_and_cues(row: Row) -> Text:
    cues = [_plain(f"+ {cue['text']}") for cue in row["cues"]]
    return Text("\n").join([_plain(row["text"]), *cues])


_COLUMNS = {
    "mentions": [
        _words("id", 3),
        Column("mention + cue", _mention_and_cues, share=4),
        _number("score"),
        Column("label", _verdict, width=15),
        Column("sentence", _marked_sentence, share=8),
    ],
    "texts": [
        _words("id"),
        _number("mentions"),
        _number("anthropomorphic", "anthropo-\nmorphic"),
        _number("score"),
        _words("text", 3),
    ],
    "turns": [
        _words("id", 2),
        _number("score"),
        Column("label", _verdict, width=9),
        _number("degree"),
        _words("politeness", 3),
        _words("attribution", 3),
        _words("text", 4),
    ],
    "conversations": [
        _words("source"),
        _words("conversation"),
        _number("turns"),
        _number("humanized_turns", "humanized"),
        _number("politeness_turns", "polite"),
        _number("attribution_turns", "attribution"),
        _number("score"),
    ],
}


def printed(kind: str, rows: Iterable[Row], methods: Sequence[str] = ()) -> Iterator[Row]:
    """Pass the rows on, printing them on the way."""
    *leading, last = _COLUMNS[kind]
    columns = [*leading, *(_number(name, name.replace("_", "\n")) for name in methods), last]
    console = Console()
    remaining = iter(rows)
    is_first = True
    while page := list(islice(remaining, PAGE_ROWS)):
        table = Table(
            box=box.SIMPLE_HEAD,
            show_header=is_first,
            show_edge=False,
            pad_edge=False,
            padding=(0, 0, 0, 1 if console.width >= 100 else 0),
            expand=True,
        )
        for column in columns:
            table.add_column(column.title, width=column.width, ratio=column.share, overflow="fold")
        for row in page:
            table.add_row(*(column.cell(row) for column in columns))
        with console.capture() as capture:
            console.print(table)
        sys.stdout.write(capture.get())
        is_first = False
        yield from page
    if not is_first or kind in _NOTHING:
        print(_NOTHING[kind] if is_first else "")


def print_table(kind: str, rows: Iterable[Row], methods: Sequence[str] = ()) -> None:
    deque(printed(kind, rows, methods), maxlen=0)
