"""Checks results against a reference that is written in GraphBLAS and shares no code with the rest.

Each function has the name of the one whose result it checks. It takes that result first, and then
the arguments that defined it. A wrong result is not an exception: the `Validation` is false.

The reference runs on the host, needs about 80 bytes for each stored entry, and cannot be
interrupted. In a package that was built without GraphBLAS, every call raises NotImplementedError.

For a search, `sample` is the number of rows, pairs or edges to check, and `seed` picks them. The
default checks all. A checked row is compared with every other row, so give a sample for large data.
"""

import contextlib
import dataclasses
from collections.abc import Mapping

import numpy as np

from . import _core
from ._arguments import choose, whole
from ._arrays import Array, CsrArrays, family_of
from ._centrality import Betweenness, PageRank, betweenness_options, pagerank_options, strengths_if
from ._cohesion import Cores, Triangles
from ._columns import follow_columns
from ._communities import Components, Partition, resolution_or_default
from ._core import Weighting
from ._inputs import graph_input, joining_edges, matrix_input
from ._job import lend, start_on_host
from ._labels import integer_labels
from ._merge import as_listed, undirected
from ._neighbors import Neighbors, knn_options, line_up_search, radius_limits
from ._network import Analysis, Network, analyse, ignoring_direction
from ._paths import Hops, Paths, lengths_if
from ._pca import PcaModel
from ._scores import Scores
from ._similarity import (
    Lists,
    list_options,
    matrices,
    pair_rows,
    similarity_options,
    support_options,
    vertex_features,
)
from ._subgraph import Subgraph
from ._table import keys_of, matrix_of
from ._vertex_order import in_vertex_order
from ._vertices import Vertex, Vertices, row_of


@dataclasses.dataclass(frozen=True)
class Validation:
    """The outcome of a check. It is true if there is no mismatch, so it can be asserted.

    checked: the number of comparisons that were made.
    max_error: the largest |given - right| / max(1, |right|) among the real numbers.
    first_mismatch: a description, or "". Vertices, rows and columns count from 0.
    """

    checked: int
    mismatches: int
    max_error: float
    first_mismatch: str

    def __bool__(self) -> bool:
        return self.mismatches == 0


def _combine(*reports: tuple[int, int, float, str]) -> Validation:
    checked, mismatches, errors, texts = zip(*reports, strict=True)
    return Validation(sum(checked), sum(mismatches), max(errors), next(filter(None, texts), ""))


def _lend_csr(result: Array) -> tuple[_core.View, _core.View, _core.View]:
    """Lends the arrays as they are. A store would sort them, and so hide a wrong order."""
    result = matrix_of(result)
    if isinstance(result, Lists):
        result = CsrArrays(result.offsets, result.indices, result.values)
    arrays = result if isinstance(result, CsrArrays) else family_of(result).csr_arrays(result)
    return tuple(lend("result", array) for array in arrays)  # type: ignore[return-value]


def _sampling(sample: int | None, seed: int) -> tuple[int, int]:
    return 0 if sample is None else whole("sample", sample, 1), whole("seed", seed, bits=64)


def _analyse(
    graph: Array | Network,
    result: Array,
    directed: bool | None,
    weighting: Weighting | None = None,
    *,
    drops_zeros: bool = False,
) -> contextlib.AbstractContextManager[Analysis]:
    """Opens a GPU only to read an input that is on one."""
    on_gpu = any(family_of(array).gpu is not None for array in (graph, result))
    device = "auto" if on_gpu or isinstance(graph, Network) else "cpu"
    return analyse(graph, device, directed, weighting, result, drops_zeros=drops_zeros)


def communities(
    result: Partition, graph: Array, *, objective: str = "modularity", merge: str = "max"
) -> Validation:
    """Checks a result of `louvain` or `leiden`: that its communities are connected and numbered by
    size, and that it states their modularity and quality correctly."""
    is_cpm = choose("objective", objective, _core.Objective) is _core.Objective.cpm
    check = _core.validate_cpm_communities if is_cpm else _core.validate_communities
    graph = graph_input(graph)
    with start_on_host(graph, result.labels) as job:
        given = job.context, undirected(job, graph, merge), lend("labels", result.labels)
        return _combine(
            check(*given, result.count, result.resolution, result.quality),
            _core.validate_modularity(
                *given, 1 if is_cpm else result.resolution, result.modularity
            ),
        )


