"""Louvain and Leiden, on a graph that is already built and known to be symmetric."""

import math
from collections.abc import Iterator
from functools import partial

import numpy

import libgraph
from devices import place
from job import Case, Job, Row, Settings, graph_job, run_peer, shape_of, size_of
from libgraph import _core
from libgraph._communities import community_options
from library import fetch, open_context, peak_with_input, view
from similarity_peers import scipy_matrix
from timing import measure
from workloads import Array, Workload, row_of_entry, xp

# The library sums weights in fixed point and the check sums them in float64; both err far less.
MODULARITY_TOLERANCE = 1e-8

CPM_RESOLUTION = 0.01
COPIES = 30  # of `social`, which then has over 2^31 entries

METHODS = ("louvain", "leiden")
EFFORTS = ("fast", "default", "best")


def weights_of(graph: Workload, device: str) -> Array | None:
    return None if bool((graph["data"] == 1).all()) else place(graph["data"], device)


def modularity(graph: Workload, labels: Array) -> float:
    """At resolution 1, in float64, sharing no code with the programs that are measured."""
    weights = graph["data"].astype(xp.float64)
    total = float(weights.sum())
    if total == 0:
        return 0.0
    labels = xp.asarray(labels)
    source, target = labels[row_of_entry(graph)], labels[graph["indices"]]
    inside = float((weights * (source == target)).sum())
    volumes = xp.bincount(source, weights=weights)
    return inside / total - float(((volumes / total) ** 2).sum())


def score(row: Row, graph: Workload, labels: Array) -> float:
    """Fills in the row's figures from labels on the host, and returns their modularity."""
    value = modularity(graph, labels)
    communities = numpy.count_nonzero(numpy.bincount(labels))
    row.figures |= {"modularity": f"{value:.6f}", "communities": f"{communities:,}"}
    return value


def run_libgraph(
    settings: Settings, graph: Workload, device: str, method: str, effort: str
) -> tuple[Row, bytes]:
    """The row, and the bytes of the labels and of the modularity that the library reports."""
    row = Row(f"libgraph {method.title()}", device, figures={"effort": effort})
    arrays = [place(graph[part], device) for part in ("indptr", "indices")]
    arrays.append(weights_of(graph, device))
    offsets, indices, values = arrays
    weights = None if values is None else view(values)
    context = open_context(device, settings.threads)
    store = _core.wrap_csr(context, *shape_of(graph), view(offsets), view(indices), weights, False)
    if not _core.is_symmetric(context, store):
        row.wrong, row.note = True, "WRONG: a symmetric graph was found not to be"
        return row, b""
    find = partial(getattr(_core, method), context, store, community_options(None, effort=effort))
    row.seconds, partition = measure(find, settings.repeats)
    row.peak_bytes = peak_with_input(context, arrays)
    labels, reported = place(fetch(context, partition.labels), "cpu"), partition.modularity
    if not abs(score(row, graph, labels) - reported) <= MODULARITY_TOLERANCE:
        row.wrong, row.note = True, f"WRONG: it reports a modularity of {reported!r}"
    return row, labels.tobytes() + numpy.float64(reported).tobytes()


def edges_of(graph: Workload) -> tuple[Array, Array, Array | None]:
    """Each edge once, on the host: its two ends, and its weight unless all are 1."""
    source = place(row_of_entry(graph), "cpu")
    target = place(graph["indices"], "cpu").astype(numpy.int64)
    weights = weights_of(graph, "cpu")
    once = source < target
    return source[once], target[once], None if weights is None else weights[once].astype(float)


def run_networkit(settings: Settings, graph: Workload, row: Row) -> None:
    import networkit

    networkit.setNumberOfThreads(settings.threads)
    source, target, weights = edges_of(graph)
    theirs = networkit.Graph(shape_of(graph)[0], weighted=weights is not None)
    theirs.addEdges((source, target) if weights is None else (weights, (source, target)))
    row.seconds, found = measure(lambda: networkit.community.PLM(theirs).run(), settings.repeats)
    score(row, graph, numpy.array(found.getPartition().getVector(), dtype=numpy.int64))


