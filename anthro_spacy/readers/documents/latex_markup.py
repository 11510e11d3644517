"""Scans LaTeX for its prose, in one pass, keeping each piece's offset.

pylatexenc supplies the symbols. Its parser is not used: one stray "$" or "{" takes the rest of
the document with it.
"""

import re
import unicodedata
from collections.abc import Iterator
from enum import Enum, auto
from functools import cache, cached_property
from typing import NamedTuple

from ..limits import MAX_NESTING
from . import latex_commands as commands

_BLANK_LINE = r"\n[ \t]*\n"
_TOKEN = re.compile(
    rf"\\(?:[A-Za-z@]+|.|\Z)|%[^\n]*|{_BLANK_LINE}|\$\$?|``?|''|---?|[{{}}~&]", re.S
)
_MATH_CLOSERS = {"$": r"\$", "$$": r"\$\$", "\\(": r"\\\)", "\\[": r"\\\]"}
_PLAIN_NUMBER = re.compile(r"[\d.,]+(?:\\?%)?")
_ACCENTED = re.compile(r" ?(?:\{ ?\\?([A-Za-z]) ?\}|\\([ij])\b ?|([A-Za-z]))")
_CITATION = re.compile(r"(?:[a-z]*cite|Cite)[a-zA-Z]*")
_DEFINITION = re.compile(
    r"\*?\s*\{?\\([A-Za-z@]+)\}?(\[\d\](?:\[[^\]\n]{0,99}\])?|(?:#\d)*)\s*(?=\{)"
)
_ENVIRONMENT = re.compile(r" ?\{([\w@*]{1,50})\}")
_GAP = re.compile(r"[ \t]*(?:%[^\n]*)?\n?[ \t]*")
_MAX_NAME_CHARS = 80


class Kind(Enum):
    VERBATIM = auto()
    REPLACED = auto()
    COMMENT = auto()
    BREAK = auto()
    # Something was dropped before punctuation, so the space before it goes too.
    UNSPACE = auto()
    UNCLOSED = auto()
    SECTION_END = auto()
    INCLUDED = auto()


class Piece(NamedTuple):
    kind: Kind
    start: int
    end: int = 0
    text: str = ""


class Definitions(NamedTuple):
    """A document's own commands: names such as \\system, and notes that print nothing."""

    names: dict[str, str]
    silent: dict[str, int]


def plain_text(markup: str) -> str:
    """The words of a BibTeX value."""
    parts: list[str] = []
    for piece in Scanner(markup, in_field=True).pieces():
        if piece.kind is Kind.UNSPACE and parts:
            parts[-1] = parts[-1].rstrip()
        elif piece.kind is Kind.VERBATIM:
            parts.append(markup[piece.start : piece.end])
        else:
            parts.append(piece.text if piece.kind is Kind.REPLACED else " ")
    return " ".join("".join(parts).split())


@cache
def _symbols() -> dict[str, str]:
    from pylatexenc.latex2text import get_default_latex_context_db

    known = {
        spec.macroname: spec.simplify_repl
        for spec in get_default_latex_context_db().iter_macro_specs()
        if isinstance(spec.simplify_repl, str) and "%" not in spec.simplify_repl
    }
    return known | commands.SYMBOLS


