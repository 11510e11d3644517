"""Finds a paragraph's characters in its XML, and cuts its runs between them."""

from collections.abc import Callable, Iterator
from copy import deepcopy
from typing import Any

from docx.oxml.ns import qn
from lxml import etree

from ...readers.documents.docx import CHARACTERS, SKIPPED

# An lxml element, of one of python-docx's classes.
Element = Any

_TRACKED = (qn("w:ins"), qn("w:del"), qn("w:moveTo"), qn("w:moveFrom"))


def _name(element: Element) -> str:
    return etree.QName(element).localname if isinstance(element.tag, str) else ""


def paragraphs_in(element: Element) -> Iterator[Element]:
    """In the reader's order, in which a text box comes before the paragraph that holds it."""
    for child in element:
        if _name(child) not in SKIPPED:
            yield from paragraphs_in(child)
    if element.tag == qn("w:p"):
        yield element


def _pieces(element: Element) -> Iterator[tuple[Element, str]]:
    """The children of runs that the reader sees, each with its text."""
    for child in element:
        if child.tag == qn("w:r"):
            hidden = child.find(f"{qn('w:rPr')}/{qn('w:vanish')}")
            if hidden is None or hidden.get(qn("w:val")) in ("0", "false", "off"):
                for piece in child:
                    is_text = piece.tag == qn("w:t")
                    if text := piece.text if is_text else CHARACTERS.get(_name(piece)):
                        yield piece, text
                    elif _name(piece) not in SKIPPED:
                        # A word under a phonetic guide is a run within a run.
                        yield from _pieces(piece)
        elif _name(child) not in (*SKIPPED, "txbxContent"):
            yield from _pieces(child)


def text_of(paragraph: Element) -> str:
    return "".join(text for _, text in _pieces(paragraph))


def runs_between(paragraph: Element, start: int, end: int) -> list[Element]:
    """Runs that hold these characters and nothing else. Runs are cut where that takes it."""
    for offset in (start, end):
        _cut_text(paragraph, offset)
    at, inside = 0, []
    for piece, text in _pieces(paragraph):
        if start <= at < end:
            inside.append(piece)
        at += len(text)
    return [_alone(piece) for piece in inside]


def outermost(run: Element) -> Element:
    """The run, or another author's change cut down to it, so that ours can stand beside."""
    while run.getparent().tag in _TRACKED:
        run = _alone(run)
    return run


def set_text(element: Element, text: str) -> None:
    element.text = text
    element.set(qn("xml:space"), "preserve")


def _cut_text(paragraph: Element, offset: int) -> None:
    for piece, text in _pieces(paragraph):
        if 0 < offset < len(text):
            rest = deepcopy(piece)
            set_text(piece, text[:offset])
            set_text(rest, text[offset:])
            piece.addnext(rest)
            return
        offset -= len(text)


def _alone(child: Element) -> Element:
    """Its parent, once the siblings on each side have moved to copies of that parent."""
    parent = child.getparent()
    style = parent.find(qn("w:rPr"))
    at = parent.index(child)
    sides: list[tuple[list[Element], Callable[[Element], None]]] = [
        ([sibling for sibling in parent[:at] if sibling is not style], parent.addprevious),
        (parent[at + 1 :], parent.addnext),
    ]
    for siblings, put in sides:
        if siblings:
            twin = parent.makeelement(parent.tag, parent.attrib)
            twin.extend(siblings if style is None else [deepcopy(style), *siblings])
            put(twin)
    return parent
