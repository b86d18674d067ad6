"""The keyword `merge` of the calls that take a graph as undirected."""

from . import _core
from ._arguments import choose
from ._arrays import Array
from ._job import Job
from ._table import Table


def as_listed(job: Job, graph: Array, rule: _core.Merge) -> _core.Csr:
    """A table's matrix is already merged, so for another rule its own entries are taken."""
    entries = graph._entries if isinstance(graph, Table) else None
    if entries is None or entries.merge is None or rule is _core.Merge.max:
        return job.csr("graph", graph)
    if not entries.describes(graph.matrix) or entries.table.holds_distances:
        return job.csr("graph", graph)
    return _core.table_to_csr(job.context, entries.load(job.context, graph.matrix)[0])


def undirected(job: Job, graph: Array, merge: str) -> _core.Csr:
    rule = choose("merge", merge, _core.Merge)
    csr = as_listed(job, graph, rule)
    # The algorithms merge by the maximum themselves, and skip that for a symmetric matrix.
    return csr if rule is _core.Merge.max else _core.symmetrize(job.context, csr, rule)
