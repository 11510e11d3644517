"""The records that a report or an audit is about, from input files or from saved results."""

import hashlib
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import chain, tee
from typing import Any, NamedTuple

from ..errors import AnthroError
from ..plurals import counted
from ..readers import ReadOptions, Record, expand_paths, looks_english
from ..runs.checkpoint import Checkpoint
from ..runs.counts import Counts
from ..runs.inputs import Inputs
from ..runs.run import analyse
from ..runs.saved import SavedResults, is_result_file, read_alike
from ..runs.settings import IN_PROCESS, Execution, Settings
from ..runs.tasks import MENTIONS, REPLIES, TEXTS, TURNS, Task
from ..runs.tasks.chat import both_sides
from ..runs.tasks.task import Entry
from ..tables.files import Outputs, is_companion
from ..tables.rows import VERSION_COLUMN, Row, traits_of
from .copies import Copies
from .grouping import Column

_DOI = re.compile(r"(?:https?://(?:dx\.)?doi\.org/|doi: ?)?(10\.\d{4,9}/\S+)", re.IGNORECASE)


class Request(NamedTuple):
    """What the user said about reading and scoring. `chat` is None where they left it to us."""

    settings: Settings
    reading: ReadOptions
    chat: bool | None = None
    keep_duplicates: bool = False
    skip_bad: bool = False


class Scoring(NamedTuple):
    """Where records are scored, and who hears of it."""

    execution: Execution = IN_PROCESS
    checkpoint: Checkpoint | None = None
    tell: Callable[[str], None] = lambda message: None
    track: Callable[[Iterable[Any]], Iterator[Any]] = iter


class Corpus(ABC):
    """It can be read once, and gives neither foreign records nor copies, but counts them."""

    task: Task
    settings: Settings
    counts: Counts
    copies: Copies
    version: str
    # Foreign texts that an earlier version scored, and that cannot be told from the others now.
    hidden_foreign = 0
    has_texts = True
    # Turns that version 0.2 saved, without their levels or the bot's side.
    lacks_replies = False

    @abstractmethod
    def records(self) -> Iterator[Row]:
        """What is known of each record without scoring it."""

    @abstractmethod
    def tabulated(self, scoring: Scoring) -> Iterator[Entry]: ...

    @abstractmethod
    def check(self, column: Column, also: Sequence[str]) -> None:
        """Fail unless some record has a value in the column."""


def open_files(
    paths: Sequence[str], request: Request, outputs: Outputs, warn: Callable[[str], None]
) -> Corpus:
    saved = [path for path in paths if is_result_file(path)]
    if not saved:
        return Unscored(lambda inputs: inputs.from_files(paths, outputs), request, warn)
    if others := [path for path in paths if path not in saved and not is_companion(path)]:
        expand_paths(others)
        raise AnthroError(
            f"{saved[0]} holds saved results and {others[0]} does not. Give one or the other."
        )
    outputs.check(paths)
    return Saved(read_alike(expand_paths(saved)), request)


class Unscored(Corpus):
    def __init__(
        self,
        read: Callable[[Inputs], Iterator[Record]],
        request: Request,
        warn: Callable[[str], None],
    ) -> None:
        self.settings, self.copies = request.settings, Copies(request.keep_duplicates)
        self.version = self.settings.version
        takes = (MENTIONS if request.chat is False else TURNS).takes
        reading = TURNS.reading(request.reading) if request.chat else request.reading
        inputs = Inputs(reading, warn, takes, skip_bad=request.skip_bad, keep_foreign=True)
        self.counts = inputs.counts
        # A foreign turn gets no score, but it keeps its place in its conversation.
        is_kept = request.chat is not False
        records = (r for r in read(inputs) if not r.foreign or (is_kept and r.role))
        first = next(records, None)
        if first is None:
            raise nothing_in(self.counts)
        if VERSION_COLUMN in first.fields:
            raise AnthroError(
                f"{first.source}: these are results, but not as they were saved, so their rates "
                "would be wrong. Name the file that -o wrote, or start from the input files."
            )
        self.task = TURNS if request.chat or (request.chat is None and first.role) else MENTIONS
        if self.task is TURNS and self.settings != Settings(device=self.settings.device):
            raise AnthroError(
                "--method, --model, --forms and the options for terms need mentions: add --no-chat."
            )
        self._records = chain(
            [first], _all_like(first, records) if request.chat is None else records
        )

    def records(self) -> Iterator[Row]:
        return (about for about, _ in self._distinct())

    def tabulated(self, scoring: Scoring) -> Iterator[Entry]:
        records = (record for _, record in self._distinct())
        execution, checkpoint, tell, track = scoring
        results = analyse(self.task, records, self.settings, execution, checkpoint, tell)
        with closing(results):
            yield from both_sides(self.task.tabulate(track(results), self.settings.methods))

    def check(self, column: Column, also: Sequence[str]) -> None:
        ahead, again = tee(self._records)
        column.check((self.task.record_row(0, record) for record in ahead), also)
        self._records = chain(again)

    def _distinct(self) -> Iterator[tuple[Row, Record]]:
        for record in self._records:
            about = self.task.record_row(0, record) | traits_of(record)
            if not self.copies.leaves_out(about):
                yield about, record


