"""The analytics in NetworKit and igraph, and the sparse product beside a PageRank iteration.

Making a peer's graph is not timed. Neither peer is asked for the parents of a search. Each method
returns its seconds, and a vector to compare with libgraph's or None.
"""

import statistics
from collections.abc import Callable
from functools import cache, partial
from typing import Any, TypeAlias, TypeVar

import numpy

from analytics_problem import DAMPING, PAGERANK_ERROR, Problem
from devices import place
from job import Row, Settings, shape_of
from timing import LONG_SECONDS, measure, measure_each, time_once
from workloads import Array, row_of_entry

Result = TypeVar("Result")
Timed: TypeAlias = tuple[float, Array | None]
# Neither peer has type information.
Graph: TypeAlias = Any

PRODUCTS = 20


class Peer:
    def __init__(self, settings: Settings, problem: Problem) -> None:
        self.settings, self.problem = settings, problem
        self.graph = cache(self.make_graph)

    def make_graph(self, *, directed: bool, weighted: bool = False) -> Graph:
        raise NotImplementedError

    def edges(self, directed: bool, weighted: bool) -> tuple[Array, Array, Array | None]:
        """Each edge once, on the host: its two ends, and its length if it is `weighted`."""
        problem = self.problem
        sources = place(row_of_entry(problem.graph), "cpu")
        targets = place(problem.graph["indices"], "cpu").astype(numpy.int64)
        if directed:
            kept = numpy.arange(len(sources))
        elif problem.is_directed:
            low, high = numpy.minimum(sources, targets), numpy.maximum(sources, targets)
            kept = numpy.unique(low * problem.vertices + high, return_index=True)[1]
        else:
            kept = numpy.flatnonzero(sources < targets)
        lengths = place(problem.lengths, "cpu")[kept].astype(float) if weighted else None
        return sources[kept], targets[kept], lengths

    @property
    def plain(self) -> Graph:
        return self.graph(directed=self.problem.is_directed)

    def measure(self, call: Callable[[], Result]) -> tuple[float, Result]:
        """A first run that is long counts as it is, since a peer may take minutes."""
        first, result = time_once(call)
        if first > LONG_SECONDS or self.settings.repeats == 0:
            return first, result
        return statistics.median(time_once(call)[0] for _ in range(self.settings.repeats)), result


class NetworKit(Peer):
    def __init__(self, settings: Settings, problem: Problem) -> None:
        import networkit

        super().__init__(settings, problem)
        self.module = networkit
        networkit.setNumberOfThreads(settings.threads)

    def make_graph(self, *, directed: bool, weighted: bool = False) -> Graph:
        sources, targets, lengths = self.edges(directed, weighted)
        graph = self.module.Graph(self.problem.vertices, weighted=weighted, directed=directed)
        graph.addEdges((lengths, (sources, targets)) if weighted else (sources, targets))
        return graph

    def scores(self, make: Callable[[], Any]) -> tuple[float, Array]:
        seconds, found = self.measure(lambda: make().run())
        return seconds, numpy.array(found.scores())

    def search(self, method: Callable[..., Any], graph: Graph) -> Timed:
        seconds, found = measure_each(
            lambda start: method(graph, start, storePaths=False).run(), self.problem.starts
        )
        distances = numpy.array(found.getDistances())
        return seconds, numpy.where(distances > 1e300, numpy.inf, distances)

    def pagerank(self) -> Timed:
        centrality, graph = self.module.centrality, self.plain
        # An iteration that changes the scores by this much leaves the error that libgraph promises.
        change = PAGERANK_ERROR * (1 - DAMPING) / DAMPING
        sinks = centrality.SinkHandling.DistributeSinks

        def make() -> object:
            method = centrality.PageRank(graph, DAMPING, change, distributeSinks=sinks)
            method.norm = centrality.Norm.L1_NORM
            return method

        # In an undirected graph it loses the mass of isolated vertices, which scales all alike.
        seconds, scores = self.scores(make)
        return seconds, scores / scores.sum()

    def bfs(self) -> Timed:
        return self.search(self.module.distance.BFS, self.plain)

    def paths(self) -> Timed:
        graph = self.graph(directed=self.problem.is_directed, weighted=True)
        return self.search(self.module.distance.Dijkstra, graph)

    def strong(self) -> Timed:
        methods, graph = self.module.components, self.plain
        is_directed = self.problem.is_directed
        make = methods.StronglyConnectedComponents if is_directed else methods.ConnectedComponents
        seconds, found = self.measure(lambda: make(graph).run())
        return seconds, numpy.array(found.getPartition().getVector())

    def cores(self) -> Timed:
        graph = self.graph(directed=False)
        return self.scores(partial(self.module.centrality.CoreDecomposition, graph))

    def triangles(self) -> Timed:
        """The faster of its two methods."""
        make = partial(
            self.module.centrality.LocalClusteringCoefficient, self.graph(directed=False)
        )
        both = [self.scores(partial(make, turbo=turbo)) for turbo in (False, True)]
        return min(both, key=lambda timed: timed[0])

    def betweenness(self) -> Timed:
        """It draws as many sources of its own, so the scores cannot be compared."""
        make = self.module.centrality.EstimateBetweenness
        return self.scores(partial(make, self.plain, len(self.problem.sample), False, True))[
            0
        ], None


