"""The one way in for other libraries' objects. Each becomes a `Table`, and arrays pass through."""

import contextlib
import dataclasses
import os
from collections.abc import Hashable
from typing import Any

import numpy as np
import numpy.typing as npt

from . import _core
from ._anndata import anndata_edges, anndata_table, is_anndata
from ._arguments import direction_of
from ._arrays import Array, NumPy
from ._attribute_columns import encode_column
from ._columns import compares_places
from ._core import Direction, Weighting
from ._distance_mark import holds_distances
from ._edge_frames import frame_edges, is_adjacency, lists_entries
from ._edge_list import EdgeList, matrix_edges
from ._feature_frames import distinct_keys, frame_table
from ._file_entries import check_bare_matrix
from ._files import Column, ColumnList
from ._frame_columns import as_list
from ._frame_rules import Choices
from ._frames import has_text, is_frame, row_names
from ._graph_objects import GraphObject, is_graph_object, vertex_attributes
from ._job import start_on_host
from ._keys import Keys
from ._object_weights import object_edges
from ._table import Origin, Table
from ._vertex_order import own_keys


def refuse_unread(title: str, given: object) -> None:
    if isinstance(given, str | os.PathLike):
        raise TypeError(f"{title} is a path; read the file with read_graph or read_matrix")
    if hasattr(type(given), "collect_schema") and not is_frame(given):
        raise TypeError(f"{title} is a lazy frame; give the result of its collect()")
    if hasattr(type(given), "__arrow_c_stream__") and not hasattr(type(given), "__array__"):
        raise TypeError(f"{title} is a stream of Arrow batches; give pyarrow.table() of it")


def list_edges(
    graph: Array, weighting: Weighting | None, choices: Choices | None = None
) -> EdgeList | None:
    """None for a matrix or a table. With no `weighting`, the values are kept for a later call."""
    choices = choices or {}
    weights: Any = choices.get("weights")
    if is_graph_object(graph):
        edges = object_edges(graph, weighting, weights)
    elif is_anndata(graph):
        edges = anndata_edges(graph, weighting, weights)
    elif is_frame(graph) and (
        any(it is not None for it in choices.values()) or not is_adjacency(graph)
    ):
        edges = frame_edges(graph, weighting, choices)
    else:
        refuse_unread("graph", graph)
        return None
    if weighting is not None:
        edges.check_signs()
    return edges


def joining_edges(graph: Array) -> Array:
    """A graph for its components. As in a file, a row of weight 0 joins nothing, and weights that
    are in question are left out. NetworkX and igraph join by every edge."""
    if is_frame(graph):
        with contextlib.suppress(TypeError, ValueError):
            return graph_input(graph, None)
    return graph_input(graph, Weighting.none)


def with_vertex_attributes(table: Table, graph: GraphObject) -> Table:
    columns = vertex_attributes(graph, is_named=table.own_ids is not None)
    if not columns or table._entries is None:
        return table
    encoded, size = [encode_column(*it) for it in columns], table.matrix.shape[0]
    with start_on_host() as job:
        entries = table._entries.table
        joined = _core.set_attributes(job.context, entries, encoded, size, b"none", b"none")
        return dataclasses.replace(
            table,
            _row_names=_core.row_names(job.context, joined),
            _entries=dataclasses.replace(table._entries, table=joined),
        )


def graph_input(graph: Array, weighting: Weighting | None = Weighting.strengths) -> Array:
    """What a function goes on with in place of its graph. With no `weighting`, that has all that a
    file could keep of it."""
    edges = list_edges(graph, weighting)
    if edges is None:
        return graph
    keeps_attributes = weighting is None and is_graph_object(graph)
    return with_vertex_attributes(edges.table(), graph) if keeps_attributes else edges.table()


def matrix_input(title: str, given: Array, metric: str | None = None) -> Array:
    """What a function goes on with in place of its rows. A frame of numbers alone is an array, and
    of a frame of places, haversine picks its own two columns."""
    if is_frame(given) and not compares_places(metric):
        if has_text(given):
            return frame_table(title, given, {})
        if lists_entries(given):
            raise ValueError(
                f"{title} has the header of a list of entries, such as ratings; give "
                "libgraph.as_matrix() of it for their matrix, or its to_numpy() for features"
            )
    if is_anndata(given):
        return anndata_table(title, given, None)
    if is_graph_object(given):
        return object_edges(given, None, None).table(undirected=False)
    refuse_unread(title, given)
    return given


def refuse_choices(kind: str, choices: Choices) -> None:
    for name, choice in choices.items():
        if choice is not None:
            raise TypeError(f"{name} does not apply to {kind}; leave it out")


def bare_edges(graph: Array) -> EdgeList:
    check_bare_matrix(graph, needs_direction=True, needs_lengths=False)
    with start_on_host(graph) as job:
        matrix = job.adjacency("graph", graph)
    is_named = is_frame(graph) and row_names(graph) is not None
    keys = distinct_keys(as_list(graph.index)) if is_named else None
    return matrix_edges("graph", matrix, keys, distances=holds_distances(graph))


