"""Reads the formats that graphtool does, as tables that hold NumPy and SciPy arrays."""

import dataclasses
import os
from collections.abc import Iterable, Sequence
from typing import TypeAlias

from . import _core
from ._arguments import FilePath, choose, file_name, warn_caller
from ._arrays import Array, family_of
from ._columns import Columns
from ._devices import Device
from ._file_entries import FileEntries
from ._frames import column_names, is_frame, row_names
from ._job import Job, start
from ._keys import Keys
from ._table import Table

# A column by its name or its number from 1, and a list of them. A list may also be one string
# with commas between the columns, as on the command line.
Column: TypeAlias = str | int
ColumnList: TypeAlias = str | Sequence[Column]
Names: TypeAlias = Table | Keys | Iterable[object]


def quote_column(item: Column) -> str:
    """Quotes a name as CSV does, if it has a comma or a quote."""
    text = str(item)
    return '"' + text.replace('"', '""') + '"' if "," in text or '"' in text else text


def encode_option(name: str, choice: Column | ColumnList) -> bytes:
    is_list = isinstance(choice, Iterable) and not isinstance(choice, str)
    text = ",".join(map(quote_column, choice)) if is_list else str(choice)  # type: ignore[arg-type]
    if "\0" in text:
        raise ValueError(f"{name} is {choice!r}; remove its null character")
    return text.encode(errors="surrogateescape")


def read_table(
    job: Job,
    path: FilePath,
    expect: _core.Expect,
    *,
    header: bool | None = None,
    comments: bool | None = None,
    transpose: bool = False,
    prefer_lengths: bool = False,
    **choices: Column | ColumnList | None,
) -> _core.Table:
    encoded = {name: encode_option(name, it) for name, it in choices.items() if it is not None}
    table = _core.read_table(
        job.context, file_name(path), expect, header, comments, transpose, prefer_lengths, encoded
    )
    warn_caller(*table.warnings)
    return table


def fetch_table(
    job: Job, table: _core.Table, graph: _core.Csr | None = None, *, is_bare_10x: bool = False
) -> Table:
    """The result's matrix is `graph` if that is given, and otherwise the table's own."""
    if graph is None and table.is_dense:
        matrix = job.fetch_dense(table.values)
    else:
        matrix = job.fetch_csr(graph or _core.table_to_csr(job.context, table))
    return Table(
        matrix,
        table.format,
        job.fetch_vector(table.labels) if table.labels.rows > 0 else None,
        table.classes,
        table.holds_distances,
        table.is_graph,
        _core.row_names(job.context, table),
        _core.column_names(job.context, table),
        _core.select_columns(job.context, table),
        is_bare_10x,
    )


def with_entries(table: Table, entries: FileEntries) -> Table:
    return dataclasses.replace(table, _entries=entries.attach(table.matrix))


def fetch_file(
    job: Job, table: _core.Table, merge: _core.Merge | None, *, is_bare_10x: bool = False
) -> Table:
    """A table that keeps its entries if it is a graph. `merge` makes its matrix undirected."""
    graph = None if merge is None else _core.table_to_graph(job.context, table, merge)
    fetched = fetch_table(job, table, graph, is_bare_10x=is_bare_10x)
    if graph is None and table.format in ("10x", "h5ad"):
        fetched = dataclasses.replace(fetched, _cells_file=table)
    if graph is None and (table.is_dense or not table.is_graph):
        return fetched
    entries = FileEntries(table, merge)
    # A caller who chose a rule has asked for the undirected graph.
    if merge not in (None, table.merge_rule) and table.direction is not _core.Direction.undirected:
        entries = entries.cleaned((False, False, False, merge, False))
    return with_entries(fetched, entries)


