"""Run the examples in the README and the docs: Python blocks, and `anthro` lines in bash blocks."""

import doctest
import re
import shlex
import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

from anthro_spacy.cli import app

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(python|bash)\n(.*?)^```", re.MULTILINE | re.DOTALL)
by_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def run_commands(code):
    lines = [line for line in code.replace("\\\n", " ").splitlines() if line.startswith("anthro ")]
    for line in lines:
        command, _, redirect = line.partition(" > ")
        arguments = shlex.split(command, comments=True)[1:]
        result = CliRunner().invoke(app, arguments, catch_exceptions=False)
        assert result.exit_code in ((0, 1) if arguments[0] == "lint" else (0,)), result.output
        if redirect:
            Path(redirect.split()[0]).write_text(result.stdout, encoding="utf8")


def run_python(code, names, page):
    if not code.startswith(">>>"):
        exec(compile(code, page.name, "exec"), names)
        return
    test = doctest.DocTestParser().get_doctest(code, names, page.name, str(page), 0)
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    assert runner.run(test, clear_globs=False).failed == 0
    names.update(test.globs)


@by_page
def test_examples_run(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    names = {}
    for language, code in BLOCK.findall(page.read_text("utf8")):
        if language == "bash":
            run_commands(code)
        else:
            run_python(code, names, page)


@by_page
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`]*`", "", page.read_text("utf8"), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []
