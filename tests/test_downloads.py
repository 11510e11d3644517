"""Getting models and benchmarks, from a stand-in for micromamba and a server on loopback."""

import hashlib
import io
import json
import os
import random
import tarfile
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import huggingface_hub.constants
import pytest
import srsly

from anthro_spacy import AnthroError, downloads
from anthro_spacy.workflow import assets

DATA = "en_core_web_sm/en_core_web_sm-3.8.0"
MICROMAMBA = f"""#!/bin/sh
echo run >> "$ANTHRO_CACHE.calls"
mkdir -p "$4/{DATA}" && echo conda > "$4/{DATA}/config.cfg"
sleep 0.1
"""
NOISE = random.Random(0).randbytes(30_000)


def archive_of(files):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz", compresslevel=0) as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return buffer.getvalue()


by_damage = pytest.mark.parametrize(
    "damage",
    [
        pytest.param(lambda data: data.replace(NOISE[:8], bytes(8)), id="changed bytes"),
        pytest.param(lambda data: data[:-4], id="no trailer"),
        pytest.param(lambda data: data[:9000], id="cut short"),
        pytest.param(lambda data: b"<html>Sign in to the network</html>", id="a web page"),
    ],
)
RELEASE = archive_of({f"top/{DATA}/config.cfg": b"release\n", f"top/{DATA}/model": NOISE})
REPOSITORY = archive_of({"anthroset-d5c15bc/data/rows.csv": NOISE})


@pytest.fixture
def served(tmp_path, monkeypatch):
    """A file, which does not exist yet, and its URL."""
    file = tmp_path / "served/archive.tar.gz"
    file.parent.mkdir()
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    handler = partial(SimpleHTTPRequestHandler, directory=file.parent)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield file, f"http://127.0.0.1:{server.server_port}/{file.name}"
        server.shutdown()


@pytest.fixture
def release(served, monkeypatch):
    file, url = served
    monkeypatch.setattr(downloads, "_PARSER_URL", url)
    monkeypatch.setattr(downloads, "_PARSER_SHA256", hashlib.sha256(RELEASE).hexdigest())
    return file


@pytest.fixture
def micromamba(tmp_path, monkeypatch):
    program = tmp_path / "bin/micromamba"
    program.parent.mkdir()
    program.write_text(MICROMAMBA)
    program.chmod(0o755)
    monkeypatch.setenv("PATH", f"{program.parent}{os.pathsep}{os.environ['PATH']}")
    return program


@pytest.fixture
def cache(tmp_path, monkeypatch, micromamba, release):
    monkeypatch.setenv("ANTHRO_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("ANTHRO_OFFLINE", raising=False)
    monkeypatch.setattr(downloads, "find_spec", lambda name: None)
    return tmp_path / "cache"


def origin_of_parser():
    return (downloads.find_parser() / "config.cfg").read_text().strip()


def test_two_first_runs_download_once(cache, capsys, monkeypatch):
    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(lambda _: origin_of_parser(), range(2))) == ["conda", "conda"]
    assert cache.with_suffix(".calls").read_text() == "run\n"
    assert "downloading en_core_web_sm" in capsys.readouterr().err
    monkeypatch.setenv("ANTHRO_OFFLINE", "1")
    assert origin_of_parser() == "conda"


def test_a_failed_download_names_each_cause_and_leaves_nothing(cache, micromamba):
    (cache / "partial-of-a-killed-run").mkdir(parents=True)
    micromamba.write_text(f"{MICROMAMBA}echo no channel >&2; exit 1")
    with pytest.raises(AnthroError, match=r"no channel.*404.*spacy download en_core_web_sm"):
        downloads.find_parser()
    assert not [path for path in cache.iterdir() if path.is_dir()]


def test_downloads_can_be_turned_off(cache, monkeypatch):
    monkeypatch.setenv("ANTHRO_OFFLINE", "1")
    with pytest.raises(AnthroError, match="ANTHRO_OFFLINE"):
        downloads.find_parser()
    assert not cache.exists()


