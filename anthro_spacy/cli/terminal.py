"""Result tables for a person at a terminal, printed a page at a time as the rows arrive."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby, islice
from operator import itemgetter
from typing import NamedTuple

from rich import box
from rich.cells import cell_len, set_cell_size
from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from ..runs.tasks import Task
from ..schema import ANTHROPOMORPHIC, INCONCLUSIVE
from ..tables.rows import Row, sentence_start
from .console import printable

PAGE_ROWS = 50
SHOWN_CHARS = 200
_MIN_NAME_WIDTH = 8
# The source of texts that were given with --text.
_NO_FILE = "<rows>"
_SIGNAL_STYLES = {"attribution": "bold red", "politeness": "cyan"}
_STYLES = {ANTHROPOMORPHIC: "red", "humanized": "red", "human_like": "red", INCONCLUSIVE: "yellow"}


class Column(NamedTuple):
    """It has a fixed `width` or a share of what is left, so that the pages line up."""

    title: str
    cell: Callable[[Row], Text]
    width: int | None = None
    share: int | None = None


def _plain(value: object) -> Text:
    text = "" if value is None else f"{value:.2f}" if isinstance(value, float) else str(value)
    return Text(printable(text if len(text) <= SHOWN_CHARS else f"{text[:SHOWN_CHARS]}…"))


def _number(name: str, title: str) -> Column:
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


def _turn_and_signals(row: Row) -> Text:
    signals = [
        Text.assemble((f"+ {kind}: ", style), _plain(row[kind]))
        for kind, style in _SIGNAL_STYLES.items()
        if row[kind]
    ]
    if row["attribution_level"] not in (None, "none"):
        signals.append(_noted("level", row["attribution_level"]))
    return Text("\n").join([_plain(row["text"]), *signals])


def _reply_and_claims(row: Row) -> Text:
    notes = [_noted(claim["name"], claim["text"]) for claim in row["claims"]]
    if row["identity"]:
        notes.append(_noted("identity", row["identity"]))
    return Text("\n").join([_plain(row["text"]), *notes])


def _noted(name: str, words: str) -> Text:
    return Text.assemble((f"+ {name}: ", "bold red"), _plain(words))


# Columns that are shown with more than their value: how to draw a cell, its width or its share.
_DRAWN: dict[str, tuple[Callable[[Row], Text], int | None, int | None]] = {
    "cue_words": (_mention_and_cues, None, 4),
    "sentence": (_marked_sentence, None, 8),
    "label": (_verdict, 15, None),
    "signals": (_turn_and_signals, None, 1),
    "claims": (_reply_and_claims, None, 1),
    "concern": (lambda row: _plain(row["concern"]), 7, None),
}


def _column(task: Task, name: str, title: str) -> Column:
    if name in _DRAWN:
        return Column(title, *_DRAWN[name])
    if task.findings[name] == "str":
        return Column(title, lambda row: _plain(row[name]), share=1)
    return _number(name, title)


def _name(row: Row, key: str) -> str:
    """A row's id or conversation, less the file's path, which heads the rows."""
    name, source = row[key], row["source"]
    if name is None or name == source:
        return "(all turns)"
    return printable(f"…{name[len(source) :]}" if name.startswith(f"{source}:") else name)


def _shortened(name: str, width: int) -> str:
    """Ids differ at either end, so the middle gives way."""
    if cell_len(name) <= width:
        return name
    head = (width - 1) // 2
    start, end = set_cell_size(name, head), set_cell_size(name[::-1], width - 1 - head)
    return f"{start.rstrip()}…{end.rstrip()[::-1]}"


def _room_for_names(columns: Sequence[Column], width: int, gap: int) -> int:
    left = width - sum((column.width or 0) + gap for column in columns)
    return max(left // 3 if any(column.share for column in columns) else left, _MIN_NAME_WIDTH)


def _table(columns: Sequence[Column], rows: Iterable[Row], gap: int, header: bool) -> Table:
    table = Table(
        box=box.SIMPLE_HEAD,
        show_header=header,
        show_edge=False,
        pad_edge=False,
        padding=(0, 0, 0, gap - 1),
        expand=any(column.share for column in columns),
    )
    for column in columns:
        table.add_column(column.title, width=column.width, ratio=column.share, overflow="fold")
    for row in rows:
        table.add_row(*(column.cell(row) for column in columns))
    return table


def _names(key: str, width: int) -> Column:
    return Column(key, lambda row: Text(_shortened(_name(row, key), width)), width=width)


def _with_notes(rows: Iterable[Row], name: str | None) -> Iterator[tuple[list[Row], str | None]]:
    """Runs of rows, each with the note that goes under its last."""
    part: list[Row] = []
    for row in rows:
        part.append(row)
        if name and row[name]:
            yield part, row[name]
            part = []
    if part:
        yield part, None


def print_table(task: Task, rows: Iterable[Row], methods: Sequence[str] = ()) -> None:
    """Print each file's rows under its path."""
    *leading, last = (_column(task, name, title) for name, title in task.shown.items())
    findings = [*leading, *(_number(name, name.replace("_", "\n")) for name in methods), last]
    key = task.named_by
    console = Console()
    gap = 2 if console.width >= 100 else 1
    room = _room_for_names(findings, console.width, gap)
    remaining = iter(rows)
    name_width, last_source = 0, _NO_FILE
    while page := list(islice(remaining, PAGE_ROWS)):
        needed = min(max(len(key), *(cell_len(_name(row, key)) for row in page)), room)
        columns = [_names(key, max(needed, name_width)), *findings]
        with console.capture() as capture:
            # Longer ids move the other columns, which then need their titles again.
            if needed > name_width:
                name_width = needed
                console.print(_table(columns, [], gap, header=True))
            for source, of_source in groupby(page, itemgetter("source")):
                if source != last_source:
                    last_source = source
                    console.print(Text(printable(source), "bold"), soft_wrap=True)
                for part, note in _with_notes(of_source, task.shown_below):
                    console.print(_table(columns, part, gap, header=False))
                    if note:
                        console.print(Padding.indent(Text(note, "red"), 2))
        sys.stdout.write(capture.get())
    if name_width or task.if_empty:
        print("" if name_width else task.if_empty)
