"""Write files safely: never over an input, and whole or not at all."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

from ..errors import AnthroError

META_SUFFIX = ".anthro-meta.gz"
WORKSPACE_SUFFIX = ".anthro-partial"


def beside(path: Path, suffix: str) -> Path:
    """The name of a companion of `path`, which lies by the file itself if `path` is a link."""
    return Path(f"{path.resolve() if path.is_symlink() else path}{suffix}")


def is_companion(path: str) -> bool:
    return path.endswith(META_SUFFIX) or Path(path).parent.name.endswith(WORKSPACE_SUFFIX)


def is_standard_output(path: str) -> bool:
    try:
        return os.path.isfile(path) and os.path.samestat(os.stat(path), os.fstat(1))
    except OSError:
        return False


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


def publish(draft: Path, path: Path) -> None:
    """Put a finished draft in the place of `path`, in one step."""
    with draft.open("rb+") as file:
        os.fsync(file.fileno())
    if path.exists():
        draft.chmod(path.stat().st_mode)
    draft.replace(path.resolve())


@contextmanager
def whole_file(path: Path) -> Iterator[Path]:
    """Give a draft to write, which takes the place of `path` if the block succeeds."""
    check_destination(path)
    draft = path.resolve().with_name(f".anthro-{uuid4().hex}.draft")
    try:
        yield draft
        publish(draft, path)
    except AnthroError:
        raise  # A missing model is an OSError too.
    except OSError as error:
        raise AnthroError(f"{path}: cannot be written ({error.strerror or error}).") from error
    finally:
        draft.unlink(missing_ok=True)
