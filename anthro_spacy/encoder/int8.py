"""The fast path: a BERT encoder's rounded weights, run in integers by ONNX Runtime."""

from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import torch
from torch import Tensor

from .weights import SCALE

_FUSED = "com.microsoft"


def can_run(config: Mapping[str, Any]) -> bool:
    return config["model_type"] == "bert" and config["hidden_act"] == "gelu"


class Int8Encoder:
    """Each row is run and scaled alone, so its states do not depend on its batch."""

    def __init__(self, config: Mapping[str, Any], packed: Mapping[str, Tensor]) -> None:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        # A pool of its own threads would not survive a fork.
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False
        self._session = onnxruntime.InferenceSession(
            _Graph(config, packed).to_bytes(),
            options,
            providers=["CPUExecutionProvider"],
            # The fused form is the slower one on a CPU.
            disabled_optimizers=["SkipLayerNormFusion"],
        )

    def __call__(self, rows: Sequence[Sequence[int]]) -> list[Tensor]:
        threads = min(torch.get_num_threads(), len(rows))
        if threads <= 1:
            return list(map(self._run, rows))
        with ThreadPoolExecutor(threads) as pool:
            return list(pool.map(self._run, rows))

    def _run(self, ids: Sequence[int]) -> Tensor:
        inputs = {"ids": np.array([ids]), "positions": np.arange(len(ids))[None]}
        return torch.from_numpy(self._session.run(None, inputs)[0][0])


class _Graph:
    """Built from the weights at each load, in less time than an exported file would save."""

    def __init__(self, config: Mapping[str, Any], packed: Mapping[str, Tensor]) -> None:
        import onnx

        self._onnx = onnx
        self._config = config
        self._weights = {name: tensor.numpy() for name, tensor in packed.items()}
        self._nodes: list[Any] = []
        self._constants: list[Any] = []

    def to_bytes(self) -> bytes:
        make, types = self._onnx.helper, self._onnx.TensorProto
        states = self._embeddings()
        for index in range(self._config["num_hidden_layers"]):
            states = self._layer(f"encoder.layer.{index}", states)
        inputs = [
            make.make_tensor_value_info(name, types.INT64, [1, "pieces"])
            for name in ("ids", "positions")
        ]
        output = make.make_tensor_value_info(states, types.FLOAT, None)
        graph = make.make_graph(self._nodes, "encoder", inputs, [output], self._constants)
        opsets = [make.make_opsetid("", 17), make.make_opsetid(_FUSED, 1)]
        return make.make_model(graph, opset_imports=opsets, ir_version=8).SerializeToString()

    def _embeddings(self) -> str:
        def rows(table: str, indices: str) -> str:
            name = f"embeddings.{table}_embeddings.weight"
            integers = self._add("Gather", self._weights[name], indices)
            floats = self._add("Cast", integers, to=self._onnx.TensorProto.FLOAT)
            return self._add(
                "Mul", floats, self._add("Gather", self._weights[name + SCALE], indices)
            )

        types = "embeddings.token_type_embeddings.weight"
        first_type = self._weights[types][0] * self._weights[types + SCALE][0]
        words = self._add("Add", rows("word", "ids"), first_type)
        return self._normalise("embeddings", words, rows("position", "positions"))

    def _layer(self, name: str, states: str) -> str:
        parts = [
            self._linear(f"{name}.attention.self.{x}", states) for x in ("query", "key", "value")
        ]
        heads = self._config["num_attention_heads"]
        mixed = self._add("MultiHeadAttention", *parts, domain=_FUSED, num_heads=heads)
        attended = self._linear(f"{name}.attention.output.dense", mixed)
        states = self._normalise(f"{name}.attention.output", attended, states)
        wide = self._add("Gelu", self._linear(f"{name}.intermediate.dense", states), domain=_FUSED)
        return self._normalise(f"{name}.output", self._linear(f"{name}.output.dense", wide), states)

    def _linear(self, name: str, states: str) -> str:
        integers = self._weights[f"{name}.weight"].T
        scales = self._weights[f"{name}.weight{SCALE}"].ravel()
        bias = self._weights[f"{name}.bias"]
        return self._add("DynamicQuantizeMatMul", states, integers, scales, "", bias, domain=_FUSED)

    def _normalise(self, name: str, states: str, skip: str) -> str:
        gain, bias = (self._weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        epsilon = self._config["layer_norm_eps"]
        summed = self._add("Add", states, skip)
        return self._add("LayerNormalization", summed, gain, bias, epsilon=epsilon)

    def _add(self, operator: str, *inputs: str | np.ndarray, **settings: Any) -> str:
        """Append a node, and return the name of its output."""
        names = [x if isinstance(x, str) else self._constant(x) for x in inputs]
        output = f"node{len(self._nodes)}"
        self._nodes.append(self._onnx.helper.make_node(operator, names, [output], **settings))
        return output

    def _constant(self, values: np.ndarray) -> str:
        name = f"constant{len(self._constants)}"
        self._constants.append(self._onnx.numpy_helper.from_array(values, name))
        return name
