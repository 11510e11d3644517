"""Makes plain, safe values of whatever a cell holds."""

import datetime
import math
import re
import unicodedata
from decimal import Decimal
from typing import Any

from .record import Scalar

_UNSAFE = re.compile("[\0\ud800-\udfff]")
_YEAR = re.compile(r"(?<!\d)((?:1[5-9]|2[01])\d\d)(?:[01]\d[0-3]\d)?(?!\d)")
_NUMBER = re.compile(r"\d{1,19}(?:[.,]\d{1,9})?")
_GROUPED_YEAR = re.compile(r"([12])[,.' ](\d{3})")
_SPREADSHEET_DAY_ZERO = datetime.date(1899, 12, 30)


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


def year_of(value: Any) -> int | None:
    """The year of 2020, "2020.0", a date in any order, a Unix time or a spreadsheet's day count."""
    text = unicodedata.normalize("NFKC", (label(value) or "")[:100])
    if grouped := _GROUPED_YEAR.fullmatch(text):
        text = grouped[1] + grouped[2]
    if _NUMBER.fullmatch(text):
        whole = re.split("[.,]", text)[0]
        if 20_000 <= int(whole) < 70_000:
            return (_SPREADSHEET_DAY_ZERO + datetime.timedelta(int(whole))).year
        if len(whole) in (10, 13, 16, 19):
            return (datetime.date(1970, 1, 1) + datetime.timedelta(seconds=int(whole[:10]))).year
        text = whole[:8] if len(whole) == 14 else whole
    match = _YEAR.search(text)
    return int(match[1]) if match else None
