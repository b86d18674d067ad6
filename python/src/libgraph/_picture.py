"""Draws a graph as SVG."""

from . import _core
from ._arguments import FilePath, file_name
from ._arrays import Array
from ._columns import Columns
from ._files import Names, names_of, own_names
from ._inputs import graph_input, named_rows
from ._job import lend, start_on_host
from ._labels import AnyLabels, label_names, number_labels
from ._outputs import grouped
from ._vertex_order import in_vertex_order


def write_picture(
    path: FilePath,
    positions: Array,
    graph: Array | None = None,
    *,
    labels: AnyLabels | None = None,
    rows: Names | None = None,
) -> None:
    """Draws each vertex at its row of `positions`, which has 2 or 3 columns, as an SVG file.

    graph: gives the edges, and the vertices' names if it is a table.
    labels: colour the vertices, and are as for `members`. A vertex without a label is grey.
    rows: a table or a list that names the vertices.
    """
    graph = graph_input(graph)
    rows = named_rows(rows) if graph is not None else named_rows(rows, positions, labels)
    positions, labels = (
        in_vertex_order(it, graph if rows is None else rows) for it in (positions, labels)
    )
    classes, numbers = (None, None) if labels is None else number_labels(labels)
    with start_on_host(positions, graph) as job, grouped(job.context):
        names = None if classes is None else Columns("labels", label_names(classes))
        _core.write_picture(
            job.context,
            file_name(path),
            None if graph is None else job.csr("graph", graph),
            lend("positions", positions, 2),
            None if numbers is None else lend("labels", numbers),
            None if names is None else _core.column_names(job.context, names.table(job.context)),
            names_of(job, "rows", rows) or own_names(job, graph)[0],
        )
