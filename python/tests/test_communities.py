import networkx as nx
import numpy as np
import pytest
import scipy.sparse
import sklearn.metrics
from numpy.testing import assert_allclose, assert_array_equal

import libgraph
import libgraph.estimators

from .kinds import Array, Host, Kind

methods = pytest.mark.parametrize("method", ["louvain", "leiden"])


def modularity(graph: Array, labels: Host, resolution: float = 1) -> float:
    groups = [np.flatnonzero(labels == label) for label in np.unique(labels)]
    network = nx.from_scipy_sparse_array(graph)
    return float(nx.community.modularity(network, groups, resolution=resolution))


@methods
def test_the_karate_club_gets_its_best_partition(kind: Kind, karate: Array, method: str) -> None:
    found = getattr(libgraph, method)(kind.sparse(karate), effort="best")
    labels = kind.host(found.labels)
    assert np.bincount(labels).tolist() == [12, 11, 6, 5]
    assert found.count == 4
    assert found.modularity == found.quality == pytest.approx(0.4197896)
    assert found.modularity == pytest.approx(modularity(karate, labels))


def test_a_list_of_resolutions_gives_a_partition_for_each(karate: Array) -> None:
    found = libgraph.leiden(karate, resolution=[0.1, 1, 4])
    assert [each.resolution for each in found] == [0.1, 1, 4]
    assert found[0].count < found[1].count < found[2].count
    for each in found:
        assert each.modularity == pytest.approx(modularity(karate, each.labels, each.resolution))


def test_cpm_finds_the_triangles(triangles: Array) -> None:
    found = libgraph.leiden(triangles, objective="cpm", resolution=0.5)
    assert found.labels.tolist() == [0, 0, 0, 1, 1, 1]
    assert found.quality == pytest.approx(2 * (3 - 0.5 * 3))
    assert found.modularity == pytest.approx(5 / 14)


def test_levels_nest_and_can_be_limited() -> None:
    grid = nx.to_scipy_sparse_array(nx.grid_2d_graph(40, 40))
    found = libgraph.louvain(grid, keep_levels=True)
    assert len(found.levels) > 1
    assert_array_equal(found.levels[-1], found.labels)
    for fine, coarse in zip(found.levels, found.levels[1:], strict=False):
        assert len(set(zip(fine, coarse, strict=True))) == fine.max() + 1
    assert libgraph.louvain(grid, max_levels=1).count > found.count


def test_the_seed_decides_among_equal_partitions() -> None:
    ring = nx.to_scipy_sparse_array(nx.cycle_graph(300))
    first, again, other = (libgraph.louvain(ring, seed=seed).labels for seed in (1, 1, 2**64 - 1))
    assert_array_equal(first, again)
    assert (first != other).any()


def test_initial_labels_that_are_best_are_kept(kind: Kind) -> None:
    ring = nx.to_scipy_sparse_array(nx.cycle_graph(400), dtype=np.float32)
    arcs = (np.arange(400) + 7) % 400 // 20
    found = libgraph.louvain(kind.sparse(ring), initial=kind.dense(arcs))
    assert sklearn.metrics.adjusted_rand_score(arcs, kind.host(found.labels)) == 1


@pytest.mark.parametrize(
    ("merge", "both", "one"),
    [("max", 3, 5), ("sum", 4, 5), ("min", 1, 5), ("mean", 2, 5), ("mutual", 1, 0)],
)
def test_directions_merge_as_asked(merge: str, both: int, one: int) -> None:
    directed = np.array([[0, 1, 0], [3, 0, 5], [0, 0, 0]])
    expected = np.array([[0, both, 0], [both, 0, one], [0, one, 0]])
    assert_array_equal(libgraph.symmetrize(directed, merge).toarray(), expected)
    assert libgraph.score(directed, [0, 1, 2], merge=merge).volumes.tolist() == [*expected.sum(0)]
    assert libgraph.louvain(directed, merge=merge, resolution=0.1).count == (1 if one else 2)


def test_components_are_those_of_scipy(kind: Kind) -> None:
    graph = scipy.sparse.random_array((200, 200), density=0.004, format="csr", rng=3)
    count, labels = scipy.sparse.csgraph.connected_components(graph, connection="weak")
    found = libgraph.components(kind.sparse(graph))
    assert found.count == count
    assert sklearn.metrics.adjusted_rand_score(labels, kind.host(found.labels)) == 1


def test_the_triangles_have_their_known_scores(kind: Kind, triangles: Array) -> None:
    labels = kind.dense(np.array([70, 70, 70, -4, -4, -4]))
    scores = libgraph.score(kind.sparse(triangles), labels, resolution=0.5)
    assert (scores.modularity, scores.cpm, scores.coverage) == pytest.approx((17 / 28, 3, 6 / 7))
    assert kind.host(scores.labels).tolist() == [70, -4]
    assert kind.host(scores.sizes).tolist() == [3, 3]
    assert kind.host(scores.internal_weights).tolist() == [3, 3]
    assert kind.host(scores.volumes).tolist() == [7, 7]
    assert kind.host(scores.components).tolist() == [1, 1]
    assert_allclose(kind.host(scores.conductances), 1 / 7)


def test_contracting_keeps_the_inner_weight_in_loops(kind: Kind, triangles: Array) -> None:
    found = libgraph.contract(kind.sparse(triangles), [0, 0, 0, 1, 1, 1], 2)
    assert kind.host_csr(found).toarray().tolist() == [[3, 1], [1, 3]]


def test_agreement_is_that_of_scikit_learn(kind: Kind) -> None:
    labels, truth = np.random.default_rng(0).integers(0, 4, (2, 30))
    found = libgraph.compare_labels(kind.dense(labels), truth)
    assert found.ari == pytest.approx(sklearn.metrics.adjusted_rand_score(truth, labels))
    assert found.nmi == pytest.approx(sklearn.metrics.normalized_mutual_info_score(truth, labels))


def test_cpm_is_at_the_density_of_the_graph_by_default(karate: Array) -> None:
    density = 78 / (34 * 33 / 2)
    for detect in (libgraph.louvain, libgraph.leiden):
        found = detect(karate, objective="cpm")
        assert found.resolution == pytest.approx(density)
        assert 2 <= found.count <= 10
        assert detect(karate).resolution == 1
        assert detect(karate, objective="cpm", resolution=1).resolution == 1
    scores = libgraph.score(karate, found.labels)
    assert (scores.cpm, scores.cpm_resolution) == pytest.approx((found.quality, density))
    clusters = libgraph.estimators.Leiden(affinity="precomputed", objective="cpm").fit(karate)
    assert_array_equal(clusters.labels_, found.labels)


def test_a_graph_beyond_the_memory_limit_gives_the_same_communities() -> None:
    graph = scipy.sparse.random_array((3000, 3000), density=0.02, rng=np.random.default_rng(0))
    limited = libgraph.Device(threads=1, memory_limit=graph.nnz * 4)
    with pytest.raises(MemoryError):
        libgraph.contract(graph, np.arange(3000) % 2, 2, device=limited)
    expected = libgraph.louvain(graph, effort="fast", merge="sum")
    found = libgraph.louvain(graph, effort="fast", merge="sum", device=limited)
    assert found.modularity == expected.modularity
    assert np.array_equal(found.labels, expected.labels)
