"""Match readers' answers to the corpus, and measure the classifier against them."""

import os
from array import array
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations
from pathlib import PurePath
from statistics import fmean
from typing import NamedTuple

import numpy as np

from ..errors import AnthroError
from ..plurals import counted
from ..schema import ANTHROPOMORPHIC
from ..statistics.correction import Agreement, agreement
from ..statistics.effects import Sample
from ..tables.answers import AUDIT_KEY, letters_digest, read_answers
from ..tables.rows import Row
from .audit_units import KEY, RECORD, Frame


class Reading(NamedTuple):
    """One audit file. `answers` are by the units' names."""

    path: str
    unit: str
    corpus: str
    answers: dict[str, bool]
    unanswered: int


class Audit:
    """Takes every record that the tally takes, in the same order."""

    def __init__(
        self, paths: Sequence[str], trained: frozenset[str], warn: Callable[[str], None]
    ) -> None:
        self.readings = [_read(path, trained, warn) for path in paths]
        for one, other in combinations(self.readings, 2):
            if os.path.samefile(one.path, other.path):
                raise AnthroError(f"{other.path}: this audit file is given twice.")
            if one.unit != other.unit:
                raise AnthroError(
                    f"{one.path} audits {one.unit}s and {other.path} {other.unit}s. Give one kind."
                )
        self.frame = Frame(self.readings[0].unit, trained)
        self._units, self._flagged = array("i"), array("i")
        # For each unit that was read: its record, whether we flag it, and the share of yes.
        self._read: dict[str, tuple[int, bool, float]] = {}

    def add(self, about: Row, rows: Sequence[Row]) -> None:
        is_per_text = bool(rows) and "start_char" not in rows[0]
        if is_per_text and self.frame.unit != RECORD:
            raise AnthroError(
                "Results saved with --per-text do not say which sentence a mention is in. "
                "For an audit of sentences, name the input files or a table of mentions."
            )
        if is_per_text:
            starts = [0] * rows[0][ANTHROPOMORPHIC]
        else:
            starts = [row["start_char"] for row in rows if row["label"] == ANTHROPOMORPHIC]
        units, flagged = self.frame.units(about), 0
        for name, start, end in units:
            is_flagged = any(start <= at < end for at in starts)
            flagged += is_flagged
            if answers := [r.answers[name] for r in self.readings if name in r.answers]:
                self._read[name] = len(self._units), is_flagged, fmean(answers)
        self._units.append(len(units))
        self._flagged.append(flagged)

    def check(self) -> None:
        """Once every record is in. A sample of other records says nothing of these."""
        for reading in self.readings:
            found = sum(name in self._read for name in reading.answers)
            if reading.corpus != self.frame.corpus:
                raise AnthroError(
                    f"{reading.path}: this audit was drawn from another corpus ({found:,} of its "
                    f"{len(reading.answers):,} texts are in this one). Name the same files as for "
                    "`anthro audit`, with the same options, or draw a new sample."
                )
            if found < len(reading.answers):
                raise AnthroError(
                    f"{reading.path}: {counted(len(reading.answers) - found, 'row')} cannot be "
                    f"used: the text trained the model, or the {AUDIT_KEY} was changed."
                )

    def population(self, clusters: np.ndarray) -> Sample:
        """For each record, its flagged units and all its units."""
        return Sample(np.array(self._flagged, float), np.array(self._units, float), clusters)

    def sample(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """For each unit that was read: its record, 1 if we flag it, and the readers' yes."""
        records, flagged, answers = np.array(list(self._read.values())).T
        return records.astype(int), flagged, answers

    def agreements(self) -> Iterator[tuple[str, str, Agreement]]:
        for one, other in combinations(self.readings, 2):
            if shared := sorted(one.answers.keys() & other.answers.keys()):
                answers = ([reading.answers[name] for name in shared] for reading in (one, other))
                yield PurePath(one.path).name, PurePath(other.path).name, agreement(*answers)


def _read(path: str, trained: frozenset[str], warn: Callable[[str], None]) -> Reading:
    blanks: list[str] = []
    given = read_answers(path, warn=blanks.append)
    if AUDIT_KEY not in given[0].row:
        raise AnthroError(
            f"{path}: it has no column {AUDIT_KEY}, which shows that its rows are a random sample "
            "of this corpus. Use the file that `anthro audit` wrote, with all its columns."
        )
    answers: dict[str, bool] = {}
    samples, intact = set(), 0
    for place, text, yes, row in given:
        if not (key := KEY.fullmatch(row.get(AUDIT_KEY, ""))):
            raise AnthroError(f"{place}: its {AUDIT_KEY} is not as `anthro audit` wrote it.")
        if key["digest"] in trained:
            raise AnthroError(
                f"{place}: this text trained the model in use, so it cannot test it. "
                "Draw a new sample with `anthro audit --model`."
            )
        if answers.setdefault(key["name"], yes) != yes:
            raise AnthroError(
                f"{place}: an earlier row answers this text otherwise. Give each reader a file."
            )
        samples.add((key["unit"], key["corpus"], int(key["size"])))
        intact += letters_digest(text) == key["digest"]
    unit, corpus, size = max(samples)
    if any(sample[:2] != (unit, corpus) for sample in samples):
        raise AnthroError(f"{path}: its rows were drawn from different corpora, or of two units.")
    if intact < len(given) / 2:
        raise AnthroError(
            f"{path}: its texts are not those that were drawn. They are from another corpus, "
            "or one column was sorted without the others."
        )
    unanswered = max(size - len(answers), 0)
    if unanswered or blanks:
        warn(
            f"{path}: {unanswered:,} of the {size:,} rows drawn are blank or gone, and are left "
            "out. If the hard ones were skipped, the corrected rates are biased."
        )
    return Reading(path, unit, corpus, answers, unanswered)
