"""The ways in which a file can fail, beyond being damaged."""

from ..errors import AnthroError


class NothingToReadError(AnthroError):
    """The file is sound and holds no prose. In a folder, passing it over loses nothing."""


class NeedsOptionError(AnthroError):
    """The file holds text, which cannot be read rightly until the user says how."""


def describe(error: Exception) -> str:
    return " ".join(str(error).split())[:200] or type(error).__name__
