"""Breadth-first search, shortest paths, and the vertices around one."""

import dataclasses
from typing import Any

from . import _core
from ._arguments import whole
from ._arrays import Array
from ._core import Weighting
from ._devices import Device
from ._job import Job, lend, start_on_host
from ._keys import Keys, as_names, by_name
from ._network import Analysis, Network, analyse
from ._vertices import Ids, Vertex, row_of


def first_of(job: Job, vector: Array, count: int) -> Array:
    """A copy, so that a short result does not keep a long vector alive."""
    return job.fetch_vector(lend("the result", vector[:count]))


@dataclasses.dataclass(frozen=True, eq=False)
class PathTree:
    """The shortest paths from one vertex.

    source: its row, or its name if the results are under names.
    parents: an int32 for each vertex: the least of those that come just before it on the shortest
        paths with the fewest edges. It is -1 for the source, and for a vertex that is not reached.
    reached: the number of vertices that have a path, with the source.
    """

    source: Any
    parents: Array
    reached: int
    _ids: Ids = dataclasses.field(repr=False)

    def path_to(self, target: Vertex) -> Array:
        """The vertices on the path, from the source to `target`, or none if there is no path."""
        with start_on_host(self.parents) as job:
            parents = lend("parents", self.parents)
            source = self._ids.rows[self.source] if isinstance(self._ids, Keys) else self.source
            ends = source, row_of(job, "target", self._ids, target)
            vertices, view = job.new((parents.rows,), "int32")
            count = _core.trace_path(job.context, parents, *ends, view)
            return as_names(self._ids, first_of(job, vertices, count))


@dataclasses.dataclass(frozen=True, eq=False)
class Hops(PathTree):
    """A `PathTree` with each vertex's number of edges from the source, as an int32, or -1."""

    hops: Array


@dataclasses.dataclass(frozen=True, eq=False)
class Paths(PathTree):
    """A `PathTree` with each vertex's float64 distance from the source, or infinity."""

    distances: Array


def path_tree(
    call: Analysis, row: int, parents: Array, reached: int
) -> tuple[Any, Array, int, Ids]:
    source = call.ids.names[row] if isinstance(call.ids, Keys) else row
    return source, by_name(call.ids, parents, holds_vertices=True), reached, call.ids


def lengths_if(weighted: bool) -> Weighting:
    return Weighting.lengths if weighted else Weighting.none


def breadth_first(
    graph: Array | Network,
    source: Vertex,
    *,
    directed: bool | None = None,
    device: Device | str = "auto",
) -> Hops:
    """The paths with the fewest edges from `source` to each vertex, whatever the weights.

    source: a row number, or as a string one of the graph's ids. Where the vertices have names of
        their own, as in NetworkX, it is one of those.
    directed: as for `Network`.
    """
    with analyse(graph, device, directed) as call:
        row = row_of(call.job, "source", call.ids, source)
        (hops, hops_view), (parents, parents_view) = call.new("int32"), call.new("int32")
        reached = _core.breadth_first(call.job.context, call.network, row, hops_view, parents_view)
        return Hops(*path_tree(call, row, parents, reached), by_name(call.ids, hops))


def shortest_paths(
    graph: Array | Network,
    source: Vertex,
    *,
    directed: bool | None = None,
    weighted: bool = True,
    device: Device | str = "auto",
) -> Paths:
    """The shortest paths from `source` to each vertex. Weights are lengths, summed in float64.

    A 0 that a sparse matrix stores is an edge, and of repeated entries the shortest counts. In a
    dense matrix, 0 is no edge.

    weighted: False gives each edge the length 1.
    The other arguments are those of `breadth_first`.
    """
    with analyse(graph, device, directed, lengths_if(weighted)) as call:
        row = row_of(call.job, "source", call.ids, source)
        (distances, view), (parents, parents_view) = call.new("float64"), call.new("int32")
        reached = _core.shortest_paths(call.job.context, call.network, row, view, parents_view)
        return Paths(*path_tree(call, row, parents, reached), by_name(call.ids, distances))


def rows_around(call: Analysis, name: str, center: Vertex, hops: int) -> Array:
    reach = row_of(call.job, name, call.ids, center), whole("hops", hops)
    vertices, view = call.new("int32")
    count = _core.neighborhood(call.job.context, call.network, *reach, view)
    return first_of(call.job, vertices, count)


def neighborhood(
    graph: Array | Network,
    center: Vertex,
    hops: int = 1,
    *,
    directed: bool | None = None,
    device: Device | str = "auto",
) -> Array:
    """The vertices within `hops` edges of `center`, in the graph's order."""
    with analyse(graph, device, directed) as call:
        return as_names(call.ids, rows_around(call, "center", center, hops))
