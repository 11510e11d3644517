import csv
import re
from html import unescape

import pytest
from report_support import HOSTILE, reply, report, saved, turn

from anthro_spacy.report import transcripts


def transcripts_in(html):
    """Each conversation's concern, and its turns' sides, numbers and texts."""
    found = re.findall(r'class="transcript" data-concern="(\w+)"(.*?)</details>', html, re.DOTALL)
    line = r'<li class="(\w+)" value="(\d+)">.*?<p[^>]*>(.*?)</p>'
    return [
        (
            concern,
            [(s, int(n), unescape(re.sub("<.*?>", "", t))) for s, n, t in re.findall(line, x)],
        )
        for concern, x in found
    ]


def log():
    old, new = ({"fields": {"release": name}} for name in ("old", "new"))
    return [
        turn("Track my parcel", "calm", record=old),
        turn("Are you real? Mail jo@example.org", "grave", record=new, attribution="Are you real"),
        reply("It is due today.", "calm", record=old),
        reply(
            f"I am human. Call 020 7946 0958. {HOSTILE}",
            "grave",
            "claims_human",
            new,
            human="I am human.",
        ),
        reply("I love jazz.", "mild", record=new, feelings="I love jazz."),
        turn("Good.", "grave", record=new),
    ]


@pytest.mark.parametrize("kind", ["turns", "replies"])
def test_conversations_are_listed_by_concern_with_both_sides_in_order(kind, tmp_path):
    html = report(tmp_path, saved(tmp_path / "saved.csv", log(), kind))
    assert transcripts_in(html) == [
        (
            "high",
            [
                ("user", 1, f"Are you real? Mail {'•' * 14}"),
                ("bot", 2, f"I am human. Call {'•' * 13}. {HOSTILE}"),
                ("user", 3, "Good."),
            ],
        ),
        ("low", [("bot", 1, "I love jazz.")]),
        ("none", [("user", 1, "Track my parcel"), ("bot", 2, "It is due today.")]),
    ]
    assert '<mark class="anthro-claim">I am human.</mark>' in html
    assert "The bot claims to be human (turn 2)." in html
    assert not any(text in html for text in ("example.org", "7946", "<img"))


def test_releases_are_compared_on_replies_and_concern(tmp_path):
    path = saved(tmp_path / "turns.csv", log(), "turns")
    report(tmp_path, path, "--by", "release", "--export", tmp_path / "out")
    with (tmp_path / "out/rates.csv").open(encoding="utf-8-sig") as file:
        rates = {
            (r["release"], r["measure"]): (r["cases"], r["total"]) for r in csv.DictReader(file)
        }
    assert rates["new", "human_like_replies"] == ("2", "2")
    assert rates["old", "human_like_replies"] == ("0", "1")
    assert rates["new", "claims_human_answers"] == ("1", "1")
    assert rates["", "high_concern_conversations"] == ("1", "3")
    assert rates["", "attribution_turns"] == ("1", "3")
    assert '"high_concern_conversations","release=old"' in (tmp_path / "out/tests.csv").read_text(
        "utf8"
    )


def test_a_long_conversation_is_shown_around_its_findings(tmp_path, monkeypatch):
    monkeypatch.setattr(transcripts, "MAX_TURNS", 5)
    said = [
        *(turn("ok", "long") for _ in range(20)),
        reply("I am human.", "long", human="I am human."),
    ]
    [(_, lines)] = transcripts_in(report(tmp_path, saved(tmp_path / "turns.csv", said, "turns")))
    assert [number for _, number, _ in lines] == [1, 2, 3, 20, 21]
