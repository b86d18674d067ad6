"""The one form that every graph object and table of edges takes on its way to the library."""

import dataclasses
from collections.abc import Sequence
from typing import Any

import numpy as np
import numpy.typing as npt

from . import _core
from ._arguments import join_names
from ._arrays import Array, family_of, to_numpy
from ._core import Direction
from ._files import fetch_file
from ._job import Job, lend, start_on_host
from ._keys import Keys
from ._table import Labels, Origin, Table


def encode_names(title: str, names: Sequence[str] | None) -> bytes | None:
    return None if names is None else join_names(title, names)


@dataclasses.dataclass(frozen=True, eq=False)
class EdgeList:
    """Edges between the rows 0 to `size` - 1, or entries of a matrix that has `columns` of its own.

    symmetric: each edge stands for both of its directions.
    counts_repeats: an edge's weight is the number of times that it is listed.
    """

    title: str
    size: int
    origin: Origin
    sources: npt.NDArray[Any]
    targets: npt.NDArray[Any]
    values: npt.NDArray[Any] | None
    direction: Direction
    symmetric: bool = False
    distances: bool = False
    counts_repeats: bool = False
    columns: Keys | None = None
    labels: Labels | None = None

    def core(self, job: Job, *, named: bool) -> _core.Table:
        keys, labels = self.origin.keys, self.labels
        return _core.create_table(
            job.context,
            self.title.encode(),
            self.size,
            self.size if self.columns is None else len(self.columns),
            lend("sources", self.sources),
            lend("targets", self.targets),
            None if self.values is None else lend("weights", self.values),
            encode_names(self.title, keys.texts if named and keys is not None else None),
            encode_names(self.title, None if self.columns is None else self.columns.texts),
            self.direction,
            self.symmetric,
            self.distances,
            bool(self.origin.length_fault),
            self.counts_repeats,
            None if labels is None else lend("labels", labels.labels),
            encode_names("labels", None if labels is None else labels.classes),
        )

    def table(self, *, undirected: bool = True) -> Table:
        """As `read_graph` would give it, or else as `read_matrix` would."""
        with start_on_host() as job:
            core = self.core(job, named=True)
            table = fetch_file(job, core, core.merge_rule if undirected else None)
        return dataclasses.replace(table, format="", _origin=self.origin)

    def absolute(self) -> "EdgeList":
        return dataclasses.replace(self, values=None if self.values is None else abs(self.values))

    def check_signs(self) -> None:
        if self.values is not None and len(self.values) > 0 and self.values.min() < 0:
            edge, keys = self.values.argmin(), self.origin.keys
            ends = np.array([self.sources[edge], self.targets[edge]])
            source, target = ends.tolist() if keys is None else keys.take(ends)
            raise ValueError(
                f"{self.title}: the edge from {source!r} to {target!r} has the negative weight "
                f"{self.values[edge]}; choose with weights='none' or weights='abs', in "
                "libgraph.as_graph"
            )


def matrix_edges(title: str, matrix: Array, keys: Keys | None, *, distances: bool) -> EdgeList:
    if matrix.shape[0] != matrix.shape[1]:
        raise ValueError(f"{title} has the shape {tuple(matrix.shape)}; give a square matrix")
    sources, targets, values = map(to_numpy, family_of(matrix).entries(matrix))
    arrays = sources, targets, values
    return EdgeList(
        title, matrix.shape[0], Origin(keys), *arrays, Direction.as_listed, distances=distances
    )


def names_table(job: Job, size: int, keys: Keys | None, labels: Labels | None) -> _core.Table:
    """A table that has only the ids and the labels of some rows."""
    none = np.empty(0, np.int32)
    rows = EdgeList("rows", size, Origin(keys), none, none, None, Direction.auto, labels=labels)
    return _core.row_names(job.context, rows.core(job, named=True))
