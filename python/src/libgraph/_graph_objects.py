"""Lists the edges and the attributes of a graph of NetworkX or igraph, neither of which is imported
here."""

import decimal
import itertools
import numbers
import operator
import sys
from collections.abc import Hashable, Iterator, Mapping
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import numpy.typing as npt

from ._arguments import warn_caller
from ._frame_columns import NamedColumn

GraphObject: TypeAlias = Any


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

    def attribute_names(self) -> list[Hashable]:
        return list(dict.fromkeys(itertools.chain.from_iterable(self.attributes)))

    def values(self, name: Hashable) -> Iterator[object]:
        return (edge[name] for edge in self.attributes if name in edge)


class IgraphEdges(NamedTuple):
    """The same for igraph, whose vertices may have no names, and whose `es` has the attributes."""

    nodes: list[Hashable] | None
    sources: npt.NDArray[np.int32]
    targets: npt.NDArray[np.int32]
    es: Any
    directed: bool

    def weights(self, name: Hashable) -> npt.NDArray[Any]:
        return as_weights(name, self.es[name])

    def attribute_names(self) -> list[Hashable]:
        return list(self.es.attribute_names())

    def values(self, name: Hashable) -> Iterator[object]:
        return (value for value in self.es[name] if value is not None)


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


def is_igraph(value: object) -> bool:
    igraph = sys.modules.get("igraph")
    return igraph is not None and isinstance(value, igraph.Graph)


def is_graph_object(value: object) -> bool:
    return is_networkx(value) or is_igraph(value)


def networkx_edges(graph: GraphObject) -> Edges:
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


def igraph_edges(graph: GraphObject) -> IgraphEdges:
    names = graph.vs["name"] if graph.is_named() else None
    if names is not None and len(set(names) - {None}) < len(names):
        warn_caller("some vertices lack a name or share one, so vertices go by their indices")
        names = None
    ends = itertools.chain.from_iterable(graph.get_edgelist())
    pairs = np.fromiter(ends, np.int32, 2 * graph.ecount())
    return IgraphEdges(names, pairs[::2], pairs[1::2], graph.es, graph.is_directed())


def vertex_attributes(graph: GraphObject, *, is_named: bool) -> list[NamedColumn]:
    """Lists with a value or None for each vertex. igraph's names are left out if they are ids."""
    if is_igraph(graph):
        names = [it for it in graph.vs.attribute_names() if it != "name" or not is_named]
        return [NamedColumn(name, graph.vs[name]) for name in names]
    rows = [attributes for _, attributes in graph.nodes(data=True)]
    keys = dict.fromkeys(itertools.chain.from_iterable(rows))
    return [NamedColumn(str(key), [row.get(key) for row in rows]) for key in keys]
