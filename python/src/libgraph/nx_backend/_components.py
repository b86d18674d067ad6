"""Connected, weak and strong components. NetworkX has checked the graph's direction already."""

from collections.abc import Iterator

import networkx as nx
import numpy as np

from .._communities import Components, components
from ._converted import Converted, Node, Vector
from ._dispatch import if_far_from, if_large, if_read, never, serve
from ._search import Search


def find(G: Converted, *, strong: bool = False) -> Components:
    return components(G.network(), strong=strong)


def is_one_component(G: Converted, *, strong: bool = False) -> bool:
    if len(G) == 0:
        raise nx.NetworkXPointlessConcept("Connectivity is undefined for the null graph.")
    return find(G, strong=strong).count == 1


def edges_between(G: Converted, labels: Vector) -> tuple[Vector, Vector]:
    """The labels at the two ends of each edge that leaves its component."""
    sources, targets = labels[G.edges.sources], labels[G.edges.targets]
    leaves = sources != targets
    return sources[leaves], targets[leaves]


def sinks_first(G: Converted, found: Components) -> list[int]:
    """The strong components in the postorder of a depth-first search among them. As in NetworkX,
    each comes after all those that it reaches."""
    sources, targets = edges_between(G, found.labels)
    order = np.argsort(sources, kind="stable")
    offsets = np.searchsorted(sources[order], np.arange(found.count + 1)).tolist()
    successors = targets[order].tolist()
    is_seen, finished = bytearray(found.count), []
    stack = [(-1, iter(found.labels.tolist()))]
    while stack:
        for label in stack[-1][1]:
            if not is_seen[label]:
                is_seen[label] = True
                stack.append((label, iter(successors[offsets[label] : offsets[label + 1]])))
                break
        else:
            finished.append(stack.pop()[0])
    return finished[:-1]


@serve(if_read)
def connected_components(G: Converted) -> Iterator[set[Node]]:
    return (nodes for nodes in G.groups(find(G).labels))


@serve(if_read)
def number_connected_components(G: Converted) -> int:
    return find(G).count


@serve(if_read)
def is_connected(G: Converted) -> bool:
    return is_one_component(G)


@serve(if_far_from("n"))
def node_connected_component(G: Converted, n: Node) -> set[Node]:
    return set(G.nodes_at(Search(G, G.row(n, KeyError(n))).rows))


@serve(if_read)
def weakly_connected_components(G: Converted) -> Iterator[set[Node]]:
    return connected_components(G)


@serve(if_read)
def number_weakly_connected_components(G: Converted) -> int:
    return find(G).count


@serve(if_read)
def is_weakly_connected(G: Converted) -> bool:
    return is_one_component(G)


@serve(never)
def strongly_connected_components(G: Converted) -> Iterator[set[Node]]:
    """Two components that do not reach each other may come in another order than in NetworkX."""
    found = find(G, strong=True)
    return (nodes for nodes in G.groups(found.labels, sinks_first(G, found)))


@serve(if_large)
def number_strongly_connected_components(G: Converted) -> int:
    return find(G, strong=True).count


@serve(if_read)
def is_strongly_connected(G: Converted) -> bool:
    return is_one_component(G, strong=True)


@serve(if_large)
def number_attracting_components(G: Converted) -> int:
    found = find(G, strong=True)
    return found.count - len(np.unique(edges_between(G, found.labels)[0]))


@serve(if_read)
def is_directed_acyclic_graph(G: Converted) -> bool:
    if not G.directed:
        return False
    return G.network().self_loops == 0 and find(G, strong=True).count == len(G)
