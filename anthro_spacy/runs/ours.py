"""Know the files that our commands wrote, so that a folder's outputs never become its inputs."""

from ..tables.answers import is_audit_file
from ..tables.report_files import is_report
from .anthroscore_tables import is_ours as is_anthroscore_file
from .saved import is_result_file


def is_our_output(path: str) -> bool:
    tests = is_report, is_result_file, is_anthroscore_file, is_audit_file
    return any(test(path) for test in tests)