class Saved(Corpus):
    def __init__(self, files: Sequence[SavedResults], request: Request) -> None:
        first = files[0]
        if first.task not in (MENTIONS, TEXTS, TURNS, REPLIES):
            raise AnthroError(
                f"{first.path}: it holds {first.task.name}, and not a row for each mention, text "
                "or turn. Name the file of turns that `anthro chat` wrote."
            )
        self.task, self.version = first.task, first.version or ""
        self.settings = _settings_for(first, request)
        self.copies = Copies(request.keep_duplicates)
        marks = [_mark(saved) for saved in files] if files[1:] else [""]
        self._files = [(saved, marks[n] in marks[:n]) for n, saved in enumerate(files)]
        distinct = [saved for saved, is_repeat in self._files if self.copies.keep or not is_repeat]
        self.counts = sum((saved.counts for saved in distinct), Counts())
        self.counts.accepted |= request.skip_bad
        self.lacks_replies = self.task is TURNS and not first.digest
        self.has_texts = self.task is not MENTIONS or all(saved.digest for saved in files)
        if not self.has_texts:
            self.hidden_foreign = sum(saved.scored_foreign for saved in distinct)

    def records(self) -> Iterator[Row]:
        return (about for about, _ in self.tabulated(Scoring()))

    def tabulated(self, scoring: Scoring) -> Iterator[Entry]:
        forms = self.settings.forms if self.task is MENTIONS else ()
        for saved, is_repeat in self._files:
            is_old, has_foreign = saved.digest is None, saved.scored_foreign and self.has_texts
            for about, rows in both_sides(saved.tabulated()):
                if is_old:
                    about |= _traits_in(about)
                if has_foreign and not looks_english(about["record_text"] or ""):
                    self.counts.not_english += not is_repeat
                    self.counts.used -= not is_repeat
                elif not self.copies.leaves_out(about, is_repeat):
                    yield about, [row for row in rows if not forms or row["form"] in forms]

    def check(self, column: Column, also: Sequence[str]) -> None:
        if not any(map(column.fits, (name for saved, _ in self._files for name in saved.columns))):
            column.check((about for saved, _ in self._files for about in saved.records()), also)


def nothing_in(counts: Counts) -> AnthroError:
    if counts.not_english:
        return AnthroError(
            f"There are no records in English, only {counted(counts.not_english, 'record')} in "
            "other languages, which get no score."
        )
    return AnthroError(
        "There are no records. A folder's saved results count only if you name them."
    )


def _settings_for(saved: SavedResults, request: Request) -> Settings:
    """The results' own. Of the user's, --forms may narrow them and --model say where it lies."""
    own, asked = saved.settings, request.settings
    if asked.model and asked.version != saved.version:
        raise AnthroError(
            f"{saved.path} was scored by {saved.version}, and {asked.model} is {asked.version}. "
            "Start from the input files to score with it."
        )
    can_narrow = saved.task is MENTIONS and set(asked.forms) <= set(own.forms or asked.forms)
    wanted = replace(own, model=asked.model or own.model, device=asked.device)
    if asked.forms and can_narrow:
        wanted = replace(wanted, forms=asked.forms)
    is_met = all(not value or value == vars(wanted)[name] for name, value in vars(asked).items())
    if (
        not is_met
        or request.chat not in (None, saved.task in (TURNS, REPLIES))
        or request.reading != ReadOptions()
    ):
        raise AnthroError(
            f"{saved.path} is scored already, so options for reading and scoring cannot apply. "
            "Leave them out, or start from the input files."
        )
    return wanted


def _traits_in(about: Row) -> Row:
    """The DOI and the title, which version 0.2 saved only among the user's columns."""
    cells = {name.lower(): str(value) for name, value in about.items() if value is not None}
    dois = (_DOI.fullmatch(cells.get(name, "")) for name in ("doi", "di", "do", "id"))
    titles = map(cells.get, ("title", "article title", "ti"))
    return {
        "record_doi": next((found[1].lower() for found in dois if found), None),
        "record_title": next(filter(None, titles), None),
    }


def _mark(saved: SavedResults) -> str:
    """Equal for one run saved in two formats. Version 0.2 kept no digest, so it is worked out."""
    mark = hashlib.blake2b(str(saved.digest).encode())
    for about, rows in () if saved.digest else saved.tabulated():
        texts = [row.get("sentence", row["text"]) for row in rows]
        mark.update(ascii([about["id"], about["source"], about["year"], texts]).encode())
    return mark.hexdigest()


def _all_like(first: Record, records: Iterable[Record]) -> Iterator[Record]:
    for record in records:
        if bool(record.role) != bool(first.role):
            log, other = (first, record) if first.role else (record, first)
            raise AnthroError(
                f"{log.source} is a chat log and {other.source} is not. Report on them apart, "
                "or give --chat or --no-chat."
            )
        yield record
