import numpy as np
import pytest
import sklearn.decomposition
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist

import libgraph

from .kinds import Array, Host, Kind


def test_the_pipeline_finds_the_clusters_and_shows_its_steps(kind: Kind, points: Host) -> None:
    found = libgraph.pipeline(kind.dense(points), components=3, resolution=0.2)
    assert_array_equal(kind.host(found.communities.labels), np.arange(120) % 3)
    scores = kind.host(found.scores)
    expected = sklearn.decomposition.PCA(3).fit_transform(points.astype(float))
    assert_allclose(scores, expected, atol=1e-3)
    assert found.model is not None
    assert_allclose(kind.host(found.model.transform(kind.dense(points))), expected, atol=1e-3)
    nearest = np.argsort(cdist(scores, scores))[:, 1:15]
    assert_array_equal(kind.host(found.neighbors.indices), nearest)
    assert np.take_along_axis(kind.host_csr(found.graph).toarray(), nearest, 1).all()
    assert [*found.seconds] == ["prepare", "pca", "knn", "graph", "leiden"]
    assert found.columns is None


def test_the_pipeline_may_skip_pca(points: Host) -> None:
    found = libgraph.pipeline(points, components=0, k=3, metric="manhattan", kind="connectivity")
    assert (found.model, found.scores) == (None, None)
    nearest = np.argsort(cdist(points, points, "cityblock"))[:, 1:4]
    assert_array_equal(found.graph.indices, np.sort(nearest).ravel())


def test_the_pipeline_may_whiten_and_still_search_the_rows(points: Host) -> None:
    found = libgraph.pipeline(points, components=2, whiten=True, search_rows=True, k=2)
    assert_allclose(np.std(np.asarray(found.scores), axis=0, ddof=1), 1, rtol=1e-5)
    assert_array_equal(found.neighbors.indices, np.argsort(cdist(points, points))[:, 1:3])


def test_counts_keep_the_variable_columns_of_scanpy() -> None:
    scanpy = pytest.importorskip("scanpy", reason="needs scanpy")
    random = np.random.default_rng(0)
    counts: Array = random.poisson(random.gamma(2, size=(150, 400)) * random.uniform(1, 9, 400))
    cells = scanpy.AnnData(counts.astype(np.float32))
    scanpy.pp.normalize_total(cells)
    scanpy.pp.log1p(cells)
    scanpy.pp.highly_variable_genes(cells, n_top_genes=30)
    found = libgraph.pipeline(counts, prepare="counts", variable_columns=30)
    assert_array_equal(found.columns, np.flatnonzero(cells.var["highly_variable"]))
