"""Jaccard's similarity: the best pairs of rows of bits, and the neighbourhoods of a graph's edges.

The time includes the check of the input, any packing or index, and the allocation of the result.
"""

from collections.abc import Iterator
from functools import partial

import numpy

from devices import place
from job import Case, Row, Settings, shape_of
from libgraph import _core
from library import fetch, open_context, sparse_matrix, view
from search import (
    check_lists,
    least,
    note_memory,
    product_alone,
    read_lists,
    run_ours,
    run_peers,
    sample_of,
)
from timing import measure
from workloads import CSR_PARTS, Array, Workload, row_of_entry, xp


def jaccards(matrix: Workload, query: int) -> Array:
    """The query's similarity with every other row."""
    offsets, indices = matrix["indptr"], matrix["indices"]
    marked = xp.zeros(shape_of(matrix)[1], dtype=xp.int64)
    marked[indices[int(offsets[query]) : int(offsets[query + 1])]] = 1
    running = xp.concatenate([xp.zeros(1, dtype=xp.int64), xp.cumsum(marked[indices])])
    shared, sizes = (place(xp.diff(ends), "cpu") for ends in (running[offsets], offsets))
    values = shared / (sizes + sizes[query] - shared)
    values[query] = 0
    return values


def best_of(matrix: Workload, top: int, threshold: float, query: int) -> tuple[Array, Array]:
    values = jaccards(matrix, query)
    passing = (values > 0) & (values.astype(numpy.float32) >= numpy.float32(threshold))
    rows = least(numpy.where(passing, -values, numpy.inf), top or len(values))
    return rows, values[rows]


def time_lists(
    settings: Settings, matrix: Workload, top: int, threshold: float, device: str
) -> tuple[Row, list[Array]]:
    row, shape = Row("libgraph", device), shape_of(matrix)
    arrays = [place(matrix[part], device) for part in CSR_PARTS]
    context, views = open_context(device, settings.threads), [view(array) for array in arrays]
    options = _core.SimilarityOptions(context, "jaccard", False, 2)
    options.top = top
    if threshold:
        options.threshold = threshold

    def search() -> _core.Lists:
        return _core.similarity_lists(context, sparse_matrix(context, shape, views), None, options)

    row.seconds, lists = measure(search, settings.repeats)
    note_memory(row, context, arrays)
    found = read_lists(context, lists)
    check_lists(row, found, partial(best_of, matrix, top, threshold))
    row.note += f"; {len(found[1]):,} pairs"
    return row, found


def as_dense(matrix: Workload) -> Array:
    dense = xp.zeros(shape_of(matrix), dtype=xp.float16)
    dense[row_of_entry(matrix), matrix["indices"]] = 1
    return dense


def run_lists(top: int, threshold: float, settings: Settings, matrix: Workload) -> Iterator[Row]:
    yield from run_ours(settings, partial(time_lists, settings, matrix, top, threshold))
    if settings.peers and "cuda" in settings.devices:
        peers = [product_alone(partial(as_dense, matrix))]
        yield from run_peers(settings, "cuda", peers, shape_of(matrix)[0], None)


def edge_jaccard(offsets: Array, indices: Array, entry: int) -> float:
    ends = numpy.searchsorted(offsets, entry, side="right") - 1, indices[entry]
    one, other = (indices[offsets[end] : offsets[end + 1]] for end in ends)
    shared = len(numpy.intersect1d(one, other, assume_unique=True))
    return shared / (len(one) + len(other) - shared)


def time_edges(settings: Settings, graph: Workload, device: str) -> tuple[Row, list[Array]]:
    row, shape = Row("libgraph", device), shape_of(graph)
    arrays = [place(graph[part], device) for part in ("indptr", "indices")]
    context, (starts, ends) = open_context(device, settings.threads), map(view, arrays)
    options = _core.SimilarityOptions(context, "jaccard", False, 2)

    def weigh() -> _core.Csr:
        store = _core.wrap_csr(context, *shape, starts, ends, None, False)
        return _core.similarity_edges(context, store, None, options)

    row.seconds, weighted = measure(weigh, settings.repeats)
    note_memory(row, context, arrays)
    values = place(fetch(context, weighted.values), "cpu")
    offsets, indices = (place(array, "cpu") for array in arrays)
    # Most edges have no common neighbour, so half of the sample is of those that do.
    positive = numpy.flatnonzero(values)
    sample = [*sample_of(len(values)), *positive[sample_of(len(positive)) if len(positive) else []]]
    right = numpy.array([edge_jaccard(offsets, indices, entry) for entry in sample], numpy.float32)
    row.wrong = not numpy.array_equal(values[sample], right)
    row.note = "WRONG: a value is off" if row.wrong else f"exact on {len(sample)} sampled"
    return row, [values]


def run_edges(settings: Settings, graph: Workload) -> Iterator[Row]:
    return run_ours(settings, partial(time_edges, settings, graph))


CASES = {
    "fingerprints-top10": Case("fingerprints", partial(run_lists, 10, 0)),
    "fingerprints-0.7": Case("fingerprints", partial(run_lists, 0, 0.7)),
    "social-edges": Case("social", run_edges),
    "rmat22-edges": Case("rmat22", run_edges),
}
