"""PageRank, betweenness, and the highest of any scores."""

import dataclasses
from collections.abc import Mapping

import numpy as np

from . import _core
from ._arguments import real, whole
from ._arrays import Array
from ._core import Weighting
from ._devices import Device
from ._job import lend, start_on_host
from ._keys import as_names, by_name
from ._network import Analysis, Network, analyse
from ._vertex_order import in_vertex_order, own_keys
from ._vertices import Vertex, Vertices, rows_of


@dataclasses.dataclass(frozen=True, eq=False)
class PageRank:
    """A float64 score for each vertex, which sum to 1, and the number of iterations that ran."""

    scores: Array
    iterations: int


@dataclasses.dataclass(frozen=True, eq=False)
class Betweenness:
    """A float64 score for each vertex, and the number of sources from which paths were counted."""

    scores: Array
    sources: int


def strengths_if(weighted: bool) -> Weighting:
    return Weighting.strengths if weighted else Weighting.none


def lend_sources(call: Analysis, sources: Vertices | None) -> _core.View | None:
    if sources is None:
        return None
    return lend("sources", rows_of(call.job, "sources", call.ids, sources))


def pagerank_options(
    call: Analysis,
    damping: float,
    iterations: int | None,
    sources: Vertices | Mapping[Vertex, float] | None,
    source_weights: Array | None,
) -> _core.PagerankOptions:
    if isinstance(sources, Mapping):
        if source_weights is not None:
            raise TypeError("sources is a mapping, which has weights; leave out source_weights")
        source_weights = [*sources.values()]
        sources = [*sources]
    if hasattr(type(sources), "iloc") and np.asarray(sources).dtype.kind in "iuf":
        raise TypeError(
            "sources is a Series of numbers, which could be vertices or their weights; give its "
            "to_numpy() or its to_dict()"
        )
    if sources is None and source_weights is not None:
        raise TypeError("source_weights has no sources; give those too")
    return _core.PagerankOptions(
        real("damping", damping),
        0 if iterations is None else whole("iterations", iterations, 1),
        lend_sources(call, sources),
        None if source_weights is None else lend("source_weights", source_weights),
    )


def pagerank(
    graph: Array | Network,
    *,
    damping: float = 0.85,
    sources: Vertices | Mapping[Vertex, float] | None = None,
    source_weights: Array | None = None,
    iterations: int | None = None,
    directed: bool | None = None,
    weighted: bool = True,
    device: Device | str = "auto",
) -> PageRank:
    """PageRank, within 1e-8 of the true scores in the L1 norm. Weights are strengths.

    damping: the probability of following an edge, from 0 to below 1.
    sources: for personalised PageRank, the vertices to which the walk teleports, or a mapping from
        those to their weights. It teleports from a vertex with no edge out too.
    source_weights: a weight for each of `sources`; by default they are equal.
    iterations: runs exactly this many from the uniform vector.
    directed: as for `Network`.
    weighted: False gives each edge the weight 1.
    """
    with analyse(graph, device, directed, strengths_if(weighted), sources, source_weights) as call:
        options = pagerank_options(call, damping, iterations, sources, source_weights)
        scores, view = call.new("float64")
        iterations = _core.pagerank(call.job.context, call.network, options, view)
        return PageRank(by_name(call.ids, scores), iterations)


def betweenness_options(
    call: Analysis, samples: int | None, sources: Vertices | None, seed: int, normalized: bool
) -> _core.BetweennessOptions:
    if samples is not None and sources is not None:
        raise TypeError("samples and sources both choose the sample; give only one")
    return _core.BetweennessOptions(
        0 if samples is None else whole("samples", samples, 1),
        whole("seed", seed, bits=64),
        lend_sources(call, sources),
        not normalized,
    )


def betweenness(
    graph: Array | Network,
    *,
    samples: int | None = None,
    sources: Vertices | None = None,
    seed: int = 0,
    normalized: bool = True,
    directed: bool | None = None,
    device: Device | str = "auto",
) -> Betweenness:
    """The share of the shortest paths between other vertices that pass through each vertex.

    Paths count edges, whatever the weights. The exact scores cost a search from every vertex.

    samples: estimates the scores without bias from this many sources, which `seed` chooses.
    sources: the sample itself, in place of `samples`.
    normalized: False gives numbers of pairs, which are unordered in an undirected graph.
    directed: as for `Network`.
    """
    with analyse(graph, device, directed, None, sources) as call:
        options = betweenness_options(call, samples, sources, seed, normalized)
        scores, view = call.new("float64")
        count = _core.betweenness(call.job.context, call.network, options, view)
        return Betweenness(by_name(call.ids, scores), count)


def top_scores(scores: Array, count: int) -> Array:
    """The positions of the `count` highest scores, or of all if there are fewer, best first.

    Ties go to the earlier position. A mapping of scores gives a list of its keys.
    """
    keys = own_keys(scores)
    scores = in_vertex_order(scores, keys)
    with start_on_host(scores) as job:
        given = lend("scores", scores)
        positions, view = job.new((min(whole("count", count), given.rows),), "int64")
        _core.top_scores(job.context, given, view)
        return as_names(keys, positions)
