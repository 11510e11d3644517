"""The ways in: files, folders, standard input and rows held in memory."""

import csv
import json
import os
import sys
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from ..errors import AnthroError
from .record import OnProblem, Problem, ReadOptions, Record, Row

PathLike = str | os.PathLike[str]
Paths = PathLike | Iterable[PathLike]


def expand_paths(paths: Paths) -> list[str]:
    """The files that `read_records` would read, in its order."""
    files: list[str] = []
    for path in [paths] if isinstance(paths, str | os.PathLike) else paths:
        if os.path.isdir(path):
            files += sorted(str(file) for file in Path(path).rglob("*") if file.is_file())
        elif path == "-" or os.path.exists(path):
            files.append(os.fspath(path))
        else:
            raise AnthroError(f"{path}: no such file or folder.")
    return files


def read_table(
    path: PathLike, options: ReadOptions = ReadOptions(), on_problem: OnProblem | None = None
) -> Iterator[Row]:
    """A table's rows as they stand."""
    with sys.stdin if path == "-" else open(path, encoding="utf-8-sig", newline="") as file:
        if str(path).endswith(".csv"):
            yield from csv.DictReader(file)
        elif str(path).endswith(".jsonl"):
            yield from (json.loads(line) for line in file if line.strip())
        else:
            yield from ({"text": " ".join(part.split())} for part in file.read().split("\n\n"))


def read_records(
    paths: Paths, options: ReadOptions = ReadOptions(), on_problem: OnProblem | None = None
) -> Iterator[Record]:
    """The records of files, folders and standard input ("-")."""
    for path in expand_paths(paths):
        yield from records_from_rows(read_table(path, options), options, on_problem, path)


def records_from_rows(
    rows: Iterable[Mapping[str, Any] | str],
    options: ReadOptions = ReadOptions(),
    on_problem: OnProblem | None = None,
    name: str = "<rows>",
) -> Iterator[Record]:
    """The records of strings or dicts."""
    for line, item in enumerate(rows, 1):
        row = {"text": item} if isinstance(item, str) else dict(item)
        text = row.pop(options.text_column or ("abstract" if "abstract" in row else "text"), None)
        if not text:
            if on_problem:
                on_problem(Problem(name, line, "no text", "no_text"))
            continue
        key = str(row.pop(options.id_column or "id", line))
        year = row.pop(options.year_column or "year", None)
        conversation = row.pop(options.conversation_column or "conversation_id", None)
        role = row.pop(options.role_column or "role", "user" if conversation else None)
        yield Record(key, text, name, line, int(year) if year else None, conversation, role, row)
