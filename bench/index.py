"""Queries of an index that is already built, at a recall, by cosine.

The last rows of the workload are held out as the queries. They are searched in batches of the
case's size, and the time is the median for one batch. The recall is that of all of them, against
the exact search.
"""

from collections.abc import Callable, Iterator
from functools import partial

import numpy

from devices import place
from job import Case, Job, Row, Settings, run_peer
from libgraph import _core
from library import open_context, peak_with_input, view
from search import read_lists, run_ours
from timing import measure, measure_each, time_once
from workloads import Array, Workload

K = 15
RECALL = 0.95
HELD_OUT = 1000

# An index calibrates on other queries than these, so their recall may fall short by chance.
SAMPLING_ERROR = 0.01

# FAISS's usual number of links for each row. Its breadth of search grows until it has the recall.
HNSW_LINKS = 32
HNSW_BREADTH_GROWTH = 1.25


def split(data: Workload, device: str) -> tuple[Array, Array]:
    x = place(data["x"], device)
    held = min(HELD_OUT, len(x) // 5)
    return x[:-held], x[-held:]


def exact_lists(settings: Settings, data: Workload) -> Array:
    """Each query's true neighbours."""
    context = open_context(settings.devices[0], settings.threads)
    rows, queries = (_core.dense_matrix(context, view(x)) for x in split(data, settings.devices[0]))
    options = _core.KnnOptions(context, "cosine", 2, None, False, 1, 0)
    return read_lists(context, _core.knn(context, rows, queries, K, options))[1].reshape(-1, K)


def recall_of(found: Array, truth: Array) -> float:
    return float((found.reshape(-1, K, 1) == truth[:, None]).any(axis=2).mean())


def time_batches(
    settings: Settings, search: Callable[[int], object], queries: int, batch: int
) -> float:
    """`search` takes the first query of a batch."""
    if batch >= queries:
        return measure(partial(search, 0), settings.repeats)[0]
    return measure_each(search, range(0, queries, batch))[0]


def time_ours(
    batch: int, settings: Settings, data: Workload, truth: Array, device: str
) -> tuple[Row, list[Array]]:
    row = Row("libgraph", device)
    rows, queries = split(data, device)
    context = open_context(device, settings.threads)
    options = _core.KnnOptions(context, "cosine", 2, None, False, RECALL, 0)
    matrix = _core.dense_matrix(context, view(rows))
    views = {at: view(queries[at : at + batch]) for at in range(0, len(queries), batch)}

    def search(first: int) -> _core.Lists:
        return _core.search(context, index, _core.dense_matrix(context, views[first]), K)

    building, index = time_once(partial(_core.make_index, context, matrix, options))
    row.figures["build ms"] = f"{1000 * (building + time_once(partial(search, 0))[0]):.0f}"
    row.seconds = time_batches(settings, search, len(queries), batch)
    row.peak_bytes = peak_with_input(context, [rows, queries])
    found = numpy.concatenate([read_lists(context, search(first))[1] for first in views])
    recall = recall_of(found, truth)
    row.figures["recall"] = f"{recall:.4f}"
    row.wrong = recall < RECALL - SAMPLING_ERROR
    row.note = "WRONG: the recall is too low" if row.wrong else f"{len(truth):,} queries"
    return row, [found]


def time_hnsw(batch: int, settings: Settings, data: Workload, truth: Array, row: Row) -> None:
    import faiss

    faiss.omp_set_num_threads(settings.threads)
    rows, queries = (x / numpy.linalg.norm(x, axis=1, keepdims=True) for x in split(data, "cpu"))
    index = faiss.IndexHNSWFlat(rows.shape[1], HNSW_LINKS, faiss.METRIC_INNER_PRODUCT)
    row.figures["build ms"] = f"{1000 * time_once(partial(index.add, rows))[0]:.0f}"
    index.hnsw.efSearch = K
    while (recall := recall_of(index.search(queries, K)[1], truth)) < RECALL:
        if index.hnsw.efSearch > len(rows):
            break
        index.hnsw.efSearch = int(index.hnsw.efSearch * HNSW_BREADTH_GROWTH)
    row.seconds = time_batches(
        settings, lambda first: index.search(queries[first : first + batch], K), len(queries), batch
    )
    row.figures["recall"] = f"{recall:.4f}"
    row.note = f"efSearch {index.hnsw.efSearch}"


def run(batch: int, settings: Settings, data: Workload) -> Iterator[Row]:
    truth = exact_lists(settings, data)
    yield from run_ours(settings, partial(time_ours, batch, settings, data, truth))
    if settings.peers and "cpu" in settings.devices:
        yield run_peer(
            "FAISS HNSW", "cpu", "faiss", partial(time_hnsw, batch, settings, data, truth)
        )


CASES = {f"texts-{batch}": Case("texts", partial(run, batch)) for batch in (1, HELD_OUT)}
JOB = Job(f"An index at recall {RECALL}", CASES, ("build ms", "recall"))
