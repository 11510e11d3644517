"""Where and in what batches the networks run."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

import torch
from thinc.api import get_torch_default_device

from ..errors import AnthroError

T = TypeVar("T")

# On a CPU a larger batch falls out of the cache and runs slower.
CPU_BATCH_PIECES = 1024
GPU_BATCH_PIECES = 16384
_IMPORTED_IN = os.getpid()


@contextmanager
def safe_after_fork() -> Iterator[None]:
    """Use one thread in a forked child, where OpenMP's pool is gone and waiting on it hangs."""
    threads = torch.get_num_threads()
    is_needed = threads > 1 and os.getpid() != _IMPORTED_IN
    if is_needed:
        torch.set_num_threads(1)
    try:
        yield
    finally:
        if is_needed:
            torch.set_num_threads(threads)


def resolve_device(name: str | None) -> torch.device:
    """The named device, or the one that `spacy.prefer_gpu()` chose."""
    if name is None:
        return get_torch_default_device()
    try:
        device = torch.device(name)
        torch.zeros(1, device=device).cpu()
    except (RuntimeError, AssertionError, ImportError) as error:
        cause = str(error).partition("\n")[0]
        raise AnthroError(f"The device '{name}' cannot be used ({cause}). Try 'cpu'.") from None
    return device


def piece_budget(device: torch.device) -> int:
    return CPU_BATCH_PIECES if device.type == "cpu" else GPU_BATCH_PIECES


def batches_by_length(lengths: Sequence[int], size: int, pieces: int) -> Iterator[list[int]]:
    """Indices in batches of similar length, of at most `size` rows and `pieces` word pieces."""
    batch: list[int] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and (len(batch) == size or (len(batch) + 1) * lengths[index] > pieces):
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch


def fit_window(before: list[T], after: list[T], room: int) -> tuple[list[T], list[T]]:
    """Keep the `room` word pieces nearest the gap; a short side leaves its share to the other."""
    left = min(len(before), max(room // 2, room - len(after)))
    return before[len(before) - left :], after[: room - left]
