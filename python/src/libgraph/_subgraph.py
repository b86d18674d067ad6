"""Induced subgraphs, which keep the values of their edges exactly."""

import dataclasses

import numpy as np

from . import _core
from ._arguments import direction_of, warn_caller
from ._arrays import Array, CsrArrays, NumPy, family_of, to_numpy
from ._core import Direction, Weighting
from ._devices import Device
from ._distance_mark import holds_distances, mark_distances
from ._edge_list import matrix_edges
from ._file_entries import FileEntries, losses_of, mark_losses
from ._files import fetch_table, names_of, with_entries
from ._inputs import graph_input
from ._job import Job, lend, start, start_on_host
from ._keys import Keys, as_names
from ._network import (
    Analysis,
    Network,
    analyse,
    canonical_pattern,
    square_matrix,
)
from ._paths import rows_around
from ._table import Table, keys_of, matrix_of
from ._vertices import Vertex, Vertices, ids_of, rows_of

# The bits of the normal, positive float32 numbers.
FIRST_TAG, TAG_COUNT = 0x0080_0000, 0x7F00_0000


@dataclasses.dataclass(frozen=True, eq=False)
class Subgraph:
    """Some vertices, and the edges among them.

    graph: a `Network` of a network, and a `Table` of a table or of another library's graph, with
        its ids. Otherwise it is a CSR, whose values are float64 unless they were float32.
    vertices: the row that each vertex had in the whole graph, in ascending order, or its name.
    """

    graph: Array
    vertices: Array


def make_tags(count: int) -> _core.View:
    """The library's CSR holds only float32. So wider values stay behind, and each entry carries a
    float32 whose bits give its position."""
    if count > TAG_COUNT:
        raise ValueError(f"graph has over {TAG_COUNT:,} entries; give a sorted CSR of float32")
    return lend("graph", np.arange(FIRST_TAG, FIRST_TAG + count, dtype=np.int32).view(np.float32))


def tag_pattern(job: Job, pattern: _core.Csr) -> _core.Csr:
    arrays = pattern.offsets, pattern.indices, make_tags(pattern.indices.rows)
    return _core.wrap_csr(job.context, pattern.rows, pattern.cols, *arrays, False)


def tagged_values(job: Job, tagged: _core.Csr, values: _core.View) -> Array:
    """The values whose tags the CSR holds, in float64 unless they are float32."""
    tags = Job(job.context, NumPy()).fetch(tagged.values, (tagged.indices.rows,), "float32")
    positions = job.family.from_numpy(tags.view(np.int32).astype(np.int64) - FIRST_TAG)
    dtype = "float32" if values.type == "float32" else "float64"
    return job.fetch(values, (values.rows,), dtype)[positions]


def tag_entries(job: Job, matrix: Array) -> tuple[_core.Csr, _core.View]:
    rows, cols, values = (lend("graph", it) for it in family_of(matrix).entries(matrix))
    size = matrix.shape[0]
    tagged = _core.csr_from_coo(job.context, size, size, rows, cols, make_tags(values.rows))
    if tagged.indices.rows < values.rows:
        raise ValueError(
            "graph repeats an entry, which could add up or be the shortest; sum its duplicates, or "
            "give a Network with the weighting that you mean"
        )
    return tagged, values


def of_matrix(job: Job, graph: Array, rows: _core.View) -> Array:
    matrix = square_matrix(job, graph)
    canonical = canonical_pattern(job, matrix)
    if canonical and lend("graph", canonical[1]).type == "float32":
        return job.fetch_csr(_core.csr_subgraph(job.context, job.csr("graph", graph), rows))
    if canonical:
        tagged, values = tag_pattern(job, canonical[0]), lend("graph", canonical[1])
    else:
        tagged, values = tag_entries(job, matrix)
    part = _core.csr_subgraph(job.context, tagged, rows)
    offsets, indices, _ = job.fetch_csr_arrays(part)
    arrays = CsrArrays(offsets, indices, tagged_values(job, part, values))
    result = job.family.csr(arrays, (part.rows, part.cols))
    return mark_distances(result) if holds_distances(graph) else result


