"""Reads and writes the formats that graphtool does. Reading gives NumPy and SciPy arrays."""

import dataclasses
import functools
import os
import warnings

import numpy as np
import numpy.typing as npt

from . import _core
from ._arguments import FilePath, choose, file_name
from ._arrays import Array, family_of
from ._devices import Device
from ._job import Job, lend, start


@dataclasses.dataclass(frozen=True, eq=False)
class Table:
    """What a file holds.

    matrix: a float32 CSR, or if the file is dense an array of its own type.
    labels: each row's class as an index into `classes`, or None if the file has no labels.
    """

    matrix: Array
    format: str
    labels: npt.NDArray[np.int32] | None
    classes: list[str] = dataclasses.field(repr=False)
    _row_names: _core.Table = dataclasses.field(repr=False)
    _column_names: _core.Table = dataclasses.field(repr=False)

    @functools.cached_property
    def ids(self) -> list[str]:
        """Each row's id, spelled as in the file."""
        return self._row_names.ids

    @functools.cached_property
    def column_ids(self) -> list[str]:
        """The same for each column: a feature's name, a vertex's id, or a number."""
        return self._column_names.ids


@dataclasses.dataclass(frozen=True, eq=False)
class Labels:
    """Each row's class as an index into `classes`, which are in ascending order."""

    labels: npt.NDArray[np.int32]
    classes: list[str]


def warn_caller(*messages: str) -> None:
    for message in filter(None, messages):
        warnings.warn(message, stacklevel=3)


def column(choice: str | int | None) -> str | None:
    return None if choice is None else str(choice)


def fetch_table(job: Job, table: _core.Table, matrix: Array) -> Table:
    return Table(
        matrix,
        table.format,
        job.fetch_vector(table.labels) if table.labels.rows > 0 else None,
        table.classes,
        _core.row_names(job.context, table),
        _core.column_names(job.context, table),
    )


def read_graph(
    path: FilePath,
    *,
    format: str | None = None,
    header: bool | None = None,
    weights: str | int | None = None,
    merge: str = "max",
    threads: int | None = None,
) -> Table:
    """Reads a square matrix or an edge list as an undirected graph.

    format: by default the contents and the name decide.
    header: whether the first line of text names the columns; by default the contents decide.
    weights: "none", "abs", or an edge list's column by its name or its number from 1.
    merge: as for `louvain`.
    """
    rule = choose("merge", merge, _core.Merge)
    with start(Device("cpu", threads)) as job:
        table = _core.read_table(
            job.context, file_name(path), True, format, header, column(weights), None, None
        )
        warn_caller(*table.warnings)
        graph = job.fetch_csr(_core.table_to_graph(job.context, table, rule))
        return fetch_table(job, table, graph)


def read_matrix(
    path: FilePath,
    *,
    format: str | None = None,
    header: bool | None = None,
    weights: str | int | None = None,
    label_column: str | int | None = None,
    id_column: str | int | None = None,
    threads: int | None = None,
) -> Table:
    """Reads any matrix as it stands. Text that could be an edge list is taken for features.

    label_column, id_column: a feature table's column by its name or its number from 1, "last" or
        "none"; by default the contents decide.
    The other keywords are those of `read_graph`.
    """
    columns = column(weights), column(label_column), column(id_column)
    with start(Device("cpu", threads)) as job:
        table = _core.read_table(job.context, file_name(path), False, format, header, *columns)
        warn_caller(*table.warnings)
        if table.imaginary.rows > 0:
            raise ValueError(f"{os.fsdecode(path)}: the values are complex; give weights='abs'")
        if table.is_dense:
            return fetch_table(job, table, job.fetch_dense(table.values))
        return fetch_table(job, table, job.fetch_csr(_core.table_to_csr(job.context, table)))


def read_labels(path: FilePath, table: Table) -> Labels:
    """Reads a label for each of the table's rows: beside its id, or alone and in their order."""
    with start("cpu") as job:
        found = _core.read_labels(job.context, file_name(path), table._row_names)
        warn_caller(*found.warnings)
        return Labels(job.fetch_vector(found.labels), found.classes)


def names_of(table: Table | None) -> _core.Table | None:
    return None if table is None else table._row_names


def place_of(array: Array) -> str:
    """Writing is no reason to open a GPU."""
    return "cpu" if family_of(array).gpu is None else "auto"


def write_matrix(
    path: FilePath,
    matrix: Array,
    *,
    format: str | None = None,
    rows: Table | None = None,
    cols: Table | None = None,
) -> None:
    """Writes a sparse or dense matrix as float32. The file appears only when it is whole.

    format: by default the extension decides, and .gz or .zst after it compresses.
    rows, cols: tables whose rows' ids name the matrix's rows and columns, in place of numbers. For
        a square sparse matrix, `cols` is `rows` by default.
    """
    row_names, col_names = names_of(rows), names_of(cols)
    with start(place_of(matrix), matrix) as job:
        written = job.matrix("matrix", matrix)
        warn_caller(
            _core.write_matrix(job.context, file_name(path), written, format, row_names, col_names)
        )


def write_labels(
    path: FilePath, labels: Array, *, format: str | None = None, rows: Table | None = None
) -> None:
    """Writes a vector of integers as "tsv", "csv" or "npy", beside the ids of `rows` or from 0."""
    row_names = names_of(rows)
    with start(place_of(labels), labels) as job:
        _core.write_labels(job.context, file_name(path), lend("labels", labels), format, row_names)
