"""Graphs of NetworkX and igraph, against each library's own answers."""

import pickle
import subprocess
import sys
from pathlib import Path

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest

import libgraph
from libgraph import validate

from .kinds import Array

KINDS = [nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph]


def odd_graph(kind: Array) -> Array:
    """Nodes of several types in no order, one of them isolated, with a repeat and a self-loop."""
    graph = kind()
    graph.add_nodes_from([7, "alone", ("a", 1), 0, "7", frozenset({2})])
    graph.add_weighted_edges_from([(7, 0, 0.1), (0, "7", 3), (0, "7", 0.5), ("7", 7, 2), (0, 0, 1)])
    graph.add_edges_from([(("a", 1), 7), (7, frozenset({2})), (frozenset({2}), 7)])
    return graph


@pytest.fixture
def club() -> Array:
    """The karate club, whose nodes are integers that are not their positions."""
    karate = nx.karate_club_graph()
    graph = nx.Graph()
    graph.add_nodes_from(reversed(list(karate.nodes(data=True))))
    graph.add_edges_from(karate.edges(data=True))
    return graph


@pytest.mark.parametrize("kind", KINDS)
def test_analytics_answer_as_networkx_does(kind: Array) -> None:
    graph = odd_graph(kind)
    for given in (graph, libgraph.as_graph(graph), libgraph.Network(graph)):
        found = libgraph.pagerank(given, sources={("a", 1): 2, 0: 1})
        right = nx.pagerank(graph, personalization={("a", 1): 2, 0: 1}, tol=1e-12, max_iter=999)
        assert dict(found.scores) == pytest.approx(right, abs=1e-7)
        assert list(found.scores) == list(graph)
    paths = libgraph.shortest_paths(graph, ("a", 1))
    lengths, routes = nx.single_source_dijkstra(graph, ("a", 1))
    assert paths.distances == lengths | {"alone": np.inf}
    assert paths.path_to("7") == routes["7"]
    assert (paths.source, paths.parents[7], paths.parents["alone"]) == (("a", 1), ("a", 1), None)
    assert validate.shortest_paths(paths, graph, ("a", 1))
    assert set(libgraph.neighborhood(graph, 7)) == set(nx.ego_graph(graph, 7))
    strong = nx.strongly_connected_components(graph.to_directed())
    groups = libgraph.components(graph, strong=True).labels.groups()
    assert set(map(frozenset, groups)) == set(map(frozenset, strong))


def test_a_directed_graph_stays_so_when_every_edge_is_returned() -> None:
    graph = nx.path_graph("abcd").to_directed()
    for given in (graph, libgraph.as_graph(graph)):
        found = libgraph.betweenness(given, normalized=False).scores
        assert found == nx.betweenness_centrality(graph, normalized=False)


def test_parallel_edges_count_and_an_edge_of_weight_0_joins() -> None:
    graph = nx.MultiGraph([(0, 1), (1, 0), (1, 2)])
    assert dict(libgraph.pagerank(graph).scores) == pytest.approx(nx.pagerank(graph), abs=1e-5)
    assert libgraph.components(nx.Graph([(0, 1, {"weight": 0})])).count == 1
    assert libgraph.components(nx.Graph()).labels == {}


def test_communities_come_and_go_by_name(club: Array, tmp_path: Path) -> None:
    found = libgraph.leiden(club, report=tmp_path / "club.html")
    assert nx.community.modularity(club, found.labels.groups()) == pytest.approx(found.modularity)
    assert validate.communities(found, club)
    assert pickle.loads(pickle.dumps(found.labels)) == pd.Series(found.labels).to_dict()
    clubs = dict(sorted(nx.get_node_attributes(club, "club").items()))
    sets = [{node for node in club if clubs[node] == name} for name in ("Mr. Hi", "Officer")]
    for labels in (clubs, sets, pd.Series(clubs), [clubs[node] for node in club]):
        scores = libgraph.score(club, labels)
        assert scores.modularity == pytest.approx(nx.community.modularity(club, sets))
        assert libgraph.leiden(club, initial=labels).modularity >= scores.modularity
    assert sorted(libgraph.score(club, clubs).labels) == ["Mr. Hi", "Officer"]
    assert libgraph.compare_labels(sets, clubs).ari == 1
    assert libgraph.members(club, clubs).of("Officer")[0] == 33
    assert libgraph.members(club, clubs).degrees == dict(club.degree(weight="weight"))
    assert set(libgraph.bridges(club, clubs).carriers) <= nx.node_boundary(
        club, sets[0]
    ) | nx.node_boundary(club, sets[1])
    assert libgraph.contract(club, clubs, 2)[0, 1] == nx.cut_size(club, *sets, weight="weight")
    assert libgraph.cores(club).numbers == nx.core_number(club)
    assert libgraph.triangles(club).counts == nx.triangles(club)


