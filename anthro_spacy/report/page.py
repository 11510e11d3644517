"""Turn a tally into one HTML page that needs no other file."""

import hashlib
import os
import re
from base64 import b64encode
from collections import Counter
from collections.abc import Container, Mapping, Sequence
from importlib.resources import files
from pathlib import PurePath
from typing import NamedTuple

from ..about import __version__
from ..readers.source import STDIN
from ..statistics import rates
from ..statistics.rates import Estimate, Rate
from . import charts
from .collect import Provenance
from .examples import Example
from .grouping import Group
from .tally import Tally, commonest
from .templating import TEMPLATES

# A rate from fewer units than this is drawn hollow, and no change is read from it.
FEW_UNITS = 10
_MAX_OPTIONS = 200
_OPENING = b'<!doctype html>\n<html lang="en" data-generator="en_anthro '


class Line(NamedTuple):
    """A group with its rate for each measure."""

    group: Group
    rates: list[Rate]


class Change(NamedTuple):
    first: Line
    last: Line
    difference: Estimate


def render_page(tally: Tally, provenance: Provenance, title: str | None = None) -> str:
    groups = _without_shared_folder(tally.grouping.groups(), tally.sources)
    lines = [_line(tally, group) for group in groups]
    yearly = tally.grouping.is_yearly and sum(not group.leftover for group in groups) > 1
    group_of = {position: group.name for group in groups for position in group.members}
    examples = {
        sort: [_as_shown(example, group_of.get(example.record), tally.sources) for example in kept]
        for sort, kept in tally.sample.kept().items()
    }
    script = (files(__package__) / "templates/examples.js").read_text(encoding="utf8")
    return TEMPLATES.get_template(tally.template).render(
        title=title,
        tally=tally,
        provenance=provenance,
        sources=[_source_name(source) for source in tally.sources],
        versions=sorted(filter(None, tally.versions)) or [__version__],
        overall=_line(tally, Group("All", list(range(len(tally))))),
        lines=lines,
        yearly=yearly,
        change=_change(lines) if yearly else None,
        examples=examples,
        options=_options(examples),
        script=script,
        script_hash=b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        version=__version__,
        rates=rates,
        charts=charts,
        few_units=FEW_UNITS,
    )


def is_report(path: str) -> bool:
    """Whether `anthro report` wrote this file."""
    try:
        with open(path, "rb") as file:
            return file.read(len(_OPENING)) == _OPENING
    except OSError:
        return False


def _source_name(source: str | None) -> str:
    return "standard input" if source == STDIN else PurePath(source or "").name


def _without_shared_folder(groups: list[Group], sources: Container[str]) -> list[Group]:
    """Groups that are input files keep only the part of the path that tells them apart."""
    paths = [group.name for group in groups if not group.leftover]
    if not all(path in sources for path in paths):
        return groups
    # Unlike `commonpath`, this takes absolute and relative paths together, as they were typed.
    folder, separator, _ = os.path.commonprefix(paths).rpartition(os.sep)  # noqa: RUF071
    return [group._replace(name=group.name.removeprefix(folder + separator)) for group in groups]


def _line(tally: Tally, group: Group) -> Line:
    return Line(group, [tally.rate(measure, group.members) for measure in tally.measures])


def _change(lines: Sequence[Line]) -> Change | None:
    """In the first measure, between the first and the last year that have enough units."""
    solid = [
        (line, line.rates[0].estimate)
        for line in lines
        if not line.group.leftover and line.rates[0].estimate and line.rates[0].units >= FEW_UNITS
    ]
    if len(solid) < 2:
        return None
    (first, before), (last, after) = solid[0], solid[-1]
    return Change(first, last, rates.difference(before, after))


def _as_shown(example: Example, group: str | None, sources: Container[str]) -> Example:
    return example._replace(
        id=_without_folder(str(example.id), sources),
        conversation=example.conversation and _without_folder(example.conversation, sources),
        facets={"group": [group] if group else [], **example.facets},
    )


def _without_folder(name: str, sources: Container[str]) -> str:
    """An id may begin with its file's path, and the page is for people on other machines."""
    ends = (colon.start() for colon in re.finditer(":", name))
    end = next((end for end in ends if name[:end] in sources), 0)
    return PurePath(name[:end]).name + name[end:]


def _options(examples: Mapping[str, Sequence[Example]]) -> dict[str, list[str]]:
    """For each filter, the values that some example has."""
    counts: dict[str, Counter[str]] = {}
    for example in (example for kept in examples.values() for example in kept):
        for facet, values in example.facets.items():
            counts.setdefault(facet, Counter()).update(set(values))
    return {
        facet: sorted(value for value, _ in commonest(found, _MAX_OPTIONS))
        for facet, found in counts.items()
        if found
    }
