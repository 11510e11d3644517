"""Fetch and unpack the public repositories that project.yml pins."""

import os
import tarfile
import tempfile
from pathlib import Path

from weasel.cli.assets import project_assets
from weasel.util import load_project_config

from ..errors import AnthroError
from .datasets.splits import data_dir
from .steps import run_step


def unpack(archive: Path, target: Path) -> None:
    """The archive's one top folder becomes `target`, whole or not at all."""
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        try:
            with tarfile.open(archive) as opened:
                opened.extractall(scratch, filter="data")
        except (OSError, EOFError, tarfile.TarError) as error:
            archive.unlink(missing_ok=True)
            raise AnthroError(
                f"{archive} did not download whole ({error}). Run this again, or set ANTHRO_DATA "
                "to a folder that holds the repositories."
            ) from None
        next(Path(scratch).iterdir()).rename(target)


def main(project: Path = Path(".")) -> None:
    archives = [project / asset["dest"] for asset in load_project_config(project)["assets"]]
    folders = {archive: data_dir() / archive.name.partition(".")[0] for archive in archives}
    missing = {archive: folder for archive, folder in folders.items() if not folder.is_dir()}
    if missing and os.environ.get("ANTHRO_DATA"):
        names = ", ".join(folder.name for folder in missing.values())
        raise AnthroError(
            f"ANTHRO_DATA is {data_dir()}, which lacks: {names}. Unset it to download."
        )
    if missing:
        project_assets(project)
    for archive, folder in missing.items():
        unpack(archive, folder)
    print(f"The public data is in {data_dir()}")


if __name__ == "__main__":
    run_step(main)
