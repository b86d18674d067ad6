"""Describes a matrix in numbers and cleans a graph, as `graphtool info` and `convert` do."""

import dataclasses
import os
import tempfile
from pathlib import Path

from . import _core
from ._arguments import FilePath, choose
from ._arrays import Array
from ._edge_frames import lists_edges
from ._file_entries import losses_of, mark_losses
from ._files import fetch_table, read_table, with_entries
from ._frames import is_frame, row_names
from ._graph_objects import is_graph_object
from ._inputs import graph_input, list_edges, matrix_input
from ._job import Job, start_on_host
from ._keys import Keys
from ._row_files import write_with_names
from ._table import Table, matrix_of


@dataclasses.dataclass(frozen=True)
class Description:
    """A matrix in numbers. Both halves of a symmetric matrix count.

    entries: with duplicates and stored zeros. Duplicates are summed for the fields that follow it.
    sum, least, greatest: of the values, or of their real parts.
    least_degree, median_degree, greatest_degree, mean_degree: a graph's numbers of neighbours in
        either direction, where a self-loop counts twice; for any other matrix, a row's non-zeros.
    isolated: the number of rows of degree 0.
    edges: the unordered pairs that a non-zero joins, self-loops included.
    largest_component: its number of vertices.
    The last five fields are None unless the matrix is a graph.
    """

    shape: tuple[int, int]
    entries: int
    duplicates: int
    nonzeros: int
    sum: float
    least: float
    greatest: float
    absolute_sum: float
    imaginary_sum: float
    least_degree: int
    median_degree: int
    greatest_degree: int
    mean_degree: float
    isolated: int
    is_symmetric: bool | None
    edges: int | None
    self_loops: int | None
    components: int | None
    largest_component: int | None


def as_core_table(
    job: Job, given: Array, matrix: _core.Matrix, ids: list[str] | None = None
) -> _core.Table:
    """The library makes a table only by reading one, so the matrix passes through a file."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "matrix.npy" if matrix.csr is None else "matrix.npz")
        write_with_names(job, path, given, matrix, rows=ids)
        return read_table(job, path, _core.Expect.any)


def graph_as_core_table(graph: Array) -> _core.Table:
    with start_on_host(graph) as job:
        csr = job.csr("graph", graph)
        if csr.rows != csr.cols:
            raise ValueError(f"graph has the shape {csr.rows, csr.cols}; give a square matrix")
        # `job.csr` has put a frame's columns in the order of its rows, so only the index counts.
        named, ids = (None, row_names(graph)) if is_frame(graph) else (graph, None)
        return as_core_table(job, named, _core.sparse_matrix(job.context, csr), ids)


def describe(matrix: Array | FilePath) -> Description:
    """Counts the entries, degrees and components of a matrix, or of the file at a path.

    A square matrix is taken for a graph, unless it is a data frame or a table of features. A frame
    is a list of edges if its file would be one.
    """
    if isinstance(matrix, str | bytes | os.PathLike):
        with start_on_host() as job:
            table = read_table(job, matrix, _core.Expect.any)
            return Description(*_core.describe_table(job.context, table))
    is_graph = is_graph_object(matrix) or (is_frame(matrix) and lists_edges(matrix))
    if is_graph and (edges := list_edges(matrix, None)) is not None:
        with start_on_host() as job:
            return Description(*_core.describe_table(job.context, edges.core(job, named=False)))
    matrix = matrix_input("matrix", matrix)
    with start_on_host(matrix) as job:
        table = as_core_table(job, matrix, job.matrix("matrix", matrix))
        return Description(*_core.describe_table(job.context, table))


def with_names_of_entries(table: Table) -> Table:
    """The file that a matrix passes through has no place for attributes, but its entries do."""
    assert table._entries is not None
    with start_on_host() as job:
        entries, _ = table._entries.load(job.context, table.matrix)
        return dataclasses.replace(table, _row_names=_core.row_names(job.context, entries))


def clean(
    graph: Array,
    *,
    transpose: bool = False,
    drop_values: bool = False,
    drop_loops: bool = False,
    merge: str | None = None,
    largest_component: bool = False,
) -> Table:
    """A cleaned copy of a graph, on the host. The steps run in the order of the keywords.

    Vertices keep their ids, labels and attributes. The ids of a bare matrix are its row numbers,
    so the result's `ids` say which vertices were kept.

    drop_values: gives every non-zero entry or distance the value 1, and drops the others.
    merge: makes the graph undirected, by one of the rules of `symmetrize`.
    largest_component: keeps only the largest connected component, whatever the edges' directions.
    """
    graph = graph_input(graph, None)
    if isinstance(graph, Table) and not graph._is_graph:
        raise ValueError("graph is a table whose columns are not its rows; read it with read_graph")
    rule = None if merge is None else choose("merge", merge, _core.Merge)
    steps = bool(transpose), bool(drop_values), bool(drop_loops), rule, bool(largest_component)
    table = graph_as_core_table(graph)
    with start_on_host() as job:
        cleaned = fetch_table(job, _core.clean_table(job.context, table, *steps))
    if isinstance(graph, Table) and graph._entries and graph._entries.describes(graph.matrix):
        cleaned = with_entries(cleaned, graph._entries.cleaned(steps))
        if graph._row_names.attribute_count > 0:
            cleaned = with_names_of_entries(cleaned)
    else:
        lost_direction, lost_lengths = losses_of(matrix_of(graph))
        is_rounded = isinstance(graph, Table) and graph.matrix.dtype != "float32"
        lost_lengths = (lost_lengths or is_rounded) and not drop_values
        mark_losses(cleaned.matrix, lost_direction and merge is None, lost_lengths)
    if not isinstance(graph, Table):
        return dataclasses.replace(cleaned, format="")
    origin = graph._origin if merge is None else dataclasses.replace(graph._origin, directed=None)
    if origin.keys is not None:
        origin = origin.select(Keys(graph.ids).find("graph", cleaned.ids))
    return dataclasses.replace(cleaned, format=graph.format, _origin=origin)