class Igraph(Peer):
    def __init__(self, settings: Settings, problem: Problem) -> None:
        import igraph

        super().__init__(settings, problem)
        self.module = igraph

    def make_graph(self, *, directed: bool, weighted: bool = False) -> Graph:
        sources, targets, lengths = self.edges(directed, weighted)
        edges = numpy.column_stack((sources, targets))
        graph = self.module.Graph(n=self.problem.vertices, edges=edges, directed=directed)
        if lengths is not None:
            graph.es["length"] = lengths.tolist()
        return graph

    def vector(self, call: Callable[[], list[float]]) -> Timed:
        seconds, found = self.measure(call)
        return seconds, numpy.array(found)

    def search(self, graph: Graph, **options: str) -> Timed:
        seconds, found = measure_each(partial(graph.distances, **options), self.problem.starts)
        return seconds, numpy.array(found[0], dtype=float)

    def pagerank(self) -> Timed:
        """PRPACK's tolerance is fixed at 1e-10."""
        return self.vector(partial(self.plain.pagerank, damping=DAMPING))

    def bfs(self) -> Timed:
        return self.search(self.plain)

    def paths(self) -> Timed:
        graph = self.graph(directed=self.problem.is_directed, weighted=True)
        return self.search(graph, weights="length", algorithm="dijkstra")

    def strong(self) -> Timed:
        """igraph remembers that a graph is connected, and would then do no work. The base class
        leaves out the Python object that wraps the labels."""

        def find() -> list[float]:
            getattr(self.plain, "__invalidate_cache")()
            labels: list[float] = self.module.GraphBase.connected_components(self.plain, "strong")
            return labels

        return self.vector(find)

    def cores(self) -> Timed:
        return self.vector(self.graph(directed=False).coreness)

    def triangles(self) -> Timed:
        graph = self.graph(directed=False)
        return self.vector(partial(graph.transitivity_local_undirected, mode="zero"))

    def betweenness(self) -> Timed:
        """Its sums over the sample are scaled to an estimate of all pairs. No source counts towards
        its own score, so a vertex in the sample is estimated from one source fewer."""
        sample = self.problem.sample
        seconds, sums = self.measure(partial(self.plain.betweenness, sources=sample.tolist()))
        sources = numpy.full(self.problem.vertices, len(sample))
        sources[sample] -= 1
        return seconds, numpy.array(sums) * (self.problem.vertices - 1) / numpy.maximum(sources, 1)


PEERS: dict[str, tuple[str, Callable[[Settings, Problem], Peer]]] = {
    "NetworKit": ("networkit", NetworKit),
    "igraph": ("igraph", Igraph),
}


def run_product(settings: Settings, problem: Problem, row: Row) -> None:
    """One float64 product of the matrix with a vector: SciPy's, or cuSPARSE's through CuPy."""
    if row.device == "cuda":
        from cupyx.scipy import sparse
    else:
        from scipy import sparse

    graph = problem.graph
    parts = graph["data"].astype("float64"), graph["indices"], graph["indptr"].astype("int32")
    arrays = tuple(place(part, row.device) for part in parts)
    matrix = sparse.csr_matrix(arrays, shape=shape_of(graph))
    vector = place(numpy.ones(problem.vertices), row.device)

    def multiply() -> None:
        for _ in range(PRODUCTS):
            matrix.dot(vector)

    row.seconds = measure(multiply, settings.repeats)[0] / PRODUCTS
