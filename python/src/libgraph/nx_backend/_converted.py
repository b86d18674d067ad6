"""The graph that NetworkX caches for us. Each form of it is made on first use, and then kept."""

import dataclasses
import functools
import itertools
import math
import numbers
import re
from collections.abc import Hashable, Iterable
from typing import Any, TypeAlias

import networkx as nx
import numpy as np
import numpy.typing as npt

from .. import _core
from .._devices import Device
from .._graph_objects import Edges, networkx_edges
from .._job import Job, lend
from .._network import Network

Node: TypeAlias = Hashable
Vector: TypeAlias = npt.NDArray[Any]
NxGraph: TypeAlias = Any

# Within this range a weight is a normal float32, and no sum of weights overflows.
LEAST_WEIGHT, GREATEST_WEIGHT = 1e-30, 1e30
# The types that NetworkX adds up as the library does, while whole sums stay below 2**53.
WEIGHT_TYPES = {int, float, bool, np.int64, np.float64}
# A subclass that overrides one of these may have other edges than those that it stores.
STRUCTURE = {
    *("__contains__", "__getitem__", "__iter__", "__len__", "adj", "adjacency", "degree"),
    *("edges", "neighbors", "pred", "predecessors", "succ", "successors"),
}
# Earlier releases answer some calls differently.
IS_SUPPORTED = [int(part) for part in re.findall(r"\d+", nx.__version__)[:2]] >= [3, 6]


def decline_if(condition: object, reason: str) -> None:
    if condition:
        raise NotImplementedError(f"libgraph declines {reason}")


def number(name: str, value: object, least: float = -math.inf, most: float = math.inf) -> float:
    """A numeric argument. NetworkX decides what any other value means."""
    if isinstance(value, numbers.Real) and least <= float(value) <= most:
        return float(value)
    raise NotImplementedError(f"libgraph declines {name}={value!r}")


def chosen_device() -> Device | str:
    device: Device | str = nx.config.backends.libgraph.device
    return device


@dataclasses.dataclass(frozen=True)
class Weights:
    """An attribute of each edge, as float64 `values` and as the graph's own `objects`."""

    values: Vector
    objects: list[Any]
    types: set[type]

    @functools.cached_property
    def may_round(self) -> bool:
        """Whether float64 could round a sum that Python's integers keep exact."""
        return not self.types <= {float, np.float64} and bool(self.values.sum() >= 2**53)


def read_weights(edges: Edges, name: Hashable) -> Weights:
    objects = [attributes.get(name, 1) for attributes in edges.attributes]
    types = set(map(type, objects))
    others = sorted(kind.__name__ for kind in types - WEIGHT_TYPES)
    decline_if(others, f"weights of the type {' or '.join(others)}")
    try:
        values = np.array(objects, np.float64)
    except OverflowError:
        values = np.array([math.inf])
    in_range = (values == 0) | ((values >= LEAST_WEIGHT) & (values <= GREATEST_WEIGHT))
    decline_if(not in_range.all(), "weights that are negative, NaN, or outside 1e-30 to 1e30")
    return Weights(values, objects, types)


