"""Files that an earlier release wrote still open. Never regenerate what is in tests/stored."""

import json
from pathlib import Path

import pytest
import spacy
from report_support import fractions, report
from spacy.tokens import DocBin

from anthro_spacy.runs.saved import read_results

STORED = Path(__file__).parent / "stored/format-1"


def test_a_docbin_gives_the_results_that_it_was_saved_with():
    docs = DocBin().from_disk(STORED / "docs.spacy").get_docs(spacy.blank("en").vocab)
    saved = json.loads((STORED / "docs.json").read_text("utf8"))
    found = [
        {name: doc._.get(name) for name in expected}
        for doc, expected in zip(docs, saved, strict=True)
    ]
    # These two keys came later.
    mentions = [mention for doc in found for mention in doc["anthro_score"]]
    assert (mentions[0]["form"], mentions[0]["family"]) == ("named", "chatgpt")
    for mention in mentions:
        del mention["form"], mention["family"]
    assert found == saved


@pytest.mark.parametrize("suffix", ["csv", "jsonl", "parquet"])
def test_saved_mentions_open_with_every_record(tmp_path, suffix):
    path = STORED / f"mentions.{suffix}"
    rows = [(row["id"], row["text"], row["label"]) for row in read_results(path).rows()]
    assert rows == [
        ("a", "ChatGPT", "anthropomorphic"),
        ("a", "language model", "not_anthropomorphic"),
    ]
    assert fractions(report(tmp_path, path))["All"][:2] == ["1 of 2", "1 of 2"]


def test_saved_turns_open(tmp_path):
    assert fractions(report(tmp_path, STORED / "turns.csv"))["All"][:2] == ["1 of 2", "1 of 2"]


def test_mentions_saved_without_form_and_family_get_them():
    [(about, [row, _]), _] = read_results(STORED / "mentions.csv").tabulated()
    assert (about["id"], row["form"], row["family"]) == ("a", "named", "chatgpt")


def test_a_users_column_that_has_since_become_one_of_ours_is_kept():
    [(about, [row])] = read_results(STORED / "own-family.csv").tabulated()
    assert (row["family"], row["input_family"], about["input_family"]) == ("chatgpt", "Li", "Li")
    assert (row["form"], row["input_form"]) == ("named", 7)
