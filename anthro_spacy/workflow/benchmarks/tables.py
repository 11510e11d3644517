"""A result table, for the terminal and for JSON."""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from pathlib import Path

from rich.console import Console
from rich.table import Table as RichTable
from rich.text import Text

from ...about import __version__

Cell = str | int | float | None


@dataclass
class Table:
    """`key` names it in the JSON file. `note` gives the split, and anything else needed."""

    key: str
    title: str
    rows: list[dict[str, Cell]] = field(default_factory=list)
    note: str = ""

    def show(self, console: Console) -> None:
        columns = list(dict.fromkeys(column for row in self.rows for column in row))
        table = RichTable(*columns, box=None, pad_edge=False)
        for row in self.rows:
            table.add_row(*(Text(_format(row.get(column))) for column in columns))
        console.print(Text(f"\n{self.title}", style="bold"), table)
        if self.note:
            console.print(Text(self.note, style="dim"))


def _format(cell: Cell) -> str:
    if cell is None:
        return "-"
    return f"{cell:.3f}" if isinstance(cell, float) else str(cell)


def publish(tables: Iterable[Table], output: Path) -> None:
    """Print each table as it comes, then save them all as JSON."""
    console = Console(highlight=False)
    if not console.is_terminal:
        console.width = 200
    saved = {}
    for table in tables:
        table.show(console)
        saved[table.key] = asdict(table)
    output.parent.mkdir(parents=True, exist_ok=True)
    content = json.dumps({"version": __version__, "tables": saved}, indent=2)
    output.write_text(content + "\n", encoding="utf8")
    print(f"\nSaved to {output}")
