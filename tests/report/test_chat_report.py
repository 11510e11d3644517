import re
import time
from base64 import b64decode

import pytest
from hypothesis import given
from hypothesis import strategies as st
from report_support import abstract, fractions, report, saved, section, table, turn, words

from anthro_spacy.report.personal import mask

pytestmark = pytest.mark.usefixtures("no_charts")
PERSONAL = [
    "4111 1111 1111 1111",
    "4111111111111111",
    "3782-822463-10005",
    "４１１１ １１１１ １１１１ １１１１",
    "4111\u200b1111\u00a01111\u20111111",
    "jane.doe+x@mail.example.co.uk",
    "józef@przykład.pl",
    "jane [at] example [dot] com",
    "jane at example dot com",
    "+44 (0)20 7946 0958",
    "(415) 555-0132",
    "415.555.0132",
    "555-0132",
    "06 12 34 56 78",
    "078-05-1120",
    "078051120",
    "GB29 NWBK 6016 1331 9268 19",
    "QQ 12 34 56 C",
    "221b Baker Street",
]


@pytest.mark.parametrize("secret", PERSONAL)
@pytest.mark.parametrize("frame", ["It is {}, thanks.", "{}", "mine:{}."])
def test_personal_data_is_masked_whole(secret, frame):
    assert mask(frame.format(secret)) == frame.format("•" * len(secret))


def test_words_give_a_birthday_or_a_code_away():
    assert mask("Born on 3 May 1980, CVV 123.") == "Born on ••••••••••, CVV •••."


@pytest.mark.parametrize(
    "text",
    [
        "Book the 9:10 on 2024-05-01 or 1/5/2024 for 2 people, at $1,250,000.",
        "GPT-3.5 scored 0.953 (2017–2025, 1750-1922), and pi is 3.14159265.",
        "doi:10.1016/j.chb.2020.106855, pass@10 and @bob",
    ],
)
def test_ordinary_numbers_stay(text):
    assert mask(text) == text


@given(st.text("0123456789 -.@a(+)born", max_size=60))
def test_masking_only_replaces_characters(text):
    assert all(new in (old, "•") for old, new in zip(text, mask(text), strict=True))


@pytest.mark.parametrize(
    "piece", ["a", "a@", "a.", "1 ", "1a ", "a at ", "born ", "2020 ", "AB12 "]
)
def test_masking_takes_linear_time(piece):
    start = time.process_time()
    mask(piece * 50_000 + " @ 1")
    assert time.process_time() - start < 3


def test_no_part_of_the_page_or_the_export_holds_personal_data(tmp_path):
    card, mail, phone = "4111 1111 1111 1111", "jane@example.com", "+14155550132"
    text = f"{'la ' * 99}are you sad {'x' * 280} {card}"
    turns = [
        turn(
            f"My card is {card}",
            phone,
            record={"id": mail, "fields": {"user": mail}},
            disclosure=card,
        ),
        turn(
            f"Thanks {mail}",
            "b",
            record={"fields": {"user": "joe@example.com"}},
            politeness=f"Thanks {mail}",
        ),
        turn(text, "c", attribution="are you sad"),
    ]
    path = saved(tmp_path / "r.csv", turns, "turns")
    html = report(tmp_path, path, "--by", "user", "--export", tmp_path / "out")
    embedded = [b64decode(data).decode() for data in re.findall(r'base64,([^"]*)', html)]
    exported = [file.read_text("utf8") for file in (tmp_path / "out").iterdir()]
    for content in (re.sub(r'base64,[^"]*', "", html), *embedded, *exported):
        assert not re.search("4111|example.com|5550132|card details", content)
    assert "Masking can miss" in section(html, "examples")
    assert len(fractions(html)) == 4
    shown = report(tmp_path, path, "--by", "user", "--show-personal")
    assert all(secret in words(shown) for secret in (card, mail, phone))


def test_a_papers_own_numbers_are_no_personal_data(tmp_path):
    paper = abstract("knows", name="jane@example.com", record={"id": "38012345"}, issn="1234-5678")
    path = saved(
        tmp_path / "r.csv",
        [paper._replace(found=[paper.found[0] | {"entity": "bot", "family": "bot"}])],
    )
    shown = section(report(tmp_path, path, "--by", "issn"), "examples")
    assert "•••••••••••••••• knows it." in shown
    assert "1234-5678 · 38012345" in shown


def test_chats_keep_politeness_apart_from_attribution(tmp_path):
    turns = [
        turn("Thanks.", "a", True, politeness="Thanks"),
        turn("Book it.", "b"),
        turn("Thanks, are you sad?", "a", True, politeness="Thanks", attribution="are you sad"),
        turn("Book it.", None),
    ]
    html = report(tmp_path, saved(tmp_path / "r.csv", turns, "turns"))
    assert fractions(html) == {"All": ["2 of 4", "1 of 4", "1 of 4", "1 of 3", "–", "–", "0 of 3"]}
    assert table(html, "politeness") == {"thanks": ["2", "50.0%"]}
    assert table(html, "attribution_words") == {"are you sad": ["1", "25.0%"]}


def test_intervals_and_tests_are_clustered_by_conversation(tmp_path):
    def page(length):
        turns = [
            turn("Hi", f"c{n}", n % 10 < 4 + n // 60, record={"fields": {"bot": "AB"[n // 60]}})
            for n in range(120)
            for _ in range(length)
        ]
        return report(tmp_path, saved(tmp_path / "r.csv", turns, "turns"), "--by", "bot")

    short, long = page(1), page(15)
    assert (
        table(long, "rate-table")["All"][0].split()[1]
        == table(short, "rate-table")["All"][0].split()[1]
    )
    assert "humanized turns shows no clear difference between A and B (odds ratio 1.50" in words(
        long
    )


def test_a_long_turn_is_cut_around_its_signal(tmp_path):
    text = f"{'la ' * 5000}do you dream {'la ' * 5000}"
    path = saved(tmp_path / "r.csv", [turn(text, "c", attribution="do you dream")], "turns")
    examples = report(tmp_path, path).partition('id="example-list"')[2]
    shown = words(re.search(r'<p class="anthro-text">(.*?)</p>', examples)[1])
    assert re.fullmatch(r"….{250,350}do you dream.{250,350}…", shown)


@pytest.mark.parametrize(
    ("id", "conversation", "expected"),
    [
        ("m7", "c1", "m7 · conversation c1 · log.csv"),
        ("c1:3", "c1", "c1:3 · log.csv"),
        ("tickets/7:3", None, "tickets/7:3 · log.csv"),
        ("/srv/a:b/log.csv:7", "/srv/a:b/log.csv", "log.csv:7 · log.csv"),
        ("m7", "/srv/a:b/log.csv:2", "m7 · conversation log.csv:2 · log.csv"),
    ],
)
def test_an_example_names_its_conversation_but_no_folder(tmp_path, id, conversation, expected):
    result = turn("Hi", conversation, record={"id": id, "source": "/srv/a:b/log.csv"})
    html = report(tmp_path, saved(tmp_path / "r.csv", [result], "turns"))
    assert f"Hi not humanized, score 0.00 {expected}" in words(html)
    assert "/srv" not in html
