import numpy as np
import pytest
import scipy.sparse
from numpy.testing import assert_array_equal
from sklearn.datasets import load_digits
from sklearn.manifold import trustworthiness
from sklearn.neighbors import KNeighborsClassifier, kneighbors_graph

import libgraph
from libgraph.estimators import UMAP

from .kinds import Host, Kind


def test_digits_are_laid_out_as_well_as_by_umap_learn() -> None:
    """The figures are umap-learn 0.6.1's medians over three seeds, with min_dist 0.5."""
    rows = load_digits().data
    positions = UMAP().fit_transform(rows)
    assert trustworthiness(rows, positions, n_neighbors=15) > 0.9850 - 0.005
    kept = kneighbors_graph(rows, 15).multiply(kneighbors_graph(positions, 15)).sum()
    assert kept / (15 * len(rows)) > 0.526 - 0.01


def test_new_rows_land_among_their_class() -> None:
    rows, labels = load_digits(return_X_y=True)
    model = UMAP(n_components=3).fit(rows[::2])
    assert_array_equal(model.transform(rows[::2]), model.embedding_)
    voters = KNeighborsClassifier().fit(model.embedding_, labels[::2])
    assert voters.score(model.transform(rows[1::2]), labels[1::2]) > 0.96


def test_each_way_in_gives_the_same_bytes(kind: Kind, points: Host) -> None:
    graph = libgraph.neighbor_graph(points, 14, kind="umap", device="cpu")
    expected = libgraph.layout(graph, 3, min_dist=0.1, seed=4, device="cpu")
    assert expected.shape == (len(points), 3)
    assert expected.dtype == np.float32
    found = libgraph.layout(kind.sparse(graph), 3, min_dist=0.1, seed=4)
    assert_array_equal(kind.host(found), expected)
    rows = kind.dense(points)
    model = UMAP(n_components=3, min_dist=0.1, random_state=4).fit(rows)
    assert_array_equal(kind.host(model.transform(rows)), expected)
    run = libgraph.pipeline(rows, components=0, layout=True, dimensions=3, min_dist=0.1, seed=4)
    assert_array_equal(kind.host(run.layout), expected)
    assert libgraph.pipeline(rows).layout is None


def test_the_two_directions_merge_as_asked() -> None:
    listed = np.random.default_rng(0).integers(0, 4, (12, 12))
    assert_array_equal(libgraph.layout(listed, merge="sum"), libgraph.layout(listed + listed.T))


@pytest.mark.parametrize("copies", [2, 40])
def test_equal_rows_get_distinct_finite_positions(copies: int) -> None:
    positions = UMAP().fit_transform(np.ones((copies, 3)))
    assert np.isfinite(positions).all()
    assert len(np.unique(positions, axis=0)) == copies


def test_one_component_keeps_the_order_of_a_line() -> None:
    along = UMAP(n_components=1).fit_transform(np.arange(60.0).reshape(-1, 1))
    assert abs(np.corrcoef(along[:, 0], np.arange(60))[0, 1]) > 0.9


def test_bad_arguments_are_named(points: Host) -> None:
    with pytest.raises(ValueError, match="2 or 3 dimensions"):
        libgraph.layout(scipy.sparse.eye(3), 4)
    with pytest.raises(ValueError, match="holds distances"):
        libgraph.layout(libgraph.neighbor_graph(points, 3, kind="distance"))
