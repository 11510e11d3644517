"""The templates, and how numbers and names are written in them."""

from base64 import b64encode
from typing import TYPE_CHECKING

from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape

from ..plurals import counted
from ..runs.settings import Settings
from .highlight import in_words

if TYPE_CHECKING:
    from ..statistics.rates import Rate


def percent(share: float) -> str:
    """To one decimal place, but never 0 for a few or 100 for nearly all."""
    if 0 < round(share, 9) < 0.0005:
        return "<0.1"
    return ">99.9" if 0.9995 <= round(share, 9) < 1 else f"{100 * share:.1f}"


def share(rate: "Rate") -> str:
    return f"{percent(rate.estimate.value)}%" if rate.estimate else "–"


def interval(rate: "Rate") -> str:
    return "–".join(map(percent, rate.estimate[1:])) if rate.estimate else ""


def stated(rate: "Rate") -> str:
    return f"{share(rate)} (95% interval {interval(rate)})" if rate.estimate else "unknown"


def ratio(value: float) -> str:
    return (
        f"{value:.2f}"
        if 0.1 <= value < 100
        else f"{value:,.0f}"
        if 100 <= value < 1e6
        else f"{value:.2g}"
    )


def p_value(value: float) -> str:
    return "p < 0.001" if value < 0.001 else f"p = {value:.{3 if value < 0.1 else 2}f}"


def subject_of(settings: Settings) -> str:
    """What the mentions are of."""
    return " or ".join(f"“{term}”" for term in settings.terms) if settings.only_terms else "AI"


TEMPLATES = Environment(
    loader=PackageLoader("anthro_spacy.report"),
    autoescape=select_autoescape(),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.filters.update(
    percent=percent,
    ratio=ratio,
    p_value=p_value,
    counted=counted,
    words=in_words,
    # Where readers disagree, a count of their answers is no whole number.
    number=lambda count: f"{round(count, 1):,}".removesuffix(".0"),
    base64=lambda data: b64encode(data).decode(),
)
TEMPLATES.globals.update(share=share, interval=interval, stated=stated)
