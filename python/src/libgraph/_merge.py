"""The keyword `merge` of the calls that take a graph as undirected."""

from . import _core
from ._arguments import choose
from ._arrays import Array
from ._job import Job


def undirected(job: Job, graph: Array, merge: str) -> _core.Csr:
    rule = choose("merge", merge, _core.Merge)
    csr = job.csr("graph", graph)
    # The algorithms merge by the maximum themselves, and skip that for a symmetric matrix.
    return csr if rule is _core.Merge.max else _core.symmetrize(job.context, csr, rule)
