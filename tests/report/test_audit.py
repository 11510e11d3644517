import csv
import json
import re
from collections import Counter
from itertools import pairwise

import pytest
from openpyxl import load_workbook
from report_support import abstract, anthro, papers, refusal, report, rows_of, saved, section, turn

import anthro_spacy
from anthro_spacy import AnthroError
from anthro_spacy.tables.answers import letters_digest, read_answers

pytestmark = pytest.mark.usefixtures("no_charts")
MISSED = "It longs for home in Łódź"


def corpus(size=100):
    """In A 20% are human and we find all. In B 60% are, and we find a third."""
    found = papers(size // 5, size, venue="A") + papers(size // 5, 3 * size // 5, venue="B")
    return found + [abstract(opening=f"{MISSED} {n}.", venue="B") for n in range(2 * size // 5)]


def is_human(row):
    return "knows" in row["text"] or "longs" in row["text"]


def drawn(source, *arguments, name="audit.csv"):
    result = anthro("audit", source, "-o", source.parent / name, *arguments)
    assert result.exit_code == 0, result.output
    return rows_of(source.parent / name)


def filled(
    path, rows, answer=lambda row: "yes" if is_human(row) else "no", encoding="utf8", **dialect
):
    with path.open("w", encoding=encoding, errors="replace", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), **dialect)
        writer.writeheader()
        writer.writerows({**row, "reader": answer(row)} for row in rows)
    return path


def corrected(source, audit, by=(), unit="records"):
    frame = anthro_spacy.rates(source, by, audit=audit)
    return frame[frame["measure"] == f"corrected_{unit}"]


@pytest.fixture
def results(tmp_path):
    return saved(tmp_path / "r.csv", corpus())


def test_the_sample_is_of_all_records_and_hides_our_labels(results):
    rows = drawn(results, "-n", 50)
    assert list(rows[0]) == ["id", "text", "reader", "question", "audit_key"]
    assert len({row["id"] for row in rows}) == 50
    assert {row["reader"] for row in rows} == {""}
    assert rows == drawn(results, "-n", 50) != drawn(results, "-n", 50, "--seed", 1)
    samples = (anthro_spacy.audit(results, 100, seed=seed)["text"] for seed in range(20))
    kinds = Counter(re.search("knows|runs|longs", text)[0] for texts in samples for text in texts)
    assert kinds == pytest.approx({"knows": 400, "runs": 1200, "longs": 400}, abs=50)


def test_drawing_from_input_files_scores_nothing_and_matches_their_results(tmp_path, monkeypatch):
    monkeypatch.setattr("anthro_spacy.runs.worker.load_pipeline", None)
    found = corpus(10)
    path = tmp_path / "texts.jsonl"
    path.write_text("".join(json.dumps({"text": r.record.text}) + "\n" for r in found[::-1]))
    audit = filled(tmp_path / "audit.csv", drawn(path))
    assert corrected(saved(tmp_path / "r.csv", found), audit)["estimate"].tolist() == [0.4]


@pytest.mark.parametrize("kind", ["mentions", "texts"])
def test_each_group_is_corrected_by_its_own_errors(tmp_path, kind):
    results = saved(tmp_path / "r.csv", corpus(), kind)
    audit = filled(tmp_path / "audit.csv", drawn(results, "-n", 120))
    rates = corrected(results, audit, "venue")
    assert all((rates["low"] < [0.2, 0.6, 0.4]) & (rates["high"] > [0.2, 0.6, 0.4]))
    assert rates["low"].iloc[1] > 0.4
    html = report(tmp_path, results, "--audit", audit, "--by", "venue")
    assert "The share by the readers’ answers is higher for B than for A" in section(
        html, "summary"
    )
    found = Counter(re.search("knows|runs|longs", row["text"])[0] for row in rows_of(audit))
    assert "precision on this corpus is 100.0%" in section(html, "audit")
    assert f"it flagged {found['knows']} of the {found['knows'] + found['longs']}" in section(
        html, "audit"
    )
    cited = "A. N. Angelopoulos et al. (2023). Prediction-powered inference. arXiv:2301.09633"
    assert cited in section(html, "methods")


def test_the_file_may_come_back_from_excel(tmp_path, results):
    rows = drawn(results, "-n", 60)
    with pytest.warns(UserWarning, match="10 of the 60 rows drawn are blank or gone"):
        expected = corrected(results, filled(tmp_path / "plain.csv", rows[:50]).as_posix())
    spellings = {True: ["Yes", "y", 1, " YES ", "TRUE"], False: ["No", "n", 0, "no.", "FALSCH"]}

    def answer(row):
        return "" if row in rows[50:] else spellings[is_human(row)][len(row["text"]) % 5]

    by_text = sorted(rows, key=lambda row: row["text"])
    audit = filled(tmp_path / "excel.csv", by_text, answer, "cp1252", delimiter=";")
    with pytest.warns(UserWarning, match="10 of the 60 rows drawn are blank"):
        assert corrected(results, audit).equals(expected)


def test_a_workbook_will_do(tmp_path, results):
    assert anthro("audit", results, "-o", tmp_path / "audit.xlsx").exit_code == 0
    book = load_workbook(tmp_path / "audit.xlsx")
    for _, text, reader, *_ in book.active.iter_rows(min_row=2):
        reader.value = is_human({"text": text.value})
    book.save(tmp_path / "audit.xlsx")
    assert corrected(results, tmp_path / "audit.xlsx")["estimate"].tolist() == pytest.approx([0.4])


def test_two_readers_agreement(tmp_path, results):
    rows = drawn(results)
    first = filled(tmp_path / "ann.csv", rows)
    second = filled(tmp_path / "bo.csv", rows[::-1], lambda row: int("knows" in row["text"]))
    html = report(tmp_path, results, "--audit", first, "--audit", second, "--by", "entity")
    assert "ann.csv and bo.csv is 80.0% (160 of 200), and Cohen’s kappa 0.55" in section(
        html, "audit"
    )
    assert corrected(results, [first, second])["estimate"].tolist() == pytest.approx([0.3])
    third = filled(tmp_path / "cy.csv", rows)
    html = report(tmp_path, results, "--audit", first, "--audit", second, "--audit", third)
    assert "66.7 yes of 200 read" in section(html, "summary")


def test_long_documents_are_audited_by_sentence(tmp_path):
    opening = "Dr. Lee et al. came, e.g. by bus. " * 97 + f"{MISSED}."
    found = [abstract("knows", "plain", opening=f"{word} {opening}") for word in ("So", "Then")]
    results = saved(tmp_path / "r.csv", found)
    rows = drawn(results)
    assert Counter(row["text"] for row in rows)["ChatGPT knows it."] == 2
    row = next(row for row in rows if row["text"] == "ChatGPT knows it.")
    assert (row["before"][-5:], row["after"]) == ("Łódź.", "ChatGPT runs on a café laptop.")
    frame = anthro_spacy.rates(results, audit=filled(tmp_path / "audit.csv", rows))
    assert frame.set_index("measure")["estimate"].tail(2).to_dict() == pytest.approx(
        {"anthropomorphic_sentences": 2 / 200, "corrected_sentences": 4 / 200}
    )
    assert "judged 200 sentences" in section(
        report(tmp_path, results, "--audit", tmp_path / "audit.csv"), "methods"
    )
    assert len(drawn(results, "--unit", "record", name="whole.csv")) == 2


def test_audits_that_cannot_be_trusted_are_refused(tmp_path):
    found = corpus()
    results = saved(tmp_path / "r.csv", found)
    rows = drawn(results, "-n", 20)
    good = filled(tmp_path / "good.csv", rows)
    shifted = [{**row, "text": other["text"]} for row, other in pairwise(rows)]
    keyless = [{"id": row["id"], "text": row["text"], "reader": ""} for row in rows]
    for source, audit, expected in [
        (saved(tmp_path / "other.csv", corpus()), good, "another corpus"),
        (saved(tmp_path / "more.csv", [*found, abstract()]), good, "another corpus (20 of its 20"),
        (saved(tmp_path / "turns.csv", [turn("Hi", "a")], "turns"), good, "this is a chat log"),
        (results, tmp_path / "audit.csv", "no row has an answer"),
        (
            results,
            filled(tmp_path / "a.csv", rows, lambda row: "maybe"),
            "row 2: 'maybe' is no answer",
        ),
        (results, filled(tmp_path / "b.csv", shifted), "sorted without the others"),
        (results, filled(tmp_path / "c.csv", keyless), "no column audit_key"),
        (results, tmp_path / "gone.csv", "gone.csv"),
    ]:
        assert expected in refusal(tmp_path, source, "--audit", audit)
    assert "given twice" in refusal(tmp_path, results, "--audit", good, "--audit", good)


def test_texts_that_trained_the_model_cannot_test_it(tmp_path, monkeypatch):
    monkeypatch.setattr("anthro_spacy.runs.settings.Settings.version", anthro_spacy.__version__)
    (model := tmp_path / "model").mkdir()
    results = saved(tmp_path / "r.csv", corpus(), model=model)
    first = filled(tmp_path / "first.csv", drawn(results, "-n", 50))
    trained = [answer.text for answer in read_answers(first)]
    (model / "trained_on.json").write_text(json.dumps(list(map(letters_digest, trained))))
    assert "trained the model in use" in refusal(tmp_path, results, "--audit", first)
    rows = drawn(results, "-n", 200)
    assert len(rows) == 150
    assert not {row["text"] for row in rows} & set(trained)
    second = filled(tmp_path / "second.csv", rows)
    model.rename(tmp_path / "moved")
    assert "Name its folder with --model" in refusal(tmp_path, results, "--audit", second)
    html = report(tmp_path, results, "--audit", second, "--model", tmp_path / "moved")
    assert "leaves out 50 records that trained the model" in section(html, "methods")


def test_a_readers_answers_are_never_overwritten(tmp_path, results):
    audit = filled(tmp_path / "audit.csv", drawn(results, "-n", 5))
    before = audit.read_bytes()
    assert "--force" in anthro("audit", results, "-o", audit).output
    assert audit.read_bytes() == before


def test_a_text_that_looks_like_a_formula_stays_text(tmp_path):
    results = saved(tmp_path / "r.csv", [abstract("knows", opening="=1+1 is two.")])
    rows = drawn(results)
    assert rows[0]["text"].startswith("'=1+1")
    assert read_answers(filled(tmp_path / "audit.csv", rows))[0].text.startswith("=1+1")


def test_a_plain_table_of_labels_is_read(tmp_path):
    path = tmp_path / "labels.csv"
    path.write_text("Text;Label;Mention\nIt knows.;anthropomorphic;It\nIt runs.;N;\nIt helps.;;\n")
    warnings = []
    answers = read_answers(path, warn=warnings.append)
    assert [(a.text, a.yes, a.row["mention"]) for a in answers] == [
        ("It knows.", True, "It"),
        ("It runs.", False, ""),
    ]
    assert warnings == [f"{path}: 1 row left blank, and so left out. 2 used."]
    path.write_text("text,verdict\nIt knows.,yes\n")
    with pytest.raises(AnthroError, match="Columns: text, verdict"):
        read_answers(path)


def test_a_text_is_known_again_though_excel_changed_its_letters(tmp_path, results):
    rows = drawn(results)
    changed = [{**row, "text": row["text"].replace("Łódź", "Lódz")} for row in rows]
    assert changed != rows
    answers = read_answers(filled(tmp_path / "excel.csv", changed))
    assert [answer.digest for answer in answers] == [letters_digest(row["text"]) for row in rows]
