"""Findings as text, JSON, SARIF 2.1.0 and GitHub workflow commands."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any
from urllib.parse import quote

from ..schema import CATEGORIES
from ..tables.formats import json_text
from ..tables.rows import VERSION_COLUMN
from .findings import OTHER, PRONOUN, Finding, Fix
from .paths import from_repository

_RULES = {
    **{name: f"Wording credits an AI with {name.replace('_', ' ')}." for name in CATEGORIES},
    OTHER: "Wording credits an AI with something human.",
    PRONOUN: 'An AI is called "he" or "she".',
}
_GITHUB_DATA = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_GITHUB_PROPERTY = _GITHUB_DATA | str.maketrans({":": "%3A", ",": "%2C"})


def as_text(finding: Finding) -> str:
    return f"{finding.file}:{finding.line}:{finding.column}: {finding.message}"


def context_of(finding: Finding) -> list[str]:
    """Lines that let a reader find the place in a document that shows no line numbers."""
    lines = [f"page {finding.page}"] if finding.page else []
    lines += [f'under "{finding.heading}"'] if finding.heading else []
    return [f"    {line}" for line in (*lines, finding.sentence)]


def as_github(finding: Finding) -> str:
    properties: dict[str, object] = {"file": from_repository(finding.file), "line": finding.line}
    properties |= {"endLine": finding.end_line, "col": finding.column}
    if finding.end_line == finding.line:
        properties["endColumn"] = finding.end_column
    properties["title"] = f"anthro ({finding.rule})"
    listed = ",".join(f"{k}={str(v).translate(_GITHUB_PROPERTY)}" for k, v in properties.items())
    return f"::warning {listed}::{finding.message.translate(_GITHUB_DATA)}"


def as_json(findings: Iterable[Finding], errors: list[str], version: str) -> str:
    listed = [finding.as_dict() for finding in findings]
    return json_text({VERSION_COLUMN: version, "findings": listed, "errors": errors}, indent=2)


def as_sarif(findings: Iterable[Finding], errors: list[str], version: str) -> str:
    rules = [{"id": name, "shortDescription": {"text": text}} for name, text in _RULES.items()]
    notes = [{"level": "error", "message": _sarif_message(error)} for error in errors]
    run = {
        "tool": {"driver": {"name": "anthro", "version": version, "rules": rules}},
        "invocations": [{"executionSuccessful": not errors, "toolExecutionNotifications": notes}],
        "columnKind": "unicodeCodePoints",
        "results": [_sarif_result(finding) for finding in findings],
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return json_text({"$schema": schema, "version": "2.1.0", "runs": [run]}, indent=2)


def _sarif_result(finding: Finding) -> dict[str, Any]:
    path = Path(from_repository(finding.file))
    artifact = {"uri": path.as_uri() if path.is_absolute() else quote(path.as_posix())}
    location = {"artifactLocation": artifact, "region": _sarif_region(finding)}
    result: dict[str, Any] = {
        "ruleId": finding.rule,
        "level": "warning",
        "message": _sarif_message(finding.message),
        "locations": [{"physicalLocation": location}],
    }
    if fix := finding.fix:
        edit = {"deletedRegion": _sarif_region(fix), "insertedContent": {"text": fix.replacement}}
        change = {"artifactLocation": artifact, "replacements": [edit]}
        result["fixes"] = [{"artifactChanges": [change]}]
    return result


def _sarif_region(place: Finding | Fix) -> dict[str, int]:
    return {
        "startLine": place.line,
        "startColumn": place.column,
        "endLine": place.end_line,
        "endColumn": place.end_column,
    }


def _sarif_message(text: str) -> dict[str, str]:
    """SARIF reads braces as placeholders and square brackets as links."""
    return {"text": text.translate(str.maketrans({"{": "{{", "}": "}}", "[": r"\[", "]": r"\]"}))}
