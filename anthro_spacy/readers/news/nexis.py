"""Nexis Uni: a head, "Body", the article, some notes on it, and "End of Document"."""

import re
from collections.abc import Iterator

from ..record import Row, Table
from ..source import Source
from .exports import article, articles, is_date, news_format

_END = "End of Document"
_HEAD_FIELD = re.compile(r"(Section|Length|Byline|Dateline|Highlight|Author|Anchors|Guests): ?(.*)")
_TAIL_FIELD = re.compile(
    r"(?:Load-Date|Language|Publication-Type|Document-Type|Journal Code|Subject|Industry|Company"
    r"|Organization|Person|Geographic|Ticker|Transcript|Acc-No|Correction-Date): ?.*"
)
_TAIL_HEADINGS = ("Graphic", "Classification", "Link to PDF file")
# The last lines of a cover page, which may run into the first article.
_COVER = re.compile(
    r"(?:Job Number|Client/Matter|Search Terms|Search Type|Narrowed by):|Documents? \("
)


def read(source: Source) -> Iterator[Table]:
    yield Table(articles(source, lambda line: line == _END, _row))


def _row(lines: list[str]) -> Row | None:
    lines = [line for line in lines if line and line != _END]
    fields = [at for at, line in enumerate(lines) if _HEAD_FIELD.fullmatch(line)]
    if "Body" in lines:
        body = lines.index("Body")
    elif fields:
        body = next(at for at in fields if at + 1 not in fields)
    else:
        is_prose = any(len(line) > 200 for line in lines)
        return article(text=lines, headline=None, outlet=None, date=None) if is_prose else None
    head = lines[: min([body, *fields])]
    values = {
        found[1]: found[2] for found in map(_HEAD_FIELD.fullmatch, lines[: body + 1]) if found
    }
    # From the end, as a headline may hold a date.
    dated = next((at for at in reversed(range(len(head))) if is_date(head[at])), None)
    above = head[: 2 if dated is None else dated]
    has_cover = any(map(_COVER.match, above)) or len(above) > 4
    return article(
        text=_without_tail(lines[body + 1 :]),
        headline=" ".join(above[-2:-1] if has_cover else above[:-1] or above) or None,
        outlet=above[-1] if len(above) > 1 else None,
        date=None if dated is None else head[dated],
        author=values.get("Byline"),
        section=values.get("Section"),
    )


def _without_tail(lines: list[str]) -> list[str]:
    """An article may have a line that starts "Subject:" too, so only the closing run is cut."""
    for at, line in enumerate(lines):
        # A heading within the article has the rest of the article below it.
        is_heading = line in _TAIL_HEADINGS and (
            line == "Graphic" or all(map(_TAIL_FIELD.fullmatch, lines[at + 1 : at + 2]))
        )
        if is_heading or line.startswith("Load-Date:"):
            lines = lines[:at]
            break
    while lines and _TAIL_FIELD.fullmatch(lines[-1]):
        lines = lines[:-1]
    return lines


FORMAT = news_format(
    read, rf"^ ?(?:{_END} ?$|Load-Date:)", r"^ ?Body ?$", r"^ ?(?:Length:|Load-Date:|Copyright )"
)
