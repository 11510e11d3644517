"""MDX: Markdown with JavaScript. The code is blanked out, so that all else keeps its place."""

import re
from collections.abc import Iterator

from ..format import Format, is_named
from ..record import Record
from ..source import Source
from .markdown import add_markdown, without_front_matter
from .prose import IGNORE, Paragraphs

_START = re.compile(
    r"^[ \t>]*+(?:[-*+] +|\d+\. +)?(?P<fence>`{3,}+(?=[^`\n]*$)|~{3,}+)"
    r"|(?<![^\n]\n)^(?P<module>import|export)[ {*]"
    r"|\\.|(?P<ticks>`++)(?:(?!\n\n).){1,500}?(?P=ticks)|\$\$.{1,5000}?\$\$"
    r"|(?P<comment><!--)|(?P<tag></?(?:[A-Za-z][\w.:-]*+(?=[\s/>])|(?=>)))|(?P<expression>\{)",
    re.M | re.S,
)
# In JavaScript, braces within comments and strings do not count. An apostrophe in JSX opens none.
_SCRIPT = re.compile(
    r"/\*.*?(?:\*/|\Z)|(?<![:\w])//[^\n]*|\"(?:[^\"\\\n]|\\.)*+\"|(?<!\w)'(?:[^'\\\n]|\\.)*+'"
    r"|`(?:[^`\\]|\\.)*+`|[{}()\[\]>]|\n[ \t]*(?=\n)",
    re.S,
)
_ATTRIBUTE = re.compile(r"\"[^\"]*+\"|'[^']*+'|[{><]")
_CODE_ELEMENTS = re.compile(r"<(?:pre|script|style|CodeBlock|SyntaxHighlighter|Mermaid)")
_INLINE_ELEMENTS = re.compile(r"</?(?:[abisu]|em|strong|span|code|kbd|sub|sup|mark|abbr|Link)")


def read(source: Source) -> Iterator[Record]:
    paragraphs = Paragraphs(source.name)
    text = _without_code(source, without_front_matter(source.document()))
    add_markdown(paragraphs, source.name, text, is_mdx=True)
    yield from paragraphs.finish()


def _without_code(source: Source, text: str) -> str:
    parts: list[str] = []
    copied = at = 0
    while mark := _START.search(text, at):
        start, at = mark.span()
        if fence := mark["fence"]:
            closer = re.compile(rf"\n[ \t>]*{fence}+[ \t]*$", re.M).search(text, at)
            at = closer.end() if closer else len(text)
        elif mark.lastgroup in ("module", "comment", "tag", "expression"):
            end = _end(text, mark)
            if end is None:
                line = text.count("\n", 0, start) + 1
                source.report(line, "code opened here is never closed, so the rest is not read.")
                return "".join([*parts, text[copied:start]])
            parts += [text[copied:start], _blanked(text, mark, end)]
            copied = at = end
    return "".join([*parts, text[copied:]])


def _end(text: str, mark: re.Match[str]) -> int | None:
    if mark["comment"]:
        closer = text.find("-->", mark.end())
        return closer + 3 if closer >= 0 else None
    if not mark["tag"]:
        return _script_end(text, mark.start(), is_module=bool(mark["module"]))
    at: int | None = mark.end()
    while at and (found := _ATTRIBUTE.search(text, at)) and found[0] != "<":
        if found[0] != ">":
            at = _script_end(text, found.start(), False) if found[0] == "{" else found.end()
        elif _CODE_ELEMENTS.fullmatch(mark[0]) and text[found.start() - 1] != "/":
            closer = text.find(f"</{mark[0][1:]}>", found.end())
            return closer + len(mark[0]) + 2 if closer >= 0 else None
        else:
            return found.end()
    return None


def _script_end(text: str, start: int, is_module: bool) -> int | None:
    """An expression ends with its brace, and an import or export at an empty line outside any."""
    depth = 0
    for token in _SCRIPT.finditer(text, start):
        opening, closing = ("{([", "})]") if is_module else ("{", "}")
        depth += (token[0] in opening) - (token[0] in closing)
        if depth <= 0 and (token[0].isspace() if is_module else token[0] == "}"):
            return token.end()
    return len(text) if is_module and depth <= 0 else None


def _blanked(text: str, mark: re.Match[str], end: int) -> str:
    code = text[mark.start() : end]
    blank = re.sub(r"[^\n]", " ", code)
    if "\n" in code:
        return blank
    if not mark["tag"] and re.search(IGNORE, code, re.I):
        return "<!--anthro:ignore-->".ljust(len(code))
    before = text[max(0, mark.start() - 200) : mark.start()].rpartition("\n")[2].strip()
    after = text[end : end + 200].partition("\n")[0].strip()
    if not mark["tag"] or not (before or after) or len(code) < 3:
        return blank
    # A tag within a line becomes one that Markdown passes over without parting words, or one
    # that ends the paragraph where a component closes after its sentence.
    ends_block = mark[0].startswith("</") and (not after or after.startswith("<"))
    is_break = ends_block and not _INLINE_ELEMENTS.fullmatch(mark[0])
    return ("<p" if is_break else "<i").ljust(len(code) - 1) + ">"


FORMAT = Format(read=read, suffixes=(".mdx",), opening=is_named(".mdx"))
