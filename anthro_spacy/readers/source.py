"""One input, opened: a file, a gzip file or standard input, as bytes, lines or whole text."""

import gzip
import importlib
import io
import os
import shutil
import sys
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property
from pathlib import PurePath
from typing import IO, Any, TypeVar

from ..errors import AnthroError
from .encoding import encoding_of
from .failures import describe
from .limits import MAX_PARSE_CHARS, PACKING_CHECKED_FROM_BYTES, TOO_LONG, check_packing
from .record import OnProblem, Problem, ProblemKind, ReadOptions
from .values import valid_text

STDIN = "-"
HEAD_BYTES = 1 << 17

T = TypeVar("T")


class Source:
    """Reads from the start each time it is asked, so a format can be recognised and then read."""

    def __init__(
        self,
        name: str,
        file: IO[bytes],
        options: ReadOptions,
        on_problem: OnProblem,
        done: set[str],
    ) -> None:
        self.name = name
        # The real paths of the files that this call has read, as one document may include another.
        self.done = done
        self._kept: dict[Callable[[Source], Any], Any] = {}
        self.options = options
        self.on_problem = on_problem
        self.has_lost = False
        self._has_stray_byte = False
        self._file = file
        self._gzipped = file.read(2) == b"\x1f\x8b"
        self.suffix = suffix_of(name)
        stream = self._bytes()
        self.head = stream.read(HEAD_BYTES)
        if self._gzipped:
            # Unpacking is far quicker than parsing, so go on to where a bomb gives itself away.
            with suppress(_DamagedGzipError):
                for _ in range(PACKING_CHECKED_FROM_BYTES // HEAD_BYTES + 1):
                    stream.read(HEAD_BYTES)

    def report(self, line: int | None, message: str, kind: ProblemKind = "broken") -> None:
        problem = Problem(self.name, line, valid_text(message), kind)
        self.has_lost |= problem.is_loss
        self.on_problem(problem)

    def report_unclosed(self, line: int, tag: str, last_line: str) -> None:
        """A file that also stops in mid-line has been cut, and has lost whatever came after."""
        message = f"the last record has no closing {tag} line: the file may be cut short."
        self.report(line, message, "note" if last_line.endswith("\n") else "unread_file")

    def require(self, module: str, package: str) -> Any:
        """Import a parser that only some formats need."""
        try:
            return importlib.import_module(module)
        except ImportError as error:
            raise AnthroError(
                f"{self.name}: reading this file needs {package}. "
                f'Run `pip install "{package}"`, or install en_anthro[formats].'
            ) from error

    def once(self, parse: "Callable[[Source], T]") -> T:
        """What `parse` makes of this file, which recognising it and reading it both need."""
        if parse not in self._kept:
            self._kept[parse] = parse(self)
        kept: T = self._kept[parse]
        return kept

    @property
    def is_empty(self) -> bool:
        return len(self.head) < HEAD_BYTES and not self.head.strip(b" \t\r\n\xef\xbb\xbf")

    @cached_property
    def known_encoding(self) -> str | None:
        """None if the bytes are no text that we can tell."""
        return encoding_of(self.name, self.telling_bytes, self.options.encoding)

    @property
    def encoding(self) -> str:
        return self.known_encoding or "utf-8"

    @cached_property
    def archive_names(self) -> list[str]:
        """The members of a ZIP file, and none for any other."""
        if not self.head.startswith(b"PK\x03\x04"):
            return []
        with self.seekable() as file, self.parsing("a Word or Excel file"):
            return zipfile.ZipFile(file).namelist()

    @cached_property
    def opening(self) -> str:
        """The first part of the text, enough to recognise its format."""
        return self._text(io.BytesIO(self.head)).read()

    def text(self) -> IO[str]:
        """The decoded text, with every kind of line end as a newline."""
        return self._text(self._bytes())

    def lines(self) -> Iterator[tuple[int, str]]:
        """Numbered lines. One that is past the limit is reported and left out."""
        text, number = self.text(), 0
        while line := text.readline(MAX_PARSE_CHARS + 1):
            number += 1
            if "\ufffd" in line:
                self.note_stray_byte(number)
            if len(line) <= MAX_PARSE_CHARS:
                # Files joined with `cat` have a byte-order mark at each seam.
                yield number, line.removeprefix("\ufeff")
                continue
            self.report(number, f"the line is {TOO_LONG}.")
            while line and not line.endswith("\n"):
                line = text.readline(HEAD_BYTES)

    def document(self, limit: int = MAX_PARSE_CHARS) -> str:
        text = self.text().read(limit + 1)
        if len(text) > limit:
            raise AnthroError(
                f"{self.name}: the document is longer than the limit of {limit:,} characters. "
                "Split it into parts."
            )
        if (stray := text.find("\ufffd")) >= 0:
            self.note_stray_byte(text.count("\n", 0, stray) + 1)
        return valid_text(text)

    def note_stray_byte(self, line: int) -> None:
        if not self._has_stray_byte:
            self._has_stray_byte = True
            self.report(line, f"a character here is not {self.encoding}. See --encoding.", "note")

    @contextmanager
    def seekable(self) -> Iterator[IO[bytes]]:
        """The bytes, for formats that keep their index at the end."""
        if self._gzipped:
            with _spooled(self._bytes()) as file:
                yield file
        else:
            yield self._bytes()

    @contextmanager
    def parsing(self, what: str) -> Iterator[None]:
        """Other people's parsers raise all sorts on a damaged file. Turn that into one message."""
        try:
            yield
        except AnthroError:
            raise
        except Exception as error:
            raise AnthroError(
                f"{self.name}: cannot be read as {what} ({describe(error)}). "
                "It may be damaged or cut short: export it again."
            ) from error

    def check_archive(self, archive: zipfile.ZipFile, limit: int) -> None:
        """zipfile never unpacks more than a member declares, so declared sizes can be trusted."""
        # Pictures and embedded files are never unpacked.
        parts = [
            part
            for part in archive.infolist()
            if not part.filename.startswith(("word/media/", "word/embeddings/"))
        ]
        unpacked = sum(part.file_size for part in parts)
        if unpacked > limit:
            raise AnthroError(
                f"{self.name}: unpacks to {unpacked // 10**6:,} MB, over the limit of "
                f"{limit // 10**6} MB. Split it, or save it as CSV or plain text."
            )
        for part in parts:
            check_packing(self.name, part.compress_size, part.file_size)

    @cached_property
    def telling_bytes(self) -> bytes:
        """The first stretch that is not plain ASCII, ending on a whole character."""
        sample = self.head
        if sample.isascii() and b"\0" not in sample and len(sample) == HEAD_BYTES:
            stream = self._bytes()
            chunk = b""
            with suppress(_DamagedGzipError):
                while (chunk := stream.read(HEAD_BYTES)) and chunk.isascii():
                    pass
                chunk += stream.read(HEAD_BYTES)
            sample = chunk or sample
        if len(sample) < HEAD_BYTES:
            return sample
        ends = range(len(sample) // 4 * 4, 0, -4)
        return sample[: next((end for end in ends if sample[end - 4 : end].isascii()), None)]

    def _bytes(self) -> IO[bytes]:
        self._file.seek(0)
        if self._gzipped:
            return io.BufferedReader(_Gunzipped(self.name, self._file))
        return self._file

    def _text(self, stream: IO[bytes]) -> IO[str]:
        return _TextView(stream, self.encoding, "replace")


class _DamagedGzipError(AnthroError):
    """A look ahead ignores it, so that the records before the damage are still read."""


class _TextView(io.TextIOWrapper):
    def close(self) -> None:
        """Leave the file open: `open_source` owns it."""


class _Gunzipped(io.RawIOBase):
    def __init__(self, name: str, file: IO[bytes]) -> None:
        self._name = name
        self._file = file
        self._gzip = gzip.GzipFile(fileobj=file, mode="rb")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            count = self._gzip.readinto1(buffer)
        except (OSError, EOFError, zlib.error) as error:
            raise _DamagedGzipError(
                f"{self._name}: the gzip file is damaged or cut short ({error})."
            ) from error
        check_packing(self._name, self._file.tell(), self._gzip.tell())
        return count


def suffix_of(name: str) -> str:
    return PurePath(name.lower().removesuffix(".gz")).suffix


@contextmanager
def _spooled(stream: IO[bytes]) -> Iterator[IO[bytes]]:
    with tempfile.TemporaryFile() as file:
        shutil.copyfileobj(stream, file)
        file.seek(0)
        yield file


@contextmanager
def open_source(
    path: str, options: ReadOptions, on_problem: OnProblem, done: set[str] | None = None
) -> Iterator[Source]:
    name = valid_text(path)
    with ExitStack() as stack:
        try:
            file: IO[bytes] = (
                sys.stdin.buffer if path == STDIN else stack.enter_context(open(path, "rb"))
            )
            if path == STDIN or not os.path.isfile(path):
                file = stack.enter_context(_spooled(file))
            source = Source(name, file, options, on_problem, set() if done is None else done)
        except OSError as error:
            raise AnthroError(f"{name}: cannot be read: {error.strerror or error}.") from error
        source.done.add(os.path.realpath(path))
        yield source
