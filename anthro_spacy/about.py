"""The package's version, and where its trained weights lie."""

import hashlib
import json
import re
from importlib.util import find_spec
from pathlib import Path

from .errors import AnthroError

# In a checkout the pipeline's folder is inside this package; a wheel installs it alongside.
PIPELINE_DIR = Path(__file__).parent / "en_anthro"
if not PIPELINE_DIR.is_dir() and (_spec := find_spec("en_anthro")) and _spec.origin:
    PIPELINE_DIR = Path(_spec.origin).parent

META = json.loads((PIPELINE_DIR / "meta.json").read_text(encoding="utf8"))
__version__: str = META["version"]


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
    digest = hashlib.sha256()
    for name in ("weights.safetensors", "cfg.json"):
        if (file := classifier_dir(model) / name).is_file():
            digest.update(file.read_bytes())
    words = re.findall("[a-z0-9]+", Path(model).resolve().name.lower())
    return f"{__version__}+{'.'.join([*words, digest.hexdigest()[:8]])}"
