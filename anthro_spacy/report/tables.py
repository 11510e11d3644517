"""The report's tables as plain rows, and as CSV and LaTeX."""

import re
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from ..runs.settings import METHODS
from ..statistics.effects import PERMUTATION, REGRESSION
from ..tables.formats import write_csv
from ..tables.report_files import MAKER
from ..tables.rows import Row, renamed
from .analysis import Analysis, Cell, Test
from .grouping import YEAR
from .tally import Breakdown, Tally, commonest

_RATE_COLUMNS = ("measure", "cases", "total", "estimate", "low", "high")
_TEST_COLUMNS = ("measure", "term", "odds_ratio", "low", "high", "p_value", "method")
_UNKNOWN = (None, None, None)
_LATEX = str.maketrans(
    {
        **{character: f"\\{character}" for character in "#$%&_{}"},
        **{character: f"{{{character}}}" for character in "[]*"},
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
    }
)
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


class Table(NamedTuple):
    name: str
    columns: list[str]
    rows: list[Row]

    def files(self) -> dict[str, bytes]:
        with TemporaryDirectory() as folder:
            write_csv(path := Path(folder, "table"), self.columns, self.rows)
            return {f"{self.name}.csv": path.read_bytes(), f"{self.name}.tex": self._latex()}

    def _latex(self) -> bytes:
        """A bare tabular, which needs no package and goes inside the paper's own table."""
        cells = [[row[name] for name in self.columns] for row in self.rows]
        has_text = ({type(row[name]) for row in self.rows} & {str} for name in self.columns)
        head, *body = (" & ".join(map(_latex_cell, row)) + r" \\" for row in [self.columns, *cells])
        layout = "".join("l" if found else "r" for found in has_text)
        lines = [f"% {MAKER}", rf"\begin{{tabular}}{{{layout}}}", r"\hline", head, r"\hline"]
        return "\n".join([*lines, *body, r"\hline", r"\end{tabular}", ""]).encode()


def drawable(text: str) -> str:
    """Without the characters that XML and TeX refuse."""
    return _CONTROL.sub(" ", text)


def rates_table(analysis: Analysis, measures: int | None = None) -> Table:
    """Of the first so many measures, or of all."""
    rows = []
    for name, measure in list(analysis.measures.items())[:measures]:
        rates = analysis.rates(measure)
        for cell in filter(rates.__contains__, analysis.cells):
            cases, total, _, estimate = rates[cell]
            values = name, cases, total, *(estimate or _UNKNOWN)
            rows.append(_groups(analysis, cell) | dict(zip(_RATE_COLUMNS, values, strict=True)))
    return Table("rates", [*_groups(analysis, analysis.overall), *_RATE_COLUMNS], rows)


def tests_table(analysis: Analysis) -> Table:
    rows = []
    for test in analysis.tests:
        term = test.grouping.name + ("" if test.group is None else f"={test.group}")
        figures = *(test.effect.odds_ratio or _UNKNOWN), test.effect.p_value
        values = test.measure.name, term, *figures, "; ".join(_method(test))
        rows.append(dict(zip(_TEST_COLUMNS, values, strict=True)))
    return Table("tests", list(_TEST_COLUMNS), rows)


def published_table(analysis: Analysis) -> Table:
    """The mean of each published score that the results hold."""
    means = {method: analysis.means(method, f"{method}_scored") for method in METHODS}
    rows = [
        _groups(analysis, cell) | {"method": method, "mean": float(found[cell])}
        for method, found in means.items()
        for cell in analysis.cells
        if cell in found
    ]
    return Table("published", [*_groups(analysis, analysis.overall), "method", "mean"], rows)


def breakdown_table(tally: Tally, breakdown: Breakdown) -> Table:
    name, _, facet, among, limit = breakdown
    total = tally.passing(among).sum()
    stances = ("negated", "quoted") if "label" in among else ()
    apart = {stance: tally.breakdown(facet, {**among, "stance": stance}) for stance in stances}
    rows = [
        {facet: value, "count": count, "share": float(count / total)}
        | {stance: counts[value] for stance, counts in apart.items()}
        for value, count in commonest(tally.breakdown(facet, among), limit)
    ]
    return Table(name, [facet, "count", "share", *stances], rows)


def _groups(analysis: Analysis, cell: Cell) -> Row:
    found: dict[str, Any] = {
        grouping.name: int(label) if grouping.yearly and label and label.isdecimal() else label
        for grouping, label in zip(analysis.groupings, analysis.labels(cell), strict=True)
    }
    return renamed(found, (*_RATE_COLUMNS, "method", "mean")) or {YEAR: None}


def _method(test: Test) -> Iterator[str]:
    yield test.effect.method
    if test.effect.method == PERMUTATION and test.effect.odds_ratio:
        yield f"odds ratio by {REGRESSION}"
    if test.group is not None:
        yield f"against {test.grouping.labels[test.grouping.reference]}"
    if test.adjusted_for:
        yield f"adjusted for {' and '.join(test.adjusted_for)}"
    if test.measure.filters is None:
        yield "on the readers' answers alone"


def _latex_cell(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.3f}" if abs(value) >= 0.001 or not value else r"$<$0.001"
    return "" if value is None else drawable(str(value)).translate(_LATEX)