@pytest.mark.parametrize(
    "program",
    [f"{MICROMAMBA}exit 1", "#!/bin/sh\n", "not a program", "#!/bin/sh\nexec sleep 30"],
    ids=["fails", "fetches nothing", "cannot start", "hangs"],
)
def test_the_release_is_tried_when_micromamba(program, cache, micromamba, release, monkeypatch):
    monkeypatch.setattr(downloads, "_CONDA_SECONDS", 0.5)
    micromamba.write_text(program)
    release.write_bytes(RELEASE)
    assert origin_of_parser() == "release"


@by_damage
def test_a_damaged_release_is_not_cached(damage, cache, release, monkeypatch):
    monkeypatch.setenv("PATH", "")
    release.write_bytes(damage(RELEASE))
    with pytest.raises(AnthroError, match="does not match"):
        downloads.find_parser()
    release.write_bytes(RELEASE)
    assert (downloads.find_parser() / "model").read_bytes() == NOISE


@pytest.fixture
def repository(served, tmp_path, monkeypatch):
    file, url = served
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("ANTHRO_DATA", raising=False)
    srsly.write_yaml("project.yml", {"assets": [{"dest": "assets/anthroset.tar.gz", "url": url}]})
    return file


@by_damage
def test_an_asset_is_unpacked_whole_or_not_at_all(damage, repository):
    repository.write_bytes(damage(REPOSITORY))
    with pytest.raises(AnthroError, match=r"anthroset\.tar\.gz could not be fetched"):
        assets.main()
    assert list(Path("assets").iterdir()) == []
    repository.write_bytes(REPOSITORY)
    assets.main()
    assert Path("assets/anthroset/data/rows.csv").read_bytes() == NOISE


def test_an_assets_checksum_is_held(repository):
    project = srsly.read_yaml("project.yml")
    project["assets"][0]["checksum"] = hashlib.md5(REPOSITORY).hexdigest()
    srsly.write_yaml("project.yml", project)
    repository.write_bytes(RELEASE)
    with pytest.raises(AnthroError, match="does not match"):
        assets.main()
    repository.write_bytes(REPOSITORY)
    assets.main()
    assert Path("assets/anthroset/data").is_dir()


def test_an_asset_writes_only_in_its_folder(repository):
    repository.write_bytes(archive_of({"top/rows.csv": b"id", "top/../../../beside": b"x"}))
    with pytest.raises(AnthroError, match="leads out"):
        assets.main()
    assert list(Path("assets").iterdir()) == []


def test_the_users_data_folder_is_not_downloaded_into(repository, monkeypatch):
    monkeypatch.setenv("ANTHRO_DATA", "elsewhere")
    with pytest.raises(AnthroError, match="lacks: anthroset"):
        assets.main()


@pytest.fixture
def cache_model(tmp_path, monkeypatch):
    """Puts files in an offline Hugging Face cache, as the model `some/model`."""
    monkeypatch.setenv("ANTHRO_OFFLINE", "1")
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path))
    snapshot = tmp_path / "models--some--model/snapshots" / ("a" * 40)
    snapshot.mkdir(parents=True)
    (snapshot.parents[1] / "refs").mkdir()
    (snapshot.parents[1] / "refs/main").write_text(snapshot.name)

    def write(names):
        for name in names.split():
            (snapshot / name).write_text(json.dumps({"weight_map": {"bias": "1.safetensors"}}))
        return snapshot

    return write


@pytest.mark.parametrize(
    "names",
    [
        "model.safetensors tokenizer.json",
        "model.safetensors vocab.txt",
        "model.safetensors vocab.json merges.txt",
        "model.safetensors.index.json 1.safetensors vocab.txt",
    ],
)
def test_a_cached_model_is_found_offline(names, cache_model):
    folder = cache_model(f"config.json {names}")
    assert downloads.find_transformer("some/model") == folder


@pytest.mark.parametrize(
    "names",
    [
        "config.json vocab.txt",
        "config.json model.safetensors vocab.json tokenizer_config.json",
        "config.json model.safetensors.index.json vocab.txt",
        "model.safetensors vocab.txt",
    ],
)
def test_a_model_cached_in_part_is_missing(names, cache_model):
    cache_model(names)
    with pytest.raises(AnthroError, match="hf download some/model"):
        downloads.find_transformer("some/model")
