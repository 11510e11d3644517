"""project.yml's steps, run in a copy of the checkout that has no assets."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from importlib.metadata import distributions, requires
from pathlib import Path
from zipfile import ZipFile

import pytest
from packaging.requirements import Requirement
from packaging.version import Version
from sklearn.metrics import f1_score

from anthro_spacy.workflow.benchmarks import anthroset, anthroset_published
from anthro_spacy.workflow.datasets.anthroset import read_published, read_rows

ROOT = Path(__file__).parents[2]


def run(*command, cwd):
    ours = ("ANTHRO_DATA", "PYTHONPATH")
    environment = {key: value for key, value in os.environ.items() if key not in ours}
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


@pytest.fixture(scope="module")
def wheel(clone):
    run(sys.executable, "-m", "spacy", "project", "run", "package", cwd=clone)
    (built,) = (clone / "dist").glob("en_anthro-*.whl")
    return built


def test_the_wheel_holds_every_file_of_the_package_once(clone, wheel):
    files = [path for path in (clone / "anthro_spacy").rglob("*") if path.is_file()]
    names = [path.relative_to(clone).as_posix() for path in files if path.suffix != ".pyc"]
    with ZipFile(wheel) as archive:
        packed = {name for name in archive.namelist() if ".dist-info/" not in name}
    assert packed == {name.replace("anthro_spacy/en_anthro/", "en_anthro/") for name in names}


def test_the_wheel_allows_no_torch_that_transformers_cannot_use(wheel):
    def lowest_torch(lines):
        torch = [each for each in map(Requirement, lines) if each.name == "torch"]
        return max(Version(s.version) for each in torch for s in each.specifier if ">" in str(s))

    (ours,) = distributions(name="en_anthro", path=[str(wheel)])
    assert lowest_torch(ours.requires) >= lowest_torch(requires("transformers"))


def test_the_wheel_scores_a_text_outside_the_checkout(wheel, nlp, tmp_path):
    venv.create(tmp_path / "env")
    python = tmp_path / "env/bin/python"
    run(
        sys.executable, "-m", "pip", "--python", python, "install", "--no-deps", wheel, cwd=tmp_path
    )
    # Borrow the dependencies. A folder added this way does not bring our editable install.
    (packages,) = tmp_path.glob("env/lib/*/site-packages")
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    text = "ChatGPT understands your worries."
    program = (
        "import json, spacy; from anthro_spacy import about;"
        f"doc = spacy.load('en_anthro')({text!r});"
        "paths = about.__file__, str(about.PIPELINE_DIR);"
        "print(json.dumps([paths, doc._.anthro_score[0], doc._.humanness]))"
    )
    paths, mention, turn = json.loads(run(python, "-c", program, cwd=tmp_path))
    assert [path for path in paths if not Path(path).is_relative_to(packages)] == []
    assert (mention["text"], mention["label"]) == ("ChatGPT", "anthropomorphic")
    here = nlp(text)
    assert mention["score"] == pytest.approx(here._.anthro_score[0]["score"], abs=1e-3)
    assert turn["score"] == pytest.approx(here._.humanness["score"], abs=1e-3)
    assert "ChatGPT" in run(python.with_name("anthro"), "score", "--text", text, cwd=tmp_path)


def test_anthroset_is_scored_from_given_spans_and_from_raw_text(nlp, data_dir, monkeypatch):
    monkeypatch.chdir(ROOT)
    rows = [row for row in read_rows(data_dir)[::6] if row.split == "open" and row.label in (0, 1)]
    monkeypatch.setattr(anthroset, "read_rows", lambda folder: rows)
    monkeypatch.setattr(anthroset, "near_copies", lambda ours, trained: set())
    tables = {table.key: table.rows for table in anthroset.evaluate(nlp, data_dir, False)}
    figures = {(r["system"], r["measure"]): r["value"] for r in tables["anthroset_comparison_open"]}
    assert {system for system, _ in figures} == {"ours, span given", "ours, from raw text"}
    called = [nlp(row.given_doc(nlp))._.anthro_score[0]["score"] >= 0.5 for row in rows]
    expected = f1_score([row.label for row in rows], called, average="macro")
    assert figures["ours, span given", "all: pooled macro-F1"] == pytest.approx(expected)


def test_table_1_counts_anthroscores_empty_label_as_the_paper_does(data_dir):
    published = read_published(data_dir, "anthroscore", "minimal")
    scores = {row: published[row.key].score for row in read_rows(data_dir)}
    runs = [anthroset_published.Run("minimal", "anthroscore", scores, scores)]
    tables = {table.key: table.rows for table in anthroset_published.tables(runs, "open")}
    subjects = tables["anthroset_table_1_open"][0]
    assert subjects["F1"] == pytest.approx(subjects["2-class F1"] * 2 / 3)
    assert (subjects["rows"], subjects["paper F1"]) == (68, 0.305)
