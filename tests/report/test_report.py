"""What a report counts, and what it refuses to."""

import json
import re
import shutil
import stat
from dataclasses import replace
from pathlib import Path

import pytest
from report_support import (
    abstract,
    anthro,
    fractions,
    papers,
    refusal,
    report,
    saved,
    section,
    table,
    turn,
    words,
)

import anthro_spacy
from anthro_spacy import AnthroError
from anthro_spacy.about import META

pytestmark = pytest.mark.usefixtures("no_charts")
EXAMPLES = Path(__file__).parents[2] / "examples"
STORED = Path(__file__).parents[1] / "stored/format-1"
PAPERS = [
    abstract("plain", "plain", year=2020, venue="A"),
    abstract(year=2020, venue="A"),
    abstract("knows", "knows", "denied", year=2022, venue="B", name="Claude 2"),
    abstract("quoted", "unclear", year=2022, venue=None, form="pronoun"),
    abstract(year=2023, venue="B"),
    abstract("plain", venue="B"),
]
RATES = {
    "2020": ["0 of 2", "0 of 2", "0 of 2", "0 of 2", "1 of 2"],
    "2022": ["4 of 5", "2 of 5", "2 of 2", "1 of 5", "2 of 2"],
    "2023": ["–", "–", "0 of 1", "–", "0 of 1"],
    "No value": ["0 of 1", "0 of 1", "0 of 1", "0 of 1", "1 of 1"],
    "All": ["4 of 8", "2 of 8", "2 of 6", "1 of 8", "4 of 6"],
}
LONG = "In this paper we look closely, and at length, into how the tools of our trade are used."
GERMAN = "Das Modell ist nicht ein Mensch, und wir haben es mit der Zeit auf den Daten trainiert."


@pytest.fixture
def results(tmp_path):
    return saved(tmp_path / "papers.jsonl", PAPERS)


@pytest.mark.parametrize("suffix", ["csv", "jsonl", "parquet"])
def test_denominators_hold_the_records_with_no_mention(tmp_path, suffix):
    assert fractions(report(tmp_path, saved(tmp_path / f"r.{suffix}", PAPERS))) == RATES
    per_text = fractions(report(tmp_path, saved(tmp_path / f"t.{suffix}", PAPERS, "texts")))
    assert per_text == {name: [cells[0], *cells[2:]] for name, cells in RATES.items()}


def test_a_zero_count_from_one_record_is_wide_and_marked(tmp_path, results):
    cell = table(report(tmp_path, results), "rate-table")["2020"][2]
    assert cell == "0.0% (0.0–77.6) 0 of 2 †"


def test_breakdowns_keep_negated_and_quoted_apart(tmp_path, results):
    html = report(tmp_path, results)
    expected = {"chatgpt": ["1 of 5"], "claude 2": ["3 of 3"], "All": ["4 of 8"]}
    assert fractions(html, "entities") == expected
    assert table(html, "structures") == {"verb subject": ["4", "100.0%", "1", "1"]}
    assert table(html, "categories")["reasoning"] == ["1", "25.0%", "1", "0"]
    assert list(table(html, "cues")) == ["knows", "cares", "thinks"]


def test_the_opening_gives_the_asserted_share(tmp_path):
    html = report(tmp_path, saved(tmp_path / "r.csv", [abstract("denied"), abstract("denied")]))
    assert "100.0% speak of a mind or a social life, and 0.0% are asserted" in words(html)


def test_rare_entities_are_pooled_and_no_name_crosses_a_sentence(tmp_path):
    found = [abstract("knows", name=f"Bot{number}") for number in range(30)]
    found.append(abstract("plain", "plain", name="prediction tasks. Our model"))
    entities = fractions(report(tmp_path, saved(tmp_path / "r.csv", found)), "entities")
    assert (entities["our model"], entities["19 other values"]) == (["0 of 2"], ["19 of 19"])


