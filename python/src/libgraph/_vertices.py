"""Turns the vertices that a caller names into row numbers."""

import numbers
from collections.abc import Hashable, Iterable
from typing import TypeAlias

import numpy as np

from . import _core
from ._arguments import whole
from ._arrays import Array, family_of
from ._columns import Columns
from ._files import names_of
from ._frame_columns import as_list
from ._frames import is_frame, row_names
from ._job import Job, lend
from ._keys import Keys
from ._table import Table

# A converted graph's own name for a vertex. In any other, a string is an id and a number a row.
Vertex: TypeAlias = Hashable
Ids: TypeAlias = Keys | _core.Table | None
Vertices: TypeAlias = Array | Iterable[Vertex]


def ids_of(job: Job, graph: Array) -> Ids:
    if isinstance(graph, Table):
        return graph._row_names if graph._origin.keys is None else graph._origin.keys
    return names_of(job, "rows", row_names(graph)) if is_frame(graph) else None


def find_ids(job: Job, name: str, ids: _core.Table | None, sought: list[str]) -> Array:
    if ids is None:
        raise TypeError(f"{name} has the id {sought[0]!r}, and the graph has no ids; give a row")
    rows = np.empty(len(sought), np.int32)
    _core.find_rows(job.context, Columns(name, sought).table(job.context), ids, lend(name, rows))
    if (rows < 0).any():
        raise ValueError(f"{name}: the graph has no vertex {sought[rows.argmin()]!r}")
    return rows


def check_numbers_are_rows(name: str, ids: _core.Table | None) -> None:
    """In a file that counts from 1, the vertex 5 could be the row 4 or the row 5."""
    if ids is not None and (ids.has_ids or ids.first_id not in ("", "0")):
        raise TypeError(
            f"{name} has a number, which could be a row or one of the graph's ids; give the id as "
            f"a string, such as {ids.first_id!r}, or graph.ids[row]"
        )


def row_of(job: Job, name: str, ids: Ids, vertex: Vertex) -> int:
    if isinstance(ids, Keys):
        return int(ids.find(name, [vertex])[0])
    if isinstance(vertex, str):
        return int(find_ids(job, name, ids, [vertex])[0])
    row = whole(name, vertex)  # type: ignore[arg-type]
    check_numbers_are_rows(name, ids)
    return row


def rows_of(job: Job, name: str, ids: Ids, vertices: Vertices) -> Array:
    """A vector of integers. One vertex counts as a list of one."""
    if isinstance(ids, Keys):
        is_one = vertices in ids or isinstance(vertices, str) or not isinstance(vertices, Iterable)
        listed: Array = [vertices] if is_one else vertices
        return ids.find(name, as_list(listed))
    if isinstance(vertices, str | numbers.Integral):
        vertices = [vertices]
    dtype = getattr(vertices, "dtype", None)
    if dtype is None or getattr(dtype, "kind", "i") in "OUT":
        listed = list(vertices)
        if listed and all(isinstance(vertex, str) for vertex in listed):
            return find_ids(job, name, ids, [str(vertex) for vertex in listed])
        if any(isinstance(vertex, str) for vertex in listed):
            raise TypeError(f"{name} has both ids and row numbers; give one or the other")
        vertices = np.array(listed) if listed else np.empty(0, np.int32)
    rows = family_of(vertices).dense(vertices)
    if "int" not in str(rows.dtype):
        raise TypeError(f"{name} holds {rows.dtype}; give the vertices' row numbers or their ids")
    if lend(name, rows).rows > 0:
        check_numbers_are_rows(name, ids)
    return rows
