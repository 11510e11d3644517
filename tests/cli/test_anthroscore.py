import json
from pathlib import Path

import pandas as pd
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from anthro_spacy.cli import app
from anthro_spacy.runs.anthroscore import Terms

SENTENCE_COLUMNS = (
    "sentence,masked_sentence,text_id,POS,verb,original_term,original_noun,anthroscore"
)
TABLE = (
    "key,abstract,anthroscore,note\n"
    "007,The model thinks hard. We sold the old system.,1,=1+1\n"
    "007,Nothing matches here.,2,\n"
    "009,,3,\n"
    "010,The bot failed.,4,\n"
)
ON_TABLE = ["--input_file", "in.csv", "--text_column_name", "abstract", "--entities", "model"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in.csv").write_text(TABLE)


def run(*arguments):
    return CliRunner().invoke(app, ["anthroscore", *arguments])


def sentences_of(text, *entities):
    result = run("--entities", *entities, "--input_text", text, "--output_sentence_file", "s.csv")
    assert result.exit_code == 0, result.stderr
    return pd.read_csv("s.csv", index_col=0)


def test_a_table_gives_both_files():
    result = run(*ON_TABLE, "system", "bot", "--text_id_name", "key")
    assert result.stdout.startswith("3 sentences containing target entities found\n")
    sentences = pd.read_csv("in_sentence_scores.csv", index_col=0, dtype={"text_id": str})
    assert ",".join(sentences) == SENTENCE_COLUMNS
    assert sentences.iloc[:, 1:-1].values.tolist() == [
        ["<mask> thinks hard.", "007", 429, "think", "model", "the model"],
        ["We sold <mask>.", "007", 416, "sell", "system", "the old system"],
        ["<mask> failed.", "010", 429, "fail", "bot", "the bot"],
    ]
    table = pd.read_csv("in_anthroscores.csv", index_col=0, dtype={"key": str})
    assert list(table) == ["key", "abstract", "input_anthroscore", "note", "anthroscore"]
    assert table.key.tolist() == ["007", "007", "009", "010"]
    assert table.note[0] == "'=1+1"
    scores = sentences.anthroscore
    expected = [scores[:2].mean(), float("nan"), float("nan"), scores[2]]
    assert table.anthroscore.tolist() == pytest.approx(expected, nan_ok=True)


def test_the_score_is_the_published_one():
    from transformers import AutoModelForMaskedLM, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained("roberta-base")
    ids = tokenizer("<mask> loves to dance.", return_tensors="pt").input_ids
    with torch.no_grad():
        shares = AutoModelForMaskedLM.from_pretrained("roberta-base")(ids).logits[0, 1].softmax(0)
    human, thing = (
        shares[tokenizer.convert_tokens_to_ids(words.split())].sum().log().item()
        for words in ("he she her him He She Her", "it its It Its")
    )
    result = run("--input_text", "Our new model loves to dance.", "--entities", "model")
    printed = result.stdout.splitlines()[-1].removeprefix("Average AnthroScore in text: ")
    assert float(printed) == pytest.approx(human - thing, abs=2e-3)


@pytest.mark.parametrize(
    ("text", "entities", "masked"),
    [
        ("OpenAI builds AI.", ["AI"], ["OpenAI builds <mask>."]),
        ("Large models write code.", ["model"], ["<mask> write code."]),
        ("The language model failed.", ["model", "language model"], ["<mask> failed."]),
        ("We spoke about the model.", ["model"], []),
        ("The model was trained.", ["model"], []),
        ("The modeller left.", ["model"], []),
        ("", ["model"], []),
    ],
)
def test_masks(text, entities, masked):
    assert sentences_of(text, *entities).masked_sentence.tolist() == masked


def test_a_sentence_past_512_tokens():
    text = "The model lists " + ", ".join(f"item {number}" for number in range(400)) + "."
    assert sentences_of(text, "model").anthroscore.notna().tolist() == [True]


def test_no_match_is_no_error():
    result = run("--input_text", "It rained.", "--entities", "model")
    assert (result.exit_code, result.stdout.splitlines()[-1]) == (
        0,
        "Average AnthroScore in text: nan",
    )
    assert run(*ON_TABLE[:-1], "robot").exit_code == 0
    assert pd.read_csv("in_anthroscores.csv").anthroscore.isna().tolist() == [True] * 4


def test_a_column_that_starts_empty_is_kept():
    Path("in.csv").write_text("abstract,note\n" + "It rained.,\n" * 70 + "It snowed.,late\n")
    run(*ON_TABLE)
    assert pd.read_csv("in_anthroscores.csv").note.tolist()[-1] == "late"


@pytest.mark.parametrize(
    "content",
    [
        [{"body": "It rained."}, {"body": "The model failed."}],
        {"body": {"0": "It rained.", "1": "The model failed."}},
        {"body": ["It rained.", "The model failed."]},
    ],
)
def test_json_and_a_file_of_entities(content):
    Path("in.json").write_text(json.dumps(content))
    Path("terms.txt").write_bytes(b"\xef\xbb\xbfModel\r\n\r\nsystem\r\n")
    run("--input_file", "./in.json", "--text_column_name", "body", "--entity_filename", "terms.txt")
    sentences = pd.read_csv("in_sentence_scores.csv")
    assert sentences[["text_id", "original_term"]].values.tolist() == [[1, "Model"]]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([*ON_TABLE, "--output_file", "./in.csv"], "also an input"),
        ([*ON_TABLE, "--output_sentence_file", "in.csv"], "also an input"),
        ([*ON_TABLE, "--output_file", "a.csv", "--output_sentence_file", "a.csv"], "two files"),
        ([*ON_TABLE, "--output_sentence_file", "no/a.csv"], "does not exist"),
        ([*ON_TABLE, "--output_file", "a.xlsx"], "must end in .csv"),
        ([*ON_TABLE, "--text_id_name", "id"], "in.csv: no column is named 'id'. Columns: key,"),
        ([*ON_TABLE[:2], *ON_TABLE[4:]], "Name one with --text_column_name"),
        (["--input_file", "missing.csv", *ON_TABLE[2:]], "missing.csv: no such file"),
        (ON_TABLE[:4], "--entities or --entity_filename"),
        (ON_TABLE[4:], "--input_text or --input_file"),
    ],
)
def test_errors_write_nothing(arguments, message):
    result = run(*arguments)
    assert result.exit_code == 2
    assert message in result.stderr
    assert {path.name: path.read_text() for path in Path().iterdir()} == {"in.csv": TABLE}