def test_a_rise_is_found_over_all_years(tmp_path):
    cases = dict(enumerate([1, 1, 2, 2, 3, 4, 5, 7, 6], 2017))
    found = [paper for year, n in cases.items() for paper in papers(n, 100, year=year)]
    opening = section(report(tmp_path, saved(tmp_path / "r.csv", found)), "summary")
    # statsmodels gives 1.282 (1.098–1.498), and p = 0.0017.
    stated = r"rose from 1.0% in 2017 to 6.0% in 2025 \(over all years, odds ratio 1.28 a year, 95%"
    assert re.search(stated + r" interval 1.10–1.50, p = 0.00[1-4]", opening)


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        (30, 10, "fell from 75.0% in 2020 to 25.0% in 2024"),
        (18, 22, "shows no clear trend from 2020 to 2024 (odds ratio 1.11 a year"),
        (
            0,
            12,
            "rose from 0.0% in 2020 to 30.0% in 2024 (over all years, p < 0.001 by permutation)",
        ),
        (0, 2, "There are too few cases to test a trend"),
    ],
)
def test_a_change_is_claimed_only_beyond_chance(tmp_path, before, after, expected):
    found = papers(before, 40, year=2020) + papers(after, 40, year=2024)
    assert expected in section(report(tmp_path, saved(tmp_path / "r.csv", found)), "summary")


def test_a_gap_that_comes_from_the_years_is_shown_to(tmp_path):
    sizes = {
        ("A", 2020): (20, 200),
        ("A", 2024): (20, 50),
        ("B", 2020): (4, 40),
        ("B", 2024): (80, 200),
    }
    found = [p for (v, y), counts in sizes.items() for p in papers(*counts, venue=v, year=y)]
    path = saved(tmp_path / "r.csv", found)
    alone = section(report(tmp_path, path, "--by", "venue"), "summary")
    assert "is higher for B than for A (35.0% against 16.0%, odds ratio 2.83" in alone
    adjusted = "Adjusted for year, the share of anthropomorphic mentions shows no clear difference"
    assert f"{adjusted} between A and B (odds ratio 1.00" in alone
    html = report(tmp_path, path, "--by", "venue", "--by", "year")
    assert "Adjusted for venue, the share of anthropomorphic mentions rose" in words(html)
    rates = {name: cells[0] for name, cells in fractions(html).items()}
    assert len(rates) == 9
    assert (rates["B, 2020"], rates["B, All"], rates["All, 2024"]) == (
        "4 of 40",
        "84 of 240",
        "100 of 250",
    )


@pytest.mark.parametrize(
    ("column", "expected"),
    [
        ("VENUE", {"B": "3 of 4", "A": "0 of 2", "No value": "1 of 2"}),
        ("entity", {"chatgpt": "1 of 5", "claude 2": "3 of 3"}),
        ("Family", {"chatgpt": "1 of 5", "claude": "3 of 3"}),
        ("form", {"named": "3 of 6", "pronoun": "1 of 2"}),
    ],
)
def test_by_a_column_or_a_finding(tmp_path, results, column, expected):
    rates = fractions(report(tmp_path, results, "--by", column))
    assert {name: cells[0] for name, cells in rates.items()} == expected | {"All": "4 of 8"}


def test_saved_mentions_can_be_narrowed_to_a_form(tmp_path, results):
    html = report(tmp_path, results, "--forms", "named")
    assert fractions(html)["All"][:3] == ["3 of 6", "2 of 6", "1 of 6"]
    assert "only mentions of these forms: named" in section(html, "methods")


@pytest.mark.parametrize("column", ["source", "label", "entity", "total"])
def test_by_a_column_named_like_one_of_ours(tmp_path, column):
    path = saved(tmp_path / "r.csv", [abstract("knows", **{column: "blog"}), abstract()])
    assert list(fractions(report(tmp_path, path, "--by", column))) == ["blog", "No value", "All"]
    assert anthro_spacy.rates(path, column).iloc[0].tolist()[:4] == [
        "blog",
        "anthropomorphic_mentions",
        1,
        1,
    ]


def test_many_values_are_pooled_on_the_page_and_numbers_keep_their_order(tmp_path):
    path = saved(
        tmp_path / "r.csv", [abstract("plain", n=n) for n in [*range(1, 21), *range(1, 100), 0.5]]
    )
    rates = fractions(report(tmp_path, path, "--by", "n"))
    assert list(rates) == [*map(str, range(1, 21)), "80 other values", "All"]
    assert rates["80 other values"][0] == "0 of 80"
    assert anthro_spacy.rates(path, "n")["n"].nunique() == 100


