"""Adds the comments and tracked changes. python-docx writes back all that it is not asked about."""

import zipfile
from collections.abc import Iterable, Sequence
from copy import deepcopy
from datetime import UTC, datetime
from itertools import chain, count
from pathlib import Path

import docx
from docx.opc.oxml import serialize_part_xml
from docx.oxml import OxmlElement, parse_xml
from docx.oxml.ns import qn

from ...errors import AnthroError
from ...readers.documents.docx import NOTE_PARTS
from ...readers.failures import describe
from ..findings import Change, Finding, compatible
from .runs import Element, outermost, paragraphs_in, runs_between, set_text, text_of

AUTHOR = "anthro"
# The archive's comment. Word drops it on saving, so a copy that someone worked on is not ours.
_UNTOUCHED = b"Written by anthro lint"
_REVISIONS = tuple(qn(f"w:{name}") for name in ("ins", "del", "moveTo", "moveFrom", "rPrChange"))


def is_untouched_review(path: str | Path) -> bool:
    if not zipfile.is_zipfile(path):
        return False
    with zipfile.ZipFile(path) as archive:
        return archive.comment == _UNTOUCHED


class Review:
    def __init__(self, path: str) -> None:
        self._path = path
        try:
            self._document = docx.Document(path)
            parts = {part.partname[1:]: part for part in self._document.part.package.iter_parts()}
            # python-docx keeps the notes as bytes.
            self._notes = {parts[n]: parse_xml(parts[n].blob) for n in NOTE_PARTS if n in parts}
        except Exception as error:
            raise AnthroError(
                f"{path}: comments cannot be added to this file ({describe(error)}). "
                "Save it from Word as a .docx document."
            ) from error
        self._roots = [self._document.element, *self._notes.values()]
        self._paragraphs = [found for root in self._roots for found in paragraphs_in(root)]
        self._date = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")

    def add(self, findings: Sequence[Finding]) -> tuple[int, int]:
        """Gives the number of comments and of tracked changes. Call it once."""
        new = [finding for finding in findings if not self._has_comment(finding)]
        for finding in new:
            self._comment(finding)
        changes = compatible(finding.fix for finding in new if finding.fix)
        # From the end, so that the places of those still to come stay true.
        for change in reversed(changes):
            self._track(change)
        return len(new), len(changes)

    def save(self, path: Path) -> None:
        self._number_revisions()
        for part, root in self._notes.items():
            part._blob = serialize_part_xml(root)
        self._document.save(str(path))
        with zipfile.ZipFile(path, "a") as archive:
            archive.comment = _UNTOUCHED

    def _paragraph(self, number: int, start: int, end: int, expected: str) -> Element:
        """Columns count from 1."""
        paragraph = self._paragraphs[number - 1] if number <= len(self._paragraphs) else None
        if paragraph is None or text_of(paragraph)[start - 1 : end - 1].split() != expected.split():
            raise AnthroError(
                f'{self._path}: "{expected}" cannot be found again in paragraph {number}, so no '
                "copy was written. Without -o, --context lists the findings."
            )
        return paragraph

    def _stand_in(self, paragraph: Element) -> Element | None:
        """The run of the main text that holds a paragraph's text box, or refers to its note.

        Word takes no comment in a text box, and LibreOffice cannot open a file with one in a note.
        """
        for note in paragraph.iterancestors(qn("w:footnote"), qn("w:endnote")):
            body = self._document.element
            references = body.iter(f"{note.tag}Reference")
            own = (r.getparent() for r in references if r.get(qn("w:id")) == note.get(qn("w:id")))
            return next(chain(own, body.iter(qn("w:r"))))
        holders = list(paragraph.iterancestors(qn("w:r")))
        return holders[-1] if holders else None

    def _has_comment(self, finding: Finding) -> bool:
        """From an earlier review."""
        paragraph = self._paragraph(finding.line, finding.column, finding.end_column, finding.cue)
        if (run := self._stand_in(paragraph)) is not None:
            paragraph = next(run.iterancestors(qn("w:p")))
        numbers = (int(mark.get(qn("w:id"))) for mark in paragraph.iter(qn("w:commentRangeStart")))
        comments = map(self._document.comments.get, numbers)
        return any(comment and comment.text.startswith(finding.message) for comment in comments)

    def _comment(self, finding: Finding) -> None:
        paragraph, text = self._paragraphs[finding.line - 1], finding.message
        if (run := self._stand_in(paragraph)) is None:
            runs = runs_between(paragraph, finding.column - 1, finding.end_column - 1)
        else:
            runs, text = [run], f"{text}\nIn this note or text box: {finding.sentence}"
        comment = self._document.comments.add_comment(text, AUTHOR, AUTHOR[0].upper())
        mark = {qn("w:id"): str(comment.comment_id)}
        reference = OxmlElement("w:r")
        reference.append(OxmlElement("w:commentReference", mark))
        outermost(runs[0]).addprevious(OxmlElement("w:commentRangeStart", mark))
        last = outermost(runs[-1])
        last.addnext(reference)
        last.addnext(OxmlElement("w:commentRangeEnd", mark))

    def _track(self, change: Change) -> None:
        (number, start), (_, end) = change.start, change.end
        paragraph = self._paragraph(number, start, end, change.original)
        runs = runs_between(paragraph, start - 1, end - 1)
        if change.replacement.endswith(change.original):
            added = change.replacement.removesuffix(change.original)
            outermost(runs[0]).addprevious(self._insertion(added, runs[0]))
            return
        if change.replacement:
            outermost(runs[-1]).addnext(self._insertion(change.replacement, runs[0]))
        for run in runs:
            deletion = self._revision("w:del")
            run.addprevious(deletion)
            deletion.append(run)
            for text in run.findall(qn("w:t")):
                text.tag = qn("w:delText")

    def _insertion(self, text: str, model: Element) -> Element:
        """In the style of the run that it replaces."""
        run = OxmlElement("w:r")
        if model.rPr is not None:
            run.append(deepcopy(model.rPr))
            run.rPr.remove_all("w:rPrChange")
        run.append(OxmlElement("w:t"))
        set_text(run[-1], text)
        insertion = self._revision("w:ins")
        insertion.append(run)
        return insertion

    def _revision(self, tag: str) -> Element:
        return OxmlElement(tag, {qn("w:author"): AUTHOR, qn("w:date"): self._date})

    def _number_revisions(self) -> None:
        """Ours have no id yet, and the halves of one that was cut have the same."""
        used = {number for root in self._roots for number in _ids(root.iter())}
        fresh = (str(number) for number in count(len(used)) if str(number) not in used)
        seen: set[str | None] = {None}
        for revision in (found for root in self._roots for found in root.iter(*_REVISIONS)):
            if revision.get(qn("w:id")) in seen:
                revision.set(qn("w:id"), next(fresh))
            seen.add(revision.get(qn("w:id")))


def _ids(elements: Iterable[Element]) -> Iterable[str]:
    return filter(None, (element.get(qn("w:id")) for element in elements))
