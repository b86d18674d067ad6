"""Compares the back end with NetworkX on random graphs: values, types, order and errors."""

import collections
import inspect
import math
import random
from collections.abc import Callable, Iterator
from typing import Any

import networkx as nx
import numpy as np
import pytest

from _libgraph_networkx import SAME

pytestmark = pytest.mark.filterwarnings("ignore:Note. conversions to backend graphs")

KINDS = [nx.Graph, nx.Graph, nx.DiGraph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph]
NAMES: list[Callable[[int], object]] = [
    lambda n: n,
    lambda n: 1000 - 7 * n,
    lambda n: [str(n), (n, "a"), frozenset([n]), n + 0.5, -n, bytes([n])][n % 6],
]
WEIGHTS: list[Callable[[random.Random], object]] = [
    lambda it: it.randint(0, 3),
    lambda it: it.randint(1, 3),
    lambda it: it.random(),
    lambda it: it.choice([0.0, 0.1, 0.2, 0.3]),
    lambda it: it.choice([0, 1, 1.0, 2.5, True, np.float64(0.5), np.int64(2)]),
]
# These add up floats in another order. All other results must be equal.
ROUNDED = {
    "average_shortest_path_length",
    "betweenness_centrality",
    "harmonic_centrality",
    "modularity",
    "pagerank",
}
EXACT = [name for name in SAME.split() if not name.startswith("leiden")]
ABSENT = "no such node"


def random_graph(seed: int) -> Any:
    chance = random.Random(seed)
    count = chance.choice([0, 1, 2, 5, 9, 9, 14, 14, 20])
    nodes = list(map(chance.choice(NAMES), range(count)))
    chance.shuffle(nodes)
    graph, weigh = chance.choice(KINDS)(title="random"), chance.choice(WEIGHTS)
    graph.add_nodes_from(nodes, color="red")
    has_loops, has_gaps, is_one_way = (chance.random() < 0.3 for _ in range(3))
    for _ in range(int(count * chance.choice([0, 0.8, 1.5, 3, 5]))):
        ends = chance.choices(range(count), k=2)
        u, v = (nodes[at] for at in (sorted(ends) if is_one_way else ends))
        if u != v or has_loops:
            is_bare = has_gaps and chance.random() < 0.3
            graph.add_edge(u, v, **({} if is_bare else {"weight": weigh(chance)}))
    return graph


GRAPHS = [random_graph(seed) for seed in range(80)]


def function_named(name: str) -> Any:
    return getattr(nx, name, None) or getattr(nx.community, name)


def random_arguments(function: Any, graph: Any, chance: random.Random) -> dict[str, Any]:
    nodes = list(graph)

    def node() -> object:
        return chance.choice(nodes) if nodes and chance.random() < 0.93 else ABSENT

    def some() -> list[object]:
        return [node() for _ in range(3)]

    labels = {it: chance.randrange(3) for it in nodes}
    partition = [{it for it in nodes if labels[it] == label} for label in range(4)]
    is_core = function.__name__.startswith("k_")
    choices: dict[str, list[Any]] = {
        **{name: [node()] for name in ("source", "target", "n", "u")},
        **{name: [node(), some()] for name in ("nodes", "v", "nbunch")},
        **{name: [-1, 0, 1, 1.5, 2, 3] for name in ("cutoff", "depth_limit", "radius")},
        **{name: [False, True] for name in ("center", "count_zeros", "normalized", "reverse")},
        **{name: [False, True] for name in ("undirected", "wf_improved")},
        "alpha": [0, 0.5, 0.95],
        "communities": [partition, partition, partition[1:], [*partition, {node()}]],
        "distance": [0, 1, 2] if "at_distance" in function.__name__ else ["weight"],
        "ebunch": [list(zip(some(), some(), strict=True)), list(graph.edges())],
        "k": [0, 1, 2, 3] if is_core else [2, 4, len(nodes)],
        "max_iter": [0, 3, 12, 1000],
        "personalization": [{it: chance.randrange(3) for it in some()}],
        "resolution": [0, 0.5, 2],
        "sources": [node(), [node()]],
        "tol": [1e-2, 1e-10],
        "weight": [None, "weight", "weight", "absent"],
    }
    parameters = inspect.signature(function).parameters
    arguments = {
        name: chance.choice(choices[name])
        for name, parameter in parameters.items()
        if name in choices and (parameter.default is parameter.empty or chance.random() < 0.5)
    }
    return arguments | ({"seed": 5} if "seed" in parameters else {})


