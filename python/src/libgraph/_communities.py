"""Louvain, Leiden, connected components, and the graphs that come before and after them."""

import dataclasses
from collections.abc import Callable, Sequence
from typing import TypedDict, Unpack, overload

import numpy as np

from . import _core
from ._arguments import FilePath, choose, real, whole
from ._arrays import Array
from ._devices import Device
from ._file_entries import losses_of, mark_losses
from ._inputs import graph_input, joining_edges, with_matrix
from ._job import Job, lend, start
from ._keys import Keys, by_name
from ._labels import integer_labels
from ._merge import as_listed, undirected
from ._network import Network, analyse
from ._report import check_report_path, report_positions, write_report
from ._table import keys_of, matrix_of
from ._vertex_order import in_vertex_order


@dataclasses.dataclass(frozen=True, eq=False)
class Partition:
    """Communities.

    labels: an int32 for each vertex, from 0 without gaps, with the largest community first.
    count: the number of communities.
    modularity: at `resolution`, or at 1 if the objective was CPM.
    quality: the value of the objective.
    levels: with `keep_levels`, the labels of each level from the finest; else only the last.
    """

    labels: Array
    count: int
    modularity: float
    quality: float
    resolution: float
    levels: tuple[Array, ...]


@dataclasses.dataclass(frozen=True, eq=False)
class Components:
    """An int32 label for each vertex, with the largest component first, and their number."""

    labels: Array
    count: int


class CommunityOptions(TypedDict, total=False):
    """The keywords of `louvain` and `leiden`."""

    seed: int
    objective: str
    effort: str
    merge: str
    initial: Array | None
    max_levels: int | None
    keep_levels: bool
    report: FilePath | None
    positions: Array | None
    device: Device | str


def resolution_or_default(resolution: float | None) -> float:
    return _core.default_resolution if resolution is None else real("resolution", resolution)


def community_options(
    resolution: float | Sequence[float] | None,
    *,
    seed: int = 0,
    objective: str = "modularity",
    effort: str = "default",
    initial: Array | None = None,
    max_levels: int | None = None,
    keep_levels: bool = False,
) -> _core.CommunityOptions:
    resolutions = [
        resolution_or_default(it) for it in np.atleast_1d(np.asarray(resolution)).tolist()
    ]
    return _core.CommunityOptions(
        lend("resolution", resolutions),
        whole("seed", seed, bits=64),
        choose("objective", objective, _core.Objective),
        choose("effort", effort, _core.Effort),
        None if initial is None else lend("initial", initial),
        0 if max_levels is None else whole("max_levels", max_levels, 1, bits=31),
        bool(keep_levels),
    )


def fetch_partition(job: Job, found: _core.Partition, keys: Keys | None = None) -> Partition:
    levels = tuple(by_name(keys, job.fetch_vector(level)) for level in found.levels)
    return Partition(
        levels[-1], found.count, found.modularity, found.quality, found.resolution, levels
    )


Method = Callable[[_core.Context, _core.Csr, _core.CommunityOptions], _core.Partition]


def search_anywhere(
    job: Job, method: Method, graph: Array, merge: str, settings: _core.CommunityOptions
) -> _core.Partition:
    """A graph that the device has no room for stays on the host, and the library streams it."""
    try:
        return method(job.context, undirected(job, graph, merge), settings)
    except MemoryError:
        if job.family.gpu is not None:
            raise
    with start("cpu", graph) as host:
        return method(job.context, undirected(host, graph, merge), settings)


def detect(
    method: Method,
    graph: Array,
    resolution: float | Sequence[float] | None,
    options: CommunityOptions,
) -> Partition | list[Partition]:
    if unknown := sorted(options.keys() - CommunityOptions.__optional_keys__):
        raise TypeError(f"{method.__name__}() got an unexpected keyword argument {unknown[0]!r}")
    device, merge = options.pop("device", "auto"), options.pop("merge", "max")
    report, positions = options.pop("report", None), options.pop("positions", None)
    if positions is not None and report is None:
        raise ValueError("positions are only for a report; give report a path")
    graph = graph_input(graph)
    positions = in_vertex_order(positions, graph)
    if (initial := options.get("initial")) is not None:
        options["initial"] = integer_labels("initial", in_vertex_order(initial, graph)).numbers
    settings = community_options(resolution, **options)  # type: ignore[misc]
    with start(device, graph, options.get("initial"), positions) as job:
        check_report_path(job, report)
        if report is None:
            found = search_anywhere(job, method, graph, merge, settings)
        else:
            csr = undirected(job, graph, merge)
            found = method(job.context, csr, settings)
            both_ways = _core.symmetrize(job.context, csr, _core.Merge.max)
            view = report_positions(job, both_ways, positions, options.get("seed", 0))
            name = method.__name__.title()
            write_report(job, report, graph, name, both_ways, found, positions=view)
        partitions = [fetch_partition(job, each, keys_of(graph)) for each in found.each_resolution]
    return partitions if resolution is not None and np.ndim(resolution) else partitions[0]


