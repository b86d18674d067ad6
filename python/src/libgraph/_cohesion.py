"""Cores and triangles, which ignore direction, weights, self-loops and repeated edges."""

import dataclasses

from . import _core
from ._arrays import Array
from ._devices import Device
from ._keys import by_name
from ._network import Network, analyse, ignoring_direction


@dataclasses.dataclass(frozen=True, eq=False)
class Cores:
    """An int32 core number for each vertex, and the largest of them."""

    numbers: Array
    max_core: int


@dataclasses.dataclass(frozen=True, eq=False)
class Triangles:
    """Triangles, and the shares that follow from them.

    counts: an int64 for each vertex.
    clustering: a float64 for each vertex: the share of the pairs of its neighbours that are joined,
        or 0 if it has fewer than two.
    total: the number of triangles in the graph.
    transitivity: the share of the paths of two edges that are closed.
    mean_clustering: over all vertices.
    """

    counts: Array
    clustering: Array
    total: int
    transitivity: float
    mean_clustering: float


def cores(graph: Array | Network, *, device: Device | str = "auto") -> Cores:
    """For each vertex, the largest k for which it lies in a subgraph whose degrees are all at least
    k. Direction, weights and self-loops are ignored."""
    with analyse(graph, device, ignoring_direction(graph)) as call:
        numbers, view = call.new("int32")
        max_core = _core.cores(call.job.context, call.network, view)
        return Cores(by_name(call.ids, numbers), max_core)


def triangles(graph: Array | Network, *, device: Device | str = "auto") -> Triangles:
    """Counts the triangles at each vertex. Direction, weights and self-loops are ignored."""
    with analyse(graph, device, ignoring_direction(graph)) as call:
        (counts, counts_view), (clustering, view) = call.new("int64"), call.new("float64")
        totals = _core.triangles(call.job.context, call.network, counts_view, view)
        return Triangles(by_name(call.ids, counts), by_name(call.ids, clustering), *totals)
