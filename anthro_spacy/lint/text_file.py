"""Makes changes in a text file, and leaves every other byte as it was."""

import codecs
import difflib
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from ..errors import AnthroError
from ..readers import ReadOptions
from ..readers.source import open_source
from ..tables.files import Outputs
from .findings import Change, Edit, edited
from .paths import from_folder

_LINE_END = re.compile(r"\r\n?|\n")
# Python's own codecs for these would write the mark and the byte order of this machine.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    codecs.BOM_UTF8: "utf-8",
}


class Revision:
    """A file's bytes before and after the changes, which must come in order."""

    def __init__(self, path: str, changes: Iterable[Change], options: ReadOptions) -> None:
        self.path = path
        self._before = Path(path).read_bytes()
        with open_source(path, options, lambda problem: None) as source:
            marked = (codec for mark, codec in _MARKS.items() if self._before.startswith(mark))
            self._codec = next(marked, source.encoding.removesuffix("-sig"))
        try:
            # A stray byte becomes one character, as it does for the reader, and then itself again.
            text = self._before.decode(self._codec, "surrogateescape")
            is_lossless = self._encoded(text) == self._before
        except UnicodeError:
            is_lossless = False
        if not is_lossless:
            raise AnthroError(
                f"{path}: left as it is, as saving it in {self._codec} would change other bytes. "
                "Save it as UTF-8 first."
            )
        self._after = self._encoded(edited(text, self._edits(text, changes)))

    def save(self) -> None:
        path = Path(self.path)
        with Outputs([path], force=True).drafts() as drafts:
            drafts[path].write_bytes(self._after)

    def patch(self) -> bytes:
        """For `git apply` and `patch -p1`, which compare bytes and cannot read UTF-16."""
        sides = [self._before, self._after]
        if self._codec.startswith(("utf-16", "utf-32")):
            sides = [side.decode(self._codec).encode() for side in sides]
        before, after = (re.findall(rb"[^\n]*\n|[^\n]+", side) for side in sides)
        name = from_folder(self.path, Path.cwd()).encode(errors="surrogateescape")
        # A tab ends a name that holds spaces.
        name += b"\t" * (b" " in name)
        lines = difflib.diff_bytes(difflib.unified_diff, before, after, b"a/" + name, b"b/" + name)
        ending = b"\n\\ No newline at end of file\n"
        return b"".join(line if line.endswith(b"\n") else line + ending for line in lines)

    def _encoded(self, text: str) -> bytes:
        return text.encode(self._codec, "surrogateescape")

    def _edits(self, text: str, changes: Iterable[Change]) -> Iterator[Edit]:
        line_starts = [int(text.startswith("\ufeff"))]
        line_starts += (found.end() for found in _LINE_END.finditer(text))
        for change in changes:
            start, end = (
                line_starts[line - 1] + column - 1 if line <= len(line_starts) else len(text)
                for line, column in (change.start, change.end)
            )
            if _LINE_END.sub("\n", text[start:end]) != change.original:
                raise AnthroError(
                    f"{self.path}:{change.start[0]}: left as it is, as the file no longer has "
                    f'"{change.original}" here. It may be compressed, or have changed meanwhile.'
                )
            own_end = _LINE_END.search(text, start, end)
            yield Edit(start, end, change.replacement.replace("\n", own_end[0] if own_end else ""))
