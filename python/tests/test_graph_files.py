"""Graph files and word vectors, as the programs that write them read them back.

GRAPH_INTERCHANGE_CORPUS names a folder with more files of GML and of word vectors as text.
"""

import gzip
import os
import warnings
from pathlib import Path
from typing import Any

import igraph
import networkx as nx
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import libgraph

SAMPLES = Path(__file__).parent / "graph_files"
KINDS = [nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph]
NETWORKX_FORMATS = {
    "graphml": (nx.write_graphml, nx.read_graphml),
    "gml": (nx.write_gml, nx.read_gml),
    "pajek": (nx.write_pajek, nx.read_pajek),
    "adjlist": (nx.write_adjlist, nx.read_adjlist),
    "multiline": (nx.write_multiline_adjlist, nx.read_multiline_adjlist),
}


def corpus(*patterns: str) -> list[Path]:
    folder = os.environ.get("GRAPH_INTERCHANGE_CORPUS")
    return sorted(path for it in patterns if folder for path in Path(folder).glob(it))


def random_graph(kind: type[nx.Graph]) -> nx.Graph:
    """It has loops, parallel edges and isolated vertices, and its ids are in no order."""
    random = np.random.default_rng(3)
    ids = [*map(str, random.permutation(12) + 1), "Zoë", "R&D<1>", "lone"]
    graph = kind()
    for at, vertex in enumerate(ids):
        graph.add_node(vertex, club=f"club {at % 3} é&", age=at, share=at / 7)
    del graph.nodes["Zoë"]["age"]
    for source, target in random.integers(len(ids) - 1, size=(50, 2)):
        graph.add_edge(ids[source], ids[target], weight=float(random.uniform(0.1, 9)))
    return graph


def assert_same_edges(table: libgraph.Table, graph: nx.Graph) -> None:
    assert sorted(table.ids) == sorted(graph)
    assert_allclose(table.matrix.toarray(), nx.to_numpy_array(graph, table.ids), rtol=1e-6)


def attributes_of(graph: nx.Graph, *names: str) -> dict[str, list[Any]]:
    return {name: [value for _, value in graph.nodes(data=name)] for name in names}


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("format", ["graphml", "gml", "pajek"])
def test_networkx_files(format: str, kind: type[nx.Graph], tmp_path: Path) -> None:
    write, read = NETWORKX_FORMATS[format]
    path = tmp_path / "graph.gz"
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # Pajek keeps only the attributes that are text
        write(random_graph(kind), path)
    theirs, ours = read(path), libgraph.read_matrix(path)
    assert (ours.format, ours.ids) == (format, list(theirs))
    assert_same_edges(ours, theirs)
    names = {name for values in theirs.nodes.values() for name in values} - {"id"}
    assert repr(sorted(ours.attributes.items())) == repr(
        sorted(attributes_of(theirs, *names).items())
    )
    distances = nx.single_source_dijkstra_path_length(theirs, "Zoë")
    found = libgraph.shortest_paths(ours, "Zoë").distances
    assert_array_equal(found, [distances.get(it, np.inf) for it in theirs])


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph])
@pytest.mark.parametrize("format", ["adjlist", "multiline"])
def test_networkx_adjacency_lists(format: str, kind: type[nx.Graph], tmp_path: Path) -> None:
    write, read = NETWORKX_FORMATS[format]
    path = tmp_path / "graph.txt"
    write(random_graph(kind), path)
    ours = libgraph.read_matrix(path) if kind is nx.DiGraph else libgraph.read_graph(path)
    assert ours.ids == list(random_graph(kind))
    assert_same_edges(ours, read(path, create_using=kind))


@pytest.mark.parametrize("kind", [nx.MultiGraph, nx.MultiDiGraph])
@pytest.mark.parametrize("format", ["graphml", "gml", "pajek"])
def test_igraph_files(format: str, kind: type[nx.Graph], tmp_path: Path) -> None:
    graph = igraph.Graph.from_networkx(random_graph(kind), vertex_attr_hashable="name")
    del graph.es["_nx_multiedge_key"]
    graph.vs[0]["name"] = 'say "hi"'
    path = str(tmp_path / "graph")
    graph.write(path, format)
    theirs, ours = igraph.Graph.Read(path, format), libgraph.read_matrix(path)
    assert ours.names == graph.vs["name"]
    expected = np.zeros(ours.matrix.shape)
    for edge in theirs.es:
        for ends in {edge.tuple} if theirs.is_directed() else {edge.tuple, edge.tuple[::-1]}:
            expected[ends] += edge["weight"]
    assert_allclose(ours.matrix.toarray(), expected, rtol=1e-6)
    if format != "pajek":
        assert [ours.attributes[it] for it in ("club", "share")] == [
            theirs.vs[it] for it in ("club", "share")
        ]


def test_igraph_dimacs(tmp_path: Path) -> None:
    path = tmp_path / "flow"
    igraph.Graph(4, [(0, 1), (1, 2)], directed=True).write_dimacs(str(path), 0, 2, [1.5, 2])
    ours = libgraph.read_matrix(path)
    assert dict(ours.matrix.todok()) == {(0, 1): 1.5, (1, 2): 2}
    assert ours.attributes == {"terminal": ["s", None, "t", None]}


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph])
def test_both_libraries_read_back_what_we_read(kind: type[nx.Graph], tmp_path: Path) -> None:
    graph = random_graph(kind)
    nx.write_gml(graph, tmp_path / "in.gml")
    path = tmp_path / "out.graphml"
    libgraph.write_graphml(path, libgraph.read_graph(tmp_path / "in.gml"))
    names = "club", "age", "share"
    again = nx.read_graphml(path)
    assert type(again) is kind
    assert dict(again.adjacency()) == dict(graph.adjacency())
    assert attributes_of(again, *names) == attributes_of(graph, *names)
    other = igraph.Graph.Read_GraphML(str(path))
    assert other.is_directed() == graph.is_directed()
    assert other.vs["club"] == attributes_of(graph, "club")["club"]
    assert sorted(other.es["weight"]) == sorted(it for *_, it in graph.edges(data="weight"))


