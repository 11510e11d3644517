"""Finds which columns hold the text, the id, the year, the conversation and the role."""

# Word lists read better as one string.
# ruff: noqa: SIM905

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from .chats.roles import ROLE_FLAGS, role_of
from .record import ReadOptions, Row
from .source import NothingToReadError
from .values import label

# Names are compared as `key` spells them. Earlier names win.
ABSTRACT = "abstract abstractnote abstracttext paperabstract abstracts ab".split()
_TEXT_TIERS = (
    [*ABSTRACT, "text"],
    "content body message utterance sentence fulltext bodytext messagetext messagecontent "
    "messagebody msg usermessage userinput userutterance".split(),
)
# Wordy columns that are about the text rather than the text.
_METADATA = re.compile(
    "title|author|keyword|affiliation|address|journal|venue|publisher|reference|funding|name$"
    "|citation$|^(?:source|ti|so|au|af|de|id|c1|rp|cr)$"
)
_ID = (
    "eid ut utuniquewosid id textid recordid paperid docid documentid articleid messageid "
    "arxivid aclid uuid uid key identifier doi di pmid"
).split()
_YEAR = "year publicationyear pubyear py yearpublished yearofpublication yr jahr".split()
_DATE = (
    "publicationdate pubdate published datepublished publisheddate publishedat date "
    "createdat createtime created timestamp datetime sentat time"
).split()
_CONVERSATION = (
    "conversationid conversationhash dialogueid dialogid chatid sessionid threadid convid convoid "
    "conversation dialogue dialog"
).split()
# These name a conversation only beside a role column.
_LOOSE_CONVERSATION = "conv chat session thread ticketid ticket".split()
_ROLE = "role speaker sender from authorrole senderrole sendertype speakerrole messagerole".split()
_LOOSE_ROLE = "author authortype actor participant party who type messagetype direction".split()


@lru_cache(maxsize=4096)
def key(name: str) -> str:
    """'Publication Year', 'publication_year' and 'publicationYear' are one name."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name).casefold()) or name


def names_text(name: str, options: ReadOptions) -> bool:
    """Whether a header cell names the text column."""
    if options.text_column and key(name) == key(options.text_column):
        return True
    return any(key(name) in tier for tier in _TEXT_TIERS)


def is_running_text(values: Iterable[Any]) -> bool:
    counts = [len(value[:400].split()) for value in values if isinstance(value, str) and value]
    return bool(counts) and sum(counts) >= 4 * len(counts)


@dataclass(frozen=True)
class Columns:
    """Keys of the columns. A row's id and year come from the first of theirs that it fills."""

    text: str | None
    ids: tuple[str, ...]
    years: tuple[str, ...]
    conversation: str | None
    role: str | None
    # The known roles among the first rows.
    sides: frozenset[str]
    # The columns that the record's own attributes replace, and that its fields leave out.
    used: frozenset[str]
    doubts: tuple[str, ...]


