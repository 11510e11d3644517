"""AsciiDoc, a line at a time. Python has no parser for it that gives positions."""

import re
from collections.abc import Iterator

from ..format import Format, is_named, opens_with
from ..record import Record
from ..source import Source
from .includes import included_records
from .line_markup import Blocks, lines_of

_SUFFIXES = (".adoc", ".asciidoc")
# Comments, listings, literal and passthrough blocks; then examples, sidebars, quotes and tables.
_CODE_DELIMITER = re.compile(r"/{4,}|-{4,}|\.{4,}|\+{4,}|(```)[^`]*")
_DELIMITER = re.compile(r"={4,}|\*{4,}|_{4,}|~{4,}|--|[|!,:]={3,}")
_STYLE = re.compile(r"\[(?!\S+\] )[^\n]*\]")
_CODE_STYLE = re.compile(
    r"\[(?:,|(?:source|listing|literal|comment|pass|stem|latexmath|asciimath|plantuml|mermaid"
    r"|graphviz|ditaa)\b)"
)
_ATTRIBUTE = re.compile(r":!?([\w-]+)!?:(?: +(.*))?")
_NO_PROSE = re.compile(r"\w[\w-]*::\S*\[.*\]|\+|'{3,}|<{3,}|(?:[-*] ?){3}")
_INCLUDE = re.compile(r"include::([^\[]+)\[.*\]")
_HEADING = re.compile(r"(?:={1,6}|#{1,6}) +")
_BLOCK_START = re.compile(
    r"\s*(?:[*•-]+|\.+|\d+\.|[a-zA-Z]\.|<(?:\d+|\.)>) +(?:\[[ x*]\] +)?"
    r"|(?:NOTE|TIP|IMPORTANT|WARNING|CAUTION): +|> +"
)
_TERM = re.compile(r"\s*(\S.{0,200}?)(?::{2,4}|;;)(?: +|$)")
_CELL = re.compile(r"(?:(?<!\S)[\d.+*<>^]*[adehlms]?)?(?<!\\)\|")
_INLINE = re.compile(
    r"(?<!\w)`\+?(?P<literal>[^`]{1,500}?)\+?`(?!\w)|\\(?P<literal2>[*_`#{\[+])"
    r"|(?<!\w)(?:image|icon|kbd|btn|menu|stem|latexmath|asciimath|pass|anchor|indexterm"
    r"):[^\s\[]{0,500}\[[^\]]{0,500}\]"
    r"|(?<!\w)(?:link:|xref:|mailto:|https?://)[^\s\[]{1,500}+(?:\[(?P<words>[^\]]{0,500}?)\^?\])?"
    r"|footnote:[\w-]{0,50}\[(?P<words1>[^\]]{0,2000})\]"
    r"|<<[^,>]{1,200}(?:, ?(?P<words2>[^>]{1,500}))?>>|\[\[[^\]]{1,200}\]\]|\({3}.{1,200}?\){3}"
    r"|\{(?P<name>[\w-]{1,100})\}|(?<= )\+$|\[[.#\w -]{1,50}\](?=[#*_`])"
    r"|(?P<pair>\*\*|__|##|``)(?P<words3>.{1,500}?)(?P=pair)"
    r"|(?<!\w)(?P<mark>[*_#+])(?P<words4>\S(?:.{0,500}?\S)??)(?P=mark)(?!\w)",
    re.M | re.S,
)


