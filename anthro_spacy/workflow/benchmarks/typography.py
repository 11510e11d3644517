"""How many real findings are lost when only the look of the text changes."""

from collections.abc import Callable, Sequence

import numpy as np
from spacy.language import Language

from ...schema import ANTHROPOMORPHIC
from .found import Mention, overlapping
from .intervals import with_interval
from .tables import Cell, Table

MOST_FINDINGS = 100
Parts = tuple[str, str, str]


def _everywhere(change: Callable[[str], str]) -> Callable[[str, str, str], Parts]:
    return lambda before, mention, after: (change(before), change(mention), change(after))


# Each takes the text before a mention, the mention, and the text after it.
CHANGES: dict[str, Callable[[str, str, str], Parts]] = {
    "a citation after the mention": lambda before, mention, after: (
        before,
        mention,
        f" [12]{after}",
    ),
    "bold": lambda before, mention, after: (f"{before}**", mention, f"**{after}"),
    "italics": lambda before, mention, after: (f"{before}_", mention, f"_{after}"),
    "Title Case": _everywhere(str.title),
    "capitals": _everywhere(str.upper),
    "no-break spaces": _everywhere(lambda text: text.replace(" ", "\xa0")),
    "double spaces": _everywhere(lambda text: text.replace(" ", "  ")),
}


def evaluate(nlp: Language, scored: Sequence[tuple[str, Sequence[Mention]]]) -> Table:
    findings = [
        (text[: m["start_char"]], m["text"], text[m["end_char"] :])
        for text, mentions in scored
        for m in mentions
        if m["label"] == ANTHROPOMORPHIC
    ]
    findings = findings[:: len(findings) // MOST_FINDINGS or 1][:MOST_FINDINGS]
    rows = [
        {"change": name, **_lost(nlp, [change(*parts) for parts in findings])}
        for name, change in CHANGES.items()
    ]
    return Table(
        "typography", "Real passages: the share of findings lost to a change of look", rows
    )


def _lost(nlp: Language, changed: Sequence[Parts]) -> dict[str, Cell]:
    docs = nlp.pipe("".join(parts) for parts in changed)
    found = [
        overlapping(doc._.anthro_score, len(before), len(before) + len(mention))
        for doc, (before, mention, _) in zip(docs, changed, strict=True)
    ]
    lost = np.array([not mention or mention["label"] != ANTHROPOMORPHIC for mention in found])
    return with_interval(lambda i: lost[i].mean(axis=0), [np.arange(len(lost))])
