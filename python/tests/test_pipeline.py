from pathlib import Path

import numpy as np
import pytest
import scipy.io
import scipy.sparse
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


@pytest.fixture
def experiment(tmp_path: Path) -> Path:
    """A 10x folder of three types of cell, at depths that differ a hundredfold, and with an
    antibody that splits them another way."""
    random = np.random.default_rng(0)
    levels = np.where(np.arange(30) % 3 == np.arange(90)[:, None] % 3, 20, 1)
    genes = random.poisson(levels * random.choice([1, 10, 100], (90, 1)))
    counts = np.column_stack([np.where(np.arange(90) < 45, 10**7, 1), genes])
    scipy.io.mmwrite(tmp_path / "matrix.mtx", scipy.sparse.coo_array(counts.T))
    (tmp_path / "barcodes.tsv").write_text("".join(f"cell{cell}\n" for cell in range(90)))
    lines = [f"G{gene}\tS{gene}\tGene Expression\n" for gene in range(30)]
    (tmp_path / "features.tsv").write_text("CD3\tCD3\tAntibody Capture\n" + "".join(lines))
    return tmp_path


def test_sparse_counts_of_genes_are_normalised_by_default(kind: Kind, experiment: Path) -> None:
    with pytest.warns(UserWarning, match="Antibody Capture"):
        cells = libgraph.read_matrix(experiment)
    assert cells.column_ids == [f"G{gene}" for gene in range(30)]
    found = libgraph.pipeline(kind.sparse(cells.matrix), resolution=0.1)
    assert found.prepare == "counts"
    assert_array_equal(kind.host(found.communities.labels), np.arange(90) % 3)
    assert libgraph.pipeline(cells, prepare="none").prepare == "none"
    assert libgraph.pipeline(kind.sparse(cells.matrix / 7)).prepare == "none"


def test_other_types_of_feature_may_be_chosen(experiment: Path) -> None:
    antibodies = libgraph.read_matrix(experiment, feature_types=["Antibody Capture"])
    assert antibodies.column_ids == ["CD3"]
    both = libgraph.read_matrix(experiment / "matrix.mtx", format="10x", feature_types="all")
    assert (both.matrix.shape, both.ids[1]) == ((90, 31), "cell1")


def test_the_matrix_of_a_folder_is_not_clustered_as_it_is_stored(experiment: Path) -> None:
    with pytest.raises(ValueError, match="format='10x'"):
        libgraph.pipeline(libgraph.read_matrix(experiment / "matrix.mtx"))
    genes = libgraph.pipeline(libgraph.read_matrix(experiment / "matrix.mtx", format="mtx"))
    assert len(genes.communities.labels) == 31
