"""The CPM that `graphtool louvain` and `graphtool leiden` reach is within 1% of igraph's Leiden."""

import math
import random

import igraph
import networkx
import pandas

from tool import ToolTest


def cpm(graph: networkx.Graph, labels: dict[int, int], resolution: float) -> float:
    edges = graph.edges.data("weight", default=1)
    inside = sum(weight for one, other, weight in edges if labels[one] == labels[other])
    pairs = sum(math.comb(len(group), 2) for group in networkx.utils.groups(labels).values())
    return float(inside - resolution * pairs)


def igraph_labels(graph: networkx.Graph, resolution: float) -> dict[int, int]:
    random.seed(0)  # igraph draws from this generator
    found = igraph.Graph(n=len(graph), edges=list(graph.edges)).community_leiden(
        objective_function="CPM",
        weights=[weight for _, _, weight in graph.edges.data("weight", default=1)],
        resolution=resolution,
        n_iterations=-1,
    )
    return dict(enumerate(found.membership))


class Cpm(ToolTest):
    def compare(self, graph: networkx.Graph, *resolutions: float) -> None:
        graph.remove_nodes_from(list(networkx.isolates(graph)))
        graph = networkx.convert_node_labels_to_integers(graph)
        networkx.write_edgelist(graph, self.folder / "graph.txt", data=["weight"])
        theirs = [cpm(graph, igraph_labels(graph, value), value) for value in resolutions]
        options = ("--objective", "cpm", "--resolution", ",".join(map(str, resolutions)))
        for method in ("louvain", "leiden"):
            summary = self.graphtool(method, "graph.txt", *options, "-o", "labels.csv")
            table = pandas.read_csv(self.folder / "labels.csv", index_col="vertex")
            for value, target, row in zip(resolutions, theirs, summary["resolutions"], strict=True):
                with self.subTest(method=method, resolution=value):
                    ours = cpm(graph, table[f"community_{value}"].to_dict(), value)
                    self.assertAlmostEqual(row["cpm"], ours, delta=1e-9 * target)
                    self.assertGreaterEqual(ours, 0.99 * target)

    def test_karate_club(self) -> None:
        self.compare(networkx.Graph(networkx.karate_club_graph().edges), 0.05, 0.1, 0.25, 0.5)

    def test_les_miserables_with_its_weights(self) -> None:
        self.compare(networkx.les_miserables_graph(), 0.1, 0.5, 1, 3)

    def test_planted_groups_of_unequal_size(self) -> None:
        graph = networkx.random_partition_graph([300, 200, 100, 50, 25, 25], 0.15, 0.005, seed=1)
        self.compare(graph, 0.01, 0.05, 0.1)

    def test_near_neighbours_in_a_plane(self) -> None:
        self.compare(networkx.random_geometric_graph(2000, 0.045, seed=1), 0.01, 0.1, 0.5)

    def test_hubs_and_triangles(self) -> None:
        self.compare(networkx.powerlaw_cluster_graph(2000, 4, 0.6, seed=1), 0.01, 0.05, 0.25)
