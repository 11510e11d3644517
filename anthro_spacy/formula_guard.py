"""Keep a spreadsheet from running text in a CSV file as a formula, in a way that can be undone."""

import re

_SIGNS = r"[=+\-@＝＋－＠]"
# What a spreadsheet would run, after any apostrophes that guard it already.
_FORMULA = re.compile(rf"'*+(?:[\t\r\n]|\s*+{_SIGNS})")
_NUMBER = re.compile(r"[+-](?:[0-9]++(?:[.,][0-9]*+)?|[.,][0-9]++)(?:[eE][+-]?[0-9]++)?%?")
# An Excel that splits on semicolons or tabs ignores our quotes, so a cell can begin mid-text.
_AFTER_BREAK = r"(?<=[;\t\r\n])"
_BEFORE_FORMULA = rf"""(?='*+(?:"|[^\S\t\r\n])*+{_SIGNS})"""
_INNER = re.compile(_AFTER_BREAK + _BEFORE_FORMULA)
_INNER_GUARD = re.compile(f"{_AFTER_BREAK}'{_BEFORE_FORMULA}")
_JSON_BREAK = re.compile(f";{_BEFORE_FORMULA}")


def guard(text: str) -> str:
    """The text with an apostrophe wherever a formula could begin."""
    return _guard_start(_INNER.sub("'", text))


def unguard(cell: str) -> str:
    return _INNER_GUARD.sub("", cell[1:] if _guard_start(cell[1:]) == cell else cell)


def guard_json(text: str) -> str:
    """JSON has an escape of its own, which every parser undoes."""
    return _JSON_BREAK.sub(r"\\u003b", text)


def _guard_start(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text
