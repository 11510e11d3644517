"""A lossless file format for weights, a quarter the size once they are rounded to int8."""

import torch
from safetensors.torch import load, save
from torch import Tensor

_SCALE = ".int8_scale"


def _quantize(matrix: Tensor) -> tuple[Tensor, Tensor]:
    # A scale that fits float16 multiplies exactly, so rounding twice changes nothing.
    scale = (matrix.abs().amax(dim=1, keepdim=True) / 127).half().float().clamp(min=2**-24)
    return (matrix / scale).round().clamp(-127, 127).to(torch.int8), scale


def round_to_int8(module: torch.nn.Module) -> None:
    """Move every matrix onto its int8 grid. Computation stays in float32."""
    for weights in module.parameters():
        if weights.dim() == 2:
            steps, scale = _quantize(weights.data)
            weights.data = steps * scale


def dump_weights(state: dict[str, Tensor]) -> bytes:
    stored = {}
    for name, weights in state.items():
        stored[name] = weights = weights.detach().cpu().contiguous()
        if weights.dim() == 2 and weights.is_floating_point():
            steps, scale = _quantize(weights)
            if torch.equal(steps * scale, weights):
                stored[name], stored[name + _SCALE] = steps, scale
    return save(stored)


def load_weights(data: bytes) -> dict[str, Tensor]:
    stored = load(data)
    return {
        name: weights * stored[name + _SCALE] if name + _SCALE in stored else weights.clone()
        for name, weights in stored.items()
        if not name.endswith(_SCALE)
    }
