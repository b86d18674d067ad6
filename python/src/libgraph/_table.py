"""The results of reading a file: a matrix with its names, and labels."""

import dataclasses
import functools
from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
import numpy.typing as npt

from . import _core
from ._arrays import Array
from ._file_entries import FileEntries
from ._keys import Keys


@dataclasses.dataclass(frozen=True)
class Origin:
    """What a table remembers of the object that it was converted from.

    directed: the direction that the object or the caller declared, if either did.
    length_fault: why shortest paths cannot use the table's values, or "".
    left_out: the attributes of the edges that the table does not keep.
    are_cells: whether the rows are those of an AnnData.
    """

    keys: Keys | None = None
    directed: bool | None = None
    length_fault: str = ""
    left_out: tuple[Hashable, ...] = ()
    are_cells: bool = False

    def losses(self) -> str:
        """The warning for a writer of the graph, or ""."""
        names = ", ".join(map(repr, self.left_out))
        return names and (
            "an edge keeps only the one value that weights chooses in libgraph.as_graph, so the "
            f"file lacks {names}"
        )

    def select(self, rows: npt.NDArray[Any]) -> "Origin":
        return self if self.keys is None else dataclasses.replace(self, keys=self.keys.select(rows))


@dataclasses.dataclass(frozen=True, eq=False)
class Table:
    """What a file holds, or what `as_graph` or `as_matrix` made. Any function takes it in place of
    its matrix, and then uses its names.

    The table of a graph also keeps the edges as its file lists them, with their direction and their
    exact values. PageRank, paths and the other analytics use those.

    matrix: a float32 CSR, or if the file is dense an array of its own type.
    format: that of the file, or "" if there was none.
    labels: each row's class as an index into `classes`, or None if the file has no labels.
    holds_distances: whether the file says that its values are distances.
    """

    matrix: Array
    format: str
    labels: npt.NDArray[np.int32] | None
    classes: list[str] = dataclasses.field(repr=False)
    holds_distances: bool = dataclasses.field(repr=False)
    _is_graph: bool = dataclasses.field(repr=False)
    _row_names: _core.Table = dataclasses.field(repr=False)
    _column_names: _core.Table = dataclasses.field(repr=False)
    _columns: _core.Table = dataclasses.field(repr=False)
    # True if this is the matrix.mtx of a 10x folder, read by itself and with no `format` given.
    _is_bare_10x: bool = dataclasses.field(default=False, repr=False)
    _entries: FileEntries | None = dataclasses.field(default=None, repr=False)
    # What was read from 10x data or an .h5ad, which `pipeline` consults and can write again.
    _cells_file: _core.Table | None = dataclasses.field(default=None, repr=False)
    _origin: Origin = dataclasses.field(default=Origin(), repr=False)

    @property
    def own_ids(self) -> Sequence[Hashable] | None:
        """Each row's name in the object that was converted, or None. `ids` has them as text."""
        return None if self._origin.keys is None else self._origin.keys.names

    @functools.cached_property
    def ids(self) -> list[str]:
        """Each row's id, spelled as in the file."""
        return self._row_names.ids

    @functools.cached_property
    def names(self) -> list[str]:
        """What to call each row: its name among the `attributes` if it has one, or else its id."""
        return self._row_names.names

    @functools.cached_property
    def attributes(self) -> dict[str, list[str | int | float | None]]:
        """The columns from the file or `with_attributes`, with a value or None for each row."""
        return _core.attributes_of(self._row_names)

    @functools.cached_property
    def column_ids(self) -> list[str]:
        """Each column's id: a feature's name, a vertex's id, or a number."""
        return self._column_names.ids


@dataclasses.dataclass(frozen=True, eq=False)
class Labels:
    """Each row's class as an index into `classes`, which are in ascending order."""

    labels: npt.NDArray[np.int32]
    classes: list[str]


def matrix_of(given: Array) -> Array:
    return given.matrix if isinstance(given, Table) else given


def origin_of(given: Array) -> Origin:
    return given._origin if isinstance(given, Table) else Origin()


def cells_file_of(given: Array) -> _core.Table | None:
    return given._cells_file if isinstance(given, Table) else None


def keys_of(given: Array) -> Keys | None:
    return given if isinstance(given, Keys) else origin_of(given).keys
