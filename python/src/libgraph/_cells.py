"""Quality control of single cells."""

import dataclasses

import numpy as np
import numpy.typing as npt

from . import _core
from ._arguments import FilePath, choose, file_name, whole
from ._arrays import Array, NumPy
from ._columns import Columns
from ._devices import Device
from ._files import own_names
from ._inputs import matrix_input
from ._job import Job, start
from ._outputs import grouped
from ._table import Table, cells_file_of


@dataclasses.dataclass(frozen=True, eq=False)
class Cells:
    """The measures of every row of the input, and the rows that were kept, as NumPy arrays.

    mito_share: the share of a row's counts in genes whose symbol starts with MT- in any case.
    status: "kept", or the first reason to drop the row: "empty_droplet", "few_counts",
        "many_counts", "few_genes", "many_genes" or "high_mito".
    kept: the positions of the kept rows in the input, in ascending order.
    empty_below: a row with fewer counts is an empty droplet. It is 0 if none was found.
    """

    counts: npt.NDArray[np.float64]
    genes: npt.NDArray[np.int32]
    mito_share: npt.NDArray[np.float64]
    status: npt.NDArray[np.object_]
    kept: npt.NDArray[np.int32]
    empty_below: float


@dataclasses.dataclass(frozen=True)
class Selection:
    """The keywords of `select_cells`."""

    empty_droplets: str = "auto"
    min_counts: int | None = None
    max_counts: int | None = None
    min_genes: int | None = None
    max_genes: int | None = None
    max_mito_share: float | None = None

    def _limits(self) -> tuple[_core.Droplets, int, int, int, int, float]:
        if self.max_mito_share == 0:
            raise ValueError("max_mito_share is 0; give a share above 0, or None for no limit")
        return (
            choose("empty_droplets", self.empty_droplets, _core.Droplets),
            0 if self.min_counts is None else whole("min_counts", self.min_counts),
            0 if self.max_counts is None else whole("max_counts", self.max_counts, 1),
            0 if self.min_genes is None else whole("min_genes", self.min_genes),
            0 if self.max_genes is None else whole("max_genes", self.max_genes, 1),
            0 if self.max_mito_share is None else float(self.max_mito_share),
        )

    def suited_to(
        self, job: Job, given: Array, prepare: str | None
    ) -> tuple["Selection", _core.Preparation | None]:
        """Completes the selection and the preparation from what a file shows its values to be."""
        chosen = None if prepare is None else choose("prepare", prepare, _core.Preparation)
        if (table := cells_file_of(given)) is None:
            return self, chosen
        chosen, droplets = _core.suit_table(job.context, table, chosen, *self._limits())
        return dataclasses.replace(self, empty_droplets=droplets.name), chosen

    def apply(self, job: Job, given: Array, matrix: _core.Matrix) -> _core.Cells:
        # A data frame's names are costly to copy, so they are read only on request.
        is_named = isinstance(given, Table) or self != Selection()
        columns = Columns.of("rows", given) if is_named else None
        return _core.select_cells(
            job.context,
            matrix,
            own_names(job, given)[0] if is_named else None,
            columns.table(job.context) if columns else None,
            *self._limits(),
        )


def fetch_cells(job: Job, cells: _core.Cells) -> Cells:
    def fetch(view: _core.View) -> Array:
        array = np.empty(view.rows, view.type)
        _core.copy(job.context, view, NumPy().lend(array))
        return array

    return Cells(
        counts=fetch(cells.counts),
        genes=fetch(cells.genes),
        mito_share=fetch(cells.mito_shares),
        status=np.array(_core.cell_statuses, object)[fetch(cells.statuses)],
        kept=fetch(cells.kept),
        empty_below=cells.empty_below,
    )


def select_cells(
    rows: Array,
    *,
    drop_empty: bool = True,
    min_counts: int | None = None,
    max_counts: int | None = None,
    min_genes: int | None = None,
    max_genes: int | None = None,
    max_mito_share: float | None = None,
    output: FilePath | None = None,
    device: Device | str = "auto",
) -> Cells:
    """Measures counts of cells by genes, and finds the cells that are within the limits.

    drop_empty: drops the empty droplets of a raw matrix. A filtered matrix has none.
    max_mito_share: up to 1. It needs a table or a data frame that has the genes' symbols.
    output: a .tsv or .csv in which to write each row's measures and status.
    """
    droplets = "drop" if drop_empty else "keep"
    selection = Selection(droplets, min_counts, max_counts, min_genes, max_genes, max_mito_share)
    refuse_genes_by_cells(rows)
    rows = matrix_input("rows", rows)
    with start(device, rows) as job:
        cells = selection.apply(job, rows, job.matrix("rows", rows))
        if output is not None:
            with grouped(job.context):
                _core.write_cells(job.context, file_name(output), cells, own_names(job, rows)[0])
        return fetch_cells(job, cells)


def refuse_genes_by_cells(rows: Array) -> None:
    if isinstance(rows, Table) and rows._is_bare_10x:
        raise ValueError(
            "rows is the bare matrix of a count folder, which may be genes by cells; read it "
            "with format='10x' for the cells, or with format='mtx' to take it as it is"
        )
