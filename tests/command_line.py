"""Run the `anthro` command in this process or in its own, and make files for it."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from anthro_spacy.cli import app

HUMAN = "ChatGPT understands your worries."
PLAIN = "The language model outputs a ranking."
NO_AI = "Rain fell on the harbour all night."
GERMAN = "Das Modell ChatGPT versteht die Frage nicht, und wir werden es mit einem Test prüfen."


def anthro(*arguments, stdin=None, exit_code=0):
    result = CliRunner().invoke(app, list(map(str, arguments)), input=stdin, catch_exceptions=False)
    assert result.exit_code == exit_code, result.output
    return result


def error_of(*arguments):
    """The one line that a failing command ends with."""
    stderr = anthro(*arguments, exit_code=2).stderr
    assert stderr.count("error: ") == 1
    assert stderr.splitlines()[-1].startswith("error: ")
    return stderr.splitlines()[-1]


def start(*arguments, python_flags=(), **options):
    command = [sys.executable, *python_flags, "-m", "anthro_spacy", *map(str, arguments)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen(command, **{**pipes, **options})


def parse_lines(text):
    return [json.loads(line) for line in text.splitlines()]


def alike(rows):
    """Rows to compare with, where a workbook may have dropped a score's seventeenth digit."""
    return [
        {
            name: pytest.approx(v, rel=1e-14) if isinstance(v, float) else v
            for name, v in row.items()
        }
        for row in rows
    ]


def write_lines(path, rows):
    Path(path).parent.mkdir(exist_ok=True)
    Path(path).write_text("".join(f"{json.dumps(row)}\n" for row in rows), encoding="utf8")
    return Path(path)
