"""The tables that `anthro score` and `anthro chat` print for a person."""

import re
from dataclasses import replace

import pytest
from report_support import abstract, in_context, reply, turn
from rich.cells import cell_len

from anthro_spacy.cli.terminal import PAGE_ROWS, print_table
from anthro_spacy.readers import ReadOptions, records_from_rows
from anthro_spacy.runs.tasks import TASKS

PATH = "/srv/exports/" + "support-bot/" * 9 + "log.csv"
UUID = "01234567-89ab-cdef-0123-456789abcdef"


def placed(result, **place):
    return result._replace(record=replace(result.record, **place))


@pytest.fixture
def shown(capsys, monkeypatch):
    def lines(kind, results, width=80, methods=()):
        monkeypatch.setenv("COLUMNS", str(width))
        [task] = [task for task in TASKS if task.name == kind]
        print_table(task, task.table(in_context(task, results), methods), methods)
        return re.sub(r"\x1b\[[\d;]*m", "", capsys.readouterr().out).rstrip().splitlines()

    return lines


@pytest.mark.parametrize("width", [80, 120])
@pytest.mark.parametrize("kind", ["mentions", "texts", "turns", "conversations"])
def test_a_path_is_given_once_and_whole(shown, kind, width):
    result = abstract("plain") if kind in ("mentions", "texts") else turn("Book it.", None)
    ids = [f"{PATH}:{number}" for number in range(PAGE_ROWS + 1)]
    results = [placed(result, id=id, conversation=id, source=PATH) for id in ids]
    lines = shown(kind, [*results, placed(result, source="other.csv")], width)
    assert [line for line in lines if "/" in line or ".csv" in line] == [PATH, "other.csv"]
    assert [line.split()[0] for line in lines if line[0] == "…"] == [
        f"…:{number}" for number in range(PAGE_ROWS + 1)
    ]


@pytest.mark.parametrize(
    ("id", "width", "expected"),
    [
        (f"{UUID}:12", 80, "0123456…bcdef:12"),
        (f"{UUID}:12", 160, f"{UUID}:12"),
        ("会話" * 20 + ":12", 80, "会話会…会話:12"),
    ],
)
def test_a_long_id_keeps_both_ends_on_one_line(shown, id, width, expected):
    *_, path, row = shown("turns", [placed(turn("Book it.", "c"), id=id)], width)
    assert path == "log.csv"
    assert row.split() == [expected, "0.00", "not", "humanized", "0.50", "Book", "it."]
    assert cell_len(row) <= width


def test_the_roll_up_has_room_for_a_uuid(shown):
    row = shown("conversations", [turn("Thanks", UUID, True, politeness="Thanks")])[-1]
    assert row.split() == [UUID, "1", "1", "1", "0", "none"]


def test_claims_and_reasons_stand_under_their_rows(shown):
    result = reply("I am human.", "c", "claims_human", human="I am human.")
    lines = [line.strip() for line in shown("replies", [result])]
    assert lines[-2:] == ["+ human: I am human.", "+ identity: claims_human"]
    *_, row, reasons = shown("conversations", [result])
    assert (row.split()[-1], reasons.strip()) == ("high", "the bot claims to be human (turn 1)")


def test_politeness_is_named_apart_from_attribution(shown):
    result = turn("Thanks, are you sad?", "c", politeness="Thanks", attribution="are you sad")
    lines = [line.strip() for line in shown("turns", [result])]
    assert lines[-3:-1] == ["+ attribution: are you sad", "+ politeness: Thanks"]
    assert lines[-1] == "+ level: small_talk"


@pytest.mark.parametrize(("kind", "name"), [("turns", "1 "), ("conversations", "(all turns) ")])
def test_typed_texts_have_no_source(shown, kind, name):
    [record] = records_from_rows(["Book it."], ReadOptions(), print)
    _, _, row = shown(kind, [turn("Book it.", None)._replace(record=record)])
    assert row.startswith(name)


@pytest.mark.parametrize("width", [80, 120])
def test_columns_stay_under_their_titles_when_ids_grow(shown, width):
    ids = ["a"] * PAGE_ROWS + ["a-longer-id"] + ["b"] * PAGE_ROWS
    lines = shown("turns", [placed(turn("Book it.", "c"), id=id) for id in ids], width)
    titles = [line.index("text") for line in lines if line.startswith("id ")]
    cells = [line.index("Book") for line in lines if "Book" in line]
    assert cells == [titles[0]] * PAGE_ROWS + [titles[1]] * (PAGE_ROWS + 1)


def test_a_path_and_an_id_cannot_steer_the_terminal(shown):
    result = placed(turn("Hi", "c"), id="[red]\x1b]0;x\x07", source="[bold]\x1b]0;x\x07.csv")
    *_, path, row = shown("turns", [result])
    assert (path, row[:11]) == ("[bold] ]0;x .csv", "[red] ]0;x ")
