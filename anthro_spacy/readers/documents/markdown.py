"""Markdown, through markdown-it-py, which gives the line of each block but no columns."""

import re
from collections.abc import Iterator
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from ...errors import AnthroError
from ..format import Format, is_named
from ..limits import MAX_BLOCKS, MAX_NESTING, TOO_DEEP, TOO_MANY_BLOCKS
from ..record import Record
from ..source import Source
from .html_page import add_html
from .markdown_boxes import box
from .prose import Paragraphs, Passage

_SUFFIXES = (".md", ".markdown", ".qmd", ".rmd")
_SIGN = re.compile(r"^(?:```|~~~)[\w+-]* *\n|\A--- *\n[\w-]+:", re.M)
_HINT = re.compile(r"^#{1,6} \S|\w\]\((?:https?:|[./#])|^<!--|\*\*\w[^*\n]{0,80}\*\*", re.M)
_FRONT_MATTER = re.compile(
    r"\s*+(---|\+\+\+) *\n(?=(?:\s|#.*)*+[\w\"'-][^\n:=]*[:=])(?s:.*?)\n(?:\1|\.\.\.) *(?=\n|\Z)"
)
_FOOTNOTE_LABEL = re.compile(r"\[\^[^\]\s]{1,50}\]:?")
_STRETCH = re.compile(r".{1,20000}(?:\Z|[.!?]\s)|.{1,20000}\s|.{1,20000}", re.S)

References = dict[str, object]


class _Blocks(list[Token]):
    """Stops the parser at the limit, as a block takes far more memory than its text."""

    def append(self, token: Token) -> None:
        if len(self) >= MAX_BLOCKS:
            raise OverflowError(TOO_MANY_BLOCKS)
        if token.level >= MAX_NESTING - 1:
            raise OverflowError(f"its lists or quotes are {TOO_DEEP}")
        super().append(token)


def read(source: Source) -> Iterator[Record]:
    paragraphs = Paragraphs(source.name)
    add_markdown(paragraphs, source.name, without_front_matter(source.document()))
    yield from paragraphs.finish()


def without_front_matter(text: str) -> str:
    front = _FRONT_MATTER.match(text)
    return "\n" * front[0].count("\n") + text[front.end() :] if front else text


def add_markdown(paragraphs: Paragraphs, name: str, text: str, is_mdx: bool = False) -> None:
    references: References = {}
    blocks = _blocks(name, text, references, is_mdx)
    lines = text.split("\n")
    opener, row_column = "", 0
    for block in blocks:
        first = block.map[0] if block.map else 0
        if block.type == "tr_open":
            row_column = 0
        elif block.type == "html_block":
            add_html(paragraphs, _locate(block.content.rstrip("\n"), lines, first))
        elif block.type == "inline" and opener in ("td_open", "th_open"):
            cell = block.content.replace("|", "\\|")
            row_column = max(row_column, lines[first].find(cell, row_column))
            _add_inline(paragraphs, Passage(cell, first + 1, [row_column]), references)
            row_column += len(cell)
        elif block.type == "inline" and not block.content.startswith("$$"):
            _add_inline(paragraphs, _locate(block.content, lines, first), references)
        paragraphs.end(is_heading=opener == "heading_open")
        opener = block.type


def _blocks(name: str, text: str, references: References, is_mdx: bool) -> list[Token]:
    if text.count("\n") > MAX_BLOCKS:
        raise AnthroError(f"{name}: {TOO_MANY_BLOCKS}.")
    parser = MarkdownIt("commonmark", {"maxNesting": MAX_NESTING}).enable("table")
    parser.block.ruler.before("table", "box", box, {"alt": ["paragraph", "list", "blockquote"]})
    if is_mdx:
        # Its components indent their content, which is Markdown again.
        parser.disable(["code", "html_block"])
    blocks = _Blocks()
    try:
        parser.block.parse(text, parser, references, blocks)
    except OverflowError as error:
        raise AnthroError(f"{name}: {error}.") from None
    return blocks


@cache
def _inline_parser() -> MarkdownIt:
    # Time grows with the depth to which it follows brackets within brackets.
    parser = MarkdownIt("commonmark", {"maxNesting": 6}).enable("strikethrough")
    parser.inline.ruler.before("text", "offset", _mark_offset)
    parser.inline.ruler.before("link", "footnote", _skip_footnote_label)
    return parser


def _inline_tokens(text: str, references: References) -> Iterator[tuple[int, Token]]:
    """Each token with its offset. A huge paragraph is parsed in stretches, to bound the cost."""
    parser = _inline_parser()
    for stretch in _STRETCH.finditer(text):
        at = stretch.start()
        for token in parser.inline.parse(stretch[0], parser, references, []):
            if token.type == "offset":
                at = stretch.start() + token.meta["offset"]
            else:
                yield at, token
                # Marks that turn out to be no emphasis follow one another as separate tokens.
                at += len(token.content)


def _mark_offset(state: StateInline, silent: bool) -> bool:
    """Runs before every other rule, so each token follows a mark of where it starts."""
    if not silent:
        state.push("offset", "", 0).meta["offset"] = state.pos
    return False


def _skip_footnote_label(state: StateInline, silent: bool) -> bool:
    if found := _FOOTNOTE_LABEL.match(state.src, state.pos, state.posMax):
        state.pos = found.end()
    return bool(found)


def _locate(content: str, lines: list[str], first: int) -> Passage:
    """A block's content is its source lines without the quote, list and heading marks."""
    parts = content.split("\n")
    indents = [
        max(0, line.rfind(part.strip())) - (len(part) - len(part.lstrip()))
        for part, line in zip(parts, lines[first : first + len(parts)], strict=False)
    ]
    return Passage(content, first + 1, indents)


def _add_inline(paragraphs: Paragraphs, passage: Passage, references: References) -> None:
    in_address = False
    for at, token in _inline_tokens(passage.text, references):
        if token.markup == "autolink":
            in_address = token.type == "link_open"
        elif token.type == "text" and not in_address:
            paragraphs.copy(passage, at, at + len(token.content))
        elif token.type == "text_special":
            paragraphs.insert(token.content, passage, at)
        elif token.type == "code_inline":
            # It often names the model, and its sentence needs a subject.
            start = at + len(token.markup)
            padded = not passage.text.startswith(token.markup, start + len(token.content))
            paragraphs.copy(passage, start + padded, start + padded + len(token.content))
        elif token.type in ("softbreak", "hardbreak") or token.content.lower().startswith("<br"):
            paragraphs.space()
        elif token.type == "html_inline" and re.match(r"<p\s*>", token.content):
            paragraphs.end()
        elif token.type == "html_inline" and token.content.startswith("<!--"):
            paragraphs.comment(passage, at, at + len(token.content))


FORMAT = Format(
    read=read,
    suffixes=_SUFFIXES,
    opening=is_named(*_SUFFIXES),
    sign=lambda source: _SIGN.search(source.opening),
    hint=lambda source: _HINT.search(source.opening),
)
