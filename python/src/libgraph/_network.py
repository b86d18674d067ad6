"""Networks: graphs with a settled direction and float64 weights, on which the analytics run."""

import contextlib
import dataclasses
import functools
import re
from collections.abc import Iterator
from typing import Any, Self

from . import _core
from ._arguments import FilePath, choose, direction_of, whole
from ._arrays import Array, family_of
from ._core import Direction, Weighting
from ._devices import Device, as_device
from ._distance_mark import holds_distances
from ._edge_frames import number_ends
from ._file_entries import check_bare_matrix
from ._files import Column, ColumnList, read_table
from ._frame_columns import NamedColumn, complete_factors
from ._inputs import joining_edges, list_edges
from ._job import Job, lend, start
from ._keys import Keys
from ._labels import holds_text
from ._table import Table, matrix_of, origin_of
from ._vertices import Ids, ids_of

# The library's messages name the command's options, and these are the same choices in Python.
KEYWORDS = {
    r"--directed\b|\bGRAPH_DIRECTED\b": "directed=True",
    r"--undirected\b|\bGRAPH_UNDIRECTED\b": "directed=False",
    r"--weights ([\w|]+)": r"weights='\1' when reading",
}


@contextlib.contextmanager
def naming_keywords() -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        message = str(error)
        for option, keyword in KEYWORDS.items():
            message = re.sub(option, keyword, message)
        raise ValueError(message) from None


def square_matrix(job: Job, graph: Array) -> Array:
    if isinstance(graph, Table) and not graph._is_graph:
        raise ValueError("graph is a table whose columns are not its rows; read it with read_graph")
    matrix = job.adjacency("graph", graph)
    if matrix.shape[0] != matrix.shape[1]:
        raise ValueError(
            f"graph has the shape {tuple(matrix.shape)}; give a square matrix, or use "
            "Network.from_edges for a list of edges"
        )
    return matrix


def canonical_pattern(job: Job, matrix: Array) -> tuple[_core.Csr, Array] | None:
    """The pattern and the values of a CSR with sorted rows and no repeats, without a copy."""
    family = family_of(matrix)
    if not family.is_csr(matrix):
        return None
    offsets, indices, values = family.csr_arrays(matrix)
    views = lend("graph", offsets), lend("graph", indices)
    pattern = _core.wrap_pattern(job.context, matrix.shape[0], matrix.shape[1], *views)
    return None if pattern is None else (pattern, values)


def from_matrix(
    job: Job, graph: Array, directed: bool | None, weighting: Weighting
) -> _core.Network:
    """The values go to the library as they are, since its CSR would round them and sum repeats."""
    options = direction_of(directed, Direction.as_listed), weighting
    check_bare_matrix(
        matrix_of(graph),
        needs_direction=options[0] is not Direction.undirected,
        needs_lengths=weighting is Weighting.lengths,
    )
    if weighting is Weighting.strengths and holds_distances(graph):
        raise ValueError(
            "graph holds distances, which would count as strengths; give a graph of similarities, "
            "or leave them out with weighted=False, or weighting='none' for a Network"
        )
    matrix = square_matrix(job, graph)
    if canonical := canonical_pattern(job, matrix):
        return _core.network_from_csr(
            job.context, canonical[0], lend("graph", canonical[1]), *options
        )
    sources, targets, values = (lend("graph", it) for it in family_of(matrix).entries(matrix))
    return _core.network_from_edges(
        job.context, matrix.shape[0], sources, targets, values, *options
    )


def make_network(
    job: Job, graph: Array, directed: bool | None, weighting: Weighting
) -> _core.Network:
    origin = origin_of(graph)
    directed = origin.directed if directed is None else directed
    if origin.length_fault and weighting is Weighting.lengths:
        raise ValueError(origin.length_fault)
    if not isinstance(graph, Table) or graph._entries is None:
        return from_matrix(job, graph, directed, weighting)
    table, lost_lengths = graph._entries.load(job.context, graph.matrix)
    if lost_lengths and weighting is Weighting.lengths:
        raise ValueError(
            "the file has repeated edges or lengths of 0, which `clean` and `merge` add up or "
            "drop; pass the table as it was read, or a `subgraph` of it"
        )
    with naming_keywords():
        return _core.table_to_network(job.context, table, direction_of(directed), weighting)


