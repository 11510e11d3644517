"""Web of Science's "plain text" export. Its tab-separated one is a delimited table."""

import re
from collections.abc import Iterator

from ..format import Format, opens_with
from ..record import Table
from ..source import Source
from .tagged import Tags, table_of

_TAGS = Tags(
    re.compile(r"([A-Z][A-Z0-9])(?:\s|$)"),
    first="PT",
    columns={
        "id": ("UT", "DI"),
        "abstract": ("AB",),
        "year": ("PY", "EA"),
        "title": ("TI",),
        "authors": ("AU",),
        "venue": ("SO",),
        "keywords": ("DE",),
        "type": ("DT", "PT"),
        "doi": ("DI",),
    },
    lists=("AU",),
    line_lists=("AU",),
    last="ER",
)


def read(source: Source) -> Iterator[Table]:
    yield table_of(source, _TAGS)


FORMAT = Format(
    read=read,
    is_table=True,
    opening=opens_with(r"\s*(?:FN .*\s+VR [\d.]+\s+)?PT [A-Z]\s*\n[A-Z]{2} "),
)
