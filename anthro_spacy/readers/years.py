"""The year in whatever a cell holds."""

import datetime
import re
import unicodedata
from functools import lru_cache

_YEARS = range(1500, 2200)
# Free-text dates: "1998 Dec-1999 Jan", "Spring 2019", "[2019]".
_YEAR = re.compile(r"(?<!\d)(?:1[5-9]|2[01])\d\d(?!\d)")
_NUMBER = re.compile(r"(\d{1,19})(?:[.,]\d{1,9})?")
_GROUPED_YEAR = re.compile(r"([12])[,.' ](\d{3})")
_SPREADSHEET_DAY_ZERO = datetime.date(1899, 12, 30)
# From 1990 to 2049. Other numbers are more likely counts than days.
_SPREADSHEET_DAYS = range(32_874, 54_789)
_UNIX_TIME_DIGITS = (10, 13, 16, 19)


@lru_cache(maxsize=1024)
def year_of(cell: str, is_clock: bool = False) -> int | None:
    """The year of "2020.0", a date in any order, a Unix time or a spreadsheet's day count.

    A clock's column, such as `time`, may hold durations, so its small numbers are no years.
    """
    text = unicodedata.normalize("NFKC", cell)
    if grouped := _GROUPED_YEAR.fullmatch(text):
        text = grouped[1] + grouped[2]
    if number := _NUMBER.fullmatch(text):
        return _of_number(number[1], is_clock)
    if year := _of_date(text):
        return year
    if is_clock and len(re.findall(r"\d+", text)) < 3:
        return None
    match = _YEAR.search(text)
    return int(match[0]) if match else None


def _of_number(digits: str, is_clock: bool) -> int | None:
    if len(digits) in _UNIX_TIME_DIGITS:
        year = (datetime.date(1970, 1, 1) + datetime.timedelta(seconds=int(digits[:10]))).year
        return year if 2000 < year < 2100 else None
    if len(digits) == 14 or (len(digits) == 8 and not is_clock):
        return _of_date(digits)
    if is_clock:
        return None
    if int(digits) in _SPREADSHEET_DAYS:
        return (_SPREADSHEET_DAY_ZERO + datetime.timedelta(int(digits))).year
    return int(digits) if int(digits) in _YEARS else None


def _of_date(text: str) -> int | None:
    from dateutil.parser import parse

    try:
        year = parse(text, ignoretz=True, default=datetime.datetime(4, 1, 1)).year
    except (ValueError, ArithmeticError):
        return None
    # In "03/04/05", any of the three could be the year.
    return year if year in _YEARS and str(year) in text else None
