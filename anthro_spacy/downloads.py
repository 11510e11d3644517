"""Find the pretrained models on this machine, and fetch each one once if it is missing."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from filelock import FileLock

from .errors import AnthroError, MissingModelError

PARSER = "en_core_web_sm"
_PARSER_RELEASE = f"{PARSER}-3.8.0"
_PARSER_URL = (
    "https://github.com/explosion/spacy-models/releases/download/"
    f"{_PARSER_RELEASE}/{_PARSER_RELEASE}.tar.gz"
)
# As conda-forge's recipe pins it: their package is built from this archive.
_PARSER_SHA256 = "14a2f31bc476af87019819ea8c9948fabdfd473a442edd6b1cba62bf0c2c0f55"
_CONDA_SHA256 = "27649bd0e680285e186c71d8e3e7ac393a6ead2b857b5fb45e391579280e4121"
_CONDA_PACKAGE = f"spacy-model-{PARSER}=3.8.0[sha256={_CONDA_SHA256}]"
_CONDA_SECONDS = 600

_HUB_WEIGHTS = ["model.safetensors*", "model-*-of-*.safetensors"]
_HUB_FILES = ["config.json", *_HUB_WEIGHTS, "tokenizer*", "vocab.*", "merges.txt"]
_TOKENIZER_FILES = (["tokenizer.json"], ["vocab.txt"], ["vocab.json", "merges.txt"])
_WEIGHTS = "model.safetensors"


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
    except OSError as error:
        raise MissingModelError(f"{PARSER} could not be downloaded ({error}). {advice}") from error
    return cached


def _download_parser(target: Path) -> None:
    """Unpack beside the target and rename, so that the cache holds all of it or nothing."""
    for leftover in target.parent.glob("partial-*"):
        shutil.rmtree(leftover, ignore_errors=True)
    sources: dict[str, Callable[[Path], None]] = {}
    if micromamba := shutil.which("micromamba"):
        sources["conda-forge"] = partial(_fetch_conda_package, micromamba)
    sources["spaCy's releases"] = _fetch_release
    failures = []
    for source, fetch in sources.items():
        _announce(f"{PARSER} (12 MB) from {source} into {target.parent}")
        with tempfile.TemporaryDirectory(prefix="partial-", dir=target.parent) as scratch:
            try:
                fetch(Path(scratch) / "download")
                config = next(Path(scratch).rglob(f"{_PARSER_RELEASE}/config.cfg"), None)
                if config is None:
                    raise OSError("the download holds no pipeline")
                config.parent.rename(target)
                return
            except (OSError, ValueError, subprocess.TimeoutExpired) as error:
                failures.append(f"{source}: {' '.join(str(error).split())}")
    raise OSError("; ".join(failures))


def _fetch_conda_package(micromamba: str, folder: Path) -> None:
    command = [micromamba, "create", "-y", "-p", str(folder), "--no-deps", "-c", "conda-forge"]
    result = subprocess.run(
        [*command, _CONDA_PACKAGE], capture_output=True, errors="replace", timeout=_CONDA_SECONDS
    )
    if result.returncode:
        raise OSError(f"micromamba failed: {result.stderr[-300:]}")


def _fetch_release(folder: Path) -> None:
    import pooch

    pooch.retrieve(_PARSER_URL, _PARSER_SHA256, path=folder, processor=pooch.Untar())


def find_transformer(name: str) -> Path:
    """The folder of a Hugging Face model, given a folder or a name on huggingface.co.

    Its weights are in safetensors files. Other formats are pickles, which can hold code.
    """
    folder = Path(name) if Path(name).is_dir() else _hub_folder(name)
    if fault := _fault_in(folder):
        raise AnthroError(f"The model {name} cannot be used: {fault}.")
    return folder


def _hub_folder(name: str) -> Path:
    from huggingface_hub import snapshot_download, try_to_load_from_cache

    try:
        config = try_to_load_from_cache(name, "config.json")
        if isinstance(config, str) and not _fault_in(Path(config).parent):
            return Path(config).parent
        if _offline():
            raise OSError("ANTHRO_OFFLINE is set")
        _announce(f"{name} from huggingface.co")
        return Path(snapshot_download(name, allow_patterns=_HUB_FILES))
    except Exception as error:  # The hub's client raises its HTTP library's errors too.
        cause = str(error).strip().partition("\n")[0]
        raise MissingModelError(
            f"The model {name} is missing ({cause}). Get it on a connected machine with "
            f"`hf download {name}`, or set `model` to a folder that holds it."
        ) from error


def _fault_in(folder: Path) -> str | None:
    def holds(names: list[str]) -> bool:
        return all((folder / name).is_file() for name in names)

    if not holds(["config.json"]):
        return "it has no config.json"
    try:
        weights = _weight_files(folder)
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        return f"its config.json or its index of weights is damaged ({error})"
    if not holds(weights) or not all(name.endswith(".safetensors") for name in weights):
        return (
            "its weights are not all in safetensors files, and no other format is loaded. If you "
            "trust the model, load it with transformers and call save_pretrained to convert it"
        )
    # transformers would make do with an empty vocabulary.
    if not any(map(holds, _TOKENIZER_FILES)):
        return "it has no tokenizer.json, vocab.txt, or vocab.json with merges.txt"
    return None


def _weight_files(folder: Path) -> list[str]:
    """What transformers would read. A config or an index can point it to a pickle."""
    usual = _WEIGHTS if (folder / _WEIGHTS).is_file() else f"{_WEIGHTS}.index.json"
    name = json.loads((folder / "config.json").read_bytes()).get("transformers_weights") or usual
    if name.endswith(".index.json") and (folder / name).is_file():
        return list(map(str, json.loads((folder / name).read_bytes())["weight_map"].values()))
    return [name]
