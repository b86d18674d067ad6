"""Writes matrices with their names, and reads and writes a label for each row."""

from collections.abc import Mapping

from . import _core
from ._anndata import is_anndata
from ._arguments import FilePath, file_name, warn_caller
from ._arrays import Array
from ._core import Weighting
from ._distance_mark import holds_distances
from ._edge_list import names_table
from ._files import Column, Names, encode_option, names_of, own_names
from ._inputs import graph_input, matrix_input, named_rows
from ._job import Job, lend, start, start_on_host
from ._labels import integer_labels, label_names
from ._outputs import grouped
from ._table import Labels, Table
from ._vertex_order import in_vertex_order


def write_with_names(
    job: Job,
    path: FilePath,
    given: Array,
    matrix: _core.Matrix,
    format: str | None = None,
    rows: Names | None = None,
    cols: Names | None = None,
) -> str:
    """Writes `matrix`, which was made of `given`, and returns the writer's warning or ""."""
    own_rows, own_cols = own_names(job, given)
    row_ids = names_of(job, "rows", rows) or own_rows
    same_side = cols is not None and cols is rows
    col_ids = row_ids if same_side else names_of(job, "cols", cols) or own_cols
    labels = own_rows if isinstance(given, Table) and given.labels is not None else None
    return _core.write_matrix(
        job.context,
        file_name(path),
        matrix,
        format,
        row_ids,
        col_ids,
        labels,
        holds_distances(given),
    )


def write_matrix(
    path: FilePath,
    matrix: Array,
    *,
    format: str | None = None,
    rows: Names | None = None,
    cols: Names | None = None,
) -> None:
    """Writes a matrix, with the names and labels that it has if it is a table or a data frame.

    Values are float32, or float64 for a dense matrix that needs it. The file appears only when it
    is whole.

    format: by default the extension decides, and .gz or .zst after it compresses.
    rows, cols: names for the rows and the columns, or tables whose rows' ids are those names. For a
        square sparse matrix, `cols` is `rows` by default.
    """
    if isinstance(rows, Table) and matrix is rows.matrix:
        matrix = rows
    matrix, rows = matrix_input("matrix", matrix), named_rows(rows, matrix)
    matrix = in_vertex_order(matrix, rows) if isinstance(matrix, Mapping) else matrix
    with start_on_host(matrix) as job, grouped(job.context):
        written = job.matrix("matrix", matrix)
        warning = write_with_names(job, path, matrix, written, format, rows, cols)
    warn_caller(warning)


def write_labels(
    path: FilePath, labels: Array, *, format: str | None = None, rows: Names | None = None
) -> None:
    """Writes integers or strings as "tsv", "csv" or "npy", beside the ids of `rows`. Those are by
    default the keys of a mapping, or else the numbers from 0."""
    rows = named_rows(rows, labels)
    labels = in_vertex_order(labels, rows)
    numbers, names = integer_labels("labels", labels)
    with start_on_host(numbers) as job, grouped(job.context):
        ids, classes = names_of(job, "rows", rows), None
        if names is not None:
            classes = names_table(job, len(numbers), None, Labels(numbers, label_names(names)))
        view = lend("labels", numbers)
        _core.write_labels(job.context, file_name(path), view, format, ids, classes)


def read_labels(
    path: FilePath,
    table: Array,
    *,
    label_column: Column | None = None,
    id_column: Column | None = None,
    strict: bool = False,
    new_rows_alone: bool = False,
) -> Labels:
    """Reads a label for each of the table's rows: beside its id, or alone and in their order.

    label_column, id_column: a column by its name, its number from 1 or "last", where the file
        leaves that open. The id column may be "none".
    strict: makes an id that the table lacks an error, and not a warning.
    new_rows_alone: gives each row that the file lacks a class of its own, as `initial` needs for a
        graph that has grown.
    """
    table = (
        matrix_input("table", table) if is_anndata(table) else graph_input(table, Weighting.none)
    )
    if not isinstance(table, Table):
        raise TypeError("table has no ids; give a table, or a graph whose vertices have names")
    columns = {"label_column": label_column, "id_column": id_column}
    encoded = [None if it is None else encode_option(name, it) for name, it in columns.items()]
    with start("cpu") as job:
        found = _core.read_labels(
            job.context,
            file_name(path),
            table._row_names,
            encoded[0],
            encoded[1],
            bool(strict),
            bool(new_rows_alone),
        )
        warn_caller(*found.warnings)
        return Labels(job.fetch_vector(found.labels), found.classes)
