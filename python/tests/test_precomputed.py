"""The estimators' precomputed distances and inverse transforms, against scikit-learn's."""

import pickle

import networkx as nx
import numpy as np
import pytest
import sklearn.decomposition
import sklearn.neighbors
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline

import libgraph
from libgraph import estimators

from .kinds import DATASETS, Host


def test_searches_agree_with_scikit_learn(points: Host) -> None:
    among, between = cdist(points[:90], points[:90]), cdist(points[90:], points[:90])
    ours = estimators.NearestNeighbors(4, metric="precomputed", radius=2.5).fit(among)
    ours = pickle.loads(pickle.dumps(ours))
    right = sklearn.neighbors.NearestNeighbors(n_neighbors=4, metric="precomputed", radius=2.5)
    right.fit(among)
    for queries in (None, between, right.kneighbors_graph(between, 9, "distance")):
        assert_array_equal(ours.kneighbors(queries)[1], right.kneighbors(queries)[1])
        graphs = [it.radius_neighbors_graph(queries, mode="distance") for it in (ours, right)]
        assert_allclose(graphs[0].toarray(), graphs[1].toarray(), rtol=1e-6)
    with pytest.raises(ValueError, match="of 2 neighbours, and 4 are wanted"):
        ours.kneighbors(right.kneighbors_graph(between, 2, "distance"))
    with pytest.raises(ValueError, match="square"):
        ours.fit(between)
    with pytest.raises(ValueError, match="Negative"):
        ours.fit(-among)


def test_a_classifier_follows_a_transformer_and_is_split_as_pairs(points: Host) -> None:
    labels = np.random.default_rng(0).choice([*"abc"], 120)
    voter = estimators.KNeighborsClassifier(metric="precomputed", weights="distance")
    right = cross_val_score(
        sklearn.neighbors.KNeighborsClassifier(weights="distance"), points, labels
    )
    assert_array_equal(cross_val_score(voter, cdist(points, points), labels), right)
    steps = make_pipeline(estimators.KNeighborsTransformer(8), voter)
    assert_array_equal(cross_val_score(steps, points, labels), right)


def test_distances_give_the_graph_of_the_rows(points: Host) -> None:
    distances, right = cdist(points, points), libgraph.neighbor_graph(points, 14).toarray()
    umap = estimators.UMAP(metric="precomputed", n_epochs=20).fit(distances)
    assert_allclose(umap.graph_.toarray(), right, atol=1e-4)
    assert_array_equal(umap.transform(distances[:5]), umap.embedding_[:5])
    leiden = estimators.Leiden(0.3, metric="precomputed").fit(distances)
    assert_allclose(leiden.affinity_matrix_.toarray(), right, atol=1e-4)
    with pytest.raises(ValueError, match="only distances"):
        umap.inverse_transform(umap.embedding_)


@pytest.mark.parametrize("whiten", [False, True])
def test_pca_goes_back_as_scikit_learn_does(points: Host, whiten: bool) -> None:
    pair = estimators.PCA(3, whiten=whiten), sklearn.decomposition.PCA(3, whiten=whiten)
    ours, right = (it.inverse_transform(it.fit_transform(points)) for it in pair)
    assert_allclose(ours, right, atol=1e-3)
    with pytest.raises(ValueError, match="each of the 3 components"):
        pair[0].inverse_transform(points)


def test_umap_goes_back_to_the_rows_nearby(points: Host) -> None:
    umap = estimators.UMAP(n_epochs=50).fit(points)
    assert_array_equal(umap.inverse_transform(umap.embedding_), points)
    middles = [umap.embedding_[cluster::3].mean(axis=0) for cluster in range(3)]
    means = [points[cluster::3].mean(axis=0) for cluster in range(3)]
    assert_allclose(umap.inverse_transform(middles), means, atol=2)


def test_estimators_take_tables_and_graphs() -> None:
    iris = libgraph.read_matrix(DATASETS / "iris.csv", label_column="species")
    model = pickle.loads(pickle.dumps(estimators.PCA(2).fit(iris)))
    assert_array_equal(model.transform(iris), model.transform(iris.matrix))
    cliques = nx.ring_of_cliques(3, 5)
    labels = estimators.Leiden(affinity="precomputed").fit_predict(cliques)
    assert libgraph.compare_labels(labels, {node: node // 5 for node in cliques}).ari == 1
