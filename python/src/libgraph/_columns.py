"""Aligns the columns of two inputs by name. The library decides where each column goes, and this
module moves the values, because they are in the caller's own kind of array."""

import dataclasses
from collections.abc import Mapping, Sequence
from typing import Self

import numpy as np
import numpy.typing as npt
import scipy.sparse

from . import _core
from ._arguments import join_names, warn_caller
from ._arrays import Array, NumPy, to_numpy
from ._devices import Device, borrow_context
from ._frames import column_names, frame_values, is_frame
from ._table import Table, matrix_of

Places = npt.NDArray[np.int32]


@dataclasses.dataclass(frozen=True)
class Columns:
    """The columns of a data frame, by their names, or those of a table that was read."""

    title: str
    source: Sequence[str] | _core.Table
    symbols: Sequence[str] | None = None

    @classmethod
    def of(cls, title: str, given: Array) -> Self | None:
        """None for a bare array, whose columns can only go by position."""
        if isinstance(given, Table):
            return cls(title, given._columns)
        return cls(title, column_names(given)) if is_frame(given) else None

    @property
    def names(self) -> list[str] | None:
        if isinstance(self.source, _core.Table):
            return self.source.column_ids if self.source.names_columns else None
        return list(self.source)

    def table(self, context: _core.Context) -> _core.Table:
        if isinstance(self.source, _core.Table):
            return self.source
        names = join_names(self.title, self.source)
        symbols = None if self.symbols is None else join_names(self.title, self.symbols)
        return _core.create_columns(context, self.title.encode(), names, symbols, len(self.source))


@dataclasses.dataclass(frozen=True)
class Match:
    """Each column's place among the `width` common ones, or -1 if it is left out."""

    places: Places
    width: int
    warning: str

    @property
    def sources(self) -> list[int]:
        """The columns that are kept, in their new order."""
        kept = np.flatnonzero(self.places >= 0)
        return [int(column) for column in kept[np.argsort(self.places[kept])]]


def match_columns(like: Columns, columns: Columns) -> Match:
    with borrow_context(Device("cpu")) as context:
        known, given = like.table(context), columns.table(context)
        places = np.empty(given.cols, np.int32)
        return Match(places, *_core.match_columns(context, known, given, NumPy().lend(places)))


def move_columns(given: Array, match: Match) -> Array:
    """The values of a data frame or a table, with each column in its place."""
    count = len(match.places)
    in_place = count == match.width and np.array_equal(match.places, np.arange(count))
    if is_frame(given):
        return frame_values(given, None if in_place else match.sources)
    matrix = matrix_of(given)
    if in_place:
        return matrix
    if not scipy.sparse.issparse(matrix):
        return matrix[:, match.sources]
    entries = matrix.tocoo()
    places = match.places[entries.col]
    kept = places >= 0
    return scipy.sparse.csr_array(
        (entries.data[kept], (entries.row[kept], places[kept])), (matrix.shape[0], match.width)
    )


def widen(matrix: Array, width: int) -> Array:
    """Appends empty columns. The library asks for that only if the table is sparse."""
    return scipy.sparse.csr_array(
        (matrix.data, matrix.indices, matrix.indptr), (matrix.shape[0], width)
    )


def order_weights(like: Columns | None, weights: Array | None) -> Array | None:
    """Puts weights that come with names, as a mapping or a pandas Series, in the columns' order."""
    is_mapping = isinstance(weights, Mapping)
    if is_mapping and (like is None or like.names is None):
        raise ValueError("feature_weights has names, and the columns have none; give a vector")
    if weights is None or like is None or not (is_mapping or hasattr(type(weights), "iloc")):
        return weights
    names = [str(name) for name in weights.keys()]  # noqa: SIM118 (a Series iterates over values)
    values = to_numpy([*weights.values()] if is_mapping else weights)
    match = match_columns(like, Columns("feature_weights", names))
    width = like.source.cols if isinstance(like.source, _core.Table) else len(like.source)
    return values[match.sources[:width]]


def follow_columns(like: Columns | None, title: str, given: Array) -> Array:
    """The values of `given`, aligned with columns that were fixed earlier, as by a fit."""
    columns = Columns.of(title, given)
    if like is None or columns is None:
        return given
    match = match_columns(like, columns)
    warn_caller(match.warning)
    return move_columns(given, match)


def compares_places(metric: str | None) -> bool:
    return isinstance(metric, str) and metric.lower() in ("haversine", "haversine_radians")


def find_places(columns: Columns) -> tuple[int, int]:
    with borrow_context(Device("cpu")) as context:
        return _core.find_places(context, columns.table(context))


def pick_if_places(title: str, given: Array, metric: str | None) -> Array:
    """For haversine, the latitudes and longitudes of a data frame or a table. Anything else stays
    as it is."""
    columns = Columns.of(title, given) if compares_places(metric) else None
    if columns is None:
        return given
    chosen = list(find_places(columns))
    return frame_values(given, chosen) if is_frame(given) else matrix_of(given)[:, chosen]


@dataclasses.dataclass(frozen=True)
class Pair:
    """Two inputs whose columns are aligned, and the common columns if either had names."""

    first: Array
    second: Array | None
    columns: Columns | None


def line_up(
    first_title: str,
    first: Array,
    second_title: str,
    second: Array | None,
    metric: str | None = None,
) -> Pair:
    first = pick_if_places(first_title, first, metric)
    second = pick_if_places(second_title, second, metric)
    like, columns = Columns.of(first_title, first), Columns.of(second_title, second)
    if like is None or columns is None:
        return Pair(first, second, like or columns)
    match = match_columns(like, columns)
    warn_caller(match.warning)
    second = move_columns(second, match)
    if isinstance(first, Table) and match.width > first.matrix.shape[1]:
        first = widen(first.matrix, match.width)
        known, given = like.names, columns.names
        if known is None or given is None:
            return Pair(first, second, None)
        added = np.flatnonzero(match.places >= len(known))
        like = Columns(first_title, known + [given[column] for column in added])
    return Pair(first, second, like)


def adjacency_values(frame: Array, index: Sequence[str] | None) -> Array:
    """A data frame as a graph. Where its rows and its columns have the same names, as a crosstab's
    do, the columns take the order of the rows."""
    names = column_names(frame)
    if index is None or sorted(index) != sorted(names):
        return frame
    return follow_columns(Columns("the index", index), "the graph", frame)
