"""--fix, --diff and the `fix` key, on files."""

import codecs
import gzip
import json
import os
import subprocess
from pathlib import Path

import pytest
from command_line import HUMAN, anthro, error_of
from hypothesis import given
from hypothesis import strategies as st

from anthro_spacy.lint.findings import Change
from anthro_spacy.lint.text_file import Revision
from anthro_spacy.readers import ReadOptions

BEFORE = "The chatbot believes that the earth is flat."
AFTER = "The chatbot predicts that the earth is flat."


def saved(name, content):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return Path(name)


def fixes(path):
    listed = json.loads(anthro("lint", path, "--format", "json", exit_code=1).stdout)["findings"]
    return [finding["fix"] for finding in listed]


@pytest.mark.parametrize(
    ("name", "layout"),
    [
        ("a.txt", "Notes\n\n\tCafé.  {} {}"),
        ("a.md", "# Notes\n\n> *So* &amp; `so`. {}\n\n| a |\n|---|\n| {} |\n"),
        ("a.tex", "\\section{{Notes}}\n\\'Et\\'e. {} % believes\n\n\\emph{{{}}}\n"),
        ("a.rst", "Notes\n=====\n\n{}\n\n.. note::\n\n   *So*. {}\n"),
        (
            "a.ipynb",
            '{{"nbformat": 4, "cells": [{{"cell_type": "markdown", "source": '
            '["Caf\\u00e9. {}\\n", "{}"]}}]}}',
        ),
        ("a.html", "<html><body><p title='believes'>&eacute;t&eacute;. {}</p><li>{}</li></body>"),
    ],
)
def test_fix_rewrites_the_words_and_nothing_else(name, layout):
    path = saved(name, layout.format(BEFORE, BEFORE))
    assert anthro("lint", path, "--fix").stdout == ""
    assert path.read_bytes() == layout.format(AFTER, AFTER).encode()


@pytest.mark.parametrize(
    ("mark", "codec", "newline", "stray"),
    [
        (b"", "utf-8", "\r\n", b""),
        (b"", "utf-8", "\r", b""),
        (b"", "utf-8", "\n", b"\x93\x81 "),
        (codecs.BOM_UTF8, "utf-8", "\n", b""),
        (b"", "cp1252", "\r\n", b"\x81 "),
        (codecs.BOM_UTF16_LE, "utf-16-le", "\r\n", b""),
        (codecs.BOM_UTF16_BE, "utf-16-be", "\n", b""),
    ],
)
def test_fix_keeps_the_encoding_the_line_ends_and_stray_bytes(mark, codec, newline, stray):
    def content(sentence):
        text = f"The café is “new”. {sentence}{newline}{newline}The résumé is old. {sentence}"
        return mark + stray + text.encode(codec)

    path = saved("a.txt", content(BEFORE))
    anthro("lint", path, "--fix", *(["--encoding", codec] if stray else []))
    assert path.read_bytes() == content(AFTER)


@given(st.lists(st.sampled_from(["é", "😀", "\t", " ", "\x0c", "\u2028", "\n", "\r\n", "word"])))
def test_a_change_lands_at_its_line_and_column(tmp_path_factory, parts):
    lead = "".join(parts)
    path = tmp_path_factory.mktemp("revised") / "a.txt"
    path.write_bytes(f"{lead}old{lead}".encode())
    line, column = lead.count("\n") + 1, len(lead.rpartition("\n")[2]) + 1
    change = Change((line, column), (line, column + 3), "old", "newer")
    Revision(str(path), [change], ReadOptions()).save()
    assert path.read_bytes() == f"{lead}newer{lead}".encode()


def test_fix_keeps_the_mode_and_writes_through_a_link():
    path = saved("real/a.md", BEFORE)
    path.chmod(0o640)
    os.symlink(path, "link.md")
    anthro("lint", "link.md", "--fix")
    assert Path("link.md").is_symlink()
    assert (path.read_text(), path.stat().st_mode & 0o777) == (AFTER, 0o640)


