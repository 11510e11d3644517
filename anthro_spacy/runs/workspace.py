"""The private folder beside an output in which one run at a time keeps its unfinished work."""

import errno
import shutil
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout

from ..errors import AnthroError
from ..tables.files import WORKSPACE_SUFFIX, beside
from .checkpoint import Checkpoint

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_LOCK = "lock"
_DATABASE = "checkpoint.sqlite"


class Workspace(NamedTuple):
    folder: Path
    checkpoint: Checkpoint


@contextmanager
def workspace(output: Path, tell: Callable[[str], None]) -> Iterator[Workspace]:
    """Removed when the block succeeds. When it fails, the finished batches stay."""
    folder = beside(output, WORKSPACE_SUFFIX)
    if folder.is_symlink():
        raise AnthroError(f"{folder}: this is a link, and unfinished work goes here. Remove it.")
    try:
        folder.mkdir(mode=0o700, exist_ok=True)
        with FileLock(folder / _LOCK, timeout=0, mode=0o600):
            folder.chmod(folder.stat().st_mode & ~0o077)
            if (folder / "checkpoint").exists():
                tell("The saved work is another version's, so this run starts afresh.")
            _empty(folder, but=(_LOCK, _DATABASE))
            # Until the checkpoint is open, it may hold work for all we know.
            has_work = (folder / _DATABASE).exists()
            try:
                with closing(Checkpoint(folder / _DATABASE, tell)) as checkpoint:
                    try:
                        yield Workspace(folder, checkpoint)
                    finally:
                        has_work = checkpoint.has_work
                has_work = False
            finally:
                _empty(folder, but=(_DATABASE,) if has_work else ())
    except Timeout:
        raise AnthroError(f"{output}: another run is writing this file.") from None
    except sqlite3.OperationalError as error:
        raise _unwritable(output, str(error)) from error
    except OSError as error:
        if error.errno not in _NO_ROOM and WORKSPACE_SUFFIX not in str(error.filename):
            raise
        raise _unwritable(output, error.strerror or str(error)) from error
    finally:
        with suppress(OSError):
            folder.rmdir()


def _unwritable(output: Path, cause: str) -> AnthroError:
    return AnthroError(
        f"{output}: cannot be written ({cause}). "
        "Put that right and run the same command again: finished work is kept."
    )


def _empty(folder: Path, but: tuple[str, ...]) -> None:
    """The database's journal stays with it."""
    for path in folder.iterdir():
        if not path.name.startswith(but):
            with suppress(OSError):
                shutil.rmtree(path) if path.is_dir() else path.unlink()
