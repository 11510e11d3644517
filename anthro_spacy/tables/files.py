"""Write files safely: over nothing of the user's, all or none, and as private as their inputs."""

import os
import stat
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from ..errors import AnthroError
from ..readers.source import STDIN

META_SUFFIX = ".anthro-meta.gz"
WORKSPACE_SUFFIX = ".anthro-partial"


def beside(path: Path, suffix: str) -> Path:
    """The name of a companion of `path`, which lies by the file itself if `path` is a link."""
    return Path(f"{path.resolve() if path.is_symlink() else path}{suffix}")


def is_companion(path: str) -> bool:
    folders = Path(path).parent.parts
    return path.endswith(META_SUFFIX) or any(name.endswith(WORKSPACE_SUFFIX) for name in folders)


def is_standard_output(path: str) -> bool:
    try:
        return os.path.isfile(path) and os.path.samestat(os.stat(path), os.fstat(1))
    except OSError:
        return False


def same_file(path: str | Path, other: Path) -> bool:
    """Whether both names lead to one file, through links too. "-" is standard input."""
    try:
        return os.path.samestat(_status(path), os.stat(other))
    except OSError:
        return False


class Outputs:
    """The files that a command is to write. `is_ours` knows one that it may replace."""

    def __init__(
        self,
        paths: Iterable[Path],
        is_ours: Callable[[str], bool] = lambda path: False,
        force: bool = False,
    ) -> None:
        self.paths = list(paths)
        self._is_ours = is_ours
        self._force = force
        # The groups that may read every input. None: everyone may.
        self._groups: set[int] | None = None
        self._mode = 0o777

    def check(self, inputs: Iterable[str | Path] = ()) -> None:
        """Fail now, and not after hours of work. Notes who may read the inputs."""
        existing = [path for path in self.paths if path.exists()]
        inputs = list(inputs)
        for path in existing:
            if any(same_file(name, path) for name in inputs):
                raise AnthroError(f"{path}: this is also an input. Name another output file.")
        for number, path in enumerate(self.paths):
            _check_destination(path)
            if any(_are_one(path, earlier) for earlier in self.paths[:number]):
                raise AnthroError(f"{path}: two results would go to this file. Name two files.")
        for path in existing:
            if not (self._force or self._may_replace(path)):
                raise AnthroError(
                    f"{path}: this file exists, and is not as this command wrote it. "
                    "Name another output, or replace it with --force."
                )
        self._note_readers(inputs)

    @contextmanager
    def drafts(self, folder: Path | None = None) -> Iterator[dict[Path, Path]]:
        """Give a private draft for each path. If the block succeeds, all take their places."""
        self.check()
        try:
            with ExitStack() as stack:
                drafts = {}
                for path in self.paths:
                    private = TemporaryDirectory(
                        WORKSPACE_SUFFIX, ".", folder or path.resolve().parent
                    )
                    drafts[path] = Path(stack.enter_context(private), "draft")
                yield drafts
                for path, draft in drafts.items():
                    self._finish(draft, path)
                _publish(drafts)
        except AnthroError:
            raise  # A missing model is an OSError too.
        except OSError as error:
            raise _unwritable(self.paths[0], error) from error

    def _may_replace(self, path: Path) -> bool:
        return not path.stat().st_size or is_companion(path.name) or self._is_ours(str(path))

    def _note_readers(self, inputs: list[str | Path]) -> None:
        # A closed folder hides what is in it, unless the outputs lie in it too.
        folders = {up for name in inputs if name != STDIN for up in Path(name).resolve().parents}
        shared = [set(path.resolve().parents) for path in self.paths]
        for status in _statuses(up for up in folders if not all(up in ups for ups in shared)):
            self._narrow(status, stat.S_IXOTH, stat.S_IXGRP)
        for status in _statuses(inputs):
            self._mode &= status.st_mode | stat.S_IRWXU
            self._narrow(status, stat.S_IROTH, stat.S_IRGRP)

    def _narrow(self, status: os.stat_result, to_all: int, to_group: int) -> None:
        if not status.st_mode & to_all:
            groups = {status.st_gid} if status.st_mode & to_group else set()
            self._groups = groups if self._groups is None else self._groups & groups

    def _finish(self, draft: Path, path: Path) -> None:
        with draft.open("rb+") as file:
            os.fsync(file.fileno())
        mode = (path if path.exists() else draft).stat().st_mode & self._mode
        if self._groups is not None:
            mode &= stat.S_IRWXU | (stat.S_IRWXG if draft.stat().st_gid in self._groups else 0)
        draft.chmod(mode)
        if path == self.paths[0]:
            # What goes with a file tells as much as the file does.
            self._mode &= mode | stat.S_IRWXU


def _publish(drafts: dict[Path, Path]) -> None:
    """The first file goes last, in one step: once it is there, so is all that belongs with it."""
    (first, first_draft), *others = drafts.items()
    path = first
    try:
        with ExitStack() as undo:
            for path, draft in others:
                target, former = path.resolve(), draft.with_name("former")
                if target.exists():
                    target.replace(former)
                    undo.callback(former.replace, target)
                else:
                    undo.callback(target.unlink, missing_ok=True)
                draft.replace(target)
            path = first
            first_draft.replace(first.resolve())
            undo.pop_all()
    except OSError as error:
        raise _unwritable(path, error) from error


def _unwritable(path: Path, error: OSError) -> AnthroError:
    return AnthroError(
        f"{path}: cannot be written ({error.strerror or error}). No output has changed. Make "
        "room, or close the program that holds it open, and run the same command again."
    )


def _status(path: str | Path) -> os.stat_result:
    return os.fstat(0) if path == STDIN else os.stat(path)


def _statuses(paths: Iterable[str | Path]) -> Iterator[os.stat_result]:
    for path in paths:
        # The readers report a file that is out of reach.
        with suppress(OSError):
            yield _status(path)


def _are_one(path: Path, other: Path) -> bool:
    return path.resolve() == other.resolve() or same_file(path, other)


def _check_destination(path: Path) -> None:
    if path.exists() and not path.is_file():
        raise AnthroError(f"{path}: this is not a plain file. Name a file to write.")
    folder = path.resolve().parent
    if not folder.is_dir():
        raise AnthroError(f"{path}: the folder {folder} does not exist.")
    if not all(os.access(place, os.W_OK) for place in (folder, path) if place.exists()):
        raise AnthroError(f"{path}: no permission to write it.")
