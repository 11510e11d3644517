"""Find the pretrained models on this machine, and fetch each one once if it is missing."""

import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
import urllib.request
from http.client import HTTPException
from importlib.util import find_spec
from pathlib import Path

from filelock import FileLock

from .errors import MissingModelError

PARSER = "en_core_web_sm"
_PARSER_RELEASE = f"{PARSER}-3.8.0"
_PARSER_URL = (
    "https://github.com/explosion/spacy-models/releases/download/"
    f"{_PARSER_RELEASE}/{_PARSER_RELEASE}.tar.gz"
)
_HUB_FILES = ["config.json", "model.safetensors", "tokenizer*", "vocab.*", "merges.txt"]


def cache_dir() -> Path:
    if chosen := os.environ.get("ANTHRO_CACHE"):
        return Path(chosen).expanduser()
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "en_anthro"


def _offline() -> bool:
    return os.environ.get("ANTHRO_OFFLINE", "").lower() not in ("", "0", "false", "no")


def _announce(what: str) -> None:
    print(f"en_anthro: downloading {what}. This happens once.", file=sys.stderr)


def find_parser() -> Path:
    """The data folder of en_core_web_sm: installed, else cached, else downloaded."""
    spec = find_spec(PARSER)
    if spec and spec.origin:
        for config in Path(spec.origin).parent.glob(f"{PARSER}-*/config.cfg"):
            return config.parent
    cached = cache_dir() / _PARSER_RELEASE
    if cached.is_dir():
        return cached
    advice = f"Install it with: python -m spacy download {PARSER}"
    if _offline():
        raise MissingModelError(f"{PARSER} is missing and ANTHRO_OFFLINE is set. {advice}")
    try:
        cached.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(cached.parent / f"{PARSER}.lock"):
            if not cached.is_dir():
                _download_parser(cached)
    except (OSError, EOFError, HTTPException, tarfile.TarError) as error:
        raise MissingModelError(f"{PARSER} could not be downloaded ({error}). {advice}") from error
    return cached


def _download_parser(target: Path) -> None:
    """Unpack beside the target and rename, so that the cache holds all of it or nothing."""
    for leftover in target.parent.glob("partial-*"):
        shutil.rmtree(leftover, ignore_errors=True)
    with tempfile.TemporaryDirectory(prefix="partial-", dir=target.parent) as scratch:
        unpacked = Path(scratch) / "unpacked"
        if micromamba := shutil.which("micromamba"):
            _announce(f"{PARSER} (12 MB) from conda-forge into {target.parent}")
            command = [micromamba, "create", "-y", "-p", str(unpacked), "--no-deps"]
            command += ["-c", "conda-forge", f"spacy-model-{PARSER}=3.8.0"]
            result = subprocess.run(command, capture_output=True, text=True, errors="replace")
            if result.returncode:
                raise OSError(f"micromamba failed: {result.stderr.strip()[-300:]}")
        else:
            _announce(f"{PARSER} (12 MB) from spaCy's releases into {target.parent}")
            with (
                urllib.request.urlopen(_PARSER_URL, timeout=60) as response,
                tarfile.open(fileobj=response, mode="r|gz") as archive,
            ):
                archive.extractall(unpacked, filter="data")
        config = next(unpacked.rglob(f"{_PARSER_RELEASE}/config.cfg"), None)
        if config is None:
            raise OSError("the download holds no pipeline")
        config.parent.rename(target)


def find_transformer(name: str) -> Path:
    """The folder of a Hugging Face model, given a folder or a name on huggingface.co."""
    from huggingface_hub import snapshot_download, try_to_load_from_cache

    if Path(name).is_dir():
        return Path(name)
    advice = (
        f"Get it on a connected machine with `hf download {name}`, or set `model` to a "
        "folder that holds it."
    )
    try:
        needed = ["config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json"]
        files = [try_to_load_from_cache(name, file) for file in needed]
        if all(isinstance(file, str) for file in files):
            return Path(str(files[0])).parent
        if _offline():
            raise OSError("ANTHRO_OFFLINE is set")
        _announce(f"{name} from huggingface.co")
        return Path(snapshot_download(name, allow_patterns=_HUB_FILES))
    except Exception as error:  # The hub's client raises its HTTP library's errors too.
        cause = str(error).strip().partition("\n")[0]
        raise MissingModelError(f"The model {name} is missing ({cause}). {advice}") from error
