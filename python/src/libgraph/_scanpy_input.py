"""Decides what `pipeline` does with the matrix of an AnnData, which may no longer hold counts."""

from collections.abc import Iterator
from typing import NamedTuple

from ._anndata import AnnData, anndata_table, has_genes, layer_matrix, layer_names
from ._arrays import Array, family_of
from ._cells import Selection
from ._table import Table

# The logarithm of a count stays far below this, even after scaling to a million counts a cell.
LARGEST_LOG = 30
# Values are inspected in blocks of about this many, which bounds the temporary arrays.
BLOCK = 1 << 20


class CellInput(NamedTuple):
    """marker_input: the `input` of `markers` that suits the values, or None if none does."""

    table: Table
    prepare: str
    marker_input: str | None
    selection: Selection


def blocks_of(matrix: Array) -> Iterator[Array]:
    values = matrix.data if family_of(matrix).is_sparse(matrix) else matrix
    step = max(1, BLOCK * len(values) // max(1, values.size))
    return (values[start : start + step] for start in range(0, len(values), step) if values.size)


def value_range(matrix: Array) -> tuple[float, float]:
    ranges = [(float(block.min()), float(block.max())) for block in blocks_of(matrix)]
    return min((it[0] for it in ranges), default=0), max((it[1] for it in ranges), default=0)


def is_whole(matrix: Array) -> bool:
    return matrix.dtype.kind != "f" or all((it == it.round()).all() for it in blocks_of(matrix))


def holds_counts(matrix: Array) -> bool:
    """Whole numbers from 0 up that are not all 0 or 1, as for any other input."""
    least, most = value_range(matrix) if is_whole(matrix) else (0, 0)
    return least >= 0 and most > 1


def refuse_other_counts(adata: AnnData) -> None:
    for name in layer_names(adata):
        if holds_counts(layer_matrix(adata, name)):
            raise ValueError(
                f"X does not hold counts, and {name!r} does; give layer={name!r} to start from "
                "those, or prepare='none' to take X as it is"
            )


def cell_input(
    adata: AnnData, layer: str | None, prepare: str | None, selection: Selection
) -> CellInput:
    if adata.is_view and adata.isbacked:
        raise ValueError("a view of a backed AnnData cannot hold results; give its to_memory()")
    table, is_genes = anndata_table("rows", adata, layer), has_genes(adata, layer)
    if is_genes and (prepare == "counts" or holds_counts(table.matrix)):
        return CellInput(table, prepare or "counts", "counts", selection)
    if selection not in (Selection(), Selection("keep")):
        raise ValueError(
            "cells are selected by their counts, which this matrix does not hold; give the layer "
            "that does, or leave out the limits"
        )
    if not is_genes:
        return CellInput(table, prepare or "none", None, Selection())
    if prepare is None and layer is None:
        refuse_other_counts(adata)
    least, most = value_range(table.matrix)
    are_logs = least >= 0 and most <= LARGEST_LOG and "log1p" in adata.uns
    if prepare is None and least >= 0 and not are_logs and not is_whole(table.matrix):
        raise ValueError(
            f"{layer or 'X'} has fractions, and may hold counts or not; give prepare='counts' for "
            "estimated or scaled counts, or prepare='none' for logarithms or other measurements"
        )
    return CellInput(table, prepare or "none", "logs" if are_logs else None, Selection())
