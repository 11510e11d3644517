"""LexisNexis before Nexis Uni: "1 of 200 DOCUMENTS", then blocks with fields in capitals."""

import re
from collections.abc import Iterator
from itertools import groupby

from ..record import Row, Table
from ..source import Source
from .exports import article, articles, is_date, news_format

_START = r"(?:FOCUS - )?\d+ of \d+ DOCUMENTS?"
_HEAD_FIELD = re.compile(r"(BYLINE|SECTION|LENGTH|DATELINE|HIGHLIGHT|HEADLINE|SOURCE|BODY): ?(.*)")
_TAIL = re.compile(r"(?:LOAD-DATE|LANGUAGE|GRAPHIC|PUBLICATION-TYPE|DOCUMENT-TYPE|URL|SUBJECT):")


def read(source: Source) -> Iterator[Table]:
    yield Table(articles(source, re.compile(_START).fullmatch, _row))


def _row(lines: list[str]) -> Row | None:
    lines = [line for line in lines if not re.fullmatch(_START, line)]
    # Text files wrap their lines and leave one empty between blocks.
    is_wrapped = "" in lines and max(map(len, lines)) <= 100
    blocks = [" ".join(block) for is_text, block in groupby(lines, bool) if is_text]
    blocks = blocks if is_wrapped else list(filter(None, lines))
    fields = {at: found for at, block in enumerate(blocks) if (found := _HEAD_FIELD.match(block))}
    if not fields:
        return None
    last = next(at for at in fields if at + 1 not in fields)
    head, values = blocks[: min(fields)], {found[1]: found[2] for found in fields.values()}
    dated = next((at for at, block in enumerate(head) if is_date(block[:60])), None)
    end = next((at for at in range(last, len(blocks)) if _TAIL.match(blocks[at])), len(blocks))
    return article(
        text=[values.get("BODY", ""), *blocks[last + 1 : end]],
        headline=values.get("HEADLINE") or (head[-1] if dated != len(head) - 1 and head else None),
        outlet=head[dated - 1] if dated else None,
        date=None if dated is None else head[dated],
        author=values.get("BYLINE"),
        section=values.get("SECTION"),
    )


FORMAT = news_format(read, rf"^ ?{_START} ?$", r"^ ?LENGTH: ")