def test_fix_reports_what_is_left_at_its_new_place():
    path = saved("a.md", f"We asked ChatGPT to write a letter. {HUMAN}")
    result = anthro("lint", path, "--fix", exit_code=1)
    assert path.read_text() == f"We prompted ChatGPT to write a letter. {HUMAN}"
    assert result.stdout.startswith(f'a.md:1:{path.read_text().index("understands") + 1}: "under')


def test_fix_follows_latex_input():
    saved("main.tex", f"{BEFORE}\n\n\\input{{part}}\n\n{BEFORE}\n")
    part = saved("part.tex", BEFORE)
    anthro("lint", "main.tex", "--fix")
    assert (part.read_text(), Path("main.tex").read_text().count(AFTER)) == (AFTER, 2)


@pytest.mark.parametrize(
    "text",
    [
        f'The advert says "{BEFORE}"',
        f"It prints `{BEFORE}` at the start.",
        f"{BEFORE} <!-- anthro: ignore -->",
        BEFORE.replace("believes", "does not believe"),
        BEFORE.replace("believes", "bel*iev*es"),
    ],
)
def test_fix_leaves_quotations_code_denials_and_split_words(text):
    path = saved("a.md", f"{text}\n\n{HUMAN}")
    anthro("lint", path, "--fix", "--include-quoted", "--include-negated", exit_code=1)
    assert path.read_text() == f"{text}\n\n{HUMAN}"


@pytest.mark.parametrize("layout", ["{0}\n{1}\n", "+-{1}-+\n| {0} |\n+-{1}-+\n"])
def test_fix_leaves_restructured_text_that_must_keep_its_width(layout):
    text = "We asked ChatGPT to stop"
    content = layout.format(text, "-" * len(text))
    path = saved("a.rst", content)
    anthro("lint", path, "--fix", exit_code=1)
    assert path.read_text() == content


def test_fix_leaves_a_table_and_says_so():
    path = saved("a.csv", f"text\n{BEFORE}\n")
    assert "a.csv: left as it is" in anthro("lint", path, "--fix", exit_code=1).stderr
    assert path.read_text() == f"text\n{BEFORE}\n"


def test_a_file_that_cannot_be_rewritten_is_whole_and_spares_the_others():
    packed = gzip.compress(BEFORE.encode())
    first, second = saved("a.md.gz", packed), saved("b.md", BEFORE)
    assert "error: a.md.gz" in anthro("lint", first, second, "--fix", exit_code=2).stderr
    assert (first.read_bytes(), second.read_text()) == (packed, AFTER)


@pytest.mark.parametrize("ending", ["", "\n", "\r\n"])
def test_the_patch_makes_what_fix_makes(ending):
    layout = "Café\x0c notes.\r\n\r\n{}" + ending
    path = saved("my docs/a b.md", layout.format(BEFORE))
    patch = anthro("lint", "my docs", "--diff", exit_code=1).stdout_bytes
    assert path.read_bytes() == layout.format(BEFORE).encode()
    subprocess.run(["git", "apply", "--whitespace=nowarn"], input=patch, check=True)
    assert path.read_bytes() == layout.format(AFTER).encode()


def test_a_fix_is_exact_across_markup_and_a_line_end():
    (fix,) = fixes(saved("a.md", "We **asked** ChatGPT\na question about the moon."))
    assert [fix[key] for key in ("line", "column", "end_line", "end_column")] == [1, 6, 2, 1]
    assert fix["original"] == "asked** ChatGPT\n"
    assert fix["replacement"] == "prompted** ChatGPT with\n"
    assert fix["sentence"] == "We prompted ChatGPT with a question about the moon."


def test_a_fix_in_a_table_is_at_its_place_in_the_file():
    line = json.dumps({"id": 1, "text": f'A "note". {BEFORE}'})
    (fix,) = fixes(saved("a.jsonl", line))
    assert line[fix["column"] - 1 : fix["end_column"] - 1] == fix["original"] == "believes"


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["a.md", "--fix", "--diff"], "only one of"),
        (["a.md", "--diff", "--format", "json"], "a patch alone"),
        (["-", "--fix"], "Standard input cannot be rewritten"),
        (["a.md", "-o", "b.docx"], "one Word document"),
    ],
)
def test_flags_that_do_not_go_together(flags, message):
    saved("a.md", BEFORE)
    assert message in error_of("lint", *flags)
