import json
import re
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from report_support import abstract, anthro, fractions, report, saved, table, turn, words

from anthro_spacy import __version__

EXAMPLES = Path(__file__).parents[2] / "examples"
PAPERS = [
    abstract("plain", "plain", year=2020, venue="A"),
    abstract(year=2020, venue="A"),
    abstract("knows", "knows", "denied", year=2022, venue="B", name="Claude"),
    abstract("quoted", "unclear", year=2022, venue=None),
    abstract(year=2023, venue="B"),
    abstract("plain", venue="B"),
]
RATES = {
    "2020": ["0 of 2", "0 of 2", "0 of 2", "1 of 2"],
    "2022": ["4 of 5", "2 of 2", "1 of 5", "2 of 2"],
    "2023": ["–", "0 of 1", "–", "0 of 1"],
    "No value": ["0 of 1", "0 of 1", "0 of 1", "1 of 1"],
    "All": ["4 of 8", "2 of 6", "1 of 8", "4 of 6"],
}


@pytest.fixture
def papers(tmp_path):
    return saved(tmp_path / "papers.jsonl", PAPERS)


def error_of(folder, *arguments):
    result = anthro("report", "-o", folder / "report.html", *arguments)
    assert result.exit_code == 2
    assert not (folder / "report.html").exists()
    return result.output


@pytest.mark.parametrize("kind", ["mentions", "texts"])
@pytest.mark.parametrize("suffix", ["csv", "jsonl", "parquet"])
def test_denominators_hold_the_records_with_no_mention(tmp_path, kind, suffix):
    assert fractions(report(tmp_path, saved(tmp_path / f"r.{suffix}", PAPERS, kind))) == RATES


def test_a_zero_count_from_one_record_is_wide_and_marked(tmp_path, papers):
    assert table(report(tmp_path, papers), "rate-table")["2020"][0] == "0.0% (0.0–79.3) 0 of 2 †"


def test_breakdowns_keep_negated_and_quoted_apart(tmp_path, papers):
    html = report(tmp_path, papers)
    assert fractions(html, "entities") == {"chatgpt": ["1 of 5"], "claude": ["3 of 3"]}
    assert table(html, "structures") == {"verb subject": ["4", "100.0%", "1", "1"]}
    assert table(html, "categories")["reasoning"] == ["1", "25.0%", "1", "0"]
    assert list(table(html, "cues")) == ["knows", "cares", "thinks"]
    assert fractions(html, "stances")["All"] == ["4", "1", "1", "2 of 8"]


def test_rare_entities_are_pooled(tmp_path):
    results = [abstract("knows", name=f"Bot{number}") for number in range(30)]
    entities = fractions(report(tmp_path, saved(tmp_path / "r.csv", results)), "entities")
    assert (len(entities), entities["18 others"]) == (13, ["18 of 18"])


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        (10, 30, "rose from 25.0% in 2020 to 75.0% in 2024, by 50.0 points"),
        (30, 10, "fell from 75.0% in 2020 to 25.0% in 2024, by 50.0 points (95% interval 2"),
        (18, 22, "was 45.0% in 2020 and 55.0% in 2024, a difference that chance could explain"),
    ],
)
def test_a_change_is_claimed_only_beyond_chance(tmp_path, before, after, expected):
    results = [
        abstract("knows" if number < hits else "plain", year=year)
        for year, hits in [(2020, before), (2024, after)]
        for number in range(40)
    ]
    lone = abstract("knows", year=2025)
    assert expected in words(report(tmp_path, saved(tmp_path / "r.csv", [*results, lone])))


def test_by_a_column_in_any_letter_case(tmp_path, papers):
    rates = fractions(report(tmp_path, papers, "--by", "VENUE"))
    firsts = [(name, cells[0]) for name, cells in rates.items()]
    assert firsts == [("B", "3 of 4"), ("A", "0 of 2"), ("No value", "1 of 2"), ("All", "4 of 8")]


@pytest.mark.parametrize("column", ["source", "label"])
def test_by_a_column_named_like_one_of_ours(tmp_path, column):
    results = saved(tmp_path / "r.csv", [abstract("knows", **{column: "blog"}), abstract()])
    assert list(fractions(report(tmp_path, results, "--by", column))) == ["blog", "No value", "All"]


def test_many_values_are_pooled_and_numbers_keep_their_order(tmp_path):
    results = [abstract("plain", n=n) for n in [*range(1, 21), *range(1, 100), 0.5]]
    rates = fractions(report(tmp_path, saved(tmp_path / "r.csv", results), "--by", "n"))
    assert list(rates) == [*map(str, range(1, 21)), "80 other values", "All"]
    assert rates["80 other values"][0] == "0 of 80"


def test_an_unknown_column_is_refused_before_scoring(tmp_path, papers, monkeypatch):
    monkeypatch.setattr("anthro_spacy.runs.worker.load_pipeline", None)
    for source in (papers, EXAMPLES / "abstracts.csv"):
        message = error_of(tmp_path, source, "--by", "journal")
        assert re.search(r"'journal'.*one of: id, source, year, .*venue", message)


