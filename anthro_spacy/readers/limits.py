"""How much a file may ask of the readers. docs/formats.md states each limit."""

from ..errors import AnthroError

MAX_TEXT_CHARS = 5_000_000
# Whatever is parsed in one piece: a line, a row, an entry, a PDF page or a marked-up document.
MAX_PARSE_CHARS = 20_000_000
MAX_NESTING = 100
# Paragraphs of a marked-up document; in Markdown also its lines, and its opening and closing marks.
MAX_BLOCKS = 1_000_000
MAX_DOCX_BYTES = 200_000_000
MAX_XLSX_BYTES = 500_000_000
# Real text packs about 5 to 1, and a million copies of one row about 300 to 1.
MAX_PACKING_RATIO = 500
PACKING_CHECKED_FROM_BYTES = 20_000_000

TOO_LONG = f"longer than the limit of {MAX_PARSE_CHARS:,} characters"
TOO_MANY_BLOCKS = (
    f"has over {MAX_BLOCKS:,} lines or blocks, which is the limit. Split it into parts"
)
TOO_DEEP = f"nested deeper than the limit of {MAX_NESTING} levels"


def check_packing(name: str, packed: int, unpacked: int) -> None:
    if unpacked > max(PACKING_CHECKED_FROM_BYTES, packed * MAX_PACKING_RATIO):
        raise AnthroError(
            f"{name}: unpacks to over {MAX_PACKING_RATIO} times its size, which is the limit. "
            "If you trust it, unpack it or save it as text first."
        )
