"""--nodes, --weights count and GraphML in one step, as NetworkX and pandas read the results."""

import collections
import csv
import math
import random
import subprocess
from collections.abc import Sequence

import networkx
import pandas
from sklearn.metrics import adjusted_rand_score

from tool import GRAPHTOOL, ROOT, ToolTest

KARATE = ROOT / "datasets/karate.mtx", "--nodes", ROOT / "datasets/karate_nodes.csv"
NAMES = ["twin", "twin", 'say "hi", <b>R&D</b>', "tab\tand\r\nbreak", "中国好声音", "]]>"]
RING = "".join(f"{vertex},{(vertex + 1) % 6}\n" for vertex in range(6))


class GephiTest(ToolTest):
    def write(self, name: str, text: str) -> str:
        (self.folder / name).write_text(text)
        return name

    def write_nodes(self, **columns: Sequence[object]) -> str:
        with (self.folder / "nodes.csv").open("w", newline="") as stream:
            rows = zip(range(6), *columns.values(), strict=True)
            csv.writer(stream).writerows([("id", *columns), *rows])
        return "nodes.csv"

    def graphml(self, edges: str, *options: str) -> networkx.Graph:
        graph = self.write("edges.csv", edges)
        self.summary = self.graphtool("louvain", graph, "-o", "out.graphml", *options)
        return networkx.read_graphml(self.folder / "out.graphml", node_type=int)


class Names(GephiTest):
    def test_every_table_of_vertices_ends_with_them(self) -> None:
        given = self.write("ring.csv", RING), "--nodes", self.write_nodes(page_name=NAMES)
        for command in ("leiden", "components", "cores", "triangles", "pagerank --undirected",
                        "betweenness --undirected", "paths --undirected --source 0"):  # fmt: skip
            self.graphtool(*command.split(), *given, "-o", "out.csv")
            table = pandas.read_csv(self.folder / "out.csv")
            self.assertEqual((table.columns[-1], list(table["name"])), ("name", NAMES), command)

    def test_a_column_is_the_truth(self) -> None:
        found = self.graphtool("leiden", *KARATE, "--truth-column", "club", "-o", "out.tsv")
        labels = pandas.read_csv(self.folder / "out.tsv", sep="\t")["community"]
        clubs = [club for _, club in networkx.karate_club_graph().nodes(data="club")]
        for source in ("--nodes", "--truth"):
            arguments = KARATE[0], "out.tsv", source, KARATE[2], "--truth-column", "club"
            self.assertEqual(self.graphtool("score", *arguments)["ari"], found["ari"])
        self.assertAlmostEqual(found["ari"], adjusted_rand_score(clubs, labels))

    def test_the_table_is_never_overwritten(self) -> None:
        nodes = self.write_nodes(name=NAMES)
        before = (self.folder / nodes).read_bytes()
        arguments = "leiden", self.write("ring.csv", RING), "--nodes", nodes, "-o", nodes
        run = subprocess.run(
            [GRAPHTOOL, *arguments], cwd=self.folder, capture_output=True, check=False
        )
        self.assertIn(b"this is the input too", run.stderr)
        self.assertEqual((self.folder / nodes).read_bytes(), before)

    def test_a_subgraph_keeps_them_or_warns(self) -> None:
        around = "subgraph", *KARATE, "--around", "12", "--hops", "1", "-o"
        self.graphtool(*around, "near.graphml")
        near = networkx.read_graphml(self.folder / "near.graphml")
        self.assertEqual(dict(near.nodes(data="label")), {"1": "Mr. Hi", "12": "Member 12"})
        self.assertIn("no place for", self.graphtool(*around, "near.mtx")["warnings"][0])


