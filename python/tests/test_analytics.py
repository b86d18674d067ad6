"""PageRank, paths, strong components, cores, triangles and betweenness, in each kind of array.

The values for Zachary's karate club are NetworkX's.
"""

import dataclasses
import os
import signal
from collections.abc import Callable

import numpy as np
import pytest
import scipy.sparse

import libgraph
from libgraph import Device, Network, validate

from .kinds import Array, Kind

CHAIN = np.eye(3, k=1)


@pytest.fixture(params=["matrix", "network"])
def club(request: pytest.FixtureRequest, kind: Kind, karate: Array) -> Array:
    graph = kind.sparse(karate)
    return Network(graph, weighting="none") if request.param == "network" else graph


def test_pagerank_and_its_highest_scores(kind: Kind, club: Array) -> None:
    scores = libgraph.pagerank(club).scores
    assert kind.host(scores)[[33, 0]] == pytest.approx([0.1009191823, 0.0969972854], abs=1e-8)
    assert kind.host(libgraph.top_scores(scores, 3)).tolist() == [33, 0, 32]
    assert len(libgraph.top_scores(scores, 100)) == 34


def test_a_matrix_is_taken_as_it_is_listed(kind: Kind) -> None:
    for graph in kind.dense(CHAIN), kind.sparse(scipy.sparse.csr_array(CHAIN)):
        scores = kind.host(libgraph.pagerank(graph).scores)
        assert scores == pytest.approx([0.1844167819, 0.3411710466, 0.4744121715], abs=1e-8)
        assert kind.host(libgraph.breadth_first(graph, 1).hops).tolist() == [-1, 0, 1]
        assert kind.host(libgraph.breadth_first(graph, 1, directed=False).hops)[0] == 1
        assert libgraph.components(graph, strong=True).count == 3
        assert libgraph.components(graph, strong=True, directed=False).count == 1
        assert libgraph.components(Network(graph)).count == 1


def test_pagerank_takes_its_options(kind: Kind) -> None:
    """With no damping the scores are the teleports' shares, and one iteration is easy to follow."""
    graph = kind.dense(CHAIN)

    def scores(**options: Array) -> list[float]:
        return list(kind.host(libgraph.pagerank(graph, **options).scores))

    assert scores(damping=0, sources=kind.dense(np.array([0, 2]))) == pytest.approx([0.5, 0, 0.5])
    assert scores(damping=0, sources={1: 1, 2: 3}) == pytest.approx([0, 0.25, 0.75])
    assert scores(damping=0, sources=[2, 1], source_weights=[1, 3]) == pytest.approx(
        [0, 0.75, 0.25]
    )
    assert scores(damping=0.5, iterations=1) == pytest.approx([4 / 18, 7 / 18, 7 / 18])
    assert libgraph.pagerank(graph, iterations=7).iterations == 7
    fork = kind.dense(np.array([[0.0, 1, 3], [0, 0, 0], [0, 0, 0]]))
    weighted, plain = (
        kind.host(libgraph.pagerank(fork, weighted=it).scores) for it in (True, False)
    )
    assert (weighted[2] - weighted[0]) / (weighted[1] - weighted[0]) == pytest.approx(3)
    assert plain[1] == plain[2]


def test_a_search_gives_hops_parents_and_paths(kind: Kind, club: Array) -> None:
    found = libgraph.breadth_first(club, 16)
    assert np.bincount(kind.host(found.hops)).tolist() == [1, 2, 3, 12, 8, 8]
    assert (found.source, found.reached, kind.host(found.parents)[16]) == (16, 34, -1)
    assert kind.host(found.path_to(26)).tolist() == [16, 5, 0, 8, 33, 26]
    by_length = libgraph.shortest_paths(club, 16)
    assert np.array_equal(kind.host(by_length.distances), kind.host(found.hops))
    assert kind.host(libgraph.neighborhood(club, 16, 2)).tolist() == [0, 4, 5, 6, 10, 16]


def test_a_vertex_that_is_not_reached_has_no_path(kind: Kind) -> None:
    found = libgraph.shortest_paths(kind.dense(2.5 * CHAIN), 1)
    assert kind.host(found.distances).tolist() == [np.inf, 0, 2.5]
    assert kind.host(found.parents).tolist() == [-1, -1, 1]
    assert [kind.host(found.path_to(it)).tolist() for it in range(3)] == [[], [1], [1, 2]]
    assert (
        kind.host(libgraph.shortest_paths(kind.dense(2.5 * CHAIN), 1, weighted=False).distances)[2]
        == 1
    )


def test_cores_and_triangles(kind: Kind, club: Array) -> None:
    cores, triangles = libgraph.cores(club), libgraph.triangles(club)
    assert (cores.max_core, (kind.host(cores.numbers) == 4).sum()) == (4, 10)
    assert (triangles.total, kind.host(triangles.counts)[0]) == (45, 18)
    assert kind.host(triangles.clustering)[0] == pytest.approx(0.15)
    shares = triangles.transitivity, triangles.mean_clustering
    assert shares == pytest.approx((0.2556818, 0.5706385))


