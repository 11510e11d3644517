"""ProQuest: labelled fields between lines of underscores or numbered headings."""

import re
from collections.abc import Iterator

from ..record import Row, Table
from ..source import Source
from .exports import article, articles, news_format

_RULE = r"(?:_{50,}|Document \d+ of \d+)"
_FIELD = re.compile(
    r"(Abstract(?: \(\w+\))?|Full text|Links|Author|Title|Subject|Location|People|Section|Credit"
    r"|Company / organization|Business indexing term|Identifier / keyword|Classification|Volume"
    r"|Issue|Pages|First page|Number of pages|Publisher|Year|ISSN|e-ISSN|CODEN|DOI"
    r"|Database|Copyright"
    r"|Publication (?:info|title|year|date|subject)|(?:Place|Country|Language) of publication"
    r"|Source type|Document (?:type|URL|feature)|ProQuest document ID|Last updated|Dateline"
    r"|Accession number|Product name|URL|Narrow subject|Broad subject): ?(.*)",
    re.I,
)
_UNAVAILABLE = re.compile(r"(?:None|Not) available\.?", re.I)


def read(source: Source) -> Iterator[Table]:
    yield Table(articles(source, re.compile(_RULE).fullmatch, _row))


def _row(lines: list[str]) -> Row | None:
    lines = [line for line in lines if not re.fullmatch(_RULE, line)]
    fields = _fields(lines)
    if not fields.keys() & {"full text", "abstract", "publication info", "proquest document id"}:
        return None
    first = {name: values[0] for name, values in fields.items()}
    info = first.get("publication info", "")
    texts = [list(filter(None, fields.get(name, []))) for name in ("full text", "abstract")]
    dates = re.findall(r"(?:\d{1,2} )?(?:[A-Z][a-z]+ )?(?:\d{1,2}, )?(?:19|20)\d\d(?=[):.])", info)
    headline = next(filter(None, lines), None)
    return article(
        text=next((text for text in texts if text and not _UNAVAILABLE.fullmatch(text[0])), []),
        headline=first.get("title") or headline,
        outlet=first.get("publication title") or re.split(r" ;|\. | \[", info)[0],
        date=first.get("publication date") or first.get("publication year") or "".join(dates[:1]),
        author=first.get("author"),
        section=first.get("section"),
        number=first.get("proquest document id"),
    )


def _fields(lines: list[str]) -> dict[str, list[str]]:
    """An article's own line may start "Location:" too. A field follows a gap, and comes once."""
    labelled = {at: found for at, line in enumerate(lines) if (found := _FIELD.fullmatch(line))}
    after_gap = {at: found for at, found in labelled.items() if not at or not lines[at - 1]}
    if 2 * len(after_gap) > len(labelled):
        labelled = after_gap
    last = {found[1].lower().partition(" (")[0]: at for at, found in labelled.items()}
    starts = sorted(labelled.keys() & {*last.values(), *range(last.get("full text", 0))})
    return {
        labelled[start][1].lower().partition(" (")[0]: [labelled[start][2], *lines[start + 1 : end]]
        for start, end in zip(starts, [*starts[1:], len(lines)], strict=False)
    }


FORMAT = news_format(read, rf"^ ?{_RULE} ?$", r"^ ?(?:ProQuest document ID|Publication info): ")
