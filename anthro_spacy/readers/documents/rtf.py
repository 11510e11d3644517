"""RTF, through striprtf."""

import re
from collections.abc import Iterator

from ...errors import AnthroError
from ..format import Format
from ..limits import MAX_DOCX_BYTES, MAX_NESTING, MAX_PARSE_CHARS, TOO_DEEP, TOO_LONG
from ..record import Record
from ..source import Source
from .prose import Paragraphs, Passage
from .text import add_unmarked

_PICTURE_DATA = re.compile(r"(?<![\w\\'])(?:[0-9a-fA-F]{64,}+\s*+)++")
_MARK = re.compile(r"\\([a-z]+)(-?\d+)? ?|\\'..|\\.|[{}]|[^\\{}]+", re.S)


def read(source: Source) -> Iterator[Record]:
    paragraphs = Paragraphs(source.name)
    for number, text in numbered_lines(source):
        add_unmarked(paragraphs, Passage(text, number))
        yield from paragraphs.finish()


def numbered_lines(source: Source) -> Iterator[tuple[int, str]]:
    return enumerate(source.once(_text).split("\n"), 1)


def _text(source: Source) -> str:
    striprtf = source.require("striprtf.striprtf", "striprtf")
    with source.seekable() as file:
        content = file.read(MAX_DOCX_BYTES + 1)
    markup = _PICTURE_DATA.sub("", content.decode("cp1252", "replace"))
    if len(content) > MAX_DOCX_BYTES or len(markup) > MAX_PARSE_CHARS:
        raise AnthroError(f"{source.name}: the document is {TOO_LONG}. Split it into parts.")
    markup = striprtf.remove_pict_groups(markup[markup.index("{") :])
    with source.parsing("RTF"):
        text: str = striprtf.rtf_to_text(_as_shown(source, markup), errors="replace")
    # RTF spells an emoji as two halves.
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").replace("\xad", "")


def _as_shown(source: Source, markup: str) -> str:
    """Left to itself, striprtf drops footnotes, and keeps deletions and the addresses of links."""
    body: list[str] = []
    notes: list[str] = []
    # For each open group: where its content goes, and whether its text is hidden.
    groups = [(body, False)]
    for mark in _MARK.finditer(markup):
        token, word = mark[0], mark[1]
        out, is_hidden = groups[-1]
        if token == "{":
            groups.append(groups[-1])
            if len(groups) > MAX_NESTING:
                raise AnthroError(f"{source.name}: its groups are {TOO_DEEP}.")
        elif token == "}":
            groups.pop()
            if len(groups) == 1:
                break
            if out is not groups[-1][0]:
                out = groups[-1][0]
                notes.append("}")
        elif word == "footnote":
            groups[-1], out, token = (notes, False), notes, r"\par{"
        elif word in ("deleted", "v", "plain"):
            groups[-1] = (out, word != "plain" and mark[2] != "0")
        elif word in ("cell", "nestcell", "line"):
            token = " " if word == "line" else r"\par "
        elif is_hidden and word != "par":
            continue
        out.append(token)
    else:
        source.report(None, "the file is cut short.", "unread_file")
    return "".join([*body, *notes, "}"]).replace("HYPERLINK", "LINK")


FORMAT = Format(
    read=read,
    suffixes=(".rtf",),
    magic=lambda source: re.match(rb"(?:\xef\xbb\xbf)?\s*\{\\rtf", source.head),
)
