"""Fill a tally from records, which are scored now, or from saved results."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, tee

from ..errors import AnthroError
from ..readers import Record
from ..runs.counts import Counts
from ..runs.saved import SavedResults
from ..runs.tasks import MENTIONS, TEXTS, TURNS, Task
from ..tables.rows import VERSION_COLUMN, Row
from .chats import TurnTally
from .grouping import Grouping
from .tally import Tally
from .writing import MentionTally, TextTally

TALLIES: dict[Task, type[Tally]] = {MENTIONS: MentionTally, TEXTS: TextTally, TURNS: TurnTally}


@dataclass
class Provenance:
    """What the methods paragraph says about a run. `libraries` is known only for a fresh one."""

    counts: Counts
    terms: Sequence[str] = ()
    ignore_terms: Sequence[str] = ()
    libraries: dict[str, str] = field(default_factory=dict)


def kind_of(records: Iterator[Record], chat: bool | None) -> tuple[Task, Iterator[Record]]:
    """The table to make, and the records again. Unless told, chat turns are known by a role."""
    first = next(records, None)
    if first is None:
        raise AnthroError(
            "There are no records to report on. A folder's saved results count only if you "
            "name them, and a bot's turns only with --no-chat."
        )
    if VERSION_COLUMN in first.fields:
        raise AnthroError(
            f"{first.source}: these are results, but not as they were saved, so their rates would "
            "be wrong. Name the file that -o wrote, or start from the input files."
        )
    if chat is not None:
        return TURNS if chat else MENTIONS, chain([first], records)
    return TURNS if first.role else MENTIONS, chain([first], _all_like(first, records))


def with_column(records: Iterator[Record], kind: Task, grouping: Grouping) -> Iterator[Record]:
    """The same records, once it is sure that scoring them will not be in vain."""
    ahead, again = tee(records)
    grouping.check(kind.record_row(0, record) for record in ahead)
    return again


def tally_rows(kind: Task, tabulated: Iterable[tuple[Row, list[Row]]], grouping: Grouping) -> Tally:
    tally = TALLIES[kind](grouping)
    for about, rows in tabulated:
        position = tally.add_record(about)
        for row in rows:
            tally.add_row(position, row)
    return tally


def tally_saved(files: Sequence[SavedResults], grouping: Grouping) -> tuple[Tally, Provenance]:
    provenance = _provenance(files)
    tally = TALLIES[files[0].task](grouping)
    for saved in files:
        try:
            _add_saved(tally, saved)
        except (LookupError, TypeError, AttributeError) as error:
            raise AnthroError(
                f"{saved.path}: its rows are not as they were saved ({error!r}). Score them again."
            ) from error
    if not len(tally):
        raise AnthroError("There are no records to report on.")
    if not grouping.groups():
        grouping.check(about for saved in files for about in saved.records())
    return tally, provenance


def _all_like(first: Record, records: Iterable[Record]) -> Iterator[Record]:
    for record in records:
        if bool(record.role) != bool(first.role):
            log, other = (first, record) if first.role else (record, first)
            raise AnthroError(
                f"{log.source} is a chat log and {other.source} is not. Report on them apart, "
                "or give --chat or --no-chat."
            )
        yield record


def _add_saved(tally: Tally, saved: SavedResults) -> None:
    for about, rows in saved.tabulated():
        position = tally.add_record(about)
        for row in rows:
            tally.add_row(position, row)
    if version := saved.version:
        tally.versions.add(version)


def _provenance(files: Sequence[SavedResults]) -> Provenance:
    first = files[0]
    for saved in files:
        if saved.task not in TALLIES:
            raise AnthroError(
                f"{saved.path}: this is a roll-up of conversations, with no turns to show. "
                "Name the file of turns that `anthro chat` wrote."
            )
        if saved.task is not first.task:
            raise AnthroError(
                f"{first.path} holds {first.task.name} and {saved.path} holds {saved.task.name}. "
                "Report on them apart."
            )
        if _terms(saved) != _terms(first):
            raise AnthroError(
                f"{first.path} and {saved.path} were scored with different --term or "
                "--ignore-term, so their mentions cannot be counted together."
            )
    return Provenance(sum((saved.counts for saved in files), Counts()), *_terms(first))


def _terms(saved: SavedResults) -> tuple[list[str], list[str]]:
    settings = saved.meta.get("settings", {})
    return settings.get("terms", []), settings.get("ignore_terms", [])
