"""Know the files that `anthro report` writes, which it may replace and nobody should score."""

import os
import re
from codecs import BOM_UTF8

MAKER = "Made by anthro report"
PAGE_OPENING = b'<!doctype html>\n<html lang="en" data-generator="en_anthro '
_REACH = 4096
_MARKED = (".bib", ".pdf", ".png", ".svg", ".tex", ".txt")
_EXPORTED_HEADER = re.compile(
    rb'(?:"estimate","low","high"|"p_value","method"|"count","share"(?:,"negated","quoted")?'
    rb'|"method","mean")\r?\n'
)


def is_report(path: str) -> bool:
    """Whether this is a report's page, or a file of its export."""
    try:
        with open(path, "rb") as file:
            head = file.read(_REACH)
            file.seek(max(file.seek(0, os.SEEK_END) - _REACH, 0))
            tail = file.read()
    except OSError:
        return False
    if path.lower().endswith(".csv"):
        # CSV has no room for a mark, and anyone may count shares. Its LaTeX twin has the mark.
        has_header = _EXPORTED_HEADER.search(head.partition(b"\n")[0] + b"\n")
        return bool(has_header) and head.startswith(BOM_UTF8) and is_report(f"{path[:-4]}.tex")
    if path.lower().endswith(_MARKED):
        return MAKER.encode() in head + tail
    return head.startswith(PAGE_OPENING)
