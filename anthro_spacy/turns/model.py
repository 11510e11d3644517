"""The turn classifier: a logistic model on hashed evidence, plus the votes of decision trees."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy
from numpy.typing import NDArray
from spacy.strings import hash_string  # type: ignore[attr-defined]
from spacy.util import registry
from thinc.api import Model, NumpyOps

from ..errors import AnthroError
from .forest import forest_log_odds

Evidence = Mapping[str, float]
Floats = NDArray[numpy.float32]
TurnModel = Model[Sequence[Evidence], Floats]


class Entries(NamedTuple):
    """A sparse matrix with a row for each turn and a column for each weight."""

    values: Floats
    rows: NDArray[numpy.int64]
    columns: NDArray[numpy.int64]


def hash_evidence(turns: Sequence[Evidence], length: int) -> Entries:
    values = [value for turn in turns for value in turn.values()]
    columns = [hash_string(name) % length for turn in turns for name in turn]
    rows = numpy.repeat(numpy.arange(len(turns)), [len(turn) for turn in turns])
    return Entries(numpy.array(values, "float32"), rows, numpy.array(columns, "int64"))


@registry.architectures("anthro_spacy.TurnEnsemble.v1")
def build_turn_ensemble(length: int) -> TurnModel:
    """Gives each turn's probability. Its backward pass takes the gradient of the log-odds.

    Gradients move the weights alone. The trees are fitted by `training.humanness`, and a model
    that is initialized afresh has none.
    """
    if length < 1:
        raise AnthroError(f"The turn classifier's length is {length}. Use a positive number.")
    return Model(
        "turn_ensemble",
        _forward,
        init=_initialize,
        dims={"length": length},
        params={"W": None, "b": None},
        attrs={"forest": {}},
        # A few dozen look-ups a turn gain nothing from a GPU.
        ops=NumpyOps(),
    )


def _initialize(model: TurnModel, X: object = None, Y: object = None) -> None:
    model.set_param("W", model.ops.alloc1f(model.get_dim("length")))
    model.set_param("b", model.ops.alloc1f(1))
    model.attrs["forest"] = {}


def _forward(
    model: TurnModel, turns: Sequence[Evidence], is_train: bool
) -> tuple[Floats, Callable[[Floats], list]]:
    length = model.get_dim("length")
    values, rows, columns = hash_evidence(turns, length)
    weights, bias = numpy.asarray(model.get_param("W")), numpy.asarray(model.get_param("b"))
    log_odds = numpy.bincount(rows, values * weights[columns], len(turns)) + bias
    if forest := model.attrs["forest"]:
        log_odds += forest_log_odds(forest, turns)

    def backprop(d_log_odds: Floats) -> list:
        d_weights: Any = numpy.bincount(columns, values * d_log_odds[rows], length)
        model.inc_grad("W", model.ops.asarray1f(d_weights.astype("float32")))
        model.inc_grad("b", model.ops.asarray1f([float(d_log_odds.sum())]))
        return []

    return (0.5 + 0.5 * numpy.tanh(log_odds / 2)).astype("float32"), backprop
