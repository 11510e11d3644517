"""Run the examples in the README and the docs, and build the manual.

Every Python and shell block runs, in its page's order. A comment above a block changes that:

    <!-- not run: the reason -->   Only its syntax and its `anthro` options are checked.
    <!-- output -->                The commands before it print these lines. `...` is any text.
"""

import ast
import doctest
import re
import shlex
import shutil
from pathlib import Path
from typing import NamedTuple

import pytest
import typer
from markdown_it import MarkdownIt
from mkdocs.commands.build import build
from mkdocs.config import load_config
from spacy.cli import app as spacy_app
from typer.testing import CliRunner

from anthro_spacy.cli import app

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
PYTHON, SHELL = {"python", "py", "pycon"}, {"bash", "sh", "shell", "console"}
PROGRAMS = {"anthro": app, "spacy": spacy_app}
LOOKS_LIKE_CODE = re.compile(r"^(>>> |\$ |import \w|from \S+ import |(anthro|spacy) [a-z])", re.M)


class Block(NamedTuple):
    place: str
    language: str
    code: str
    comment: str

    @property
    def is_example(self):
        return self.language in PYTHON | SHELL or bool(LOOKS_LIKE_CODE.search(self.code))

    @property
    def is_excused(self):
        return bool(re.fullmatch(r"<!-- not run: \w.* -->", self.comment, re.DOTALL))

    @property
    def is_output(self):
        return self.comment == "<!-- output -->"


def blocks_of(page):
    comment = ""
    for token in MarkdownIt().parse(page.read_text("utf8")):
        if token.type in ("fence", "code_block"):
            yield Block(
                f"{page.name}:{token.map[0] + 1}", token.info.strip(), token.content, comment
            )
        comment = token.content.strip() if token.type == "html_block" else ""


def commands_in(block):
    for line in block.code.replace("\\\n", " ").splitlines():
        if words := shlex.split(line.strip().removeprefix("python -m "), comments=True):
            yield words


def run_command(words, place):
    program, *arguments = words
    assert program in PROGRAMS, f"{place}: cannot run `{program}`. See this file's docstring."
    redirect = None
    if arguments[-2:-1] == [">"]:
        *arguments, _, redirect = arguments
    result = CliRunner().invoke(PROGRAMS[program], arguments, catch_exceptions=False)
    allowed = (0, 1) if arguments[:1] == ["lint"] else (0,)
    assert result.exit_code in allowed, f"{place}: {shlex.join(words)}\n{result.output}"
    if redirect:
        Path(redirect).write_text(result.stdout, encoding="utf8")
    return result.output


def run_python(block, names):
    test = doctest.DocTestParser().get_doctest(block.code, names, block.place, None, 0)
    if not test.examples:
        exec(compile(block.code, block.place, "exec"), names)
        return
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    assert runner.run(test, clear_globs=False).failed == 0, f"{block.place}: wrong result"
    names.update(test.globs)


def check_output(block, printed):
    for line in block.code.splitlines():
        pattern = ".*".join(map(re.escape, line.rstrip().split("...")))
        assert re.search(f"^{pattern} *$", printed, re.M), f"{block.place}: not printed: {line}"


def check_without_running(block):
    if block.language in PYTHON:
        examples = doctest.DocTestParser().get_examples(block.code)
        ast.parse("".join(example.source for example in examples) or block.code, block.place)
        return
    subcommands = typer.main.get_command(app).commands
    for program, *arguments in commands_in(block):
        if program == "anthro":
            assert arguments[0] in subcommands, f"{block.place}: no command {arguments[0]}"
            options = subcommands[arguments[0]].params
            known = {name for option in options for name in option.opts + option.secondary_opts}
            used = {word.partition("=")[0] for word in arguments if re.match(r"--?[a-z]", word)}
            assert used <= known, f"{block.place}: no option {used - known}"


def run_page(page):
    names, printed, ran = {}, "", False
    for block in blocks_of(page):
        if block.is_output:
            check_output(block, printed)
        elif block.is_example:
            assert block.language in PYTHON | SHELL, f"{block.place}: label it python or bash"
            if block.is_excused:
                check_without_running(block)
            elif block.language in PYTHON:
                run_python(block, names)
            else:
                printed = "".join(run_command(words, block.place) for words in commands_in(block))
            ran |= not block.is_excused
    assert ran, f"{page.name} runs none of its examples"


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if any(block.is_example for block in blocks_of(page))],
    ids=lambda page: page.name,
)
def test_examples_run(page, tmp_path, monkeypatch):
    for folder in ("examples", "configs"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    monkeypatch.chdir(tmp_path)
    run_page(page)


@pytest.mark.parametrize(
    ("markdown", "complaint"),
    [
        ("```py\n>>> 1 + 1\n3\n```", "wrong result"),
        ("- A step:\n\n  ~~~sh\n  anthro vanish\n  ~~~", "anthro vanish"),
        ("```sh\nmake demo\n```", "cannot run `make`"),
        ("```text\nimport spacy\n```", "label it"),
        ("    anthro score a.csv", "label it"),
        ("<!-- not run: slow -->\n```sh\nanthro score a.csv\n```", "runs none"),
        ("<!-- not run: slow -->\n```sh\nanthro score --vanished\n```", "no option"),
        ("```sh\nanthro --version\n```\n<!-- output -->\n```text\nanthro 0.0\n```", "not printed"),
    ],
)
def test_a_page_with_a_bad_example_fails(markdown, complaint, tmp_path):
    (tmp_path / "page.md").write_text(markdown)
    with pytest.raises(AssertionError, match=complaint):
        run_page(tmp_path / "page.md")


def test_the_readmes_links_lead_somewhere():
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", (ROOT / "README.md").read_text("utf8"))
    assert targets
    assert [target for target in targets if not (ROOT / target).exists()] == []


def test_the_manual_builds_strictly(tmp_path):
    """A page outside the navigation, or a link or anchor that leads nowhere, stops the build."""
    config = load_config(str(ROOT / "mkdocs.yml"), site_dir=str(tmp_path))
    assert config.strict
    build(config)
    assert [name for entry in config.nav[1:] for name in entry] == ["Guides", "Reference", "Method"]
    assert (tmp_path / "index.html").is_file()