def test_an_unknown_column_is_refused_before_scoring(tmp_path, results, monkeypatch):
    monkeypatch.setattr("anthro_spacy.runs.worker.load_pipeline", None)
    for source in (results, EXAMPLES / "abstracts.csv"):
        message = refusal(tmp_path, source, "--by", "year", "--by", "journal")
        assert re.search(r"'journal'.*one of: id, source, year, .*venue, entity", message)


def test_records_with_no_mention_and_no_year(tmp_path):
    html = report(tmp_path, saved(tmp_path / "r.jsonl", [abstract(), abstract()]), "--by", "form")
    assert fractions(html) == {"All": ["–", "–", "0 of 2", "–", "0 of 2"]}
    assert "No mention of an AI system was found in 2 records" in words(html)


def test_several_files_and_reordered_rows_give_the_same_page(tmp_path, results):
    whole = report(tmp_path, results)
    parts = saved(tmp_path / "a.csv", PAPERS[:3]), saved(tmp_path / "b.parquet", PAPERS[3:])
    assert report(tmp_path, *parts) == whole
    results.write_bytes(b"".join(reversed(results.read_bytes().splitlines(keepends=True))))
    assert report(tmp_path, *sorted(tmp_path.glob("papers*"))) == whole


def test_copies_count_once(tmp_path):
    found = [
        abstract("knows", opening=LONG),
        abstract("knows", opening=LONG.upper().replace(", ", " —  ")),
        abstract("knows", record={"doi": "10.1000/a"}),
        abstract("plain", record={"doi": "10.1000/a"}),
        *[abstract("plain", opening="Short.") for _ in range(2)],
    ]
    path = saved(tmp_path / "r.csv", found)
    html = report(tmp_path, path)
    assert fractions(html)["All"][2] == "2 of 4"
    assert "2 copies of other records left out" in section(html, "summary")
    assert fractions(report(tmp_path, path, "--keep-duplicates"))["All"][2] == "3 of 6"


@pytest.mark.parametrize("kind", ["mentions", "turns"])
def test_one_run_in_two_formats_counts_once(tmp_path, kind):
    found = PAPERS if kind == "mentions" else [turn(LONG * 2, "a"), turn(LONG * 2, "b")]
    paths = [saved(tmp_path / name, found, kind) for name in ("r.csv", "r.jsonl")]
    html = report(tmp_path, *paths)
    assert fractions(html) == fractions(report(tmp_path, paths[0]))
    assert f"{len(found)} copies of other records left out" in words(html)


def test_results_of_the_released_version_open(tmp_path):
    once = report(tmp_path, STORED / "mentions.csv")
    assert "en_anthro 0.1.0" in section(once, "methods")
    twice = report(tmp_path, STORED / "mentions.csv", STORED / "mentions.parquet")
    assert fractions(twice) == fractions(once)
    assert "user turn" in section(report(tmp_path, STORED / "turns.csv"), "summary")


def test_the_first_lines_say_what_is_missing(tmp_path):
    rows = [{"text": "ChatGPT understands your worries."}, {"text": GERMAN}]
    path = tmp_path / "texts.jsonl"
    path.write_text("".join(f"{json.dumps(row)}\n" for row in rows) + '{"text": "cut\n')
    html = report(tmp_path, path, exit_code=3)
    summary = section(html, "summary")
    assert summary.startswith(
        "Text is missing from these rates: 1 record could not be read. texts.jsonl, line 3"
    )
    assert "1 record not in English left out" in summary
    assert fractions(html)["All"][2] == "1 of 1"
    assert str(tmp_path) not in html
    assert section(report(tmp_path, path, "--skip-bad"), "summary") == summary
    assert anthro("score", path, "-o", tmp_path / "r.csv").exit_code == 3
    assert section(report(tmp_path, tmp_path / "r.csv", exit_code=3), "summary") == summary
    with pytest.raises(AnthroError, match="skip_bad=True"):
        anthro_spacy.rates(tmp_path / "r.csv")