def read(source: Source) -> Iterator[Record]:
    attributes = {"nbsp": " ", "sp": " ", "apos": "'", "quot": '"', "amp": "&", "plus": "+"}
    blocks = Blocks(source.name, _INLINE, attributes)
    lines = lines_of(source)
    numbered = enumerate(lines)
    is_code = in_table = in_header = False
    for index, line in numbered:
        if line.startswith("//") and not _CODE_DELIMITER.fullmatch(line):
            if not blocks.is_open:
                blocks.comment(index, line)
        elif not line:
            blocks.end()
            in_header = False
        elif _underlines(lines, index):
            blocks.end(is_heading=True)
        elif (code := _CODE_DELIMITER.fullmatch(line)) or (is_code and line == "--"):
            blocks.end()
            closer, is_code = (code and code[1]) or line, False
            if all(other != closer for _, other in numbered):
                source.report(index + 1, "this block is never closed, so the rest is not read.")
        elif not is_code and (include := _INCLUDE.fullmatch(line)):
            blocks.end()
            yield from blocks.paragraphs.finish()
            name = re.sub(r"\{([\w-]+)\}", lambda use: attributes.get(use[1], use[0]), include[1])
            yield from included_records(source, index + 1, name, read, _SUFFIXES)
        elif _DELIMITER.fullmatch(line) or _NO_PROSE.fullmatch(line):
            blocks.end()
            in_table ^= line.startswith("|=")
            is_code = False
        elif _STYLE.fullmatch(line):
            blocks.end()
            is_code |= bool(_CODE_STYLE.match(line))
        elif not blocks.is_open and (entry := _ATTRIBUTE.fullmatch(line)):
            attributes[entry[1]] = (entry[2] or "")[:200]
            while line.endswith(" \\"):
                _, line = next(numbered, (0, ""))
        elif not blocks.is_open and (heading := _HEADING.match(line)):
            blocks.add(index, line, heading.end())
            blocks.end(is_heading=True)
            in_header = line.startswith("= ") and not any(
                map(_HEADING.match, lines[: min(index, 50)])
            )
        elif not blocks.is_open and re.match(r"\.[^\s.]", line):
            blocks.add(index, line, 1)
            blocks.end()
        elif in_header and not line.endswith((".", "!", "?")):
            continue  # The authors and the revision.
        elif in_table and not is_code:
            _add_cells(blocks, index, line)
        elif is_code or _is_literal(lines, index):
            is_code = False
            while (
                index + 1 < len(lines)
                and lines[index + 1]
                and not _DELIMITER.fullmatch(lines[index + 1])
            ):
                index, _ = next(numbered)
        else:
            _add_line(blocks, index, line)
    blocks.end()
    yield from blocks.paragraphs.finish()


def _underlines(lines: list[str], index: int) -> bool:
    """Older documents underline their headings, with marks that otherwise open a block."""
    line, title = lines[index], lines[index - 1] if index else ""
    return (
        bool(re.fullmatch(r"([-=~^+])\1{4,}", line) and re.match(r"\w", title))
        and abs(len(title) - len(line)) <= 1
        and (index < 2 or not lines[index - 2])
    )


def _is_literal(lines: list[str], index: int) -> bool:
    """An indented paragraph is shown as code, unless it is a list's item or a term's definition."""
    if (
        not lines[index][0].isspace()
        or _BLOCK_START.match(lines[index])
        or _TERM.match(lines[index])
    ):
        return False
    return not index or not lines[index - 1] or bool(_DELIMITER.fullmatch(lines[index - 1]))


def _add_line(blocks: Blocks, index: int, line: str) -> None:
    start = 0
    if marker := _BLOCK_START.match(line):
        blocks.end()
        start = marker.end()
    elif term := _TERM.match(line):
        blocks.end()
        blocks.add(index, line, *term.span(1))
        blocks.end()
        start = term.end()
    blocks.add(index, line, start)


def _add_cells(blocks: Blocks, index: int, line: str) -> None:
    start = 0
    for separator in _CELL.finditer(line):
        if line[start : separator.start()].strip():
            blocks.add(index, line, start, separator.start())
        blocks.end()
        start = separator.end()
    blocks.add(index, line, start)


FORMAT = Format(
    read=read,
    suffixes=_SUFFIXES,
    opening=is_named(*_SUFFIXES),
    sign=opens_with(r"\s*= \S.*\n(?:.+\n){0,2}:[\w-]+:"),
)
