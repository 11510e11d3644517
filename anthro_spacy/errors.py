"""Errors that the user can act on. The command prints them without a traceback."""


class AnthroError(Exception):
    """A fault in the input or the set-up. The message says where, why and what to do."""


class MissingModelError(AnthroError, OSError):
    """A model is not on this machine and could not be downloaded."""
