"""EndNote's tagged export."""

import re
from collections.abc import Iterator

from ..format import Format, opens_with
from ..record import Table
from ..source import Source
from .tagged import Tags, table_of

_TAGS = Tags(
    re.compile(r"%(\S)(?:\s|$)"),
    first="0",
    columns={
        "id": ("R", "M"),
        "abstract": ("X",),
        "year": ("D", "8"),
        "title": ("T",),
        "authors": ("A",),
        "venue": ("J", "B"),
        "keywords": ("K",),
        "type": ("0",),
    },
    lists=("A", "K"),
    line_lists=("K",),
)


def read(source: Source) -> Iterator[Table]:
    yield table_of(source, _TAGS)


FORMAT = Format(
    read=read, is_table=True, suffixes=(".enw",), opening=opens_with(r"\s*%0 [A-Z].*\n%\S ")
)
