"""A file's path as code hosts and patches want it."""

import os
from pathlib import Path


def from_folder(file: str, folder: Path) -> str:
    """Relative if the file is inside the folder, and otherwise absolute."""
    path = _absolute(file)
    return (path.relative_to(folder) if path.is_relative_to(folder) else path).as_posix()


def from_repository(file: str) -> str:
    """From the root of the repository that we are in, or else of the file's own."""
    path, here = _absolute(file), Path.cwd()
    # In a worktree or a submodule, .git is a file.
    roots = (f for f in (here, *here.parents, *path.parents) if os.path.exists(f / ".git"))
    return from_folder(file, next(filter(path.is_relative_to, roots), here))


def _absolute(file: str) -> Path:
    """With no link among its folders, as the working folder has none."""
    return Path(file).parent.resolve() / Path(file).name
