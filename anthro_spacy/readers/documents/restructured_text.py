"""reStructuredText, a line at a time. docutils gives no columns, and knows no Sphinx directive."""

# Word lists read better as one string.
# ruff: noqa: SIM905

import re
from collections.abc import Iterator
from itertools import pairwise

from ..format import Format, holds, is_named
from ..record import Record
from ..source import Source
from .includes import included_records
from .line_markup import Blocks, lines_of

_SUFFIXES = (".rst", ".rest")
# Directives whose content is no prose. Any other's is read.
_CODE_DIRECTIVE = re.compile(
    r"(?:.*code.*|literalinclude|include|parsed-literal|highlight|math|raw|toctree|image|index|meta"
    r"|doctest|test\w+|ipython|jupyter-\w+|plot|graphviz|digraph|graph|mermaid|uml|autosummary"
    r"|productionlist|prompt|console|program-output|command-output|bibliography|contents)"
)
# Directives whose prose may start on their own line, where others have a name or a path.
_PROSE_DIRECTIVES = frozenset(
    "note tip hint warning caution danger error attention important seealso todo admonition topic "
    "sidebar rubric epigraph dropdown".split()
)
_VERSION_DIRECTIVES = ("versionadded", "versionchanged", "versionremoved", "deprecated")
_EXPLICIT = re.compile(r"\.\.(?: +|$)|__ ")
_DIRECTIVE = re.compile(r"\.\. +([\w:.+-]+?) ?::(?: +|$)")
# A name in angle brackets is one of docutils' own lists of characters.
_INCLUDE = re.compile(r" *\.\. +include:: +([^<].*)")
_SUBSTITUTION = re.compile(r"\.\. +\|([^|]+)\| +replace:: +(.*)")
_FOOTNOTE = re.compile(r"\.\. +\[[^\]\s]+\] +")
_FIELD = re.compile(r":[^:`\s][^:`]{0,100}:(?: +|$)")
_ITEM = re.compile(r"(?:(?:[-*+•]|\(?(?:\d+|#|[a-z])[.)])(?: +|$))+")
_ADORNMENT = re.compile(r"([!-/:-@\[-`{-~])\1{2,}")
_TABLE_RULE = re.compile(r"\+[-=+]+\+|=+(?: +=+)+")
_INLINE = re.compile(
    r"``(?P<literal>.{1,500}?)``|\\(?:\s|(?P<literal2>.))"
    r"|:(?:math|cite\w*(?::\w+)?|eq|numref):`[^`]{1,500}`|:(?:ref|doc):`[^`<]{1,500}`"
    r"|(?::[\w:.+-]{1,50}:)?_?`[~!]?(?P<literal3>[^`<]{0,500}?)\s*(?:<[^`>]{1,500}>)?`(?:__?|:\w+:)?"
    r"|(?<!\w)(?P<mark>\*\*?)(?P<words>[^\s*](?:.{0,500}?\S)??)(?P=mark)(?!\w)"
    r"| ?\[[#*\w.-]{1,50}\]_|\|(?P<name>[^|\s][^|]{0,100})\|_{0,2}|https?://\S+|(?<=[^\W_])__?(?!\w)",
    re.S,
)


def read(source: Source) -> Iterator[Record]:
    lines = lines_of(source)
    found = (_SUBSTITUTION.fullmatch(line.strip()) for line in lines)
    blocks = Blocks(source.name, _INLINE, {match[1]: match[2][:200] for match in found if match})
    index = 0
    while index < len(lines):
        at, index = index, _read_from(blocks, lines, index)
        include = _INCLUDE.fullmatch(lines[at])
        if include and not re.search(":(?:literal|code):", "".join(lines[at + 1 : index])):
            yield from blocks.paragraphs.finish()
            yield from included_records(source, at + 1, include[1], read, _SUFFIXES)
    blocks.end()
    yield from blocks.paragraphs.finish()


