"""Seeded random graphs and points, the same as those of `graphtool generate`."""

from . import _core
from ._arguments import real, whole
from ._files import fetch_table
from ._job import start_on_host
from ._table import Table


def generate_rmat(scale: int = 14, edge_factor: int = 16, *, seed: int = 0) -> Table:
    """Graph500's R-MAT graph, with 2**scale vertices and `edge_factor` edges drawn for each.

    The graph is undirected. Self-loops and repeated edges are dropped, so somewhat fewer remain.
    """
    sizes = whole("scale", scale, bits=31), whole("edge_factor", edge_factor)
    with start_on_host() as job:
        table = _core.generate_rmat(job.context, *sizes, whole("seed", seed, bits=64))
        return fetch_table(job, table)


def generate_planted(
    vertices: int = 10_000,
    communities: int = 10,
    *,
    degree: float = 20,
    mixing: float = 0.2,
    seed: int = 0,
) -> Table:
    """An undirected graph with planted communities. Vertex v has the label v % `communities`.

    degree: the mean degree, before self-loops and repeated edges are dropped.
    mixing: the probability that an edge joins two communities.
    """
    sizes = whole("vertices", vertices), whole("communities", communities)
    edges = real("degree", degree), real("mixing", mixing)
    with start_on_host() as job:
        table = _core.generate_planted(job.context, *sizes, *edges, whole("seed", seed, bits=64))
        return fetch_table(job, table)


def generate_points(
    rows: int = 10_000, cols: int = 32, clusters: int = 10, *, spread: float = 0.5, seed: int = 0
) -> Table:
    """Float32 points around standard normal centres. Row r has the label r % `clusters`.

    spread: a cluster's standard deviation in each column.
    """
    sizes = whole("rows", rows), whole("cols", cols), whole("clusters", clusters)
    with start_on_host() as job:
        table = _core.generate_points(
            job.context, *sizes, real("spread", spread), whole("seed", seed, bits=64)
        )
        return fetch_table(job, table)
