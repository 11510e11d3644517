"""What all commands share, and `anthro read`."""

import os
import sys
from pathlib import Path

import pytest
from command_line import HUMAN, NO_AI, anthro, error_of, parse_lines, start, write_lines

import anthro_spacy
from anthro_spacy.cli import COMMANDS
from anthro_spacy.runs.saved import read_results

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX pipes and links")


@pytest.fixture(autouse=True)
def papers(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = [{"id": "a", "text": HUMAN, "year": 2023, "venue": "ACL"}, {"id": "b", "text": NO_AI}]
    return write_lines("papers.jsonl", rows)


def test_version():
    assert anthro("--version").stdout == f"anthro {anthro_spacy.__version__}\n"


@pytest.mark.parametrize("name", [command.__name__ for command in COMMANDS])
def test_help_has_an_example(name):
    assert f"anthro {name} " in anthro(name, "--help").stdout.partition("Example")[2]


@pytest.mark.parametrize("arguments", [["--help"], ["score", "--help"], ["read", "papers.jsonl"]])
def test_start_up_imports_nothing_heavy(arguments):
    process = start(*arguments, python_flags=["-X", "importtime"])
    _, stderr = process.communicate()
    imported = {line.rpartition("|")[2].strip() for line in stderr.splitlines()}
    assert process.returncode == 0
    assert "typer" in imported
    assert not imported & {"spacy", "torch", "pandas", "numpy", "pyarrow"}


def test_read_prints_what_is_known(papers):
    result = anthro("read", papers)
    assert parse_lines(result.stdout) == [
        {"id": "a", "text": HUMAN, "year": 2023, "venue": "ACL"},
        {"id": "b", "text": NO_AI},
    ]
    assert result.stderr == "2 records read, 2 printed, 0 skipped.\n"


def test_read_takes_files_folders_and_standard_input(papers):
    write_lines("more/c.jsonl", [{"id": "c", "text": HUMAN}])
    piped = f'{{"id": "d", "text": "{HUMAN}"}}\n'
    rows = parse_lines(anthro("read", papers, "more", "-", stdin=piped).stdout)
    assert [row["id"] for row in rows] == ["a", "b", "c", "d"]
    assert parse_lines(anthro("read", stdin=piped).stdout) == [{"id": "d", "text": HUMAN}]


def test_a_field_named_text_does_not_replace_the_text():
    path = write_lines("two.jsonl", [{"id": "a", "body": HUMAN, "text": "other"}])
    rows = parse_lines(anthro("read", path, "--text-column", "body").stdout)
    assert rows == [{"id": "a", "text": HUMAN, "input_text": "other"}]


def test_a_broken_record_is_reported_and_the_rest_go_on(papers):
    first, second = papers.read_text().splitlines()
    papers.write_text(f'{first}\n{{"id": "x", "te\n{second}\n{{"id": "c", "text": ""}}\n')
    result = anthro("score", papers, "--per-text", "--skip-bad")
    assert [row["id"] for row in parse_lines(result.stdout)] == ["a", "b"]
    assert "warning: papers.jsonl:2: " in result.stderr
    assert result.stderr.endswith(
        "4 records read, 2 scored, 2 skipped (1 broken, 1 without text).\n"
    )


def test_a_broken_file_in_a_folder_costs_only_itself():
    write_lines("in/b.jsonl", [{"id": "c", "text": HUMAN}])
    Path("in/a.parquet").write_bytes(b"PAR1 cut short")
    result = anthro("read", "in", exit_code=3)
    assert len(parse_lines(result.stdout)) == 1
    assert "a.parquet" in result.stderr
    Path("in/b.jsonl").unlink()
    assert "No record could be read" in error_of("score", "in", "-o", "out.csv")
    assert not list(Path().glob("out*"))


def test_text_that_is_not_english_draws_a_few_warnings():
    german = "Das Modell versteht die Frage nicht, und wir werden es mit einem Test prüfen."
    stderr = anthro("read", write_lines("de.jsonl", [{"text": german}] * 20)).stderr
    assert "warning: de.jsonl:1: this text is not English" in stderr
    assert stderr.count("warning") == 5
    assert "20 records not in English" in stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["read", "gone.csv"], "gone.csv: no such file"),
        (["score", "papers.jsonl", "-o", "out.xls"], "out.xls: a result file's name ends in"),
        (["score", "papers.jsonl", "-o", "."], ".: a result file's name ends in"),
        (["chat", "papers.jsonl", "-o", "gone/out.csv"], "does not exist"),
        (["score", "papers.jsonl", "--method", "vibes"], "No method is named 'vibes'"),
        (["score", "papers.jsonl", "--forms", "noun"], "No form is named 'noun'"),
        (["score", "papers.jsonl", "--only-terms"], "at least one --term"),
        (["score", "papers.jsonl", "--model", "gone", "-o", "out.csv"], "gone holds no"),
        (["score", "papers.jsonl", "--workers", "0"], "Use 1 or more"),
        (["score", "papers.jsonl", "--workers", "2", "--scheduler", "x"], "its own workers"),
        (["score", "papers.jsonl", "--text", HUMAN], "not both"),
        (["score", "papers.jsonl", "--text-column", "body", "-o", "out.csv"], "body"),
    ],
)
def test_errors_are_one_line_and_leave_nothing_behind(arguments, message):
    assert message in error_of(*arguments)
    assert os.listdir() == ["papers.jsonl"]


