"""PageRank and betweenness."""

import functools
import math
import random
from collections.abc import Callable, Hashable, Mapping
from typing import Any

import networkx as nx
import numpy as np

from .. import _centrality
from ._converted import Converted, Node, NxGraph, Vector, decline_if, number
from ._dispatch import LEAST_NODES, if_large, serve

# A change below this is rounding, which differs between NetworkX and the library.
LEAST_CHANGE = 1e-14
# NetworkX's exact betweenness is slower than ours on all but the smallest graphs.
LEAST_NODES_FOR_BETWEENNESS = 30


def first_below(change: Callable[[int], float], limit: float, most: int) -> int | None:
    """The first iteration, up to `most`, whose change is below `limit`.

    Changes shrink with each iteration, and about geometrically. So the last two that are known
    predict where the limit is crossed, and only a few iterations need to be tried.
    """
    above, below = 0, most + 1
    tried: list[tuple[int, float]] = []
    while above + 1 < below:
        guess = above + 1
        if len(tried) >= 2:
            (first, earlier), (last, later) = tried[-2:]
            slope = (later - earlier) / (last - first)
            guess = last + math.ceil((math.log(limit) - later) / slope) if slope < 0 else 2 * above
        guess = min(max(guess, above + 1), below - 1, 8 * above + 8)
        value = change(guess)
        tried.append((guess, math.log(max(value, LEAST_CHANGE / 100))))
        above, below = (above, guess) if value < limit else (guess, below)
    return below if below <= most else None


def teleports(G: Converted, personalization: Mapping[Node, Any] | None) -> dict[str, Any]:
    if personalization is None:
        return {}
    shares = np.array([personalization.get(node, 0) for node in G.graph], float)
    decline_if(not (np.isfinite(shares.sum()) and shares.min() >= 0), "this personalization")
    if not shares.any():
        raise ZeroDivisionError
    return {"sources": np.flatnonzero(shares), "source_weights": shares[shares > 0]}


@serve(if_large)
def pagerank(
    G: Converted,
    alpha: object,
    personalization: Mapping[Node, Any] | None,
    max_iter: int,
    tol: object,
    nstart: object,
    weight: Hashable,
    dangling: object,
) -> dict[Node, float]:
    """Stops at the iteration at which NetworkX does, so that `tol` and `max_iter` mean the same."""
    if len(G) == 0:
        return {}
    decline_if(nstart is not None or dangling is not None, "nstart and dangling")
    decline_if(not isinstance(max_iter, int | np.integer), f"max_iter={max_iter!r}")
    damping = number("alpha", alpha, 0, math.nextafter(1, 0))
    limit = len(G) * number("tol", tol, LEAST_CHANGE / len(G), 1e30)
    network, options = G.network("strengths", weight), teleports(G, personalization)

    @functools.lru_cache(4)
    def after(iterations: int) -> Vector:
        if iterations == 0:
            return np.full(len(G), 1 / len(G))
        found = _centrality.pagerank(network, damping=damping, iterations=iterations, **options)
        return np.asarray(found.scores)

    last = first_below(lambda it: np.abs(after(it) - after(it - 1)).sum(), limit, int(max_iter))
    if last is None:
        raise nx.PowerIterationFailedConvergence(max_iter)
    return G.by_node(after(last))


def if_many_paths(graph: NxGraph, arguments: Mapping[str, Any]) -> bool:
    return len(graph) >= (LEAST_NODES if arguments.get("k") else LEAST_NODES_FOR_BETWEENNESS)


@serve(if_many_paths)
def betweenness_centrality(
    G: Converted,
    k: int | None,
    normalized: bool,
    weight: Hashable,
    endpoints: bool,
    seed: random.Random,
) -> dict[Node, float]:
    decline_if(weight is not None, "weighted betweenness")
    decline_if(endpoints, "endpoints")
    sources = None
    if k is not None and k != len(G):
        decline_if(k < 2, "fewer than two samples")
        sources = G.rows_of(seed.sample(list(G.graph), k))
    found = _centrality.betweenness(G.network(), sources=sources, normalized=normalized)
    return G.by_node(found.scores)