def test_methods_state_the_measured_accuracy_only_where_it_holds(tmp_path, results, monkeypatch):
    measured = {"passage_precision": 0.91, "passage_recall": 0.62, "passage_clear_share": 0.7}
    monkeypatch.setitem(META, "performance", measured)
    methods = section(report(tmp_path, results), "methods")
    assert "precision by sentence was 0.91 and its recall 0.62" in methods
    assert "wording that readers dispute" in methods
    assert re.search(r"@misc\{lonke2025, author = \{Lonke, Dorielle and", methods)
    monkeypatch.setattr("anthro_spacy.report.page.__version__", "9.0.0")
    assert "0.91" not in section(report(tmp_path, results), "methods")


def test_the_users_own_terms_are_not_called_ai(tmp_path):
    found = [abstract("knows", "plain", name="company", year=2020)]
    html = report(tmp_path, saved(tmp_path / "r.csv", found, terms=["company"], only_terms=True))
    text = words(html.partition("<body>")[2]).replace("how human an AI is made to sound", "")
    assert "Of 2 mentions of “company”" in text
    assert not re.search(r"\bAI\b|\bsystem", text)


@pytest.mark.parametrize("kind", ["mentions", "texts"])
def test_published_scores_are_averaged_over_mentions(tmp_path, kind):
    path = saved(tmp_path / "r.csv", PAPERS, kind, methods=("anthroscore",))
    html = report(tmp_path, path)
    means = {name: cells[1] for name, cells in table(html, "published").items()}
    assert means == {"2020": "1.00", "2022": "8.20", "No value": "1.00", "All": "5.50"}
    assert "pp. 807–825" in section(html, "methods")


def test_a_large_corpus_is_counted_whole_and_shown_as_a_sample(tmp_path):
    found = [abstract("knows", "plain", record={"id": f"no-{n}"}) for n in range(2000)]
    html = report(tmp_path, saved(tmp_path / "r.jsonl", found))
    assert fractions(html)["All"][0] == "2,000 of 4,000"
    assert "anthropomorphic, 900 of 2,000; not anthropomorphic, 300 of 2,000" in words(html)
    shown = [int(number) for number in re.findall(r">no-(\d+)", html)]
    assert len(shown) == 1200
    assert sum(number < 1000 for number in shown) == pytest.approx(600, abs=60)


@pytest.mark.parametrize(
    "record",
    [
        lambda n, part: {"source": f"{n}.md", "id": f"{n}.md:{part}"},
        lambda n, part: {"id": f"article-{n}"},
        lambda n, part: {"conversation": f"c{n}"},
    ],
)
def test_the_parts_of_a_document_add_no_certainty(tmp_path, record):
    def interval(parts):
        found = [
            abstract("knows" if n % 2 else "plain", record=record(n, part))
            for n in range(20)
            for part in range(parts)
        ]
        return (
            anthro_spacy.rates(saved(tmp_path / "r.csv", found)).iloc[0][["low", "high"]].tolist()
        )

    assert interval(10) == pytest.approx(interval(1))


def test_results_that_cannot_be_counted_are_refused(tmp_path, results):
    turns = saved(tmp_path / "turns.csv", [turn("Hi", "a")], "turns")
    termed = saved(tmp_path / "termed.csv", PAPERS, terms=("Robbie",))
    older = saved(tmp_path / "older.csv", [paper._replace(version="0.0.7") for paper in PAPERS])
    short = saved(tmp_path / "short.jsonl", PAPERS, "texts")
    short.write_bytes(b"".join(short.read_bytes().splitlines(keepends=True)[:-1]))
    texts = saved(tmp_path / "texts.csv", PAPERS, "texts")
    (tmp_path / "german.csv").write_text(f'abstract\n"{GERMAN}"\n')
    for arguments, expected in [
        ([results, turns], "Report on them apart"),
        ([results, termed], "different --term"),
        ([results, older], "0.0.7"),
        ([results, EXAMPLES / "abstracts.csv"], "one or the other"),
        ([results, tmp_path / "gone.csv"], "no such file"),
        ([results, "--term", "Robbie"], "scored already"),
        ([results, "-o", results], "ends in .html"),
        ([results, *(f"--by={name}" for name in ("id", "year", "venue", "form"))], "3 at most"),
        ([texts, "--by", "entity"], "need a table of mentions"),
        ([texts, "--forms", "named"], "scored already"),
        ([tmp_path / "turns.conversations.csv"], "file of turns"),
        ([short], "it has 5 rows but was saved with 6"),
        ([tmp_path / "german.csv"], "only 1 record in other languages"),
        ([EXAMPLES / "chats.jsonl", "--term", "Robbie"], "--no-chat"),
        ([EXAMPLES / "chats.jsonl", EXAMPLES / "abstracts.csv"], "chats.jsonl is a chat log"),
    ]:
        assert expected in refusal(tmp_path, *arguments)


