"""Which rewrites go back into which files."""

from collections.abc import Callable, Iterable, Iterator

from ..errors import AnthroError
from ..readers import ReadOptions
from .findings import Finding, Fix, compatible
from .positions import TEXT_DOCUMENTS, format_name
from .text_file import Revision


def revisions(
    findings: Iterable[Finding],
    options: ReadOptions,
    warn: Callable[[str], None],
    fail: Callable[[str], None],
) -> Iterator[Revision]:
    """Each text document with its automatic fixes made. One that fails spares the others."""
    fixes: dict[str, list[Fix]] = {}
    for finding in findings:
        if finding.fix and finding.fix.automatic:
            fixes.setdefault(finding.file, []).append(finding.fix)
    for path, own in fixes.items():
        name = format_name(path, options)
        if name == "docx":
            warn(f"{path}: left as it is. For a copy with tracked changes, use -o FILE.docx.")
        elif name not in TEXT_DOCUMENTS:
            warn(f"{path}: left as it is, as only documents in a text format are rewritten.")
        else:
            try:
                yield Revision(path, compatible(own), options)
            except AnthroError as error:
                fail(str(error))
