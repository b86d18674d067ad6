"""Nearest neighbours, or all within a radius, with the vote where the queries have labels.

The time includes the check of the input, the index, and the allocation of the result. With
--recall it includes the measuring too, and the true recall comes from an exact search afterwards.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import product

import numpy

import knn_peers
from devices import place
from job import Case, Job, Row, Settings, run_peer
from libgraph import _core
from library import fetch, open_context, sparse_matrix, view
from search import (
    COLUMNS,
    check_lists,
    least,
    note_memory,
    product_alone,
    read_lists,
    run_ours,
    run_peers,
    sample_of,
)
from similarity import time_matrix
from timing import measure
from workloads import CSR_PARTS, HOSTILE, Array, Workload, csr, normal, uniform, xp

# The check converts this many rows to float64 at a time.
CHECKED_AT_ONCE = 2**17

# The exact search that checks a recall takes a sample of the queries, to stay within so many pairs.
RECALL_PAIRS = 10**12


@dataclass(frozen=True)
class Task:
    k: int
    metric: str = "euclidean"
    queries: int | None = None  # the first so many of the workload's; None is all
    weighted: bool = False
    peers: bool = True
    radius: float | None = None  # with a k of 0, all rows within it are listed
    sparse: bool = False  # the rows are given as a CSR
    product: bool = False  # the GPU's product of the rows is timed beside it


def inputs_of(task: Task, data: Workload) -> Workload:
    """The workload's "x", and those of "queries", "weights" and "labels" that the task uses."""
    inputs = {"x": data["x"]}
    if "queries" in data:
        inputs["queries"] = data["queries"][: task.queries]
    if task.sparse:
        rows, cols = xp.nonzero(data["x"])
        matrix = csr(rows, cols, data["x"].shape) | {"data": data["x"][rows, cols]}
        inputs |= {part: matrix[part] for part in CSR_PARTS}
    if task.weighted:
        inputs["weights"] = (0.25 + uniform(703, data["x"].shape[1])).astype(xp.float32)
    if "query_labels" in data:
        inputs["labels"] = data["labels"]
    return inputs


def queries_of(inputs: Workload) -> Array:
    return inputs["queries" if "queries" in inputs else "x"]


def nearest(task: Task, inputs: Workload, query: int) -> tuple[Array, Array]:
    """The query's rows and their distances, from float64 sums."""
    x = inputs["x"]
    point = queries_of(inputs)[query].astype(xp.float64)
    parts = []
    for first in range(0, len(x), CHECKED_AT_ONCE):
        rows = x[first : first + CHECKED_AT_ONCE].astype(xp.float64)
        gaps = abs(rows - point)
        if task.metric == "canberra":
            # Far below any float32, this only turns 0/0 into 0.
            terms = gaps / (abs(rows) + abs(point) + 1e-300)
        elif task.metric == "cosine":
            terms = rows * point / xp.sqrt((rows * rows).sum(axis=1) * (point @ point))[:, None]
        else:
            terms = gaps * gaps
        parts.append(place((terms * inputs.get("weights", 1)).sum(axis=1), "cpu"))
    sums = numpy.concatenate(parts)
    distances = 1 - sums if task.metric == "cosine" else sums
    distances = numpy.sqrt(sums) if task.metric == "euclidean" else distances
    if task.radius is not None:
        distances[distances.astype(numpy.float32) > task.radius] = numpy.inf
    if "queries" not in inputs:
        distances[query] = numpy.inf
    best = least(distances, task.k or len(x))
    return best, distances[best]


def find_neighbors(
    context: _core.Context, task: Task, views: dict[str, _core.View], k: int, recall: float
) -> _core.Lists:
    if task.sparse:
        shape = views["x"].rows, views["x"].cols
        rows = sparse_matrix(context, shape, [views[part] for part in CSR_PARTS])
    else:
        rows = _core.dense_matrix(context, views["x"])
    queries = _core.dense_matrix(context, views["queries"]) if "queries" in views else None
    options = _core.KnnOptions(context, task.metric, 2, views.get("weights"), False, recall, 0)
    if task.radius is not None:
        return _core.radius_search(context, rows, queries, task.radius, k, options)
    return _core.knn(context, rows, queries, k, options)