def score(
    result: Scores,
    graph: Array,
    labels: Array,
    *,
    resolution: float | None = None,
    merge: str = "max",
) -> Validation:
    """Checks the modularity and the CPM."""
    graph = graph_input(graph)
    labels = integer_labels("labels", in_vertex_order(labels, graph)).numbers
    with start_on_host(graph, labels) as job:
        given = job.context, undirected(job, graph, merge), lend("labels", labels)
        return _combine(
            _core.validate_modularity(*given, resolution_or_default(resolution), result.modularity),
            _core.validate_cpm(*given, result.cpm_resolution, result.cpm),
        )


def components(
    result: Components,
    graph: Array | Network,
    *,
    strong: bool = False,
    directed: bool | None = None,
) -> Validation:
    """Checks that the labels number the connected or the strong components, largest first."""
    stated = lend("labels", result.labels), result.count
    if strong or isinstance(graph, Network):
        with _analyse(graph, result.labels, directed if strong else None, drops_zeros=True) as call:
            context = call.job.context
            if strong:
                return _combine(_core.validate_strong_components(context, call.network, *stated))
            return _combine(_core.validate_components(context, call.pattern(), *stated))
    graph = joining_edges(graph)
    with start_on_host(graph, result.labels) as job:
        return _combine(_core.validate_components(job.context, job.csr("graph", graph), *stated))


def pagerank(
    result: PageRank,
    graph: Array | Network,
    *,
    damping: float = 0.85,
    sources: Vertices | Mapping[Vertex, float] | None = None,
    source_weights: Array | None = None,
    iterations: int | None = None,
    directed: bool | None = None,
    weighted: bool = True,
) -> Validation:
    """Checks that the scores are within 1e-8 of the right ones in the L1 norm."""
    with _analyse(graph, result.scores, directed, strengths_if(weighted)) as call:
        options = pagerank_options(call, damping, iterations, sources, source_weights)
        given = call.job.context, call.network, options, lend("scores", result.scores)
        return _combine(_core.validate_pagerank(*given))


def betweenness(
    result: Betweenness,
    graph: Array | Network,
    *,
    samples: int | None = None,
    sources: Vertices | None = None,
    seed: int = 0,
    normalized: bool = True,
    directed: bool | None = None,
) -> Validation:
    """Checks exact or sampled scores to 1e-9. It searches from every source again."""
    with _analyse(graph, result.scores, directed) as call:
        options = betweenness_options(call, samples, sources, seed, normalized)
        given = call.job.context, call.network, options, lend("scores", result.scores)
        return _combine(_core.validate_betweenness(*given))


def breadth_first(
    result: Hops, graph: Array | Network, source: Vertex, *, directed: bool | None = None
) -> Validation:
    """Checks every number of hops and every parent."""
    with _analyse(graph, result.hops, directed) as call:
        given = call.job.context, call.network, row_of(call.job, "source", call.ids, source)
        stated = lend("hops", result.hops), lend("parents", result.parents)
        return _combine(_core.validate_breadth_first(*given, *stated))


def shortest_paths(
    result: Paths,
    graph: Array | Network,
    source: Vertex,
    *,
    directed: bool | None = None,
    weighted: bool = True,
) -> Validation:
    """Checks every distance, bit for bit, and every parent."""
    with _analyse(graph, result.distances, directed, lengths_if(weighted)) as call:
        given = call.job.context, call.network, row_of(call.job, "source", call.ids, source)
        stated = lend("distances", result.distances), lend("parents", result.parents)
        return _combine(_core.validate_shortest_paths(*given, *stated))


def cores(result: Cores, graph: Array | Network) -> Validation:
    """Checks every core number."""
    with _analyse(graph, result.numbers, ignoring_direction(graph)) as call:
        numbers = lend("numbers", result.numbers)
        return _combine(_core.validate_cores(call.job.context, call.network, numbers))