def run_igraph(settings: Settings, graph: Workload, method: str, row: Row) -> None:
    import igraph

    source, target, weights = edges_of(graph)
    theirs = igraph.Graph(n=shape_of(graph)[0], edges=numpy.column_stack((source, target)))
    listed = None if weights is None else weights.tolist()
    if method == "louvain":
        find = partial(theirs.community_multilevel, listed)
        row.note = "one thread"
    else:
        # CPM with degrees for the vertices' weights, at a resolution of 1/2m, is modularity.
        degrees = theirs.strength(weights=listed)
        find = partial(
            theirs.community_leiden,
            objective_function="CPM",
            weights=listed,
            node_weights=degrees,
            resolution=1 / sum(degrees),
            n_iterations=2,
        )
        row.note = "one thread, 2 iterations"
    row.seconds, found = measure(find, settings.repeats)
    score(row, graph, numpy.array(found.membership, dtype=numpy.int64))


def run_on_devices(settings: Settings, graph: Workload, method: str, effort: str) -> Iterator[Row]:
    measured, *compared = settings.devices
    row, expected = run_libgraph(settings, graph, measured, method, effort)
    yield row
    for device in compared:
        row, result = run_libgraph(settings, graph, device, method, effort)
        if not row.wrong:
            row.wrong = result != expected
            verdict = "WRONG: not the same" if row.wrong else "the same"
            row.note = f"{verdict} bytes of labels and modularity as {measured}"
        yield row


def run(method: str, settings: Settings, graph: Workload) -> Iterator[Row]:
    for effort in settings.efforts:
        yield from run_on_devices(settings, graph, method, effort)
    cpu_peers = "cpu" in settings.devices and settings.peers
    if cpu_peers and method == "louvain":
        yield run_peer("NetworKit PLM", "cpu", "networkit", partial(run_networkit, settings, graph))
    if settings.igraph or (cpu_peers and method == "leiden"):
        program = f"igraph {method.title()}"
        yield run_peer(program, "cpu", "igraph", partial(run_igraph, settings, graph, method))


def run_from_host(settings: Settings, graph: Workload) -> Iterator[Row]:
    """The package's function, from a SciPy matrix to NumPy labels, with its checks and copies."""
    matrix = scipy_matrix(graph)
    for name in settings.devices:
        row = Row("libgraph Leiden", name)
        device = libgraph.Device(name, threads=settings.threads)
        find = partial(libgraph.leiden, matrix, device=device)
        row.seconds, found = measure(find, settings.repeats)
        if not abs(score(row, graph, found.labels) - found.modularity) <= MODULARITY_TOLERANCE:
            row.wrong, row.note = True, f"WRONG: it reports a modularity of {found.modularity!r}"
        yield row


