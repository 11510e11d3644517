"""Lists the files that some paths stand for."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from ..errors import AnthroError
from .failures import NeedsOptionError
from .record import OnProblem, Problem, ProblemKind, ReadOptions, Row
from .refusals import UNREAD_SUFFIXES, NotTextError
from .registry import SUFFIXES, format_of
from .source import STDIN, open_source, suffix_of
from .values import valid_text

PathLike = str | os.PathLike[str]

# Besides dot files: the lock file of an open Office document, and what tools leave behind.
_HIDDEN = (".", "~$", "__MACOSX", "__pycache__", "node_modules")
_BOOKKEEPING = ("_SUCCESS", "_metadata", "_common_metadata")


class Input(NamedTuple):
    path: str
    in_folder: bool


# An Input is a file that `find_inputs` listed before, so that a caller can leave some out.
Paths = PathLike | Iterable[PathLike | Input]


def find_inputs(paths: Paths, on_problem: OnProblem) -> list[Input]:
    """Each file once, in the order given. A missing path fails before anything is read."""
    found: dict[str, Input] = {}
    for given in [paths] if isinstance(paths, str | os.PathLike) else paths:
        if isinstance(given, Input):
            found[given.path] = given
            continue
        path = os.fspath(given)
        if path == STDIN:
            found[path] = Input(path, in_folder=False)
        elif os.path.isdir(path):
            for file in _walk(path, path, on_problem):
                found.setdefault(os.path.realpath(file), Input(file, in_folder=True))
        elif os.path.exists(path):
            found[os.path.realpath(path)] = Input(path, in_folder=False)
        else:
            raise AnthroError(f"{valid_text(path)}: no such file or folder.")
    return list(found.values())


def partitions_of(path: str) -> Row:
    """The columns that Spark, DuckDB and pandas keep in folders' names, as in year=2020/."""
    columns: Row = {}
    for folder in Path(path).absolute().parents:
        if not (partition := re.fullmatch(r"(\w+)=(.*)", folder.name)):
            break
        is_null = partition[2] in ("__HIVE_DEFAULT_PARTITION__", "NULL")
        columns[partition[1]] = None if is_null else unquote(partition[2])
    return columns


def _walk(folder: str, top: str, on_problem: OnProblem) -> Iterator[str]:
    def pass_over(path: str, reason: str, is_loss: bool = False) -> None:
        kind: ProblemKind = "unread_file" if is_loss else "skipped_file"
        on_problem(Problem(valid_text(path), None, f"passed over: {reason}.", kind))

    try:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    except OSError as error:
        pass_over(folder, error.strerror or str(error), is_loss=True)
        return
    for entry in entries:
        if entry.name.startswith(_HIDDEN) or entry.name in _BOOKKEEPING:
            pass_over(entry.path, "it is hidden")
        elif entry.is_dir(follow_symlinks=False):
            yield from _walk(entry.path, top, on_problem)
        elif os.path.isdir(entry.path):
            leads_out = not Path(entry.path).resolve().is_relative_to(Path(top).resolve())
            pass_over(entry.path, "it is a link to a folder. Name it to read it", leads_out)
        elif not os.path.isfile(entry.path):
            pass_over(entry.path, "it is no plain file", suffix_of(entry.name) in SUFFIXES)
        elif _may_hold_text(entry.path):
            yield entry.path
        else:
            pass_over(entry.path, "it is not a kind of file that is read")


def _may_hold_text(path: str) -> bool:
    """Source code would pass for plain text, so a file with an unknown extension must be data."""
    suffix = suffix_of(path)
    if suffix in SUFFIXES or suffix in UNREAD_SUFFIXES:
        return True
    try:
        with open_source(path, ReadOptions(), lambda problem: None) as source:
            found = format_of(source)
            return found.is_table or found.magic is not None or not suffix
    except NotTextError:
        return False
    except NeedsOptionError:
        return True
    except Exception:  # Reading it will say why.
        return not suffix
