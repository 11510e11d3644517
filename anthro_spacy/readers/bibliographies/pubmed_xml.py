"""PubMed's XML, from efetch and the yearly baseline, one article at a time."""

import re
from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import Element, ParseError, XMLPullParser

from ...errors import AnthroError
from ..format import Format, opens_with
from ..limits import MAX_NESTING, MAX_PARSE_CHARS, TOO_DEEP, TOO_LONG
from ..record import Row, Rows, Table
from ..source import HEAD_BYTES, Source

_ARTICLES = ("PubmedArticle", "PubmedBookArticle")
# Files that were fetched in batches and joined have a prolog at each seam.
_PROLOG = re.compile(r"<\?xml[^<>]*>|<!DOCTYPE[^<>\[]*>")
# Each column comes from the first of its paths that the article has.
_COLUMNS = {
    "id": ("*/PMID",),
    "year": (".//PubDate/Year", ".//PubDate/MedlineDate", ".//ArticleDate/Year"),
    "title": (".//ArticleTitle", ".//BookTitle"),
    "venue": (".//Journal/Title", ".//BookTitle"),
    "doi": ("*/ArticleIdList/ArticleId[@IdType='doi']", ".//ELocationID[@EIdType='doi']"),
}
_LISTS = {
    "authors": ".//AuthorList/Author/LastName",
    "keywords": ".//Keyword",
    "type": ".//PublicationType",
}
_ABSTRACTS = (".//Abstract/AbstractText", ".//OtherAbstract[@Language='eng']/AbstractText")


def read(source: Source) -> Iterator[Table]:
    yield Table(_rows(source))


def _rows(source: Source) -> Rows:
    # Inside a root of our own no DOCTYPE is allowed, so no entity can be declared.
    parser: Any = XMLPullParser(("start", "end"))
    parser.feed("<file>")
    opened: list[Element] = []
    text, line, start, size = source.text(), 1, 1, 0
    try:
        while chunk := text.readline(HEAD_BYTES):
            parser.feed(_PROLOG.sub("", chunk))
            size += len(chunk)
            for event, element in parser.read_events():
                if event == "start":
                    opened.append(element)
                    start = line if element.tag in _ARTICLES else start
                    if len(opened) > MAX_NESTING:
                        raise AnthroError(f"{source.name}:{line}: its XML is {TOO_DEEP}.")
                elif opened.pop().tag in (*_ARTICLES, "DeleteCitation"):
                    if element.tag in _ARTICLES:
                        yield start, _row(element)
                    opened[-1].remove(element)
                    size = 0
            if size > MAX_PARSE_CHARS:
                raise AnthroError(f"{source.name}:{start}: the article is {TOO_LONG}.")
            line += chunk.endswith("\n")
        parser.feed("</file>")
        parser.close()
    except ParseError as error:
        cause = str(error).partition(":")[0]
        source.report(line, f"the XML is damaged or cut short here ({cause}).", "unread_file")


def _row(article: Element) -> Row:
    def texts(*paths: str) -> list[str]:
        """The words of the elements at the first path that has any."""
        for path in paths:
            found = [" ".join("".join(each.itertext()).split()) for each in article.iterfind(path)]
            if any(found):
                return found
        return []

    return {
        "abstract": " ".join(texts(*_ABSTRACTS)),
        **{name: next(iter(texts(*paths)), None) for name, paths in _COLUMNS.items()},
        **{name: "; ".join(texts(path)) for name, path in _LISTS.items()},
    }


FORMAT = Format(
    read=read,
    is_table=True,
    suffixes=(".xml",),
    opening=opens_with(r"(?:\s|<[?!][^>]*>|\]>)*+<Pubmed(?:Book)?Article(?:Set)?[\s>]"),
)