def triangles(result: Triangles, graph: Array | Network) -> Validation:
    """Checks the counts exactly, and the shares to 1e-9."""
    with _analyse(graph, result.counts, ignoring_direction(graph)) as call:
        vectors = lend("counts", result.counts), lend("clustering", result.clustering)
        totals = result.total, result.transitivity, result.mean_clustering
        given = call.job.context, call.network, *vectors, *totals
        return _combine(_core.validate_triangles(*given))


def subgraph(result: Subgraph, graph: Array) -> Validation:
    """Checks that a matrix or a table has just the edges among the result's `vertices`. The values
    are compared in float32."""
    if isinstance(graph, Network):
        raise TypeError("graph is a Network; check the subgraph of its matrix or its table")
    graph, part = graph_input(graph, None), matrix_of(result.graph)
    keys = keys_of(graph)
    vertices = result.vertices if keys is None else keys.find("vertices", result.vertices)
    with start_on_host(graph, part) as job:
        offsets, indices, values = _lend_csr(part)
        rounded = lend("result", job.fetch(values, (values.rows,), "float32"))
        given = job.csr("graph", graph), lend("vertices", vertices)
        return _combine(_core.validate_subgraph(job.context, *given, offsets, indices, rounded))


def symmetrize(result: Array, graph: Array, merge: str = "max") -> Validation:
    """Checks every entry of the undirected graph."""
    graph, rule = graph_input(graph), choose("merge", merge, _core.Merge)
    with start_on_host(graph, result) as job:
        given = as_listed(job, graph, rule), rule
        return _combine(_core.validate_symmetrize(job.context, *given, *_lend_csr(result)))


def contract(result: Array, graph: Array, labels: Array, groups: int) -> Validation:
    """Checks every entry of the graph of the groups."""
    graph = graph_input(graph)
    labels = integer_labels("labels", in_vertex_order(labels, graph)).numbers
    with start_on_host(graph, labels, result) as job:
        given = job.csr("graph", graph), lend("labels", labels), whole("groups", groups)
        return _combine(_core.validate_contraction(job.context, *given, *_lend_csr(result)))


def pca(result: PcaModel, rows: Array) -> Validation:
    """Checks the means, that the axes are orthonormal eigenvectors with the stated variances, and
    that the power method finds no larger variance outside them."""
    rows = follow_columns(result._columns(), "rows", matrix_input("rows", rows))
    with start_on_host(rows, result.components) as job:
        axes = lend("mean", result.mean), lend("components", result.components, 2)
        variances = lend("explained_variance", result.explained_variance)
        return _combine(_core.validate_pca(job.context, job.matrix("rows", rows), *axes, variances))


def transform(result: Array, model: PcaModel, rows: Array) -> Validation:
    """Checks every score that `model.transform(rows)` gave."""
    rows = follow_columns(model._columns(), "rows", matrix_input("rows", rows))
    with start_on_host(rows, model.components, result) as job:
        axes = lend("mean", model.mean), lend("components", model.components, 2)
        variances = lend("explained_variance", model.explained_variance) if model.whiten else None
        given = job.matrix("rows", rows), *axes, variances, lend("result", result, 2)
        return _combine(_core.validate_pca_scores(job.context, *given))


def knn(
    result: Neighbors,
    rows: Array,
    k: int,
    queries: Array | None = None,
    *,
    metric: str | None = None,
    p: float | None = None,
    feature_weights: Array | None = None,
    include_self: bool = False,
    recall: float = 1.0,
    sample: int | None = None,
    seed: int = 0,
) -> Validation:
    """Checks the distances, and that no more neighbours are missing than `recall` allows."""
    k, (count, width) = whole("k", k, 1), result.indices.shape
    flat = result.indices.reshape(-1), result.distances.reshape(-1)
    lists = _lend_csr(CsrArrays(np.arange(count + 1) * width, *flat))
    rows, queries, feature_weights = line_up_search(rows, queries, feature_weights, metric)
    with start_on_host(queries, rows, feature_weights, result.indices) as job:
        options = knn_options(job, metric, p, feature_weights, include_self, recall, seed)
        given = job.matrix("rows", rows), job.optional_matrix("queries", queries), k, options
        return _combine(_core.validate_knn(job.context, *given, *lists, *_sampling(sample, seed)))


