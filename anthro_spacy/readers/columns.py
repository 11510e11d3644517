"""Finds which columns hold the text, the id, the year, the conversation and the role."""

# Word lists read better as one string.
# ruff: noqa: SIM905

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from ..errors import AnthroError
from .chats.roles import ROLE_FLAGS, role_of
from .failures import NeedsOptionError, NothingToReadError
from .record import ReadOptions, Row
from .values import label

# Names are compared as `key` spells them. Earlier names win.
ABSTRACT = "abstract abstractnote abstracttext paperabstract abstracts ab".split()
_TEXT_TIERS = (
    [*ABSTRACT, "text"],
    "content body message utterance sentence fulltext bodytext selftext articlebody messagetext "
    "messagecontent messagebody msg usermessage userinput userutterance".split(),
)
_TEXT = frozenset(name for tier in _TEXT_TIERS for name in tier)
# Wordy columns that are about the text rather than the text.
_METADATA = re.compile(
    "title|headline|author|byline|keyword|affiliation|address|journal|venue|publisher|reference"
    "|funding|name$|citation$|^(?:source|ti|so|au|af|de|id|c1|rp|cr)$"
)
_ID = (
    "eid ut utuniquewosid id textid recordid paperid docid documentid articleid messageid "
    "arxivid aclid uuid uid key identifier doi di pmid"
).split()
_DOI = "doi di do doilink doiurl prismdoi externalidsdoi idsdoi metadoi metadatadoi".split()
_TITLE = "title articletitle documenttitle papertitle ti headline webtitle displayname".split()
_YEAR = "year publicationyear pubyear py yearpublished yearofpublication yr jahr".split()
_DATE = (
    "publicationdate pubdate published datepublished publisheddate publishedat webpublicationdate "
    "firstpublicationdate issued publishedprint publishedonline issueddateparts "
    "publisheddateparts date senddate"
).split()
# These may hold a duration or a counter as well as a date.
CLOCKS = "createdat createdutc createtime created timestamp datetime sentat time".split()
_CONVERSATION = (
    "conversationid conversationhash dialogueid dialogid chatid sessionid threadid convid convoid "
    "conversation dialogue dialog"
).split()
# These name a conversation only beside a role column.
_LOOSE_CONVERSATION = "conv chat session thread ticketid ticket".split()
_ROLE = "role speaker sender from authorrole senderrole sendertype speakerrole messagerole".split()
_SPEAKER = "author actor participant party who speakername sendername authorname username name"
# Without a text column beside them, these may hold what was said.
_LOOSE_SPEAKER = "user character charactername persona person nick nickname fromname displayname"
_LOOSE_ROLE = [*_SPEAKER.split(), "authortype", "type", "messagetype", "direction"]


