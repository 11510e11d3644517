"""The command: findings, their places, settings, exit status and output formats."""

import json
import shutil
from pathlib import Path
from urllib.parse import unquote

import pytest
from command_line import anthro, parse_lines
from hypothesis import given
from hypothesis import strategies as st
from reportlab.pdfgen.canvas import Canvas
from typer.testing import CliRunner

from anthro_spacy.cli import app
from anthro_spacy.lint.findings import Finding
from anthro_spacy.lint.formats import as_github

ROOT = Path(__file__).parents[2]
HUMAN = "ChatGPT understands your worries."
PLAIN = "The language model was trained on news articles."


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text, encoding="utf8")
    return name


def lint(*arguments, stdin=None):
    return CliRunner().invoke(app, ["lint", *arguments], input=stdin)


def findings(*arguments):
    result = lint("--format", "json", *arguments)
    assert result.exit_code in (0, 1), result.stderr
    return json.loads(result.stdout)["findings"]


def cues(text, *flags):
    return [finding["cue"] for finding in findings(write("draft.md", text), *flags)]


def test_a_finding_names_its_place_cue_category_and_advice():
    result = lint(
        write("draft.md", f"# Notes\n\n{PLAIN}\nSo *ChatGPT* **understands** the question.\n")
    )
    assert result.stdout == (
        'draft.md:4:16: "understands" (reasoning), of "ChatGPT": try "processes" or "parses"\n'
    )
    assert result.exit_code == 1


@pytest.mark.parametrize("text", [PLAIN, "My sister understands your worries.", ""])
def test_plain_text_passes(text):
    result = lint(write("draft.txt", text))
    assert (result.exit_code, result.stdout) == (0, "")


def test_standard_input():
    assert ':1:9: "understands"' in lint(stdin=HUMAN).stdout


def test_a_cue_that_two_mentions_share_is_reported_once():
    assert cues("ChatGPT and Claude understand your worries.") == ["understand"]


@pytest.mark.parametrize(
    ("text", "flag", "cue"),
    [
        ("ChatGPT does not understand your worries.", "--include-negated", "understand"),
        (f'The advert says "{HUMAN}"', "--include-quoted", "understands"),
        ('The advert says "Siri is fast, and she is free."', "--include-quoted", "she"),
    ],
)
def test_quoted_and_negated_cues_pass_unless_asked_for(text, flag, cue):
    assert cues(text) == []
    assert cue in cues(text, flag)


@pytest.mark.parametrize(
    ("allowed", "left"),
    [
        ("understand", ["believes"]),
        ("Understood", ["believes"]),
        ("understand the question", ["believes"]),
        ("understand the answer", ["understood", "believes"]),
        ("question", ["understood", "believes"]),
    ],
)
def test_allow_list(allowed, left):
    text = "ChatGPT understood the question. The chatbot believes that the earth is flat."
    assert cues(text, "--allow", allowed) == left


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", f"{HUMAN} <!-- anthro: ignore -->\n{HUMAN}\n"),
        ("a.tex", f"{HUMAN} % anthro: ignore\n{HUMAN}\n"),
        ("a.txt", f"{HUMAN} [anthro: ignore]\n{HUMAN}\n"),
    ],
)
def test_inline_ignore_covers_its_line(name, text):
    assert [finding["line"] for finding in findings(write(name, text))] == [2]


def test_minimum_score():
    (finding,) = findings(write("draft.md", HUMAN))
    assert cues(HUMAN, "--min-score", str(finding["score"] - 1e-6)) == ["understands"]
    assert cues(HUMAN, "--min-score", "1") == []


def test_each_file_takes_the_nearest_settings_and_flags_add_to_them():
    text = f"{HUMAN} My thermostat believes that the earth is flat."
    write("pyproject.toml", '[tool.anthro.lint]\nallow = ["understand"]\n')
    write(
        "b/pyproject.toml", '[tool.anthro.lint]\nterms = ["thermostat"]\nignore-terms = ["ChatGPT"]'
    )
    write("c/pyproject.toml", '[project]\nname = "other"\n')
    files = [write(f"{name}/deep/draft.md", text) for name in "abc"]
    assert [(f["file"], f["cue"]) for f in findings(*files)] == [("b/deep/draft.md", "believes")]
    assert findings(*files, "--allow", "believe") == []


