"""Write files safely: never over an input, and whole or not at all."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

from ..errors import AnthroError


def same_file(path: str | Path, other: Path) -> bool:
    """Whether both names lead to one file, through links too. "-" is standard input."""
    try:
        return os.path.samestat(os.fstat(0) if path == "-" else os.stat(path), os.stat(other))
    except OSError:
        return False


def refuse_to_overwrite(inputs: Iterable[str | Path], outputs: Iterable[Path]) -> None:
    existing = [output for output in outputs if output.exists()]
    for path in inputs:
        for output in existing:
            if same_file(path, output):
                raise AnthroError(f"{output}: this is also an input. Name another output file.")


def check_destination(path: Path) -> None:
    """Fail now, and not after hours of work, where `path` cannot become a file."""
    if path.exists() and not path.is_file():
        raise AnthroError(f"{path}: this is not a plain file. Name a file to write.")
    folder = path.resolve().parent
    if not folder.is_dir():
        raise AnthroError(f"{path}: the folder {folder} does not exist.")
    if not os.access(path if path.exists() else folder, os.W_OK):
        raise AnthroError(f"{path}: no permission to write it.")


@contextmanager
def whole_file(path: Path, scratch: Path | None = None) -> Iterator[Path]:
    """Give a draft to write, which takes the place of `path` if the block succeeds."""
    check_destination(path)
    target = path.resolve()
    draft = (scratch or target.parent) / f".anthro-{uuid4().hex}.draft"
    try:
        yield draft
        with draft.open("rb+") as file:
            os.fsync(file.fileno())
        if target.exists():
            draft.chmod(target.stat().st_mode)
        draft.replace(target)
    except OSError as error:
        raise AnthroError(f"{path}: cannot be written ({error.strerror or error}).") from error
    finally:
        draft.unlink(missing_ok=True)
