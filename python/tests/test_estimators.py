from typing import Any

import numpy as np
import pytest
import sklearn.base
import sklearn.decomposition
import sklearn.neighbors
import sklearn.pipeline
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.utils.estimator_checks import check_estimator

import libgraph
from libgraph import Device, estimators

from .kinds import Array, Host, Kind


# One check casts NaN labels within scikit-learn, and one is for estimators of the array API.
@pytest.mark.filterwarnings("ignore:Skipping check check_array_api_input")
@pytest.mark.filterwarnings("ignore:invalid value encountered in cast")
@pytest.mark.parametrize("name", estimators.__all__)
def test_scikit_learn_accepts_each_estimator(name: str) -> None:
    results = check_estimator(getattr(estimators, name)())
    assert sum(result["status"] == "passed" for result in results) > 30


def test_neighbours_are_those_of_scikit_learn(kind: Kind, points: Host) -> None:
    rows, queries = points[:100], points[100:]
    peer = sklearn.neighbors.NearestNeighbors(metric="manhattan").fit(rows)
    ours = estimators.NearestNeighbors(metric="manhattan").fit(kind.dense(rows))
    distances, indices = ours.kneighbors(kind.dense(queries), 3)
    assert_allclose(kind.host(distances), peer.kneighbors(queries, 3)[0], rtol=1e-5)
    assert_array_equal(kind.host(indices), peer.kneighbors(queries, 3)[1])
    assert_array_equal(kind.host(ours.kneighbors(return_distance=False)), peer.kneighbors()[1])
    graph = kind.host_csr(ours.kneighbors_graph())
    assert_array_equal(graph.toarray(), peer.kneighbors_graph().toarray())


@pytest.mark.parametrize("mode", ["distance", "connectivity"])
def test_the_transformer_is_that_of_scikit_learn(kind: Kind, documents: Array, mode: str) -> None:
    peer = sklearn.neighbors.KNeighborsTransformer(n_neighbors=4, mode=mode)
    expected = peer.fit_transform(documents.toarray().astype(float))
    ours, rows = estimators.KNeighborsTransformer(4, mode=mode), kind.sparse(documents)
    for graph in (ours.fit_transform(rows), ours.transform(rows)):
        assert kind.host_csr(graph).nnz == expected.nnz
        assert_allclose(kind.host_csr(graph).toarray(), expected.toarray(), atol=1e-5)


@pytest.mark.filterwarnings("error::sklearn.exceptions.EfficiencyWarning")
def test_the_transformer_feeds_scikit_learn_in_order(points: Host) -> None:
    labels = np.random.default_rng(0).integers(0, 3, 100)
    chain = sklearn.pipeline.make_pipeline(
        estimators.KNeighborsTransformer(9),
        sklearn.neighbors.KNeighborsClassifier(3, metric="precomputed"),
    ).fit(points[:100], labels)
    peer = sklearn.neighbors.KNeighborsClassifier(3).fit(points[:100], labels)
    assert_array_equal(chain.predict(points[100:]), peer.predict(points[100:]))


def test_the_transformer_puts_a_row_ahead_of_its_duplicates() -> None:
    graph = estimators.KNeighborsTransformer(1).fit_transform(np.ones((3, 2)))
    assert graph.indices.tolist() == [0, 1, 1, 0, 2, 0]


def test_the_transformer_gives_scanpy_its_own_graph(points: Host) -> None:
    scanpy = pytest.importorskip("scanpy", reason="needs scanpy")
    ours, theirs = scanpy.AnnData(points), scanpy.AnnData(points)
    scanpy.pp.neighbors(ours, transformer=estimators.KNeighborsTransformer(15))
    scanpy.pp.neighbors(theirs, n_neighbors=15)
    found, expected = (cells.obsp["connectivities"].toarray() for cells in (ours, theirs))
    assert_allclose(found, expected, atol=1e-4)


def test_the_classifier_is_that_of_scikit_learn(kind: Kind, points: Host) -> None:
    labels = np.random.default_rng(0).choice([4, 9, 11], 120)
    peer = sklearn.neighbors.KNeighborsClassifier(weights="distance").fit(points[:90], labels[:90])
    ours = estimators.KNeighborsClassifier(weights="distance")
    ours.fit(kind.dense(points[:90]), kind.dense(labels[:90]))
    queries = kind.dense(points[90:])
    assert_array_equal(kind.host(ours.predict(queries)), peer.predict(points[90:]))
    assert_allclose(
        kind.host(ours.predict_proba(queries)), peer.predict_proba(points[90:]), atol=1e-5
    )
    assert ours.score(queries, kind.dense(labels[90:])) == peer.score(points[90:], labels[90:])


def test_the_classifier_takes_names_whatever_the_rows(kind: Kind, points: Host) -> None:
    names = np.array(["oak", "ash", "elm"] * 40)
    assert_array_equal(
        estimators.KNeighborsClassifier().fit(kind.dense(points), names).predict(None), names
    )