def test_a_flag_overrides_a_setting():
    write("pyproject.toml", "[tool.anthro.lint]\ninclude-negated = true\n")
    text = "ChatGPT does not understand your worries."
    assert cues(text) == ["understand"]
    assert cues(text, "--no-include-negated") == []


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("[tool.anthro.lint]\nalow = []", "no setting 'alow'. Did you mean allow?"),
        ("[tool.anthro.lint]\nallow = 'learn'", "sets allow to 'learn'. Give a list"),
        ("[tool.anthro.lint]\nterms = [' ']", "sets terms to [' ']. Give a list"),
        ("[tool.anthro.lint]\nmin-score = 70", "Give a number from 0 to 1"),
        ("[tool.anthro.lint]\nmin-score = true", "Give a number from 0 to 1"),
        ("[tool.anthro.lint]\ninclude-quoted = 'yes'", "Give true or false"),
        ("[tool.anthro]\nallow = []", "belong in one table, [tool.anthro.lint]"),
        ("[tool.anthro.lint\n", "not valid TOML"),
    ],
)
def test_bad_settings(settings, message):
    write("pyproject.toml", settings)
    result = lint(write("draft.md", HUMAN))
    assert (result.exit_code, result.stdout) == (2, "")
    assert "pyproject.toml: " in result.stderr
    assert message in result.stderr


@pytest.mark.parametrize("bad", ["missing.md", "damaged.pdf", "damaged.jsonl"])
def test_an_unreadable_file_is_an_error_and_the_others_are_still_checked(bad):
    write("damaged.pdf", "%PDF-1.4 and no more")
    write("damaged.jsonl", json.dumps({"text": PLAIN}) + '\n{"text": "cut sho\n')
    result = lint(write("a.md", HUMAN), bad, write("b.md", HUMAN))
    assert result.exit_code == 2
    assert [line.split(":")[0] for line in result.stdout.splitlines()] == ["a.md", "b.md"]
    assert f"error: {bad}" in result.stderr


@pytest.mark.parametrize("bad", ["damaged.pdf", "damaged.jsonl"])
def test_skip_bad_accepts_unread_text(bad):
    write("damaged.pdf", "%PDF-1.4 and no more")
    write("damaged.jsonl", json.dumps({"text": PLAIN}) + '\n{"text": "cut sho\n')
    result = lint(write("a.md", PLAIN), bad, "--skip-bad")
    assert result.exit_code == 0
    assert f"warning: {bad}" in result.stderr


@pytest.mark.parametrize("bad", ["missing.md", "damaged.pdf"])
def test_skip_bad_does_not_pass_a_run_that_read_nothing(bad):
    write("damaged.pdf", "%PDF-1.4 and no more")
    assert lint(bad, "--skip-bad").exit_code == 2


@pytest.mark.parametrize("name", ["docs/tool.py", "docs/.hidden.md", "docs/old.doc"])
def test_a_folder_in_which_nothing_was_read_is_an_error(name):
    write(name, "\x00" if name.endswith(".doc") else HUMAN)
    result = lint(write("a.md", PLAIN), "docs")
    assert result.exit_code == 2
    assert "error: docs" in result.stderr


def test_an_included_latex_file_is_checked_once_and_a_missing_one_is_an_error():
    write("main.tex", f"{HUMAN}\n\n\\input{{part}}\n\n{HUMAN}")
    assert lint("main.tex").exit_code == 2
    write("part.tex", HUMAN)
    for paths in (["main.tex"], ["main.tex", "part.tex"], ["part.tex", "main.tex"], ["."]):
        names = sorted(Path(finding["file"]).name for finding in findings(*paths))
        assert names == ["main.tex", "main.tex", "part.tex"]


@pytest.mark.parametrize("numbers", ["1\n2\n3\n", "1,2,3\n4,5,6\n", "x\ty\n0.5\t1.5\n2\t3\n"])
def test_a_text_file_of_numbers_passes_the_hook(numbers):
    assert lint(write("data.txt", numbers)).exit_code == 0


@pytest.mark.parametrize("style", ["text", "json", "sarif", "github"])
def test_control_characters_do_not_reach_the_terminal(style):
    text = "# Notes \x9b\n\nChatGPT understands your \x1b[2J \u202e worries."
    result = lint(write("a\x9b.md", text), "--context", "--format", style)
    assert "understands" in result.stdout
    assert not set(result.output) & set("\x1b\x9b\u202e")


def test_context_adds_the_heading_and_the_sentence_under_the_same_line():
    path = write("a.md", f"# Notes\n\n## Worries\n\n{PLAIN} {HUMAN}")
    expected = f'{lint(path).stdout}    under "Worries"\n    {HUMAN}\n'
    assert lint(path, "--context").stdout == expected


def test_context_gives_the_page_of_a_pdf():
    canvas = Canvas("a.pdf")
    for text in (PLAIN, HUMAN):
        canvas.drawString(72, 500, text)
        canvas.showPage()
    canvas.save()
    assert lint("a.pdf", "--context").stdout.splitlines()[1:] == ["    page 2", f"    {HUMAN}"]


def test_she_for_an_ai_is_reported_and_she_for_a_person_is_not():
    text = "Alexa is helpful. She remembers your birthday.\n\nMaria asked for tea. She drank it."
    found = [f for f in findings(write("a.md", text)) if f["category"] == "pronoun"]
    assert [(f["line"], f["cue"], f["mention"]) for f in found] == [(1, "She", "Alexa")]