def network_of(
    job: Job, graph: Array, directed: bool | None, weighting: Weighting
) -> tuple[_core.Network, Ids]:
    """Another library's graph goes straight to its network, since that needs no matrix."""
    edges = list_edges(graph, weighting)
    if edges is None:
        return make_network(job, graph, directed, weighting), ids_of(job, graph)
    options = direction_of(directed, edges.direction), weighting
    with naming_keywords():
        table = edges.core(job, named=False)
        return _core.table_to_network(job.context, table, *options), edges.origin.keys


def nonzero_network(job: Job, graph: Array, directed: bool | None) -> _core.Network:
    """The edges that join components: distances, and those whose repeats do not add up to 0."""
    directed = origin_of(graph).directed if directed is None else directed
    if isinstance(graph, Table) and graph._entries is not None:
        table, _ = graph._entries.load(job.context, graph.matrix)
        if table.values.rows > 0:
            table = _core.clean_table(job.context, table, False, True, False, None, False)
        with naming_keywords():
            return _core.table_to_network(
                job.context, table, direction_of(directed), Weighting.none
            )
    direction = direction_of(directed, Direction.as_listed)
    check_bare_matrix(
        matrix_of(graph), needs_direction=direction is not Direction.undirected, needs_lengths=False
    )
    csr = job.csr("graph", square_matrix(job, graph))
    if csr.holds_distances:
        return _core.network_from_csr(job.context, csr, None, direction, Weighting.none)
    sizes = lend("graph", abs(job.fetch_vector(csr.values))) if csr.values.rows > 0 else None
    return _core.network_from_csr(job.context, csr, sizes, direction, Weighting.strengths)


class Network:
    """A graph that is prepared once for many analytics, which any threads may run at once.

    It owns a copy of the graph, on the device. Results are arrays of the graph's library.

    graph: a square matrix, whose entry (i, j) is an edge from i to j, a table from a file, or
        anything that `as_graph` takes.
    directed: True follows the edges as they are listed, and False takes each both ways. By default
        a matrix is directed unless it is symmetric, and a file is what it says or shows. A file
        that says nothing and lists no pair both ways is an error.
    weighting: "strengths", for `pagerank`, whose repeats add up; "lengths", for `shortest_paths`,
        where the shortest repeat counts and a stored 0 is an edge; or "none", which suits both.
        The other analytics ignore weights.
    """

    def __init__(
        self,
        graph: Array,
        *,
        directed: bool | None = None,
        weighting: str = "strengths",
        device: Device | str = "auto",
    ) -> None:
        meaning = choose("weighting", weighting, Weighting)
        with start(device, graph) as job:
            self._hold(job, device, *network_of(job, graph, directed, meaning))

    def _hold(self, job: Job, device: Device | str, network: _core.Network, ids: Ids) -> Self:
        self._network, self._ids, self._family = network, ids, job.family
        self._device = dataclasses.replace(as_device(device), name=job.context.device)
        return self

    @classmethod
    def from_edges(
        cls,
        sources: Array,
        targets: Array,
        weights: Array | None = None,
        *,
        vertices: int | None = None,
        directed: bool | None = None,
        weighting: str = "strengths",
        device: Device | str = "auto",
    ) -> Self:
        """The network of a list of edges, in any order, between vertices that count from 0, or
        that are named by strings.

        vertices: their number; by default the largest that is listed, plus 1.
        directed: by default the edges are undirected if each is listed both ways, and directed if
            only some are. If none is, that is an error.
        """
        options = direction_of(directed), choose("weighting", weighting, Weighting)
        keys = None
        if vertices is None and (holds_text(sources) or holds_text(targets)):
            named = NamedColumn("sources", sources), NamedColumn("targets", targets)
            keys, (sources, targets) = number_ends(
                "edges", *(complete_factors("edges", it) for it in named)
            )
        ends = [family_of(it).dense(it) for it in (sources, targets)]
        views = lend("sources", ends[0]), lend("targets", ends[1])
        values = None if weights is None else lend("weights", weights)
        if vertices is None:
            vertices = max([0, *(int(it.max()) + 1 for it in ends if len(it) > 0)])
        count = whole("vertices", vertices)
        with start(device, sources, targets, weights) as job, naming_keywords():
            network = _core.network_from_edges(job.context, count, *views, values, *options)
            return cls.__new__(cls)._hold(job, device, network, keys)

    @property
    def vertices(self) -> int:
        return self._network.vertices

    @property
    def edges(self) -> int:
        """The number of distinct edges, with self-loops. An undirected edge counts once."""
        return self._network.edges

    @property
    def self_loops(self) -> int:
        return self._network.self_loops

    @property
    def directed(self) -> bool:
        return self._network.is_directed

    @property
    def weighting(self) -> str:
        """What the weights mean, or "none" if the graph had none."""
        return self._network.weighting.name

    @property
    def device(self) -> str:
        """Where the analytics run: "cpu" or "cuda:N"."""
        return self._device.name

    @functools.cached_property
    def ids(self) -> list[Any] | None:
        """Each vertex's id or its own name, or None if the graph had none."""
        if isinstance(self._ids, Keys):
            return list(self._ids.names)
        return None if self._ids is None else self._ids.ids

    def __repr__(self) -> str:
        shown = ("vertices", "edges", "directed", "weighting", "device")
        return f"<Network {', '.join(f'{name}={getattr(self, name)!r}' for name in shown)}>"


