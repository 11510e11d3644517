"""Files that no reader takes, and that must not pass for plain text."""

import re

from ..errors import AnthroError
from .columns import holds_prose
from .documents.html_page import TAGS
from .encoding import garbled_words
from .failures import NeedsOptionError, NothingToReadError
from .source import Source

_SAVE_AS_WORD = "Save it as .docx or plain text"
_SAVE_AS_TABLE = "Save it as .xlsx or CSV"
# Kinds of file that hold text and are not read, each with the remedy.
UNREAD_SUFFIXES = {
    f".{suffix}": remedy
    for remedy, suffixes in {
        _SAVE_AS_WORD: "doc odt pages wpd epub mobi ppt pptx odp eml msg mbox",
        _SAVE_AS_TABLE: "xls xlsb ods numbers feather arrow orc avro dta sav rds rdata sqlite",
        "Unpack it first": "zip tar tgz 7z rar bz2 xz zst",
    }.items()
    for suffix in suffixes.split()
}
_UNREAD_STARTS = {
    rb"\xd0\xcf\x11\xe0": "an old or password-protected Office file. Save it as .docx or .xlsx",
    rb"BZh[1-9]1AY": "packed with bzip2. Unpack it first",
    rb"\xfd7zXZ": "packed with xz. Unpack it first",
    rb"\x28\xb5\x2f\xfd": "packed with zstd. Unpack it first",
    rb"PK\x03\x04": "a ZIP archive, but no Word or Excel file. Unpack it, or save it as one",
}
_CONTROL = re.compile("[\0-\x08\x0e-\x1a\x1c-\x1f]")
_XML_ROOT = re.compile(
    r"(?:\s|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^\[>]*+(?:\[.*?\]\s*)?>)*+<([\w:.-]+)(?:\s[^<>]*+)?/?>",
    re.S,
)
_XML_PART = re.compile(r'>([^<>]+)<|="([^"<]+)"|CDATA\[([^\]]+)')


def refuse_unless_text(source: Source) -> None:
    for start, kind in _UNREAD_STARTS.items():
        if re.match(start, source.head):
            raise AnthroError(f"{source.name}: this is {kind}.")
    if source.known_encoding and len(_CONTROL.findall(source.opening)) <= (
        2 + len(source.opening) / 50
    ):
        return
    if remedy := UNREAD_SUFFIXES.get(source.suffix):
        raise AnthroError(f"{source.name}: {source.suffix} files are not read. {remedy}.")
    raise NotTextError(
        f"{source.name}: this is not text, or any other format that can be read. "
        "If it is text, name its encoding with --encoding."
    )


def refuse_garbled(source: Source) -> None:
    """Any bytes pass for Windows-1252, so only the words can show that they are something else."""
    if source.encoding != "cp1252" or source.options.encoding:
        return
    garbled, share = garbled_words(source.telling_bytes.decode("cp1252", "replace"))
    if garbled:
        doubt = (
            f"this is not UTF-8, and as Windows-1252 it reads {garbled[0][:40]!r}. Save it as "
            "UTF-8, or name its encoding with --encoding, such as mac_roman, cp1251 or shift_jis."
        )
        if share >= 0.5:
            raise NeedsOptionError(f"{source.name}: {doubt}")
        source.report(None, doubt, "note")


class NotTextError(AnthroError):
    """A picture or a program, unless its extension promises text."""


def refuse_unread_markup(source: Source) -> None:
    text = source.opening
    root = _XML_ROOT.match(text)
    if root and (
        source.suffix == ".xml"
        or text.lstrip().startswith(("<?xml", "<!DOCTYPE"))
        or (root[1].lower() not in TAGS and re.match(r"\s*<", text[root.end() :]))
    ):
        has_prose = holds_prose("".join(parts) for parts in _XML_PART.findall(text))
        raise (AnthroError if has_prose else NothingToReadError)(
            f"{source.name}: this is XML of a kind that is not read (<{root[1][:60]}>). "
            "Only PubMed's is. Export it as CSV, RIS or plain text."
        )
    if source.suffix in (".eml", ".mbox"):
        raise AnthroError(f"{source.name}: e-mail is not read. {_SAVE_AS_WORD}.")
