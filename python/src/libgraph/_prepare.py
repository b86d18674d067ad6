"""Scales and weights rows before they are compared."""

from . import _core
from ._arguments import choose
from ._arrays import Array
from ._columns import line_up
from ._devices import Device
from ._inputs import matrix_input
from ._job import start


def prepare(
    rows: Array, method: str, *, corpus: Array | None = None, device: Device | str = "auto"
) -> Array:
    """A float32 copy of the rows. Sparse ones give a CSR, unless they are standardised.

    method: "tfidf" (scikit-learn's), "l2", "binary", "counts" (scanpy's scaling to the median
        total, and log1p), "standardize" or "none".
    corpus: the rows from which to learn the columns' statistics; by default `rows` themselves.
        If both name their columns, the result has those of the corpus, in its order.
    """
    chosen = choose("method", method, _core.Preparation)
    rows, corpus = matrix_input("rows", rows), matrix_input("corpus", corpus)
    if corpus is not None:
        pair = line_up("corpus", corpus, "rows", rows)
        corpus, rows = pair.first, pair.second
    with start(device, rows, corpus) as job:
        matrix, training = job.matrix("rows", rows), job.optional_matrix("corpus", corpus)
        return job.fetch_matrix(_core.prepare(job.context, matrix, chosen, training))