@pytest.mark.parametrize(
    ("term", "text"), [("technology", "Technologies"), ("search", "searches"), ("C++", "c++ code")]
)
def test_terms_match_their_plurals_in_any_case(term, text):
    assert Terms([term]).occur_in(text)


@given(st.text(min_size=1).map(str.strip).filter(bool))
def test_any_term_matches_itself_as_a_whole_word(term):
    assert list(Terms([term]).all_in(f"the {term} here")) == [term]


@pytest.mark.parametrize("term", ["chat ?bots?", "bot|model", r"gpt-\d", "(the )model", "mod.l"])
def test_a_regular_expression_is_refused(term):
    result = run(*ON_TABLE, term)
    assert result.exit_code == 2
    assert f"'{term}' looks like a regular expression" in result.stderr
    assert [path.name for path in Path().iterdir()] == ["in.csv"]


def test_names_with_signs_are_no_regular_expressions():
    Terms(["A*", "C++", "GPT-3.5", "model (LM)"]).refuse_patterns(["A* runs in C."])


def test_only_our_own_files_are_replaced():
    theirs = ",abstract,anthroscore\n0,The original script wrote this.,1\n"
    Path("in_anthroscores.csv").write_text(theirs)
    on_table = *ON_TABLE[:-1], "robot"
    assert "--force" in run(*on_table).stderr
    assert Path("in_anthroscores.csv").read_text() == theirs
    assert [run(*on_table, "--force").exit_code, run(*on_table).exit_code] == [0, 0]


def test_lost_rows_and_foreign_texts_get_no_score():
    german = "Das model versteht die Frage nicht, und wir werden es mit einem Test prüfen."
    rows = [json.dumps({"body": text}) for text in (german, "The model failed.")]
    Path("in.jsonl").write_text(f'{rows[0]}\n{{"bo\n{rows[1]}\n')
    arguments = "--input_file", "in.jsonl", "--text_column_name", "body", "--entities", "model"
    assert run(*arguments).exit_code == 3
    assert pd.read_csv("in_anthroscores.csv").anthroscore.isna().tolist() == [True, False]
    assert run(*arguments, "--skip-bad").exit_code == 0


def test_rows_without_any_text_are_an_error():
    Path("in.csv").write_text("key,abstract\n1,\n2,\n")
    result = run(*ON_TABLE)
    assert (result.exit_code, "abstract holds no text" in result.stderr) == (2, True)


def test_invisible_characters_hide_no_term():
    plain, marked = (
        run("--input_text", text, "--entities", "chatbot").stdout
        for text in ("The chatbot thinks.", "The chat\xadbot\u200f thinks.")
    )
    assert marked == plain
    assert plain.startswith("1 sentences")
