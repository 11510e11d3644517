"""The original AnthroScore script, in an environment of its own."""

import subprocess
import venv
from importlib.metadata import version
from pathlib import Path

from ....downloads import find_parser

RELEASE = "anthroscore-eacl==0.0.2"
# It pins an older spaCy. Our versions give both sides the same parser and kernels.
LIBRARIES = ("torch", "spacy", "transformers", "pandas", "scipy")


def peer_command(environment: Path, folder: Path) -> list[str | Path]:
    """The command that runs the script from `folder`, installing it first if need be."""
    python = environment.absolute() / "bin/python"
    pattern = "lib/*/site-packages/src/get_anthroscore.py"
    if not any(environment.glob(pattern)):
        print(f"Installing {RELEASE} in {environment}")
        venv.create(environment, with_pip=True)
        install = [str(python), "-m", "pip", "install", "--quiet"]
        pins = [f"{name}=={version(name).partition('+')[0]}" for name in LIBRARIES]
        subprocess.run([*install, *pins], check=True)
        subprocess.run([*install, "--no-deps", RELEASE], check=True)
    # spaCy takes a folder of this name where the package is not installed.
    (folder / "en_core_web_sm").symlink_to(find_parser())
    return [python, next(environment.absolute().glob(pattern))]
