"""Makes plain, safe values of whatever a cell holds."""

import datetime
import math
import re
from decimal import Decimal
from typing import Any

from .record import Scalar

_UNSAFE = re.compile("[\0\ud800-\udfff]")


def valid_text(text: str) -> str:
    """The text without NULs or lone surrogates, which no output takes. Offsets stay as they are."""
    return _UNSAFE.sub(lambda match: " " if match[0] == "\0" else "\ufffd", text)


def scalar(value: Any) -> Scalar:
    """A value that JSON can hold. Empty, missing and nested values are None."""
    if isinstance(value, str):
        return valid_text(value).strip() or None
    if isinstance(value, float | Decimal):
        return float(value) if math.isfinite(value) else None
    if value is None or isinstance(value, int):
        return value
    if isinstance(value, bytes):
        return scalar(value.decode("utf-8", "replace"))
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    return None if isinstance(value, dict | list | tuple) else scalar(str(value))


def label(value: Any) -> str | None:
    """An id or a name. Spreadsheets store the id 7 as 7.0."""
    plain = scalar(value)
    if isinstance(plain, float) and plain.is_integer():
        plain = int(plain)
    return None if plain is None else str(plain)
