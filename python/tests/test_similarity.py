from functools import partial

import networkx as nx
import numpy as np
import pytest
import scipy.sparse
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.preprocessing import normalize

import libgraph

from .kinds import Array, Host, Kind


def cosines(documents: Array) -> Host:
    return np.asarray(cosine_similarity(documents.astype(float)))


def distances(a: Host, b: Host, metric: str) -> Array:
    """SciPy's, or for the metrics that it lacks their definitions."""
    products, shared = a @ b.T, np.sign(a) @ np.sign(b).T
    match metric:
        case "dot":
            return -products
        case "overlap":
            return 1 - shared / np.minimum.outer(np.sign(a).sum(1), np.sign(b).sum(1))
        case "tanimoto":
            return 1 - products / (np.add.outer((a * a).sum(1), (b * b).sum(1)) - products)
        case "hellinger":
            return cdist(normalize(a, "l1") ** 0.5, normalize(b, "l1") ** 0.5) / 2**0.5
        case "jaccard" | "dice":
            return cdist(a != 0, b != 0, metric)
        case "minkowski":
            return cdist(a, b, metric, p=3)
    return cdist(a, b, metric.replace("manhattan", "cityblock"))


@pytest.mark.parametrize("metric", [it for it in libgraph.METRICS if "haversine" not in it])
def test_each_metric_is_that_of_scipy(documents: Array, metric: str) -> None:
    a, b = documents[:25], documents[25:]
    expected = distances(a.toarray().astype(float), b.toarray().astype(float), metric)
    for given in (b, b.toarray()):
        found = libgraph.similarity(a, given, metric=metric, distance=True, p=3)
        assert_allclose(found, expected, rtol=1e-5, atol=1e-4)


@pytest.mark.parametrize("metric", libgraph.METRICS[:7])
def test_shared_columns_limit_and_shrink_the_top(kind: Kind, metric: str) -> None:
    random = np.random.default_rng(5)
    rated = random.random((90, 70)) < random.uniform(0.03, 0.5, (90, 1))
    ratings = rated * random.integers(1, 11, rated.shape) / 2
    shared = rated.astype(int) @ rated.T
    plain = (metric != "dot") - distances(ratings, ratings, metric)
    eligible = (shared >= 2) & ~np.eye(90, dtype=bool)
    expected = np.where(eligible, plain * shared / (shared + 7.5), -np.inf)
    best = -np.sort(-expected)[:, :5]

    given = kind.sparse(scipy.sparse.csr_array(ratings.astype(np.float32)))
    found = libgraph.similarity_lists(given, top=5, min_shared=2, shrink=7.5, metric=metric)
    pairs = np.repeat(np.arange(90), np.diff(kind.host(found.offsets))), kind.host(found.indices)
    assert_allclose(kind.host(found.values), best[best > -np.inf], rtol=1e-6)
    assert_allclose(kind.host(found.values), expected[pairs], rtol=1e-6)
    assert_array_equal(kind.host(found.shared), shared[pairs])
    check = partial(
        libgraph.validate.similarity_lists, found, given, top=5, metric=metric, sample=4
    )
    assert check(min_shared=2, shrink=7.5)
    assert not check(min_shared=2, shrink=7)

    found = libgraph.similarity_lists(
        given, threshold=0.1234, min_shared=2, shrink=7.5, metric=metric
    )
    assert_array_equal(np.diff(kind.host(found.offsets)), (expected >= 0.1234).sum(axis=1))


def test_a_range_of_rows_gives_those_rows(kind: Kind, documents: Array) -> None:
    found = kind.host(libgraph.similarity(kind.sparse(documents), rows=range(10, 25)))
    assert found.dtype == np.float32
    assert_allclose(found, cosines(documents)[10:25], atol=1e-5)


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_out_is_filled_and_nothing_beside_it(kind: Kind, documents: Array, dtype: str) -> None:
    wider = kind.dense(np.full((60, 62), 9, dtype))
    out = wider[:, 1:61]
    assert libgraph.similarity(kind.sparse(documents), out=out) is out
    expected = np.pad(cosines(documents), ((0, 0), (1, 1)), constant_values=9)
    assert_allclose(kind.host(wider), expected, atol=1e-5)


