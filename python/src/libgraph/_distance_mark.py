"""Marks a sparse result as holding distances, which community detection must refuse.

The array libraries have no place for that, so the mark is an attribute of the object. It holds a
checksum of the values, and lapses when the caller changes them, as by turning them into
similarities in place.
"""

from ._arrays import Array, family_of
from ._table import Table

ATTRIBUTE = "_libgraph_distances"


def mark_distances(csr: Array) -> Array:
    setattr(csr, ATTRIBUTE, family_of(csr).checksum(csr))
    return csr


def holds_distances(given: Array) -> bool:
    if isinstance(given, Table):
        is_dense = not family_of(given.matrix).is_sparse(given.matrix)
        return given.holds_distances if is_dense else holds_distances(given.matrix)
    marked = getattr(given, "__dict__", {}).get(ATTRIBUTE)
    return marked is not None and bool(marked == family_of(given).checksum(given))