def of_network(call: Analysis, whole: Network, rows: Array) -> Network:
    job, network, pattern = call.job, call.network, call.pattern()
    has_weights = network.weights.rows > 0
    source = tag_pattern(job, pattern) if has_weights else pattern
    part = _core.csr_subgraph(job.context, source, lend("vertices", rows))
    weights = lend("graph", tagged_values(job, part, network.weights)) if has_weights else None
    direction = Direction.directed if network.is_directed else Direction.as_listed
    made = _core.network_from_csr(job.context, part, weights, direction, network.weighting)
    kept = None if whole.ids is None else Keys(whole.ids).select(np.unique(to_numpy(rows)))
    ids = kept if isinstance(whole._ids, Keys) else names_of(job, "rows", kept)
    return Network.__new__(Network)._hold(job, whole._device, made, ids)


def of_file(
    job: Job, graph: Table, entries: FileEntries, rows: _core.View, directed: bool | None
) -> Table:
    whole, lost_lengths = entries.load(job.context, graph.matrix)
    part = _core.table_subgraph(job.context, whole, rows, direction_of(directed))
    warn_caller(*part.warnings)
    merge = None if entries.merge is None else part.merge_rule
    csr = None if merge is None else _core.table_to_graph(job.context, part, merge)
    kept = FileEntries(part, merge, lost_lengths=lost_lengths)
    return with_entries(fetch_table(job, part, csr), kept)


def find_near(
    graph: Array | Network, center: Vertex, hops: int, follows: bool, device: Device | str
) -> Array:
    """Unless it `follows` the edges, it takes each of them both ways."""
    with analyse(graph, device, None if isinstance(graph, Network) else follows) as call:
        if call.network.is_directed and not follows:
            options = None, Direction.undirected, Weighting.none
            both_ways = _core.network_from_csr(call.job.context, call.pattern(), *options)
            return rows_around(dataclasses.replace(call, network=both_ways), "around", center, hops)
        return rows_around(call, "around", center, hops)


def distinct(job: Job, rows: Array) -> Array:
    return job.family.from_numpy(np.unique(to_numpy(rows)).astype(np.int32))


def subgraph(
    graph: Array | Network,
    vertices: Vertices | None = None,
    *,
    around: Vertex | None = None,
    hops: int | None = None,
    directed: bool | None = None,
    device: Device | str = "auto",
) -> Subgraph:
    """Some vertices of a graph, and the edges among them with their values.

    vertices: row numbers, or as strings the graph's ids, in any order.
    around, hops: in place of `vertices`, one vertex and those within `hops` edges of it.
    directed: True makes hops follow the edges, which they otherwise take in either direction. For a
        file's table, True or False also says what the subgraph's direction is.
    """
    if (vertices is None) == (around is None) or (around is None) != (hops is None):
        raise TypeError("give either vertices, or around and hops")
    follows = direction_of(directed) is Direction.directed
    graph, rows = graph_input(graph, None), None
    if around is not None and hops is not None:
        rows = find_near(graph, around, hops, follows, device)
    if isinstance(graph, Network):
        with analyse(graph, device, None) as call:
            rows = rows_of(call.job, "vertices", call.ids, vertices) if rows is None else rows
            return Subgraph(
                of_network(call, graph, rows), as_names(call.ids, distinct(call.job, rows))
            )
    entries = graph._entries if isinstance(graph, Table) else None
    with start_on_host(graph, vertices) if entries else start(device, graph, vertices) as job:
        rows = rows_of(job, "vertices", ids_of(job, graph), vertices) if rows is None else rows
        if entries:
            part = of_file(job, graph, entries, lend("vertices", rows), directed)
        else:
            part = of_matrix(job, graph, lend("vertices", rows))
            mark_losses(part, *losses_of(matrix_of(graph)))
        kept = distinct(job, rows)
    if isinstance(graph, Table) and (entries or graph.own_ids is not None):
        origin = graph._origin.select(kept)
        origin = origin if directed is None else dataclasses.replace(origin, directed=directed)
        if not entries:
            edges = matrix_edges("graph", part, origin.keys, distances=holds_distances(part))
            part = edges.table(undirected=False)
        part = dataclasses.replace(part, _origin=origin)
    return Subgraph(part, as_names(keys_of(graph), kept))