def test_labels_that_leave_their_vertices_open_are_refused(club: Array) -> None:
    with pytest.raises(ValueError, match="names or their positions"):
        libgraph.score(club, pd.Series(np.arange(34) % 2))
    with pytest.raises(ValueError, match="lacks the vertex 33"):
        libgraph.score(club, pd.Series(np.zeros(34, int), map(str, range(34))))
    with pytest.raises(ValueError, match="vertex 33 has no value"):
        libgraph.score(club, {0: "a"})
    with pytest.raises(ValueError, match="no vertex '0'"):
        libgraph.breadth_first(club, "0")


def test_an_attribute_that_may_be_the_weight_is_a_question() -> None:
    roads = nx.Graph([("a", "b", {"length": 5}), ("b", "c", {"length": 1, "surface": "dirt"})])
    assert libgraph.pagerank(roads).scores["a"] == libgraph.pagerank(roads).scores["c"]
    for given in (roads, libgraph.as_graph(roads), libgraph.subgraph(roads, "a").graph):
        with pytest.raises(ValueError, match="weights='length'"):
            libgraph.shortest_paths(given, "a")
    assert (
        libgraph.shortest_paths(libgraph.as_graph(roads, weights="length"), "a").distances["c"] == 6
    )
    pipes = nx.Graph([(0, 1, {"capacity": 5})])
    with pytest.raises(ValueError, match="weights='capacity' or weights='none'"):
        libgraph.leiden(pipes)
    assert libgraph.cores(pipes).max_core == 1
    with pytest.raises(ValueError, match="no edge has the attribute 'size'"):
        libgraph.as_graph(pipes, weights="size")
    with pytest.raises(TypeError, match="'weight' is '3'"):
        libgraph.leiden(nx.Graph([(0, 1, {"weight": "3"})]))
    signed = nx.Graph([("a", "b", {"weight": -2})])
    with pytest.raises(ValueError, match="from 'a' to 'b' has the negative weight -2"):
        libgraph.pagerank(signed)
    assert libgraph.as_graph(signed, weights="abs").matrix[0, 1] == 2


def test_derived_graphs_keep_the_names(club: Array) -> None:
    part = libgraph.subgraph(club, around=16, hops=2)
    right = nx.ego_graph(club, 16, 2)
    back = nx.from_pandas_edgelist(pd.DataFrame(libgraph.to_edges(part.graph)), edge_attr=True)
    assert set(part.vertices) == set(right)
    assert nx.utils.edges_equal(back.edges(data=True), right.edges(data=True))
    assert libgraph.cores(part.graph).numbers == nx.core_number(right)
    assert validate.subgraph(part, club)
    assert libgraph.subgraph(libgraph.Network(club), [5, 16]).graph.ids == [16, 5]
    cleaned = libgraph.clean(odd_graph(nx.Graph), largest_component=True)
    assert cleaned.own_ids == [7, ("a", 1), 0, "7", frozenset({2})]
    plain = libgraph.as_graph(club, weights="none")
    similar = libgraph.similarity_edges(plain, metric="jaccard")
    for a, b, value in zip(*libgraph.to_edges(similar).values(), strict=True):
        assert value == pytest.approx(next(nx.jaccard_coefficient(club, [(a, b)]))[2])
    both = nx.DiGraph([("x", "y", {"weight": 2}), ("y", "x", {"weight": 3})])
    assert libgraph.symmetrize(both, "sum").matrix.toarray().tolist() == [[0, 5], [5, 0]]


