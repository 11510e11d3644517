"""A table of readers' yes-or-no answers, as a spreadsheet returns it."""

import hashlib
import json
import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from ..errors import AnthroError
from ..formula_guard import unguard
from ..plurals import counted
from ..readers import Problem, ReadOptions, read_table
from ..readers.failures import NeedsOptionError
from ..readers.values import label
from ..schema import ANTHROPOMORPHIC, INCONCLUSIVE, NOT_ANTHROPOMORPHIC

AUDIT_KEY = "audit_key"
_DRAWN = ("id", "before", "text", "after", "question", AUDIT_KEY)
_ANSWER_COLUMNS = ("reader", "label")
# Excel writes TRUE and FALSE in its own language.
_YES = f"yes y 1 1.0 1,0 true t wahr vrai verdadero vero waar ja oui {ANTHROPOMORPHIC}"
_NO = f"no n 0 0.0 0,0 false f falsch faux falso onwaar nein non {NOT_ANTHROPOMORPHIC}"
_MEANINGS = dict.fromkeys(_YES.split(), True) | dict.fromkeys([*_NO.split(), INCONCLUSIVE], False)
_NO_LETTER = bytes(byte for byte in range(128) if not chr(byte).isalnum())
_KEYS_DIGEST = re.compile(r"-([0-9a-f]{12})-\d+$")
_UNASKED = ReadOptions()
# An audit's rows are known by their keys, so any code page that a spreadsheet chose will do.
_ANY_PAGE = ReadOptions(encoding="cp1252")


class Answer(NamedTuple):
    """`place` names the file and the row. `row` has every cell, under its header in lower case."""

    place: str
    text: str
    yes: bool
    row: dict[str, str]

    @property
    def digest(self) -> str:
        """Of the text as it was drawn, whatever a spreadsheet has made of its letters since."""
        drawn = _KEYS_DIGEST.search(self.row.get(AUDIT_KEY, ""))
        return drawn[1] if drawn else letters_digest(self.text)


def read_answers(
    path: str | os.PathLike[str],
    options: ReadOptions = _UNASKED,
    warn: Callable[[str], None] = lambda message: None,
) -> list[Answer]:
    """The rows that have an answer. Those left blank draw one warning."""
    text_column = (options.text_column or "text").casefold()
    rows = _read_rows(path, options)
    names = list(dict.fromkeys(name for row in rows for name in row))
    columns = [name for name in _ANSWER_COLUMNS if name in names]
    if not columns or text_column not in names:
        raise AnthroError(
            f"{path}: a table of answers needs the columns {text_column} and reader (or label). "
            f"Columns: {', '.join(names[:40]) or 'none'}."
        )
    answers, blank = [], 0
    for number, row in enumerate(rows, 2):
        place = f"{path}, row {number}"
        given = row.get(columns[0], "")
        word = "_".join(given.casefold().rstrip(".!").split())
        if not given:
            blank += any(row.values())
        elif word not in _MEANINGS:
            raise AnthroError(f"{place}: {given[:40]!r} is no answer. Write yes or no, or nothing.")
        elif not row.get(text_column):
            raise AnthroError(f"{place}: there is an answer but no text.")
        else:
            answers.append(Answer(place, row[text_column], _MEANINGS[word], row))
    if not answers:
        raise AnthroError(f"{path}: no row has an answer. Write yes or no under {columns[0]}.")
    if blank:
        warn(f"{path}: {counted(blank, 'row')} left blank, and so left out. {len(answers):,} used.")
    return answers


def is_audit_file(path: str | os.PathLike[str]) -> bool:
    """Whether `anthro audit` wrote this table, whatever a spreadsheet did to it since."""
    if Path(path).suffix.lower() not in (".csv", ".tsv", ".xlsx", ".jsonl", ".parquet"):
        return False
    try:
        return AUDIT_KEY in next(read_table(path, _ANY_PAGE, lambda problem: None), {})
    except AnthroError:
        return False


def is_blank_audit_file(path: str | os.PathLike[str]) -> bool:
    """A file with answers or notes in it is the reader's work, and no longer ours to replace."""
    return is_audit_file(path) and not any(
        cell
        for row in _read_rows(path, _UNASKED)
        for name, cell in row.items()
        if name not in _DRAWN
    )


def letters_digest(text: str) -> str:
    """Of the ASCII letters and digits, which any encoding keeps."""
    letters = text.encode("ascii", "ignore").lower().translate(None, _NO_LETTER)
    return hashlib.blake2b(letters, digest_size=6).hexdigest()


def trained_on(model: str | os.PathLike[str] | None) -> frozenset[str]:
    """The `letters_digest` of each text that `anthro train` gave this model."""
    if model is None or not (listing := Path(model, "trained_on.json")).exists():
        return frozenset()
    try:
        return frozenset(json.loads(listing.read_bytes()))
    except (ValueError, TypeError) as error:
        raise AnthroError(f"{listing}: this file is damaged ({error}).") from error


def _read_rows(path: str | os.PathLike[str], options: ReadOptions) -> list[dict[str, str]]:
    def refuse_loss(problem: Problem) -> None:
        if problem.is_loss:
            raise AnthroError(str(problem))

    try:
        given = list(read_table(path, options, refuse_loss))
    except NeedsOptionError:
        if not is_audit_file(path):
            raise
        given = list(read_table(path, _ANY_PAGE, refuse_loss))
    rows = [
        {name.strip().casefold(): label(cell) or "" for name, cell in row.items()} for row in given
    ]
    return [
        {name: unguard(cell) for name, cell in row.items()} if AUDIT_KEY in row else row
        for row in rows
    ]