class Converted:
    """A NetworkX graph for the library. A node's row is its position in the graph."""

    __networkx_backend__ = "libgraph"

    def __init__(self, graph: NxGraph) -> None:
        self.graph = graph
        self.directed: bool = graph.is_directed()
        self._count = len(graph)
        self._weights: dict[Hashable, Weights] = {}
        self._networks: dict[Hashable, Network] = {}
        self._matrices: dict[Hashable, _core.Csr] = {}

    def __len__(self) -> int:
        return self._count

    def __reduce__(self) -> tuple[type, tuple[()]]:
        """Pickling a NetworkX graph pickles its cache. Ours becomes None, which is a miss."""
        return type(None), ()

    @functools.cached_property
    def edges(self) -> Edges:
        """Each node's edges, in the order in which NetworkX follows them. An undirected edge is
        listed from both ends."""
        return networkx_edges(self.graph if self.directed else self.graph.to_directed(as_view=True))

    @property
    def has_been_read(self) -> bool:
        return "edges" in vars(self)

    @functools.cached_property
    def degrees(self) -> Vector:
        """How many of `edges` leave each row."""
        return np.bincount(self.edges.sources, minlength=len(self))

    @functools.cached_property
    def rows(self) -> dict[Node, int]:
        return dict(zip(self.edges.nodes, itertools.count()))

    @functools.cached_property
    def _nodes(self) -> Vector:
        return np.fromiter(self.edges.nodes, object, len(self))

    @functools.cached_property
    def reverse(self) -> "Converted":
        return Converted(self.graph.reverse(copy=False)) if self.directed else self

    @functools.cached_property
    def undirected(self) -> "Converted":
        return Converted(self.graph.to_undirected())

    def row(self, node: Node, missing: Exception) -> int:
        """Raises `missing` for a node that is not in the graph."""
        try:
            return self.rows[node]
        except KeyError:
            raise missing from None
        except TypeError:
            raise NotImplementedError("libgraph declines a node that has no hash") from None

    def rows_of(self, nodes: Iterable[Node]) -> Vector:
        return np.fromiter(map(self.rows.__getitem__, nodes), np.int32)

    def nodes_at(self, rows: Vector) -> list[Node]:
        nodes: list[Node] = self._nodes[rows].tolist()
        return nodes

    def by_node(self, values: Vector) -> dict[Node, Any]:
        return dict(zip(self.edges.nodes, values.tolist(), strict=True))

    def groups(self, labels: Vector, order: Iterable[int] | None = None) -> list[set[Node]]:
        """The nodes of each label, in `order`, or else in the order of their first nodes."""
        rows = np.argsort(labels, kind="stable")
        bounds = np.concatenate([[0], np.cumsum(np.bincount(labels))])
        if order is None:
            order = np.argsort(rows[bounds[:-1]]).tolist()
        nodes, starts = self.nodes_at(rows), bounds.tolist()
        return [set(nodes[starts[label] : starts[label + 1]]) for label in order]

    def weights(self, name: Hashable) -> Weights:
        decline_if(callable(name), "a function as the weight")
        if name not in self._weights:
            self._weights[name] = read_weights(self.edges, name)
        return self._weights[name]

    def values(self, weight: Hashable) -> Vector:
        return np.ones(len(self.edges.sources)) if weight is None else self.weights(weight).values

    def network(self, weighting: str = "none", weight: Hashable = None) -> Network:
        """Without a `weight`, only the strengths of a multigraph's parallel edges matter."""
        if weight is None and not (weighting == "strengths" and self.graph.is_multigraph()):
            weighting = "none"
        key = chosen_device(), weighting, weight
        if key not in self._networks:
            self._networks[key] = Network.from_edges(
                self.edges.sources,
                self.edges.targets,
                None if weighting == "none" else self.values(weight),
                vertices=len(self),
                directed=self.directed,
                weighting=weighting,
                device=chosen_device(),
            )
        return self._networks[key]

    def matrix(self, job: Job, weight: Hashable = None) -> _core.Csr:
        """The adjacency matrix on the job's device, in float32, with parallel edges summed."""
        key = job.context.device, weight
        if key not in self._matrices:
            arrays = self.edges.sources, self.edges.targets, self.values(weight)
            views = (lend("G", array) for array in arrays)
            self._matrices[key] = _core.csr_from_coo(job.context, len(self), len(self), *views)
        return self._matrices[key]


def is_view(graph: NxGraph) -> bool:
    """A view changes with its graph, and NetworkX does not then clear the view's cache."""
    return hasattr(graph, "_graph")


def cached(graph: NxGraph) -> Converted | None:
    cache = getattr(graph, "__networkx_cache__", None)
    if not cache or not nx.config.cache_converted_graphs or is_view(graph):
        return None
    entries = list(cache.get("backends", {}).get("libgraph", {}).values())
    return next((entry for entry in entries if isinstance(entry, Converted)), None)


def convert_from_nx(graph: NxGraph, **_attributes: object) -> Converted:
    """NetworkX asks again for each set of attributes, and one `Converted` serves them all."""
    decline_if(not IS_SUPPORTED, "a NetworkX older than 3.6")
    decline_if(not isinstance(graph, nx.Graph), "what is not a NetworkX graph")
    for kind in type(graph).__mro__:
        if kind not in (nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph):
            decline_if(STRUCTURE & vars(kind).keys(), f"{kind.__name__}, which redefines its edges")
    found = cached(graph)
    return Converted(graph) if found is None else found


def convert_to_nx(result: object, *, name: str | None = None) -> object:
    return result.graph if isinstance(result, Converted) else result