def read_network(
    path: FilePath,
    *,
    directed: bool | None = None,
    weighting: str = "strengths",
    format: str | None = None,
    header: bool | None = None,
    comments: bool | None = None,
    weights: Column | None = None,
    ends: ColumnList | None = None,
    decimal: str | None = None,
    layer: str | None = None,
    device: Device | str = "auto",
) -> Network:
    """Reads a graph as the commands of the analytics do, without making a matrix of it.

    With weighting="lengths", a column such as "distance" or "length" is read in preference to one
    of weights. The keywords are those of `Network` and `read_graph`.
    """
    options = direction_of(directed), choose("weighting", weighting, Weighting)
    with start(device) as job, naming_keywords():
        table = read_table(
            job,
            path,
            _core.Expect.graph,
            header=header,
            comments=comments,
            prefer_lengths=options[1] is Weighting.lengths,
            format=format,
            weights="none" if weights is None and options[1] is Weighting.none else weights,
            ends=ends,
            decimal=decimal,
            layer=layer,
        )
        network = _core.table_to_network(job.context, table, *options)
        return Network.__new__(Network)._hold(
            job, device, network, _core.row_names(job.context, table)
        )


@dataclasses.dataclass(frozen=True)
class Analysis:
    """One call on a network."""

    job: Job
    network: _core.Network
    ids: Ids

    def new(self, dtype: str) -> tuple[Array, _core.View]:
        """A result with an element for each vertex."""
        return self.job.new((self.network.vertices,), dtype)

    def pattern(self) -> _core.Csr:
        network, size = self.network, self.network.vertices
        return _core.wrap_csr(
            self.job.context, size, size, network.offsets, network.indices, None, False
        )


def check_network(network: Network, directed: bool | None, weighting: Weighting | None) -> None:
    if direction_of(directed) is not Direction.auto and directed != network.directed:
        raise ValueError(
            f"directed is {directed}, and the network was made otherwise; give it to Network"
        )
    if weighting is not None and network.weighting not in (weighting.name, "none"):
        raise ValueError(
            f"the network's weights are {network.weighting}; "
            f"make one with weighting={weighting.name!r}"
        )


@contextlib.contextmanager
def analyse(
    graph: Array | Network,
    device: Device | str,
    directed: bool | None,
    weighting: Weighting | None = None,
    *others: Array | None,
    drops_zeros: bool = False,
) -> Iterator[Analysis]:
    """Begins a call on the graph's network. With no `weighting`, any weights are ignored, except
    that `drops_zeros` leaves out the entries of a matrix or a table that are 0."""
    if not isinstance(graph, Network):
        graph = joining_edges(graph) if drops_zeros else graph
        with start(device, graph, *others) as job:
            if drops_zeros:
                yield Analysis(job, nonzero_network(job, graph, directed), ids_of(job, graph))
            else:
                yield Analysis(job, *network_of(job, graph, directed, weighting or Weighting.none))
        return
    check_network(graph, directed, weighting)
    settings = graph._device if device == "auto" else as_device(device)
    if settings.name == "auto":
        settings = dataclasses.replace(settings, name=graph.device)
    with start(settings) as job:
        yield Analysis(Job(job.context, graph._family), graph._network, graph._ids)


def ignoring_direction(graph: Array | Network) -> bool | None:
    """The `directed` of a call to which it makes no difference."""
    return None if isinstance(graph, Network) else False
