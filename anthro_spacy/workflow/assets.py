"""Fetch and unpack the public repositories that project.yml pins."""

import os
import tarfile
import tempfile
import zlib
from pathlib import Path, PurePosixPath

import pooch
from weasel.util import load_project_config

from ..errors import AnthroError
from .datasets.splits import data_dir
from .steps import run_step


def fetch(asset: dict[str, str], archive: Path, target: Path) -> None:
    """The archive's one top folder becomes `target`, whole or not at all."""
    checksum = f"md5:{asset['checksum']}" if asset.get("checksum") else None
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        tar, unpacked = (Path(scratch, name).resolve() for name in ("archive.tar", "unpacked"))
        try:
            # A step of its own, since tarfile stops reading before gzip's checksum.
            gunzip = pooch.Decompress("gzip", name=str(tar))
            pooch.retrieve(asset["url"], checksum, archive.name, archive.parent, processor=gunzip)
            _refuse_escapes(tar)
            pooch.Untar(extract_dir=str(unpacked))(str(tar), "download", None)
            (top,) = unpacked.iterdir()
        except (OSError, EOFError, ValueError, zlib.error, tarfile.TarError) as error:
            archive.unlink(missing_ok=True)
            raise AnthroError(
                f"{archive} could not be fetched from {asset['url']} ({error}). Run this again, "
                "or set ANTHRO_DATA to a folder that holds the repositories."
            ) from None
        top.rename(target)


def _refuse_escapes(tar: Path) -> None:
    """pooch does this only from Python 3.12 on."""
    with tarfile.open(tar) as members:
        for member in members:
            for path in map(PurePosixPath, (member.name, member.linkname)):
                if path.is_absolute() or ".." in path.parts:
                    raise ValueError(f"{member.name} leads out of the archive's folder")


def main(project: Path = Path(".")) -> None:
    assets = load_project_config(project)["assets"]
    folders = {data_dir() / Path(asset["dest"]).name.partition(".")[0]: asset for asset in assets}
    missing = {folder: asset for folder, asset in folders.items() if not folder.is_dir()}
    if missing and os.environ.get("ANTHRO_DATA"):
        names = ", ".join(folder.name for folder in missing)
        raise AnthroError(
            f"ANTHRO_DATA is {data_dir()}, which lacks: {names}. Unset it to download."
        )
    for folder, asset in missing.items():
        fetch(asset, project / asset["dest"], folder)
    print(f"The public data is in {data_dir()}")


if __name__ == "__main__":
    run_step(main)