def test_tiles_make_up_a_matrix_beyond_the_memory_limit(kind: Kind) -> None:
    rows = np.random.default_rng(0).random((1500, 4), np.float32)
    tiles: dict[int, Host] = {}
    device = libgraph.Device(memory_limit=4 << 20)
    libgraph.similarity_tiles(
        kind.dense(rows), receive=tiles.__setitem__, metric="l2", device=device
    )
    assert len(tiles) > 1
    assert [*tiles] == np.cumsum([0, *map(len, tiles.values())])[:-1].tolist()
    assert_allclose(np.vstack([*tiles.values()]), cdist(rows, rows), rtol=1e-5)


def test_top_lists_the_best_other_rows_first(kind: Kind, documents: Array) -> None:
    expected = cosines(documents) - 2 * np.eye(60)
    found = libgraph.similarity_lists(kind.sparse(documents), top=3)
    assert (found.shape, found.hold_similarities) == ((60, 60), True)
    assert_array_equal(kind.host(found.offsets), np.arange(0, 181, 3))
    assert_array_equal(kind.host(found.indices), np.argsort(-expected)[:, :3].ravel())
    assert_allclose(kind.host(found.values), -np.sort(-expected)[:, :3].ravel(), rtol=1e-6)


def test_a_threshold_lists_each_close_pair_once(kind: Kind, documents: Array) -> None:
    expected = np.triu(cosines(documents), 1)
    expected[expected < 0.4] = 0
    found = libgraph.similarity_lists(kind.sparse(documents), threshold=0.4, upper=True)
    assert_allclose(kind.host_csr(found.to_csr()).toarray(), expected, rtol=1e-6)


def test_a_sparse_result_keeps_distances_of_zero() -> None:
    found = libgraph.similarity_lists([[1], [1], [9]], metric="l1", threshold=2)
    assert not found.hold_similarities
    assert found.to_csr().indices.tolist() == [1, 0]
    assert found.to_csr().data.tolist() == [0, 0]


def test_listed_pairs_get_their_values(kind: Kind, documents: Array) -> None:
    a_rows, b_rows = np.array([5, 0, 5]), np.array([1, 9, 2])
    a, b = kind.sparse(documents[:30]), kind.sparse(documents[30:])
    found = libgraph.similarity_pairs(a, b, a_rows=kind.dense(a_rows), b_rows=b_rows)
    assert_allclose(kind.host(found), cosines(documents)[a_rows, b_rows + 30], rtol=1e-6)


def test_edges_get_the_jaccard_weights_of_networkx(kind: Kind, karate: Array) -> None:
    found = kind.host_csr(libgraph.similarity_edges(kind.sparse(karate), metric="jaccard"))
    assert_array_equal(found.indices, karate.indices)
    network = nx.from_scipy_sparse_array(karate)
    for source, target, weight in nx.jaccard_coefficient(network, network.edges):
        assert found[source, target] == found[target, source] == pytest.approx(weight)


def test_edges_may_compare_features(karate: Array, points: Host) -> None:
    found = libgraph.similarity_edges(karate, points[:34], metric="euclidean")
    assert_allclose(found.toarray(), karate.toarray() * cdist(points[:34], points[:34]), rtol=1e-6)


def test_tfidf_is_that_of_scikit_learn(kind: Kind, documents: Array) -> None:
    expected = TfidfTransformer().fit(documents).transform(documents[:9])
    found = libgraph.prepare(kind.sparse(documents[:9]), "tfidf", corpus=kind.sparse(documents))
    assert_allclose(kind.host_csr(found).toarray(), expected.toarray(), rtol=1e-5)


def test_the_other_preparations_follow_their_definitions(documents: Array) -> None:
    rows = documents.toarray().astype(float)
    totals = rows.sum(1, keepdims=True)
    assert_array_equal(libgraph.prepare(documents, "binary").toarray(), rows != 0)
    assert_allclose(libgraph.prepare(rows, "l2"), normalize(rows), rtol=1e-6)
    counts = np.log1p(rows / totals * np.median(totals))
    assert_allclose(libgraph.prepare(documents, "counts").toarray(), counts, rtol=1e-5)
    standard = (rows - rows.mean(0)) / rows.std(0, ddof=1)
    assert_allclose(libgraph.prepare(documents, "standardize"), standard, atol=1e-5)
