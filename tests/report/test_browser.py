"""The page as Chromium shows it, opened from a file."""

import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright
from report_support import HOSTILE, abstract, anthro, papers, report, saved, turn

CHROMIUM = shutil.which("chromium")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="chromium is not on PATH")
PAPERS = [
    *(abstract("knows", "plain", year=2017 + n % 9, venue="W" * 200 * (n % 2)) for n in range(18)),
    abstract(
        "denied",
        "unclear",
        year=2025,
        name="Claude",
        venue="Proceedings",
        record={"title": "On laptops", "line": 7, "id": "P25-1"},
    ),
]


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        flags = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=flags)


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    """A folder whose report has every part."""
    folder = tmp_path_factory.mktemp("page")
    results, audit = saved(folder / "r.csv", PAPERS), folder / "audit.jsonl"
    anthro("audit", results, "-o", audit)
    audit.write_text(audit.read_text("utf8").replace('"reader": null', '"reader": "yes"'), "utf8")
    report(folder, results, "--by=venue", "--by=year", "--audit", audit, "--export", folder)
    return folder


@pytest.fixture
def show(browser):
    """Opens a folder's report. Any error, dialog or request for another file fails the test."""
    faults = []
    context = browser.new_context(offline=True)

    def open_report(folder, width=1280, place=""):
        address = (folder / "report.html").as_uri()
        page = context.new_page()
        page.set_viewport_size({"width": width, "height": 800})
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda fault: faults.append(fault))
        page.on("request", lambda request: request.url == address or faults.append(request.url))
        page.goto(address + place)
        return page

    yield open_report
    context.close()
    assert faults == []


def passages(page):
    return page.locator("#example-list li:visible p").all_text_contents()


def test_examples_can_be_paged_and_filtered(show, whole):
    page = show(whole)
    assert page.inner_text("#matches") == "Showing 10 of 38."
    page.click("#more")
    assert len(passages(page)) == 38
    expect(page.locator("#example-list li").nth(10)).to_be_focused()
    page.select_option("[name=entity]", "claude")
    assert passages(page) == ["Claude never thinks.", "Claude learns fast."]
    for name, value in [("cue", "thinks"), ("category", "reasoning"), ("stance", "negated")]:
        page.click("#clear")
        page.select_option(f"[name={name}]", value)
        assert passages(page) == ["Claude never thinks."]
    shown = page.inner_text("#example-list li:visible small")
    assert shown.startswith("anthropomorphic")
    assert shown.endswith("On laptops · Proceedings · 2025 · P25-1 · papers.csv, line 7")


@pytest.mark.parametrize(
    ("query", "found"),
    [("on a  CAFE", 18), ('"a café laptop"', 18), ("café on", 0), ('"café" "runs on"', 18)]
    + [(not_text, 0) for not_text in ("laptops", "2025", "anthropomorphic", "knowledge")],
)
def test_search_takes_phrases_and_matches_the_text_only(show, whole, query, found):
    page = show(whole)
    page.get_by_label("Search").fill(query)
    page.keyboard.press("Enter")
    assert page.inner_text("#matches").startswith(
        f"Showing 10 of {found}." if found else "No example"
    )


def test_filters_live_in_the_address_keep_the_focus_and_are_printed(show, whole):
    page = show(whole)
    page.focus("[name=entity]")
    for _ in range(2):
        page.keyboard.press("ArrowDown")
    expect(page.locator("[name=entity]")).to_be_focused()
    page.get_by_label("Search").press_sequentially("learns f")
    expect(page.get_by_label("Search")).to_be_focused()
    page.click("nav >> text=Methods")
    again = show(whole, place="#" + page.url.partition("#")[2])
    assert passages(again) == ["Claude learns fast."]
    assert again.input_value("[name=entity]") == "claude"
    again.emulate_media(media="print")
    assert again.is_hidden("#filters")
    expect(again.get_by_text("Filtered by search “learns f”, entity “claude”.")).to_be_visible()


