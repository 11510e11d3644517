"""The folder beside an output in which one run at a time keeps its unfinished work."""

import errno
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout

from ..errors import AnthroError
from ..tables.files import WORKSPACE_SUFFIX, beside
from .checkpoint import HEADER, Checkpoint

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class Workspace(NamedTuple):
    folder: Path
    checkpoint: Checkpoint


@contextmanager
def workspace(output: Path, tell: Callable[[str], None]) -> Iterator[Workspace]:
    """Removed when the block succeeds. When it fails, the finished batches stay."""
    folder = beside(output, WORKSPACE_SUFFIX)
    lock_file, log = folder / "lock", folder / "checkpoint"
    try:
        folder.mkdir(exist_ok=True)
        with FileLock(lock_file, timeout=0):
            _empty(folder, but=[lock_file, log])
            try:
                with log.open("a+b") as file:
                    yield Workspace(folder, Checkpoint(file, tell))
                log.unlink()
            finally:
                has_work = log.exists() and log.stat().st_size > len(HEADER)
                _empty(folder, but=[lock_file, log] if has_work else [lock_file])
                with suppress(OSError):
                    lock_file.unlink()
    except Timeout:
        raise AnthroError(f"{output}: another run is writing this file.") from None
    except OSError as error:
        if error.errno not in _NO_ROOM and WORKSPACE_SUFFIX not in str(error.filename):
            raise
        raise AnthroError(
            f"{output}: cannot be written ({error.strerror or error}). "
            "Put that right and run the same command again: finished work is kept."
        ) from error
    finally:
        with suppress(OSError):
            folder.rmdir()


def _empty(folder: Path, but: list[Path]) -> None:
    for path in folder.iterdir():
        if path not in but:
            with suppress(OSError):
                path.unlink()
