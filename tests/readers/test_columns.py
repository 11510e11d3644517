import datetime
import json
import pickle

import pandas as pd
import pytest

from anthro_spacy.errors import AnthroError
from anthro_spacy.readers import ReadOptions, read_table, records_from_rows

LONG = "The model reads every letter twice."


def test_running_text_is_found_under_any_name(read):
    result = read(f"no,title,blurb\n1,A rather long title here,{LONG}\n", "a.csv")
    assert result.texts == [LONG]


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (f"id,before,after\n1,{LONG},{LONG}\n", {}, "any of: before, after.*--text-column"),
        ("id,year,doi\n1,2020,10.1/x\n", {}, "Columns: id, year, doi.*--text-column"),
        (f"id,text\n1,{LONG}\n", {"year_column": "when"}, "no column 'when'.*--year-column"),
    ],
)
def test_doubt_names_the_columns_and_the_flag(read, content, options, message):
    with pytest.raises(AnthroError, match=message):
        read(content, "a.csv", **options)


def test_names_that_only_look_familiar(read):
    assert read(f"A/B,message\nA,{LONG}\n").turns == [(None, LONG)]
    assert read(f"session_id,abstract\n3,{LONG}\n").turns == [(None, LONG)]
    assert read(f"id,dialogue\n3,{LONG}\n", "a.csv").turns == [(None, LONG)]


def test_named_columns_win(read):
    content = f"id,Ref,year,Seen On,text,After\n1,r7,1999,3/4/2021,{LONG},Short.\n"
    (record,) = read(content, text_column="after", id_column="ref", year_column="seen_on").records
    assert (record.id, record.text, record.year) == ("r7", "Short.", 2021)
    assert record.fields == {"id": "1", "year": "1999", "text": LONG}


def test_two_year_columns_are_not_guessed_between(read):
    result = read(f"start_year,end_year,text\n2001,2005,{LONG}\n")
    assert result.records[0].year is None
    assert "--year-column" in result.problems[0].message


@pytest.mark.parametrize(
    "value",
    [2020, 2020.0, "2020,0", "2,020", "２０２０", "15.06.2020", "20200615", 43997, 1592179200,
     1592179200000, "Mon, 15 Jun 2020 10:00:00 GMT", datetime.date(2020, 6, 15)],
)  # fmt: skip
def test_years(value):
    assert next(records_from_rows([{"text": LONG, "year": value}])).year == 2020


def test_a_year_that_is_none_is_noted_once(read):
    result = read(f"text,year\n{LONG},in press\n{LONG},n.d.\n")
    assert [record.year for record in result.records] == [None, None]
    assert result.reported == [("note", 2)]


def test_strings_count_from_one():
    problems = []
    records = list(records_from_rows(["One.", None, 7, "Fo\ud800ur."], on_problem=problems.append))
    assert [(record.id, record.text) for record in records] == [("1", "One."), ("4", "Fo\ufffdur.")]
    assert sorted((problem.line, problem.kind) for problem in problems) == [
        (2, "no_text"),
        (3, "broken"),
    ]


def test_a_dataframe_gives_plain_values():
    frame = pd.DataFrame(
        {
            "id": [7.0, 8.0],
            "Abstract": [LONG, None],
            "year": pd.array([2020, None], dtype="Int64"),
            "cites": pd.array([None, 3], dtype="Int64"),
            "weight": [float("nan"), 1.0],
            "seen": pd.to_datetime([None, "2020-01-01"]),
        }
    )
    (record,) = records_from_rows(frame, on_problem=lambda problem: None)
    assert (record.id, record.text, record.year) == ("7", LONG, 2020)
    assert json.dumps(record.fields) == '{"cites": null, "weight": null, "seen": null}'
    assert pickle.loads(pickle.dumps(record)) == record


def test_problems_are_logged_without_a_callback(caplog):
    assert len(list(records_from_rows(["", LONG], ReadOptions()))) == 1
    assert "<rows>:1: the record has no text." in caplog.text


def test_read_table_keeps_every_row_and_spelling(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("Round 2;;\nPaper ID;TEXT;Note\n007;Words. © 2020 Us;\n008;;x\n", "utf8")
    assert list(read_table(path)) == [
        {"Paper ID": "007", "TEXT": "Words. © 2020 Us", "Note": ""},
        {"Paper ID": "008", "TEXT": "", "Note": "x"},
    ]
    path.write_text("<!DOCTYPE html><p>Words.")
    with pytest.raises(AnthroError, match="no table"):
        list(read_table(path))


@pytest.mark.parametrize("column", ["time", "timestamp", "created"])
@pytest.mark.parametrize("value", [25000, 45000, 2020, "1999.5", "2000 ms", "12:30", 20200615])
def test_a_duration_is_no_year(column, value):
    assert next(records_from_rows([{"text": LONG, column: value}])).year is None


@pytest.mark.parametrize(
    ("value", "year"),
    [
        ("1998 Dec-1999 Jan", 1998),
        ("Spring 2019", 2019),
        ("03/04/05", None),
        (25000, None),
        (7, None),
    ],
)
def test_free_dates(value, year):
    assert next(records_from_rows([{"text": LONG, "date": value}])).year == year


@pytest.mark.parametrize(
    "about", [{"DOI": "10.1000/Ab"}, {"id": "https://doi.org/10.1000/AB"}, {"DI": "doi:10.1000/ab"}]
)
def test_a_doi_is_spelt_one_way(about):
    assert next(records_from_rows([{"text": LONG, **about}])).doi == "10.1000/ab"


@pytest.mark.parametrize(
    "about",
    [{"type": "reasoning"}, {"type": "sales_call"}, {"event": "action", "timestamp": 1.5},
     {"chat_metadata": "x"}],
)  # fmt: skip
def test_a_row_that_only_resembles_a_logs_machinery_is_read(about):
    assert [record.text for record in records_from_rows([{**about, "content": LONG}])] == [LONG]
