"""With no option given, a run loses nothing in silence, replaces nothing and leaks nothing."""

import json
import os
import sys
from pathlib import Path

import pytest
from command_line import GERMAN, HUMAN, NO_AI, PLAIN, anthro, error_of, parse_lines, write_lines

import anthro_spacy
from anthro_spacy import AnthroError
from anthro_spacy.runs.saved import read_results

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX permissions")
STEERING = "\x1b\x9b\u202e\u2066\u200f"


@pytest.fixture(autouse=True)
def papers(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return write_lines("papers.jsonl", [{"text": HUMAN}, {"text": NO_AI}])


@pytest.fixture
def broken(papers):
    papers.write_text(papers.read_text() + '{"text": "cut sh\n' * 25)
    return papers


def contents():
    return {path: path.read_bytes() for path in Path().iterdir() if path.is_file()}


@pytest.mark.parametrize("command", ["read", "score", "chat"])
def test_lost_text_exits_3_unless_accepted(broken, command):
    refused = anthro(command, broken, exit_code=3)
    assert "--skip-bad" in refused.stderr.splitlines()[-1]
    assert refused.stdout == anthro(command, broken, "--skip-bad").stdout != ""


def test_the_companion_says_what_was_lost(broken):
    anthro("score", broken, "-o", "out.csv", exit_code=3)
    anthro("score", broken, "-o", "accepted.csv", "--skip-bad")
    counts, accepted = (read_results(name).counts for name in ("out.csv", "accepted.csv"))
    assert (counts.used, counts.lost, len(counts.losses)) == (2, 25, 20)
    assert (counts.losses[0].source, counts.losses[0].line) == ("papers.jsonl", 3)
    assert (counts.failed, accepted.failed, (counts + accepted).failed) == (True, False, True)


@pytest.mark.parametrize("call", [anthro_spacy.score, anthro_spacy.chat])
def test_python_raises_on_lost_text(broken, call):
    with pytest.raises(AnthroError, match=r"papers\.jsonl:3: .* 25 losses.*skip_bad=True"):
        call(broken)
    with pytest.warns(UserWarning, match="papers.jsonl"):
        assert call(broken, skip_bad=True).attrs["counts"]["broken"] == 25


def test_an_empty_record_and_a_picture_are_no_loss():
    write_lines("in/a.jsonl", [{"abstract": HUMAN}, {"abstract": "[No abstract available]"}])
    Path("in/figure.png").write_bytes(b"\x89PNG\r\n\x1a\n\0\0")
    assert len(parse_lines(anthro("score", "in").stdout)) == 1
    Path("in/a.jsonl").unlink()
    assert "nothing to read" in error_of("score", "in")


@pytest.mark.parametrize("command", ["read", "score", "chat"])
def test_rows_without_any_text_are_an_error(command):
    path = write_lines("empty.jsonl", [{"id": 1, "text": ""}, {"id": 2, "text": None}])
    assert "text" in error_of(command, path, "--skip-bad")


def test_a_foreign_text_keeps_its_row_and_gets_no_score():
    path = write_lines("mixed.jsonl", [{"text": text} for text in (GERMAN, HUMAN, GERMAN, PLAIN)])
    result = anthro("score", path, "--per-text", "-o", "texts.csv")
    assert "4 records read, 2 scored, 2 skipped (2 not English)" in result.stderr
    assert [row["mentions"] for row in read_results("texts.csv").rows()] == [None, 1, None, 1]
    anthro("score", path, "-o", "mentions.csv")
    assert [row["record"] for row in read_results("mentions.csv").rows()] == [2, 4]
    for saved in map(read_results, ["texts.csv", "mentions.csv"]):
        assert [about["record_text"] for about in saved.records()] == [HUMAN, PLAIN]
        assert (saved.counts.used, saved.counts.not_english) == (2, 2)


def test_a_foreign_conversation_gets_no_score():
    turns = [("de", GERMAN), ("en", "Thank you, that was very kind of you.")]
    rows = [{"conversation_id": name, "role": "user", "text": text} for name, text in turns]
    with pytest.warns(UserWarning, match="not English"):
        frames = [anthro_spacy.chat(rows, per_conversation=rolled) for rolled in (False, True)]
    assert [frame["score"].isna().tolist() for frame in frames] == [[True, False]] * 2
    assert frames[1]["turns"].tolist() == [0, 1]


def test_the_user_says_which_speaker_is_the_bot():
    turns = [("Maria", "Do you ever feel lonely?"), ("Luna", "I am always here for you.")]
    rows = [{"conversation_id": 1, "speaker": name, "text": text} for name, text in turns]
    assert "--bot" in error_of("chat", write_lines("log.jsonl", rows))
    [row] = parse_lines(anthro("chat", "log.jsonl", "--bot", "Luna").stdout)
    assert row["text"] == turns[0][1]
    for keywords in [{"bot": "Luna"}, {"bots": ["Luna"]}]:
        assert anthro_spacy.chat("log.jsonl", **keywords)["text"].tolist() == [turns[0][1]]


@pytest.mark.parametrize(
    ("command", "theirs"),
    [("score", "out.csv"), ("chat", "out.csv"), ("chat", "out.conversations.csv")],
)
def test_a_file_that_is_not_ours_needs_force(papers, command, theirs, monkeypatch):
    Path(theirs).write_text("Title,Abstract\nMine,My only copy.\n")
    before = contents()
    with monkeypatch.context() as patch:
        patch.setattr("anthro_spacy.runs.pools.score_batch", None)
        for source in ([papers], ["--text", HUMAN]):
            assert f"{theirs}: this file exists" in error_of(command, *source, "-o", "out.csv")
    assert contents() == before
    anthro(command, papers, "-o", "out.csv", "--force")
    anthro(command, papers, "-o", "out.csv")
    assert "also an input" in error_of(command, papers, "-o", papers, "--force")


def test_results_that_the_user_has_added_to_need_force(papers):
    Path("out.jsonl").touch()
    anthro("score", papers, "-o", "out.jsonl")
    write_lines("out.jsonl", [{"checked": "yes", **json.loads(Path("out.jsonl").read_bytes())}])
    assert "--force" in error_of("score", papers, "-o", "out.jsonl")


@pytest.mark.parametrize("held", ["out.csv", "out.conversations.csv"])
@pytest.mark.parametrize("is_first_run", [True, False])
def test_outputs_change_together_or_not_at_all(papers, held, is_first_run, monkeypatch):
    def replace(source, target, real=Path.replace):
        if held in (source.name, Path(target).name):
            raise PermissionError(13, "The file is open in another program")
        return real(source, target)

    if not is_first_run:
        anthro("chat", "--text", "Thanks!", "-o", "out.csv")
    before = contents()
    monkeypatch.setattr(Path, "replace", replace)
    assert f"{held}: cannot be written" in error_of("chat", papers, "-o", "out.csv")
    assert contents() == before


def test_our_other_outputs_in_a_folder_are_not_read():
    arguments = "--input_file", "papers.jsonl", "--text_column_name", "text"
    anthro("anthroscore", *arguments, "--entities", "zeppelin")
    assert len(parse_lines(anthro("read", ".").stdout)) == 2


@posix_only
@pytest.mark.parametrize(
    ("folder_mode", "file_mode", "expected"),
    [(0o755, 0o600, 0o600), (0o755, 0o640, 0o640), (0o755, 0o444, 0o644), (0o700, 0o644, 0o600)],
)
def test_outputs_are_no_more_open_than_their_inputs(papers, folder_mode, file_mode, expected):
    log = write_lines("logs/log.jsonl", [{"text": "Thanks!"}])
    log.chmod(file_mode)
    log.parent.chmod(folder_mode)
    papers.chmod(0o644)
    Path("out.csv").touch()
    Path("out.csv").chmod(0o644)
    before = os.umask(0o022)
    try:
        anthro("chat", papers, log, "-o", "out.csv")
    finally:
        os.umask(before)
    assert [path.stat().st_mode & 0o777 for path in Path().glob("out*")] == [expected] * 3


def test_nothing_printed_can_steer_a_terminal():
    rows = [{"id": f"a{STEERING}", "text": ""}, {"id": f"b{STEERING}", "text": HUMAN}]
    for command in ("read", "score"):
        result = anthro(command, write_lines("odd.jsonl", rows))
        assert "record a" in result.stderr
        assert not set(result.stdout + result.stderr) & set(STEERING)
        assert parse_lines(result.stdout)[0]["id"] == f"b{STEERING}"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_users_table_of_shares_is_not_taken_for_an_export(encoding):
    Path("own").mkdir()
    Path("own/a.csv").write_text('"text","count","share"\n"It rained.",1,1\n', encoding)
    assert [row["text"] for row in parse_lines(anthro("read", "own").stdout)] == ["It rained."]


def test_an_empty_folder_is_an_error():
    Path("empty").mkdir()
    assert "nothing to read" in error_of("score", "empty")