class GraphMl(GephiTest):
    def test_direction_follows_the_file(self) -> None:
        for edges, options, directed, count in (
            ("0,1\n2,1\n", ("--undirected",), False, 2),
            ("0,1\n2,1\n", ("--merge", "max"), False, 2),
            ("0,1\n2,1\n", ("--directed",), True, 2),
            ("0,1\n1,0\n", (), False, 1),
            ("0,1\n1,0\n1,2\n", (), True, 3),
            ("0,1\n1,0\n1,2\n", ("--undirected",), False, 2),
            ("0,1\n1,0\n1,2\n", ("--merge", "mutual"), False, 1),
            ("0,1,2\n1,0,3\n", (), True, 2),
            ("# Directed graph\n0 1\n2 1\n", (), True, 2),
            ("# Undirected graph\n0 1\n1 0\n2 1\n", (), False, 2),
        ):
            graph = self.graphml(edges, *options)
            found = graph.is_directed(), len(graph.edges), self.summary.get("warnings", [])
            self.assertEqual(found, (directed, count, []), (edges, options))
            self.assertEqual(self.summary["direction"], "directed" if directed else "undirected")

    def test_a_direction_that_is_open_is_refused(self) -> None:
        arguments = "leiden", self.write("cites.csv", "citing,cited\n0,1\n2,1\n"), "-o", "x.graphml"
        run = subprocess.run(
            [GRAPHTOOL, *arguments], cwd=self.folder, capture_output=True, check=False
        )
        self.assertEqual(run.returncode, 1)
        self.assertIn(b"choose with --directed or --undirected", run.stderr)
        self.assertFalse((self.folder / "x.graphml").exists())

    def test_weights_are_the_files_and_degrees_those_of_networkx(self) -> None:
        weights = {(0, 1): 0.1, (1, 0): 16777217.0, (1, 2): 0.25, (2, 2): 3.0}
        graph = self.graphml("".join(f"{u},{v},{w}\n" for (u, v), w in weights.items()))
        self.assertEqual(networkx.get_edge_attributes(graph, "weight"), weights)
        for name in ("degree", "in_degree", "out_degree"):
            self.assertEqual(dict(graph.nodes(data=name)), dict(getattr(graph, name)))
        for vertex, degree in graph.degree(weight="weight"):
            self.assertAlmostEqual(graph.nodes[vertex]["weighted_degree"], degree)

    def test_no_attribute_is_lost_to_a_name_that_is_taken(self) -> None:
        columns: dict[str, list[object]] = {
            name: [f"{name}{vertex % 2}" for vertex in range(6)]
            for name in ("community", "x", "nodes_x", "label", "Size", 'a "<b>')
        }
        nodes = self.write_nodes(name=NAMES, age=[7, "", 9, 9, 9, 9], share=[0.5] * 6, **columns)
        graph = self.graphml(RING, "--nodes", nodes, "--undirected")
        self.assertEqual([label for _, label in graph.nodes(data="label")], NAMES)
        first = graph.nodes[0]
        renamed = "nodes_community", "nodes_nodes_x", "nodes_x", "nodes_label", "nodes_Size"
        self.assertEqual([first[it] for it in (*renamed, 'a "<b>')], [f"{it}0" for it in columns])
        self.assertEqual([repr(first["age"]), repr(first["share"])], ["7", "0.5"])
        self.assertNotIn("age", graph.nodes[1])

    def test_a_copy_is_drawn_as_the_original_was(self) -> None:
        drawn = {"x": 1.5, "y": "2.5", "z": 0.5, "size": 9.0, "r": 153, "label": "A", "name": "Ann"}
        original = networkx.Graph([("a", "b")])
        original.nodes["a"].update(drawn)
        networkx.write_graphml(original, self.folder / "in.graphml")

        def first(*arguments: str) -> dict[str, object]:
            self.graphtool(*arguments, "-o", "out.graphml")
            return dict(networkx.read_graphml(self.folder / "out.graphml").nodes["a"])

        self.assertEqual(first("convert", "in.graphml"), drawn)
        self.assertEqual(first("subgraph", "in.graphml", "--around", "a", "--hops", "1"), drawn)
        placed = first("leiden", "in.graphml")
        self.assertEqual((placed["nodes_x"], placed["nodes_z"], placed["size"]), (1.5, 0.5, 9.0))
        nodes = self.write("nodes.csv", "id,x,y,size\na,3,4,5000\nb,5,6,7\n")
        joined = first("convert", self.write("edges.txt", "a b\nb a\n"), "--nodes", nodes)
        self.assertEqual(joined, {"x": 3, "y": 4, "nodes_size": 5000})

    def test_positions_put_neighbours_close_together(self) -> None:
        graph = self.graphml("".join(f"{it},{it + 1}\n" for it in range(99)), "--undirected")
        places = {vertex: (it["x"], it["y"]) for vertex, it in graph.nodes(data=True)}
        self.assertAlmostEqual(max(abs(it) for place in places.values() for it in place), 400)
        self.assertLess(max(math.dist(places[u], places[v]) for u, v in graph.edges), 100)

    def test_a_control_character_is_replaced_with_a_warning(self) -> None:
        nodes = self.write_nodes(name=["a\vb", *NAMES[1:]])
        graph = self.graphml(RING, "--nodes", nodes, "--undirected")
        self.assertEqual(graph.nodes[0]["label"], "a\ufffdb")
        self.assertIn("U+FFFD", self.summary["warnings"][0])

    def test_a_graph_file_brings_its_own_attributes(self) -> None:
        karate = networkx.karate_club_graph()
        karate.add_node(34, club="none")
        networkx.set_node_attributes(karate, {it: f"member {it}" for it in karate}, "name")
        networkx.write_gml(karate, self.folder / "karate.gml")
        ages = self.write("ages.csv", "id,age\n" + "".join(f"{it},{it + 40}\n" for it in karate))
        arguments = "karate.gml", "--truth-column", "club", "-o", "out.graphml"
        for more in ((), ("--nodes", ages)):
            found = self.graphtool("leiden", *arguments, *more)
            ours = networkx.read_graphml(self.folder / "out.graphml", node_type=int)
            self.assertTrue(networkx.utils.edges_equal(ours.edges.data(), karate.edges.data()))
            self.assertEqual(list(ours.nodes(data="club")), list(karate.nodes(data="club")))
            self.assertEqual(list(ours.nodes(data="label")), list(karate.nodes(data="name")))
            pairs = [(it["club"], it["community"]) for it in ours.nodes.values()]
            self.assertAlmostEqual(found["ari"], adjusted_rand_score(*zip(*pairs, strict=True)))
        self.assertEqual(ours.nodes[34]["age"], 74)


