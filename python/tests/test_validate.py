"""Validation accepts results that come from other libraries, and rejects them once damaged."""

import dataclasses
from pathlib import Path

import networkx
import numpy as np
import pytest
import scipy.sparse
import sklearn.decomposition
from scipy.spatial.distance import cdist

import libgraph
from libgraph import validate

from .kinds import Array, Host, Kind

pytestmark = pytest.mark.skipif(
    not Path(libgraph.__file__).with_name("libgraph_reference.so").exists(),
    reason="needs a package that was built with GraphBLAS",
)

SIDES = np.array([0, 0, 0, 1, 1, 1])
# Each triangle has 3 of the 7 edges and half of the degrees.
MODULARITY = 2 * (3 / 7 - 1 / 4)


def doubled(matrix: Array) -> Array:
    """A copy whose last value is twice as large."""
    copy = matrix.copy()
    (copy.data if scipy.sparse.issparse(copy) else copy.reshape(-1))[-1] *= 2
    return copy


def test_communities_need_the_right_modularity(kind: Kind, triangles: Array) -> None:
    graph = kind.sparse(triangles)
    right = libgraph.Partition(kind.dense(SIDES), 2, MODULARITY, MODULARITY, 1, ())
    assert validate.communities(right, graph)
    outcome = validate.communities(dataclasses.replace(right, modularity=0.5), graph)
    assert not outcome
    assert outcome.max_error == pytest.approx(0.5 - MODULARITY)
    assert "modularity" in outcome.first_mismatch


def test_cpm_communities_need_the_right_quality(triangles: Array) -> None:
    right = libgraph.Partition(SIDES, 2, MODULARITY, 2 * (3 - 0.5 * 3), 0.5, ())
    assert validate.communities(right, triangles, objective="cpm")
    wrong = dataclasses.replace(right, quality=4)
    assert not validate.communities(wrong, triangles, objective="cpm")


def test_scores_need_both_totals(karate: Array) -> None:
    labels = np.arange(34) % 3
    groups = [np.flatnonzero(labels == label).tolist() for label in range(3)]
    modularity = networkx.community.modularity(networkx.Graph(karate), groups)
    right = dataclasses.replace(libgraph.score(karate, labels), modularity=modularity)
    assert validate.score(right, karate, labels)
    assert not validate.score(dataclasses.replace(right, modularity=0.3), karate, labels)
    assert not validate.score(dataclasses.replace(right, cpm=right.cpm + 1), karate, labels)


def test_components_must_not_split_a_connected_graph(triangles: Array) -> None:
    assert validate.components(libgraph.Components(np.zeros(6, int), 1), triangles)
    assert not validate.components(libgraph.Components(SIDES, 2), triangles)


def test_derived_graphs_need_every_value(kind: Kind, triangles: Array) -> None:
    graph, both_ways = kind.sparse(triangles), (triangles + triangles.T).tocsr()
    assert validate.symmetrize(kind.sparse(both_ways), graph, "sum")
    assert not validate.symmetrize(kind.sparse(doubled(both_ways)), graph, "sum")
    groups = scipy.sparse.csr_array(np.array([[3.0, 1], [1, 3]]))
    assert validate.contract(kind.sparse(groups), graph, SIDES, 2)
    assert not validate.contract(kind.sparse(doubled(groups)), graph, SIDES, 2)


@pytest.mark.parametrize("whiten", [False, True])
def test_a_model_and_its_scores_must_be_those_of_scikit_learn(points: Host, whiten: bool) -> None:
    theirs = sklearn.decomposition.PCA(2, whiten=whiten).fit(points.astype(float))
    variances, ratios = theirs.explained_variance_, theirs.explained_variance_ratio_
    model = libgraph.PcaModel(
        theirs.components_, theirs.mean_, variances, ratios, variances[0] / ratios[0], 120, whiten
    )
    assert validate.pca(model, points)
    assert not validate.pca(dataclasses.replace(model, mean=doubled(model.mean)), points)
    scores = theirs.transform(points.astype(float)).astype(np.float32)
    assert validate.transform(scores, model, points)
    assert not validate.transform(doubled(scores), model, points)


def test_neighbours_must_be_the_nearest(kind: Kind, points: Host) -> None:
    rows, queries = points[:100], points[100:]
    distances = cdist(queries, rows, "cityblock").astype(np.float32)
    order = distances.argsort(axis=1, kind="stable")

    def check(indices: Host, sample: int | None = None) -> validate.Validation:
        values = np.take_along_axis(distances, indices, axis=1)
        found = libgraph.Neighbors(kind.dense(indices), kind.dense(values), 1)
        return validate.knn(found, kind.dense(rows), 3, kind.dense(queries), p=1, sample=sample)

    assert check(order[:, :3])
    assert not check(order[:, 1:4])
    assert 0 < check(order[:, :3], sample=2).checked < check(order[:, :3]).checked


def test_each_form_of_similarity_needs_the_right_values(documents: Array) -> None:
    dense = documents.toarray().astype(float)
    cosines = (1 - cdist(dense, dense, "cosine")).astype(np.float32)
    assert validate.similarity(cosines[5:9], documents, rows=range(5, 9))
    assert not validate.similarity(cosines[5:9], documents, rows=range(6, 10))

    np.fill_diagonal(cosines, 0)
    rows, best, values = np.arange(60), cosines.argmax(axis=1), cosines.max(axis=1)
    graph = scipy.sparse.csr_array((values, best, np.arange(61)), shape=(60, 60))
    for given, is_right in ((graph, True), (doubled(graph), False)):
        lists = libgraph.Lists(given.indptr, best, given.data, (60, 60), True)
        outcomes = [
            validate.similarity_lists(lists, documents, top=1),
            validate.similarity_pairs(given.data, documents, a_rows=rows, b_rows=best),
            validate.similarity_edges(given, graph, documents),
        ]
        assert [bool(outcome) for outcome in outcomes] == [is_right] * 3