class Scanner:
    """With `in_field`, "%", "&" and a price's "$" are text, as exports leave them unescaped."""

    def __init__(
        self, text: str, in_field: bool = False, definitions: Definitions | None = None
    ) -> None:
        self._text = text
        self._in_field = in_field
        self._at = 0
        self._heading_ends: dict[int, Kind] = {}
        self._footnotes: list[tuple[int, int]] = []
        self._searches: dict[str, re.Match[str] | None] = {}
        self._searched_from: dict[str, int] = {}
        self._names, self._silent = definitions or Definitions({}, {})

    def pieces(self) -> Iterator[Piece]:
        return self._scan(0, len(self._text), depth=0)

    def _scan(self, start: int, end: int, depth: int) -> Iterator[Piece]:
        self._at = start
        while self._at < end:
            token = _TOKEN.search(self._text, self._at, end)
            stop = token.start() if token else end
            if stop > self._at:
                yield Piece(Kind.VERBATIM, self._at, stop)
            self._at = token.end() if token else end
            for piece in self._token(token[0], stop, depth) if token else ():
                yield piece
                if piece.kind in (Kind.BREAK, Kind.SECTION_END):
                    yield from self._pending_footnotes(depth)
        yield from self._pending_footnotes(depth)

    def _pending_footnotes(self, depth: int) -> Iterator[Piece]:
        """A footnote follows its paragraph, so that it breaks no sentence."""
        footnotes, self._footnotes, resume = self._footnotes, [], self._at
        for start, end in footnotes:
            yield Piece(Kind.BREAK, start)
            yield from self._scan(start, end, depth + 1)
            yield Piece(Kind.BREAK, end)
        self._at = resume

    def _token(self, token: str, start: int, depth: int) -> Iterator[Piece]:
        if token in _MATH_CLOSERS:
            yield from self._math(token, start)
        elif token[0] == "\\":
            yield from self._command(token[1:], start, depth)
        elif token in commands.LIGATURES:
            yield Piece(Kind.REPLACED, start, text=commands.LIGATURES[token])
        elif token[0] in "%&" and self._in_field:
            self._at = start + 1
            yield Piece(Kind.VERBATIM, start, self._at)
        elif token[0] == "%":
            yield Piece(Kind.COMMENT, start, self._at)
            if not re.compile(_BLANK_LINE).match(self._text, self._at):
                self._skip(r"\n[ \t]*")
        elif token[0] in "\n&" or start in self._heading_ends:
            yield Piece(self._heading_ends.get(start, Kind.BREAK), start)

    def _math(self, opener: str, start: int) -> Iterator[Piece]:
        closer = self._search(rf"(?<!\\){_MATH_CLOSERS[opener]}|{_BLANK_LINE}")
        is_price = (
            closer
            and self._in_field
            and self._text[closer.end() : closer.end() + 1].isdigit()
            and self._text[self._at].isdigit()
        )
        if not closer or closer[0].isspace() or is_price:
            yield Piece(Kind.REPLACED, start, text=opener.strip("\\"))
        elif number := _PLAIN_NUMBER.fullmatch(self._text, self._at, closer.start()):
            self._at = closer.end()
            yield Piece(Kind.REPLACED, number.start(), text=number[0].replace("\\", ""))
        else:
            self._at = closer.end()
            yield from self._dropped(start)

    def _command(self, name: str, start: int, depth: int) -> Iterator[Piece]:
        if name in commands.ACCENTS and (letter := self._skip(_ACCENTED)):
            accented = letter[letter.lastindex or 0] + commands.ACCENTS[name]
            yield Piece(Kind.REPLACED, start, text=unicodedata.normalize("NFC", accented))
        elif name in ("begin", "end") and (environment := self._skip(_ENVIRONMENT)):
            yield from self._environment(name, environment[1], start)
        elif name in commands.DEFINITIONS:
            self._define()
        elif name in self._names:
            yield Piece(Kind.REPLACED, start, text=self._names[name])
        elif name in commands.INCLUDES:
            if path := self._included_path(commands.INCLUDES[name]):
                yield Piece(Kind.INCLUDED, start, text=path)
        elif name == "iffalse":
            yield from self._skip_past(r"\\(?:fi|else)\b", start, "\\iffalse")
        elif name in ("verb", "lstinline") and self._skip(r"\*?([^\w\s{\[]).{0,500}?\1"):
            yield from self._dropped(start)
        elif count := self._dropped_arguments(name):
            self._skip_arguments(count)
            yield from self._dropped(start)
        elif name in commands.HEADINGS or name in commands.BREAKS:
            self._skip_options()
            if name in commands.HEADINGS and (group := self._group()):
                is_section = name in commands.SECTIONS
                self._heading_ends[group[1]] = Kind.SECTION_END if is_section else Kind.BREAK
            yield Piece(Kind.BREAK, start)
        elif name in commands.FOOTNOTES and depth < MAX_NESTING:
            self._skip_options()
            if group := self._group():
                self._footnotes.append((group[0] + 1, group[1]))
                self._at = group[1] + 1
        else:
            symbol = _symbols().get(name, "")
            if name == "\\" or (name.isalpha() and not symbol):
                self._skip_options()
            elif name.isalpha() and len(symbol) == 1 and symbol.isalpha():
                self._skip(" ")  # The space in "na\"\i ve" only ends the command.
            yield Piece(Kind.REPLACED, start, text=symbol)

    def _environment(self, edge: str, name: str, start: int) -> Iterator[Piece]:
        bare = name.rstrip("*")
        if edge == "begin" and bare in commands.MATH_ENVIRONMENTS | commands.SKIPPED_ENVIRONMENTS:
            yield from self._skip_past(rf"\\end ?\{{{bare}\*?\}}", start, f"\\begin{{{name}}}")
            # A sentence runs on through an equation.
            if bare in commands.MATH_ENVIRONMENTS:
                yield Piece(Kind.REPLACED, start, text=" ")
                return
        elif edge == "begin":
            self._skip_arguments(commands.ENVIRONMENT_ARGUMENTS.get(name, 0))
        elif name == "document":
            self._at = len(self._text)
        yield Piece(Kind.BREAK, start)

    def _included_path(self, arguments: int) -> str:
        parts = []
        self._skip(r"\*")
        for _ in range(arguments):
            if group := self._group():
                parts.append(self._text[group[0] + 1 : group[1]][:500].strip(' \n"'))
                self._at = group[1] + 1
            elif bare := self._skip(r"[ \t]+([\w./-]+)"):
                parts.append(bare[1])
        path = "/".join(filter(None, parts))
        return re.sub(r"\\([A-Za-z]+) ?", lambda name: self._names.get(name[1], name[0]), path)

    def _define(self) -> None:
        definition = self._skip(_DEFINITION)
        if not definition or not (group := self._group()):
            self._skip_arguments(2 if self._group() else 0)
            return
        name, parameters = definition[1], definition[2]
        body, self._at = self._text[group[0] + 1 : group[1]], group[1] + 1
        if parameters and "#" not in body:
            self._silent[name] = int(parameters[1 if parameters[0] == "[" else -1])
        elif not parameters and len(body) <= _MAX_NAME_CHARS:
            self._names[name] = plain_text(body)

    def _dropped_arguments(self, name: str) -> int:
        if _CITATION.fullmatch(name):
            return 1
        return self._silent.get(name) or commands.DROPPED_ARGUMENTS.get(name, 0)

    def _dropped(self, start: int) -> Iterator[Piece]:
        if self._text.startswith((".", ",", ";", ":", ")"), self._at):
            yield Piece(Kind.UNSPACE, start)

    def _skip_arguments(self, count: int) -> None:
        self._skip_options()
        for remaining in reversed(range(count)):
            if group := self._group():
                self._at = group[1] + 1
            elif not self._skip(r"\\[A-Za-z]+|\*"):
                return
            if remaining:
                self._skip_options()

    def _skip_options(self) -> None:
        self._skip(r"\*?(?:\[[^\[\]]{0,500}\]){0,3}")

    def _skip_past(self, closer: str, start: int, opener: str) -> Iterator[Piece]:
        """Markup that is never closed costs the rest of its paragraph."""
        found = self._search(closer)
        if found:
            self._at = found.end()
        else:
            blank = self._search(_BLANK_LINE)
            self._at = blank.start() if blank else len(self._text)
            if not self._in_field:
                yield Piece(Kind.UNCLOSED, start, text=opener)

    def _skip(self, pattern: str | re.Pattern[str]) -> re.Match[str] | None:
        if match := re.compile(pattern).match(self._text, self._at):
            self._at = match.end()
        return match

    def _search(self, pattern: str) -> re.Match[str] | None:
        """The next match. The last answer is kept, or many unclosed openers would be quadratic."""
        last = self._searches.get(pattern)
        if self._searched_from.get(pattern, self._at + 1) > self._at or (
            last and last.start() < self._at
        ):
            self._searched_from[pattern] = self._at
            last = self._searches[pattern] = re.compile(pattern).search(self._text, self._at)
        return last

    def _group(self) -> tuple[int, int] | None:
        """The offsets of the two braces of the argument that comes next."""
        gap = _GAP.match(self._text, self._at)
        start = gap.end() if gap else self._at
        return (start, self._closers[start]) if start in self._closers else None

    @cached_property
    def _closers(self) -> dict[int, int]:
        comment = "" if self._in_field else r"|%[^\n]*"
        closers, opened = {}, []
        # A "%" in an address is no comment.
        for mark in re.finditer(r"\\(?:url|href)\{[^{}\n]*\}|\\.|[{}]" + comment, self._text):
            if mark[0] == "{":
                opened.append(mark.start())
            elif mark[0] == "}" and opened:
                closers[opened.pop()] = mark.start()
            elif mark[0].startswith(("\\url{", "\\href{")):
                closers[mark.start() + mark[0].index("{")] = mark.end() - 1
        return closers
