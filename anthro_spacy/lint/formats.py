"""Findings as text, JSON, SARIF 2.1.0 and GitHub workflow commands."""

import json
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any
from urllib.parse import quote

from ..about import __version__
from ..schema import CATEGORIES
from ..tables.rows import VERSION_COLUMN
from .findings import OTHER, PRONOUN, Finding

_RULES = {
    **{name: f"Wording credits an AI with {name.replace('_', ' ')}." for name in CATEGORIES},
    OTHER: "Wording credits an AI with something human.",
    PRONOUN: 'An AI is called "he" or "she".',
}
_GITHUB_DATA = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_GITHUB_PROPERTY = _GITHUB_DATA | str.maketrans({":": "%3A", ",": "%2C"})


def as_text(finding: Finding) -> str:
    return f"{finding.file}:{finding.line}:{finding.column}: {finding.message}"


def as_github(finding: Finding) -> str:
    properties: dict[str, object] = {"file": _relative(finding.file), "line": finding.line}
    properties |= {"endLine": finding.end_line, "col": finding.column}
    if finding.end_line == finding.line:
        properties["endColumn"] = finding.end_column
    properties["title"] = f"anthro ({finding.rule})"
    listed = ",".join(f"{k}={str(v).translate(_GITHUB_PROPERTY)}" for k, v in properties.items())
    return f"::warning {listed}::{finding.message.translate(_GITHUB_DATA)}"


def as_json(findings: Iterable[Finding], errors: list[str]) -> str:
    listed = [finding._asdict() for finding in findings]
    return _dumps({VERSION_COLUMN: __version__, "findings": listed, "errors": errors})


def as_sarif(findings: Iterable[Finding], errors: list[str]) -> str:
    rules = [{"id": name, "shortDescription": {"text": text}} for name, text in _RULES.items()]
    notes = [{"level": "error", "message": _sarif_message(error)} for error in errors]
    run = {
        "tool": {"driver": {"name": "anthro", "version": __version__, "rules": rules}},
        "invocations": [{"executionSuccessful": not errors, "toolExecutionNotifications": notes}],
        "columnKind": "unicodeCodePoints",
        "results": [_sarif_result(finding) for finding in findings],
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return _dumps({"$schema": schema, "version": "2.1.0", "runs": [run]})


def _sarif_result(finding: Finding) -> dict[str, Any]:
    region = {
        "startLine": finding.line,
        "startColumn": finding.column,
        "endLine": finding.end_line,
        "endColumn": finding.end_column,
    }
    path = Path(_relative(finding.file))
    uri = path.as_uri() if path.is_absolute() else quote(path.as_posix())
    return {
        "ruleId": finding.rule,
        "level": "warning",
        "message": _sarif_message(finding.message),
        "locations": [{"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}],
    }


def _sarif_message(text: str) -> dict[str, str]:
    """SARIF reads braces as placeholders and square brackets as links."""
    return {"text": text.translate(str.maketrans({"{": "{{", "}": "}}", "[": r"\[", "]": r"\]"}))}


def _relative(file: str) -> str:
    """Code hosts match a path from the repository's root, where the command is run."""
    path = Path(os.path.abspath(file))
    return (path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path).as_posix()


def _dumps(document: dict[str, Any]) -> str:
    return json.dumps(document, ensure_ascii=False, indent=2)
