"""Shortest paths and their lengths. The messages of the errors are NetworkX's."""

from collections.abc import Callable, Hashable, Iterator, Mapping
from typing import Any, TypeAlias, TypeVar

import networkx as nx
import numpy as np

from ._converted import Converted, Node, NxGraph, decline_if
from ._dispatch import gives, if_all_pairs, if_far_from, in_order, never, serve
from ._search import Search, check_lengths, hop_limit, length_limit

Lengths: TypeAlias = dict[Node, Any]
Paths: TypeAlias = dict[Node, list[Node]]
Result = TypeVar("Result")

# A search from both ends adds lengths in another order, so paths this close may swap places.
ROUNDING = 1e-9

from_source = in_order(if_far_from("source"))
to_target = in_order(if_far_from("target", backwards=True))
from_all = in_order(if_all_pairs)


def by_its_ends(graph: NxGraph, arguments: Mapping[str, Any]) -> bool:
    if gives(arguments, "source"):
        return from_source(graph, arguments)
    return (to_target if gives(arguments, "target") else from_all)(graph, arguments)


def count_hops(G: Converted, node: Node, cutoff: object, message: str) -> Search:
    return Search(G, G.row(node, nx.NodeNotFound(message)), None, hop_limit(cutoff))


def dijkstra(G: Converted, source: Node, cutoff: object, weight: Hashable) -> Search:
    row = G.row(source, nx.NodeNotFound(f"Node {source} not found in graph"))
    return Search(G, row, weight, length_limit(cutoff))


def reached_row(search: Search, target: Node, message: str) -> int:
    row = search.graph.row(target, nx.NetworkXNoPath(message))
    if not search.is_reached[row]:
        raise nx.NetworkXNoPath(message)
    return row


def from_each_node(
    G: Converted, weight: Hashable, limit: float, answer: Callable[[Search], Result]
) -> Iterator[tuple[Node, Result]]:
    check_lengths(G, weight)
    return ((node, answer(Search(G, row, weight, limit))) for node, row in G.rows.items())


def between(G: Converted, source: Node, target: Node, weight: Hashable) -> tuple[Search, int]:
    """Searches in place of NetworkX's search from both ends, and gives the target's row too."""
    first = G.row(source, nx.NodeNotFound(f"Source {source} is not in G"))
    last = G.row(target, nx.NodeNotFound(f"Target {target} is not in G"))
    return Search(G, first, weight), last


def only_path(G: Converted, source: Node, target: Node, weight: Hashable) -> list[Node]:
    """NetworkX's choice among equal paths depends on where its two searches meet."""
    search, _ = between(G, source, target, weight)
    last = reached_row(search, target, f"No path between {source} and {target}.")
    path = search.rows_to(last)
    tight = search.tight_edges(ROUNDING * float(search.distances[last]))
    previous = np.full(len(G), -1)
    previous[path[1:]] = path[:-1]
    sources, targets = G.edges.sources[tight], G.edges.targets[tight]
    is_another_way = (previous[targets] >= 0) & (previous[targets] != sources)
    decline_if((is_another_way & (sources != targets)).any(), "to choose among equal paths")
    return G.nodes_at(path)


def check_method(weight: Hashable, method: str) -> None:
    if method not in ("dijkstra", "bellman-ford"):
        raise ValueError(f"method not supported: {method}")
    decline_if(weight is not None and method != "dijkstra", "the order of Bellman and Ford")


@serve(from_source)
def single_source_shortest_path_length(G: Converted, source: Node, cutoff: object) -> Lengths:
    return count_hops(G, source, cutoff, f"Source {source} is not in G").lengths()


@serve(to_target)
def single_target_shortest_path_length(G: Converted, target: Node, cutoff: object) -> Lengths:
    return count_hops(G.reverse, target, cutoff, f"Target {target} is not in G").lengths()


@serve(from_source)
def single_source_shortest_path(G: Converted, source: Node, cutoff: object) -> Paths:
    return count_hops(G, source, cutoff, f"Source {source} not in G").paths()


@serve(to_target)
def single_target_shortest_path(G: Converted, target: Node, cutoff: object) -> Paths:
    return count_hops(G.reverse, target, cutoff, f"Target {target} not in G").paths(backwards=True)