@lru_cache(maxsize=4096)
def key(name: str) -> str:
    """'Publication Year', 'publication_year' and 'publicationYear' are one name."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name).casefold()) or name


def leaf_of(name: str) -> str:
    """The key of "bodyText" in "fields.bodyText"."""
    return key(name.rpartition(".")[2] or name)


def names_text(name: str, options: ReadOptions | None = None) -> bool:
    """Whether a header cell names the text column."""
    given = options and options.text_column
    return key(name) in _TEXT or (bool(given) and key(name) == key(given or ""))


def may_hold_text(name: str, value: Any) -> bool:
    """Whether a cell of a column with no known name could be the text."""
    return not _METADATA.search(key(name)) and is_running_text([value])


def is_running_text(values: Iterable[Any]) -> bool:
    counts = [len(value[:400].split()) for value in values if isinstance(value, str) and value]
    return bool(counts) and sum(counts) >= 4 * len(counts)


def holds_prose(values: Iterable[Any]) -> bool:
    """Whether anything here, at any depth, would be missed: three words in a row."""
    return any(
        holds_prose(value.values() if isinstance(value, dict) else value)
        if isinstance(value, dict | list)
        else isinstance(value, str) and re.search(r"[^\W\d]\W? [^\W\d]+\W? [^\W\d]", value[:400])
        for value in values
    )


@dataclass(frozen=True)
class Columns:
    """Keys of the columns. Where there are several, a row takes the first that it fills."""

    text: str | None
    ids: tuple[str, ...]
    years: tuple[str, ...]
    dois: tuple[str, ...]
    titles: tuple[str, ...]
    conversation: str | None
    role: str | None
    # The columns that stand beside a text in the first rows, and so cannot stand in for it.
    companions: frozenset[str]
    # The columns that the record's own attributes replace, and that its fields leave out.
    used: frozenset[str]
    doubts: tuple[str, ...]


class ColumnFinder:
    """Decides from a table's first rows. `has_prose` is whether they hold any, however deep."""

    def __init__(
        self, name: str, sample: Sequence[Row], options: ReadOptions, has_prose: bool
    ) -> None:
        self._name = name
        self._options = options
        self._has_prose = has_prose
        self._spelling: dict[str, str] = {}
        self._values: dict[str, list[Any]] = {}
        # The rows in which each column is filled.
        self._filled: dict[str, set[int]] = {}
        self._doubts: list[str] = []
        for index, row in enumerate(sample):
            for column, value in row.items():
                self._spelling.setdefault(key(column), column.strip())
                values = self._values.setdefault(key(column), [])
                rows = self._filled.setdefault(key(column), set())
                if label(value):
                    values.append(value)
                    rows.add(index)

    def find(self, needs_text: bool) -> Columns:
        """Without `needs_text`, each row is a whole conversation with its messages nested."""
        options = self._options
        conversation = self._given(options.conversation_column, "conversation")
        conversation = conversation or self._conversation()
        loose = self._first(_LOOSE_CONVERSATION)
        role = self._role(bool(conversation), bool(loose)) if needs_text else None
        if role and not conversation:
            conversation = loose or self._repeated_id()
        taken = {conversation, role, *self._ids([]), *self._years([])}
        text = self._text(taken) if needs_text else None
        # A nested text has its id and date beside it, or above it.
        steps = self._spelling[text].split(".") if text else []
        beside = [key("".join(steps[:depth])) for depth in range(1, len(steps))]
        ids = tuple(column for column in self._ids(beside) if column != conversation)
        years = self._years(beside)
        if not years:
            self._doubts.append(
                f"the year could be in any of: {self._list(self._other_years())}. "
                "Name one with --year-column."
            )
        dates = () if options.year_column else _with_prefix(beside, [*_DATE, *CLOCKS])
        year = self._first(column for column in years if column not in dates)
        with_text = self._filled[text] if text else set()
        return Columns(
            text=text,
            ids=ids,
            years=years,
            dois=_with_prefix(beside, [*_DOI, "id"]),
            titles=_with_prefix(beside, _TITLE),
            conversation=conversation,
            role=role,
            companions=frozenset(name for name, rows in self._filled.items() if rows & with_text),
            used=frozenset(filter(None, (text, conversation, role, self._first(ids), year))),
            doubts=tuple(self._doubts),
        )

    def _text(self, taken: set[str | None]) -> str:
        if given := self._given(self._options.text_column, "text"):
            if self._values[given] and not self._has_words(given):
                self._doubts.append(
                    f"column {self._spelling[given]} holds no words. "
                    f"Columns: {self._list(self._values)}. Check --text-column."
                )
            return given
        free = [column for column in self._values if column not in taken]
        candidates = [column for column in free if not _METADATA.search(column)]
        wordy = [column for column in candidates if is_running_text(self._values[column])]
        for tier in _TEXT_TIERS:
            # Outside Web of Science, "A/B" is more likely an experiment's arm.
            named = [
                column
                for column in self._values
                if column in tier and (column != "ab" or self._first(["pt", "ti", "py"]))
            ]
            if named:
                running = [column for column in named if is_running_text(self._values[column])]
                return self._only(running or list(filter(self._has_words, named)) or named[:1])
        for tier in _TEXT_TIERS:
            nested = [name for name in candidates if leaf_of(self._spelling[name]) in tier]
            if nested := [name for name in nested if name in wordy or not wordy]:
                return self._only(nested)
        if wordy:
            return self._only(wordy)
        if len(free) == 1 and self._has_words(free[0]):
            return free[0]
        raise self._refusal("no column holds running text", "text")

    def _only(self, candidates: list[str]) -> str:
        """Columns that no row fills together are one column whose name changes."""
        # The Guardian gives an article twice: `body` is `bodyText` with HTML.
        candidates = [column for column in candidates if f"{column}text" not in candidates]
        rows = [row for column in candidates for row in self._filled[column]]
        if len(rows) > len(set(rows)):
            raise self._refusal(f"the text could be in any of: {self._list(candidates)}", "text")
        return candidates[0]

    def _conversation(self) -> str | None:
        # A conference paper may have a session id, and a "dialogue" may be the text itself.
        if self._first(["abstract"]):
            return None
        return self._first(
            column for column in _CONVERSATION if not is_running_text(self._values.get(column, []))
        )

    def _ids(self, prefixes: list[str]) -> tuple[str, ...]:
        if given := self._given(self._options.id_column, "id"):
            return (given,)
        if "pt" in self._values and "ab" in self._values:
            return ("ut", "di")  # Web of Science keeps keywords under ID.
        return _with_prefix(prefixes, _ID)

    def _years(self, prefixes: list[str]) -> tuple[str, ...]:
        """Empty where several columns could be the year."""
        if given := self._given(self._options.year_column, "year"):
            return (given,)
        others = self._other_years()
        if self._first(_with_prefix(prefixes, _YEAR)) or not others:
            return _with_prefix(prefixes, [*_YEAR, *_DATE, *CLOCKS])
        return (others[0],) if len(others) == 1 else ()

    def _other_years(self) -> list[str]:
        shallow = [column for column, spelt in self._spelling.items() if spelt.count(".") < 2]
        return [column for column in shallow if re.search("(?<!birth)year$", column)]

    def _role(self, has_conversation: bool, may_have_one: bool) -> str | None:
        options = self._options
        if given := self._given(options.role_column, "role"):
            return given
        in_chat = has_conversation or may_have_one or options.as_chat or bool(options.bots)
        for column in [*_ROLE, *ROLE_FLAGS, *(_LOOSE_ROLE if in_chat else [])]:
            values = self._values.get(column, [])
            known = sum(role_of(value, column, options.bots) is not None for value in values)
            if known and known * (4 if in_chat else 1.5) >= len(values):
                return column
        # Speakers with names only. Speeches and posts have them too, so it must be a chat.
        expects_chat = options.as_chat or bool(options.bots)
        loose = _LOOSE_SPEAKER.split() if self._first(_TEXT) else []
        names = [*_ROLE, *([*_SPEAKER.split(), *loose] if expects_chat else [])]
        if has_conversation:
            return self._first(column for column in names if self._values.get(column))
        return self._first(filter(self._may_name_a_bot, names)) if expects_chat else None

    def _may_name_a_bot(self, column: str) -> bool:
        """A bot takes a good share of the turns, as nobody in a list of users' messages does."""
        turns = Counter(map(label, self._values.get(column, [])))
        most = max(turns.values(), default=0)
        return len(turns) == 2 or (len(turns) > 2 and most > 1 and 4 * most >= turns.total())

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
        """A nested field goes by its path from the record or from the file's top, or its end."""
        if not name or key(name) in self._values:
            return key(name) if name else None
        steps = name.split(".")
        if column := self._first(key("".join(steps[at:])) for at in range(1, len(steps))):
            return column
        ends = [column for column, spelt in self._spelling.items() if leaf_of(spelt) == key(name)]
        if len(ends) != 1:
            raise self._refusal(f"there is no column {name!r}", purpose)
        return ends[0]

    def _refusal(self, cause: str, purpose: str) -> AnthroError:
        return (NeedsOptionError if self._has_prose else NothingToReadError)(
            f"{self._name}: {cause}. Columns: {self._list(self._values)}. "
            f"Name one with --{purpose}-column."
        )

    def _list(self, columns: Iterable[str]) -> str:
        names = [self._spelling[column][:60] for column in columns]
        return ", ".join(names[:80]) + (", ..." if len(names) > 80 else "") or "none"


def _with_prefix(prefixes: list[str], names: Sequence[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(start + name for name in names for start in ("", *prefixes)))
