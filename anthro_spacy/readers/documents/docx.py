"""Word documents, streamed through expat. python-docx would leave out tracked insertions."""

import re
import zipfile
from collections.abc import Iterator
from xml.parsers import expat

from ...errors import AnthroError
from ..format import Format
from ..limits import MAX_DOCX_BYTES, MAX_NESTING, MAX_PARSE_CHARS, TOO_DEEP, TOO_LONG
from ..record import Record
from ..source import HEAD_BYTES, Source
from .prose import Paragraphs, Passage
from .text import add_unmarked

BODY_PART = re.compile(r"word/document\d*\.xml")
NOTE_PARTS = ("word/footnotes.xml", "word/endnotes.xml")
# Deleted and moved-away text, the copy of a text box that is kept for old versions of Word, and
# the phonetic guide above a word.
SKIPPED = ("del", "moveFrom", "Fallback", "rPrChange", "rt")
# The ids of the built-in styles follow the language of Word.
_HEADING_STYLE = re.compile(r"(?:Heading|berschrift|Titre|T.?tulo|Titolo|Kop|Rubrik)\d|Title", re.I)
CHARACTERS = {"tab": " ", "br": " ", "cr": " ", "noBreakHyphen": "-"}


def read(source: Source) -> Iterator[Record]:
    paragraphs = Paragraphs(source.name)
    for number, (text, is_heading) in enumerate(_paragraphs(source), 1):
        add_unmarked(paragraphs, Passage(text.replace("\n", " "), number))
        paragraphs.end(is_heading)
        yield from paragraphs.take()


def numbered_lines(source: Source) -> Iterator[tuple[int, str]]:
    return enumerate((text for text, _ in _paragraphs(source)), 1)


def _paragraphs(source: Source) -> Iterator[tuple[str, bool]]:
    """Each paragraph's text, and whether it is a heading."""
    with source.seekable() as file, source.parsing("a Word document"):
        archive = zipfile.ZipFile(file)
        source.check_archive(archive, MAX_DOCX_BYTES)
        names = archive.namelist()
        for name in [*filter(BODY_PART.fullmatch, names), *filter(names.__contains__, NOTE_PARTS)]:
            part = _Part(source.name)
            with archive.open(name) as xml:
                while chunk := xml.read(8 * HEAD_BYTES):
                    yield from part.feed(chunk)
                yield from part.feed(b"")


class _Part:
    def __init__(self, name: str) -> None:
        self._name = name
        self._path: list[str] = []
        self._skipping = 0
        self._hidden_run = False
        # A text box puts paragraphs inside a paragraph.
        self._open: list[list[str]] = []
        self._size = 0
        self._headings: list[bool] = []
        self._done: list[tuple[str, bool]] = []
        self._parser = expat.ParserCreate(namespace_separator=" ")
        self._parser.buffer_text = True
        self._parser.StartElementHandler = self._start
        self._parser.EndElementHandler = self._end
        self._parser.CharacterDataHandler = self._characters
        self._parser.StartDoctypeDeclHandler = self._refuse_doctype

    def feed(self, chunk: bytes) -> list[tuple[str, bool]]:
        """The paragraphs that this chunk completes. An empty chunk ends the part."""
        self._parser.Parse(chunk, not chunk)
        done, self._done = self._done, []
        return done

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        namespace, _, tag = name.rpartition(" ")
        # Equations and drawings use some of the same tags, in namespaces of their own.
        tag = tag if "wordprocessingml" in namespace or tag == "Fallback" else ""
        self._path.append(tag)
        if len(self._path) > MAX_NESTING:
            raise AnthroError(f"{self._name}: its XML is {TOO_DEEP}.")
        self._skipping += tag in SKIPPED
        if self._skipping:
            return
        if tag == "p":
            self._open.append([])
            self._headings.append(False)
        elif tag in ("pStyle", "outlineLvl") and self._path[-3:-2] == ["p"]:
            value = "".join(attributes.values())
            is_level = tag == "outlineLvl" and value != "9"
            self._headings[-1] |= is_level or bool(_HEADING_STYLE.fullmatch(value))
        elif tag == "r":
            self._hidden_run = False
        elif tag == "vanish" and self._path[-3:-2] == ["r"]:
            self._hidden_run = not {"0", "false", "off"} & set(attributes.values())
        elif tag in CHARACTERS and self._path[-2:-1] == ["r"]:
            self._add(CHARACTERS[tag])

    def _end(self, name: str) -> None:
        tag = self._path.pop()
        if tag == "p" and not self._skipping:
            self._done.append(("".join(self._open.pop()), self._headings.pop()))
            self._size -= len(self._done[-1][0])
        self._skipping -= tag in SKIPPED

    def _characters(self, text: str) -> None:
        if self._path[-1] == "t" and not self._skipping:
            self._add(text)

    def _add(self, text: str) -> None:
        if self._open and not self._hidden_run:
            self._open[-1].append(text)
            self._size += len(text)
            if self._size > MAX_PARSE_CHARS:
                raise AnthroError(f"{self._name}: a paragraph is {TOO_LONG}.")

    def _refuse_doctype(self, *declaration: object) -> None:
        raise AnthroError(f"{self._name}: its XML has a DOCTYPE, which Word never writes.")


FORMAT = Format(
    read=read,
    suffixes=(".docx",),
    magic=lambda source: any(map(BODY_PART.fullmatch, source.archive_names)),
)
