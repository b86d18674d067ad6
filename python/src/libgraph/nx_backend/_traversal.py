"""Breadth-first traversals, and what one node reaches."""

import itertools
import operator
from collections.abc import Hashable, Iterator

import networkx as nx
import numpy as np

from ._converted import Converted, Node, NxGraph, decline_if, number
from ._dispatch import if_far_from, never, serve
from ._paths import count_hops, dijkstra
from ._search import Search, hop_limit


def traverse(G: Converted, source: Node, depth_limit: object, sort_neighbors: object) -> Search:
    """NetworkX's generators raise their errors only once they are iterated."""
    decline_if(sort_neighbors is not None, "sort_neighbors")
    row = G.row(source, NotImplementedError("libgraph declines a source that is not in the graph"))
    return Search(G, row, None, hop_limit(depth_limit))


def tree_edges(search: Search) -> Iterator[tuple[Node, Node]]:
    G = search.graph
    ends = G.edges.sources[search.tree], G.edges.targets[search.tree]
    yield from zip(*map(G.nodes_at, ends), strict=True)


# A program often stops a traversal early, which costs nothing in NetworkX. So automatic dispatch
# leaves the generators there, and `bfs_tree` too, whose time goes into building the tree.


@serve(never)
def bfs_edges(
    G: Converted, source: Node, reverse: bool, depth_limit: object, sort_neighbors: object
) -> Iterator[tuple[Node, Node]]:
    return tree_edges(traverse(G.reverse if reverse else G, source, depth_limit, sort_neighbors))


@serve(never)
def bfs_predecessors(
    G: Converted, source: Node, depth_limit: object, sort_neighbors: object
) -> Iterator[tuple[Node, Node]]:
    edges = bfs_edges(G, source, False, depth_limit, sort_neighbors)
    return ((child, parent) for parent, child in edges)


@serve(never)
def bfs_successors(
    G: Converted, source: Node, depth_limit: object, sort_neighbors: object
) -> Iterator[tuple[Node, list[Node]]]:
    edges = bfs_edges(G, source, False, depth_limit, sort_neighbors)
    families = itertools.groupby(edges, operator.itemgetter(0))
    found = [(parent, [child for _, child in family]) for parent, family in families]
    return (family for family in found or [(source, [])])


@serve(never)
def bfs_layers(G: Converted, sources: Node) -> Iterator[list[Node]]:
    if sources not in G.graph:
        is_one = isinstance(sources, list | set | tuple) and len(sources) == 1
        decline_if(not is_one, "any number of sources but one")
        (sources,) = sources  # type: ignore[misc]
    search = traverse(G, sources, None, None)
    ends = np.cumsum(np.bincount(search.distances[search.rows]))
    return (G.nodes_at(layer) for layer in np.split(search.order, ends[:-1]))


@serve(never)
def bfs_tree(
    G: Converted, source: Node, reverse: bool, depth_limit: object, sort_neighbors: object
) -> NxGraph:
    edges = bfs_edges(G, source, reverse, depth_limit, sort_neighbors)
    tree = nx.DiGraph()
    tree.add_node(source)
    tree.add_edges_from(edges)
    return tree


@serve(if_far_from("source"))
def descendants(G: Converted, source: Node) -> set[Node]:
    kind = "digraph" if G.directed else "graph"
    row = G.row(source, nx.NetworkXError(f"The node {source} is not in the {kind}."))
    rows = Search(G, row).rows
    return set(G.nodes_at(rows[rows != row]))


@serve(if_far_from("source", backwards=True))
def ancestors(G: Converted, source: Node) -> set[Node]:
    return descendants(G.reverse, source)


@serve(never)
def descendants_at_distance(G: Converted, source: Node, distance: object) -> set[Node]:
    search = Search(G, G.row(source, nx.NetworkXError(f"The node {source} is not in the graph.")))
    is_there = search.is_reached & (search.distances == number("distance", distance))
    return set(G.nodes_at(np.flatnonzero(is_there)))


@serve(never)
def ego_graph(
    G: Converted, n: Node, radius: object, center: bool, undirected: bool, distance: Hashable
) -> NxGraph:
    searched = G.undirected if undirected else G
    if distance is None:
        search = count_hops(searched, n, radius, f"Source {n} is not in G")
    else:
        search = dijkstra(searched, n, radius, distance)
    ego = G.graph.subgraph(searched.nodes_at(search.order)).copy()
    if not center:
        ego.remove_node(n)
    return ego
