"""Writes the page of HTML that `louvain`, `leiden` and `pipeline` give for their `report`."""

from . import _core
from ._arguments import FilePath, file_name
from ._arrays import Array
from ._columns import Columns
from ._files import own_names
from ._job import Job, lend
from ._layout import layout_options
from ._outputs import grouped


def check_report_path(job: Job, path: FilePath | None) -> None:
    """Fails before the work starts if the page could not be written."""
    if path is not None:
        with grouped(job.context):
            _core.check_text_path(job.context, file_name(path))


def report_positions(job: Job, graph: _core.Csr, given: Array | None, seed: int) -> _core.View:
    """The caller's positions, or else the graph's layout with the seed of its communities."""
    if given is not None:
        return lend("positions", given, 2)
    view = job.new((graph.rows, 2), "float32")[1]
    _core.layout(job.context, graph, layout_options(seed=seed), view)
    return view


def write_report(
    job: Job,
    path: FilePath,
    given: Array,
    method: str,
    graph: _core.Csr,
    communities: _core.Partition,
    features: _core.Matrix | None = None,
    pipeline: _core.Pipeline | None = None,
    positions: _core.View | None = None,
    cells: _core.Cells | None = None,
    markers: _core.Markers | None = None,
) -> None:
    """`given` is the caller's input, which may name the rows, their classes and the columns."""
    columns = None if features is None else Columns.of("rows", given)
    rows = (cells and cells.names) or own_names(job, given)[0]
    names = rows, columns.table(job.context) if columns else None
    with grouped(job.context):
        _core.write_report(
            job.context,
            file_name(path),
            method,
            graph,
            communities,
            *names,
            features,
            pipeline,
            positions,
            cells,
            markers,
        )
