"""Rows with each other: the whole matrix of distances, or each row's ten most similar.

The time includes the check of the input, the index, and the allocation of the result.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy

import devices
import similarity_peers
import similarity_sets
from devices import place
from job import Case, Job, Row, Settings, shape_of
from libgraph import _core
from library import open_context, sparse_matrix, view
from search import (
    COLUMNS,
    check_lists,
    error_of,
    least,
    note_memory,
    read_lists,
    run_ours,
    run_peers,
    sample_of,
)
from timing import measure
from workloads import Array, Workload, row_of_entry, xp

TOP = 10
MIN_SHARED = 2
SHRINK = 10
DENSE_TOLERANCE = 1e-5

# The matrix of `texts` is that of this share of its rows, which is 40,000 of them at full size.
TEXTS_SHARE = 0.08


class Oracle:
    """One row's values against all rows, in float64, for a matrix with no negative values."""

    def __init__(self, matrix: Workload) -> None:
        self.rows, self.cols = shape_of(matrix)
        self.offsets = place(matrix["indptr"], "cpu").tolist()
        self.indices = matrix["indices"]
        self.values = matrix["data"].astype(xp.float64)
        self.row_of_entry = row_of_entry(matrix)
        self.lengths = numpy.sqrt(self.sum_rows(self.values * self.values))

    def sum_rows(self, terms: Array) -> Array:
        return place(xp.bincount(self.row_of_entry, weights=terms, minlength=self.rows), "cpu")

    def spread(self, query: int) -> Array:
        """The query's value in the column of each entry."""
        part = slice(self.offsets[query], self.offsets[query + 1])
        dense = xp.zeros(self.cols, dtype=xp.float64)
        dense[self.indices[part]] = self.values[part]
        return dense[self.indices]

    def cosines(self, query: int) -> Array:
        lengths = self.lengths * self.lengths[query]
        return self.sum_rows(self.values * self.spread(query)) / numpy.where(lengths, lengths, 1)

    def distances(self, metric: str, query: int) -> Array:
        if metric == "cosine":
            distances = 1 - self.cosines(query)
        else:
            theirs = self.spread(query)
            own = self.values[self.offsets[query] : self.offsets[query + 1]]
            distances = self.sum_rows(abs(self.values - theirs) - theirs) + place(own, "cpu").sum()
        distances[query] = 0
        return distances

    def most_similar(self, query: int) -> tuple[Array, Array]:
        cosines = self.cosines(query)
        cosines[query] = 0
        rows = least(numpy.where(cosines > 0, -cosines, numpy.inf), TOP)
        return rows, cosines[rows]


class ShrunkOracle(Oracle):
    def cosines(self, query: int) -> Array:
        shared = self.sum_rows((self.values * self.spread(query) != 0).astype(xp.float64))
        return super().cosines(query) * (shared >= MIN_SHARED) * shared / (shared + SHRINK)


def arrays_of(matrix: Workload, device: str) -> list[Array]:
    return [place(matrix[part], device) for part in ("indptr", "indices", "data")]


def check_matrix(row: Row, out: Array, distances: Callable[[int], Array]) -> list[Array]:
    """Checks a sample of the rows, and returns them on the host."""
    found = {query: place(out[query], "cpu").copy() for query in sample_of(len(out))}
    errors = [error_of(values, distances(query)) for query, values in found.items()]
    row.figures["error"] = f"{numpy.max(errors):.1e}"
    row.wrong = not numpy.max(errors) <= DENSE_TOLERANCE
    row.note = f"{'WRONG' if row.wrong else 'right'} on {len(found)} sampled"
    return list(found.values())


def time_dense(
    settings: Settings, matrix: Workload, oracle: Oracle, metric: str, device: str
) -> tuple[Row, list[Array]]:
    row = Row("libgraph", device)
    arrays = arrays_of(matrix, device)
    context, views = open_context(device, settings.threads), [view(array) for array in arrays]
    options = _core.SimilarityOptions(context, metric, True, 2)

    def compare() -> Array:
        out = devices.empty((oracle.rows, oracle.rows), "float32", device)
        rows = sparse_matrix(context, (oracle.rows, oracle.cols), views)
        _core.similarity_dense(context, rows, None, options, view(out))
        return out

    row.seconds, out = measure(compare, settings.repeats)
    note_memory(row, context, [*arrays, out])
    return row, check_matrix(row, out, partial(oracle.distances, metric))