def test_a_single_year_has_a_chart_but_no_trend(tmp_path):
    html = report(tmp_path, saved(tmp_path / "r.csv", [abstract("knows", year=2020)] * 12))
    assert fractions(html)["2020"][0] == "12 of 12"
    assert html.count('<table class="dots">') == 5
    assert "Newcombe" not in html


def test_records_with_no_mention_and_no_year(tmp_path):
    html = report(tmp_path, saved(tmp_path / "r.jsonl", [abstract(), abstract()]))
    assert fractions(html) == {"All": ["–", "0 of 2", "–", "0 of 2"]}
    assert "No mention of an AI system was found in 2 records" in words(html)


def test_several_files_and_reordered_rows_give_the_same_page(tmp_path, papers):
    whole = report(tmp_path, papers)
    parts = saved(tmp_path / "a.csv", PAPERS[:3]), saved(tmp_path / "b.parquet", PAPERS[3:])
    assert report(tmp_path, *parts) == whole
    papers.write_bytes(b"".join(reversed(papers.read_bytes().splitlines(keepends=True))))
    assert report(tmp_path, papers) == whole


def test_methods_name_the_version_and_terms_that_gave_the_scores(tmp_path, papers, monkeypatch):
    for module in ("tables.rows", "runs.saving"):
        monkeypatch.setattr(f"anthro_spacy.{module}.__version__", "0.0.7")
    old = saved(tmp_path / "old.csv", PAPERS, terms=("Robbie",))
    methods = words(report(tmp_path, old).partition('id="methods"')[2])
    assert "6 records with en_anthro 0.0.7, which found 8 mentions" in methods
    assert "Robbie" in methods
    assert "A score describes wording" in methods
    mixed = report(tmp_path, papers, saved(tmp_path / "old.csv", PAPERS))
    assert f"Different versions of en_anthro gave these results (0.0.7, {__version__})" in mixed


@pytest.mark.parametrize("kind", ["mentions", "texts"])
def test_published_scores_are_averaged_over_mentions(tmp_path, kind):
    results = saved(tmp_path / "r.csv", PAPERS, kind, methods=("anthroscore",))
    means = table(report(tmp_path, results), "published")
    assert (means["2022"], means["2023"], means["All"]) == (["8.20"], ["–"], ["5.50"])


def test_a_large_corpus_is_counted_whole_and_shown_as_a_sample(tmp_path):
    results = [abstract("knows", "plain", id=f"paper-{number}") for number in range(3000)]
    html = report(tmp_path, saved(tmp_path / "r.jsonl", results))
    assert fractions(html)["All"][0] == "3,000 of 6,000"
    assert "random sample" in html
    assert "anthropomorphic, 900 of 3,000; not anthropomorphic, 300 of 3,000" in words(html)
    shown = [int(number) for number in re.findall(r"paper-(\d+)", html)]
    assert len(shown) == 1200
    assert sum(number < 1500 for number in shown) == pytest.approx(600, abs=60)


def test_a_long_turn_is_cut_around_its_signal(tmp_path):
    text = f"{'la ' * 5000}do you dream {'la ' * 5000}"
    results = saved(tmp_path / "r.csv", [turn(text, "c", attribution="do you dream")], "turns")
    shown = words(re.search(r'<p class="anthro-text">(.*?)</p>', report(tmp_path, results))[1])
    assert re.fullmatch(r"….{250,350}do you dream.{250,350}…", shown)


def test_chats_keep_politeness_apart_from_attribution(tmp_path):
    turns = [
        turn("Thanks.", "a", True, politeness="Thanks"),
        turn("Book it.", "b"),
        turn("Thanks, are you sad?", "a", True, politeness="Thanks", attribution="are you sad"),
        turn("Book it.", None),
    ]
    html = report(tmp_path, saved(tmp_path / "r.csv", turns, "turns"))
    assert fractions(html) == {"All": ["2 of 4", "1 of 4", "1 of 4", "1 of 3"]}
    assert table(html, "politeness") == {"thanks": ["2", "50.0%"]}
    assert table(html, "attribution-words") == {"are you sad": ["1", "25.0%"]}


def test_chats_resample_conversations(tmp_path):
    def interval(length):
        turns = [turn("Hi", f"c{n}", n % 2) for n in range(100) for _ in range(length)]
        html = report(tmp_path, saved(tmp_path / "r.csv", turns, "turns"))
        return table(html, "rate-table")["All"][0].split()[1]

    assert interval(10) == interval(1)


