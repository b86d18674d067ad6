"""Louvain, Leiden and modularity."""

import random
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from typing import Any, TypeAlias

import networkx as nx
import numpy as np

from .. import _core
from .._communities import community_options, fetch_partition
from .._job import lend, start
from ._converted import Converted, Node, NxGraph, Vector, chosen_device, decline_if, number
from ._dispatch import if_large, if_read, serve

Communities: TypeAlias = list[set[Node]]
Method: TypeAlias = Callable[[_core.Context, _core.Csr, _core.CommunityOptions], _core.Partition]

# NetworkX's default, which in effect goes on while modularity grows, as the library does.
THRESHOLD = 1e-7
GREATEST_RESOLUTION = 1e12


def if_unseeded(graph: NxGraph, arguments: Mapping[str, Any]) -> bool:
    """A program that gives a seed expects the communities that it got before. Without one,
    NetworkX passes on the generator of the module `random`."""
    return arguments.get("seed") is nx.utils.create_py_random_state() and if_large(graph, arguments)


def check_graph(G: Converted, weight: Hashable) -> None:
    decline_if(G.directed, "the modularity of a directed graph")
    decline_if(not G.values(weight).any(), "weights that are all 0")


def find_levels(
    method: Method, G: Converted, weight: Hashable, resolution: object, seed: random.Random
) -> tuple[Vector, ...]:
    if len(G.edges.sources) == 0:
        return (np.arange(len(G)),)
    check_graph(G, weight)
    gamma = number("resolution", resolution, 0, GREATEST_RESOLUTION)
    options = community_options(gamma, seed=seed.randrange(2**31), keep_levels=True)
    with start(chosen_device()) as job:
        return fetch_partition(job, method(job.context, G.matrix(job, weight), options)).levels


def check_max_level(max_level: int | None) -> None:
    if max_level is not None and max_level <= 0:
        raise ValueError("max_level argument must be a positive integer or None")


def check_threshold(threshold: object) -> None:
    number("threshold", threshold, 0, THRESHOLD)


@serve(if_unseeded)
def louvain_partitions(
    G: Converted, weight: Hashable, resolution: object, threshold: object, seed: random.Random
) -> Iterator[Communities]:
    check_threshold(threshold)
    return (G.groups(it) for it in find_levels(_core.louvain, G, weight, resolution, seed))


@serve(if_unseeded)
def louvain_communities(
    G: Converted,
    weight: Hashable,
    resolution: object,
    threshold: object,
    max_level: int | None,
    seed: random.Random,
) -> Communities:
    check_threshold(threshold)
    check_max_level(max_level)
    return G.groups(find_levels(_core.louvain, G, weight, resolution, seed)[:max_level][-1])


# NetworkX has no Leiden of its own, so automatic dispatch comes here whatever the rule says.


@serve(if_large)
def leiden_partitions(
    G: Converted, weight: Hashable, resolution: object, seed: random.Random
) -> Iterator[Communities]:
    return (G.groups(it) for it in find_levels(_core.leiden, G, weight, resolution, seed))


@serve(if_large)
def leiden_communities(
    G: Converted, weight: Hashable, resolution: object, max_level: int | None, seed: random.Random
) -> Communities:
    check_max_level(max_level)
    return G.groups(find_levels(_core.leiden, G, weight, resolution, seed)[:max_level][-1])


def fits_float32(G: Converted, weight: Hashable) -> bool:
    """Whether the library's matrix holds each weight exactly, and each sum of parallel ones."""
    values = G.values(weight)
    if G.graph.is_multigraph():
        return bool((values % 1 == 0).all() and np.bincount(G.edges.sources, values).max() <= 2**24)
    return bool((values.astype(np.float32) == values).all())


@serve(if_read)
def modularity(
    G: Converted, communities: Iterable[Any], weight: Hashable, resolution: object
) -> float:
    # Every reason to decline comes first, since `communities` may be an iterator.
    decline_if(len(G.edges.sources) == 0, "a graph without edges")
    check_graph(G, weight)
    decline_if(not fits_float32(G, weight), "weights that float32 would round")
    gamma = number("resolution", resolution, 0, GREATEST_RESOLUTION)
    communities = list(communities)
    sizes = [len(community) for community in communities]
    rows = [G.rows.get(node, -1) for community in communities for node in community]
    if not np.array_equal(np.sort(rows), np.arange(len(G))):
        raise nx.community.quality.NotAPartition(G.graph, communities)
    labels = np.empty(len(G), np.int32)
    labels[rows] = np.repeat(np.arange(len(sizes)), sizes)
    with start(chosen_device()) as job:
        matrix = G.matrix(job, weight)
        return _core.score(job.context, matrix, lend("communities", labels), gamma).modularity
