"""The package's version, and where its trained weights lie."""

import hashlib
import json
import re
from collections.abc import Mapping
from importlib.util import find_spec
from pathlib import Path

from .errors import AnthroError

# In a checkout the pipeline's folder is inside this package; a wheel installs it alongside.
PIPELINE_DIR = Path(__file__).parent / "en_anthro"
if not PIPELINE_DIR.is_dir() and (_spec := find_spec("en_anthro")) and _spec.origin:
    PIPELINE_DIR = Path(_spec.origin).parent

META = json.loads((PIPELINE_DIR / "meta.json").read_text(encoding="utf8"))
__version__: str = META["version"]
_DECIDING = ("weights.safetensors", "cfg.json")


def classifier_dir(model: str | Path) -> Path:
    """The weights in a user's model: a folder from `anthro train` or `nlp.to_disk`."""
    folder = Path(model, "anthro_classifier")
    if not (folder / "weights.safetensors").is_file():
        raise AnthroError(
            f"{model} holds no anthro_classifier/weights.safetensors. "
            "Name a folder that `anthro train` or nlp.to_disk() wrote."
        )
    return folder


def model_version(model: str | Path) -> str:
    """Our version with the model's name and a hash of its weights: 0.3.0+my.model.1a2b3c4d."""
    present = [file for name in _DECIDING if (file := classifier_dir(model) / name).is_file()]
    return _stamp(Path(model).resolve().name, {file.name: file.read_bytes() for file in present})


def version_of(name: str, files: Mapping[str, bytes]) -> str:
    """The same for a classifier's files, or our plain version if they are the shipped ones."""
    shipped = PIPELINE_DIR / "anthro_classifier"
    is_shipped = all(files[file] == (shipped / file).read_bytes() for file in _DECIDING)
    return __version__ if is_shipped else _stamp(name, files)


def _stamp(name: str, files: Mapping[str, bytes]) -> str:
    digest = hashlib.sha256(b"".join(files.get(file, b"") for file in _DECIDING)).hexdigest()
    return f"{__version__}+{'.'.join([*re.findall('[a-z0-9]+', name.lower()), digest[:8]])}"