class ColumnFinder:
    """Decides from a table's first rows."""

    def __init__(self, name: str, sample: Sequence[Row], options: ReadOptions) -> None:
        self._name = name
        self._options = options
        self._spelling: dict[str, str] = {}
        self._values: dict[str, list[Any]] = {}
        self._doubts: list[str] = []
        for row in sample:
            for column, value in row.items():
                self._spelling.setdefault(key(column), column.strip())
                filled = self._values.setdefault(key(column), [])
                if value is not None and value != "":
                    filled.append(value)

    def find(self, needs_text: bool) -> Columns:
        """Without `needs_text`, each row is a whole conversation with its messages nested."""
        options = self._options
        conversation = self._given(options.conversation_column, "conversation")
        conversation = conversation or self._conversation()
        loose = self._first(_LOOSE_CONVERSATION)
        role = self._role(in_chat=bool(conversation or loose)) if needs_text else None
        if role and not conversation:
            conversation = loose or self._repeated_id()
        ids = tuple(column for column in self._ids() if column != conversation)
        years = self._years()
        text = self._text({conversation, role, *ids, *years}) if needs_text else None
        year = self._first([column for column in years if column not in _DATE])
        used = frozenset(filter(None, (text, conversation, role, self._first(ids), year)))
        sides = self._roles_in(role) if role else []
        return Columns(
            text, ids, years, conversation, role, frozenset(sides), used, tuple(self._doubts)
        )

    def _text(self, taken: set[str | None]) -> str:
        if given := self._given(self._options.text_column, "text"):
            if self._values[given] and not self._has_words(given):
                self._doubts.append(
                    f"column {self._spelling[given]} holds no words. "
                    f"Columns: {self._list(self._values)}. Check --text-column."
                )
            return given
        for tier in _TEXT_TIERS:
            # Outside Web of Science, "A/B" is more likely an experiment's arm.
            named = [
                column
                for column in self._values
                if column in tier and (column != "ab" or self._first(["pt", "ti", "py"]))
            ]
            if named:
                wordy = [column for column in named if is_running_text(self._values[column])]
                return self._only(wordy or list(filter(self._has_words, named)) or named[:1])
        free = [column for column in self._values if column not in taken]
        candidates = [column for column in free if not _METADATA.search(column)]
        if wordy := [column for column in candidates if is_running_text(self._values[column])]:
            return self._only(wordy)
        if len(free) == 1 and self._has_words(free[0]):
            return free[0]
        raise NothingToReadError(
            f"{self._name}: no column holds running text. "
            f"Columns: {self._list(self._values)}. Name one with --text-column."
        )

    def _only(self, candidates: list[str]) -> str:
        if len(candidates) > 1:
            raise NothingToReadError(
                f"{self._name}: the text could be in any of: {self._list(candidates)}. "
                f"Columns: {self._list(self._values)}. Name one with --text-column."
            )
        return candidates[0]

    def _conversation(self) -> str | None:
        # A conference paper may have a session id, and a "dialogue" may be the text itself.
        if self._first(["abstract"]):
            return None
        return self._first(
            column for column in _CONVERSATION if not is_running_text(self._values.get(column, []))
        )

    def _ids(self) -> list[str]:
        if given := self._given(self._options.id_column, "id"):
            return [given]
        if "pt" in self._values and "ab" in self._values:
            return ["ut", "di"]  # Web of Science keeps keywords under ID.
        return _ID

    def _years(self) -> tuple[str, ...]:
        if given := self._given(self._options.year_column, "year"):
            return (given,)
        others = [column for column in self._values if re.search("(?<!birth)year$", column)]
        if self._first(_YEAR) or not others:
            return (*_YEAR, *_DATE)
        if len(others) == 1:
            return (others[0],)
        self._doubts.append(
            f"the year could be in any of: {self._list(others)}. Name one with --year-column."
        )
        return ()

    def _role(self, in_chat: bool) -> str | None:
        if given := self._given(self._options.role_column, "role"):
            return given
        for column in [*_ROLE, *ROLE_FLAGS, *(_LOOSE_ROLE if in_chat else [])]:
            known = self._roles_in(column)
            if known and len(known) * (4 if in_chat else 1.5) >= len(self._values[column]):
                return column
        if in_chat and (unknown := self._first(_ROLE)) and self._first(_CONVERSATION):
            self._doubts.append(
                f"column {self._spelling[unknown]} names no user or assistant, "
                "so every turn is read as the user's."
            )
        return None

    def _roles_in(self, column: str) -> list[str]:
        return [role for value in self._values.get(column, []) if (role := role_of(value, column))]

    def _repeated_id(self) -> str | None:
        ids = [label(value) for value in self._values.get("id", [])]
        return "id" if len(set(ids)) < len(ids) and not self._options.id_column else None

    def _has_words(self, column: str) -> bool:
        return any(
            isinstance(value, str) and re.search(r"[^\W\d_]", value)
            for value in self._values[column]
        )

    def _first(self, names: Iterable[str]) -> str | None:
        return next((name for name in names if name in self._values), None)

    def _given(self, name: str | None, purpose: str) -> str | None:
        if name and key(name) not in self._values:
            raise NothingToReadError(
                f"{self._name}: there is no column {name!r}. "
                f"Columns: {self._list(self._values)}. Name one with --{purpose}-column."
            )
        return key(name) if name else None

    def _list(self, columns: Iterable[str]) -> str:
        names = [self._spelling[column][:60] for column in columns]
        return ", ".join(names[:80]) + (", ..." if len(names) > 80 else "") or "none"
