"""The templates, and how numbers and names are written in them."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from ..plurals import counted
from .highlight import in_words


def percent(share: float) -> str:
    """To one decimal place, but never 0 for a few or 100 for nearly all."""
    if 0 < round(share, 9) < 0.0005:
        return "<0.1"
    return ">99.9" if 0.9995 <= round(share, 9) < 1 else f"{100 * share:.1f}"


TEMPLATES = Environment(
    loader=PackageLoader("anthro_spacy.report"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.filters.update(percent=percent, counted=counted, words=in_words, number="{:,}".format)
