"""Attributes from files, mappings and data frames, and GraphML as igraph reads it."""

from pathlib import Path
from typing import Any

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import scipy.sparse

import libgraph

COLUMNS: dict[str, list[Any]] = {
    "id": [30, 10, 20],
    "name": ["c\t<&>\n", "a", "a"],
    "followers": [2**53 + 1, None, 5],
    "share": [0.1, 2.5, None],
}
EXPECTED = {
    "name": ["a", "a", "c\t<&>\n"],
    "followers": [None, 5, 2**53 + 1],
    "share": [2.5, None, 0.1],
}
FRAME = pd.DataFrame(COLUMNS | {"followers": pd.array(COLUMNS["followers"], "Int64")})


@pytest.fixture
def graph(tmp_path: Path) -> libgraph.Table:
    (tmp_path / "edges.txt").write_text("10 20 0.1\n20 10 2\n20 30 3\n")
    return libgraph.read_graph(tmp_path / "edges.txt")


@pytest.mark.parametrize(
    "nodes",
    [
        COLUMNS,
        FRAME,
        FRAME.set_index("id"),
        FRAME.set_index("id").rename_axis(None),
        FRAME.iloc[::-1],
        pl.DataFrame(COLUMNS),
        pa.table(COLUMNS),
        {id: {key: COLUMNS[key][at] for key in EXPECTED} for at, id in enumerate(COLUMNS["id"])},
    ],
)
def test_every_kind_of_table_joins_alike(graph: libgraph.Table, nodes: object) -> None:
    assert libgraph.with_attributes(graph, nodes).attributes == EXPECTED
    assert graph.attributes == {}


def test_a_file_joins_as_its_frame_does(graph: libgraph.Table, tmp_path: Path) -> None:
    FRAME.to_csv(tmp_path / "nodes.csv", index=False)
    assert libgraph.with_attributes(graph, tmp_path / "nodes.csv").attributes == EXPECTED


def test_a_vertex_without_a_row_is_called_by_its_id(graph: libgraph.Table) -> None:
    with pytest.warns(UserWarning, match="1 of the 3 vertices"):
        assert libgraph.with_attributes(graph, {10: "a", 30: "c"}).names == ["a", "20", "c"]


def test_messages_name_the_keywords(graph: libgraph.Table) -> None:
    with pytest.raises(ValueError, match="choose with id_column"):
        libgraph.with_attributes(graph, {"id": [10, 20, 30], "old_id": [30, 20, 10]})
    with pytest.raises(ValueError, match="lengths"):
        libgraph.with_attributes(graph, {"id": [10, 20, 30], "name": ["a"]})


def test_derived_graphs_and_results_keep_the_names(graph: libgraph.Table, tmp_path: Path) -> None:
    named = libgraph.with_attributes(graph, {10: "a", 20: "b", 30: "c"})
    assert libgraph.subgraph(named, ["30", "20"]).graph.names == ["b", "c"]
    assert libgraph.clean(named, merge="mutual", largest_component=True).names == ["a", "b"]
    network = libgraph.Network(named)
    assert network.directed
    libgraph.write_results(tmp_path / "out.csv", {"core": np.arange(3)}, rows=network)
    assert list(pd.read_csv(tmp_path / "out.csv")["name"]) == ["a", "b", "c"]


def test_an_attribute_gives_labels(graph: libgraph.Table) -> None:
    named = libgraph.with_attributes(graph, COLUMNS)
    found = libgraph.attribute_labels(named, "followers", missing="unknown")
    assert [found.classes[it] for it in found.labels] == ["unknown", "5", str(2**53 + 1)]


def test_igraph_reads_the_graphml(graph: libgraph.Table, tmp_path: Path) -> None:
    named = libgraph.with_attributes(graph, COLUMNS | {"x": ["p", "q", "r"]})
    path = tmp_path / "out.graphml"
    columns = {"community": np.array([0, 0, 1]), "score": np.array([0.5, np.nan, np.inf])}
    libgraph.write_graphml(path, named, columns, positions=np.array([[1, 5], [2, 6], [5, 7]]))
    read = igraph.Graph.Read_GraphML(str(path))
    assert read.is_directed()
    assert dict(zip(read.get_edgelist(), read.es["weight"], strict=True)) == {
        (0, 1): 0.1,
        (1, 0): 2,
        (1, 2): 3,
    }
    assert (read.vs["id"], read.vs["label"]) == (["10", "20", "30"], EXPECTED["name"])
    assert (read.vs["community"], read.vs["degree"]) == ([0, 0, 1], read.degree())
    assert read.vs["nodes_x"] == ["q", "r", "p"]
    np.testing.assert_array_equal(read.vs["score"], columns["score"])
    # The box is centred and keeps its shape, and three vertices get 80 by 80 each.
    scale = np.sqrt(3 * 80 * 80) / 4
    np.testing.assert_allclose(read.vs["x"], np.array([-2, -1, 2]) * scale, rtol=1e-6)
    np.testing.assert_allclose(read.vs["y"], np.array([-1, 0, 1]) * scale, rtol=1e-6)


def test_a_bare_matrix_takes_attributes_by_row(tmp_path: Path) -> None:
    matrix = scipy.sparse.csr_array([[0, 2], [2, 0]])
    named = libgraph.with_attributes(matrix, {"name": ["a", "b"]}, id_column="none")
    libgraph.write_graphml(tmp_path / "out.graphml", named)
    read = nx.read_graphml(tmp_path / "out.graphml")
    assert not read.is_directed()
    assert dict(read.nodes(data="label")) == {"0": "a", "1": "b"}


def test_counts_of_both_directions_add_up_unless_a_rule_is_chosen(tmp_path: Path) -> None:
    path = tmp_path / "log.txt"
    path.write_text("1 2 1082040961\n2 1 1082040962\n1 2 1082040963\n")
    counted = libgraph.read_graph(path, weights="count")
    assert counted.matrix[0, 1] == 3
    assert libgraph.subgraph(counted, ["1", "2"]).graph.matrix[0, 1] == 3
    assert libgraph.read_graph(path, weights="count", merge="max").matrix[0, 1] == 2
    with pytest.raises(ValueError, match="no length"):
        libgraph.shortest_paths(counted, "1")
