"""Describing, cleaning and generating."""

from pathlib import Path

import networkx
import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from numpy.testing import assert_array_equal

import libgraph

from .kinds import DATASETS, Array, Host, Kind

# The edges 1 -> 3 and 3 -> 1, 3 -> 4, a loop at 4, and apart from them 0 -> 2.
DIRECTED = scipy.sparse.csr_array(([2.0, 5, 1, 7, 3], ([1, 3, 3, 4, 0], [3, 1, 4, 4, 2])), (5, 5))


def test_a_graph_is_described_as_networkx_sees_it(kind: Kind, karate: Array) -> None:
    degrees = sorted(degree for _, degree in networkx.karate_club_graph().degree)
    path = DATASETS / "karate.mtx"
    for given in (
        kind.sparse(karate),
        kind.dense(karate.toarray()),
        libgraph.read_graph(path),
        path,
    ):
        about = libgraph.describe(given)
        assert (about.shape, about.nonzeros, about.edges) == ((34, 34), 156, 78)
        assert (about.least_degree, about.greatest_degree) == (degrees[0], degrees[-1])
        assert (about.median_degree, about.mean_degree) == (degrees[16], 156 / 34)
        assert (about.is_symmetric, about.components, about.largest_component) == (True, 1, 34)


def test_a_file_is_described_with_its_duplicates(tmp_path: Path) -> None:
    path = tmp_path / "graph.mtx"
    header = "%%MatrixMarket matrix coordinate integer general\n4 4 4\n"
    path.write_text(header + "1 2 3\n1 2 4\n2 2 -1\n3 1 0\n")
    about = libgraph.describe(path)
    assert (about.entries, about.duplicates, about.nonzeros) == (4, 1, 2)
    assert (about.sum, about.least, about.greatest, about.absolute_sum) == (6, -1, 7, 8)
    assert (about.is_symmetric, about.self_loops, about.isolated) == (False, 1, 2)


def test_features_have_no_figures_of_a_graph(points: Host) -> None:
    about = libgraph.describe(points)
    assert (about.shape, about.edges, about.is_symmetric) == ((120, 7), None, None)
    assert about.sum == pytest.approx(points.sum(dtype=float))


def test_each_step_of_cleaning_matches_numpy(kind: Kind) -> None:
    graph, dense = kind.sparse(DIRECTED), DIRECTED.toarray()
    for cleaned, expected in (
        (libgraph.clean(graph, transpose=True), dense.T),
        (libgraph.clean(graph, drop_values=True), dense != 0),
        (libgraph.clean(graph, drop_loops=True), dense - np.diag(dense.diagonal())),
        (libgraph.clean(graph, merge="max"), np.maximum(dense, dense.T)),
        (libgraph.clean(graph, merge="mutual"), np.minimum(dense, dense.T)),
    ):
        assert_array_equal(cleaned.matrix.toarray(), expected)


def test_the_largest_component_keeps_its_ids(tmp_path: Path) -> None:
    largest = libgraph.clean(DIRECTED, largest_component=True)
    assert largest.ids == ["1", "3", "4"]
    assert_array_equal(largest.matrix.toarray(), [[0, 2, 0], [5, 0, 1], [0, 0, 7]])
    libgraph.write_matrix(tmp_path / "graph.npz", DIRECTED, rows=list("abcde"))
    named = libgraph.read_graph(tmp_path / "graph.npz")
    with libgraph.outputs_together():
        assert libgraph.clean(named, largest_component=True).ids == ["b", "d", "e"]


def test_cleaning_keeps_labels_and_the_mark_of_distances(points: Host) -> None:
    planted = libgraph.generate_planted(30, 3, degree=8, mixing=0)
    largest = libgraph.clean(planted, largest_component=True)
    assert largest.labels is not None
    assert [largest.classes[label] for label in largest.labels] == [
        str(int(vertex) % 3) for vertex in largest.ids
    ]
    distances = libgraph.neighbor_graph(points, 3, kind="distance")
    with pytest.raises(ValueError, match="distances"):
        libgraph.leiden(libgraph.clean(distances, merge="max"))


def test_a_frame_is_cleaned_with_its_columns_in_the_order_of_its_rows() -> None:
    frame = pd.DataFrame([[1, 9], [8, 2]], index=["ann", "bob"], columns=["bob", "ann"])
    cleaned = libgraph.clean(frame, drop_loops=True)
    assert cleaned.ids == cleaned.column_ids == ["ann", "bob"]
    assert_array_equal(cleaned.matrix.toarray(), [[0, 1], [2, 0]])


def test_only_a_square_matrix_can_be_cleaned(documents: Array) -> None:
    with pytest.raises(ValueError, match="graph has the shape"):
        libgraph.clean(documents, drop_loops=True)
    with pytest.raises(ValueError, match="columns are not its rows"):
        libgraph.clean(libgraph.read_matrix(DATASETS / "iris.csv", label_column="species"))


def test_rmat_is_a_simple_graph_that_depends_only_on_its_seed() -> None:
    graph, again, other = (libgraph.generate_rmat(8, 4, seed=seed).matrix for seed in (1, 1, 2))
    assert graph.shape == (256, 256)
    assert 512 < graph.nnz / 2 <= 1024
    assert not graph.diagonal().any()
    assert (graph != graph.T).nnz == (graph != again).nnz == 0 < (graph != other).nnz


def test_a_planted_graph_has_its_degree_and_mixing() -> None:
    planted = libgraph.generate_planted(3000, 5, degree=10, mixing=0.3)
    assert_array_equal(planted.labels, np.arange(3000) % 5)
    sources, targets = planted.matrix.nonzero()
    assert len(sources) / 3000 == pytest.approx(10, rel=0.03)
    assert np.mean(sources % 5 != targets % 5) == pytest.approx(0.3, abs=0.02)


def test_points_have_their_spread() -> None:
    points = libgraph.generate_points(2000, 6, 4, spread=0.1)
    assert (points.matrix.shape, points.matrix.dtype) == ((2000, 6), np.float32)
    assert_array_equal(points.labels, np.arange(2000) % 4)
    assert points.matrix[1::4].std(axis=0) == pytest.approx([0.1] * 6, rel=0.15)


def test_a_generator_refuses_a_size_out_of_range() -> None:
    with pytest.raises(ValueError, match="scale"):
        libgraph.generate_rmat(31)
