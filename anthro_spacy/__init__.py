"""Measure how human an AI is made to sound.

Public names are imported on first use, because importing spaCy takes seconds.
"""

from importlib import import_module
from typing import Any

from .about import __version__
from .errors import AnthroError

_LAZY = {
    "Conversation": "runs.live",
    "add_to": "pipeline",
    "render": "report.notebook",
    "chat": "runs.frames",
    "score": "runs.frames",
    "evaluate": "runs.own_model",
    "train": "runs.own_model",
    "rates": "report.frames",
    "audit": "report.frames",
}
__all__ = ["AnthroError", "__version__", *_LAZY]


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_LAZY[name]}", __name__), name)
