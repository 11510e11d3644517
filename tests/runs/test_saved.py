"""Result files: what is written comes back, and is harmless in a spreadsheet."""

import csv
import gzip
import io
import json
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from command_line import HUMAN, NO_AI, PLAIN, alike, anthro, error_of, parse_lines, write_lines
from hypothesis import given
from hypothesis import strategies as st

import anthro_spacy
from anthro_spacy import AnthroError
from anthro_spacy.formula_guard import guard, unguard
from anthro_spacy.runs.saved import is_result_file, read_alike, read_results
from anthro_spacy.tables.formats import FORMATS, format_of, parquet

each_format = pytest.mark.parametrize("output", [f"out{suffix}" for suffix in FORMATS])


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
    assert (saved.task.name, saved.version) == (kind, anthro_spacy.__version__)
    assert list(saved.rows()) == alike(parse_lines(anthro("score", papers, *flags).stdout))
    assert [(r["record"], r["id"], r["year"], r["n"]) for r in saved.records()] == [
        (1, "007", 2023, -3),
        (2, "007", 2017, 4),
        (3, "-x", None, None),
    ]
    assert is_result_file(output)
    assert not is_result_file(papers)


@each_format
def test_late_columns_and_changing_types_are_kept(output, monkeypatch):
    monkeypatch.setattr(parquet, "ROW_GROUP_ROWS", 2)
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
    assert b'"a;\'=1"' in content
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


@given(st.text("'=+-@\t\n 1.e;\"") | st.text())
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
    assert "warning" not in anthro("read", "out.csv", "--text-column", "sentence").stderr
    companion = "out.csv.anthro-meta.gz"
    assert "only accompanies" in anthro("read", companion, exit_code=2).stderr
    assert anthro("read", papers, companion).stdout == anthro("read", papers).stdout


def test_results_saved_again_in_another_encoding(papers):
    anthro("score", write_lines("in.jsonl", [{"text": HUMAN, "note": "café"}]), "-o", "out.csv")
    Path("out.csv").write_bytes(Path("out.csv").read_text("utf-8-sig").encode("cp1252"))
    with pytest.raises(AnthroError, match="Save it as CSV UTF-8"):
        list(read_results("out.csv").rows())


@each_format
def test_a_table_of_mentions_is_not_scored_again(papers, output):
    anthro("score", papers, "-o", output)
    for flags in ([], ["--text-column", "text"]):
        assert "bare names" in error_of("score", output, *flags)
    rows = parse_lines(anthro("score", output, "--text-column", "sentence", "--per-text").stdout)
    assert rows[0]["text"] == HUMAN


def test_mentions_in_a_pipe_or_a_frame_are_not_scored_again(papers):
    piped = anthro("score", papers).stdout
    assert "bare names" in anthro("score", stdin=piped, exit_code=2).stderr
    with pytest.raises(AnthroError, match="bare names"):
        anthro_spacy.score(anthro_spacy.score(papers))


def edit_lines(path, change):
    write_lines(path, change(parse_lines(Path(path).read_text("utf8"))))


@pytest.mark.parametrize("command", [["score"], ["score", "--per-text"], ["chat"]])
@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        (lambda rows: rows[1:], "2 rows but was saved with 3"),
        (lambda rows: rows[:-1], "2 rows but was saved with 3"),
        (lambda rows: [*rows[:-1], rows[0]], "there twice|another run"),
        (lambda rows: [*rows[:-1], rows[-1] | {"anthro_version": "0.1"}], "mixes results"),
    ],
)
def test_a_table_that_is_not_whole_is_refused(papers, command, change, complaint):
    anthro(*command, papers, "-o", "out.jsonl")
    edit_lines("out.jsonl", change)
    with pytest.raises(AnthroError, match=complaint):
        next(read_results("out.jsonl").tabulated())