def run_streamed(settings: Settings, graph: Workload) -> Iterator[Row]:
    """Louvain on the device, and then from the host under a limit of a quarter of that peak."""
    device = settings.devices[0]
    resident, expected = run_libgraph(settings, graph, device, "louvain", "default")
    yield resident
    if resident.seconds is None or resident.peak_bytes is None:
        return
    host, context = open_context("cpu", settings.threads), open_context(device, settings.threads)
    offsets, indices = (view(place(graph[part], "cpu")) for part in ("indptr", "indices"))
    values = weights_of(graph, "cpu")
    weights = None if values is None else view(values)
    store = _core.wrap_csr(host, *shape_of(graph), offsets, indices, weights, False)
    row = Row("libgraph Louvain, streamed", device, wrong=not _core.is_symmetric(host, store))
    context.set_limits(settings.threads, resident.peak_bytes // 4)
    find = partial(_core.louvain, context, store, community_options(None))
    row.seconds, partition = measure(find, settings.repeats)
    row.peak_bytes = context.memory_peak
    labels = place(fetch(context, partition.labels), "cpu")
    score(row, graph, labels)
    row.wrong |= labels.tobytes() + numpy.float64(partition.modularity).tobytes() != expected
    verdict = "WRONG: not the same" if row.wrong else "the same"
    row.note = f"{verdict} bytes, in {row.seconds / resident.seconds:.1f} times the time"
    yield row


def unweighted_store(context: _core.Context, offsets: Array, indices: Array) -> _core.Csr:
    vertices = len(offsets) - 1
    store = _core.wrap_csr(context, vertices, vertices, view(offsets), view(indices), None, False)
    if not _core.is_symmetric(context, store):
        raise RuntimeError("a symmetric graph was found not to be")
    return store


def run_cpm(settings: Settings, graph: Workload) -> Iterator[Row]:
    """Leiden with CPM, on an unweighted graph without loops."""
    row = Row(f"libgraph Leiden, CPM at {CPM_RESOLUTION}", settings.devices[0])
    arrays = [place(graph[part], row.device) for part in ("indptr", "indices")]
    context = open_context(row.device, settings.threads)
    options = community_options(CPM_RESOLUTION, objective="cpm")
    find = partial(_core.leiden, context, unweighted_store(context, *arrays), options)
    row.seconds, partition = measure(find, settings.repeats)
    row.peak_bytes = peak_with_input(context, arrays)
    labels = xp.asarray(fetch(context, partition.labels))
    sizes = xp.bincount(labels)
    inside = int((labels[row_of_entry(graph)] == labels[graph["indices"]]).sum()) / 2
    quality = inside - CPM_RESOLUTION * int((sizes * (sizes - 1)).sum()) / 2
    row.figures |= {"quality": f"{quality:,.0f}", "communities": f"{len(sizes):,}"}
    if not math.isclose(quality, partition.quality, rel_tol=MODULARITY_TOLERANCE):
        row.wrong, row.note = True, f"WRONG: it reports a quality of {partition.quality!r}"
    yield row


def side_by_side(graph: Workload) -> tuple[Array, Array]:
    """The offsets and indices of COPIES copies of a graph."""
    vertices, entries = size_of(graph)
    copies = xp.arange(COPIES, dtype=xp.int64)[:, None]
    starts = (graph["indptr"][:-1] + copies * entries).ravel()
    indices = graph["indices"] + (copies * vertices).astype(xp.int32)
    return xp.concatenate([starts, xp.asarray([COPIES * entries])]), indices.ravel()


def modularity_of_copies(graph: Workload, labels: Array) -> float:
    """It counts the inner entries copy by copy, so that no temporary array has all the entries."""
    total, sources = COPIES * size_of(graph)[1], row_of_entry(graph)
    inside = sum(
        int((part[sources] == part[graph["indices"]]).sum()) for part in labels.reshape(COPIES, -1)
    )
    volumes = xp.bincount(labels, weights=xp.tile(xp.diff(graph["indptr"]), COPIES).astype(float))
    return inside / total - float(((volumes / total) ** 2).sum())


def run_copies(settings: Settings, graph: Workload) -> Iterator[Row]:
    row = Row(f"libgraph Louvain, {COPIES} copies", settings.devices[0])
    arrays = [place(array, row.device) for array in side_by_side(graph)]
    context = open_context(row.device, settings.threads)
    store = unweighted_store(context, *arrays)
    find = partial(_core.louvain, context, store, community_options(None))
    row.seconds, partition = measure(find, settings.repeats)
    row.peak_bytes = peak_with_input(context, arrays)
    labels = xp.asarray(fetch(context, partition.labels))
    value = modularity_of_copies(graph, labels)
    row.figures |= {"modularity": f"{value:.6f}", "communities": f"{int(labels.max()) + 1:,}"}
    if not abs(value - partition.modularity) <= MODULARITY_TOLERANCE:
        row.wrong, row.note = True, f"WRONG: it reports a modularity of {partition.modularity!r}"
    yield row


CPM_JOB = Job("Leiden with CPM", {"social": Case("social", run_cpm)}, ("quality", "communities"))
COPIES_JOB = Job(
    "Louvain of copies side by side",
    {"social": Case("social", run_copies)},
    ("modularity", "communities"),
)
STREAMED_JOB = graph_job(
    "Louvain in a quarter of its memory", ("effort", "modularity", "communities"), run_streamed
)
HOST_JOB = Job(
    "Leiden from SciPy to NumPy",
    {"social": Case("social", run_from_host)},
    ("modularity", "communities"),
)
JOBS = {
    method: graph_job(method.title(), ("effort", "modularity", "communities"), partial(run, method))
    for method in METHODS
}