def radius_neighbors(
    result: Lists,
    rows: Array,
    radius: float,
    queries: Array | None = None,
    *,
    k: int | None = None,
    metric: str | None = None,
    p: float | None = None,
    feature_weights: Array | None = None,
    include_self: bool = False,
    sample: int | None = None,
    seed: int = 0,
) -> Validation:
    """Checks the distances and their order, and that no neighbour is missing."""
    rows, queries, feature_weights = line_up_search(rows, queries, feature_weights, metric)
    with start_on_host(queries, rows, feature_weights, result.values) as job:
        options = knn_options(job, metric, p, feature_weights, include_self, 1.0, 0)
        given = job.matrix("rows", rows), job.optional_matrix("queries", queries)
        asked = *radius_limits(radius, k), options
        checked = *_lend_csr(result), *_sampling(sample, seed)
        return _combine(_core.validate_radius_search(job.context, *(given + asked + checked)))


def similarity(
    result: Array,
    a: Array,
    b: Array | None = None,
    *,
    metric: str | None = None,
    distance: bool = False,
    p: float | None = None,
    rows: range | None = None,
    sample: int | None = None,
    seed: int = 0,
) -> Validation:
    """Checks a dense result to 1e-5. For a tile of `similarity_tiles`, give its range as `rows`."""
    with start_on_host(a, b, result) as job:
        given = *matrices(job, a, b, metric), similarity_options(job, metric, distance, p, rows)
        checked = 0, lend("result", result, 2), *_sampling(sample, seed)
        return _combine(_core.validate_similarity_dense(job.context, *(given + checked)))


def similarity_lists(
    result: Lists,
    a: Array,
    b: Array | None = None,
    *,
    top: int | None = None,
    threshold: float | None = None,
    upper: bool = False,
    min_shared: int | None = None,
    shrink: float | None = None,
    metric: str | None = None,
    distance: bool = False,
    p: float | None = None,
    rows: range | None = None,
    sample: int | None = None,
    seed: int = 0,
) -> Validation:
    """Checks the values and their order, and that no pair is missing."""
    with start_on_host(a, b, result.values) as job:
        options = similarity_options(job, metric, distance, p, rows)
        options = support_options(options, min_shared, shrink)
        given = *matrices(job, a, b, metric), list_options(options, top, threshold, upper)
        checked = *_lend_csr(result), *_sampling(sample, seed)
        return _combine(_core.validate_similarity_lists(job.context, *(given + checked)))


def similarity_pairs(
    result: Array,
    a: Array,
    b: Array | None = None,
    *,
    a_rows: Array,
    b_rows: Array,
    metric: str | None = None,
    distance: bool = False,
    p: float | None = None,
    sample: int | None = None,
    seed: int = 0,
) -> Validation:
    """Checks the value of each pair."""
    a, b, a_rows, b_rows = pair_rows(a, b, a_rows, b_rows, metric)
    with start_on_host(a, b, a_rows, b_rows, result) as job:
        given = *matrices(job, a, b, metric), similarity_options(job, metric, distance, p)
        pairs = lend("a_rows", a_rows), lend("b_rows", b_rows)
        checked = *pairs, lend("result", result), *_sampling(sample, seed)
        return _combine(_core.validate_similarity_pairs(job.context, *(given + checked)))


def similarity_edges(
    result: Array,
    graph: Array,
    features: Array | None = None,
    *,
    metric: str | None = None,
    distance: bool = False,
    p: float | None = None,
    sample: int | None = None,
    seed: int = 0,
) -> Validation:
    """Checks that the result has the graph's entries, and the value of each."""
    graph = graph_input(graph)
    features = vertex_features(graph, features, metric)
    with start_on_host(graph, features, result) as job:
        options = similarity_options(job, metric, distance, p)
        given = job.csr("graph", graph), job.optional_matrix("features", features), options
        checked = *_lend_csr(result), *_sampling(sample, seed)
        return _combine(_core.validate_similarity_edges(job.context, *(given + checked)))
