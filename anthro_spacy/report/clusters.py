"""Which records belong together, and so are no independent evidence."""

import re
from collections.abc import Hashable

from ..tables.rows import Row

RECORD, DOCUMENT, CONVERSATION = "record", "document", "conversation"
_PROSE = re.compile(
    r"(?i)\.(?:adoc|asciidoc|docx|x?html?|ipynb|markdown|[qr]?mdx?|pdf|rst|rtf|te?xt?)$"
)
_DOCUMENT_COLUMNS = ("document", "document_id", "doc", "doc_id")


def cluster_of(about: Row) -> tuple[str, Hashable]:
    """What the record is a part of, and a key for that. Rows that share an id are one record."""
    source = about["source"]
    if (conversation := about.get("conversation")) is not None:
        return CONVERSATION, (source, conversation)
    for column in _DOCUMENT_COLUMNS:
        if (document := about.get(column)) is not None:
            return DOCUMENT, (source, document)
    is_numbered = str(about["id"]).startswith(f"{source}:")
    # The articles of a news export lie in one document too, but they are dated.
    if is_numbered and about["year"] is None and _PROSE.search(source):
        return DOCUMENT, source
    return RECORD, (source, about["id"], about["year"])