def _read_from(blocks: Blocks, lines: list[str], index: int) -> int:
    """Read the line, with any block that it opens, and give the index of the next."""
    line = lines[index]
    start = _indent(line)
    if not line or _ADORNMENT.fullmatch(line, start) or _TABLE_RULE.fullmatch(line, start):
        blocks.end(is_heading=bool(_ADORNMENT.fullmatch(line, start)))
        return index + 1
    # A definition stands indented below its term.
    if blocks.is_open and start > _indent(lines[index - 1]) and not _hangs(lines[index - 1]):
        blocks.end()
    may_open = not blocks.is_open or _hangs(lines[index - 1]) or start < _indent(lines[index - 1])
    if may_open and (item := _ITEM.match(line, start) or _FIELD.match(line, start)):
        blocks.end()
        start = item.end()
    if not blocks.is_open and line.startswith(">>>", start):
        return next((at for at in range(index, len(lines)) if not lines[at]), len(lines))
    if (may_open or not blocks.is_open) and _EXPLICIT.match(line, start):
        blocks.end()
        return _explicit(blocks, lines, index, start)
    if line.startswith("|", start) and _TABLE_RULE.fullmatch(lines[index - 1].strip()):
        return _grid_row(blocks, lines, index)
    start += 2 * line.startswith("| ", start)
    if not line.endswith("::"):
        blocks.add(index, line, start)
        return index + 1
    blocks.add(index, line, start, -2 if line[-3:-2] in ("", " ") else -1)
    blocks.end()
    # A field's or an item's later lines show how far its body is indented.
    is_field = bool(_FIELD.match(line, _indent(line)))
    return _after_literal(lines, index, _indent(line) if is_field else start)


def _explicit(blocks: Blocks, lines: list[str], index: int, start: int) -> int:
    """A footnote, a directive, a target or a comment."""
    line = lines[index]
    if footnote := _FOOTNOTE.match(line, start):
        blocks.add(index, line, footnote.end())
        return index + 1
    directive = _DIRECTIVE.match(line, start)
    if not directive or _CODE_DIRECTIVE.fullmatch(directive[1].lower()):
        blocks.comment(index, line)
        is_empty_comment = line[start:] == ".." and not any(lines[index + 1 : index + 2])
        return index + 1 if is_empty_comment else _after_block(lines, index, start)
    name = directive[1].lower()
    if name in _PROSE_DIRECTIVES:
        blocks.add(index, line, directive.end())
    elif name in _VERSION_DIRECTIVES and (gap := line.find(" ", directive.end())) > 0:
        blocks.add(index, line, gap)
    index += 1
    while index < len(lines) and _indent(lines[index]) > start:
        if not _FIELD.match(lines[index], _indent(lines[index])):
            break
        index = _after_block(lines, index, _indent(lines[index]), skips_gaps=False)
    return index


def _grid_row(blocks: Blocks, lines: list[str], first: int) -> int:
    """A row of a grid table, whose cells may each run over several lines."""
    last = first
    while last < len(lines) and lines[last].lstrip().startswith("|"):
        last += 1
    edges = [mark.start() for mark in re.finditer(r"\|", lines[first])]
    for left, right in pairwise(edges):
        for index in range(first, last):
            blocks.add(index, lines[index], left + 1, right)
        blocks.end()
    return last


def _after_literal(lines: list[str], index: int, indent: int) -> int:
    """A literal block is indented, or else each of its lines starts with the same mark."""
    end = _after_block(lines, index, indent)
    if any(lines[index + 1 : end]) or end >= len(lines) or lines[end].lstrip()[0] not in ">$%#":
        return end
    return next((at for at in range(end, len(lines)) if not lines[at]), len(lines))


def _after_block(lines: list[str], index: int, indent: int, skips_gaps: bool = True) -> int:
    index += 1
    while index < len(lines) and (_indent(lines[index]) > indent if lines[index] else skips_gaps):
        index += 1
    return index


def _hangs(line: str) -> bool:
    """Whether the line opens with a marker, so that the next may be indented or open another."""
    return any(marker.match(line, _indent(line)) for marker in (_ITEM, _FIELD, _EXPLICIT))


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


FORMAT = Format(
    read=read,
    suffixes=_SUFFIXES,
    opening=is_named(*_SUFFIXES),
    sign=holds(r"^\.\. (?:[\w-]+::|_[\w -]+:)(?: |$)"),
)