def test_pca_has_the_attributes_of_scikit_learn(kind: Kind, points: Host) -> None:
    peer, ours = sklearn.decomposition.PCA(), estimators.PCA()
    expected = peer.fit_transform(points.astype(float))
    assert_allclose(kind.host(ours.fit_transform(kind.dense(points))), expected, atol=1e-3)
    for name in ("components_", "mean_", "explained_variance_", "singular_values_"):
        assert_allclose(kind.host(getattr(ours, name)), getattr(peer, name), atol=1e-4)
    assert_array_equal(ours.get_feature_names_out(), peer.get_feature_names_out())


@pytest.mark.parametrize("name", ["Louvain", "Leiden"])
def test_clusters_come_from_rows_or_a_graph(
    kind: Kind, points: Host, karate: Array, name: str
) -> None:
    make = getattr(estimators, name)
    assert_array_equal(kind.host(make(0.2).fit_predict(kind.dense(points))), np.arange(120) % 3)
    club = make(affinity="precomputed", effort="best").fit(kind.sparse(karate))
    assert (club.n_clusters_, club.modularity_) == (4, pytest.approx(0.4197896))


def test_distances_are_no_affinity(points: Host) -> None:
    with pytest.raises(ValueError, match="not strengths"):
        estimators.Leiden(affinity="distance").fit(points)


@pytest.mark.parametrize("name", estimators.__all__)
def test_a_clone_keeps_its_device(name: str, points: Host) -> None:
    clone = sklearn.base.clone(getattr(estimators, name)(device=Device("cpu", threads=5000)))
    with pytest.raises(ValueError, match="5000 threads"):
        clone.fit(points, np.arange(120) % 3)


@pytest.mark.parametrize(
    "parameters",
    [
        {"p": 1},
        {"p": 3},
        {"p": np.inf},
        {"p": 1, "metric": "euclidean"},
        {"p": None, "metric_params": {"p": 1}},
        {"p": 3, "metric_params": {"w": np.arange(7.0)}, "algorithm": "brute"},
        {"metric_params": {"w": np.arange(7.0)}, "algorithm": "brute"},
        {"algorithm": "kd_tree", "leaf_size": 5, "n_jobs": -1},
        *({"metric": name} for name in ["l1", "l2", "cityblock", "infinity", "p", "cosine"]),
        *({"metric": name} for name in ["correlation", "canberra", "sqeuclidean", "chebyshev"]),
    ],
)
def test_parameters_mean_what_they_do_in_scikit_learn(
    points: Host, parameters: dict[str, Any]
) -> None:
    rows, queries, labels = points[:100].astype(float), points[100:], np.arange(100) % 3
    peer = sklearn.neighbors.NearestNeighbors(**parameters).fit(rows)
    for name in ("NearestNeighbors", "KNeighborsTransformer", "KNeighborsClassifier"):
        ours = getattr(estimators, name)(**parameters, random_state=None).fit(rows, labels)
        assert_allclose(
            ours.kneighbors(queries)[0], peer.kneighbors(queries)[0], rtol=1e-4, atol=1e-6
        )


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.DataConversionWarning")
@pytest.mark.parametrize("metric", ["jaccard", "dice", "hamming", "braycurtis"])
def test_metrics_of_counts_are_those_of_scikit_learn(metric: str) -> None:
    rows = np.random.default_rng(0).poisson(1, (40, 12)).astype(float)
    peer = sklearn.neighbors.NearestNeighbors(metric=metric, algorithm="brute").fit(rows)
    ours = estimators.NearestNeighbors(metric=metric).fit(rows)
    assert_allclose(ours.kneighbors()[0], peer.kneighbors()[0], atol=1e-6)


def test_a_power_alone_means_minkowski(points: Host) -> None:
    peer = sklearn.neighbors.NearestNeighbors(n_neighbors=3, p=1).fit(points)
    assert_array_equal(libgraph.knn(points, 3, p=1).indices, peer.kneighbors()[1])
    clusters = estimators.Leiden(affinity="connectivity", n_neighbors=3, p=1, n_jobs=1).fit(points)
    assert_array_equal(clusters.affinity_matrix_.toarray(), peer.kneighbors_graph().toarray())
    assert libgraph.similarity([[0, 0]], [[3, 4]], p=3) == pytest.approx(91 ** (1 / 3))


@pytest.mark.parametrize(
    ("parameters", "words"),
    [
        ({"n_jobs": 5000}, "5000 threads"),
        ({"algorithm": "quick"}, "algorithm"),
        ({"metric_params": {"V": 1}}, "'V'"),
        ({"metric": "precomputed"}, "precomputed"),
        ({"p": 0.5}, "0.5"),
    ],
)
def test_what_cannot_be_honoured_is_refused(
    points: Host, parameters: dict[str, Any], words: str
) -> None:
    with pytest.raises(ValueError, match=words):
        estimators.NearestNeighbors(**parameters).fit(points)


@pytest.mark.parametrize("share", [0.5, 0.9, 0.99])
def test_pca_keeps_a_share_of_the_variance(kind: Kind, points: Host, share: float) -> None:
    parameters: dict[str, Any] = {"svd_solver": "full", "random_state": 3, "whiten": True}
    expected = sklearn.decomposition.PCA(share, **parameters).fit_transform(points.astype(float))
    found = estimators.PCA(share, **parameters).fit_transform(kind.dense(points))
    assert_allclose(kind.host(found), expected, atol=1e-3)