def test_the_findings_are_the_cues_that_score_gives():
    path = write("a.txt", (ROOT / "examples/manuscript.md").read_text().partition("<!--")[0])
    rows = parse_lines(anthro("score", path).stdout)
    flags = ["--include-quoted", "--include-negated"]
    for labels in (["anthropomorphic"], ["anthropomorphic", "inconclusive"]):
        scored = [cue["text"] for row in rows if row["label"] in labels for cue in row["cues"]]
        assert set(scored) - {"she"} == {f["cue"] for f in findings(path, *flags)} - {"she"}
        flags.append("--include-unconfirmed")


def test_model_is_used_and_named(nlp):
    assert lint(write("a.md", HUMAN), "--model", "mine").exit_code == 2
    nlp.to_disk("mine")
    printed = json.loads(lint("a.md", "--model", "mine", "--format", "json").stdout)
    assert "+mine." in printed["anthro_version"]
    assert [finding["cue"] for finding in printed["findings"]] == ["understands"]


def test_a_file_named_twice_is_checked_once():
    assert len(findings(write("docs/a.md", HUMAN), "docs", "./docs/a.md")) == 1


CELL = f'Café "notes".\n{HUMAN} {HUMAN}'
ROWS = [{"id": "understands", "text": CELL}, {"id": "b", "text": CELL}]
QUOTED_CELL = CELL.replace('"', '""')


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", "\n".join(map(json.dumps, ROWS))),
        ("a.json", json.dumps(ROWS)),
        ("a.json", json.dumps(ROWS, indent=2)),
        ("a.csv", f'id,text\nunderstands,"{QUOTED_CELL}"\nb,"{QUOTED_CELL}"\n'),
        ("a.md", f"> {HUMAN}\n\n- {HUMAN}\n- &eacute; `code`. {HUMAN}\n\n{HUMAN}"),
    ],
)
def test_positions_are_those_of_the_source_file(name, content):
    lines = content.split("\n")
    places = [(f["line"], f["column"], f["end_column"]) for f in findings(write(name, content))]
    assert len(set(places)) == 4
    for line, start, end in places:
        assert lines[line - 1][: end - 1].endswith("ChatGPT understands")
        assert end - start == len("understands")


def test_positions_in_a_text_that_is_cut_into_pieces():
    content = json.dumps({"text": "The shop opens at nine on weekdays. " * 800 + HUMAN})
    (finding,) = findings(write("long.jsonl", content))
    assert (finding["column"], finding["sentence"]) == (content.index("understands") + 1, HUMAN)


def test_sarif():
    result = lint("--format", "sarif", write("my docs/a#1.md", HUMAN), "{missing}.md")
    log = json.loads(result.stdout)
    (run,) = log["runs"]
    (found,) = run["results"]
    assert log["version"] == "2.1.0"
    assert found["ruleId"] in [rule["id"] for rule in run["tool"]["driver"]["rules"]]
    assert found["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "my%20docs/a%231.md"},
        "region": {"startLine": 1, "startColumn": 9, "endLine": 1, "endColumn": 20},
    }
    (replacement,) = found["fixes"][0]["artifactChanges"][0]["replacements"]
    assert replacement["insertedContent"] == {"text": "processes"}
    (invocation,) = run["invocations"]
    assert invocation["executionSuccessful"] is False
    assert "{{missing}}.md" in invocation["toolExecutionNotifications"][0]["message"]["text"]


@pytest.mark.parametrize("path", ["a.md", "../docs/a.md", "{root}/docs/a.md"])
def test_paths_for_code_hosts_start_at_the_repository_root(path, tmp_path, monkeypatch):
    write(".git/HEAD", "")
    write("docs/a.md", HUMAN)
    monkeypatch.chdir("docs")
    path = path.format(root=tmp_path)
    (found,) = json.loads(lint("--format", "sarif", path).stdout)["runs"][0]["results"]
    assert found["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "docs/a.md"
    assert lint("--format", "github", path).stdout.startswith("::warning file=docs/a.md,")


def test_github():
    result = lint("--format", "github", write("50%, a.md", HUMAN))
    assert result.stdout.startswith(
        "::warning file=50%25%2C a.md,line=1,endLine=1,col=9,endColumn=20,title=anthro (reasoning)"
        '::"understands"'
    )


@given(st.text("a:,%\r\n 0A", min_size=1), st.text("a:,%\r\n 0A"))
def test_github_reads_back_what_was_written(name, cue):
    finding = Finding(name, 1, 1, 1, 2, "1", cue, None, None, "AI", 1.0, False, False, "", (), "")
    (line,) = as_github(finding).splitlines()
    _, properties, message = line.split("::", 2)
    assert unquote(properties.split(",")[0]) == f"warning file={name}"
    assert unquote(message) == finding.message


def test_the_example_manuscript():
    shutil.copy(ROOT / "examples/manuscript.md", ".")
    found = {finding["cue"] for finding in findings("manuscript.md")}
    assert {"understands", "she"} <= found
    assert not found & {"thinks", "know", "loves", "returned"}
