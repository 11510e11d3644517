"""Recognises a file's format from its content. The extension only settles doubt."""

import re
import zipfile

from .columns import names_text
from .documents.docx import BODY_PART
from .source import NothingToReadError, Source
from .tables.delimited import layout_of
from .tables.json_file import FILLER

# Each format is named after the module that reads it.
TABLES = frozenset({"delimited", "json_file", "xlsx", "parquet", "ris", "bibtex", "tagged"})

_MARKUP_SUFFIXES = {
    **dict.fromkeys((".md", ".markdown", ".mdx", ".qmd", ".rmd"), "markdown"),
    **dict.fromkeys((".tex", ".ltx"), "latex"),
    **dict.fromkeys((".html", ".htm", ".xhtml"), "html_page"),
}
_DATA_SUFFIXES = {
    **dict.fromkeys((".csv", ".tsv", ".tab"), "delimited"),
    **dict.fromkeys((".json", ".jsonl", ".ndjson"), "json_file"),
    ".bib": "bibtex",
    ".ris": "ris",
}
SUFFIXES = frozenset(
    {
        *_MARKUP_SUFFIXES,
        *_DATA_SUFFIXES,
        ".txt",
        ".text",
        ".rst",
        ".pdf",
        ".docx",
        ".xlsx",
        ".parquet",
    }
)

_BIBTEX_ENTRY = r"@(?i:string[ \t]*[{(]\s*\w+\s*=|\w+[ \t]*[{(][^\s,]{0,200},\s*[\w-]+\s*=)"
_RIS_START = r"TY {1,2}- "
_JSON_START = (
    r'(?:\[\s*){0,2}\{\s*(?:"[^\n]{0,200}?"\s*:|\})|\[\s*"[^\n]*?"\s*(?:,|\]\s*\Z)|\[\s*\]\s*\Z'
)
_PERCENT_COMMENTS = r"(?:\s|%.*)*+"
# How a file of each format opens. These outweigh any extension.
_OPENINGS = {
    "json_file": re.compile(rf"(?:\s|//.*)*+(?:{_JSON_START})"),
    "html_page": re.compile(
        r"(?:\s|<\?xml[^>]*>|<!--.*?-->)*+<(?:!doctype html|html)", re.I | re.S
    ),
    "latex": re.compile(_PERCENT_COMMENTS + r"\\documentclass"),
    "bibtex": re.compile(_PERCENT_COMMENTS + _BIBTEX_ENTRY),
    "ris": re.compile(r"\s*" + _RIS_START),
    "tagged": re.compile(r"\s*(?:PMID- ?\d|(?:FN .*\s+VR [\d.]+\s+)?PT [A-Z]\s*\n[A-Z]{2} )"),
}
# What gives each format away further in. Markdown's fences may hold any of the others.
_SIGNS = {
    "markdown": re.compile(r"^(?:```|~~~)[\w+-]* *\n|\A--- *\n[\w-]+:", re.M),
    "ris": re.compile("^" + _RIS_START, re.M),
    "bibtex": re.compile(r"^[ \t]*" + _BIBTEX_ENTRY, re.M),
    "latex": re.compile(
        r"^[ \t]*\\(?:documentclass|begin\{|(?:chapter|(?:sub)*section)\*?\{)", re.M
    ),
    "html_page": re.compile(r"\A\s*<(?:head|body|meta|div|p|article|section|main|h1)[\s>]", re.I),
}
_MARKDOWN_HINT = re.compile(
    r"^#{1,6} \S|\w\]\((?:https?:|[./#])|^<!--|\*\*\w[^*\n]{0,80}\*\*", re.M
)
_CONTROL = re.compile("[\0-\x08\x0e-\x1a\x1c-\x1f]")
_UNREAD_KINDS = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected Office file. Save it as .docx or .xlsx",
    b"{\\rtf": "an RTF document. Save it as .docx or plain text",
    b"BZh9": "packed with bzip2. Unpack it first",
    b"\xfd7zXZ": "packed with xz. Unpack it first",
    b"\x28\xb5\x2f\xfd": "packed with zstd. Unpack it first",
}


def detect(source: Source) -> str:
    head = source.head
    if head.startswith(b"PK\x03\x04"):
        return _office_format(source)
    if head.startswith(b"PAR1\x15"):
        return "parquet"
    if re.search(rb"(?:\A|[\r\n])(?:\xef\xbb\xbf)?%PDF-\d", head[:1024]):
        return "pdf"
    for magic, kind in _UNREAD_KINDS.items():
        if head.startswith(magic):
            raise NothingToReadError(f"{source.name}: this is {kind}.")
    if source.suffix == ".parquet" and head.startswith(b"PAR1"):
        return "parquet"
    if len(_CONTROL.findall(source.opening)) > 2 + len(source.opening) / 50:
        raise NothingToReadError(
            f"{source.name}: this is not text, or any other format that can be read. "
            "If it is text, name its encoding with --encoding."
        )
    return _text_format(source)


def _office_format(source: Source) -> str:
    with source.seekable() as file, source.parsing("a Word or Excel file"):
        names = zipfile.ZipFile(file).namelist()
    if "xl/workbook.xml" in names:
        return "xlsx"
    if any(map(BODY_PART.fullmatch, names)):
        return "docx"
    raise NothingToReadError(
        f"{source.name}: this ZIP archive is no Word or Excel file. Unpack it, or save it as one."
    )


def _text_format(source: Source) -> str:
    text = source.opening
    for name, opening in _OPENINGS.items():
        if opening.match(text):
            return name
    markup, data = _MARKUP_SUFFIXES.get(source.suffix), _DATA_SUFFIXES.get(source.suffix)
    if markup:
        return markup
    if data == "json_file" and re.search(rf"\A{FILLER}[\[{{]|^\{{", text, re.M):
        return data
    layout = layout_of(source)
    fenced = not data and "\n```" in text
    if (layout.is_certain and not fenced) or (data == "delimited" and layout.width > 1):
        return "delimited"
    if data == "delimited" and (layout.names_text or text.startswith('"')):
        return data
    for name, sign in _SIGNS.items():
        if sign.search(text):
            return name
    has_paragraphs = "\n\n" in text.strip()
    if data in ("bibtex", "ris") or (data == "delimited" and not has_paragraphs):
        return data
    # A lone column shows only by its name. "Abstract" with a capital is more likely a heading.
    first_line = text.partition("\n")[0]
    is_name = first_line.islower() or source.options.text_column
    if layout.is_likely or (is_name and names_text(first_line, source.options)):
        return "delimited"
    return "markdown" if _MARKDOWN_HINT.search(text) else "text"
