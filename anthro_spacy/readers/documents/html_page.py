"""HTML, through the standard library's parser."""

# Word lists read better as one string.
# ruff: noqa: SIM905

import html
import re
from collections import Counter
from collections.abc import Iterator
from html.parser import HTMLParser

from ..format import Format, opens_with
from ..record import Record
from ..source import Source
from .prose import Paragraphs, Passage

_SUFFIXES = (".html", ".htm", ".xhtml")
_OPENING = re.compile(r"(?:\s|<\?xml[^>]*>|<!--.*?-->)*+<(?:!doctype html|html)", re.I | re.S)
_NOT_PROSE = frozenset(
    "script style nav title template noscript svg math pre textarea select button iframe".split()
)
_BLOCKS = frozenset(
    "address article aside blockquote body caption center dd details dialog div dl dt fieldset "
    "figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr legend li main nav ol p pre "
    "section summary table td th tr ul".split()
)
_VOID = frozenset("area base br col embed hr img input link meta source track wbr".split())
TAGS = _NOT_PROSE | _BLOCKS | _VOID | frozenset("html head a b i em strong span font".split())
_CLOSED_BY_SIBLING = frozenset("p li dd dt td th tr".split())
_ENTITY = re.compile(r"&#0*(?P<number>\d{1,8})\d*;?|&#?\w{1,32};?")
# Python refuses to convert a number of thousands of digits.
_LONG_NUMBER = re.compile(r"&#(?=\d{9})")
_DISPLAY_NONE = re.compile(r"display:\s*none", re.I)


def read(source: Source) -> Iterator[Record]:
    paragraphs = Paragraphs(source.name)
    if line := add_html(paragraphs, Passage(source.document())):
        source.report(line, "a tag or comment here is never closed, so the rest is not read.")
    yield from paragraphs.finish()


def add_html(paragraphs: Paragraphs, passage: Passage) -> int | None:
    """Add the prose of some HTML. Returns the line of any markup that swallows the rest."""
    parser = _ProseParser(paragraphs, passage)
    # The last tag flushes the text before it: `close` takes quadratic time on unclosed markup.
    # Browsers read "<![" as a comment, where this parser would raise.
    parser.feed(_LONG_NUMBER.sub("&_", passage.text.replace("<![", "<!_")) + "<wbr>")
    stopped = parser.source_offset()
    return passage.position(stopped)[0] if stopped < len(passage.text) else None


class _ProseParser(HTMLParser):
    def __init__(self, paragraphs: Paragraphs, passage: Passage) -> None:
        super().__init__()
        self._paragraphs = paragraphs
        self._passage = passage
        # Open elements, each with whether it or an element around it hides its text.
        self._open: list[tuple[str, bool]] = []
        self._open_count: Counter[str] = Counter()

    def source_offset(self) -> int:
        line, column = self.getpos()
        return self._passage.line_starts[line - 1] + column

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in _CLOSED_BY_SIBLING and self._open and self._open[-1][0] == tag:
            self.handle_endtag(tag)
        self._separate(tag)
        if tag not in _VOID:
            self._open.append((tag, self._is_hidden() or _hides(tag, dict(attrs))))
            self._open_count[tag] += 1

    def handle_endtag(self, tag: str) -> None:
        while self._open_count[tag]:
            closed, _ = self._open.pop()
            self._open_count[closed] -= 1
            if closed == tag:
                break
        self._separate(tag, is_heading=tag in ("h1", "h2", "h3", "h4", "h5", "h6"))

    def handle_data(self, data: str) -> None:
        if self._is_hidden():
            return
        # `data` has its entities decoded already, so it is taken from the source instead.
        text, start = self._passage.text, self.source_offset()
        end = start + 1 if text.startswith("<", start) else text.find("<", start)
        end = len(text) if end < 0 else min(end, len(text))
        for entity in _ENTITY.finditer(text, start, end):
            self._paragraphs.copy(self._passage, start, entity.start())
            reference = f"&#{entity['number']};" if entity["number"] else entity[0]
            decoded = html.unescape(reference).replace("\xad", "")
            self._paragraphs.insert(decoded, self._passage, entity.start())
            start = entity.end()
        self._paragraphs.copy(self._passage, start, end)

    def handle_comment(self, data: str) -> None:
        start = self.source_offset()
        self._paragraphs.comment(self._passage, start, start + len(f"<!--{data}-->"))

    def _is_hidden(self) -> bool:
        return bool(self._open) and self._open[-1][1]

    def _separate(self, tag: str, is_heading: bool = False) -> None:
        if tag in _BLOCKS:
            self._paragraphs.end(is_heading)
        elif tag == "br":
            self._paragraphs.space()


def _hides(tag: str, attributes: dict[str, str | None]) -> bool:
    return (
        tag in _NOT_PROSE
        or "hidden" in attributes
        or attributes.get("role") == "navigation"
        or bool(_DISPLAY_NONE.search(attributes.get("style") or ""))
    )


FORMAT = Format(
    read=read,
    suffixes=_SUFFIXES,
    opening=lambda source: source.suffix in _SUFFIXES or _OPENING.match(source.opening),
    sign=opens_with(r"(?i)\s*<(?:head|body|meta|div|p|article|section|main|h1)[\s>]"),
)
