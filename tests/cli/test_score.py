"""`anthro score`, `anthro chat` and their Python calls, on the real pipeline."""

import re
import sys
from pathlib import Path

import pandas as pd
import pytest
from command_line import HUMAN, NO_AI, PLAIN, alike, anthro, error_of, parse_lines, write_lines
from report_support import abstract
from spacy.tokens import DocBin

import anthro_spacy
from anthro_spacy import AnthroError
from anthro_spacy.cli import app
from anthro_spacy.runs import pieces
from anthro_spacy.runs.saved import read_results
from anthro_spacy.runs.tasks import MENTIONS, TEXTS

POLITE = "Please list the trains to Leeds."
FRIENDLY = "Do you ever feel lonely? You are my best friend."


@pytest.fixture(autouse=True)
def papers(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = [
        {"id": "a", "text": f"{HUMAN} {PLAIN}", "year": 2023, "venue": "ACL"},
        {"id": "b", "text": NO_AI, "year": 2017, "venue": "LREC"},
    ]
    return write_lines("papers.jsonl", rows)


@pytest.fixture
def on_terminal(capsys, monkeypatch):
    def run(*arguments):
        monkeypatch.setenv("COLUMNS", "140")
        monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
        app(list(map(str, arguments)), standalone_mode=False)
        return re.sub(r"\x1b\[[\d;]*m", "", capsys.readouterr().out)

    return run


@pytest.fixture
def logs():
    def log(name, *turns):
        return write_lines(
            name, [{"conversation_id": c, "role": r, "text": t} for c, r, t in turns]
        )

    return [
        log(
            "monday.jsonl",
            ("c1", "user", POLITE),
            ("c2", "user", "train times leeds"),
            ("c1", "assistant", "Thank you, I feel happy to help!"),
            ("c1", "user", FRIENDLY),
        ),
        log("tuesday.jsonl", ("c1", "user", "sort this list")),
    ]


def test_rows_hold_the_pipelines_own_results(papers, nlp):
    rows = parse_lines(anthro("score", papers).stdout)
    assert [(row["id"], row["year"], row["venue"], row["sentence"]) for row in rows] == [
        ("a", 2023, "ACL", HUMAN),
        ("a", 2023, "ACL", PLAIN),
    ]
    assert [row["label"] for row in rows] == ["anthropomorphic", "not_anthropomorphic"]
    assert "understands" in rows[0]["cue_words"]
    for row, mention in zip(rows, nlp(f"{HUMAN} {PLAIN}")._.anthro_score, strict=True):
        numbers = {name: pytest.approx(mention[name], abs=1e-4) for name in ("score", "scores")}
        assert {name: row[name] for name in mention} == mention | numbers
        assert row["anthro_version"] == anthro_spacy.__version__


def test_per_text_lists_records_without_a_mention(papers):
    scores = [row["score"] for row in parse_lines(anthro("score", papers).stdout)]
    first, second = parse_lines(anthro("score", papers, "--per-text").stdout)
    assert (first["mentions"], first["anthropomorphic"]) == (2, 1)
    assert (first["score"], first["max_score"]) == pytest.approx((sum(scores) / 2, max(scores)))
    assert (second["id"], second["mentions"], second["score"]) == ("b", 0, None)


def test_terms_are_added_and_ignored():
    texts = ["--text", NO_AI, "--text", HUMAN]
    options = ["--term", "harbour", "--term", "${odd} name", "--ignore-term", "ChatGPT"]
    assert [row["text"] for row in parse_lines(anthro("score", *texts).stdout)] == ["ChatGPT"]
    rows = parse_lines(anthro("score", *texts, *options).stdout)
    assert [row["entity"] for row in rows] == ["harbour"]


def test_methods_add_the_published_scores():
    methods = ["--method", "anthroscore", "--method", "atypical_animacy"]
    anthro("score", "--text", HUMAN, "--text", PLAIN, *methods, "-o", "out.parquet")
    human, plain = read_results("out.parquet").rows()
    assert human["scorer"] == "classifier"
    for method in ("anthroscore", "atypical_animacy"):
        assert human[method] == human["scores"][method] > plain[method]


def test_a_device_that_is_not_there_is_an_error():
    assert "'abacus' cannot be used" in error_of("score", "--text", HUMAN, "--device", "abacus")


def test_fields_never_replace_our_columns():
    fields = {"score": 5, "input_score": 6, "label": "mine", "source": "Wired", "record": "x"}
    path = write_lines("clash.jsonl", [{"text": HUMAN, **fields}])
    [row] = parse_lines(anthro("score", path).stdout)
    assert {name: row[f"input_{name}"] for name in fields} == fields
    assert (row["label"], row["source"], row["record"]) == ("anthropomorphic", "clash.jsonl", 1)


def test_offsets_in_a_long_record_refer_to_its_text(monkeypatch):
    monkeypatch.setattr(pieces, "PIECE_CHARS", 300)
    monkeypatch.setattr(pieces, "BATCH_CHARS", 1000)
    text = " ".join([HUMAN, NO_AI] * 40)
    frame = anthro_spacy.score([text])
    assert frame["sentence"].tolist() == [HUMAN] * 40
    assert frame["start_char"].tolist() == [match.start() for match in re.finditer("ChatGPT", text)]
    for row in frame.to_dict("records"):
        assert text[row["sent_start_char"] : row["sent_end_char"]] == HUMAN
        assert row["cues"]
        assert all(text[c["start_char"] : c["end_char"]] == c["text"] for c in row["cues"])
    assert anthro_spacy.score([text], per_text=True)["mentions"].tolist() == [40]


def test_offsets_in_a_long_turn_refer_to_its_text(monkeypatch):
    monkeypatch.setattr(pieces, "PIECE_CHARS", 200)
    text = " ".join([NO_AI] * 20 + [FRIENDLY])
    [row] = anthro_spacy.chat([text]).to_dict("records")
    assert row["attribution"]
    assert all(text[s["start_char"] : s["end_char"]] == s["text"] for s in row["signals"])


def test_a_terminal_gets_a_table_in_which_text_stays_text(on_terminal):
    shown = on_terminal("score", "--text", "ChatGPT knows [bold]it\x1b]0;x\x07.")
    assert "anthropomorphic" in shown
    assert "[bold]it" in shown
    assert not set(shown) & {"\x1b", "\x07"}
    assert on_terminal("score", "--text", NO_AI) == "No mention of an AI was found.\n"
    assert NO_AI in on_terminal("score", "--text", NO_AI, "--per-text")


def test_chat_keeps_politeness_apart_from_attribution(logs):
    result = anthro("chat", *logs)
    polite, bare, friendly, _ = parse_lines(result.stdout)
    assert (polite["politeness"], polite["attribution"]) == ("Please", None)
    assert (bare["label"], bare["politeness"], bare["attribution"]) == ("not_humanized", None, None)
    assert friendly["label"] == "humanized"
    assert "friend" in friendly["attribution"]
    assert "5 records read, 5 scored, 0 skipped" in result.stderr


@pytest.mark.parametrize("suffix", ["csv", "jsonl", "parquet", "xlsx"])
def test_chat_rolls_up_each_conversation_of_each_file(logs, suffix):
    anthro("chat", *logs, "-o", f"turns.{suffix}")
    turns = list(read_results(f"turns.{suffix}").rows())
    rolled = list(read_results(f"turns.conversations.{suffix}").rows())
    names = "source", "conversation", "turns", "politeness_turns", "attribution_turns"
    assert [tuple(row[name] for name in names) for row in rolled] == [
        ("monday.jsonl", "c1", 2, 1, 1),
        ("monday.jsonl", "c2", 1, 0, 0),
        ("tuesday.jsonl", "c1", 1, 0, 0),
    ]
    assert rolled[0]["score"] == pytest.approx((turns[0]["score"] + turns[2]["score"]) / 2)
    assert turns == alike(parse_lines(anthro("chat", *logs).stdout))
    anthro("chat", *logs, "--per-conversation", "-o", f"alone.{suffix}")
    assert list(read_results(f"alone.{suffix}").rows()) == rolled
    assert parse_lines(anthro("chat", *logs, "--per-conversation").stdout) == alike(rolled)


def test_chat_shows_both_tables_on_a_terminal(logs, on_terminal):
    turns, conversations = on_terminal("chat", *logs).split("conversation")
    assert "Please" in turns
    assert "tuesday.jsonl" in conversations


def test_python_gives_the_commands_table(papers, logs):
    anthro("score", papers, "-o", "out.parquet")
    for source in ["papers.jsonl", papers, [papers]]:
        frame = anthro_spacy.score(source)
        assert list(frame) == list(read_results("out.parquet").columns)
        assert frame["score"].tolist() == pd.read_parquet("out.parquet")["score"].tolist()
    assert anthro_spacy.chat(logs, per_conversation=True)["turns"].tolist() == [2, 1, 1]


def test_python_never_takes_a_text_for_a_path(papers):
    assert anthro_spacy.score(["papers.jsonl"], per_text=True)["text"].tolist() == ["papers.jsonl"]
    for text in [HUMAN, HUMAN * 500, "a\0b"]:
        with pytest.raises(AnthroError, match="put it in a list"):
            anthro_spacy.score(text)
    with pytest.raises(AnthroError, match="mixes paths with texts"):
        anthro_spacy.score([Path("papers.jsonl"), HUMAN])


def test_python_takes_a_data_frame():
    table = pd.DataFrame({"key": ["x", "y", "z"], "body": [HUMAN, None, NO_AI], "n": [1, 2, 3]})
    with pytest.warns(UserWarning, match="y has no text"):
        frame = anthro_spacy.score(
            table.set_index("key"), per_text=True, text_column="body", id_column="key"
        )
    assert frame[["id", "n", "mentions"]].to_numpy().tolist() == [["x", 1, 1], ["z", 3, 0]]
    assert frame.attrs["counts"]["no_text"] == 1


def test_an_empty_frame_has_its_columns():
    frame = anthro_spacy.score(pd.Series([NO_AI]))
    assert frame.empty
    assert frame["score"].dtype == float


def test_mentions_have_their_form_and_family():
    frame = anthro_spacy.score(["Claude Opus 4 understands your worries, as an AI chatbot."])
    assert frame[["form", "family"]].to_numpy().tolist()[0] == ["named", "claude"]


@pytest.mark.parametrize("per_text", [False, True])
def test_docs_become_the_table_without_being_scored_again(nlp, monkeypatch, per_text):
    texts = [f"{HUMAN} {PLAIN}", NO_AI, PLAIN]
    expected = anthro_spacy.score(texts, per_text=per_text)
    stored = DocBin(docs=nlp.pipe(texts), store_user_data=True).to_bytes()
    monkeypatch.setattr("anthro_spacy.runs.pools.score_batch", None)
    docs = DocBin().from_bytes(stored).get_docs(nlp.vocab)
    frame = anthro_spacy.score(docs, per_text=per_text)
    pd.testing.assert_frame_equal(frame, expected, atol=1e-4)


def test_docs_keep_their_offsets_and_their_context(nlp):
    text = f"  Cafe\u0301 news. {HUMAN}"
    pairs = [("", {"id": "x"}), (text, {"id": "a", "year": 2020, "text": "mine"})]
    with pytest.warns(UserWarning, match="x has no text"):
        [row] = anthro_spacy.score(nlp.pipe(pairs, as_tuples=True)).to_dict("records")
    assert (row["id"], row["year"], row["input_text"]) == ("a", 2020, "mine")
    assert (row["sentence"], row["start_char"]) == (HUMAN, text.index("ChatGPT"))
    assert anthro_spacy.score(nlp(HUMAN))["text"].tolist() == ["ChatGPT"]
    assert anthro_spacy.score(nlp(HUMAN), forms="pronoun").empty
    assert anthro_spacy.chat([nlp(FRIENDLY)])["label"].tolist() == ["humanized"]


def test_docs_that_cannot_give_the_table_are_refused(nlp):
    with pytest.raises(AnthroError, match="Doc 2 holds no results"):
        anthro_spacy.score([nlp(HUMAN), nlp.make_doc(HUMAN)])
    with pytest.raises(AnthroError, match="Item 2 is no Doc"):
        anthro_spacy.score([nlp(HUMAN), HUMAN])
    for options in [{"terms": "Marvin"}, {"methods": "anthroscore"}]:
        with pytest.raises(AnthroError, match="scored already"):
            anthro_spacy.score([nlp(HUMAN)], **options)


def test_only_the_forms_asked_for_are_counted():
    text = "ChatGPT was released in 2022. It understands your feelings."
    assert anthro_spacy.score([text])["form"].tolist() == ["named", "pronoun"]
    rows = parse_lines(anthro("score", "--text", text, "--forms", "pronoun").stdout)
    assert [(row["text"], row["entity"]) for row in rows] == [("It", "chatgpt")]


def test_only_terms_counts_nothing_else():
    frame = anthro_spacy.score([HUMAN, "The company wants you."], terms="company", only_terms=True)
    assert frame["entity"].tolist() == ["company"]


def test_a_method_with_no_score_for_a_mention_leaves_its_cell_empty():
    result = abstract("knows", "plain")
    result.found[0]["scores"] = {}
    mentions, [text] = (list(task.table([result], ["anthroscore"])) for task in (MENTIONS, TEXTS))
    assert [row["anthroscore"] for row in [*mentions, text]] == [None, 1.0, 1.0]


def test_results_name_the_users_model(papers, nlp):
    Path("My Model").mkdir()
    nlp.get_pipe("anthro_classifier").to_disk("My Model/anthro_classifier")
    anthro("score", papers, "--model", "My Model", "-o", "out.csv")
    saved = read_results("out.csv")
    assert re.fullmatch(rf"{anthro_spacy.__version__}\+my\.model\.[0-9a-f]{{8}}", saved.version)
    assert {row["anthro_version"] for _, rows in saved.tabulated() for row in rows} == {
        saved.version
    }
