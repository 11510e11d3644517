"""A text file's encoding, through charset-normalizer."""

import codecs
import math
import re

from ..errors import AnthroError

_WIDE = ["utf_32", "utf_16", "utf_16_le", "utf_16_be"]
_ACCENTED_WORD = re.compile(r"(?<![^\0- ,;])[^\0- ,;\x80-\uffff]*+[\x80-\uffff][^\0- ,;]*+")
# What other encodings look like in Windows-1252.
_GARBLED = re.compile(
    r"""[a-z][À-ÖØ-ÞŽŠŒŸ] | [a-z][•‚„†‡ˆ‰‹›˜¡¿¤¦¨¯¸³¹±¶\ufffd][a-z] | ^Ò[A-Za-z] | ^[ÐÑ]$
    | [^\0-\x7f\xa0“”‘’…–—•·]{4} | [ƒ‚].[ƒ‚] | â€ | [ÂÃ][\xa0-\xbf]""",
    re.VERBOSE,
)


def encoding_of(name: str, sample: bytes, given: str | None) -> str | None:
    """The codec for a file that holds `sample`, or None. A byte-order mark outweighs `given`."""
    from charset_normalizer import from_bytes

    page = _codec(name, given) if given else None
    if sample.startswith(codecs.BOM_UTF8):
        return "utf-8-sig"
    is_marked = sample.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE))
    if page and not is_marked and page not in ("utf-16", "utf-32"):
        return page
    is_wide = is_marked or 4 * sample.count(0) > len(sample)
    # Left to choose among all code pages, or to weigh odd characters, it garbles short files.
    matches = from_bytes(
        sample,
        cp_isolation=_WIDE if is_wide else ["utf_8", _declared(sample) or "cp1252"],
        threshold=0.5 if is_wide and not is_marked else math.inf,
    )
    if any("utf_8" in match.could_be_from_charset for match in matches):
        return "utf-8"
    best = matches.best()
    page = codecs.lookup(best.encoding).name if best else None if is_wide else "cp1252"
    return "utf-8" if page == "cp1252" and _is_damaged_utf8(sample) else page


def garbled_words(text: str) -> tuple[list[str], float]:
    """The words that no language would spell so, and their share of those that are not ASCII."""
    words = _ACCENTED_WORD.findall(text)
    garbled = list(filter(_GARBLED.search, words))
    return garbled, len(garbled) / max(1, len(words))


def _is_damaged_utf8(sample: bytes) -> bool:
    text = sample.decode("utf-8", "replace")
    return 2 * text.count("\ufffd") <= len(text) - len(text.encode("ascii", "ignore"))


def _declared(sample: bytes) -> str | None:
    """The code page that HTML or XML names. Browsers read Latin-1 as Windows-1252."""
    from charset_normalizer.utils import any_specified_encoding

    page = any_specified_encoding(sample) if sample.lstrip().startswith(b"<") else None
    return None if not page or page.startswith(("utf", "ascii", "latin_1")) else page


def _codec(name: str, given: str) -> str:
    try:
        b"text".decode(given, "replace")
    except (LookupError, ValueError):
        raise AnthroError(
            f"{name}: --encoding {given} is unknown. Try utf-8, cp1252 or utf-16."
        ) from None
    return codecs.lookup(given).name