@overload
def louvain(
    graph: Array, *, resolution: float | None = None, **options: Unpack[CommunityOptions]
) -> Partition: ...
@overload
def louvain(
    graph: Array, *, resolution: Sequence[float], **options: Unpack[CommunityOptions]
) -> list[Partition]: ...
def louvain(
    graph: Array,
    *,
    resolution: float | Sequence[float] | None = None,
    **options: Unpack[CommunityOptions],
) -> Partition | list[Partition]:
    """Finds connected communities in the undirected graph of a square matrix.

    resolution: higher gives smaller communities. A sequence gives a list of partitions. The
        default is 1 for modularity, and the graph's weighted density for CPM.
    seed: 0 by default. One seed gives one result, on any device.
    objective: "modularity", the default, or "cpm", whose resolution is a density.
    effort: "fast", "default" or "best".
    merge: how a pair's two directions become one weight: "max", the default, "sum", "min", "mean"
        or "mutual".
    initial: labels to start from, such as those of `read_labels(..., new_rows_alone=True)`. The
        result is no worse.
    max_levels: makes one run, of at most so many levels.
    keep_levels: fills the result's `levels`.
    report: a path at which to write a page of HTML about the result, or the first of a list.
    positions: 2 or 3 coordinates for each vertex, at which the report draws it. The default is the
        graph's `layout` with this seed.
    device: a `Device` or its name; "auto" by default.
    """
    return detect(_core.louvain, graph, resolution, options)


@overload
def leiden(
    graph: Array, *, resolution: float | None = None, **options: Unpack[CommunityOptions]
) -> Partition: ...
@overload
def leiden(
    graph: Array, *, resolution: Sequence[float], **options: Unpack[CommunityOptions]
) -> list[Partition]: ...
def leiden(
    graph: Array,
    *,
    resolution: float | Sequence[float] | None = None,
    **options: Unpack[CommunityOptions],
) -> Partition | list[Partition]:
    """Finds better communities than `louvain`, with its options, in two to three times as long."""
    return detect(_core.leiden, graph, resolution, options)


def components(
    graph: Array | Network,
    *,
    strong: bool = False,
    directed: bool | None = None,
    device: Device | str = "auto",
) -> Components:
    """The connected components of a square matrix, whatever the direction of its entries.

    A stored 0 joins nothing, weakly or strongly, unless the matrix is one of distances. A `Network`
    has already settled its edges.

    strong: finds the strong components, in which each vertex has a path to every other.
    directed: as for `Network`. It matters only to strong components.
    """
    if strong or isinstance(graph, Network):
        with analyse(graph, device, directed if strong else None, drops_zeros=True) as call:
            if strong:
                found = _core.strong_components(call.job.context, call.network)
            else:
                found = _core.components(call.job.context, call.pattern())
            return Components(by_name(call.ids, call.job.fetch_vector(found.labels)), found.count)
    graph = joining_edges(graph)
    with start(device, graph) as job:
        found = _core.components(job.context, job.csr("graph", graph))
        return Components(by_name(keys_of(graph), job.fetch_vector(found.labels)), found.count)


def symmetrize(graph: Array, merge: str = "max", *, device: Device | str = "auto") -> Array:
    """The undirected graph of a square matrix, as a CSR, or as a `Table` if its vertices have names
    of their own. `merge` ignores entries that are 0."""
    rule, graph = choose("merge", merge, _core.Merge), graph_input(graph)
    with start(device, graph) as job:
        merged = job.fetch_csr(_core.symmetrize(job.context, as_listed(job, graph, rule), rule))
    mark_losses(merged, False, losses_of(matrix_of(graph))[1])
    return with_matrix(graph, merged)


def contract(graph: Array, labels: Array, groups: int, *, device: Device | str = "auto") -> Array:
    """The graph of the groups 0 to `groups` - 1, whose self-loops hold the weight inside each.
    Labels that are strings are numbered in ascending order."""
    graph = graph_input(graph)
    labels = integer_labels("labels", in_vertex_order(labels, graph)).numbers
    with start(device, graph, labels) as job:
        csr = job.csr("graph", graph)
        return job.fetch_csr(
            _core.contract(job.context, csr, lend("labels", labels), whole("groups", groups))
        )
