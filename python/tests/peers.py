"""Compares the analytics with igraph and SciPy, on edges that libgraph had no part in preparing."""

import dataclasses

import igraph
import numpy as np
import scipy.sparse
import scipy.sparse.csgraph

import libgraph

from .kinds import Array, Host

TOLERANCE = 1e-6
EXACT_BETWEENNESS_VERTICES = 20_000


@dataclasses.dataclass(frozen=True)
class Edges:
    """As they are listed, with any repeats and self-loops. `weights` is None if there are none."""

    vertices: int
    sources: Host
    targets: Host
    weights: Host | None
    directed: bool

    def merged(self, rule: np.ufunc, directions: np.ufunc) -> Array:
        """A CSR in which `rule` has merged repeats, and `directions` an undirected edge's two."""
        keys = self.sources.astype(np.int64) * self.vertices + self.targets
        keys, values = merge(
            keys, np.ones(len(keys)) if self.weights is None else self.weights, rule
        )
        values = np.ones(len(keys)) if self.weights is None else values
        if not self.directed:
            back = keys % self.vertices * self.vertices + keys // self.vertices
            keys, values = merge(np.r_[keys, back], np.r_[values, values], directions)
        offsets = np.searchsorted(keys, np.arange(self.vertices + 1) * self.vertices)
        arrays = values, (keys % self.vertices).astype(np.int32), offsets.astype(np.int32)
        return scipy.sparse.csr_array(arrays, shape=(self.vertices,) * 2)


def merge(keys: Host, values: Host, rule: np.ufunc) -> tuple[Host, Host]:
    order = np.argsort(keys, kind="stable")
    distinct, starts = np.unique(keys[order], return_index=True)
    return distinct, rule.reduceat(values[order].astype(np.float64), starts)


def as_igraph(matrix: Array) -> Array:
    """A directed graph with an edge for each entry, so that a self-loop counts once."""
    coo = matrix.tocoo()
    return igraph.Graph(matrix.shape[0], np.column_stack(coo.coords), directed=True)


def relative_error(found: Host, expected: Host) -> float:
    return float((abs(found - expected) / np.where(expected > 0, expected, 1e-12)).max())


def pagerank_errors(graph: Array, edges: Edges, chosen: Host, options: Array) -> dict[str, float]:
    """The distances in the L1 norm."""
    strengths = edges.merged(np.add, np.maximum)
    strengths.eliminate_zeros()
    theirs, weights = as_igraph(strengths), strengths.data.tolist()
    plain = libgraph.pagerank(graph, **options).scores - theirs.pagerank(weights=weights)
    personal = libgraph.pagerank(graph, sources=named(graph, chosen), **options).scores
    personal -= theirs.personalized_pagerank(reset_vertices=chosen.tolist(), weights=weights)
    return {"pagerank": abs(plain).sum(), "personalised": abs(personal).sum()}


def named(graph: Array, rows: Host) -> list[Array]:
    return [graph.ids[row] for row in rows] if isinstance(graph, libgraph.Table) else rows.tolist()


def expected_parents(lengths: Array, distances: Host, source: int) -> Host:
    """The least vertex that comes just before each one on a shortest path of the fewest edges."""
    coo = lengths.tocoo()
    is_tight = np.isfinite(distances[coo.row]) & (
        distances[coo.row] + coo.data == distances[coo.col]
    )
    rows, cols = coo.row[is_tight], coo.col[is_tight]
    tight = scipy.sparse.csr_array((np.ones(len(rows)), (rows, cols)), shape=lengths.shape)
    hops = scipy.sparse.csgraph.dijkstra(tight, indices=source, unweighted=True)
    parents = np.full(len(distances), len(distances))
    is_next = hops[rows] + 1 == hops[cols]
    np.minimum.at(parents, cols[is_next], rows[is_next])
    return np.where(parents < len(distances), parents, -1)


def assert_paths_agree(graph: Array, lengths: Array, chosen: Host, options: Array) -> None:
    pattern = lengths.copy()
    pattern.data[:] = 1
    for row, source in zip(chosen.tolist(), named(graph, chosen), strict=True):
        distances = scipy.sparse.csgraph.dijkstra(lengths, indices=row)
        paths = libgraph.shortest_paths(graph, source, **options)
        assert paths.distances.tobytes() == distances.tobytes()
        assert np.array_equal(paths.parents, expected_parents(lengths, distances, row))
        assert paths.reached == np.isfinite(distances).sum()
        hops = scipy.sparse.csgraph.dijkstra(pattern, indices=row)
        search = libgraph.breadth_first(graph, source, **options)
        assert np.array_equal(search.hops, np.where(np.isfinite(hops), hops, -1))
        assert np.array_equal(search.parents, expected_parents(pattern, hops, row))
        near = libgraph.neighborhood(graph, source, 2, **options)
        assert np.array_equal(near, np.flatnonzero(hops <= 2))


def cohesion_errors(graph: Array, theirs: Array) -> dict[str, float]:
    simple = theirs.as_undirected().simplify()
    assert libgraph.cores(graph).numbers.tolist() == simple.coreness()
    found = libgraph.triangles(graph)
    corners = np.array(simple.list_triangles(), dtype=np.int64).ravel()
    assert np.array_equal(found.counts, np.bincount(corners, minlength=simple.vcount()))
    assert found.total == len(corners) // 3
    clustering = np.array(simple.transitivity_local_undirected(mode="zero"))
    shares = np.r_[clustering, clustering.mean(), simple.transitivity_undirected(mode="zero")]
    stated = np.r_[found.clustering, found.mean_clustering, found.transitivity]
    return {"clustering": relative_error(stated, shares)}


def assert_analytics_agree(graph: Array, edges: Edges, **options: Array) -> dict[str, float]:
    """Counts and distances must be the same. Returns the errors of the scores."""
    lengths = edges.merged(np.minimum, np.minimum)
    theirs = as_igraph(lengths)
    chosen = np.unique(np.random.default_rng(0).choice(edges.sources, 3))
    assert_paths_agree(graph, lengths, chosen, options)
    strong = libgraph.components(graph, strong=True, **options)
    joins = edges.merged(np.maximum, np.maximum) > 0  # a weight of 0 joins nothing
    count, labels = scipy.sparse.csgraph.connected_components(joins, connection="strong")
    assert strong.count == count == len(set(zip(strong.labels, labels, strict=True)))
    errors = pagerank_errors(graph, edges, chosen, options) | cohesion_errors(graph, theirs)
    if edges.vertices <= EXACT_BETWEENNESS_VERTICES:
        shares = np.array(theirs.betweenness()) / ((edges.vertices - 1) * (edges.vertices - 2))
        found = libgraph.betweenness(graph, **options).scores
        errors["betweenness"] = relative_error(found, shares)
    assert max(errors.values()) <= TOLERANCE, errors
    return errors
