"""Draw each chart once, a journal's column wide. Lines differ in shape, so grey will do."""

import math
import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from io import BytesIO
from textwrap import fill
from typing import Any, NamedTuple

import numpy as np
from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ..statistics.rates import Rate
from ..tables.report_files import MAKER
from .tables import drawable
from .verdicts import FEW_CLUSTERS

COLUMN_INCHES = 3.3
MAX_LINES, MAX_DOTS = 24, 30
TONES = {"warm": "#b5401a", "gold": "#856400", "cool": "#22629a", "grey": "#4a5461"}
_COLOURS = ("#b5401a", "#22629a", "#1c2127", "#2f8a6b", "#a67c00", "#8b4a9c")
_MARKERS = "os^DvP"
_DASHES = ("-", "--", ":", "-.")
_LONGEST_NAME, _NAME_LINE = 44, 24
_STYLE = {
    "font.size": 8,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "#e3e5e9",
    "legend.frameon": False,
    # Users' names are text, whatever dollar signs they hold.
    "text.parse_math": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "anthro",
    "pdf.fonttype": 42,
}
# Without dates, so that the same figures give the same bytes.
_METADATA: dict[str, dict[str, Any]] = {
    "svg": {"Creator": MAKER, "Date": None},
    "pdf": {"Creator": MAKER, "CreationDate": None},
    "png": {"Software": MAKER},
}
_NOT_FOR_A_PAGE = re.compile(r'\A.*?(?=<svg )|<metadata>.*?</metadata>|(?<=<g) id="[^"]*"', re.S)


class Chart(NamedTuple):
    name: str
    images: dict[str, bytes]

    def files(self) -> dict[str, bytes]:
        return {f"{self.name}.{kind}": image for kind, image in self.images.items()}

    def inline(self) -> str:
        return _NOT_FOR_A_PAGE.sub("", self.images["svg"].decode())


def year_chart(
    name: str, axis: str, lines: Sequence[tuple[str, dict[int, Rate]]], tone: str
) -> Chart:
    """Each line is a name, which is empty if it is the only one, and a rate for some years.

    More lines than can be told apart go into several panels.
    """
    years = [year for _, rates in lines for year in rates]
    panels = np.array_split(np.arange(len(lines)), math.ceil(len(lines) / len(_COLOURS)))
    is_named = bool(lines[0][0])
    inches = 0.6 + 1.5 * len(panels) + 0.13 * len(lines) * is_named
    with _drawing(name, inches) as (figure, chart):
        grid = figure.subplots(len(panels), sharex=True, sharey=True, squeeze=False)
        for axes, numbers in zip(grid.flat, panels, strict=True):
            _draw_lines(axes, [lines[number] for number in numbers], tone)
            axes.set_ylabel(fill(axis, 24))
            axes.grid(axis="y")
        axes.set(xlabel="Year", xlim=(min(years) - 0.6, max(years) + 0.6))
        axes.set_ylim(bottom=0)
        axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, min_n_ticks=1))
        axes.xaxis.set_major_formatter("{x:.0f}")
        axes.yaxis.set_major_formatter(_as_percent)
    return chart


def _draw_lines(axes: Axes, lines: Sequence[tuple[str, dict[int, Rate]]], tone: str) -> None:
    handles = []
    for number, (label, rates) in enumerate(lines):
        colour, marker = _COLOURS[number] if label else TONES[tone], _MARKERS[number]
        # Apart a little, so that one line's intervals do not hide another's.
        x = np.array(list(rates)) + (number - (len(lines) - 1) / 2) * 0.09
        y, errors, faces = _points(list(rates.values()), colour)
        dashes = _DASHES[number % len(_DASHES)]
        handles += axes.plot(x, y, color=colour, ls=dashes, lw=1, marker=marker, ms=3.5)
        axes.errorbar(x, y, errors, fmt="none", color=colour, lw=0.7, alpha=0.7)
        axes.scatter(x, y, 14, faces, marker=marker, edgecolors=colour, lw=0.8, zorder=3)
    if lines[0][0]:
        names = [_name(label, 30) for label, _ in lines]
        columns = 3 if (longest := max(map(len, names))) < 7 else 2 if longest < 15 else 1
        place: dict[str, Any] = {
            "loc": "lower left",
            "bbox_to_anchor": (0, 1),
            "borderaxespad": 0,
            "borderpad": 0.2,
        }
        axes.legend(handles, names, ncols=columns, handlelength=2.6, columnspacing=1, **place)


def dot_chart(name: str, axis: str, rows: Sequence[tuple[str, Rate]], tone: str) -> Chart:
    """Each row is a name and a rate that has an estimate."""
    names = [_name(label, _NAME_LINE) for label, _ in rows]
    row_inches = 0.29 if any("\n" in label for label in names) else 0.19
    with _drawing(name, 0.8 + row_inches * len(rows)) as (figure, chart):
        axes = figure.subplots()
        y = range(len(rows))
        x, errors, faces = _points([rate for _, rate in rows], TONES[tone])
        axes.errorbar(x, y, xerr=errors, fmt="none", color=TONES[tone], lw=0.9)
        axes.scatter(x, y, 16, faces, edgecolors=TONES[tone], lw=0.8, zorder=3, clip_on=False)
        axes.set_yticks(y, names)
        axes.set(xlabel=fill(axis, 28), ylim=(len(rows) - 0.5, -0.5))
        axes.set_xlim(left=0)
        axes.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
        axes.xaxis.set_major_formatter(_as_percent)
        axes.grid(axis="x")
    return chart


def _points(rates: Sequence[Rate], colour: str) -> tuple[np.ndarray, np.ndarray, list[str]]:
    """The values, how far each interval reaches either way, and white for a rate from few."""
    values, lows, highs = np.array([rate.estimate for rate in rates]).T
    faces = [colour if rate.clusters >= FEW_CLUSTERS else "white" for rate in rates]
    return values, np.abs([values - lows, highs - values]), faces


def _as_percent(share: float, _: object) -> str:
    return f"{100 * share:g}%"


def _name(label: str, width: int) -> str:
    return fill(drawable(label)[: 2 * _LONGEST_NAME], width, max_lines=2, placeholder="…")


@contextmanager
def _drawing(name: str, inches: float) -> Iterator[tuple[Figure, Chart]]:
    """The chart has its images once the block ends."""
    with style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        figure = Figure((COLUMN_INCHES, inches), layout="constrained")
        chart = Chart(name, {})
        yield figure, chart
        for kind, metadata in _METADATA.items():
            figure.savefig(image := BytesIO(), format=kind, dpi=300, metadata=metadata)
            chart.images[kind] = image.getvalue()
            # Laying out takes half the time, and once is enough.
            figure.set_layout_engine(None)
