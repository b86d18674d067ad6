"""Draws a graph as SVG."""

import numpy as np

from . import _core
from ._arguments import FilePath, file_name
from ._arrays import Array, family_of
from ._columns import Columns
from ._communities import Partition
from ._files import Names, names_of, own_names
from ._job import lend, start_on_host
from ._outputs import grouped
from ._table import Labels


def numbers_and_classes(labels: Array | Labels | Partition) -> tuple[Array, list[str] | None]:
    """Labels as integers, with the names that they stand for if they were not integers."""
    if isinstance(labels, Labels):
        return labels.labels, labels.classes
    if isinstance(labels, Partition):
        return labels.labels, None
    if family_of(labels).gpu is not None or np.asarray(labels).dtype.kind in "iu":
        return labels, None
    classes, numbers = np.unique(np.asarray(labels).astype(str), return_inverse=True)
    return numbers, [str(name) for name in classes]


def write_picture(
    path: FilePath,
    positions: Array,
    graph: Array | None = None,
    *,
    labels: Array | Labels | Partition | None = None,
    rows: Names | None = None,
) -> None:
    """Draws each vertex at its row of `positions`, which has 2 or 3 columns, as an SVG file.

    graph: gives the edges, and the vertices' names if it is a table.
    labels: an integer or a text for each vertex, which colours it. A negative integer is grey.
    rows: a table or a list that names the vertices.
    """
    numbers, classes = (None, None) if labels is None else numbers_and_classes(labels)
    with start_on_host(positions, graph, numbers) as job, grouped(job.context):
        named = None if classes is None else Columns("labels", classes).table(job.context)
        _core.write_picture(
            job.context,
            file_name(path),
            None if graph is None else job.csr("graph", graph),
            lend("positions", positions, 2),
            None if numbers is None else lend("labels", numbers),
            None if named is None else _core.column_names(job.context, named),
            names_of(job, "rows", rows) or own_names(job, graph)[0],
        )
