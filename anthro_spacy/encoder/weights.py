"""A lossless file format for weights, a quarter the size once they are rounded to integers."""

from collections.abc import Mapping

import torch
from torch import Tensor

SCALE = ".int8_scale"
# With seven bits, the sum of two products cannot overflow AVX2's 16-bit accumulator, so every
# CPU computes the same integers. Format 1 used all eight.
STEPS = 63
_STORED_STEPS = (STEPS, 127)


def _quantize(matrix: Tensor, steps: int) -> tuple[Tensor, Tensor]:
    # A scale that fits float16 multiplies exactly, so rounding twice changes nothing.
    scale = (matrix.abs().amax(dim=1, keepdim=True) / steps).half().float().clamp(min=2**-24)
    return (matrix / scale).round().clamp(-steps, steps).to(torch.int8), scale


def round_to_int8(module: torch.nn.Module) -> None:
    """Move every matrix onto its integer grid."""
    for weights in module.parameters():
        if weights.dim() == 2:
            integers, scale = _quantize(weights.data, STEPS)
            weights.data = integers * scale


def pack(state: Mapping[str, Tensor]) -> dict[str, Tensor]:
    """Each matrix that lies on an integer grid becomes its integers and their scales."""
    packed = {}
    for name, weights in state.items():
        packed[name] = weights = weights.detach().cpu().contiguous()
        for steps in _STORED_STEPS if weights.dim() == 2 and weights.is_floating_point() else ():
            integers, scale = _quantize(weights, steps)
            if torch.equal(integers * scale, weights):
                packed[name], packed[name + SCALE] = integers, scale
                break
    return packed


def unpack(packed: Mapping[str, Tensor]) -> dict[str, Tensor]:
    return {
        name: weights * packed[name + SCALE] if name + SCALE in packed else weights.clone()
        for name, weights in packed.items()
        if not name.endswith(SCALE)
    }


def under(prefix: str, state: Mapping[str, Tensor]) -> dict[str, Tensor]:
    """The weights of one part, by their names within it."""
    return {name.removeprefix(prefix): w for name, w in state.items() if name.startswith(prefix)}