def test_files_have_the_names(club: Array, tmp_path: Path) -> None:
    scores, positions = libgraph.pagerank(club).scores, libgraph.layout(club)
    best = libgraph.top_scores(scores, 2)
    assert best == sorted(club, key=nx.pagerank(club).get)[:-3:-1]
    parents = libgraph.breadth_first(club, 0).parents
    libgraph.write_results(tmp_path / "r.csv", {"p": parents}, only=[16], vertex_column="p")
    assert (tmp_path / "r.csv").read_text() == "vertex,p\n16,6\n"
    libgraph.write_labels(tmp_path / "l.csv", nx.get_node_attributes(club, "club"))
    assert (tmp_path / "l.csv").read_text().startswith("vertex,community\n33,Officer\n")
    read = libgraph.read_labels(tmp_path / "l.csv", club)
    assert libgraph.compare_labels(read, libgraph.attribute_labels(club, "club")).ari == 1
    libgraph.write_graphml(tmp_path / "g.graphml", club, {"rank": scores}, positions=positions)
    back = nx.read_graphml(tmp_path / "g.graphml", node_type=int)
    assert (back.nodes[0]["club"], back.nodes[0]["rank"]) == ("Mr. Hi", scores[0])
    assert nx.utils.edges_equal(back.edges(data="weight"), club.edges(data="weight"))
    libgraph.write_picture(tmp_path / "g.svg", dict(positions), club, labels=read)
    assert libgraph.describe(club).edges == 78


@pytest.mark.parametrize("directed", [False, True])
def test_igraph_goes_by_its_names_or_else_its_indices(directed: bool) -> None:
    graph = igraph.Graph(5, [(2, 0), (0, 2), (2, 0), (2, 1), (3, 1)], directed)
    assert libgraph.pagerank(graph).scores == pytest.approx(graph.pagerank())
    graph.es["weight"] = [1, 2.5, 3, 0.1, 7]
    assert (
        libgraph.shortest_paths(graph, 2).distances.tolist()
        == graph.distances(2, None, "weight")[0]
    )
    graph.vs["name"] = [*"edcba"]
    right = dict(zip("edcba", graph.pagerank(weights="weight"), strict=True))
    assert dict(libgraph.pagerank(graph).scores) == pytest.approx(right)
    found = libgraph.components(graph)
    assert libgraph.compare_labels(found, graph.connected_components("weak")).ari == 1
    graph.vs["name"] = [*"aacba"]
    with pytest.warns(UserWarning, match="go by their indices"):
        assert libgraph.components(graph).labels.tolist() == [0, 0, 0, 0, 1]
    graph.es[0]["weight"], graph.vs["name"] = None, [*"edcba"]
    with pytest.raises(TypeError, match="'weight' is None"):
        libgraph.leiden(graph)


def test_importing_the_package_imports_none_of_them() -> None:
    others = {"networkx", "igraph", "pandas", "polars", "pyarrow", "anndata", "sklearn"}
    code = f"import sys, libgraph; print({others} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_parents_are_written_by_name(tmp_path: Path) -> None:
    parents = libgraph.breadth_first(nx.path_graph([2, 0, 1]), 2).parents
    libgraph.write_results(tmp_path / "tree.csv", {"parent": parents})
    assert (tmp_path / "tree.csv").read_text() == "vertex,parent\n2,\n0,2\n1,0\n"
    with pytest.raises(ValueError, match="both hold vertices"):
        libgraph.write_results(tmp_path / "tree.csv", {"a": parents, "b": parents})


@pytest.mark.parametrize("write", [libgraph.write_graph, libgraph.write_graphml])
def test_writers_name_the_attributes_that_they_leave_out(write: Array, tmp_path: Path) -> None:
    roads = nx.Graph([("a", "b", {"weight": 2, "length": 5}), ("b", "c", {"length": 7})])
    edges = libgraph.as_graph(nx.to_pandas_edgelist(roads).fillna(1), directed=False)
    for graph in roads, edges, libgraph.subgraph(libgraph.as_graph(roads), ["a", "b"]).graph:
        with pytest.warns(UserWarning, match="lacks 'length'$"):
            write(tmp_path / "roads.graphml", graph)


@pytest.mark.parametrize("others", [{}, {"weight": 2}])
def test_a_file_says_that_the_lengths_were_left_out(others: dict[str, int], tmp_path: Path) -> None:
    roads, path = nx.Graph([("a", "b", {"length": 7, **others})]), tmp_path / "roads.graphml"
    with pytest.warns(UserWarning, match="length"):
        libgraph.write_graph(path, roads)
    with pytest.raises(ValueError, match="use the original file"):
        libgraph.read_network(path, weighting="lengths")
    hops = libgraph.shortest_paths(libgraph.read_graph(path), "a", weighted=False)
    assert list(hops.distances) == [0, 1]
