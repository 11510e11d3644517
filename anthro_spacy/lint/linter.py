"""From records to their findings, at their places in the files."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from itertools import groupby
from typing import TYPE_CHECKING, Any

from ..readers import ReadOptions, Record
from ..runs.run import analyse
from ..runs.settings import Execution, Settings
from ..runs.tasks.mentions import Mentions
from .config import Configs, LintConfig
from .findings import Edit, Finding, Fix, edited
from .positions import Positions
from .rules import automatic_kinds

if TYPE_CHECKING:
    from spacy.tokens import Doc


class Linting(Mentions):
    """Scores as `anthro score` does, and keeps what there is to report."""

    def __init__(self, config: LintConfig) -> None:
        self.config = config

    def found_in(self, doc: "Doc") -> list[dict[str, Any]]:
        # It imports spaCy, which `--help` and a missing file need not wait for.
        from .flagging import flagged_in

        return flagged_in(doc, super().found_in(doc), self.config)


def find(
    records: Iterable[Record],
    configs: Configs,
    settings: Settings,
    execution: Execution,
    reading: ReadOptions,
    tell: Callable[[str], None],
) -> Iterator[Finding]:
    positions = Positions(reading)
    for config, alike in groupby(records, key=lambda record: configs.for_file(record.source)):
        settings = replace(settings, terms=config.terms, ignore_terms=config.ignore_terms)
        with closing(analyse(Linting(config), alike, settings, execution, tell=tell)) as results:
            for result in results:
                yield from findings_of(result.record, result.found, positions)


def findings_of(record: Record, flagged: list[dict], positions: Positions) -> Iterator[Finding]:
    for flag in flagged:
        if not record.is_ignored(flag["start_char"]):
            yield _finding(record, flag, positions)


def _finding(record: Record, flag: dict[str, Any], positions: Positions) -> Finding:
    text, cue = record.text, (flag["start_char"], flag["end_char"])
    sentence = flag["sent_start_char"], flag["sent_end_char"]
    start, end = positions.of(record, *cue)
    options = [
        [Edit(edit["start_char"], edit["end_char"], edit["text"]) for edit in edits]
        for edits in flag["options"]
    ]
    advice, suggestions, fix = flag["advice"], [], None
    if options:
        first, last = min(o[0].start for o in options), max(o[-1].end for o in options)
        suggestions = [edited(text, edits, first, last).strip() for edits in options]
        advice = "try " + " or ".join(f'"{wording}"' for wording in suggestions)
        if (first, last) != cue:
            advice += f' for "{text[first:last].strip()}"'
        if placed := positions.of_edits(record, options[0], cue[0], start):
            whole, changes = placed
            fix = Fix(
                *whole.start,
                *whole.end,
                whole.original,
                whole.replacement,
                flag["kind"],
                automatic=flag["is_confirmed"] and flag["kind"] in automatic_kinds(),
                sentence=edited(text, options[0], *sentence),
                changes=changes,
            )
    return Finding(
        record.source,
        *start,
        *end,
        id=record.id,
        advice=advice,
        suggestions=tuple(suggestions),
        sentence=text[slice(*sentence)],
        heading=record.heading,
        page=start[0] if positions.format_name == "pdf" else None,
        fix=fix,
        **flag["details"],
    )
