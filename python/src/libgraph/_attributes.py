"""Joins attributes to a graph's vertices, and writes them with the graph as GraphML."""

import contextlib
import dataclasses
import os
from collections.abc import Iterator, Mapping
from typing import Any

from . import _core
from ._arguments import FilePath, direction_of, file_name, join_names, text, warn_caller
from ._arrays import Array
from ._attribute_columns import columns_of, encode_column
from ._clean import graph_as_core_table
from ._files import Column, encode_option, fetch_file
from ._frames import Frame
from ._inputs import graph_input
from ._job import Job, lend, start_on_host
from ._labels import lend_numbers
from ._outputs import grouped
from ._table import Labels, Table, origin_of
from ._vertex_order import in_vertex_order

# The library's messages name the command's options, and these are the same choices in Python.
KEYWORDS = {
    "--nodes-id none": "id_column='none'",
    "--nodes-id": "id_column",
    "--nodes-name": "name_column",
    "--nodes": "with_attributes",
    "--directed or --undirected": "directed=True or directed=False",
}


def in_python_terms(message: str) -> str:
    for option, keyword in KEYWORDS.items():
        message = message.replace(option, keyword)
    return message


@contextlib.contextmanager
def start_naming_keywords(*inputs: Array | None) -> Iterator[Job]:
    try:
        with start_on_host(*inputs) as job:
            yield job
    except ValueError as error:
        raise ValueError(in_python_terms(str(error))) from None


def as_table(graph: Array) -> Table:
    """A table that has the entries of its graph, unless it is one of features."""
    graph = graph_input(graph, None)
    if isinstance(graph, Table) and (graph._entries or not graph._is_graph):
        return graph
    table = graph_as_core_table(graph)
    with start_on_host() as job:
        made = fetch_file(job, table, None)
    form = graph.format if isinstance(graph, Table) else ""
    return dataclasses.replace(made, format=form, _origin=origin_of(graph))


def join(
    job: Job,
    table: _core.Table,
    nodes: object,
    id_column: Column | None,
    name_column: Column | None,
) -> _core.Table:
    choices = {"id_column": id_column, "name_column": name_column}
    ids, names = (None if it is None else encode_option(key, it) for key, it in choices.items())
    if isinstance(nodes, str | bytes | os.PathLike):
        return _core.read_attributes(job.context, table, file_name(nodes), ids, names)
    columns = columns_of(nodes, wants_ids=id_column is None)
    encoded = [encode_column(*column) for column in columns]
    return _core.set_attributes(job.context, table, encoded, len(columns[0][1]), ids, names)


def with_attributes(
    graph: Array,
    nodes: FilePath | Mapping[Any, Any] | Frame,
    *,
    id_column: Column | None = None,
    name_column: Column | None = None,
) -> Table:
    """The graph's table, with attributes joined to its vertices by id, before any that it had.

    Results that are written with this table as their `rows` get a column of names, and so do its
    reports and its GraphML. A vertex without a row gets missing values, and a row without a vertex
    is left out; each gives a warning.

    graph: a table, or a square matrix, whose ids are its row numbers.
    nodes: a file of delimited text; a data frame, whose index may have the ids; a mapping from the
        columns' names to their values; or a mapping from each id to a name, or to a mapping of
        attributes.
    id_column, name_column: a column by its name, its number from 1 or "last", where the table
        leaves that open. With "none", the rows are in the vertices' order, or there are no names.
    """
    table = as_table(graph)
    with start_naming_keywords() as job:
        entries, bare = table._entries, table._row_names
        if entries:
            bare, lost_lengths = entries.load(job.context, table.matrix)
        joined = join(job, bare, nodes, id_column, name_column)
        warn_caller(*(it for it in joined.warnings if it not in bare.warnings))
        if entries:
            entries = dataclasses.replace(
                entries, table=joined, steps=(), lost_lengths=lost_lengths
            )
        names = _core.row_names(job.context, joined)
    return dataclasses.replace(table, _row_names=names, _entries=entries)


def attribute_labels(table: Array, column: Column, *, missing: str | None = None) -> Labels:
    """An attribute as labels, with a class for each distinct value, as `compare_labels` takes them.

    missing: the class of the vertices that have no value, which are otherwise an error.
    """
    table = graph_input(table, None)
    if not isinstance(table, Table):
        raise TypeError("table has no attributes; give the result of with_attributes")
    name = None if missing is None else encode_option("missing", text("missing", missing))
    with start_naming_keywords() as job:
        found = _core.attribute_labels(
            job.context, table._row_names, encode_option("column", column), name
        )
        warn_caller(*found.warnings)
        return Labels(job.fetch_vector(found.labels), found.classes)


def write_graphml(
    path: FilePath,
    graph: Array,
    columns: Mapping[str, Array] | None = None,
    *,
    positions: Array | None = None,
    directed: bool | None = None,
) -> None:
    """Writes a graph for Gephi, with its vertices' names, attributes and degrees.

    graph: a table, which keeps its file's direction and exact weights, or a square matrix.
    columns: vectors with an element for each vertex, such as {"community": labels}.
    positions: a row of 2 or 3 coordinates for each vertex, as from `layout`.
    directed: by default, what the file says or shows. It must be given if the file says nothing
        and lists no pair both ways.
    """
    columns = {} if columns is None else columns
    if not isinstance(columns, Mapping):
        raise TypeError("columns names no vector; give a mapping such as {'community': labels}")
    names = join_names("columns", [text("a column's name", name) for name in columns])
    graph = graph_input(graph, None)
    table, positions = as_table(graph), in_vertex_order(positions, graph)
    directed = table._origin.directed if directed is None else directed
    if table._entries is None:
        raise ValueError("graph is a table whose columns are not its rows; read it with read_graph")
    with start_naming_keywords(*columns.values(), positions) as job, grouped(job.context):
        warning = _core.write_graphml(
            job.context,
            file_name(path),
            table._entries.load(job.context, table.matrix)[0],
            direction_of(directed),
            [
                lend_numbers(name, in_vertex_order(vector, graph), "with_attributes")
                for name, vector in columns.items()
            ],
            names,
            None if positions is None else lend("positions", positions, 2),
        )
    warn_caller(in_python_terms(warning), table._origin.losses())
