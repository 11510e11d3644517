"""Works out how a text file is encoded."""

import codecs
import re

from ..errors import AnthroError

# UTF-32 comes first, as its mark starts with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
)
_DECLARED = re.compile(rb"<(?:meta|\?xml)[^<>]{0,200}(?:charset|encoding)=[\"']?([\w-]+)", re.I)
_WESTERN = ("cp1252", "mac_roman", "cp850")
# What English text plausibly holds beyond ASCII, and where. Each code page is scored by this.
_PLAUSIBLE = re.compile(
    r"(?<=[a-z])[éèêëàáâäãåçíîïñóôöøúüß]|[éÉÅÖÜ](?=[a-z]{2})|(?<=\w)’|(?<!\w)[“‘](?=\w)"
    r"|(?<=\S)”(?!\w)|(?<= )[–—©](?= )|(?<=\d)[–°]|(?<=\w)—(?=\w)|[€£](?=\d)|…(?!\w)"
)
_NON_LATIN_WORD = re.compile(rb"[\x80-\xff]{4}")

# Stray Windows bytes in UTF-8 are common in files that were pasted together, and a Windows file
# whose first accent comes late looks like UTF-8 at first.
WINDOWS_FALLBACK = "anthro_windows_fallback"


def _as_windows(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error(WINDOWS_FALLBACK, _as_windows)


def choose_encoding(name: str, head: bytes, given: str | None) -> tuple[str, bool]:
    """The encoding of a file that starts with `head`, and whether that is in doubt."""
    for mark, encoding in _MARKS:
        if head.startswith(mark):
            return encoding, False
    if given:
        if codec := _text_codec(given):
            return _unmarked_wide(head) or f"{codec}-le" if codec in (
                "utf-16",
                "utf-32",
            ) else codec, False
        raise AnthroError(f"{name}: --encoding {given} is unknown. Try utf-8, cp1252 or utf-16.")
    if wide := _unmarked_wide(head):
        return wide, False
    if _is_mostly_utf8(head):
        return "utf-8", False
    declared = _DECLARED.search(head[:2048])
    codec = _text_codec(declared[1].decode()) if declared else None
    if codec and not codec.startswith("utf"):
        return "cp1252" if codec in ("iso8859-1", "ascii") else codec, False
    if _NON_LATIN_WORD.search(head):
        from charset_normalizer import from_bytes

        best = from_bytes(head[: head.rfind(b"\n") + 1] or head).best()
        return best.encoding if best and not best.encoding.startswith("utf") else "cp1252", True
    return max(
        _WESTERN, key=lambda page: len(_PLAUSIBLE.findall(head.decode(page, "replace")))
    ), False


def _text_codec(name: str) -> str | None:
    try:
        b"text".decode(name, "replace")
    except (LookupError, ValueError):
        return None
    return codecs.lookup(name).name


def _unmarked_wide(head: bytes) -> str | None:
    """UTF-16 without a mark shows as a zero in every other byte."""
    even, odd, most = head[0::2].count(0), head[1::2].count(0), len(head) * 0.3
    if odd > most and even * 10 < odd:
        return "utf-16-le"
    if even > most and odd * 10 < even:
        return "utf-16-be"
    return None


def _is_mostly_utf8(head: bytes) -> bool:
    text = codecs.getincrementaldecoder("utf-8")("surrogateescape").decode(head)
    invalid = len(re.findall("[\udc80-\udcff]", text))
    return 2 * invalid <= len(text) - len(text.encode("ascii", "ignore"))