def test_results_that_cannot_be_counted_are_refused(tmp_path, papers):
    turns = saved(tmp_path / "turns.csv", [turn("Hi", "a")], "turns")
    termed = saved(tmp_path / "termed.csv", PAPERS, terms=("Robbie",))
    twice = saved(tmp_path / "twice.jsonl", PAPERS, "texts")
    twice.write_bytes(twice.read_bytes() * 2)
    edited = saved(tmp_path / "edited.jsonl", PAPERS)
    edited.write_bytes(edited.read_bytes().replace(b'"inconclusive"', b'"maybe"'))
    (tmp_path / "empty.csv").write_text("id,abstract\n")
    for arguments, expected in [
        ([papers, turns], "Report on them apart"),
        ([papers, termed], "different --term"),
        ([papers, EXAMPLES / "abstracts.csv"], "one or the other"),
        ([papers, tmp_path / "gone.csv"], "no such file"),
        ([papers, "--term", "Robbie"], "scored already"),
        ([papers, "-o", papers], "ends in .html"),
        ([tmp_path / "turns.conversations.csv"], "file of turns"),
        ([twice], "record 1 is there twice"),
        ([edited], "edited.jsonl: its rows are not as they were saved"),
        ([tmp_path / "empty.csv"], "no records"),
        ([EXAMPLES / "chats.jsonl", "--term", "Robbie"], "--no-chat"),
        ([EXAMPLES / "chats.jsonl", EXAMPLES / "abstracts.csv"], "chats.jsonl is a chat log"),
    ]:
        assert expected in error_of(tmp_path, *arguments)


def test_piped_results_are_not_scored_as_if_they_were_texts(tmp_path, papers):
    result = anthro("report", "-o", tmp_path / "report.html", input=papers.read_bytes())
    assert result.exit_code == 2
    assert "these are results" in result.output


def test_an_input_is_never_overwritten(tmp_path):
    page = tmp_path / "article.html"
    page.write_text("<p>ChatGPT knows.</p>")
    assert "also an input" in anthro("report", page, "-o", page).output
    assert page.read_text() == "<p>ChatGPT knows.</p>"


@pytest.mark.parametrize(
    ("command", "name", "column"),
    [("score", "abstracts.csv", "venue"), ("chat", "chats.jsonl", "bot")],
)
def test_inputs_and_saved_results_give_the_same_page(tmp_path, command, name, column):
    (folder := tmp_path / "corpus").mkdir()
    lines = (EXAMPLES / name).read_text(encoding="utf8").splitlines(keepends=True)
    (folder / name).write_text("".join(lines[:1] + lines[-14:]), encoding="utf8")
    assert anthro(command, folder / name, "-o", folder / "saved.csv").exit_code == 0
    from_saved = report(folder, folder / "saved.csv", "--by", column)
    assert not fractions(from_saved)["All"][0].startswith("0 of")
    # The folder now holds results and a report too, and neither is an input.
    shutil.copy(folder / "report.html", folder / "earlier.html")
    from_inputs = report(folder, folder, "--by", column)
    assert re.subn(r" \(with spaCy [^)]*\)", "", from_inputs) == (from_saved, 1)


def test_standard_input_with_the_kind_of_text_named(tmp_path):
    lines = "".join(json.dumps({"text": text}) + "\n" for text in ["Thank you!", "List prices."])
    html = report(tmp_path, "--chat", input=lines)
    assert fractions(html)["All"][2] == "1 of 2"
    assert "<bdi>standard input</bdi>" in html
    html = report(tmp_path, EXAMPLES / "chats.jsonl", "--no-chat")
    assert "We analysed 76 records" in html


@pytest.mark.parametrize(
    ("id", "conversation", "expected"),
    [
        ("m7", "c1", "m7 · conversation c1"),
        ("c1:3", "c1", "c1:3"),
        ("tickets/7:3", None, "tickets/7:3"),
        ("/srv/a:b/log.csv:7", "/srv/a:b/log.csv", "log.csv:7"),
        ("/srv/a:b/log.csv:2:3", "/srv/a:b/log.csv:2", "log.csv:2:3"),
        ("m7", "/srv/a:b/log.csv:2", "m7 · conversation log.csv:2"),
    ],
)
def test_an_example_names_its_conversation_but_no_folder(tmp_path, id, conversation, expected):
    result = turn("Hi", conversation)
    result = result._replace(record=replace(result.record, id=id, source="/srv/a:b/log.csv"))
    html = report(tmp_path, saved(tmp_path / "r.csv", [result], "turns"))
    assert f"Hi {expected} · not humanized" in words(html)
    assert "/srv" not in html


def test_files_as_groups_lose_the_folder_that_they_share(tmp_path):
    result, names = turn("Hi", "c"), ["v1/log.csv", "v2/log.csv"]
    sources = [str(Path("/srv/exports", name)) for name in names]
    results = [result._replace(record=replace(result.record, source=path)) for path in sources]
    html = report(tmp_path, saved(tmp_path / "r.csv", results, "turns"), "--by", "source")
    assert list(fractions(html)) == [*(str(Path(name)) for name in names), "All"]
    assert "exports" not in html


def test_a_shell_pattern_may_take_in_the_companion_file(tmp_path, papers):
    matched = sorted(tmp_path.glob("papers*"))
    assert len(matched) == 2
    assert fractions(report(tmp_path, *matched)) == RATES
