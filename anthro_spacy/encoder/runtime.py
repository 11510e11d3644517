"""Where and in what batches the networks run."""

import os
from collections.abc import Iterator, Sequence
from typing import TypeVar

import torch
from thinc.api import get_torch_default_device

from ..errors import AnthroError

T = TypeVar("T")

# On a CPU a larger batch falls out of the cache and runs slower.
CPU_BATCH_PIECES = 1024
GPU_BATCH_PIECES = 16384

# OpenMP's thread pool does not survive a fork: a child that uses it hangs.
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=lambda: torch.set_num_threads(1))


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


def training_precision(device: torch.device) -> torch.autocast:
    """bfloat16 on a CPU that has it, where training runs about twice as fast."""
    is_native = getattr(torch.cpu, "_is_avx512_bf16_supported", lambda: False)
    return torch.autocast("cpu", torch.bfloat16, enabled=device.type == "cpu" and is_native())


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
