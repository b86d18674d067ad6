import gzip
import os
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
import scipy.io
import scipy.sparse
import sklearn.datasets
from numpy.testing import assert_array_equal

import libgraph

from .kinds import DATASETS, Array, Host, Kind


def test_an_edge_list_is_the_graph_of_networkx() -> None:
    network = nx.les_miserables_graph()
    table = libgraph.read_graph(DATASETS / "lesmis.tsv")
    assert table.ids == table.column_ids == sorted(network)
    assert_array_equal(table.matrix.toarray(), nx.to_numpy_array(network, table.ids))
    assert table.labels is None


def test_a_pattern_has_ones(karate: Array) -> None:
    for read in (libgraph.read_graph, libgraph.read_matrix):
        table = read(str(DATASETS / "karate.mtx"))
        assert_array_equal(table.matrix.toarray(), karate.toarray())
        assert (table.format, table.ids[0]) == ("mtx", "1")


def test_a_feature_table_keeps_its_values_names_and_labels() -> None:
    iris = sklearn.datasets.load_iris()
    table = libgraph.read_matrix(DATASETS / "iris.csv", label_column="species")
    assert_array_equal(table.matrix, iris.data)
    assert_array_equal(table.labels, iris.target)
    assert table.classes == [*iris.target_names]
    assert table.column_ids == ["sepal_length", "sepal_width", "petal_length", "petal_width"]


def test_the_options_say_how_to_read_text(tmp_path: Path) -> None:
    path = tmp_path / "numbers.csv"
    path.write_text("10,20,30,40\n1,2,5,7\n2,1,6,9\n")
    graph = libgraph.read_graph(path, header=True, weights=4, merge="sum")
    assert graph.matrix.toarray().tolist() == [[0, 16], [16, 0]]
    table = libgraph.read_matrix(path, header=False, id_column=1, label_column="last")
    assert table.matrix.tolist() == [[20, 30], [2, 5], [1, 6]]
    assert (table.ids, table.classes) == (["10", "1", "2"], ["7", "9", "40"])


@pytest.mark.parametrize("dtype", ["int64", "float16", "float64"])
def test_an_array_by_columns_keeps_its_values(tmp_path: Path, dtype: str) -> None:
    values = np.asfortranarray(np.arange(12).reshape(3, 4), dtype)
    np.save(tmp_path / "values.npy", values)
    assert_array_equal(libgraph.read_matrix(tmp_path / "values.npy").matrix, values)


def test_complex_values_are_refused_unless_their_size_is_wanted(tmp_path: Path) -> None:
    np.save(tmp_path / "values.npy", [[3 + 4j]])
    with pytest.raises(ValueError, match="complex"):
        libgraph.read_matrix(tmp_path / "values.npy")
    assert libgraph.read_matrix(tmp_path / "values.npy", weights="abs").matrix.tolist() == [[5]]


def test_what_the_reader_assumed_is_a_warning_at_the_call(tmp_path: Path) -> None:
    (tmp_path / "edges.mtx").write_text("1 2\n2 3\n")
    with pytest.warns(UserWarning, match="edges.mtx") as caught:
        libgraph.read_graph(tmp_path / "edges.mtx")
    assert caught[0].filename == __file__


def test_names_need_not_be_utf8(tmp_path: Path) -> None:
    path = tmp_path / os.fsdecode(b"caf\xe9.tsv")
    with pytest.raises(OSError, match="caf"):
        libgraph.read_graph(path)
    path.write_bytes(b"a\tb\nb\tcaf\xe9\n")
    assert libgraph.read_graph(path, header=False).ids == ["a", "b", "caf\udce9"]


def test_scipy_and_numpy_read_what_is_written(
    kind: Kind, documents: Array, points: Host, tmp_path: Path
) -> None:
    libgraph.write_matrix(tmp_path / "a.npz", kind.sparse(documents))
    assert_array_equal(scipy.sparse.load_npz(tmp_path / "a.npz").toarray(), documents.toarray())
    libgraph.write_matrix(tmp_path / "b", kind.sparse(documents), format="mtx")
    with (tmp_path / "b").open("rb") as file:
        written = scipy.io.mmread(file, spmatrix=False)
    assert_array_equal(written.toarray().astype(np.float32), documents.toarray())
    libgraph.write_matrix(tmp_path / "c.npy", kind.dense(points).T)
    assert_array_equal(np.load(tmp_path / "c.npy"), points.T)