@serve(from_all)
def all_pairs_shortest_path_length(G: Converted, cutoff: object) -> Iterator[tuple[Node, Lengths]]:
    return from_each_node(G, None, hop_limit(cutoff), Search.lengths)


@serve(from_all)
def all_pairs_shortest_path(G: Converted, cutoff: object) -> Iterator[tuple[Node, Paths]]:
    return from_each_node(G, None, hop_limit(cutoff), Search.paths)


@serve(from_source)
def single_source_dijkstra_path_length(
    G: Converted, source: Node, cutoff: object, weight: Hashable
) -> Lengths:
    return dijkstra(G, source, cutoff, weight).lengths()


@serve(from_source)
def single_source_dijkstra_path(
    G: Converted, source: Node, cutoff: object, weight: Hashable
) -> Paths:
    return dijkstra(G, source, cutoff, weight).paths()


@serve(from_source)
def single_source_dijkstra(
    G: Converted, source: Node, target: Node, cutoff: object, weight: Hashable
) -> tuple[Any, Any]:
    search = dijkstra(G, source, cutoff, weight)
    if target is None:
        return search.lengths(), search.paths()
    row = reached_row(search, target, f"No path to {target}.")
    return search.length_to(row), G.nodes_at(search.rows_to(row))


@serve(never)
def dijkstra_path(G: Converted, source: Node, target: Node, weight: Hashable) -> object:
    return single_source_dijkstra(G, source, target, None, weight)[1]


@serve(never)
def dijkstra_path_length(G: Converted, source: Node, target: Node, weight: Hashable) -> object:
    search = dijkstra(G, source, None, weight)
    row = reached_row(search, target, f"Node {target} not reachable from {source}")
    return search.length_to(row)


@serve(from_all)
def all_pairs_dijkstra_path_length(
    G: Converted, cutoff: object, weight: Hashable
) -> Iterator[tuple[Node, Lengths]]:
    return from_each_node(G, weight, length_limit(cutoff), Search.lengths)


@serve(from_all)
def all_pairs_dijkstra_path(
    G: Converted, cutoff: object, weight: Hashable
) -> Iterator[tuple[Node, Paths]]:
    return from_each_node(G, weight, length_limit(cutoff), Search.paths)


@serve(from_all)
def all_pairs_dijkstra(
    G: Converted, cutoff: object, weight: Hashable
) -> Iterator[tuple[Node, tuple[Lengths, Paths]]]:
    return from_each_node(G, weight, length_limit(cutoff), lambda it: (it.lengths(), it.paths()))


@serve(never)
def has_path(G: Converted, source: Node, target: Node) -> bool:
    decline_if(source is None or target is None, "a path without two ends")
    search, last = between(G, source, target, None)
    return bool(search.is_reached[last])


def from_one_end(
    G: Converted, source: Node, target: Node, weight: Hashable, message: str
) -> Search:
    """The search from `source`, or without one, the search that goes back from `target`."""
    graph, node = (G.reverse, target) if source is None else (G, source)
    if weight is None:
        return count_hops(graph, node, None, message.format(node))
    return dijkstra(graph, node, None, weight)


@serve(by_its_ends)
def shortest_path(
    G: Converted, source: Node, target: Node, weight: Hashable, method: str
) -> object:
    check_method(weight, method)
    if source is None and target is None:
        return all_pairs_dijkstra_path(G, None, weight)
    if source is None or target is None:
        search = from_one_end(G, source, target, weight, "Source {} not in G")
        return search.paths(backwards=source is None)
    return only_path(G, source, target, weight)


@serve(by_its_ends)
def shortest_path_length(
    G: Converted, source: Node, target: Node, weight: Hashable, method: str
) -> object:
    check_method(weight, method)
    if source is None and target is None:
        return all_pairs_dijkstra_path_length(G, None, weight)
    if source is None or target is None:
        return from_one_end(G, source, target, weight, "Source {} is not in G").lengths()
    if weight is not None:
        return dijkstra_path_length(G, source, target, weight)
    search, _ = between(G, source, target, None)
    return search.length_to(reached_row(search, target, f"No path between {source} and {target}."))