def test_piped_results_are_not_scored_as_if_they_were_texts(tmp_path):
    piped = saved(tmp_path / "r.jsonl", PAPERS, "texts").read_bytes()
    result = anthro("report", "-o", tmp_path / "report.html", input=piped)
    assert (result.exit_code, "these are results" in result.output) == (2, True)


def test_a_page_that_is_not_ours_is_replaced_only_by_force(tmp_path, results):
    page = tmp_path / "report.html"
    page.write_text("<p>ChatGPT knows.</p>")
    assert "also an input" in anthro("report", page, "-o", page, "--force").output
    assert report(tmp_path, results, exit_code=2) == "<p>ChatGPT knows.</p>"
    assert fractions(report(tmp_path, results, "--force")) == RATES


def test_outputs_are_as_private_as_their_inputs(tmp_path, results):
    results.chmod(0o600)
    report(tmp_path, results, "--export", tmp_path / "figures")
    anthro("audit", results, "-o", tmp_path / "audit.csv")
    written = [tmp_path / "report.html", tmp_path / "audit.csv", *(tmp_path / "figures").iterdir()]
    assert {stat.S_IMODE(path.stat().st_mode) for path in written} == {0o600}


@pytest.mark.parametrize(
    ("command", "name", "column"),
    [("score", "abstracts.csv", "venue"), ("chat", "chats.jsonl", "bot")],
)
def test_inputs_and_saved_results_give_the_same_page(tmp_path, command, name, column):
    (folder := tmp_path / "corpus").mkdir()
    lines = (EXAMPLES / name).read_text(encoding="utf8").splitlines(keepends=True)
    (folder / name).write_text("".join(lines[:1] + lines[-13:]), encoding="utf8")
    assert anthro(command, folder / name, "-o", folder / "saved.csv").exit_code == 0
    from_saved = report(folder, folder / "saved.csv", "--by", column, "--export", folder / "out")
    assert not fractions(from_saved)["All"][0].startswith("0 of")
    # The folder now holds results, an export and a report too, and none is an input.
    shutil.copy(folder / "report.html", folder / "earlier.html")
    from_inputs = report(folder, folder, "--by", column)
    for part in ("rates", "breakdown", "examples"):
        assert section(from_inputs, part) == section(from_saved, part)
    assert "(with spaCy" in section(from_inputs, "methods")


def test_rates_of_texts_in_python():
    rows = [
        {"text": "ChatGPT understands your worries.", "year": 2023},
        {"text": "Rain fell.", "year": 2024},
    ]
    frame = anthro_spacy.rates(rows)
    assert list(frame) == ["year", "measure", "cases", "total", "estimate", "low", "high"]
    records = frame[frame["measure"] == "anthropomorphic_records"]
    assert records["year"].fillna(0).tolist() == [2023, 2024, 0]
    assert records["estimate"].tolist() == [1, 0, 0.5]


def test_standard_input_with_the_kind_of_text_named(tmp_path):
    lines = "".join(json.dumps({"text": text}) + "\n" for text in ["Thank you!", "List prices."])
    html = report(tmp_path, "--chat", input=lines)
    assert fractions(html)["All"][2] == "1 of 2"
    assert "<bdi>standard input</bdi>" in html


def test_files_as_groups_lose_the_folder_that_they_share(tmp_path):
    result, names = turn("Hi", "c"), ["v1/log.csv", "v2/log.csv"]
    sources = [str(Path("/srv/exports", name)) for name in names]
    found = [result._replace(record=replace(result.record, source=path)) for path in sources]
    html = report(tmp_path, saved(tmp_path / "r.csv", found, "turns"), "--by", "source")
    assert list(fractions(html)) == [*(str(Path(name)) for name in names), "All"]
    assert "exports" not in html
