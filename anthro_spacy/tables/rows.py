"""What the rows of every result table have in common."""

import hashlib
import re
import unicodedata
from collections.abc import Container, Iterable, Mapping
from typing import Any

from ..readers.record import Record, Row

# A column's name and its type: str, int, float, bool, or one of NESTED.
Columns = dict[str, str]

_PLACE: Columns = {"text": "str", "start_char": "int", "end_char": "int"}
# The types whose cells are lists of dicts, with those dicts' keys.
LISTS: dict[str, Columns] = {
    "cues": {**_PLACE, "structure": "str", "category": "str", "negated": "bool", "quoted": "bool"},
    "signals": {"name": "str", "kind": "str", **_PLACE},
    "spans": {"name": "str", **_PLACE},
}
# A cell of the type "scores" maps each scorer's name to its score.
NESTED = (*LISTS, "scores")

VERSION_COLUMN = "anthro_version"
RECORD_COLUMNS: Columns = {
    "record": "int",
    "id": "str",
    "source": "str",
    "line": "int",
    "year": "int",
}
CHAT_COLUMNS: Columns = {"conversation": "str", "role": "str"}
# In a chat, all that is known of a turn by the side that has no rows.
OTHER_SIDE = "record_other_side"
# What a report needs to know of a record, though no table shows it.
TRAITS: Columns = {
    "text_digest": "str",
    "text_words": "int",
    "record_doi": "str",
    "record_title": "str",
    "record_text": "str",
    "record_turn": "int",
    OTHER_SIDE: "any",
}

# Beyond this many characters from its mention a sentence is cut, or the table would grow with
# the square of a text that has no full stops.
SENTENCE_REACH = 1000
_PREFIXES = re.compile("(?:input_)*")
_NO_LETTERS = re.compile(r"[\W_]+")


def traits_of(record: Record) -> Row:
    text = record.text
    values = text_digest(text), len(text.split()), record.doi, record.title, text
    return dict(zip(TRAITS, values, strict=False))


def text_digest(text: str) -> str:
    """Equal for texts that differ only in spacing, case and punctuation."""
    # Punctuation and accents go first, as normalising a long run of accents is slow.
    letters = unicodedata.normalize("NFKC", _NO_LETTERS.sub("", text)).casefold()
    return hashlib.blake2b(letters.encode(), digest_size=12).hexdigest()


def renamed(fields: Mapping[str, Any], taken: Container[str]) -> Row:
    """The fields, with "input_" before each name that is taken."""
    row = {}
    for name, value in fields.items():
        # "input_score" moves aside too, so that no two fields end up under one name.
        clashes = _PREFIXES.sub("", name, count=1) in taken
        row[f"input_{name}" if clashes else name] = value
    return row


def sentence_start(mention: Mapping[str, Any]) -> int:
    """The offset in the record's text at which a row's `sentence` begins."""
    return max(mention["sent_start_char"], mention["start_char"] - SENTENCE_REACH)


def words_of(spans: Iterable[Mapping[str, Any]]) -> str | None:
    return "; ".join(dict.fromkeys(span["text"] for span in spans)) or None
