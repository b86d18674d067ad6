import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import sklearn.neighbors
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist

import libgraph

from .kinds import Array, Host, Kind


def test_a_row_is_left_out_of_its_own_list(kind: Kind, points: Host) -> None:
    expected = cdist(points, points)
    found = libgraph.knn(kind.dense(points), 6)
    assert_array_equal(kind.host(found.indices), np.argsort(expected)[:, 1:7])
    assert_allclose(kind.host(found.distances), np.sort(expected)[:, 1:7], rtol=1e-6)
    assert found.recall == 1


def test_a_row_may_come_first_in_its_own_list() -> None:
    assert libgraph.knn([[1], [1]], 2, include_self=True).indices.tolist() == [[0, 1], [1, 0]]


def test_sparse_rows_take_dense_queries_and_weights(kind: Kind, documents: Array) -> None:
    rows, queries, weights = documents[10:], documents[:10].toarray(), np.linspace(0.1, 2, 40)
    expected = cdist(queries, rows.toarray(), "minkowski", p=3, w=weights)
    found = libgraph.knn(
        kind.sparse(rows),
        4,
        kind.dense(queries),
        metric="minkowski",
        p=3,
        feature_weights=kind.dense(weights),
    )
    assert_array_equal(kind.host(found.indices), np.argsort(expected)[:, :4])
    assert_allclose(kind.host(found.distances), np.sort(expected)[:, :4], rtol=1e-6)


def test_a_search_for_a_recall_reaches_it_and_reports_it() -> None:
    rows = np.random.default_rng(0).random((60_000, 12), np.float32)
    found = libgraph.knn(rows, 5, recall=0.8)
    true = np.argsort(cdist(rows[:300], rows))[:, 1:6]
    recall = (found.indices[:300, :, None] == true[:, None, :]).any(axis=2).mean()
    assert 0.77 < recall < 1
    assert found.recall == pytest.approx(recall, abs=0.05)


@pytest.mark.parametrize("mode", ["connectivity", "distance"])
def test_directed_graphs_are_those_of_scikit_learn(kind: Kind, points: Host, mode: str) -> None:
    expected = sklearn.neighbors.kneighbors_graph(points.astype(float), 5, mode=mode)
    found = kind.host_csr(libgraph.neighbor_graph(kind.dense(points), 5, kind=mode))
    assert_allclose(found.toarray(), expected.toarray(), rtol=1e-6)


def test_the_umap_graph_has_its_known_weights() -> None:
    found = libgraph.neighbor_graph([[0], [1], [3], [7], [15]], 2).toarray()
    assert_allclose([found[0, 1], found[0, 2], found[1, 3]], [1, 0.82775, 0.58497], atol=1e-4)


@pytest.mark.parametrize("vote", ["uniform", "distance"])
def test_votes_are_those_of_scikit_learn(kind: Kind, points: Host, vote: str) -> None:
    rows, queries = points[:100], points[100:]
    labels = np.random.default_rng(0).choice([-5, 3, 2**40], 100)
    peer = sklearn.neighbors.KNeighborsClassifier(7, weights=vote).fit(rows.astype(float), labels)
    found = libgraph.classify(
        kind.dense(rows), kind.dense(labels), 7, kind.dense(queries), vote=vote, probabilities=True
    )
    assert_array_equal(kind.host(found.classes), peer.classes_)
    assert_array_equal(kind.host(found.labels), peer.predict(queries))
    assert_allclose(kind.host(found.probabilities), peer.predict_proba(queries), atol=1e-6)


def test_an_index_searches_joins_and_classifies_after_a_pickle(kind: Kind, points: Host) -> None:
    index = pickle.loads(pickle.dumps(libgraph.Index(kind.dense(points), metric="manhattan")))
    nearest = np.argsort(cdist(points, points, "cityblock"))
    assert_array_equal(kind.host(index.search(3, kind.dense(points[:9])).indices), nearest[:9, :3])
    assert_array_equal(kind.host_csr(index.graph(1, kind="connectivity")).indices, nearest[:, 1])
    votes = index.classify(np.arange(120), 1)
    assert_array_equal(kind.host(votes.labels), nearest[:, 1])
    assert votes.probabilities is None


def test_threads_may_share_an_index(points: Host) -> None:
    index = libgraph.Index(points)
    nearest = np.argsort(cdist(points, points))
    with ThreadPoolExecutor(4) as threads:
        for k, found in enumerate(threads.map(index.search, range(1, 60)), 1):
            assert_array_equal(found.indices, nearest[:, 1 : k + 1])


def test_identical_rows_are_one_component_of_their_distance_graph(kind: Kind) -> None:
    rows = kind.dense(np.array([[0, 0], [0, 0], [5, 5], [5, 5]], np.float32))
    graph = libgraph.neighbor_graph(rows, 1, kind="distance")
    for strong in (False, True):
        assert kind.host(libgraph.components(graph, strong=strong).labels).tolist() == [0, 0, 1, 1]
    assert libgraph.validate.components(libgraph.components(graph), graph)
