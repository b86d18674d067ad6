"""A graph of distances says so, and community detection refuses it."""

import pickle
from pathlib import Path

import numpy as np
import pytest
import scipy.sparse
from numpy.testing import assert_array_equal

import libgraph
from libgraph import estimators

from .kinds import Array, Host, Kind


def assert_refused(graph: Array) -> None:
    for detect in (libgraph.louvain, libgraph.leiden):
        for merge in ("max", "mean"):
            with pytest.raises(ValueError, match="distances"):
                detect(graph, merge=merge)


def test_every_sparse_result_of_distances_is_refused(kind: Kind, points: Host) -> None:
    rows = kind.dense(points)
    graph = libgraph.neighbor_graph(rows, 5, kind="distance")
    assert_refused(graph)
    assert_refused(libgraph.symmetrize(graph))
    assert_refused(libgraph.Index(rows).graph(5, kind="distance"))
    assert_refused(libgraph.similarity_lists(rows, top=5, metric="euclidean").to_csr())
    assert_refused(libgraph.similarity_edges(graph, rows, distance=True))
    assert_refused(estimators.KNeighborsTransformer().fit_transform(rows))
    with pytest.raises(ValueError, match="distances"):
        estimators.Leiden(affinity="precomputed").fit(graph)
    assert libgraph.components(graph).count == 3


def test_other_results_are_taken(kind: Kind, points: Host) -> None:
    rows = kind.dense(points)
    for graph in (
        libgraph.similarity_lists(rows, top=9).to_csr(),
        estimators.NearestNeighbors(9).fit(rows).kneighbors_graph(),
    ):
        found = libgraph.leiden(graph, resolution=0.1)
        assert_array_equal(kind.host(found.labels), np.arange(120) % 3)


def test_the_mark_lasts_until_the_values_change(points: Host) -> None:
    graph = estimators.KNeighborsTransformer(9).fit_transform(points)
    graph.sort_indices()
    graph.eliminate_zeros()
    assert_refused(pickle.loads(pickle.dumps(graph)))
    np.exp(-graph.data, out=graph.data)
    assert_array_equal(libgraph.leiden(graph, resolution=0.01).labels, np.arange(120) % 3)


@pytest.mark.parametrize("name", ["d.mtx", "d.npz", "d.tsv", "d.edges"])
def test_the_mark_is_written_and_read(points: Host, tmp_path: Path, name: str) -> None:
    path = tmp_path / name
    libgraph.write_matrix(path, libgraph.neighbor_graph(points, 5, kind="distance"))
    table = libgraph.read_matrix(path)
    assert table.holds_distances
    assert_refused(table)
    assert_refused(table.matrix)
    graph = libgraph.read_graph(path)
    if table.format == "edges":
        # A column of lengths is not taken for weights at all.
        assert set(graph.matrix.data) == {1}
    else:
        assert_refused(graph.matrix)
    assert libgraph.louvain(libgraph.read_graph(path, weights="none"), resolution=0.1).count == 3


def test_scipy_opens_a_marked_file(points: Host, tmp_path: Path) -> None:
    graph = libgraph.neighbor_graph(points, 5, kind="distance")
    libgraph.write_matrix(tmp_path / "d.npz", graph)
    assert_array_equal(scipy.sparse.load_npz(tmp_path / "d.npz").toarray(), graph.toarray())
