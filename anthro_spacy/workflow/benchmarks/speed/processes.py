"""Time a command, and watch its memory."""

import subprocess
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from ....errors import AnthroError


class Timing(NamedTuple):
    seconds: float
    peak_mb: int
    output: str


def run_timed(command: Sequence[str | Path], folder: Path) -> Timing:
    """The peak is that of the largest process, among the command and its workers."""
    peak, started = 0, time.perf_counter()
    with tempfile.TemporaryFile("w+") as log:
        process = psutil.Popen(command, cwd=folder, stdout=log, stderr=subprocess.STDOUT)
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, *(member.memory_info().rss for member in family))
                process.wait(0.2)
        seconds = time.perf_counter() - started
        log.seek(0)
        output = log.read()
    if process.returncode:
        raise AnthroError(f"{' '.join(map(str, command))} failed:\n{output[-2000:]}")
    return Timing(seconds, peak // 2**20, output)
