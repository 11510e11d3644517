"""Result files: what is written comes back, and is harmless in a spreadsheet."""

import csv
import gzip
import json
from pathlib import Path

import pandas as pd
import pytest
from command_line import HUMAN, NO_AI, PLAIN, anthro, parse_lines, write_lines
from hypothesis import given
from hypothesis import strategies as st

import anthro_spacy
from anthro_spacy import AnthroError
from anthro_spacy.tables import formats
from anthro_spacy.tables.formats import guard, unguard
from anthro_spacy.tables.results import is_result_file, read_results

each_format = pytest.mark.parametrize("output", ["out.csv", "out.jsonl", "out.parquet"])


@pytest.fixture(autouse=True)
def papers(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = [
        {"id": "007", "text": f"{HUMAN} {PLAIN}", "year": 2023, "note": "=1+1", "n": -3},
        {"id": "007", "text": NO_AI, "year": 2017, "note": "café\u2028☃", "n": 4},
        {"id": "-x", "text": f"@Ann,\n{HUMAN}", "note": '\'+quoted\r\n"twice"', "n": None},
    ]
    return write_lines("papers.jsonl", rows)


@each_format
@pytest.mark.parametrize(("flags", "kind"), [([], "mentions"), (["--per-text"], "texts")])
def test_results_come_back_with_their_types_and_every_record(papers, output, flags, kind):
    anthro("score", papers, *flags, "-o", output)
    saved = read_results(output)
    assert (saved.kind, saved.version) == (kind, anthro_spacy.__version__)
    assert list(saved.rows()) == parse_lines(anthro("score", papers, *flags).stdout)
    assert [(r["record"], r["id"], r["year"], r["n"]) for r in saved.records()] == [
        (1, "007", 2023, -3),
        (2, "007", 2017, 4),
        (3, "-x", None, None),
    ]
    assert is_result_file(output)
    assert not is_result_file(papers)


@each_format
def test_late_columns_and_changing_types_are_kept(output, monkeypatch):
    monkeypatch.setattr(formats, "ROW_GROUP_ROWS", 2)
    early = {"text": HUMAN, "wider": 1, "mixed": 1, "big": 2**60 + 1, "huge": 1, "ok": True}
    late = {"text": HUMAN, "wider": 1.5, "mixed": "x", "big": 0.5, "huge": 2**70, "late": "here"}
    anthro("score", write_lines("in.jsonl", [*[early] * 4, late]), "-o", output)
    first, *_, last = read_results(output).rows()
    names = "wider", "mixed", "big", "huge", "ok", "late"
    assert [first[name] for name in names] == [1.0, "1", str(2**60 + 1), "1", True, None]
    assert [last[name] for name in names] == [1.5, "x", "0.5", str(2**70), None, "here"]


@each_format
def test_an_empty_result_has_its_columns(output):
    anthro("score", write_lines("in.jsonl", [{"text": NO_AI, "venue": "ACL"}]), "-o", output)
    saved = read_results(output)
    assert list(saved.rows()) == []
    assert {"id", "venue", "score", "anthro_version"} <= set(saved.columns)
    assert saved.version == anthro_spacy.__version__
    assert [record["venue"] for record in saved.records()] == ["ACL"]
    assert is_result_file(output)


def test_csv_is_safe_and_readable_in_a_spreadsheet():
    row = {"text": HUMAN, "=head": "=1+1", "int": -3, "typed": "-3.5", "cut": "a;=1", "é": "@x"}
    anthro("score", write_lines("in.jsonl", [row]), "-o", "out.csv")
    content = Path("out.csv").read_bytes()
    assert content.startswith(b"\xef\xbb\xbf")
    assert b'"a;=1"' in content
    [cells] = csv.DictReader(content.decode("utf-8-sig").splitlines())
    assert [cells[name] for name in ("'=head", "int", "typed", "é")] == [
        "'=1+1",
        "-3",
        "-3.5",
        "'@x",
    ]
    assert pd.read_csv("out.csv")["score"].dtype == float


@pytest.mark.parametrize("cell", ["=A1", "+A1", "-1+2", "@x", "\tx", "\rx", "  =A1", "＝A1", "-"])
def test_formulas_are_guarded(cell):
    assert guard(cell) == f"'{cell}"


@given(st.text("'=+-@\t\n 1.e") | st.text())
def test_the_guard_can_be_undone(text):
    assert unguard(guard(text)) == text


def test_records_are_refused_where_rates_would_be_wrong(papers):
    anthro("score", papers, "-o", "out.jsonl")
    Path("out.jsonl").write_text(Path("out.jsonl").read_text("utf8").splitlines()[0], "utf8")
    with pytest.raises(AnthroError, match="1 rows but was saved with 3"):
        list(read_results("out.jsonl").records())
    Path("out.jsonl.anthro-meta.gz").unlink()
    assert len(list(read_results("out.jsonl").rows())) == 1
    with pytest.raises(AnthroError, match=r"out\.jsonl\.anthro-meta\.gz is missing"):
        list(read_results("out.jsonl").records())


def test_a_later_format_is_refused(papers):
    anthro("score", papers, "-o", "out.csv")
    Path("out.csv.anthro-meta.gz").write_bytes(gzip.compress(json.dumps({"format": 2}).encode()))
    with pytest.raises(AnthroError, match="a later en_anthro"):
        read_results("out.csv")


@each_format
def test_damage_is_a_clear_error(papers, output):
    anthro("score", papers, "-o", output)
    Path(output).write_bytes(Path(output).read_bytes()[:-60])
    with pytest.raises(AnthroError, match=f"{output}: this result file is damaged"):
        list(read_results(output).rows())


def test_an_input_is_not_a_result(papers):
    with pytest.raises(AnthroError, match="not a result"):
        read_results(papers)


def test_results_and_their_companion_named_as_input(papers):
    anthro("score", papers, "-o", "out.csv")
    assert "holds only the mentions" in anthro("read", "out.csv").stderr
    assert "warning" not in anthro("read", "out.csv", "--text-column", "sentence").stderr
    companion = "out.csv.anthro-meta.gz"
    assert "only accompanies" in anthro("read", companion, exit_code=2).stderr
    assert anthro("read", papers, companion).stdout == anthro("read", papers).stdout


def test_results_saved_again_in_another_encoding(papers):
    anthro("score", write_lines("in.jsonl", [{"text": HUMAN, "note": "café"}]), "-o", "out.csv")
    Path("out.csv").write_bytes(Path("out.csv").read_text("utf-8-sig").encode("cp1252"))
    with pytest.raises(AnthroError, match="Save it as CSV UTF-8"):
        list(read_results("out.csv").rows())
