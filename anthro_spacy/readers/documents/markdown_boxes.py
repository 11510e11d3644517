"""The boxes of documentation tools, whose content plain Markdown would take for code."""

import re

from markdown_it.rules_block import StateBlock

# MkDocs: !!! note "Title", ???+ tip and === "Tab", with the content indented below.
_INDENTED = re.compile(r'(?:!!!|\?\?\?\+?) *[\w-][\w -]*?(?: +"(.*)")? *|===[+!]{0,2} +"(.*)" *')
# Docusaurus, Quarto, MyST and pymdownx: a line of colons or slashes above and below.
_FENCED = re.compile(r":{3,}.*|/{3,}(?: *[\w-]+(?: *\|.*)?)? *")
_INDENT = 4


def box(state: StateBlock, first: int, end: int, silent: bool) -> bool:
    """A block rule for markdown-it."""
    line = state.src[state.bMarks[first] + state.tShift[first] : state.eMarks[first]]
    opener = _INDENTED.fullmatch(line[:1000])
    if state.is_code_block(first) or not (opener or _FENCED.fullmatch(line)):
        return False
    if silent:
        return True
    state.line = first + 1
    if not opener:
        return True
    state.push("box_open", "", 1)
    if title := opener[1] or opener[2]:
        token = state.push("inline", "", 0)
        token.content, token.map = title, [first, first + 1]
    indent = state.sCount[first] + _INDENT
    last = first + 1
    while last < end and (state.isEmpty(last) or state.sCount[last] >= indent):
        last += 1
    outer = state.blkIndent, state.lineMax
    state.blkIndent, state.lineMax = indent, last
    state.md.block.tokenize(state, first + 1, last)
    state.blkIndent, state.lineMax = outer
    state.line = last
    state.push("box_close", "", -1)
    return True
