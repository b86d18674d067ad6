"""Principal component analysis."""

import dataclasses
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

from . import _core
from ._arguments import FilePath, file_name, whole
from ._arrays import Array, to_numpy
from ._columns import Columns, follow_columns
from ._devices import Device
from ._inputs import matrix_input
from ._job import Job, start, start_pca
from ._outputs import grouped


@dataclasses.dataclass(frozen=True, eq=False)
class PcaModel:
    """A fit, in float64 arrays, which projects rows on any device.

    components: the axes, as orthonormal rows. The largest loading of each is positive.
    explained_variance: in descending order, with the divisor `rows` - 1.
    rows: the number of rows that were fitted.
    whiten: whether scores are divided by their standard deviation.
    column_names: those of the data frame or the table that was fitted, or None.
    """

    components: Array
    mean: Array
    explained_variance: Array
    explained_variance_ratio: Array
    total_variance: float
    rows: int
    whiten: bool
    column_names: list[str] | None = dataclasses.field(default=None, repr=False)
    _on_device: dict[str, _core.Pca] = dataclasses.field(
        default_factory=dict, init=False, repr=False
    )

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_on_device": {}}

    def transform(self, rows: Array, *, device: Device | str = "auto") -> Array:
        """The scores of rows that have the model's columns, as a dense float32 matrix."""
        rows = follow_columns(self._columns(), "rows", matrix_input("rows", rows))
        with start_pca(device, rows) as job:
            matrix = job.matrix("rows", rows)
            return job.fetch_matrix(_core.project(job.context, self._model(job), matrix))

    def write(self, path: FilePath) -> None:
        """Writes an .npz that `read_pca`, `graphtool pca --apply` and `numpy.load` read."""
        with start("cpu") as job:
            columns = self._columns()
            fitted = None if columns is None else columns.table(job.context)
            with grouped(job.context):
                _core.write_pca(job.context, file_name(path), self._model(job), fitted)

    def _columns(self) -> Columns | None:
        return None if self.column_names is None else Columns("the model", self.column_names)

    def _model(self, job: Job) -> _core.Pca:
        """The model on the job's device. The library can load one only from a file."""
        job.context.open()
        device = job.context.device
        if device not in self._on_device:
            arrays: dict[str, Any] = {
                name: to_numpy(value)
                for name, value in vars(self).items()
                if name not in ("column_names", "_on_device")
            }
            arrays["whiten"] = int(self.whiten)
            with tempfile.TemporaryDirectory() as folder:
                path = Path(folder, "model.npz")
                np.savez(path, **arrays)
                self._on_device[device] = _core.read_pca(job.context, file_name(path))
        return self._on_device[device]


def fetch_model(job: Job, fitted: _core.Pca, column_names: list[str] | None) -> PcaModel:
    model = PcaModel(
        components=job.fetch_dense(fitted.axes),
        mean=job.fetch_vector(fitted.means),
        explained_variance=job.fetch_vector(fitted.variances),
        explained_variance_ratio=job.fetch_vector(fitted.ratios),
        total_variance=fitted.total_variance,
        rows=fitted.rows,
        whiten=fitted.whitens,
        column_names=column_names,
    )
    model._on_device[job.context.device] = fitted
    return model


def names_of_columns(rows: Array) -> list[str] | None:
    columns = Columns.of("rows", rows)
    return None if columns is None else columns.names


def pca(
    rows: Array, components: int, *, whiten: bool = False, device: Device | str = "auto"
) -> PcaModel:
    """Finds the axes of the largest variance. Columns are centred, and sparse rows stay sparse."""
    count, rows = whole("components", components, 1), matrix_input("rows", rows)
    with start_pca(device, rows) as job:
        matrix = job.matrix("rows", rows)
        fitted = _core.fit_pca(job.context, matrix, count, bool(whiten))
        return fetch_model(job, fitted, names_of_columns(rows))


def read_pca(path: FilePath) -> PcaModel:
    """Reads what `PcaModel.write` or `graphtool pca --model` wrote, into NumPy arrays."""
    with start("cpu") as job:
        stored = _core.read_pca(job.context, file_name(path))
        return fetch_model(job, stored, stored.column_names if any(stored.column_names) else None)
