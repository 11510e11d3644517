"""One digest over everything on this machine that decides a score."""

import hashlib
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from ..about import PIPELINE_DIR, classifier_dir
from ..downloads import find_parser, find_transformer
from .settings import Settings

_PACKAGE_DIR = Path(__file__).parents[1]
# Folders that hold no rule or word list. The weights in en_anthro are found as PIPELINE_DIR.
_NO_BEARING = {
    "runs",
    "statistics",
    "tables",
    "cli",
    "en_anthro",
    "lint",
    "readers",
    "report",
    "workflow",
}
_ENCODER_FILES = ("config.json", "model.safetensors", "tokenizer.json")


def model_digest(settings: Settings) -> str:
    """Of the weights, word lists and rules, by their content."""
    digest = hashlib.sha256()
    for file in _model_files(settings):
        status = file.stat()
        digest.update(_file_digest(file, status.st_size, status.st_ctime_ns, status.st_mtime_ns))
    return digest.hexdigest()


def _model_files(settings: Settings) -> Iterator[Path]:
    ours = [path for path in sorted(_PACKAGE_DIR.iterdir()) if path.name not in _NO_BEARING]
    scoring = [Path(__file__).with_name(name) for name in ("worker.py", "tasks")]
    tuned = [classifier_dir(settings.model)] if settings.model else []
    for root in [*ours, *scoring, PIPELINE_DIR, find_parser(), *tuned]:
        for path in [root, *sorted(root.rglob("*"))]:
            if path.is_file() and path.parent.name != "__pycache__" and path.name[0] != ".":
                yield path
    for method in settings.methods:
        from ..published.methods import METHODS

        folder = find_transformer(METHODS[method].default_model)
        yield from (folder / name for name in _ENCODER_FILES if (folder / name).is_file())


@cache
def _file_digest(file: Path, *state: int) -> bytes:
    with file.open("rb") as content:
        return hashlib.file_digest(content, "sha256").digest()
