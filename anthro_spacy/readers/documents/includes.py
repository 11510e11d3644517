"""The files that AsciiDoc and reStructuredText include."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path

from ...errors import AnthroError
from ..record import Record
from ..source import STDIN, Source, open_source, suffix_of

_PLAIN = ("", ".txt", ".inc")


def included_records(
    source: Source,
    line: int,
    name: str,
    read: Callable[[Source], Iterator[Record]],
    suffixes: tuple[str, ...],
) -> Iterator[Record]:
    """Nothing for source code or a file that was read before. One out of reach is lost text."""
    if suffix_of(name) not in (*suffixes, *_PLAIN):
        return
    folder = Path(source.name).parent
    path = os.path.normpath(folder / name)
    real = Path(os.path.realpath(path))
    # A manual often includes the README above its folder.
    roots = [folder, Path.cwd()] if real.suffix.lower() in suffixes else [folder]
    is_inside = any(real.is_relative_to(os.path.realpath(root)) for root in roots)
    if str(real) in source.done:
        return
    try:
        if source.name == STDIN or not is_inside or not os.path.isfile(real):
            raise AnthroError(
                f"the included file {name} is not in the document's folder, so is not read."
            )
        with open_source(path, source.options, source.on_problem, source.done) as file:
            yield from read(file)
    except AnthroError as error:
        source.report(line, str(error), "unread_file")
