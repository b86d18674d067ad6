#!/usr/bin/env python3
"""Times NetworkX's functions on its own code and on libgraph's back end, on one edge list.

The package must be installed, since NetworkX finds a back end by its entry points.
"""

import argparse
import collections
import random
import time
from collections.abc import Callable, Iterator
from typing import Any

import networkx as nx


def calls(graph: nx.Graph) -> list[tuple[Callable[..., object], dict[str, Any]]]:
    source = max(graph, key=graph.degree)
    halves = [set(list(graph)[::2]), set(list(graph)[1::2])]
    return [
        (nx.pagerank, {}),
        (nx.connected_components, {}),
        (nx.single_source_shortest_path_length, {"source": source}),
        (nx.single_source_dijkstra_path_length, {"source": source, "weight": "length"}),
        (nx.core_number, {}),
        (nx.clustering, {}),
        (nx.betweenness_centrality, {"k": 10, "seed": 0}),
        (nx.jaccard_coefficient, {"ebunch": list(graph.edges)}),
        (nx.community.modularity, {"communities": halves}),
        (nx.community.louvain_communities, {"seed": 0}),
    ]


def seconds(function: Callable[..., object], graph: nx.Graph, **arguments: object) -> float:
    start = time.perf_counter()
    result = function(graph, **arguments)
    if isinstance(result, Iterator):
        collections.deque(result, maxlen=0)
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("edges", help="an undirected edge list of whole numbers, perhaps gzipped")
    parser.add_argument("--delimiter", help="by default, any white space")
    parser.add_argument("--device", default="auto")
    options = parser.parse_args()
    nx.config.backends.libgraph.device = options.device
    nx.config.warnings_to_ignore.add("cache")
    graph = nx.read_edgelist(options.edges, delimiter=options.delimiter, nodetype=int, data=False)
    graph.remove_edges_from(list(nx.selfloop_edges(graph)))
    chance = random.Random(0)
    nx.set_edge_attributes(graph, {edge: chance.random() for edge in graph.edges}, "length")
    nx.pagerank(nx.path_graph(2), backend="libgraph")
    print("function\tnetworkx\tfirst\tcached")
    for function, arguments in calls(graph):
        graph.__networkx_cache__.clear()
        backends = "networkx", "libgraph", "libgraph"
        times = [seconds(function, graph, **arguments, backend=it) for it in backends]
        print(function.__name__, *(f"{it:.3g}" for it in times), sep="\t", flush=True)


if __name__ == "__main__":
    main()
