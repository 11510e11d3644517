"""Which rows of a benchmark are open, and which are kept for testing."""

import os
from hashlib import sha256
from pathlib import Path

OPEN = "open"
TEST = "test"


def data_dir() -> Path:
    """The folder that holds the public repositories."""
    return Path(os.environ.get("ANTHRO_DATA") or "assets")


def bucket(key: str) -> int:
    return int(sha256(key.encode("utf8")).hexdigest(), 16) % 100


def split_of(key: str, test_percent: int) -> str:
    return TEST if bucket(key) < test_percent else OPEN
