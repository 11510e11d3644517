"""Decision trees from scikit-learn as plain arrays, which load and run without it."""

from collections.abc import Mapping, Sequence
from typing import Any, TypedDict

import numpy
from numpy.typing import NDArray


class Forest(TypedDict):
    """All trees' nodes, depth first, so that a node's left child is the next node.

    `tests` indexes `names`, and is negative at a leaf. `values` holds the threshold of a test,
    or what a leaf adds to the log-odds.
    """

    names: list[str]
    roots: NDArray[numpy.int32]
    tests: NDArray[numpy.int16]
    values: NDArray[numpy.float32]
    right: NDArray[numpy.int32]


def as_table(turns: Sequence[Mapping[str, float]], names: Sequence[str]) -> NDArray[numpy.float32]:
    rows = [[turn.get(name, 0.0) for name in names] for turn in turns]
    return numpy.array(rows, "float32").reshape(len(turns), len(names))


def from_sklearn(classifier: Any, names: list[str], reach: float) -> Forest:
    """The trees will add `reach` when all vote yes, and take it away when all vote no."""
    trees = [estimator.tree_ for estimator in classifier.estimators_]
    roots = numpy.cumsum([0, *(tree.node_count for tree in trees[:-1])])
    tests = numpy.concatenate([tree.feature for tree in trees])
    thresholds = numpy.concatenate([tree.threshold for tree in trees])
    votes = numpy.concatenate([2 * tree.value[:, 0, 1] - 1 for tree in trees])
    right = [tree.children_right + root for tree, root in zip(trees, roots, strict=True)]
    return Forest(
        names=names,
        roots=roots.astype("int32"),
        tests=tests.astype("int16"),
        values=numpy.where(tests < 0, votes * reach / len(trees), thresholds).astype("float32"),
        right=numpy.concatenate(right).astype("int32"),
    )


def forest_log_odds(forest: Forest, turns: Sequence[Mapping[str, float]]) -> NDArray[numpy.float64]:
    """Walk every turn down every tree at once."""
    table = as_table(turns, forest["names"])
    rows = numpy.arange(len(turns))[:, None]
    nodes = numpy.tile(forest["roots"], (len(turns), 1))
    while True:
        tests, values = forest["tests"][nodes], forest["values"][nodes]
        if (tests < 0).all():
            return values.sum(axis=1, dtype="float64")
        children = numpy.where(table[rows, tests] <= values, nodes + 1, forest["right"][nodes])
        nodes = numpy.where(tests < 0, nodes, children)
