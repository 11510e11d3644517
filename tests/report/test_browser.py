"""The page as Chromium shows it, opened from a file."""

import shutil

import pytest
from playwright.sync_api import sync_playwright
from report_support import HOSTILE, abstract, report, saved, turn

CHROMIUM = shutil.which("chromium")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="chromium is not on PATH")
PAPERS = [
    *(abstract("knows", "plain", year=2017 + n % 9, venue="W" * 200 * (n % 2)) for n in range(18)),
    abstract("denied", "unclear", year=2025, name="Claude"),
]


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        flags = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=flags)


@pytest.fixture
def show(browser, tmp_path):
    """Opens a report. Any error, dialog or request for another file fails the test."""
    faults = []
    context = browser.new_context(offline=True)

    def open_report(results, *arguments, kind="mentions", width=1280):
        report(tmp_path, saved(tmp_path / "results.jsonl", results, kind), *arguments)
        address = (tmp_path / "report.html").as_uri()
        page = context.new_page()
        page.set_viewport_size({"width": width, "height": 800})
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda fault: faults.append(fault))
        page.on("request", lambda request: request.url == address or faults.append(request.url))
        page.goto(address)
        return page

    yield open_report
    context.close()
    assert faults == []


def passages(page):
    return page.locator("#example-list li:visible p").all_text_contents()


def test_examples_can_be_paged_filtered_and_searched(show):
    page = show(PAPERS)
    assert page.inner_text("#matches") == "Showing 10 of 38."
    page.click("#more")
    assert len(passages(page)) == 38
    assert page.is_hidden("#more")
    page.select_option("[name=entity]", "claude")
    assert passages(page) == ["Claude never thinks.", "Claude learns fast."]
    page.select_option("[name=stance]", "negated")
    assert passages(page) == ["Claude never thinks."]
    page.select_option("[name=sort]", "inconclusive")
    assert (passages(page), page.inner_text("#matches")) == ([], "No example matches.")
    for name, value in [("entity", ""), ("stance", ""), ("sort", ""), ("group", "2018")]:
        page.select_option(f"[name={name}]", value)
    page.get_by_label("Search").fill("CAFE chatgpt")
    page.keyboard.press("Enter")
    assert passages(page) == ["ChatGPT runs on a café laptop."] * 2


def test_without_scripts_every_example_is_shown(browser, tmp_path):
    report(tmp_path, saved(tmp_path / "results.jsonl", PAPERS))
    with browser.new_page(java_script_enabled=False) as page:
        page.goto((tmp_path / "report.html").as_uri())
        assert len(passages(page)) == 38
        assert page.is_hidden("#filters")


def test_points_lie_where_their_axes_say(show):
    sorts = {2020: ["plain"], 2021: ["knows", "plain"], 2024: ["knows"]}
    page = show([abstract(*found, year=year) for year, found in sorts.items()])
    chart = page.locator("#rates figure").first

    def centre(element):
        box = element.bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    points = chart.locator("circle").all()
    for point, year, share in zip(points, sorts, ["0%", "50%", "100%"], strict=True):
        x, y = (centre(chart.get_by_text(str(label), exact=True)) for label in (year, share))
        assert centre(point) == pytest.approx((x[0], y[1]), abs=2)


@pytest.mark.parametrize("width", [340, 1280])
@pytest.mark.parametrize("column", ["year", "venue"])
def test_the_page_fits_the_screen(show, width, column):
    page = show(PAPERS, "--by", column, width=width)
    assert page.evaluate("document.documentElement.scrollWidth") == width
    assert page.locator("#rates circle").first.is_visible()


def test_users_text_stays_text(show):
    results = [abstract("knows", name=HOSTILE, id=HOSTILE, **{HOSTILE: HOSTILE}), abstract("plain")]
    page = show(results, "--by", HOSTILE, "--title", HOSTILE)
    assert page.title() == page.inner_text("h1") == HOSTILE
    page.select_option("[name=group]", HOSTILE)
    page.select_option("[name=entity]", HOSTILE.lower())
    assert passages(page) == [f"{HOSTILE} knows it."]
    assert (page.locator("img").count(), page.locator("script").count()) == (0, 1)


def test_a_chat_turn_with_overlapping_signals_stays_whole(show):
    text = f"Are you {HOSTILE} sad?"
    turns = [turn(text, HOSTILE, attribution=text[:-1], style="you"), turn("Book it.", "b")]
    page = show(turns, kind="turns", width=340)
    page.select_option("[name=signal]", "feelings")
    assert passages(page) == [text]
    assert page.inner_text("#example-list .anthro-attribution.anthro-style") == "you"
    assert page.locator("img").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") == 340


def test_a_group_name_is_not_broken_on_a_phone(show):
    page = show([abstract("knows", venue="Proceedings")], "--by", "venue", width=360)
    lines = """name => {
        const range = document.createRange();
        range.selectNodeContents(name);
        return range.getClientRects().length;
    }"""
    assert page.locator("#rate-table tbody bdi").first.evaluate(lines) == 1
