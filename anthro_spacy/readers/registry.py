"""Every format that is read. To add one, write its module and list it here."""

from .bibliographies import bibtex, endnote, pubmed, pubmed_xml, ris, web_of_science
from .chats import transcript
from .documents import (
    asciidoc,
    docx,
    html_page,
    latex,
    markdown,
    mdx,
    notebook,
    pdf,
    restructured_text,
    rtf,
    text,
)
from .format import Format
from .news import factiva, lexisnexis, nexis, proquest
from .refusals import refuse_garbled, refuse_unless_text, refuse_unread_markup
from .source import Source
from .tables import delimited, json_file, parquet, xlsx

# Where two formats pass the same test, the earlier one wins.
FORMATS: tuple[Format, ...] = tuple(
    module.FORMAT
    for module in (
        notebook,
        json_file,
        delimited,
        xlsx,
        parquet,
        nexis,
        lexisnexis,
        proquest,
        factiva,
        ris,
        bibtex,
        web_of_science,
        pubmed,
        pubmed_xml,
        endnote,
        latex,
        html_page,
        docx,
        rtf,
        pdf,
        mdx,
        asciidoc,
        restructured_text,
        transcript,
        markdown,
        text,
    )
)
SUFFIXES = frozenset(suffix for known in FORMATS for suffix in known.suffixes)


def format_of(source: Source) -> Format:
    """The content decides, and the extension only settles doubt."""

    def first_to_pass(test: str) -> Format | None:
        for known in FORMATS:
            if (passes := getattr(known, test)) and passes(source):
                return known
        return None

    if found := first_to_pass("magic"):
        return found
    refuse_unless_text(source)
    refuse_garbled(source)
    if found := first_to_pass("opening"):
        return found
    refuse_unread_markup(source)
    return first_to_pass("sign") or first_to_pass("hint") or text.FORMAT