def test_betweenness_is_exact_or_sampled(kind: Kind, club: Array) -> None:
    exact = libgraph.betweenness(club)
    assert (kind.host(exact.scores)[0], exact.sources) == (pytest.approx(0.4376352814), 34)
    pairs = libgraph.betweenness(club, normalized=False).scores
    assert kind.host(pairs)[0] == pytest.approx(231.0714286)
    first, again, other = (libgraph.betweenness(club, samples=5, seed=it) for it in (1, 1, 2))
    assert first.sources == 5
    assert np.array_equal(kind.host(first.scores), kind.host(again.scores))
    assert not np.array_equal(kind.host(first.scores), kind.host(other.scores))
    # The vertex 11 hangs from 0, so all of its paths pass there.
    assert kind.host(libgraph.betweenness(club, sources=[11]).scores)[0] == pytest.approx(1)


def test_an_empty_graph_has_empty_results() -> None:
    graph = scipy.sparse.csr_array((0, 0))
    assert libgraph.pagerank(graph).scores.shape == libgraph.betweenness(graph).scores.shape == (0,)
    assert libgraph.cores(graph).max_core == libgraph.triangles(graph).total == 0
    assert libgraph.components(graph, strong=True).count == 0
    assert Network.from_edges([], []).vertices == 0


CHECKED = [
    ("pagerank", "scores", (), {"damping": 0.7, "sources": [3, 4], "directed": False}),
    ("betweenness", "scores", (), {"samples": 9, "seed": 3, "normalized": False}),
    ("breadth_first", "hops", (20,), {}),
    ("breadth_first", "parents", (20,), {}),
    ("shortest_paths", "distances", (20,), {}),
    ("shortest_paths", "parents", (20,), {"weighted": False}),
    ("components", "labels", (), {"strong": True}),
    ("cores", "numbers", (), {}),
    ("triangles", "counts", (), {}),
    ("triangles", "clustering", (), {}),
]


@pytest.mark.parametrize(("name", "field", "arguments", "options"), CHECKED)
def test_a_validator_passes_a_result_and_fails_a_changed_one(
    kind: Kind, name: str, field: str, arguments: tuple[int, ...], options: dict[str, Array]
) -> None:
    graph = kind.sparse(scipy.sparse.random_array((40, 40), density=0.12, format="csr", rng=1))
    found = getattr(libgraph, name)(graph, *arguments, **options)
    outcome = getattr(validate, name)(found, graph, *arguments, **options)
    assert outcome, outcome.first_mismatch
    changed = kind.host(getattr(found, field)).copy()
    changed[7] += 1
    wrong = dataclasses.replace(found, **{field: kind.dense(changed)})
    assert not getattr(validate, name)(wrong, graph, *arguments, **options)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: libgraph.pagerank(CHAIN, damping=1), ValueError, "damping"),
        (lambda: libgraph.pagerank(CHAIN, iterations=0), ValueError, "iterations"),
        (lambda: libgraph.pagerank(CHAIN, sources=[]), ValueError, "sources"),
        (lambda: libgraph.pagerank(CHAIN, sources=[3]), ValueError, "sources"),
        (lambda: libgraph.pagerank(CHAIN, sources=[True, False, True]), TypeError, "row numbers"),
        (lambda: libgraph.pagerank(CHAIN, source_weights=[1]), TypeError, "no sources"),
        (lambda: libgraph.pagerank(CHAIN, directed="no"), TypeError, "directed"),  # type: ignore[arg-type]
        (lambda: libgraph.pagerank(np.ones((5, 2))), ValueError, "from_edges"),
        (lambda: libgraph.shortest_paths(-CHAIN, 0), ValueError, "is -1"),
        (lambda: libgraph.shortest_paths(np.full((2, 2), np.nan), 0), ValueError, "(?i)nan"),
        (lambda: libgraph.breadth_first(CHAIN, 3), ValueError, "source"),
        (lambda: libgraph.breadth_first(CHAIN, "a"), TypeError, "no ids"),
        (lambda: libgraph.breadth_first(CHAIN, 0).path_to(3), ValueError, "there are 3 vertices"),
        (lambda: libgraph.betweenness(CHAIN, samples=1, sources=[0]), TypeError, "only one"),
    ],
)
def test_a_wrong_argument_is_named(
    call: Callable[[], object], error: type[Exception], message: str
) -> None:
    with pytest.raises(error, match=message):
        call()


def test_progress_is_told_and_ctrl_c_ends_the_call() -> None:
    graph = scipy.sparse.random_array((3000, 3000), density=2e-3, format="csr", rng=0)
    told: list[float] = []

    def interrupt(_: str, done: float) -> None:
        told.append(done)
        os.kill(os.getpid(), signal.SIGINT)

    network = Network(graph, device="cpu")
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            libgraph.betweenness(network, device=Device(threads=1, progress=interrupt))
    finally:
        signal.signal(signal.SIGINT, before)
    assert len(told) == 1
    assert told[0] < 1
    assert libgraph.betweenness(network, samples=2).sources == 2
