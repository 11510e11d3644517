import csv
import io
import unicodedata

import pytest

from anthro_spacy.errors import AnthroError

ROWS = [
    ["id", "title", "year", "abstract"],
    ["a1", "Kettles", "2019", "The kettle’s model “wants” tea; it waits, then boils."],
    ["a2", "Cafés", "2021", 'A café robot says "sorry" when it spills.'],
]
RECORDS = [(row[0], row[3], int(row[2])) for row in ROWS[1:]]


def table(rows=ROWS, **dialect):
    out = io.StringIO()
    csv.writer(out, **dialect).writerows(rows)
    return out.getvalue()


SAVED_AS = {
    "clean": table(),
    "semicolons": table(delimiter=";"),
    "tabs": table(delimiter="\t"),
    "pipes": table(delimiter="|"),
    "old Mac line ends": table(lineterminator="\r"),
    "capitals": table([[name.upper() + " " for name in ROWS[0]], *ROWS[1:]]),
    "title above": "Abstracts\n\nExported,today\n" + table(),
    "empty rows": table([[""] * 4, ROWS[0], [], ROWS[1], [""] * 4, ROWS[2], [""] * 4]),
    "separator hint": "sep=;\n" + table(delimiter=";"),
    "reversed": table([row[::-1] for row in ROWS]),
    "trailing separator": table([[*row, ""] for row in ROWS]),
    "accents apart": unicodedata.normalize("NFD", table()),
    "header repeated": table([*ROWS[:2], ROWS[0], ROWS[2]]),
    **{
        encoding: table().encode(encoding)
        for encoding in ("utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252")
    },
}


@pytest.mark.parametrize("way", SAVED_AS)
def test_any_way_of_saving_gives_the_same_records(read, way):
    result = read(SAVED_AS[way])
    assert [(record.id, record.text, record.year) for record in result.records] == RECORDS
    assert result.problems == []


def test_a_table_copied_with_its_fence(read):
    result = read(f"```csv\n{table()}```\n", "a.csv")
    assert (len(result.records), result.problems) == (2, [])


def test_a_late_windows_accent_is_decoded(read):
    content = "id,text\n" + "1,Plain words go here.\n" * 10_000 + "2,A naïve model.\n"
    assert read(content.encode("cp1252")).texts[-1] == "A naïve model."


def test_encoding_option(read):
    assert read("id,text\n1,Łódź\n".encode("cp1250"), encoding="cp1250").texts == ["Łódź"]
    with pytest.raises(AnthroError, match="--encoding klingon is unknown"):
        read("id,text\n1,a\n", encoding="klingon")


def test_scopus(read):
    result = read(
        '\ufeff"Title","Year","Source title","DOI","Abstract","EID"\n'
        '"A","2020","J","10.1/a","The MATLAB© model sings. © 2020 Some Press.","2-s2.0-1"\n'
        '"B","2021","J","10.1/b","[No abstract available]","2-s2.0-2"\n'
        '"C","2022","J","10.1/c","It hums. Copyright © 2022 Us. All rights reserved.",""\n'
    )
    assert [(record.id, record.text) for record in result.records] == [
        ("2-s2.0-1", "The MATLAB© model sings."),
        ("10.1/c", "It hums."),
    ]
    assert result.records[0].fields == {"Title": "A", "Source title": "J", "DOI": "10.1/a"}
    assert result.reported == [("no_text", 3)]


def test_web_of_science(read):
    content = (
        "PT\tAU\tTI\tID\tAB\tPY\tUT\r\n"
        'J\tAsh\t"Open\tROBOTS\t"Shy" is what they called it.\t2018\tWOS:1\t\r\n'
        'J\tElm\tA 5" disk\tDISKS\t"It spins.\t2019\tWOS:2\t\r\n'
        'J\tOak\tSaved by Excel\tX\t"It says ""no""."\t2020\tWOS:3\t\r\n'
    )
    result = read(content.encode("utf-16"), "savedrecs.txt")
    assert [(record.id, record.text, record.year) for record in result.records] == [
        ("WOS:1", '"Shy" is what they called it.', 2018),
        ("WOS:2", '"It spins.', 2019),
        ("WOS:3", 'It says "no".', 2020),
    ]


@pytest.mark.parametrize("bad", ['2,"Never closed.', "2,One, two and three."])
def test_a_broken_row_costs_one_row(read, bad):
    result = read(f'id,text\n1,"First\nline."\n{bad}\n3,Third.\n4,"Fourth, last."\n', "a.csv")
    assert result.texts == ["First\nline.", "Third.", "Fourth, last."]
    assert [record.line for record in result.records] == [2, 5, 6]
    assert result.reported == [("broken", 4)]


def test_quotes_that_were_never_escaped_are_text(read):
    result = read('id\ttext\n1\t"Shy" robots hide.\n2\t"Bold ones do not.\n3\tEnd.\n')
    assert result.texts == ['"Shy" robots hide.', '"Bold ones do not.', "End."]


def test_a_single_column_keeps_its_commas(read):
    assert read("text\nYes, it works.\nNo, it fails.\n").texts == [
        "Yes, it works.",
        "No, it fails.",
    ]


def test_a_table_without_a_header_keeps_its_first_row(read):
    result = read("1,The first model is slow.\n2,The second model is fast.\n", "a.csv")
    assert result.texts == ["The first model is slow.", "The second model is fast."]


def test_a_value_that_spells_a_column_name_is_no_header(read):
    assert read("id,text\n0,x;ab;y\n1,x;;y\n", "a.csv").texts == ["x;ab;y", "x;;y"]
    assert read("n,kind,note\n1,text,The bot is rather slow.\n", "a.csv").texts == [
        "The bot is rather slow."
    ]


def test_space_after_a_quote(read):
    assert read('id,text\n1,"Say ""hi"" \nagain." \n').texts == ['Say "hi" \nagain.']


def test_prose_with_commas_is_no_table(read):
    assert read("Well, yes\nNo, never\nSo, maybe\n").texts == ["Well, yes No, never So, maybe"]


@pytest.mark.parametrize("text", ["chat\xadbot", "\u202e\x9b x", "\u200fThanks", "😀😀", "×÷§ ½"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_odd_characters_do_not_change_the_encoding(read, text, encoding):
    assert read(f"id,text\n1,{text}\n".encode(encoding)).texts == [text]


@pytest.mark.parametrize("padding", range(3))
def test_a_long_file_is_not_judged_by_half_a_character(read, padding):
    text = "x" * padding + "’’’ word " * 12_000 + "end"
    assert read(f"id,text\n1,{text}\n").texts == [text]


def test_only_our_own_files_lose_their_guarding_apostrophes(read):
    assert read("text,anthro_version\n'- The model;'=1,1\n", "a.csv").texts == ["- The model;=1"]
    assert read("id,text\n1,'=' is a sign\n", "a.csv").texts == ["'=' is a sign"]


def test_the_separator_of_a_table_with_unknown_names(read):
    content = "Round 2\n\nno;blurb\n1;Well, yes, it reads a lot.\n2;No, it never reads, sadly.\n"
    assert read(content, "a.csv").texts == [
        "Well, yes, it reads a lot.",
        "No, it never reads, sadly.",
    ]


@pytest.mark.parametrize("content", ["1,2,3\n4,5,6\n7,8,9\n", "1\n2\n", "1.5\t2\n3\t4\n5\t6\n"])
def test_a_text_file_of_numbers_holds_nothing(read, content):
    result = read(content, "a.txt")
    assert (result.records, result.problems) == ([], [])