def test_ids_go_from_a_file_to_its_results_and_back(kind: Kind, tmp_path: Path) -> None:
    (tmp_path / "in.csv").write_text("source,target,weight\nb,a,2\nc,b,3\n")
    table = libgraph.read_graph(tmp_path / "in.csv")
    libgraph.write_matrix(tmp_path / "out.csv", scipy.sparse.triu(table.matrix), rows=table)
    assert (tmp_path / "out.csv").read_text() == "source,target,weight\na,b,2.0\nb,c,3.0\n"
    path = tmp_path / "labels.csv.gz"
    libgraph.write_labels(path, kind.dense(np.array([7, 5, 7])), rows=table)
    assert gzip.decompress(path.read_bytes()) == b"vertex,community\na,7\nb,5\nc,7\n"
    (tmp_path / "truth.tsv").write_text("c\tred\na\tred\nb\tblue\n")
    truth = libgraph.read_labels(tmp_path / "truth.tsv", table)
    assert (truth.labels.tolist(), truth.classes) == ([1, 0, 1], ["blue", "red"])


def test_lists_of_columns_choose_what_is_read(tmp_path: Path) -> None:
    path = tmp_path / "people.csv"
    path.write_text('name,age,"income, net",height\nann,30,1.5,170\nbob,41,2.5,180\n')
    table = libgraph.read_matrix(path, columns=["age", "income, net"])
    assert (table.column_ids, table.matrix.tolist()) == (
        ["age", "income, net"],
        [[30, 1.5], [41, 2.5]],
    )
    assert libgraph.read_matrix(path, drop_columns=[2, "height"]).column_ids == ["income, net"]
    path.write_text("when,who,whom,stars\n5,ann,bob,4\n6,bob,cy,2\n")
    graph = libgraph.read_graph(path, ends=("who", "whom"), weights="stars")
    assert (graph.ids, graph.matrix[1].toarray().tolist()) == (["ann", "bob", "cy"], [4, 0, 2])
    ratings = libgraph.read_matrix(path, triplets="who,when,stars", transpose=True)
    assert (ratings.ids, ratings.column_ids) == (["5", "6"], ["ann", "bob"])
    assert ratings.matrix.toarray().tolist() == [[4, 0], [0, 2]]


def test_options_settle_what_a_text_leaves_open(tmp_path: Path) -> None:
    path = tmp_path / "edges.csv"
    path.write_text("source;target;weight\na;b;1.234\nb;c;987\n")
    with pytest.raises(ValueError, match="decimal"):
        libgraph.read_graph(path)
    assert libgraph.read_graph(path, decimal="comma").matrix[0, 1] == 1234
    path.write_text("#cats #dogs\nann bob\nbob cy\n")
    assert len(libgraph.read_graph(path, comments=True).ids) == 3
    assert len(libgraph.read_graph(path, comments=False, header=False).ids) == 5


def test_labels_come_from_a_chosen_column_and_may_lack_new_vertices(tmp_path: Path) -> None:
    (tmp_path / "grown.csv").write_text("source,target\na,b\nc,d\nd,new\n")
    graph = libgraph.read_graph(tmp_path / "grown.csv")
    path = tmp_path / "people.csv"
    path.write_text("id,age,team\na,30,red\nb,41,red\nc,30,blue\nd,41,blue\n")
    with pytest.raises(ValueError, match="label-column"):
        libgraph.read_labels(path, graph, new_rows_alone=True)
    with pytest.raises(ValueError, match="new"):
        libgraph.read_labels(path, graph, label_column="team")
    start = libgraph.read_labels(path, graph, label_column="team", new_rows_alone=True)
    assert libgraph.compare_labels(start.labels, [0, 0, 1, 1, 2]).ari == 1
    assert libgraph.leiden(graph, initial=start.labels).labels.tolist() == [1, 1, 0, 0, 0]
    path.write_text("team,who\nred,a\nred,b\nblue,c\nblue,d\nblue,new\nred,gone\n")
    with pytest.raises(ValueError, match="gone"):
        libgraph.read_labels(path, graph, label_column=1, id_column="who", strict=True)
