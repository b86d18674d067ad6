"""Cores, triangles, clustering, and the neighbours that two nodes share."""

import itertools
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping
from typing import Any

import networkx as nx
import numpy as np

from .. import _cohesion, _core
from .._job import lend, start
from .._similarity import similarity_options
from ._converted import Converted, Node, NxGraph, Vector, chosen_device, decline_if, number
from ._dispatch import gives, if_large, serve

# Pairs go to the library in batches, since NetworkX's default is every pair that is not joined.
PAIRS_IN_BATCH = 1 << 16


def core_numbers(G: Converted, given: object = None) -> Vector:
    decline_if(given is not None, "core numbers that are given")
    network = G.network()
    if network.self_loops > 0:
        raise nx.NetworkXNotImplemented(
            "Input graph has self loops which is not permitted; "
            "Consider using G.remove_edges_from(nx.selfloop_edges(G))."
        )
    if G.directed:
        ends = G.edges.sources, G.edges.targets
        pairs = np.sort(np.minimum(*ends).astype(np.int64) * len(G) + np.maximum(*ends))
        decline_if((pairs[1:] == pairs[:-1]).any(), "edges both ways, which NetworkX counts twice")
    numbers: Vector = _cohesion.cores(network).numbers
    return numbers


def core_or_default(k: object, numbers: Vector, below_greatest: int = 0) -> float:
    decline_if(len(numbers) == 0, "a graph without nodes")
    return int(numbers.max()) - below_greatest if k is None else number("k", k)


def induced(G: Converted, is_kept: Vector) -> NxGraph:
    return G.graph.subgraph(G.nodes_at(np.flatnonzero(is_kept))).copy()


@serve(if_large)
def core_number(G: Converted) -> dict[Node, int]:
    return G.by_node(core_numbers(G))


@serve(if_large)
def k_core(G: Converted, k: object, core_number: object) -> NxGraph:
    numbers = core_numbers(G, core_number)
    return induced(G, numbers >= core_or_default(k, numbers))


@serve(if_large)
def k_shell(G: Converted, k: object, core_number: object) -> NxGraph:
    numbers = core_numbers(G, core_number)
    return induced(G, numbers == core_or_default(k, numbers))


@serve(if_large)
def k_crust(G: Converted, k: object, core_number: object) -> NxGraph:
    numbers = core_numbers(G, core_number)
    return induced(G, numbers <= core_or_default(k, numbers, 1))


def count_triangles(G: Converted, weight: Hashable = None) -> _cohesion.Triangles:
    decline_if(G.directed, "the triangles of a directed graph")
    decline_if(G.graph.is_multigraph(), "the triangles of a multigraph")
    decline_if(weight is not None, "weighted clustering")
    return _cohesion.triangles(G.network())


def select(G: Converted, values: Vector, nodes: Node) -> Any:
    """One node's value, or a dictionary for several or all. NetworkX's zeros are integers."""
    listed = [value or 0 for value in values.tolist()]
    if nodes is None:
        return dict(zip(G.edges.nodes, listed, strict=True))
    if nodes in G.graph:
        return listed[G.rows[nodes]]
    return {node: listed[G.rows[node]] for node in G.graph.nbunch_iter(nodes)}


@serve(if_large)
def triangles(G: Converted, nodes: Node) -> object:
    return select(G, count_triangles(G).counts, nodes)


@serve(if_large)
def clustering(G: Converted, nodes: Node, weight: Hashable) -> object:
    return select(G, count_triangles(G, weight).clustering, nodes)


@serve(if_large)
def average_clustering(G: Converted, nodes: Node, weight: Hashable, count_zeros: bool) -> float:
    found = select(G, count_triangles(G, weight).clustering, nodes).values()
    counted: list[float] = [value for value in found if count_zeros or value > 0]
    return sum(counted) / len(counted)


@serve(if_large)
def transitivity(G: Converted) -> float:
    return count_triangles(G).transitivity or 0


def count_shared(G: Converted, firsts: Vector, seconds: Vector) -> Vector:
    """The library's own Jaccard coefficient is a float32, while these counts are exact."""
    with start(chosen_device()) as job:
        rows = _core.sparse_matrix(job.context, G.matrix(job))
        options = similarity_options(job, "dot", False, None)
        shared, view = job.new((len(firsts),), "float32")
        pairs = lend("ebunch", firsts), lend("ebunch", seconds)
        _core.similarity_pairs(job.context, rows, None, options, *pairs, view)
    return np.asarray(shared, np.int64)


def score_pairs(G: Converted, pairs: Iterable[Any]) -> Iterator[tuple[Node, Node, float]]:
    has_loop = np.zeros(len(G), bool)
    has_loop[G.edges.sources[G.edges.sources == G.edges.targets]] = True
    remaining = iter(pairs)
    while batch := list(itertools.islice(remaining, PAIRS_IN_BATCH)):
        firsts, seconds = G.rows_of(u for u, _ in batch), G.rows_of(v for _, v in batch)
        shared = count_shared(G, firsts, seconds)
        unions = G.degrees[firsts] + G.degrees[seconds] - shared
        # A node with a self-loop is in the union, but is no common neighbour of its own pair.
        for at in np.flatnonzero(has_loop[firsts] | has_loop[seconds]).tolist():
            if G.graph.has_edge(*batch[at]):
                shared[at] -= sum(has_loop[row] for row in {firsts[at], seconds[at]})
        for (u, v), count, union in zip(batch, shared.tolist(), unions.tolist(), strict=True):
            yield u, v, count / union if union else 0


def if_many_pairs(graph: NxGraph, arguments: Mapping[str, Any]) -> bool:
    pairs = arguments.get("ebunch")
    is_many = isinstance(pairs, Collection) and len(pairs) >= len(graph)
    return (is_many or not gives(arguments, "ebunch")) and if_large(graph, arguments)


@serve(if_many_pairs)
def jaccard_coefficient(G: Converted, ebunch: object) -> Iterator[tuple[Node, Node, float]]:
    decline_if(G.degrees.max(initial=0) > 2**24, "a degree that float32 cannot hold")
    if ebunch is None:
        return score_pairs(G, nx.non_edges(G.graph))
    if not isinstance(ebunch, Collection):
        raise NotImplementedError("libgraph declines an iterator, which NetworkX uses up")
    for u, v in ebunch:
        for node in (u, v):
            if node not in G.graph:
                raise nx.NodeNotFound(f"Node {node} not in G.")
    return score_pairs(G, ebunch)
