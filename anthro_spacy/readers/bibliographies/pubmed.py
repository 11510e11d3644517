"""PubMed's own format, also known as MEDLINE and .nbib."""

import re
from collections.abc import Iterator

from ..format import Format, opens_with
from ..record import Broken, Row, Table
from ..source import Source
from .tagged import Tags, table_of

_TAGS = Tags(
    re.compile(r"([A-Z][A-Z0-9]{1,3}) {0,2}-(?:\s|$)"),
    first="PMID",
    columns={
        "id": ("PMID",),
        "abstract": ("AB",),
        "year": ("DP",),
        "title": ("TI", "BTI"),
        "authors": ("AU",),
        "venue": ("JT", "TA"),
        "keywords": ("OT",),
        "type": ("PT",),
        "doi": ("AID", "LID"),
    },
    lists=("AU", "OT", "PT"),
)


def read(source: Source) -> Iterator[Table]:
    yield Table((line, _with_doi(row)) for line, row in table_of(source, _TAGS).rows)


def _with_doi(row: Row | Broken) -> Row | Broken:
    """The DOI stands among an article's other identifiers."""
    if isinstance(row, Broken):
        return row
    doi = re.search(r"(?<!\S)(\S+) \[doi\]", row["doi"] or "")
    return {**row, "doi": doi and doi[1]}


FORMAT = Format(read=read, is_table=True, suffixes=(".nbib",), opening=opens_with(r"\s*PMID- ?\d"))
