"""Measures that sum up a search from each node."""

from collections.abc import Hashable
from typing import Any

import networkx as nx
import numpy as np

from ._components import is_one_component
from ._converted import Converted, Node, decline_if
from ._dispatch import if_all_pairs, serve
from ._paths import count_hops, dijkstra
from ._search import Search, check_lengths


def total_length(search: Search) -> Any:
    """Python's own sum in NetworkX's order, so that floats round as they do there."""
    if search.weights is None:
        return int(search.distances[search.rows].sum(dtype=np.int64))
    return sum(search.ascending_lengths())


def farthest(G: Converted, node: Node, weight: Hashable) -> object:
    search = Search(G, G.rows[node], weight)
    if not search.is_reached.all():
        what = "digraph is not strongly" if G.directed else "graph is not"
        raise nx.NetworkXError(f"Found infinite path length because the {what} connected")
    return int(search.distances.max()) if weight is None else max(search.ascending_lengths())


@serve(if_all_pairs)
def eccentricity(G: Converted, v: Node, sp: object, weight: Hashable) -> Any:
    decline_if(sp is not None, "lengths that are given")
    check_lengths(G, weight)
    found = {node: farthest(G, node, weight) for node in G.graph.nbunch_iter(v)}
    return found[v] if v in G.graph else found


def eccentricities(G: Converted, e: object, usebounds: bool, weight: Hashable) -> dict[Node, Any]:
    decline_if(usebounds, "usebounds, with which NetworkX needs only a few searches")
    decline_if(e is not None, "eccentricities that are given")
    decline_if(len(G) == 0, "a graph without nodes")
    return dict(eccentricity(G, None, None, weight))


@serve(if_all_pairs)
def diameter(G: Converted, e: object, usebounds: bool, weight: Hashable) -> object:
    return max(eccentricities(G, e, usebounds, weight).values())


@serve(if_all_pairs)
def radius(G: Converted, e: object, usebounds: bool, weight: Hashable) -> object:
    return min(eccentricities(G, e, usebounds, weight).values())


@serve(if_all_pairs)
def periphery(G: Converted, e: object, usebounds: bool, weight: Hashable) -> list[Node]:
    found = eccentricities(G, e, usebounds, weight)
    greatest = max(found.values())
    return [node for node, value in found.items() if value == greatest]


@serve(if_all_pairs)
def center(G: Converted, e: object, usebounds: bool, weight: Hashable) -> list[Node]:
    may_be_tree = not G.directed and G.graph.number_of_edges() == len(G) - 1
    decline_if(weight is None and may_be_tree, "a tree, whose center NetworkX finds in one pass")
    found = eccentricities(G, e, usebounds, weight)
    least = min(found.values())
    return [node for node, value in found.items() if value == least]


@serve(if_all_pairs)
def average_shortest_path_length(G: Converted, weight: Hashable, method: str | None) -> object:
    decline_if(method not in (None, "unweighted", "dijkstra"), f"method={method!r}")
    decline_if(len(G) < 2, "a graph of fewer than two nodes")
    if not is_one_component(G, strong=G.directed):
        raise nx.NetworkXError(f"Graph is not {'strongly ' if G.directed else ''}connected.")
    weight = None if method == "unweighted" else weight
    total = sum(total_length(Search(G, row, weight)) for row in range(len(G)))
    return float(total / (len(G) * (len(G) - 1)))


@serve(if_all_pairs)
def closeness_centrality(G: Converted, u: Node, distance: Hashable, wf_improved: bool) -> object:
    def closeness(node: Node) -> object:
        if distance is None:
            search = count_hops(G.reverse, node, None, f"Source {node} is not in G")
        else:
            search = dijkstra(G.reverse, node, None, distance)
        total, others = total_length(search), len(search.rows) - 1.0
        if total == 0:
            return 0.0
        return others / total * (others / (len(G) - 1) if wf_improved else 1)

    return {node: closeness(node) for node in G.graph} if u is None else closeness(u)


@serve(if_all_pairs)
def harmonic_centrality(
    G: Converted, nbunch: object, distance: Hashable, sources: object
) -> dict[Node, float]:
    decline_if(sources is not None, "sources")
    check_lengths(G.reverse, distance)

    def harmonic(node: Node) -> float:
        search = Search(G.reverse, G.rows[node], distance)
        distances = search.distances[search.rows]
        return float((1 / distances[distances > 0]).sum()) or 0

    # The keys have the order of this set in NetworkX too.
    return {node: harmonic(node) for node in set(G.graph.nbunch_iter(nbunch))}
