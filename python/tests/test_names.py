"""What is written reads back whole, and a block's files arrive together."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from numpy.testing import assert_array_equal

import libgraph

from .kinds import DATASETS, Array, Host


@pytest.mark.parametrize("name", ["g.mtx", "g.npz", "g.tsv", "g.csv.gz", "g.edges"])
def test_a_graph_keeps_its_names_and_isolated_vertices(tmp_path: Path, name: str) -> None:
    names = ["ann", "bob, jr", "cy", "zoë"]
    graph = scipy.sparse.csr_array(([2.0, 2.0], ([0, 1], [1, 0])), shape=(4, 4))
    libgraph.write_matrix(tmp_path / name, graph, rows=names)
    first = libgraph.read_graph(tmp_path / name)
    libgraph.write_matrix(tmp_path / "again.npz", first)
    for table in (first, libgraph.read_graph(tmp_path / "again.npz")):
        assert table.ids == names
        assert_array_equal(table.matrix.toarray(), graph.toarray())


@pytest.mark.parametrize("name", ["iris.npy", "iris.tsv", "iris.mtx"])
def test_a_table_keeps_its_features_and_labels(tmp_path: Path, name: str) -> None:
    iris = libgraph.read_matrix(DATASETS / "iris.csv", label_column="species")
    for matrix, rows in ((iris, None), (iris.matrix, iris)):
        libgraph.write_matrix(tmp_path / name, matrix, rows=rows)
        table = libgraph.read_matrix(tmp_path / name)
        assert (table.column_ids, table.classes) == (iris.column_ids, iris.classes)
        assert_array_equal(table.labels, np.repeat([0, 1, 2], 50))


@pytest.mark.parametrize("name", ["frame.npy", "frame.csv"])
def test_a_frame_keeps_its_index_and_columns(tmp_path: Path, name: str) -> None:
    frame = pd.DataFrame({"y": [1.5, 2], "x": [3, 4]}, index=["b", "a"])
    libgraph.write_matrix(tmp_path / name, frame)
    table = libgraph.read_matrix(tmp_path / name)
    assert (table.ids, table.column_ids) == (["b", "a"], ["y", "x"])
    assert table.matrix.tolist() == [[1.5, 3], [2, 4]]


@pytest.mark.parametrize("name", ["r.npz", "r.mtx", "r.tsv"])
def test_two_sides_stay_apart(tmp_path: Path, name: str) -> None:
    ratings = scipy.sparse.csr_array([[4.0, 0], [1, 5]])
    libgraph.write_matrix(tmp_path / name, ratings, rows=[1, 2], cols=[2, 7])
    libgraph.write_matrix(tmp_path / "again.npz", libgraph.read_matrix(tmp_path / name))
    table = libgraph.read_matrix(tmp_path / "again.npz")
    assert (table.ids, table.column_ids) == (["1", "2"], ["2", "7"])
    assert_array_equal(table.matrix.toarray(), ratings.toarray())


@pytest.mark.parametrize(
    ("names", "words"),
    [
        (["a", "a"], "same name"),
        (["a", "b\nc"], "line break"),
        (["a", "\0"], "null"),
        (["a"], "1 rows"),
    ],
)
def test_names_that_would_not_read_back_are_refused(
    tmp_path: Path, names: list[str], words: str
) -> None:
    with pytest.raises(ValueError, match=words):
        libgraph.write_matrix(tmp_path / "a.npy", np.eye(2), rows=names)


def write_all(folder: Path, points: Host, graph: Array, last: str) -> None:
    with libgraph.outputs_together():
        libgraph.pca(points, 2).write(folder / "model.npz")
        libgraph.write_matrix(folder / "graph.mtx", graph)
        assert not (folder / "graph.mtx").exists()
        libgraph.write_labels(folder / last, np.arange(3), rows=[*"abc"])


def test_files_arrive_together_or_not_at_all(tmp_path: Path, points: Host, karate: Array) -> None:
    (tmp_path / "model.npz").write_text("old")
    with pytest.raises(OSError, match="absent"):
        write_all(tmp_path, points, karate, "absent/labels.tsv")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"model.npz": "old"}
    write_all(tmp_path, points, karate, "labels.tsv")
    assert {path.name for path in tmp_path.iterdir()} == {"model.npz", "graph.mtx", "labels.tsv"}
    assert libgraph.read_pca(tmp_path / "model.npz").rows == 120
    libgraph.write_matrix(tmp_path / "later.npy", points)
    assert (tmp_path / "later.npy").exists()


def test_a_series_of_labels_is_matched_to_the_vertices_by_id(tmp_path: Path) -> None:
    """Two triangles that one edge joins have the modularity 5/14."""
    (tmp_path / "g.txt").write_text("a b\nb c\nc a\nc d\nd e\ne f\nf d\n")
    graph = libgraph.read_graph(tmp_path / "g.txt")
    sides = pd.Series({"f": 1, "a": 0, "absent": 2, "e": 1, "b": 0, "d": 1, "c": 0})
    assert libgraph.score(graph, sides).modularity == pytest.approx(5 / 14)
    assert libgraph.louvain(graph, initial=sides).modularity == pytest.approx(5 / 14)
    assert_array_equal(libgraph.contract(graph, sides, 2).toarray(), [[3, 1], [1, 3]])
    assert_array_equal(libgraph.members(graph, sides).inside_degrees, [2] * 6)
    assert_array_equal(libgraph.bridges(graph, sides).weights, [1])
    libgraph.write_labels(tmp_path / "sides.tsv", sides, rows=graph)
    assert_array_equal(
        libgraph.read_labels(tmp_path / "sides.tsv", graph).labels, [0, 0, 0, 1, 1, 1]
    )
    libgraph.write_graphml(tmp_path / "a.graphml", graph, columns={"side": sides}, directed=False)
    in_order = {"side": np.array([0, 0, 0, 1, 1, 1])}
    libgraph.write_graphml(tmp_path / "b.graphml", graph, columns=in_order, directed=False)
    assert (tmp_path / "a.graphml").read_text() == (tmp_path / "b.graphml").read_text()
