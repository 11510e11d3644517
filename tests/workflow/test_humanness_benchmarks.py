import csv
import random
from pathlib import Path
from statistics import harmonic_mean

import pytest

from anthro_spacy.errors import AnthroError
from anthro_spacy.turns.features import FEATURES
from anthro_spacy.workflow.benchmarks import humanica, turns
from anthro_spacy.workflow.benchmarks.humanica_baselines import open_folds
from anthro_spacy.workflow.datasets.humanica import FILES, read_rows
from anthro_spacy.workflow.datasets.splits import OPEN, TEST
from anthro_spacy.workflow.datasets.turns import read_records, written_turns
from anthro_spacy.workflow.training import humanness as training


@pytest.fixture(autouse=True)
def _in_repository(monkeypatch):
    monkeypatch.chdir(Path(__file__).parents[2])


def write_benchmark(folder, keep=lambda text: True):
    """Files shaped like HumaniCA's, in which courtesy decides the label."""
    for dataset, name in FILES.items():
        (folder / name).parent.mkdir(parents=True)
        noise = random.Random(0)
        with (folder / name).open("w", newline="") as file:
            writer = csv.DictWriter(file, ["dialogue_id", "turn", "Model", *FEATURES], restval=0)
            writer.writeheader()
            for number in range(40):
                label = number % 2
                text = ("List {} {} items.", "Thanks, could you list {} {} items?")[label]
                row = {"turn": text.format(number, dataset), "Model": label, "excuses": label}
                row |= {"dialogue_id": number // 2, "neu": noise.random()}
                if keep(row["turn"]):
                    writer.writerow(row)
    return folder


def test_humanica_reports_each_split_apart(nlp, tmp_path):
    tables = {table.key: table for table in humanica.evaluate(nlp, write_benchmark(tmp_path))}
    rows = read_rows(tmp_path)
    for split in (OPEN, TEST):
        published = tables[f"humanica_table4_published_{split}"].rows
        assert len(published) == 3 * 6 * 3
        svm = published[2]
        assert (svm["model"], svm["macro-F1"], svm["paper macro-F1"]) == ("SVM", 1, 0.86)
        assert len(tables[f"humanica_table4_our_{split}"].rows) == 3 * 3 * 3
        mean = tables[f"humanica_ours_{split}"].rows[-3]
        assert (mean["method"], mean["value"]) == ("humanness_textcat", 1)
        assert mean["rows"] == sum(row.split == split for row in rows)


def test_folds_keep_dialogues_together_and_test_rows_out(tmp_path):
    rows = read_rows(write_benchmark(tmp_path))
    folds = open_folds(rows)
    tested = sorted(index for fold in folds for index in fold.test)
    assert tested == [index for index, row in enumerate(rows) if row.split == OPEN]
    for train, test in folds:
        assert {rows[i].split for i in train} == {OPEN}
        assert {rows[i].group for i in train}.isdisjoint(rows[i].group for i in test)


def test_test_rows_do_not_change_the_weights(tmp_path, monkeypatch):
    full = write_benchmark(tmp_path / "full")
    open_texts = {row.text for row in read_rows(full) if row.split == OPEN}
    assert len(open_texts) < len(read_rows(full))
    for folder in (full, write_benchmark(tmp_path / "open", open_texts.__contains__)):
        monkeypatch.setenv("ANTHRO_DATA", str(folder))
        training.main(folder / "weights")
    assert (full / "weights/model").read_bytes() == (tmp_path / "open/weights/model").read_bytes()


def test_workflow_rebuilds_the_shipped_model(nlp, data_dir, tmp_path):
    from spacy import blank

    training.main(tmp_path)
    rebuilt = blank("en").add_pipe(training.NAME).from_disk(tmp_path)
    docs = list(nlp.pipe(turn.text for turn in written_turns()[::10]))
    shipped = [doc.cats["HUMANIZED"] for doc in docs]
    assert rebuilt.predict(docs).tolist() == pytest.approx(shipped, abs=0.01)


def test_broken_benchmark_file_is_named(tmp_path):
    with pytest.raises(AnthroError, match=r"MultiWOZ_feat\.csv is missing"):
        read_rows(tmp_path)
    with (write_benchmark(tmp_path) / FILES["BBAI"]).open("a") as file:
        file.write("1,cut short\n")
    with pytest.raises(AnthroError, match=r"BBAI_feat\.csv, line 42"):
        read_rows(tmp_path)


def test_no_case_is_a_training_turn():
    cases = {case["text"].lower() for case in read_records(Path("corpus/cases/turns.jsonl"))}
    assert cases.isdisjoint(turn.text.lower() for turn in written_turns())


def test_our_own_turns_need_no_assets(nlp, tmp_path, monkeypatch):
    monkeypatch.setenv("ANTHRO_DATA", str(tmp_path))
    cases, attribution = turns.evaluate(nlp)
    assert cases.rows[0]["rows"] == len(read_records(Path("corpus/cases/turns.jsonl")))
    [written] = attribution.rows
    assert written["rows"] == sum(turn.split == TEST for turn in written_turns())
    assert written["value"] == pytest.approx(
        harmonic_mean([written["precision"], written["recall"]])
    )