@pytest.mark.parametrize(
    ("name", "labels"),
    [("gephi.graphml", ["Ann", "Bob", "Cy"]), ("yed.graphml", ["Ann", "Group 1", "Bob"])],
)
def test_graphml_of_editors(name: str, labels: list[str]) -> None:
    theirs, ours = nx.read_graphml(SAMPLES / name), libgraph.read_matrix(SAMPLES / name)
    assert_same_edges(ours, theirs)
    assert ours.names == labels
    assert ours.attributes["team"] == [theirs.nodes[it].get("team") for it in ours.ids]


def test_gml_of_gephi() -> None:
    ours = libgraph.read_matrix(SAMPLES / "gephi.gml")
    assert ours.ids == ["Ann", "Bob", "Cy"]
    assert ours.attributes == {"id": ["u7", "u2", "u5"], "team": ["red", "red", "blue"]}
    assert dict(ours.matrix.todok()) == {(0, 1): 2.5, (1, 2): 1}


def test_a_project_of_pajek(tmp_path: Path) -> None:
    text = (SAMPLES / "project.paj").read_text()
    # igraph takes the last section's direction for all edges, even if that section is empty.
    (tmp_path / "alone.net").write_text(text[: text.index("*Edges")])
    theirs = igraph.Graph.Read_Pajek(str(tmp_path / "alone.net"))
    ours = libgraph.read_matrix(SAMPLES / "project.paj")
    assert (ours.ids, ours.attributes["x"]) == (theirs.vs["name"], theirs.vs["x"])
    assert_array_equal(ours.matrix.toarray(), theirs.get_adjacency(attribute="weight").data)
    assert (ours.attributes["team"], ours.attributes["Age"]) == ([1, 1, 2], [30.5, 41, 27])


def test_streets_of_osmnx_have_exact_lengths_and_no_strengths() -> None:
    path = SAMPLES / "osmnx.graphml"
    theirs, ours = nx.read_graphml(path), libgraph.read_graph(path)
    for *_, values in theirs.edges(data=True):
        values["length"] = float(values["length"])
    distances = nx.single_source_dijkstra_path_length(theirs, ours.ids[0], weight="length")
    found = libgraph.shortest_paths(
        libgraph.read_network(path, weighting="lengths"), ours.ids[0]
    ).distances
    assert list(found) == [distances[it] for it in ours.ids]
    ranks = nx.pagerank(nx.DiGraph(theirs), tol=1e-12, max_iter=1000)
    assert_allclose(libgraph.pagerank(ours).scores, [ranks[it] for it in ours.ids], atol=1e-8)
    assert ours.attributes["y"] == attributes_of(theirs, "y")["y"]
    with pytest.raises(ValueError, match="lengths were rounded, added up or left out"):
        libgraph.shortest_paths(ours.matrix, 0, directed=False)


def test_word_vectors_as_text_and_binary(tmp_path: Path) -> None:
    """The binary file is larger than the reader's buffer."""
    vectors = np.random.default_rng(1).normal(size=(3000, 300)).astype("<f4")
    words = ["</s>", '"', "#", "1984", "нет", *(f"w{it}" for it in range(5, len(vectors)))]
    rows = (f"{word} ".encode() + row.tobytes() for word, row in zip(words, vectors, strict=True))
    (tmp_path / "w.bin.gz").write_bytes(gzip.compress(b"3000 300\n" + b"\n".join(rows), 0))
    binary = libgraph.read_matrix(tmp_path / "w.bin.gz")
    assert binary.ids == words
    assert_array_equal(binary.matrix, vectors, strict=True)
    lines = "".join(f"{words[it]} {' '.join(map(str, vectors[it]))} \n" for it in range(20))
    for text in (lines, "20 300\n" + lines):
        (tmp_path / "w.txt").write_text(text)
        table = libgraph.read_matrix(tmp_path / "w.txt")
        assert table.ids == words[:20]
        assert_array_equal(table.matrix.astype("f4"), vectors[:20])


def test_the_files_of_the_corpus() -> None:
    if not corpus("*"):
        pytest.skip("GRAPH_INTERCHANGE_CORPUS is not set")
    for path in corpus("*.gml"):
        theirs = nx.relabel_nodes(nx.read_gml(path, label="id"), str)
        assert_same_edges(libgraph.read_matrix(path), theirs)
    for path in corpus("*.vec", "glove*.txt"):
        rows = [line.rstrip().split(" ") for line in path.read_text().splitlines()]
        rows = rows[path.suffix == ".vec" :]
        ours = libgraph.read_matrix(path)
        assert ours.ids == [row[0] for row in rows]
        assert_array_equal(ours.matrix, np.array([row[1:] for row in rows], float))


def test_graphml_is_not_written_with_a_guessed_direction(tmp_path: Path) -> None:
    (tmp_path / "cites.txt").write_text("2 1\n3 1\n")
    graph = libgraph.read_graph(tmp_path / "cites.txt")
    with pytest.raises(ValueError, match="directed=True"):
        libgraph.write_graphml(tmp_path / "out.graphml", graph)
    libgraph.write_graphml(tmp_path / "out.graphml", graph, directed=True)
    assert list(nx.read_graphml(tmp_path / "out.graphml").edges) == [("2", "1"), ("3", "1")]
