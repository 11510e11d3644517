"""Getting the parser, against a stand-in for micromamba and a local archive."""

import os
import tarfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from anthro_spacy import AnthroError, downloads

DATA = "en_core_web_sm/en_core_web_sm-3.8.0"
MICROMAMBA = f"""#!/bin/sh
echo run >> "$ANTHRO_CACHE.calls"
mkdir -p "$4/{DATA}" && echo whole > "$4/{DATA}/config.cfg"
sleep 0.3
[ -z "$BREAK" ]
"""


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    program = tmp_path / "bin/micromamba"
    program.parent.mkdir()
    program.write_text(MICROMAMBA)
    program.chmod(0o755)
    monkeypatch.setenv("PATH", f"{program.parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("ANTHRO_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("ANTHRO_OFFLINE", raising=False)
    monkeypatch.setattr(downloads, "find_spec", lambda name: None)
    return tmp_path / "cache"


def test_two_first_runs_download_once(cache, capsys, monkeypatch):
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(lambda _: downloads.find_parser(), range(2))
    assert first == second
    assert (first / "config.cfg").read_text() == "whole\n"
    assert cache.with_suffix(".calls").read_text() == "run\n"
    assert "downloading en_core_web_sm" in capsys.readouterr().err
    monkeypatch.setenv("ANTHRO_OFFLINE", "1")
    assert downloads.find_parser() == first


def test_an_interrupted_download_leaves_a_sound_cache(cache, monkeypatch):
    (cache / "partial-of-a-killed-run").mkdir(parents=True)
    monkeypatch.setenv("BREAK", "1")
    with pytest.raises(AnthroError, match="spacy download en_core_web_sm"):
        downloads.find_parser()
    assert not [path for path in cache.iterdir() if path.is_dir()]
    monkeypatch.delenv("BREAK")
    assert (downloads.find_parser() / "config.cfg").is_file()


def test_downloads_can_be_turned_off(cache, monkeypatch):
    monkeypatch.setenv("ANTHRO_OFFLINE", "1")
    with pytest.raises(AnthroError, match="ANTHRO_OFFLINE"):
        downloads.find_parser()
    assert not cache.exists()


def test_without_micromamba_the_release_archive_is_used(tmp_path, monkeypatch):
    (tmp_path / "config.cfg").write_text("whole")
    with tarfile.open(tmp_path / "release.tar.gz", "w:gz") as archive:
        archive.add(tmp_path / "config.cfg", f"en_core_web_sm-3.8.0/{DATA}/config.cfg")
    monkeypatch.setenv("PATH", "")
    monkeypatch.setattr(downloads, "_PARSER_URL", (tmp_path / "release.tar.gz").as_uri())
    assert (downloads.find_parser() / "config.cfg").read_text() == "whole"