class Counts(GephiTest):
    def setUp(self) -> None:
        super().setUp()
        draw = random.Random(1).randrange
        self.pairs = [(draw(7), draw(5)) for _ in range(200)]
        self.log = "".join(f"{u},{v},{1082040961 + at}\n" for at, (u, v) in enumerate(self.pairs))
        counts = collections.Counter((min(pair), max(pair)) for pair in self.pairs)
        self.contacts = networkx.Graph((*pair, {"weight": it}) for pair, it in counts.items())

    def test_each_direction_has_its_own_count(self) -> None:
        graph = self.graphml(self.log, "--weights", "count")
        weights = networkx.get_edge_attributes(graph, "weight")
        self.assertEqual(weights, collections.Counter(self.pairs))
        parts = networkx.utils.groups(dict(graph.nodes(data="community"))).values()
        modularity = networkx.community.modularity(self.contacts, parts)
        self.assertAlmostEqual(self.summary["modularity"], modularity)

    def test_an_undirected_edge_counts_both_directions(self) -> None:
        counted = "edges.csv", "--weights", "count"
        graphs = [self.graphml(self.log, *counted[1:], "--undirected")]
        self.graphtool("convert", *counted, "a.graphml", "--symmetrize")
        around = "--around", "0", "--hops", "9"
        self.graphtool("subgraph", *counted, *around, "--undirected", "-o", "b.graphml")
        graphs += [networkx.read_graphml(self.folder / f"{it}.graphml", int) for it in "ab"]
        for graph in graphs:
            self.assertTrue(
                networkx.utils.edges_equal(graph.edges.data(), self.contacts.edges.data())
            )
        self.graphtool("pagerank", *counted, "--undirected", "-o", "ranks.csv")
        ranks = pandas.read_csv(self.folder / "ranks.csv", index_col="vertex")["pagerank"]
        for vertex, rank in networkx.pagerank(self.contacts, tol=1e-12).items():
            self.assertAlmostEqual(ranks[vertex], rank)

    def test_a_column_called_count_is_still_that_column(self) -> None:
        graph = self.graphml(
            "source,target,count,weight\n0,1,5,9\n", "--weights", "count", "--directed"
        )
        self.assertEqual(graph.edges[0, 1]["weight"], 5)