def test_a_count_leads_to_its_examples_and_back(show, whole):
    page = show(whole)
    page.locator("#categories tr", has_text="reasoning").get_by_role("link").first.click()
    expect(page.locator("#examples h2")).to_be_in_viewport()
    assert passages(page) == ["Claude never thinks."]
    page.go_back()
    expect(page.locator("#matches")).to_have_text("Showing 10 of 38.")


FOLLOW_LINKS = """async () => {
    const found = [];
    for (const link of document.querySelectorAll("main a[href^='#examples?']")) {
        history.replaceState(null, "", link.hash);
        dispatchEvent(new Event("pageshow"));
        found.push([link.textContent, document.getElementById("matches").textContent]);
    }
    return found;
}"""


def test_every_count_has_examples_though_the_page_holds_a_sample(
    show, tmp_path, no_charts, monkeypatch
):
    monkeypatch.setattr(
        "anthro_spacy.report.writing.TextTally.example_limits", {"anthropomorphic": 2}
    )
    found = [*PAPERS, *(p for n in range(15) for p in papers(5, 9, year=2020, name=f"Bot{n}"))]
    report(tmp_path, saved(tmp_path / "r.csv", found), "--by", "year", "--by", "family")
    followed = show(tmp_path).evaluate(FOLLOW_LINKS)
    assert len(followed) > 100
    for count, status in followed:
        assert int(re.match(r"Showing \d+ of (\d+)", status)[1]) >= min(int(count), 1)


def test_the_page_offers_the_exported_files(show, whole):
    page = show(whole)
    offered = {link.get_attribute("download") for link in page.locator("[download]").all()}
    ours = {"r.csv", "r.csv.anthro-meta.gz", "audit.jsonl", "report.html"}
    assert offered == {path.name for path in whole.iterdir()} - ours
    for name in ("rates.csv", "corrected_records.pdf"):
        with page.expect_download() as download:
            page.get_by_label(f"Download {name}").click()
        assert download.value.path().read_bytes() == (whole / name).read_bytes()


def test_without_scripts_every_example_is_shown(browser, whole):
    with browser.new_page(java_script_enabled=False) as page:
        page.goto((whole / "report.html").as_uri())
        assert len(passages(page)) == 38
        assert page.is_hidden("#filters")


OVERFLOWING = """() => Array.from(document.querySelectorAll("table, td, th, svg"))
    .filter(e => e.getBoundingClientRect().right > innerWidth || e.scrollWidth > e.clientWidth + 1)
    .map(e => e.outerHTML.slice(0, 80))"""


@pytest.mark.parametrize("width", [320, 780, 1280])
def test_tables_and_charts_fit_the_screen(show, whole, width):
    page = show(whole, width)
    assert page.evaluate("document.documentElement.scrollWidth") == width
    assert page.evaluate(OVERFLOWING) == []
    assert page.locator("#rates svg").first.is_visible()


def test_users_text_stays_text(show, tmp_path):
    about = {"id": HOSTILE, "title": HOSTILE}
    found = [abstract("knows", name=HOSTILE, record=about, **{HOSTILE: HOSTILE}), abstract("plain")]
    report(tmp_path, saved(tmp_path / "r.csv", found), "--by", HOSTILE, "--title", HOSTILE)
    page = show(tmp_path)
    assert page.title() == page.inner_text("h1") == HOSTILE
    page.locator("select").last.select_option(HOSTILE)
    page.select_option("[name=entity]", HOSTILE.lower())
    assert passages(page) == [f"{HOSTILE} knows it."]
    assert (page.locator("img").count(), page.locator("script").count()) == (0, 1)


def test_a_chat_turn_stays_whole_and_names_its_signals(show, tmp_path, no_charts):
    text = f"Are you {HOSTILE} sad?"
    turns = [turn(text, HOSTILE, attribution=text[:-1], style="you"), turn("Book it.", "b")]
    report(tmp_path, saved(tmp_path / "r.csv", turns, "turns"))
    page = show(tmp_path, 320)
    page.select_option("[name=attribution]", "feelings")
    assert passages(page) == [text]
    assert page.inner_text("#example-list .anthro-attribution.anthro-style") == "you"
    assert "style: “you”, “your”" in page.inner_text("#example-list li:visible small")
    assert page.locator("img").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") == 320