@pytest.mark.parametrize("command", [["score"], ["score", "--per-text"], ["chat"]])
def test_a_companion_fits_its_own_table_in_any_order_and_no_other(papers, command):
    anthro(*command, papers, "-o", "out.jsonl")
    before = list(read_results("out.jsonl").tabulated())
    edit_lines("out.jsonl", reversed)
    assert list(read_results("out.jsonl").tabulated()) == before
    edit_lines(papers, lambda rows: [row | {"year": 1999} for row in rows])
    anthro(*command, papers, "-o", "other.jsonl")
    Path("other.jsonl.anthro-meta.gz").replace("out.jsonl.anthro-meta.gz")
    with pytest.raises(AnthroError, match="another run"):
        next(read_results("out.jsonl").tabulated())


def test_results_are_counted_together_only_if_scored_alike(papers):
    for output in ("a.csv", "b.xlsx"):
        anthro("score", papers, "-o", output)
    first, second = read_alike(["a.csv", "b.xlsx"])
    assert first.digest == second.digest
    anthro("score", papers, "-o", "texts.csv", "--per-text")
    with pytest.raises(AnthroError, match=r"holds mentions and texts\.csv holds texts"):
        read_alike(["a.csv", "texts.csv"])
    companion = Path("b.xlsx.anthro-meta.gz")
    for change, complaint in [
        ({"anthro_version": "0.1"}, "different versions"),
        ({"settings": {"forms": ["named"]}}, "different --term"),
    ]:
        companion.write_bytes(gzip.compress(json.dumps(second.meta | change).encode()))
        with pytest.raises(AnthroError, match=complaint):
            read_alike(["a.csv", "b.xlsx"])


@given(st.text("a;,\t\n\r \"'=@-", max_size=12))
def test_no_formula_appears_however_a_spreadsheet_splits_the_file(text):
    row = {"id": "x", "text": text, "cues": [{"text": text}]}
    columns = {"id": "str", "text": "str", "cues": "cues"}
    FORMATS[".csv"].write(Path("split.csv"), columns, [row])
    content = Path("split.csv").read_bytes().decode("utf-8-sig")
    for delimiter in ",;\t":
        cells = [
            c for line in csv.reader(io.StringIO(content, None), delimiter=delimiter) for c in line
        ]
        assert not [cell for cell in cells if cell.lstrip(" ").startswith(("=", "@", "-"))]
    assert list(FORMATS[".csv"].read(Path("split.csv"), columns)) == [row | {"text": text or None}]


TRICKY = [
    "=1+1",
    "007",
    "1/2",
    "#N/A",
    "TRUE",
    " a\r\nb ",
    "\x1b[0m",
    "_x0041_",
    "… [continued: 1]",
]


def test_text_is_text_in_a_workbook():
    path, columns = Path("book.xlsx"), {"=name": "str", "n": "int"}
    texts = [*TRICKY, "long " * 20_000, "\U0001f600" * 20_000, "\x01" * 9000]
    rows = [{"=name": text, "n": 10**15 + number - 3} for number, text in enumerate(texts)]
    format_of(path).write(path, columns, rows)
    assert list(format_of(path).read(path, columns)) == rows
    book = openpyxl.load_workbook(path)
    assert {cell.data_type for cell in book.active["A"]} == {"s"}
    assert [cell.value for cell in book.active["A"]][:6] == ["=name", *TRICKY[:5]]
    cells = [str(value) for sheet in book for line in sheet.values for value in line]
    assert max(len(cell.encode("utf-16-le")) for cell in cells) <= 2 * 32_767
    book.save(path)
    assert list(format_of(path).read(path, columns))[:7] == rows[:7]


def test_a_table_too_long_for_excel_is_refused(papers, monkeypatch):
    monkeypatch.setitem(FORMATS, ".xlsx", FORMATS[".xlsx"]._replace(max_rows=2))
    assert "holds 2 rows at most" in error_of("score", papers, "-o", "out.xlsx")
    assert not Path("out.xlsx").exists()
