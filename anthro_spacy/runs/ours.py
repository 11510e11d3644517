"""Know the files that our commands wrote, so that a folder's outputs never become its inputs."""

import os
from pathlib import Path

from ..tables.answers import is_audit_file
from .anthroscore_tables import is_ours as is_anthroscore_file
from .saved import is_result_file

_PAGE = b'<!doctype html>\n<html lang="en" data-generator="en_anthro '
_EXPORT = b"Made by anthro report"
_EXPORT_SUFFIXES = (".tex", ".bib", ".txt", ".svg", ".pdf")
_END_BYTES = 4096


def is_our_output(path: str) -> bool:
    try:
        with open(path, "rb") as file:
            head = file.read(_END_BYTES)
            file.seek(max(file.seek(0, os.SEEK_END) - _END_BYTES, 0))
            tail = file.read()
    except OSError:
        return False
    if Path(path).suffix.lower() in _EXPORT_SUFFIXES:
        return _EXPORT in head + tail
    tests = is_result_file, is_anthroscore_file, is_audit_file
    return head.startswith(_PAGE) or any(test(path) for test in tests)
