"""Registers the functions, and decides which calls automatic dispatch should send to them.

Reading a graph out of NetworkX's dictionaries takes longer than one of NetworkX's own searches.
So a function that makes one pass over the edges gains only if the graph has been read already.
"""

import functools
import inspect
import itertools
from collections.abc import Callable, Mapping
from typing import Any, TypeAlias, TypeVar

import networkx as nx

from ._converted import Converted, NxGraph, cached, decline_if, is_view

# Whether a call gains, from the graph and the arguments that the caller gave, by name.
Rule: TypeAlias = Callable[[NxGraph, Mapping[str, Any]], bool]
Function = TypeVar("Function", bound=Callable[..., Any])

# Below these numbers of nodes, the fixed cost of our calls outweighs what they save.
LEAST_NODES = 1000
LEAST_NODES_FOR_ALL_PAIRS = 200
# Putting a search's nodes in NetworkX's order has a higher fixed cost.
LEAST_EDGES_FOR_ORDER = 20_000
# Our searches take time for every node, and NetworkX's only for those that they reach.
LEAST_SHARE_REACHED = 1 / 20

SERVED: dict[str, Callable[..., Any]] = {}
RULES: dict[str, tuple[inspect.Signature, Rule]] = {}


def serve(rule: Rule) -> Callable[[Function], Function]:
    """Serves the NetworkX function of the same name, which passes all its arguments in order."""

    def register(function: Function) -> Function:
        signature = inspect.signature(function)

        @functools.wraps(function)
        def call(*args: object, **kwargs: object) -> object:
            decline_if(kwargs or len(args) != len(signature.parameters), "these parameters")
            graph = args[0]
            if not isinstance(graph, Converted):
                raise NotImplementedError("libgraph declines what is not a NetworkX graph")
            return function(Converted(graph.graph) if is_view(graph.graph) else graph, *args[1:])

        SERVED[function.__name__] = call
        RULES[function.__name__] = signature, rule
        return function

    return register


def should_run(name: str, args: tuple[Any, ...], kwargs: Mapping[str, Any]) -> bool | str:
    signature, rule = RULES[name]
    arguments = dict(zip(signature.parameters, args, strict=False), **kwargs)
    return rule(arguments["G"], arguments) or "the call is better left to NetworkX"


def gives(arguments: Mapping[str, Any], *names: str) -> bool:
    return any(arguments.get(name) is not None for name in names)


def never(graph: NxGraph, arguments: Mapping[str, Any]) -> bool:
    """For a call that NetworkX answers from a small part of the graph, or in another order."""
    return False


def if_large(graph: NxGraph, arguments: Mapping[str, Any]) -> bool:
    """For a call that costs NetworkX several passes over the edges, unless it names some nodes."""
    return len(graph) >= LEAST_NODES and not gives(arguments, "nodes", "core_number")


def if_read(graph: NxGraph, arguments: Mapping[str, Any]) -> bool:
    """For a call that costs NetworkX one pass over the edges."""
    converted = cached(graph) if len(graph) >= LEAST_NODES else None
    return converted is not None and converted.has_been_read


def if_all_pairs(graph: NxGraph, arguments: Mapping[str, Any]) -> bool:
    """For a search from every node, unless it names some nodes or a limit."""
    if len(graph) < LEAST_NODES_FOR_ALL_PAIRS:
        return False
    if gives(arguments, "cutoff", "nbunch", "sources", "u", "v"):
        return False
    spread = itertools.islice(graph, 0, None, len(graph) // 8)
    return sum(reaches_far(graph, node) for node in spread) >= 4


def reaches_far(graph: NxGraph, start: object, *, backwards: bool = False) -> bool:
    """Tries the start of a search in NetworkX."""
    if start not in graph:
        return False
    neighbors = graph.predecessors if backwards and graph.is_directed() else graph.neighbors
    edges = nx.generic_bfs_edges(graph, start, neighbors, backend="networkx")
    enough = max(int(len(graph) * LEAST_SHARE_REACHED), LEAST_NODES_FOR_ALL_PAIRS // 2)
    return next(itertools.islice(edges, enough, None), None) is not None


def in_order(rule: Rule) -> Rule:
    """For a search whose result has the nodes in NetworkX's order."""

    def ordered(graph: NxGraph, arguments: Mapping[str, Any]) -> bool:
        if not rule(graph, arguments):
            return False
        counts = itertools.accumulate(len(neighbors) for _, neighbors in graph.adjacency())
        return any(count >= 2 * LEAST_EDGES_FOR_ORDER for count in counts)

    return ordered


def if_far_from(name: str, *, backwards: bool = False) -> Rule:
    """For a whole search from the node in the argument `name`."""

    def rule(graph: NxGraph, arguments: Mapping[str, Any]) -> bool:
        if gives(arguments, *{"cutoff", "depth_limit", "target"} - {name}):
            return False
        is_reversed = backwards or bool(arguments.get("reverse"))
        start = arguments.get(name)
        return if_read(graph, arguments) and reaches_far(graph, start, backwards=is_reversed)

    return rule
