"""The package's version, and where its trained weights lie."""

import json
from importlib.util import find_spec
from pathlib import Path

# In a checkout the pipeline's folder is inside this package; a wheel installs it alongside.
PIPELINE_DIR = Path(__file__).parent / "en_anthro"
if not PIPELINE_DIR.is_dir() and (_spec := find_spec("en_anthro")) and _spec.origin:
    PIPELINE_DIR = Path(_spec.origin).parent

META = json.loads((PIPELINE_DIR / "meta.json").read_text(encoding="utf8"))
__version__: str = META["version"]
