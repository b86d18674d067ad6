"""Scores labels as the communities of a graph, or by their agreement with other labels."""

import dataclasses

from . import _core
from ._arrays import Array
from ._communities import resolution_or_default
from ._devices import Device
from ._inputs import graph_input
from ._job import lend, start
from ._keys import Keys
from ._labels import integer_labels
from ._merge import undirected
from ._vertex_order import has_text_index, in_vertex_order, own_keys


@dataclasses.dataclass(frozen=True, eq=False)
class Scores:
    """Three totals, and then vectors with an element for each community, largest first.

    coverage: the share of the weight that lies inside communities.
    cpm_resolution: the resolution at which `cpm` was taken.
    labels: each community's label, as the caller gave it.
    volumes: the sum of the weighted degrees.
    components: the number of connected components within the community.
    """

    modularity: float
    cpm: float
    coverage: float
    labels: Array
    sizes: Array
    internal_weights: Array
    volumes: Array
    conductances: Array
    components: Array
    cpm_resolution: float


@dataclasses.dataclass(frozen=True)
class Agreement:
    """The adjusted Rand index, and the mutual information over the mean of the two entropies."""

    ari: float
    nmi: float


def score(
    graph: Array,
    labels: Array,
    *,
    resolution: float | None = None,
    merge: str = "max",
    device: Device | str = "auto",
) -> Scores:
    """Scores an integer or a string for each vertex as communities. Keywords are `louvain`'s."""
    graph = graph_input(graph)
    classes = integer_labels("labels", in_vertex_order(labels, graph))
    labels = classes.numbers
    with start(device, graph, labels) as job:
        csr = undirected(job, graph, merge)
        found = _core.score(
            job.context, csr, lend("labels", labels), resolution_or_default(resolution)
        )
        return Scores(
            modularity=found.modularity,
            cpm=found.cpm,
            coverage=found.coverage,
            labels=classes.name(job.fetch_vector(found.labels)),
            sizes=job.fetch_vector(found.sizes),
            internal_weights=job.fetch_vector(found.internal_weights),
            volumes=job.fetch_vector(found.volumes),
            conductances=job.fetch_vector(found.conductances),
            components=job.fetch_vector(found.components),
            cpm_resolution=found.cpm_resolution,
        )


def compare_labels(labels: Array, truth: Array) -> Agreement:
    """How well two vectors of integers or strings agree as groupings. Both measures are 1 for equal
    ones. If either is a mapping, the other is matched to its keys. Two Series whose indices hold
    strings are matched by those."""
    keys = own_keys(labels, truth)
    if has_text_index(labels) and has_text_index(truth) and not labels.index.equals(truth.index):
        keys = Keys(labels.index.tolist())
    labels = integer_labels("labels", in_vertex_order(labels, keys)).numbers
    truth = integer_labels("truth", in_vertex_order(truth, keys)).numbers
    with start("auto", labels, truth) as job:
        views = lend("labels", labels), lend("truth", truth)
        return Agreement(*_core.compare_labels(job.context, *views))