def read_graph(
    path: FilePath,
    *,
    format: str | None = None,
    header: bool | None = None,
    comments: bool | None = None,
    weights: Column | None = None,
    ends: ColumnList | None = None,
    decimal: str | None = None,
    merge: str | None = None,
    layer: str | None = None,
    threads: int | None = None,
) -> Table:
    """Reads a square matrix or an edge list as an undirected graph.

    The analytics that follow direction still see the file's own, if they are given the table.

    format: by default the contents and the name decide.
    header: whether the first line of text names the columns; by default the contents decide.
    comments: whether lines that start with # or % are comments. By default they are, unless they
        fit the data.
    weights: "none", "abs", or an edge list's column by its name or its number from 1. Unless a
        column has that name, "count" makes the number of an edge's lines its weight.
    ends: an edge list's two columns of vertices, such as ["follower", "followee"].
    decimal: "point" or "comma", where the text leaves that open.
    merge: as for `louvain`. The default is "max", or "sum" for weights that count lines.
    layer: the graph of an .h5ad; by default "obsp/connectivities".
    """
    rule = None if merge is None else choose("merge", merge, _core.Merge)
    with start(Device("cpu", threads)) as job:
        table = read_table(
            job,
            path,
            _core.Expect.graph,
            header=header,
            comments=comments,
            format=format,
            weights=weights,
            ends=ends,
            decimal=decimal,
            layer=layer,
        )
        return fetch_file(job, table, table.merge_rule if rule is None else rule)


def read_matrix(
    path: FilePath,
    *,
    format: str | None = None,
    header: bool | None = None,
    comments: bool | None = None,
    weights: Column | None = None,
    ends: ColumnList | None = None,
    decimal: str | None = None,
    label_column: Column | None = None,
    id_column: Column | None = None,
    columns: ColumnList | None = None,
    drop_columns: ColumnList | None = None,
    triplets: ColumnList | None = None,
    feature_types: str | Sequence[str] | None = None,
    layer: str | None = None,
    genome: str | None = None,
    transpose: bool = False,
    threads: int | None = None,
) -> Table:
    """Reads any matrix as it is stored. Text that could be an edge list is taken for features.

    label_column, id_column: a feature table's column by its name or its number from 1, "last" or
        "none"; by default the contents decide.
    columns, drop_columns: a feature table's only features, or its columns to leave out.
    triplets: the columns that hold each entry's row, its column and perhaps its value, such as
        ["userId", "movieId", "rating"].
    feature_types: those to read from 10x data or an .h5ad, or "all"; by default "Gene Expression".
    layer: the matrix of an .h5ad: "X", "raw", a layer's name, or a path such as "obsm/X_pca".
    genome: the only one to read from a 10x .h5.
    transpose: takes the file's columns as the rows.
    The other keywords are those of `read_graph`.
    """
    with start(Device("cpu", threads)) as job:
        table = read_table(
            job,
            path,
            _core.Expect.features,
            header=header,
            comments=comments,
            transpose=bool(transpose),
            format=format,
            weights=weights,
            ends=ends,
            decimal=decimal,
            label_column=label_column,
            id_column=id_column,
            columns=columns,
            drop_columns=drop_columns,
            triplets=triplets,
            feature_types=feature_types,
            layer=layer,
            genome=genome,
        )
        if table.imaginary.rows > 0:
            raise ValueError(f"{os.fsdecode(path)}: the values are complex; give weights='abs'")
        is_bare_10x = format is None and _core.is_tenx_matrix(file_name(path))
        return fetch_file(job, table, None, is_bare_10x=is_bare_10x and not table.is_dense)


def names_of(job: Job, title: str, given: Names | None) -> _core.Table | None:
    if given is None or isinstance(given, Table):
        return None if given is None else given._row_names
    if isinstance(given, str | bytes):
        raise TypeError(f"{title} is {given!r}; give a table, or a name for each")
    names = given.texts if isinstance(given, Keys) else [str(name) for name in given]
    for name in names:
        if "\n" in name or "\r" in name:
            raise ValueError(f"{title} has the name {name!r}; remove its line break")
    if title == "rows" and len(set(names)) < len(names):
        raise ValueError("two rows have the same name; give each its own")
    return _core.column_names(job.context, Columns(title, names).table(job.context))


def own_names(job: Job, matrix: Array) -> tuple[_core.Table | None, _core.Table | None]:
    """The names that a table or a data frame gives its rows, and those of its columns."""
    if is_frame(matrix):
        index = row_names(matrix)
        are_ids = index is not None and len(set(index)) == len(index)
        rows = names_of(job, "rows", index if are_ids else None)
        return rows, names_of(job, "cols", column_names(matrix))
    if not isinstance(matrix, Table):
        return None, None
    is_sparse = family_of(matrix.matrix).is_sparse(matrix.matrix)
    has_own = not matrix._is_graph if is_sparse else matrix._columns.names_columns
    is_named_apart = matrix._columns.names_columns and matrix.column_ids != matrix.ids
    return matrix._row_names, matrix._column_names if has_own or is_named_apart else None
