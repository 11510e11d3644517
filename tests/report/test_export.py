import re
from xml.etree import ElementTree

import pandas as pd
import pytest
from PIL import Image
from report_support import HOSTILE, anthro, papers, refusal, report, rows_of, saved

import anthro_spacy

VENUE = "=R&D_100% $x^$ \x01"


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    folder = tmp_path_factory.mktemp("export")
    found = [
        paper
        for year in (2021, 2022, 2023)
        for venue, size in [("ACL", 60), (VENUE, 50)]
        for paper in papers(10 * (year - 2020), size, year=year, venue=venue, name=HOSTILE)
    ]
    results = saved(folder / "r.csv", found)
    report(folder, results, "--by", "venue", "--by", "year", "--export", folder / "new/figures")
    return folder / "new/figures"


def test_every_chart_and_table_comes_in_each_format(exported):
    stems = {
        kind: {p.stem for p in exported.glob(f"*.{kind}")}
        for kind in ("svg", "pdf", "png", "csv", "tex")
    }
    assert stems["svg"] == stems["pdf"] == stems["png"] > {"anthropomorphic_records", "entities"}
    assert stems["csv"] == stems["tex"] > {"rates", "tests", "categories"}
    assert "@misc{en_anthro," in (exported / "references.bib").read_text("utf8")
    assert (exported / "methods.txt").read_text("utf8").startswith("We analysed 330 records")


def test_the_table_of_rates_is_the_python_calls(exported):
    written = pd.read_csv(exported / "rates.csv")
    assert list(written) == [
        "venue",
        "year",
        "measure",
        "cases",
        "total",
        "estimate",
        "low",
        "high",
    ]
    given = anthro_spacy.rates(exported.parents[1] / "r.csv", by=["venue", "year"])
    pd.testing.assert_frame_equal(written.iloc[:, 2:], given.iloc[:, 2:])
    pooled = written[written["venue"].isna() & written["year"].isna()].set_index("measure")
    assert pooled.loc["anthropomorphic_records", ["cases", "total"]].tolist() == [120, 330]


def test_the_table_of_tests_names_each_term(exported):
    venue, year, *_ = rows_of(exported / "tests.csv")
    assert list(year) == ["measure", "term", "odds_ratio", "low", "high", "p_value", "method"]
    assert (venue["term"], year["term"]) == (f"venue={VENUE}", "year")
    assert venue["method"].endswith("against ACL; adjusted for year")
    assert 1 < float(year["low"]) < float(year["odds_ratio"]) < float(year["high"])


def test_a_chart_is_legible_in_a_column_and_in_grey(exported):
    svg = (exported / "anthropomorphic_records.svg").read_text("utf8")
    root = ElementTree.fromstring(svg)
    assert root.get("width") == "237.6pt"
    assert set(re.findall(r"font(?:-size)?: (\d+)px", svg)) == {"8"}
    assert "stroke-dasharray" in svg
    assert {"ACL", VENUE[:-2]} <= {text.strip() for text in root.itertext()}
    with Image.open(exported / "anthropomorphic_records.png") as image:
        assert image.width == 990


def test_names_stay_text_in_latex(exported):
    latex = (exported / "rates.tex").read_text("utf8")
    assert r"=R\&D\_100\% \$x\textasciicircum{}\$" in latex
    assert {
        len(re.findall(r"(?<!\\)&", line)) for line in latex.splitlines() if line.endswith(r"\\")
    } == {7}


def test_an_export_replaces_only_its_own_files(exported, tmp_path, no_charts):
    results = exported.parents[1] / "r.csv"
    for path in exported.iterdir():
        (tmp_path / path.name).write_bytes(path.read_bytes())
    again = anthro("report", results, "-o", tmp_path / "r.html", "--export", tmp_path)
    assert (again.exit_code, "also holds files of an earlier report" in again.output) == (0, True)
    (tmp_path / "references.bib").write_text("@book{mine}")
    assert "references.bib: this file exists" in refusal(tmp_path, results, "--export", tmp_path)
    assert (tmp_path / "references.bib").read_text() == "@book{mine}"
    assert "needs a folder" in refusal(tmp_path, results, "--export", results)
    refusal(tmp_path, results, "--by", "journal", "--export", tmp_path / "unused")
    assert not (tmp_path / "unused").exists()
