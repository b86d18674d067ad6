"""Who leads each community, and who joins one community to another."""

import dataclasses
from typing import Any, TypeAlias

import numpy as np
import numpy.typing as npt

from . import _core
from ._arguments import FilePath, file_name, whole
from ._arrays import Array, NumPy
from ._devices import Device
from ._files import Names, names_of, own_names
from ._inputs import graph_input, named_rows
from ._job import Job, lend, start, start_on_host
from ._keys import as_names, by_name
from ._labels import AnyLabels, label_names, number_labels
from ._merge import undirected
from ._outputs import grouped
from ._table import keys_of
from ._vertex_order import in_vertex_order

Vector: TypeAlias = npt.NDArray[Any]


@dataclasses.dataclass(frozen=True, eq=False)
class Members:
    """NumPy vectors with an element for each vertex, and the distinct labels in ascending order.

    degrees, inside_degrees: the weight of all its edges, and of those inside its community. A
        self-loop counts twice.
    pageranks: its PageRank in the whole undirected graph.
    participations: Guimera and Amaral's coefficient, which is 0 if its edges reach one community.
    ranks: from 1, by inside degree, then by PageRank, and then by row; 0 if it has no label.
    """

    degrees: Array
    inside_degrees: Array
    pageranks: Array
    participations: Array
    ranks: Array
    communities: Vector
    _offsets: Vector = dataclasses.field(repr=False)
    _ranked: Array = dataclasses.field(repr=False)
    _found: _core.Members = dataclasses.field(repr=False)
    _rows: _core.Table | None = dataclasses.field(repr=False)

    def of(self, community: object) -> Array:
        """The vertices of the community that has this label, in the order of their ranks."""
        matches = np.flatnonzero(self.communities == community)
        if len(matches) == 0:
            raise ValueError(f"no vertex has the label {community!r}")
        return self._ranked[self._offsets[matches[0]] : self._offsets[matches[0] + 1]]


@dataclasses.dataclass(frozen=True, eq=False)
class Bridges:
    """NumPy arrays of the bridges between communities, heaviest first, and of their carriers.

    pairs, weights: each bridge's two labels, the lower first, and the weight of all its edges.
    carriers: the vertices that carry most of each bridge, side after side and largest share first.
    bridges, sides: for each carrier, its bridge, and the column of `pairs` that is its community.
    shares: for each carrier, the part of its bridge's weight that its own edges have.
    communities: the distinct labels, in ascending order.
    """

    pairs: Vector
    weights: Vector
    carriers: Array
    bridges: Vector
    sides: Vector
    shares: Vector
    communities: Vector
    _found: _core.Bridges = dataclasses.field(repr=False)
    _rows: _core.Table | None = dataclasses.field(repr=False)


def members(
    graph: Array, labels: AnyLabels, *, merge: str = "max", device: Device | str = "auto"
) -> Members:
    """Measures each vertex's place in its community, in the undirected graph.

    labels: a number or a string for each vertex, or a result that has them, as from `leiden` or
        `read_labels`. One that is negative, NaN, None or "" means no community, and then the
        vertex's edges count only towards degrees, PageRank and its own participation.
    merge: as for `louvain`.
    """
    graph = graph_input(graph)
    keys = keys_of(graph)
    communities, numbers = number_labels(in_vertex_order(labels, graph))
    with start(device, graph) as job:
        csr = undirected(job, graph, merge)
        found = _core.members(job.context, csr, lend("labels", numbers), len(communities))
        fetch = Job(job.context, NumPy()).fetch_vector
        return Members(
            degrees=by_name(keys, fetch(found.degrees)),
            inside_degrees=by_name(keys, fetch(found.inside_degrees)),
            pageranks=by_name(keys, fetch(found.pageranks)),
            participations=by_name(keys, fetch(found.participations)),
            ranks=by_name(keys, fetch(found.ranks)),
            communities=communities,
            _offsets=fetch(found.offsets),
            _ranked=as_names(keys, fetch(found.vertices)),
            _found=found,
            _rows=own_names(job, graph)[0],
        )


def bridges(
    graph: Array,
    labels: AnyLabels,
    *,
    top: int | None = None,
    carriers: int = 3,
    merge: str = "max",
    device: Device | str = "auto",
) -> Bridges:
    """Finds the weight between each pair of communities, and the vertices that carry most of it.

    top: keeps only this many of the heaviest bridges.
    carriers: keeps at most this many vertices on each side of a bridge.
    labels, merge: as for `members`.
    """
    limits = 0 if top is None else whole("top", top, 1), whole("carriers", carriers, 1)
    graph = graph_input(graph)
    keys = keys_of(graph)
    communities, numbers = number_labels(in_vertex_order(labels, graph))
    with start(device, graph) as job:
        csr = undirected(job, graph, merge)
        found = _core.bridges(job.context, csr, lend("labels", numbers), len(communities), *limits)
        fetch = Job(job.context, NumPy()).fetch_vector
        counts = np.diff(fetch(found.offsets))
        sides = np.repeat(np.arange(len(counts)), counts)
        return Bridges(
            pairs=communities[fetch(found.communities)].reshape(-1, 2),
            weights=fetch(found.weights),
            carriers=as_names(keys, fetch(found.carriers)),
            bridges=sides // 2,
            sides=(sides % 2).astype(np.int8),
            shares=fetch(found.shares),
            communities=communities,
            _found=found,
            _rows=own_names(job, graph)[0],
        )


def table_names(
    job: Job, found: Members | Bridges, rows: Names | None
) -> tuple[_core.Table | None, _core.Table | None]:
    """What a written table calls the vertices, and the communities."""
    vertices = found._rows if rows is None else names_of(job, "rows", named_rows(rows))
    return vertices, names_of(job, "communities", label_names(found.communities))


def write_members(
    path: FilePath, found: Members, *, rows: Names | None = None, top: int | None = None
) -> None:
    """Writes the table of `graphtool members`, as CSV if the name says so and else as TSV.

    rows: the table that has the vertices' ids and names, or an id for each. The default is those
        of the graph if it was a table, and otherwise the numbers from 0.
    top: writes only this many leading members of each community, by community and rank.
    """
    if not isinstance(found, Members):
        raise TypeError("found is not a result of members; give one")
    count = 0 if top is None else whole("top", top, 1)
    with start_on_host() as job, grouped(job.context):
        names = table_names(job, found, rows)
        _core.write_members(job.context, file_name(path), found._found, *names, count)


def write_bridges(path: FilePath, found: Bridges, *, rows: Names | None = None) -> None:
    """Writes a row for each carrier, as `--bridges` does. `rows` is as for `write_members`."""
    if not isinstance(found, Bridges):
        raise TypeError("found is not a result of bridges; give one")
    with start_on_host() as job, grouped(job.context):
        names = table_names(job, found, rows)
        _core.write_bridges(job.context, file_name(path), found._found, *names, 0)
