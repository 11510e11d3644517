"""Factiva: a head around "512 words", the article, and "Document" with its number."""

import re
from collections.abc import Iterator

from ..record import Row, Table
from ..source import Source
from .exports import article, articles, is_date, news_format

_END = r"Document ([A-Za-z0-9]{20,30})"
_LENGTH = r"[\d,]+ words"
_TIME = re.compile(r"\d\d?:\d\d.{0,10}")
_NOTICE = re.compile(r"©|\([cC]\)|Copyright|All [Rr]ights [Rr]eserved")
# The outlet, its code, an edition, a page, the language and the notice.
_LINES_BELOW_DATE = 9


def read(source: Source) -> Iterator[Table]:
    yield Table(articles(source, re.compile(_END).fullmatch, _row))


def _row(lines: list[str]) -> Row | None:
    lines = [line for line in lines if line and not _TIME.fullmatch(line)]
    dated = next(
        (
            at
            for at in range(1, len(lines))
            if re.fullmatch(_LENGTH, lines[at - 1]) and is_date(lines[at])
        ),
        None,
    )
    if dated is None:
        return None
    number = re.fullmatch(_END, lines[-1])
    above, below = lines[: dated - 1], lines[dated + 1 : -1 if number else None]
    author = above.pop() if len(above) > 1 and above[-1].lower().startswith("by ") else None
    head = below[:_LINES_BELOW_DATE]
    notice = next((at for at, line in enumerate(head) if _NOTICE.search(line)), None)
    language = head.index("English") if "English" in head else 0
    return article(
        text=below[(language if notice is None else notice) + 1 :],
        headline=max(above[-3:], key=len, default=None),
        outlet=below[0] if below else None,
        date=lines[dated],
        author=author,
        number=number[1] if number else None,
    )


FORMAT = news_format(read, rf"^ ?{_END} ?$", rf"^ ?{_LENGTH} ?$")
