"""LaTeX documents: the prose of the body, and of the files that it includes."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ...errors import AnthroError
from ..format import Format, holds
from ..record import Record
from ..source import HEAD_BYTES, STDIN, Source, open_source
from .latex_markup import Definitions, Kind, Scanner
from .prose import Paragraphs, Passage

_SUFFIXES = (".tex", ".ltx")
_BODY = re.compile(r"^[^%\n]*?(\\begin ?\{document\})", re.M)
_CLASS = re.compile(rb"^[ \t]*\\documentclass(?:\[[^\]]*\])?\s*\{(?!subfiles)", re.M)
# Drawings and bibliographies.
_NO_PROSE = (".pgf", ".tikz", ".pdf_tex", ".pdf_t", ".eps_tex", ".bbl", ".sty")
# How many folders above a chapter its document may be.
_LEVELS_UP = 3


def read(source: Source) -> Iterator[Record]:
    source.require("pylatexenc", "pylatexenc")
    folder = None if source.name == STDIN else _document_folder(Path(source.name))
    return _records(source, folder, Definitions({}, {}), None, in_preamble=False)


def is_fragment(path: str) -> bool:
    """Whether this is a LaTeX file that is no document by itself."""
    return path.lower().endswith(_SUFFIXES) and not _CLASS.search(_start_of(Path(path)))


def _start_of(path: Path) -> bytes:
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return file.read(HEAD_BYTES).removeprefix(b"\xef\xbb\xbf")
    return b""


def _document_folder(path: Path) -> Path:
    """Where LaTeX runs. A chapter names its files from its document's folder, not its own."""
    if is_fragment(str(path)):
        for levels, below in enumerate(path.absolute().parents[:_LEVELS_UP], 1):
            folder = Path(os.path.normpath(path.parent.joinpath(*[os.pardir] * levels)))
            reference = os.fsencode(f"{below.name}/")
            starts = map(_start_of, folder.glob("*.tex"))
            if any(reference in start and _CLASS.search(start) for start in starts):
                return folder
    return path.parent


def _records(
    source: Source,
    folder: Path | None,
    definitions: Definitions,
    heading: str | None,
    in_preamble: bool,
) -> Iterator[Record]:
    passage = Passage(source.document())
    # A chapter kept in a file of its own has no preamble.
    body = _BODY.search(passage.text)
    body_start = len(passage.text) if in_preamble else body.start(1) if body else 0
    paragraphs = Paragraphs(source.name, heading)
    for kind, start, end, text in Scanner(passage.text, definitions=definitions).pieces():
        if kind is Kind.INCLUDED:
            yield from paragraphs.finish()
            is_early = start < body_start
            try:
                path = _included_path(source, folder, text)
                if path and os.path.realpath(path) not in source.done:
                    with open_source(path, source.options, source.on_problem, source.done) as file:
                        for record in _records(
                            file, folder, definitions, paragraphs.heading, is_early
                        ):
                            paragraphs.heading = record.heading
                            yield record
            except AnthroError as error:
                # A preamble also includes files of the TeX installation, and holds no prose.
                if not is_early:
                    source.report(passage.position(start)[0], str(error), "unread_file")
        elif start < body_start:
            continue
        elif kind is Kind.VERBATIM:
            paragraphs.copy(passage, start, end)
        elif kind is Kind.REPLACED:
            paragraphs.insert(text, passage, start)
        elif kind is Kind.COMMENT:
            paragraphs.comment(passage, start, end)
        elif kind is Kind.UNSPACE:
            paragraphs.space(False)
        elif kind is Kind.UNCLOSED:
            message = f"{text} is never closed, so the rest of its paragraph is not read."
            source.report(passage.position(start)[0], message)
        else:
            paragraphs.end(is_heading=kind is Kind.SECTION_END)
    yield from paragraphs.finish()


def _included_path(source: Source, folder: Path | None, name: str) -> str | None:
    """None for a file that holds no prose."""
    if name.lower().endswith(_NO_PROSE):
        return None
    if folder is None:
        raise AnthroError(f"the included file {name} is not read from standard input.")
    for start in (folder, Path(source.name).parent):
        for path in (start / f"{name}.tex", start / name):
            is_inside = Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder))
            if is_inside and os.path.isfile(path):
                return os.path.normpath(path)
    raise AnthroError(f"the included file {name} is not in the document's folder, so is not read.")


FORMAT = Format(
    read=read,
    suffixes=_SUFFIXES,
    opening=lambda source: (
        source.suffix in _SUFFIXES or re.match(r"(?:\s|%.*)*+\\documentclass", source.opening)
    ),
    sign=holds(r"^[ \t]*\\(?:documentclass|begin\{|(?:chapter|(?:sub)*section)\*?\{)"),
)
