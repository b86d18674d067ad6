"""Searches among distances that the caller has computed."""

import math

from .. import _core
from .._arguments import whole
from .._arrays import Array
from .._devices import Device, as_device
from .._job import Job
from .._neighbors import Index, count_wanted


def is_precomputed(metric: object) -> bool:
    return isinstance(metric, str) and metric.lower() == "precomputed"


class Distances(Index):
    """An `Index` of a square matrix of distances, whose queries are their distances to its rows.
    Of a sparse matrix, only the stored entries are neighbours."""

    def __init__(self, rows: Array, device: Device | str) -> None:
        if rows.shape[0] != rows.shape[1]:
            raise ValueError(
                f"X has the shape {tuple(rows.shape)}; precomputed distances must be square"
            )
        self.rows = self._given = rows
        self._metric, self._count, self._device = (None, None), rows.shape[0], as_device(device)

    def __reduce__(self) -> tuple[type["Distances"], tuple[Array, Device]]:  # type: ignore[override]
        return Distances, (self.rows, self._device)

    def _search(
        self, job: Job, k: int | None, queries: Array | None, radius: float | None = None
    ) -> _core.Lists:
        matrix = job.matrix("X", self.rows if queries is None else queries)
        most = count_wanted(k) if radius is None else 0 if k is None else whole("k", k, 1)
        reach = math.inf if radius is None else radius
        return _core.lists_from_distances(job.context, matrix, most, reach, queries is None)