def as_graph(
    graph: Array,
    *,
    weights: Column | Hashable | None = None,
    ends: ColumnList | None = None,
    triplets: ColumnList | None = None,
    directed: bool | None = None,
) -> Table:
    """Converts a graph once for many calls, whose results come under the vertices' own names.

    Every function takes such graphs directly. This one also answers what they leave open.

    graph: a graph of NetworkX or igraph, a data frame of edges, an AnnData, a square matrix, or a
        file's table, whose results then come under its ids.
    weights: "none", "abs" or "count", as for `read_graph`; or a frame's column, an attribute of
        the edges, or a key of `obsp`.
    ends: a frame's two columns of vertices, by name or by number from 1.
    triplets: in place of `ends`, two columns with ids of their own and perhaps a third of weights,
        which make a bipartite graph.
    directed: as for `Network`.
    """
    direction = direction_of(directed)
    choices: dict[str, Any] = {"weights": weights, "ends": ends, "triplets": triplets}
    if not is_frame(graph):
        refuse_choices("anything but a data frame", {"ends": ends, "triplets": triplets})
    edges = list_edges(graph, None, choices)
    if edges is None:
        refuse_choices("a matrix or a table", choices)
    if isinstance(graph, Table):
        origin = dataclasses.replace(
            graph._origin,
            keys=graph._origin.keys or Keys(graph.ids),
            directed=graph._origin.directed if directed is None else directed,
        )
        return dataclasses.replace(graph, _origin=origin)
    edges = edges or bare_edges(graph)
    if direction is not Direction.auto:
        origin = dataclasses.replace(edges.origin, directed=directed)
        edges = dataclasses.replace(edges, direction=direction, origin=origin)
    return with_vertex_attributes(edges.table(), graph) if is_graph_object(graph) else edges.table()


def as_matrix(
    rows: Array,
    *,
    layer: str | None = None,
    id_column: Column | None = None,
    label_column: Column | None = None,
    columns: ColumnList | None = None,
    drop_columns: ColumnList | None = None,
    triplets: ColumnList | None = None,
    ends: ColumnList | None = None,
    weights: Column | None = None,
) -> Table:
    """Converts a data frame by the rules of `read_matrix`, or takes one matrix of an AnnData.

    Every function does so itself, except for a frame that holds only numbers, all of whose columns
    it takes as features.

    layer: one of an AnnData's `layers` or `obsm`, or "raw"; by default its X. It is copied only to
        leave out features of other types than gene expression.
    The other keywords are those of `read_matrix`, and choose among a frame's columns.
    """
    choices: Choices = {
        "id_column": id_column,
        "label_column": label_column,
        "columns": columns,
        "drop_columns": drop_columns,
        "triplets": triplets,
        "ends": ends,
        "weights": weights,
    }
    if is_anndata(rows):
        refuse_choices("an AnnData", choices)
        return anndata_table("rows", rows, layer)
    if not is_frame(rows):
        refuse_unread("rows", rows)
        raise TypeError(f"rows is a {type(rows).__name__}; give a data frame or an AnnData")
    refuse_choices("a data frame", {"layer": layer})
    return frame_table("rows", rows, choices)


def to_edges(graph: Array) -> dict[str, npt.NDArray[Any]]:
    """The columns `source`, `target` and, if it has any, `weight` or `distance` of a graph, under
    its vertices' own names. pandas, Polars and PyArrow each make a frame of them.

    A graph that was read, converted or cut out by `subgraph` gives its edges as it lists them. Any
    other gives each entry of its matrix, and so an undirected edge in both directions.
    """
    table = as_graph(graph) if not isinstance(graph, Table) or graph.own_ids is None else graph
    if not table._is_graph:
        raise ValueError("graph is a table whose columns are not its rows; read it with read_graph")
    with start_on_host() as job:
        if table._entries is None:
            sources, targets, values = NumPy().entries(table.matrix)
        else:
            entries = table._entries.load(job.context, table.matrix)[0]
            views = entries.row_indices, entries.col_indices, entries.values
            sources, targets = (job.fetch(it, (it.rows,), "int32") for it in views[:2])
            values = job.fetch_vector(views[2]) if views[2].rows > 0 else None
    if table.own_ids is not None:
        names = np.fromiter(table.own_ids, object)
        if set(map(type, names)) == {int} and abs(names).max() < 2**63:
            names = names.astype(np.int64)
        sources, targets = names[sources], names[targets]
    name = "distance" if table.holds_distances else "weight"
    return {"source": sources, "target": targets} | ({} if values is None else {name: values})


def named_rows(rows: Array | None, *vectors: Array) -> Array | None:
    """The `rows` of a writer, which by default are the names that its vectors come under."""
    if rows is None:
        return own_keys(*vectors)
    if is_anndata(rows):
        return distinct_keys(rows.obs_names.tolist())
    edges = list_edges(rows, Weighting.none)
    return rows if edges is None else edges.origin.keys


def names_of_rows(given: Array) -> Array | None:
    """What a search's results call the rows of one input, or None if they are only numbers."""
    if isinstance(given, Table):
        has_ids = given.format or given._row_names.has_ids
        return given.ids if given.own_ids is None and has_ids else given.own_ids
    return given.index if is_frame(given) and hasattr(type(given), "iloc") else None


def with_matrix(graph: Array, matrix: Array) -> Array:
    """A new graph on the same vertices, which stays a bare matrix unless those have keys."""
    if not isinstance(graph, Table) or graph.own_ids is None:
        return matrix
    return dataclasses.replace(
        graph,
        matrix=matrix,
        holds_distances=holds_distances(matrix),
        _entries=None,
        _origin=Origin(graph._origin.keys),
    )
