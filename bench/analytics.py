"""PageRank, paths, strong components, cores, triangles and betweenness.

Each is timed from a network on the device to its results there. Making the network from a CSR has a
row of its own, which includes the check of symmetry and a directed graph's transpose. A search
gives parents too, and its time is the median over 16 starts in the largest component.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache, partial

import numpy

import devices
from analytics_peers import PEERS, Peer, run_product
from analytics_problem import DAMPING, Problem, pagerank_fault, search_fault
from devices import place
from job import Case, Job, Row, Settings, run_peer, shape_of
from libgraph import _core
from library import fetch, open_context, view
from timing import measure, measure_each
from workloads import Array, Workload

# The difference between these two numbers of iterations leaves out the work before and after them.
FEW_ITERATIONS, MANY_ITERATIONS = 5, 25
SCORE_TOLERANCE = 1e-6


@dataclass
class Outcome:
    """`vectors` are on the device, and the first is the one that peers give too."""

    seconds: float
    summary: str = ""
    vectors: list[Array] = field(default_factory=list)
    fault: str = ""


@dataclass
class Trial:
    """One analytic's inputs on one device."""

    problem: Problem
    device: str
    context: _core.Context
    network: _core.Network
    repeats: int

    def new(self, *types: str) -> list[Array]:
        return [devices.empty(self.problem.vertices, dtype, self.device) for dtype in types]


def make_network(
    context: _core.Context, shape: tuple[int, int], views: list[_core.View], lengths: Array | None
) -> _core.Network:
    """Wraps the arrays anew, because a CSR remembers whether it is symmetric."""
    csr = _core.wrap_csr(context, *shape, views[0], views[1], None, False)
    weights = None if lengths is None else view(lengths)
    weighting = _core.Weighting.none if lengths is None else _core.Weighting.lengths
    return _core.network_from_csr(context, csr, weights, _core.Direction.as_listed, weighting)


def pattern_of(graph: Workload, device: str) -> list[_core.View]:
    return [view(place(graph[part], device)) for part in ("indptr", "indices")]


def time_network(trial: Trial) -> Outcome:
    graph = trial.problem.graph
    make = partial(make_network, trial.context, shape_of(graph), pattern_of(graph, trial.device))
    seconds, network = measure(partial(make, None), trial.repeats)
    return Outcome(seconds, "directed" if network.is_directed else "undirected")


def run_pagerank(trial: Trial, iterations: int) -> Outcome:
    (scores,) = trial.new("float64")
    options = _core.PagerankOptions(DAMPING, iterations, None, None)
    rank = partial(_core.pagerank, trial.context, trial.network, options, view(scores))
    seconds, ran = measure(rank, trial.repeats)
    return Outcome(seconds, f"{ran} iterations", [scores])


def time_iteration(trial: Trial) -> Outcome:
    few, many = (run_pagerank(trial, count) for count in (FEW_ITERATIONS, MANY_ITERATIONS))
    seconds = (many.seconds - few.seconds) / (MANY_ITERATIONS - FEW_ITERATIONS)
    return Outcome(seconds, vectors=many.vectors)


def time_pagerank(trial: Trial) -> Outcome:
    outcome = run_pagerank(trial, 0)
    outcome.fault = pagerank_fault(trial.problem, outcome.vectors[0])
    return outcome


def as_distances(found: Array) -> Array:
    """A breadth-first search gives -1 hops where the others give infinity."""
    distances = found.astype("float64")
    distances[distances < 0] = numpy.inf
    return distances


def time_search(trial: Trial, *, by_length: bool) -> Outcome:
    vectors = trial.new("float64" if by_length else "int32", "int32")
    distances, parents = map(view, vectors)
    search = _core.shortest_paths if by_length else _core.breadth_first
    seconds, reached = measure_each(
        lambda start: search(trial.context, trial.network, start, distances, parents),
        trial.problem.starts,
    )
    lengths = trial.problem.lengths if by_length else 1
    fault = search_fault(trial.problem, lengths, as_distances(vectors[0]), vectors[1])
    return Outcome(seconds, f"{reached:,} reached", vectors, fault)


def time_strong(trial: Trial) -> Outcome:
    find = partial(_core.strong_components, trial.context, trial.network)
    seconds, found = measure(find, trial.repeats)
    return Outcome(seconds, f"{found.count:,} components", [fetch(trial.context, found.labels)])


def time_cores(trial: Trial) -> Outcome:
    (cores,) = trial.new("int32")
    peel = partial(_core.cores, trial.context, trial.network, view(cores))
    seconds, largest = measure(peel, trial.repeats)
    return Outcome(seconds, f"largest core {largest:,}", [cores])


def time_triangles(trial: Trial) -> Outcome:
    clustering, counts = trial.new("float64", "int64")
    count = partial(_core.triangles, trial.context, trial.network, view(counts), view(clustering))
    seconds, totals = measure(count, trial.repeats)
    return Outcome(seconds, f"{totals[0]:,} triangles", [clustering, counts])


def time_betweenness(trial: Trial) -> Outcome:
    (scores,) = trial.new("float64")
    options = _core.BetweennessOptions(0, 0, view(trial.problem.sample), True)
    score = partial(_core.betweenness, trial.context, trial.network, options, view(scores))
    seconds, sources = measure(score, trial.repeats)
    return Outcome(seconds, f"{sources} sources", [scores])


ANALYTICS: dict[str, Callable[[Trial], Outcome]] = {
    "network": time_network,
    "iteration": time_iteration,
    "pagerank": time_pagerank,
    "bfs": partial(time_search, by_length=False),
    "paths": partial(time_search, by_length=True),
    "strong": time_strong,
    "cores": time_cores,
    "triangles": time_triangles,
    "betweenness": time_betweenness,
}