def check_recall(
    row: Row, context: _core.Context, task: Task, placed: Workload, values: Array, asked: float
) -> None:
    """Compares `values`, the distances that the timed search found, with an exact search."""
    queries = queries_of(placed)
    step = max(1, len(queries) * len(placed["x"]) // RECALL_PAIRS)
    k = task.k + ("queries" not in placed)  # as a query, a row finds itself
    chosen = queries[::step].copy()
    views = {name: view(array) for name, array in (placed | {"queries": chosen}).items()}
    radii = read_lists(context, find_neighbors(context, task, views, k, 1))[2].reshape(-1, k)[
        :, -1:
    ]
    recall = (values.reshape(-1, task.k)[::step] <= radii).mean()
    row.wrong |= recall < asked
    row.note = f"{'WRONG: ' if recall < asked else ''}recall {recall:.4f} of {len(radii):,} lists"


def check_votes(row: Row, data: Workload, neighbors: Array, predicted: Array) -> None:
    labels = place(data["labels"], "cpu")
    for query in sample_of(len(predicted)):
        if predicted[query] != numpy.bincount(labels[neighbors[query]]).argmax():
            row.wrong = True
            row.note += f"; WRONG: the vote of query {query}"
    row.note += f"; accuracy {(predicted == place(data['query_labels'], 'cpu')).mean():.4f}"


def time_ours(
    task: Task, settings: Settings, data: Workload, device: str
) -> tuple[Row, list[Array]]:
    row = Row("libgraph", device)
    inputs = inputs_of(task, data)
    placed = {name: place(array, device) for name, array in inputs.items()}
    views = {name: view(array) for name, array in placed.items()}
    context = open_context(device, settings.threads)

    def search() -> tuple[_core.Lists, _core.Classification | None]:
        lists = find_neighbors(context, task, views, task.k, settings.recall)
        if "labels" not in views:
            return lists, None
        return lists, _core.classify(context, lists, views["labels"], _core.Vote.uniform)

    row.seconds, (lists, votes) = measure(search, settings.repeats)
    note_memory(row, context, list(placed.values()))
    found = read_lists(context, lists)
    if settings.recall < 1 and task.radius is None:
        check_recall(row, context, task, placed, found[2], settings.recall)
        row.note += f", {lists.recall:.4f} reported"
    else:
        check_lists(row, found, partial(nearest, task, inputs))
    if task.radius is not None:
        row.note += f"; {len(found[1]):,} entries"
    if votes:
        found.append(place(fetch(context, votes.labels), "cpu"))
        check_votes(row, data, found[1].reshape(-1, task.k), found[-1])
    return row, found


def run(task: Task, settings: Settings, data: Workload) -> Iterator[Row]:
    yield from run_ours(settings, partial(time_ours, task, settings, data))
    inputs = inputs_of(task, data)
    queries = len(queries_of(inputs))
    for device in settings.devices if settings.peers and task.peers else ():
        peers = knn_peers.for_device(inputs, task.k, task.metric, device, settings.threads)
        yield from run_peers(settings, device, peers, queries, nearest(task, inputs, 0)[1])
        if task.product and device == "cuda":
            yield from run_peers(
                settings, device, [product_alone(lambda: data["x"])], queries, None
            )


def run_radius(radius: float, settings: Settings, data: Workload) -> Iterator[Row]:
    yield from run_ours(settings, partial(time_ours, Task(k=0, radius=radius), settings, data))
    if settings.peers and "cpu" in settings.devices:
        pairs = partial(knn_peers.scipy_pairs, place(data["x"], "cpu"), radius, settings.repeats)
        yield run_peer("cKDTree", "cpu", "scipy", pairs)


def run_beside_random_rows(task: Task, settings: Settings, data: Workload) -> Iterator[Row]:
    yield from run_ours(settings, partial(time_ours, task, settings, data))
    random = {"x": normal(1603, *data["x"].shape)}
    row, _ = time_ours(Task(task.k), settings, random, settings.devices[0])
    yield replace(row, program="ours, random rows")


def run_beside_matrix(task: Task, settings: Settings, data: Workload) -> Iterator[Row]:
    yield from run_ours(settings, partial(time_ours, task, settings, data))
    row, _ = time_matrix(settings, data["x"], task.metric, settings.devices[0])
    yield replace(row, program="ours, the matrix")


def make_cases() -> Iterator[tuple[str, str, Task]]:
    yield "tabular", "tabular", Task(k=5)
    for metric, weighted, queries in product(
        ("euclidean", "canberra"), (False, True), (1000, 10, 4, 1)
    ):
        name = f"gauss100-{metric}{'-weighted' if weighted else ''}-{queries}"
        peers = queries == 1000 and not weighted
        yield name, "gauss100", Task(10, metric, queries, weighted, peers)
    yield "cells", "cells", Task(k=15, product=True)
    yield "embeddings", "embeddings", Task(k=32, product=True)
    yield "texts", "texts", Task(15, "cosine", product=True)
    yield "points", "points", Task(k=16)
    yield "places", "places", Task(k=10)
    for make in HOSTILE:
        yield f"hostile-{make.__name__}", make.__name__, Task(k=15, peers=False)


CASES = {name: Case(workload, partial(run, task)) for name, workload, task in make_cases()}
CASES |= {
    "places-5m": Case("places", partial(run_radius, 5)),
    "one-hot": Case("one_hot", partial(run_beside_random_rows, Task(k=15))),
    "one-hot-sparse": Case("one_hot", partial(run_beside_random_rows, Task(k=15, sparse=True))),
    "long-rows": Case("long_rows", partial(run_beside_matrix, Task(k=5))),
}
JOB = Job("kNN", CASES, COLUMNS)
