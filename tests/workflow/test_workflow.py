"""project.yml's steps, run in a copy of the checkout that has no assets."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import tarfile
import venv
from pathlib import Path

import pytest
import spacy
import srsly
from spacy.cli.train import train
from spacy.tokens import DocBin

from anthro_spacy import AnthroError
from anthro_spacy.workflow import assets
from anthro_spacy.workflow.benchmarks import anthroset, anthroset_published
from anthro_spacy.workflow.datasets.anthroset import read_published, read_rows
from anthro_spacy.workflow.training import mention_corpus, ship_classifier

ROOT = Path(__file__).parents[2]


def run(*command, cwd):
    environment = {key: value for key, value in os.environ.items() if key != "ANTHRO_DATA"}
    result = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clone")
    for name in ("anthro_spacy", "configs", "corpus"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("project.yml", "setup.py", "pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, folder)
    return folder


def test_evaluate_runs_without_assets(clone):
    output = run(sys.executable, "-m", "spacy", "project", "run", "evaluate", cwd=clone)
    assert "spacy project run assets" in output
    tables = json.loads((clone / "metrics/evaluation.json").read_text())["tables"]
    first = tables["cases_mentions"]["rows"][0]
    assert first["low"] < first["value"] < first["high"]


def test_the_wheel_loads_outside_the_checkout(clone, tmp_path):
    run(sys.executable, "-m", "spacy", "project", "run", "package", cwd=clone)
    venv.create(tmp_path / "env")
    python = tmp_path / "env/bin/python"
    (wheel,) = (clone / "dist").glob("en_anthro-*.whl")
    run(
        sys.executable, "-m", "pip", "--python", python, "install", "--no-deps", wheel, cwd=tmp_path
    )
    # Borrow the dependencies. A folder added this way does not bring our editable install.
    (packages,) = tmp_path.glob("env/lib/*/site-packages")
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    program = (
        "import spacy, anthro_spacy; doc = spacy.load('en_anthro')('ChatGPT believes you.');"
        "print(anthro_spacy.__file__, doc._.anthro_score[0]['label'], doc._.humanness['label'])"
    )
    file, label, _ = run(python, "-c", program, cwd=tmp_path).split()
    assert Path(file).is_relative_to(packages)
    assert label == "anthropomorphic"
    page = tmp_path / "report.html"
    run(
        python.with_name("anthro"),
        "report",
        ROOT / "examples/abstracts.csv",
        "-o",
        page,
        cwd=tmp_path,
    )
    assert "<svg" in page.read_text("utf8")


def test_the_config_trains_a_classifier_that_can_be_shipped(tmp_path):
    blank = spacy.blank("en")
    rows = list(mention_corpus.read_written(ROOT / "corpus"))[:48]
    corpus = tmp_path / "corpus.spacy"
    DocBin(docs=[mention_corpus.to_doc(blank, row) for row in rows]).to_disk(corpus)
    overrides = {"paths.train": str(corpus), "paths.dev": str(corpus), "training.max_steps": 2}
    train(ROOT / "configs/classifier.cfg", tmp_path / "run", overrides=overrides)
    ship_classifier.main(tmp_path / "run/model-last", corpus, tmp_path / "shipped")
    assert (tmp_path / "shipped/weights.safetensors").stat().st_size < 25e6
    blank.add_pipe("anthro_classifier").from_disk(tmp_path / "shipped")
    assert 0 < blank(mention_corpus.to_doc(blank, rows[0]))._.anthro_score[0]["score"] < 1


def test_assets_are_unpacked_to_the_expected_layout(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("ANTHRO_DATA", raising=False)
    Path("rows.csv").write_text("id")
    Path("assets").mkdir()
    with tarfile.open("assets/anthroset.tar.gz", "w:gz") as archive:
        archive.add("rows.csv", "anthroset-d5c15bc/data/rows.csv")
    srsly.write_yaml("project.yml", {"assets": [{"dest": "assets/anthroset.tar.gz"}]})
    assets.main()
    assert Path("assets/anthroset/data/rows.csv").read_text() == "id"
    monkeypatch.setenv("ANTHRO_DATA", "elsewhere")
    with pytest.raises(AnthroError, match="lacks: anthroset"):
        assets.main()


def test_anthroset_meets_its_targets(nlp, data_dir, monkeypatch):
    monkeypatch.chdir(ROOT)
    tables = {table.key: table.rows for table in anthroset.evaluate(nlp, data_dir, False)}
    (found,) = tables["anthroset_mentions_open"]
    assert found["overlap"] >= 0.95
    assert found["exact"] >= 0.8
    figures = {(r["system"], r["measure"]): r["value"] for r in tables["anthroset_comparison_open"]}
    assert figures["ours, span given", "all: pooled macro-F1"] >= 0.9
    assert figures["ours, span given", "all: mean of structures"] >= 0.89
    assert all(value >= 0.82 for key, value in figures.items() if key[0] == "ours, span given")
    assert figures["ours, from raw text", "all: pooled macro-F1"] >= 0.88


def test_table_1_counts_anthroscores_empty_label_as_the_paper_does(data_dir):
    published = read_published(data_dir, "anthroscore", "minimal")
    scores = {row: published[row.key].score for row in read_rows(data_dir)}
    runs = [anthroset_published.Run("minimal", "anthroscore", scores, scores)]
    tables = {table.key: table.rows for table in anthroset_published.tables(runs, "open")}
    subjects = tables["anthroset_table_1_open"][0]
    assert subjects["F1"] == pytest.approx(subjects["2-class F1"] * 2 / 3)
    assert (subjects["rows"], subjects["paper F1"]) == (68, 0.305)
