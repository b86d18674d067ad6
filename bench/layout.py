"""The layout of a graph, with its start, beside umap-learn's on the CPU.

For features, the graph is the umap graph of their neighbours, which is made beforehand. A layout is
judged by its rank of edges: for a random edge, the share of all vertices that lie nearer to one end
than the other end does. Random positions have 0.5.
"""

from collections.abc import Iterator
from functools import partial

import numpy
import scipy.sparse

import devices
import libgraph
from job import Case, Job, Row, Settings, run_peer, shape_of
from libgraph import _core
from libgraph._layout import layout_options
from library import open_context, peak_with_input, view
from timing import measure
from workloads import CSR_PARTS, Array, Workload

EPOCHS = 200
NEIGHBORS = 14  # scanpy's 15 count the row itself
JUDGED_EDGES = 10_000
COMPARED_VERTICES = 1000
WORST_RANK = 0.4


def graph_of(data: Workload, device: str) -> scipy.sparse.csr_matrix:
    if "x" in data:
        rows = devices.place(data["x"], "cpu")
        graph = libgraph.neighbor_graph(rows, NEIGHBORS, kind="umap", recall=0.99, device=device)
        return scipy.sparse.csr_matrix(graph)
    offsets, indices = (devices.place(data[part], "cpu") for part in CSR_PARTS[:2])
    ones = numpy.ones(len(indices), "float32")
    return scipy.sparse.csr_matrix((ones, indices, offsets), shape_of(data))


def judge(row: Row, graph: scipy.sparse.csr_matrix, positions: Array) -> float:
    random = numpy.random.default_rng(0)
    entries = random.integers(graph.nnz, size=JUDGED_EDGES)
    ends = positions[numpy.searchsorted(graph.indptr, entries, "right") - 1]
    lengths = numpy.linalg.norm(ends - positions[graph.indices[entries]], axis=1)
    others = positions[random.integers(len(positions), size=COMPARED_VERTICES)]
    nearer = sum(numpy.linalg.norm(ends - other, axis=1) < lengths for other in others)
    rank = float(numpy.mean(nearer)) / COMPARED_VERTICES
    row.figures["rank of edges"] = f"{rank:.4f}"
    return rank


def run_libgraph(
    settings: Settings, graph: scipy.sparse.csr_matrix, device: str
) -> tuple[Row, Array]:
    row, context = Row("libgraph", device), open_context(device, settings.threads)
    parts = graph.indptr.astype("int64"), graph.indices, graph.data
    arrays = [devices.place(part, device) for part in parts]
    vertices = graph.shape[0]
    offsets, indices, values = map(view, arrays)
    csr = _core.wrap_csr(context, vertices, vertices, offsets, indices, values, False)
    positions = devices.empty((vertices, 2), "float32", device)
    call = partial(_core.layout, context, csr, layout_options(epochs=EPOCHS), view(positions))
    row.seconds, _ = measure(call, settings.repeats)
    row.peak_bytes = peak_with_input(context, arrays)
    positions = devices.place(positions, "cpu")
    if not judge(row, graph, positions) < WORST_RANK:
        row.wrong, row.note = True, "WRONG: its edges are nearly as long as in a random layout"
    return row, positions


def run_umap_learn(graph: scipy.sparse.csr_matrix, rows: Array, row: Row) -> None:
    """Times the step that scanpy calls, with a seed. A small run first lets Numba compile it."""
    from umap.umap_ import find_ab_params, simplicial_set_embedding

    a, b = find_ab_params(1, 0.5)
    forces = {"initial_alpha": 1.0, "a": a, "b": b, "gamma": 1.0, "negative_sample_rate": 5}

    def embed(count: int) -> Array:
        positions, _ = simplicial_set_embedding(
            rows[:count],
            graph[:count, :count],
            n_components=2,
            n_epochs=EPOCHS,
            init="spectral",
            random_state=numpy.random.RandomState(0),
            metric="euclidean",
            metric_kwds={},
            densmap=False,
            densmap_kwds={},
            output_dens=False,
            **forces,
        )
        return positions

    embed(min(len(rows), 500))
    row.seconds, positions = measure(partial(embed, len(rows)), 0)
    judge(row, graph, positions)


def run(settings: Settings, data: Workload) -> Iterator[Row]:
    device = settings.devices[0]
    graph = graph_of(data, device)
    ours, positions = run_libgraph(settings, graph, device)
    others = []
    if len(settings.devices) > 1:
        on_cpu, cpu_positions = run_libgraph(settings, graph, "cpu")
        on_cpu.wrong |= not numpy.array_equal(positions, cpu_positions)
        on_cpu.note = "WRONG: other bytes" if on_cpu.wrong else "the same bytes"
        others.append(on_cpu)
    if settings.peers and device == "cpu" and "x" in data:
        rows = devices.place(data["x"], "cpu")
        peer = run_peer("umap-learn", "cpu", "umap", partial(run_umap_learn, graph, rows))
        ours.speedup = peer.seconds / ours.seconds if peer.seconds and ours.seconds else None
        others.append(peer)
    yield from (ours, *others)


CASES = {name: Case(name, run) for name in ("cells", "social", "road")}
JOB = Job("Layout in 200 epochs", CASES, ("rank of edges",), run)
