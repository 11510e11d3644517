"""Lists the files that some paths stand for."""

import os
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ..errors import AnthroError
from .detect import SUFFIXES, TABLES, detect
from .record import OnProblem, Problem, ReadOptions
from .source import STDIN, open_source, suffix_of
from .values import valid_text

PathLike = str | os.PathLike[str]

# Besides dot files: the lock file of an open Office document, and what tools leave behind.
_HIDDEN = (".", "~$", "__MACOSX", "__pycache__", "node_modules")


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
            for file in _walk(path, on_problem):
                found.setdefault(os.path.realpath(file), Input(file, in_folder=True))
        elif os.path.exists(path):
            found[os.path.realpath(path)] = Input(path, in_folder=False)
        else:
            raise AnthroError(f"{valid_text(path)}: no such file or folder.")
    return list(found.values())


def _walk(folder: str, on_problem: OnProblem) -> Iterator[str]:
    def pass_over(path: str, reason: str) -> None:
        on_problem(Problem(valid_text(path), None, f"passed over: {reason}.", "skipped_file"))

    try:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    except OSError as error:
        pass_over(folder, error.strerror or str(error))
        return
    for entry in entries:
        if entry.name.startswith(_HIDDEN):
            pass_over(entry.path, "it is hidden")
        elif entry.is_dir(follow_symlinks=False):
            yield from _walk(entry.path, on_problem)
        elif not os.path.isfile(entry.path):
            pass_over(entry.path, "it is no plain file")
        elif _is_readable_kind(entry.path):
            yield entry.path
        else:
            pass_over(entry.path, "it is not a kind of file that is read")


def _is_readable_kind(path: str) -> bool:
    """Source code would pass for plain text, so a file with an unknown extension must be data."""
    suffix = suffix_of(path)
    if suffix in SUFFIXES:
        return True
    try:
        with open_source(path, ReadOptions(), lambda problem: None) as source:
            return detect(source) in TABLES | {"pdf", "docx"} or not suffix
    except AnthroError:
        return False