def dense_distances(x: Array, metric: str, query: int) -> Array:
    """One dense row's cosine or euclidean distances, in float64."""
    rows = x.astype(xp.float64)
    if metric == "euclidean":
        return place(xp.linalg.norm(rows - rows[query], axis=1), "cpu")
    lengths = xp.linalg.norm(rows, axis=1)
    return place(1 - rows @ rows[query] / (lengths * lengths[query]), "cpu")


def time_matrix(settings: Settings, x: Array, metric: str, device: str) -> tuple[Row, list[Array]]:
    """The matrix of dense rows."""
    row, placed = Row("libgraph", device), place(x, device)
    context, rows = open_context(device, settings.threads), view(placed)
    options = _core.SimilarityOptions(context, metric, True, 2)

    def compare() -> Array:
        out = devices.empty((len(x), len(x)), "float32", device)
        _core.similarity_dense(context, _core.dense_matrix(context, rows), None, options, view(out))
        return out

    row.seconds, out = measure(compare, settings.repeats)
    note_memory(row, context, [placed, out])
    return row, check_matrix(row, out, partial(dense_distances, x, metric))


def time_top(
    settings: Settings, matrix: Workload, oracle: Oracle, device: str
) -> tuple[Row, list[Array]]:
    row = Row("libgraph", device)
    arrays = arrays_of(matrix, device)
    context, views = open_context(device, settings.threads), [view(array) for array in arrays]
    options = _core.SimilarityOptions(context, "cosine", False, 2)
    options.top = TOP
    if isinstance(oracle, ShrunkOracle):
        options.min_shared, options.shrink = MIN_SHARED, SHRINK

    def search() -> _core.Lists:
        rows = sparse_matrix(context, (oracle.rows, oracle.cols), views)
        return _core.similarity_lists(context, rows, None, options)

    row.seconds, lists = measure(search, settings.repeats)
    note_memory(row, context, arrays)
    found = read_lists(context, lists)
    check_lists(row, found, oracle.most_similar)
    return row, found


def run_dense(metric: str, settings: Settings, matrix: Workload) -> Iterator[Row]:
    oracle = Oracle(matrix)
    yield from run_ours(settings, partial(time_dense, settings, matrix, oracle, metric))
    for device in settings.devices if settings.peers else ():
        peers = similarity_peers.for_dense(matrix, metric, device, settings.threads)
        yield from run_peers(settings, device, peers, oracle.rows, oracle.distances(metric, 0))


def run_texts(metric: str, settings: Settings, data: Workload) -> Iterator[Row]:
    x = data["x"][: round(TEXTS_SHARE * len(data["x"]))]
    for row in run_ours(settings, partial(time_matrix, settings, x, metric)):
        yield replace(row, note=f"the first {len(x):,} rows; {row.note}")
    for device in settings.devices if settings.peers else ():
        peers = similarity_peers.for_dense_rows(place(x, device), metric, device)
        yield from run_peers(settings, device, peers, len(x), dense_distances(x, metric, 0))


def run_top(settings: Settings, matrix: Workload) -> Iterator[Row]:
    oracle = Oracle(matrix)
    yield from run_ours(settings, partial(time_top, settings, matrix, oracle))
    for device in settings.devices if settings.peers else ():
        peers = similarity_peers.for_top(matrix, TOP, device, settings.threads)
        yield from run_peers(settings, device, peers, oracle.rows, oracle.most_similar(0)[1])


def run_shrunk(settings: Settings, matrix: Workload) -> Iterator[Row]:
    """The top of shrunk cosines, which none of the peers computes."""
    yield from run_ours(settings, partial(time_top, settings, matrix, ShrunkOracle(matrix)))


CASES = {
    "ratings-cosine": Case("ratings", partial(run_dense, "cosine")),
    "ratings-manhattan": Case("ratings", partial(run_dense, "manhattan")),
    "ratings-top10": Case("ratings", run_top),
    "ratings-shrunk": Case("ratings", run_shrunk),
    "documents-top10": Case("documents", run_top),
    "texts-cosine": Case("texts", partial(run_texts, "cosine")),
    "texts-euclidean": Case("texts", partial(run_texts, "euclidean")),
    **similarity_sets.CASES,
}
JOB = Job("Similarity", CASES, COLUMNS)
