"""Lists the edges of a NetworkX graph. NetworkX is not imported here."""

import decimal
import itertools
import numbers
import operator
import sys
from collections.abc import Hashable, Mapping
from typing import Any, NamedTuple

import numpy as np
import numpy.typing as npt


class Edges(NamedTuple):
    """A graph's edges, between positions in `nodes`. Each parallel edge is listed. An undirected
    edge is listed once, with the earlier node as its source.

    attributes: each edge's own dictionary, which is not a copy.
    """

    nodes: list[Hashable]
    sources: npt.NDArray[np.int32]
    targets: npt.NDArray[np.int32]
    attributes: list[Mapping[Any, Any]]
    directed: bool

    def weights(self, name: Hashable, default: object = 1) -> npt.NDArray[Any]:
        """An attribute as integers or floats, with `default` for an edge that lacks it."""
        values = list(map(operator.methodcaller("get", name, default), self.attributes))
        return as_weights(name, values)


def as_weights(name: Hashable, values: list[Any]) -> npt.NDArray[Any]:
    for kind in set(map(type, values)):
        if not issubclass(kind, numbers.Real | decimal.Decimal | np.bool_):
            wrong = next(value for value in values if type(value) is kind)
            raise TypeError(f"an edge's {name!r} is {wrong!r}; give each edge a number")
    weights = np.array(values)
    return weights if weights.dtype.kind in "iuf" else weights.astype(np.float64)


def is_networkx(value: object) -> bool:
    networkx = sys.modules.get("networkx")
    return networkx is not None and isinstance(value, networkx.Graph)


def networkx_edges(graph: Any) -> Edges:
    """The edges of any kind of NetworkX graph or view, with its nodes in their own order."""
    flatten, values_of = itertools.chain.from_iterable, operator.methodcaller("values")
    nodes = list(graph)
    rows = dict(zip(nodes, itertools.count()))
    neighbors = list(map(dict(graph.adjacency()).__getitem__, nodes))
    degrees = np.fromiter(map(len, neighbors), np.int64, len(nodes))
    sources = np.repeat(np.arange(len(nodes), dtype=np.int32), degrees)
    targets = np.fromiter(map(rows.__getitem__, flatten(neighbors)), np.int32, len(sources))
    attributes = list(flatten(map(values_of, neighbors)))
    if not graph.is_directed():
        once = sources <= targets
        sources, targets = sources[once], targets[once]
        attributes = list(itertools.compress(attributes, once.tolist()))
    if graph.is_multigraph():
        repeats = np.fromiter(map(len, attributes), np.int64, len(attributes))
        sources, targets = np.repeat(sources, repeats), np.repeat(targets, repeats)
        attributes = list(flatten(map(values_of, attributes)))
    return Edges(nodes, sources, targets, attributes, graph.is_directed())
