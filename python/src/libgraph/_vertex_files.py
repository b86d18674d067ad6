"""Reads lists of vertices, and writes results and subgraphs beside the ids of their vertices."""

import dataclasses
from collections.abc import Mapping
from typing import Any

import numpy as np
import numpy.typing as npt

from . import _core
from ._arguments import FilePath, file_name, join_names, text, warn_caller
from ._arrays import Array
from ._attributes import in_python_terms
from ._core import Weighting
from ._files import Column, Names, encode_option, names_of
from ._frame_columns import as_list
from ._inputs import graph_input, named_rows
from ._job import Job, lend, start_on_host
from ._keys import ByName, Keys
from ._labels import lend_numbers
from ._network import Network, naming_keywords
from ._outputs import grouped
from ._table import Table, keys_of
from ._vertex_order import in_vertex_order


@dataclasses.dataclass(frozen=True, eq=False)
class VertexList:
    """The vertices that a file lists, in its order, and their weights if it has them."""

    ids: list[Any]
    weights: npt.NDArray[np.float64] | None


def ids_table(job: Job, rows: Names | Network | None) -> _core.Table | None:
    if not isinstance(rows, Network):
        return names_of(job, "rows", rows)
    return names_of(job, "rows", rows._ids) if isinstance(rows._ids, Keys) else rows._ids


def read_vertices(
    path: FilePath,
    graph: Array | Network,
    *,
    id_column: Column | None = None,
    weights: Column | None = None,
) -> VertexList:
    """Reads a list of a graph's ids, for the `sources` of `pagerank` or for `subgraph`.

    id_column, weights: a column by its name, its number from 1 or "last", where the file leaves
        that open. The weights may be "none".
    """
    graph = graph_input(graph, Weighting.none)
    ids = graph.ids if isinstance(graph, Network) else None
    if isinstance(graph, Table):
        ids = graph.ids if graph.own_ids is None else list(graph.own_ids)
    if ids is None or not isinstance(graph, Table | Network):
        raise TypeError("graph has no ids; give a table or a network that was read from a file")
    columns = {"id_column": id_column, "weights": weights}
    encoded = [None if it is None else encode_option(name, it) for name, it in columns.items()]
    with start_on_host() as job, naming_keywords():
        known = ids_table(job, graph)
        assert known is not None
        found = _core.read_vertices(job.context, file_name(path), known, encoded[0], encoded[1])
        warn_caller(*found.warnings)
        count = found.values.rows
        return VertexList(
            [ids[row] for row in job.fetch_vector(found.row_indices).tolist()],
            job.fetch(found.values, (count,), "float64") if count > 0 else None,
        )


def write_results(
    path: FilePath,
    columns: Mapping[str, Array],
    *,
    format: str | None = None,
    rows: Names | Network | None = None,
    only: Array | None = None,
    vertex_column: str | None = None,
) -> None:
    """Writes vectors with an element for each vertex as "tsv", "csv" or "npy", under their names.

    rows: the table or the network whose ids come first, or a name for each row; by default from 0.
    only: the rows to write, in this order, as `top_scores` and `path_to` give them.
    vertex_column: the name of a column that holds vertices, such as parents, to write as ids.
        Parents that come under the vertices' own names do not need it.
    """
    if not isinstance(columns, Mapping) or not columns:
        raise TypeError("columns names no vector; give a mapping such as {'pagerank': scores}")
    names = [text("a column's name", name) for name in columns]
    if vertex_column is not None and vertex_column not in names:
        raise ValueError(f"vertex_column is {vertex_column!r}; give one of {', '.join(names)}")
    for name, vector in columns.items():
        if isinstance(vector, ByName) and vector._holds_vertices:
            if vertex_column not in (None, name):
                raise ValueError(
                    f"{vertex_column!r} and {name!r} both hold vertices; write each to its own file"
                )
            vertex_column = name
    rows = named_rows(rows, *columns.values())
    named = rows._ids if isinstance(rows, Network) else rows
    columns = {name: in_vertex_order(vector, named) for name, vector in columns.items()}
    if only is not None and (keys := keys_of(named)) is not None:
        only = keys.find("only", as_list(only))
    with start_on_host(*columns.values(), only) as job, grouped(job.context):
        _core.write_results(
            job.context,
            file_name(path),
            [lend_numbers(name, vector, "write_labels") for name, vector in columns.items()],
            join_names("columns", names),
            format,
            ids_table(job, rows),
            None if only is None else lend("only", only),
            0 if vertex_column is None else names.index(vertex_column) + 1,
        )


def write_graph(path: FilePath, graph: Array) -> None:
    """Writes a graph that was read or converted, or its `subgraph`, in its extension's format.

    Unlike `write_matrix`, it keeps the direction and the exact values that the file had.
    """
    graph = graph_input(graph, None)
    if not isinstance(graph, Table) or graph._entries is None:
        raise TypeError("graph is not the table of a graph's file; use write_matrix")
    with start_on_host() as job, grouped(job.context):
        table, _ = graph._entries.load(job.context, graph.matrix)
        warning = _core.write_table(job.context, file_name(path), table)
    warn_caller(in_python_terms(warning), graph._origin.losses())
