"""Markdown, through markdown-it-py, which gives the line of each block but no columns."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from ..errors import AnthroError
from .html_page import add_html
from .limits import MAX_NESTING, TOO_DEEP
from .prose import Paragraphs, Passage
from .record import Record
from .source import Source

_FRONT_MATTER = re.compile(
    r"\s*+(---|\+\+\+) *\n(?=(?:\s|#.*)*+[\w\"'-][^\n:=]*[:=])(?s:.*?)\n(?:\1|\.\.\.) *(?=\n|\Z)"
)
_FOOTNOTE_LABEL = re.compile(r"\[\^[^\]\s]{1,50}\]:?")


def read(source: Source) -> Iterator[Record]:
    text = source.document()
    if front := _FRONT_MATTER.match(text):
        text = "\n" * front[0].count("\n") + text[front.end() :]
    parser = _parser()
    lines = text.split("\n")
    references: dict[str, object] = {}
    paragraphs = Paragraphs(source.name)
    opener, row_column = "", 0
    for block in parser.parse(text, references):
        first = block.map[0] if block.map else 0
        if block.level >= MAX_NESTING - 1:
            raise AnthroError(f"{source.name}:{first + 1}: lists or quotes are {TOO_DEEP}.")
        if block.type == "tr_open":
            row_column = 0
        elif block.type == "html_block":
            add_html(paragraphs, _locate(block.content.rstrip("\n"), lines, first))
        elif block.type == "inline" and not block.content.startswith("$$"):
            if opener in ("td_open", "th_open"):
                cell = block.content.replace("|", "\\|")
                row_column = max(row_column, lines[first].find(cell, row_column))
                passage = Passage(cell, first + 1, [row_column])
                row_column += len(cell)
            else:
                passage = _locate(block.content, lines, first)
            _add_inline(
                paragraphs, passage, parser.inline.parse(passage.text, parser, references, [])
            )
        paragraphs.end()
        opener = block.type
    yield from paragraphs.finish()


def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": MAX_NESTING})
    # Inline text is parsed block by block, once we know where each block stands.
    parser.core.ruler.disable(["inline", "text_join"])
    parser.enable(["table", "strikethrough"])
    parser.inline.ruler.before("text", "offset", _mark_offset)
    parser.inline.ruler.before("link", "footnote", _skip_footnote_label)
    return parser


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
    indents = [
        max(0, line.rfind(part.strip())) - (len(part) - len(part.lstrip()))
        for part, line in zip(
            content.split("\n"), map(lines.__getitem__, range(first, len(lines))), strict=False
        )
    ]
    return Passage(content, first + 1, indents)


def _add_inline(paragraphs: Paragraphs, passage: Passage, tokens: list[Token]) -> None:
    at, in_address = 0, False
    for token in tokens:
        if token.type == "offset":
            at = token.meta["offset"]
        elif token.markup == "autolink":
            in_address = token.type == "link_open"
        elif token.type == "text" and not in_address:
            paragraphs.copy(passage, at, at + len(token.content))
            at += len(token.content)
        elif token.type == "text_special":
            paragraphs.insert(token.content, passage, at)
        elif token.type == "code_inline":
            # It often names the model, and its sentence needs a subject.
            start = at + len(token.markup)
            padded = not passage.text.startswith(token.markup, start + len(token.content))
            paragraphs.copy(passage, start + padded, start + padded + len(token.content))
        elif token.type in ("softbreak", "hardbreak") or token.content.lower().startswith("<br"):
            paragraphs.space()
        elif token.type == "html_inline" and token.content.startswith("<!--"):
            paragraphs.comment(passage, at, at + len(token.content))