@posix_only
@pytest.mark.parametrize("link", [None, os.link, os.symlink])
def test_an_output_never_replaces_its_input(papers, link):
    before = papers.read_bytes()
    output = "link.jsonl" if link else "./papers.jsonl"
    if link:
        link(papers, output)
    assert "also an input" in error_of("score", papers, "-o", output)
    assert "also an input" in error_of("score", ".", "-o", output)
    assert papers.read_bytes() == before


def test_the_roll_up_never_replaces_an_input(papers):
    papers = papers.rename("out.conversations.jsonl")
    assert "also an input" in error_of("chat", papers, "-o", "out.jsonl")


@posix_only
def test_redirections_do_not_reach_an_input(papers):
    before = papers.read_bytes()
    with papers.open() as reading, papers.open("a") as appending:
        for process in [
            start("score", "-o", papers, stdin=reading),
            start("read", papers, stdout=appending),
        ]:
            assert "input" in process.communicate()[1]
            assert process.returncode == 2
    assert papers.read_bytes() == before


@pytest.mark.parametrize("name", ["out.csv", "out.jsonl", "out.parquet", "out.xlsx"])
def test_results_in_an_input_folder_are_not_read(name):
    anthro("score", ".", "-o", name)
    first = list(read_results(name).rows())
    again = anthro("score", ".", "-o", name)
    assert list(read_results(name).rows()) == first
    assert "warning" not in again.stderr
    other = anthro("read", ".")
    assert len(parse_lines(other.stdout)) == 2
    assert f"{name}: passed over: it holds earlier results" in other.stderr


@posix_only
def test_an_output_keeps_its_link_and_permissions(papers):
    target = Path("private.csv")
    target.touch(mode=0o600)
    os.symlink(target, "out.csv")
    anthro("score", papers, "-o", "out.csv")
    assert Path("out.csv").is_symlink()
    assert HUMAN in target.read_text("utf8")
    assert target.stat().st_mode & 0o777 == 0o600
    assert Path("private.csv.anthro-meta.gz").stat().st_mode & 0o777 == 0o600


@posix_only
def test_a_closed_pipe_is_quiet():
    with start("read", write_lines("many.jsonl", [{"text": HUMAN}] * 20_000)) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == ""
        assert process.wait() == 141


def test_a_pipe_is_utf8_whatever_the_locale():
    path = write_lines("snow.jsonl", [{"text": f"{HUMAN} ☃"}])
    process = start("read", path, env={**os.environ, "PYTHONIOENCODING": "ascii"}, text=False)
    assert "☃".encode() in process.communicate()[0]


@posix_only
def test_progress_shows_on_a_terminal(papers):
    screen, terminal = os.openpty()
    process = start("read", papers, stderr=terminal, env={**os.environ, "TERM": "xterm"})
    stdout, _ = process.communicate()
    shown = os.read(screen, 1 << 16).decode()
    os.close(screen)
    os.close(terminal)
    assert "Reading" in shown
    assert len(parse_lines(stdout)) == 2


def test_a_citation_is_not_taken_for_a_missing_abstract():
    row = {"PMID": 1, "Title": "Routes", "Citation": "J Routes Res. 2023 Jan 5;25:e1."}
    assert "no column holds running text" in error_of("read", write_lines("in.jsonl", [row]))


def test_a_text_column_without_words_is_noted(papers):
    assert "column year holds no words" in anthro("read", papers, "--text-column", "year").stderr


def test_a_sentence_in_place_of_a_file_points_to_the_flag():
    assert "use --text" in error_of("score", HUMAN)
    assert "--text" not in error_of("score", "my papers.csv")