# What a GPU runs on each graph unless --analytic says otherwise. The CPU runs everything.
COMMON = ("network", "iteration", "pagerank", "bfs")
ON_GPU = {
    "social": (*COMMON, "paths", "cores", "triangles", "betweenness"),
    "rmat22": (*COMMON, "paths", "cores", "triangles", "betweenness"),
    "road": (*COMMON, "paths", "cores", "triangles"),
    "follows": (*COMMON, "strong"),
}


def chosen_analytics(settings: Settings, name: str | None) -> tuple[str, ...]:
    usual = ON_GPU[name] if name and settings.devices[0] == "cuda" else tuple(ANALYTICS)
    return settings.analytics or usual


def make_problem(settings: Settings, graph: Workload) -> Problem:
    context = open_context(settings.devices[0], settings.threads)
    offsets, indices = pattern_of(graph, settings.devices[0])
    csr = _core.wrap_csr(context, *shape_of(graph), offsets, indices, None, False)
    labels = fetch(context, _core.components(context, csr).labels)
    is_directed = not _core.is_symmetric(context, csr)
    return Problem(graph, is_directed, (labels == 0).nonzero()[0], settings.samples)


def run_libgraph(
    settings: Settings, problem: Problem, device: str, analytic: str
) -> tuple[Row, list[Array]]:
    """The row, and the result's vectors on the host. The peak includes the network and those."""
    graph, maker = problem.graph, open_context(device, settings.threads)
    lengths = place(problem.lengths, device) if analytic == "paths" else None
    network = make_network(maker, shape_of(graph), pattern_of(graph, device), lengths)
    maker.trim()
    context = open_context(device, settings.threads)
    outcome = ANALYTICS[analytic](Trial(problem, device, context, network, settings.repeats))
    given = maker.memory_used
    if analytic == "network":
        given = graph["indptr"].nbytes + graph["indices"].nbytes
    peak = context.memory_peak + given + sum(int(vector.nbytes) for vector in outcome.vectors)
    note = f"WRONG: {outcome.fault}" if outcome.fault else outcome.summary
    figures = {"analytic": analytic}
    row = Row("libgraph", device, outcome.seconds, peak, figures, note, bool(outcome.fault))
    return row, [place(vector, "cpu") for vector in outcome.vectors]


def agrees(analytic: str, ours: Array, theirs: Array) -> bool:
    if analytic == "strong":
        pairs = numpy.unique(ours + len(ours) * theirs.astype("int64"))
        return len(pairs) == len(numpy.unique(ours)) == len(numpy.unique(theirs))
    if analytic == "pagerank":
        return bool(abs(ours - theirs).sum() <= SCORE_TOLERANCE)
    if analytic in ("triangles", "betweenness"):
        return numpy.allclose(ours, theirs, rtol=SCORE_TOLERANCE, atol=0)
    return numpy.array_equal(as_distances(ours), theirs)


def compare_peer(peer: Callable[[], Peer], analytic: str, ours: Array, row: Row) -> None:
    row.seconds, theirs = getattr(peer(), analytic)()
    if theirs is None:
        row.note = "not compared: it has other sources"
    else:
        row.wrong = not agrees(analytic, ours, theirs)
        row.note = "WRONG: libgraph's result differs" if row.wrong else "agrees"


def run_peers(
    settings: Settings,
    problem: Problem,
    peers: dict[str, Callable[[], Peer]],
    ours: Row,
    vectors: list[Array],
) -> list[Row]:
    """The peers' rows on the device of `ours`, which gains the ratio to the faster of them."""
    analytic, rows = ours.figures["analytic"], []
    if analytic == "iteration":
        program, module = ("cuSPARSE", "cupyx") if ours.device == "cuda" else ("SciPy", "scipy")
        multiply = partial(run_product, settings, problem)
        rows.append(run_peer(f"{program} SpMV", ours.device, module, multiply))
    elif analytic != "network" and ours.device == "cpu":
        for program, peer in peers.items():
            compare = partial(compare_peer, peer, analytic, vectors[0])
            rows.append(run_peer(program, "cpu", PEERS[program][0], compare))
        if ours.seconds and (times := [row.seconds for row in rows if row.seconds]):
            ours.speedup = min(times) / ours.seconds
            ours.figures["speed-up"] = f"{ours.speedup:.2f}"
    for row in rows:
        row.figures["analytic"] = analytic
    return rows


def run(name: str | None, settings: Settings, graph: Workload) -> Iterator[Row]:
    problem = make_problem(settings, graph)
    peers: dict[str, Callable[[], Peer]] = {
        program: cache(partial(make, settings, problem)) for program, (_, make) in PEERS.items()
    }
    for analytic in chosen_analytics(settings, name):
        expected = None
        for device in settings.devices:
            row, vectors = run_libgraph(settings, problem, device, analytic)
            found = [vector.tobytes() for vector in vectors]
            if expected and not row.wrong:
                row.wrong = found != expected
                verdict = "WRONG: not the same" if row.wrong else "the same"
                row.note = f"{verdict} bytes as {settings.devices[0]}"
            expected = found
            others = run_peers(settings, problem, peers, row, vectors) if settings.peers else []
            yield from (row, *others)


JOB = Job(
    "Analytics",
    {name: Case(name, partial(run, name)) for name in ON_GPU},
    ("analytic", "speed-up"),
    partial(run, None),
)
