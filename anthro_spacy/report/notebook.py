"""Highlight what the pipeline found in a Doc, in the manner of displaCy."""

from collections.abc import Iterable
from typing import Any

from spacy.tokens import Doc
from spacy.util import is_in_jupyter

from ..errors import AnthroError
from .highlight import mention_marks, runs, signal_marks
from .templating import TEMPLATES

STYLES = ("all", "mentions", "chat")


def render(
    docs: Doc | Iterable[Doc], style: str = "all", *, jupyter: bool | None = None
) -> str | None:
    """Display the highlighted text in a notebook. Elsewhere, return it as HTML.

    `style` is "mentions" for mentions and cues, "chat" for a turn's signals and label, or "all"
    for mentions, cues and signals. `jupyter` overrides the detection of a notebook.
    """
    if style not in STYLES:
        raise AnthroError(f"No style is named '{style}'. Use one of {', '.join(STYLES)}.")
    given = docs if isinstance(docs, Iterable) and not isinstance(docs, Doc | str) else [docs]
    shown = [_highlighted(doc, style) for doc in given]
    html = TEMPLATES.get_template("notebook.html").render(docs=shown)
    if not (is_in_jupyter() if jupyter is None else jupyter):
        return html
    from IPython.display import HTML, display

    display(HTML(html))
    return None


def _highlighted(doc: object, style: str) -> dict[str, Any]:
    if not isinstance(doc, Doc):
        raise AnthroError(f"render takes a Doc, not a {type(doc).__name__}: use render(nlp(text)).")
    if len(doc) and doc._.anthro_version is None:
        raise AnthroError("This Doc holds no results. Pass its text through en_anthro first.")
    mentions = [] if style == "chat" else doc._.anthro_score
    turn = None if style == "mentions" else doc._.humanness
    marks = [mark for mention in mentions for mark in mention_marks(mention)]
    marks += signal_marks(turn["signals"] if turn else ())
    return {
        "runs": runs(doc.text, marks),
        "turn": turn if style == "chat" else None,
        "untagged": dict.fromkeys(mark.hint for mark in marks if mark.hint and not mark.tag),
    }
