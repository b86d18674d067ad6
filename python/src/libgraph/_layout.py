"""Positions for a graph's vertices, by UMAP's method."""

from . import _core
from ._arguments import real, whole
from ._arrays import Array
from ._devices import Device
from ._inputs import graph_input
from ._job import lend, start, start_on_host
from ._keys import by_name
from ._merge import undirected
from ._table import keys_of


def layout_options(
    min_dist: float = 0.5, spread: float = 1.0, epochs: int | None = None, seed: int = 0
) -> _core.LayoutOptions:
    return _core.LayoutOptions(
        real("min_dist", min_dist),
        real("spread", spread),
        0 if epochs is None else whole("epochs", epochs, 1),
        whole("seed", seed, bits=64),
    )


def layout_dimensions(dimensions: int) -> int:
    if whole("dimensions", dimensions) not in (2, 3):
        raise ValueError(f"a layout has 2 or 3 dimensions, not {dimensions}")
    return int(dimensions)


def layout(
    graph: Array,
    dimensions: int = 2,
    *,
    min_dist: float = 0.5,
    spread: float = 1.0,
    epochs: int | None = None,
    seed: int = 0,
    merge: str = "max",
    device: Device | str = "auto",
) -> Array:
    """A row of 2 or 3 float32 coordinates for each vertex of a graph, which is taken as undirected.

    For rows of features, give their `neighbor_graph` of the kind "umap".

    min_dist: how close neighbours may lie, from 0 to `spread`. Less gives tighter clumps.
    spread: the scale of the distances between neighbours.
    epochs: by default 500 for up to 10,000 vertices, and otherwise 200.
    merge: as for `louvain`.
    """
    options = layout_options(min_dist, spread, epochs, seed)
    graph = graph_input(graph)
    with start(device, graph) as job:
        csr = undirected(job, graph, merge)
        positions, view = job.new((csr.rows, layout_dimensions(dimensions)), "float32")
        _core.layout(job.context, csr, options, view)
        return by_name(keys_of(graph), positions)


def place(positions: Array, neighbors: Array, distances: Array) -> Array:
    """Float32 positions for new points, in a layout that does not change.

    neighbors, distances: for each new point, its nearest rows of `positions` and how far they are,
        as `knn` finds them. The point goes to the geometric median of their positions, weighted by
        the inverse squares of the distances.
    """
    with start_on_host(neighbors, distances, positions) as job:
        layout_view, rows = lend("positions", positions, 2), lend("neighbors", neighbors, 2)
        placed, view = job.new((rows.rows, layout_view.cols), "float32")
        _core.place(job.context, layout_view, rows, lend("distances", distances, 2), view)
        return placed
