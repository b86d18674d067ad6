import pickle
from pathlib import Path

import numpy as np
import pytest
import sklearn.decomposition
from numpy.testing import assert_allclose

import libgraph

from .kinds import Array, Host, Kind


@pytest.mark.parametrize("whiten", [False, True])
def test_a_fit_is_that_of_scikit_learn(kind: Kind, points: Host, whiten: bool) -> None:
    peer = sklearn.decomposition.PCA(3, whiten=whiten).fit(points.astype(float))
    model = libgraph.pca(kind.dense(points), 3, whiten=whiten)
    assert (model.rows, model.whiten) == (120, whiten)
    assert model.total_variance == pytest.approx(points.astype(float).var(0, ddof=1).sum())
    for name in ("components", "mean", "explained_variance", "explained_variance_ratio"):
        assert_allclose(kind.host(getattr(model, name)), getattr(peer, f"{name}_"), atol=1e-4)
    scores = model.transform(kind.dense(points[:9]))
    assert_allclose(kind.host(scores), peer.transform(points[:9]), atol=1e-3)


def test_sparse_rows_are_centred(kind: Kind, documents: Array) -> None:
    expected = sklearn.decomposition.PCA(4).fit_transform(documents.toarray().astype(float))
    rows = kind.sparse(documents)
    assert_allclose(kind.host(libgraph.pca(rows, 4).transform(rows)), expected, atol=1e-3)


def test_a_model_survives_a_file_and_a_pickle(kind: Kind, points: Host, tmp_path: Path) -> None:
    peer = sklearn.decomposition.PCA(2, whiten=True).fit(points.astype(float))
    model = libgraph.pca(kind.dense(points), 2, whiten=True)
    path = tmp_path / "model.npz"
    model.write(path)
    with np.load(path) as written:
        assert_allclose(written["components"], peer.components_, atol=1e-4)
    for copy in (libgraph.read_pca(path), pickle.loads(pickle.dumps(model))):
        assert_allclose(copy.transform(points), peer.transform(points), atol=1e-3)
