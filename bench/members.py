"""Members and bridges, of Louvain's communities and of a great many small groups."""

from collections.abc import Iterator
from functools import partial

import numpy
from scipy import sparse

from communities import weights_of
from devices import place
from job import Row, Settings, graph_job, shape_of
from libgraph import _core
from libgraph._communities import community_options
from library import fetch, open_context, view
from timing import measure
from workloads import Array, Workload

# Groups of consecutive vertices cut almost every edge, which is the worst case for bridges.
SMALL_GROUP = 4


def sums_by_community(graph: Workload, labels: Array) -> tuple[Array, Array]:
    """Each vertex's inside degree, and the bridges' weights in falling order, by SciPy."""
    data, indices, offsets = (place(graph[part], "cpu") for part in ("data", "indices", "indptr"))
    matrix = sparse.csr_array((data.astype(float), indices, offsets), shape=shape_of(graph))
    rows = numpy.arange(len(labels))
    membership = sparse.csr_array((numpy.ones(len(labels)), (rows, labels)))
    links = matrix @ membership
    inside = links.multiply(membership).sum(axis=1) + matrix.diagonal()
    return inside, -numpy.sort(-sparse.triu(membership.T @ links, 1).data)


def check(row: Row, found: Array, expected: Array) -> Row:
    row.wrong = found.shape != expected.shape or not numpy.allclose(found, expected, 1e-9, 0)
    row.note = "WRONG: differs from SciPy's sums" if row.wrong else "equals SciPy's sums"
    return row


def run_on(settings: Settings, graph: Workload, device: str) -> Iterator[Row]:
    context = open_context(device, settings.threads)
    pattern = [view(place(graph[part], device)) for part in ("indptr", "indices")]
    values = weights_of(graph, device)
    weights = None if values is None else view(values)
    store = _core.wrap_csr(context, *shape_of(graph), pattern[0], pattern[1], weights, False)
    found = _core.louvain(context, store, community_options(None, effort="fast"))
    small_groups = numpy.arange(shape_of(graph)[0], dtype=numpy.int32) // SMALL_GROUP
    for labels in place(fetch(context, found.labels), "cpu"), small_groups:
        count = int(labels.max()) + 1
        inside, between = sums_by_community(graph, labels)
        figures = {"communities": f"{count:,}", "bridges": f"{len(between):,}"}
        given = context, store, view(labels), count
        row = Row("libgraph members", device, figures=figures)
        row.seconds, members = measure(partial(_core.members, *given), settings.repeats)
        yield check(row, place(fetch(context, members.inside_degrees), "cpu"), inside)
        row = Row("libgraph bridges", device, figures=figures)
        row.seconds, bridges = measure(partial(_core.bridges, *given, 0, 0), settings.repeats)
        yield check(row, place(fetch(context, bridges.weights), "cpu"), between)


def run(settings: Settings, graph: Workload) -> Iterator[Row]:
    for device in settings.devices:
        yield from run_on(settings, graph, device)


JOB = graph_job("Members and bridges", ("communities", "bridges"), run)