def spelled_out(value: Any, is_rounded: bool = False) -> Any:
    """A form in which equality also compares types and order."""
    if isinstance(value, nx.Graph):
        parts = [value.graph, list(value.nodes(data=True)), list(value.edges(data=True))]
        return type(value), spelled_out(parts)
    if isinstance(value, dict):
        return dict, [(key, spelled_out(it, is_rounded)) for key, it in value.items()]
    if isinstance(value, list | tuple | Iterator):
        return type(value), [spelled_out(it, is_rounded) for it in value]
    if is_rounded and isinstance(value, float):
        return float, pytest.approx(value, rel=1e-11, abs=1e-13)
    return type(value), value


def outcome(function: Any, graph: Any, arguments: Any, backend: str) -> Any:
    is_rounded = backend == "networkx" and function.__name__ in ROUNDED
    try:
        result = function(graph, **arguments, backend=backend)
        return "result", spelled_out(result, is_rounded)
    except NotImplementedError:
        return "declined", None
    except Exception as error:
        return "error", (type(error), str(error))


@pytest.mark.parametrize("name", EXACT)
def test_a_call_is_answered_as_networkx_answers_it_or_declined(name: str) -> None:
    function, chance = function_named(name), random.Random(name)
    kinds: collections.Counter[str] = collections.Counter()
    for seed, graph in enumerate(GRAPHS):
        arguments = random_arguments(function, graph, chance)
        ours = outcome(function, graph, arguments, "libgraph")
        kinds[ours[0]] += 1
        if ours[0] != "declined":
            assert ours == outcome(function, graph, arguments, "networkx"), (seed, arguments)
    assert kinds["result"] >= 5, kinds


@pytest.mark.parametrize("weight", [None, "weight"])
def test_pagerank_counts_each_parallel_edge(weight: str | None) -> None:
    for graph in filter(lambda it: it.is_multigraph(), GRAPHS):
        expected = nx.pagerank(graph, weight=weight, backend="networkx")
        assert nx.pagerank(graph, weight=weight, backend="libgraph") == pytest.approx(expected)


@pytest.mark.parametrize("weigh", [None, *WEIGHTS[:4]])
@pytest.mark.parametrize("kind", [nx.Graph, nx.MultiDiGraph])
def test_ties_fall_as_in_networkx_where_many_nodes_share_a_distance(weigh: Any, kind: Any) -> None:
    chance, graph = random.Random(1), kind()
    for _ in range(6000):
        graph.add_edge(*chance.choices(range(1500), k=2), weight=weigh(chance) if weigh else 1)
    arguments = {"source": next(iter(graph)), "weight": "weight" if weigh else None}
    for cutoff in (None, 3):
        ours, theirs = (
            outcome(nx.single_source_dijkstra, graph, arguments | {"cutoff": cutoff}, backend)
            for backend in ("libgraph", "networkx")
        )
        assert ours == theirs
        assert ours[0] == "result"


def test_strong_components_come_after_those_that_they_reach() -> None:
    for graph in filter(nx.is_directed, GRAPHS):
        ours = list(nx.strongly_connected_components(graph, backend="libgraph"))
        theirs = list(nx.strongly_connected_components(graph, backend="networkx"))
        assert collections.Counter(map(frozenset, ours)) == dict.fromkeys(map(frozenset, theirs), 1)
        position = {node: at for at, component in enumerate(ours) for node in component}
        assert all(position[u] >= position[v] for u, v in graph.edges())


@pytest.mark.parametrize("method", ["louvain", "leiden"])
def test_communities_are_as_good_as_those_of_networkx(method: str) -> None:
    gains = []
    for graph in GRAPHS:
        if graph.is_directed() or graph.size("weight") == 0:
            continue
        ours = function_named(f"{method}_communities")(graph, seed=1, backend="libgraph")
        *_, last = function_named(f"{method}_partitions")(graph, seed=1, backend="libgraph")
        assert last == ours
        theirs = nx.community.louvain_communities(graph, seed=1, backend="networkx")
        gains.append(nx.community.modularity(graph, ours) - nx.community.modularity(graph, theirs))
    assert len(gains) > 15
    assert min(gains) > -0.03
    assert math.fsum(gains) >= 0
