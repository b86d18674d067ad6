"""Compares the rows of `a` with those of `b`, or without `b` with each other."""

import dataclasses
import itertools
import math
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np
import numpy.typing as npt

from . import _core
from ._arguments import real, settle_metric, whole
from ._arrays import Array, CsrArrays, family_of, to_numpy
from ._columns import line_up, pick_if_places
from ._devices import Device
from ._frame_columns import as_list
from ._inputs import graph_input, matrix_input, names_of_rows, with_matrix
from ._job import Job, check_dimensions, lend, start
from ._labels import holds_text
from ._table import Table, keys_of
from ._vertex_order import in_vertex_order

# The names of the rows that own the lists, and of those that are listed. None stands for numbers.
PairNames: TypeAlias = tuple[Array | None, Array | None]


def named_pair(
    first_title: str, first: Array, second_title: str, second: Array | None, metric: str | None
) -> tuple[Array, Array | None, PairNames]:
    """Two inputs as the library takes them, and the names of each one's rows."""
    first = matrix_input(first_title, first, metric)
    second = matrix_input(second_title, second, metric)
    return first, second, (names_of_rows(first), names_of_rows(first if second is None else second))


def lists_by_name(
    names: PairNames, offsets: Sequence[int], indices: Array, values: Array
) -> dict[Any, dict[Any, float]]:
    owners, listed = (None if it is None else as_list(it) for it in names)
    if any(it is not None and len(set(it)) < len(it) for it in (owners, listed)):
        raise ValueError("two rows have the same name; give each its own, or use the indices")
    rows, numbers = to_numpy(indices).tolist(), to_numpy(values).tolist()
    others = rows if listed is None else [listed[row] for row in rows]
    lists = [
        dict(zip(others[start:end], numbers[start:end], strict=True))
        for start, end in itertools.pairwise(offsets)
    ]
    return dict(enumerate(lists) if owners is None else zip(owners, lists, strict=True))


@dataclasses.dataclass(frozen=True, eq=False)
class Lists:
    """Each row's pairs, best first. Row i has those from `offsets[i]` to `offsets[i + 1]`.

    hold_similarities: whether `values` are similarities, and not distances.
    shared: with `min_shared` or `shrink`, the number of columns that each pair shares.
    """

    offsets: Array
    indices: Array
    values: Array
    shape: tuple[int, int]
    hold_similarities: bool
    _names: PairNames = dataclasses.field(default=(None, None), repr=False)
    shared: Array | None = None

    def by_name(self) -> dict[Any, dict[Any, float]]:
        """For each row's name, the names and the values of its pairs, best first."""
        return lists_by_name(
            self._names, to_numpy(self.offsets).tolist(), self.indices, self.values
        )

    def to_csr(self, *, device: Device | str = "auto") -> Array:
        """The same pairs as a sparse matrix, in the order of their columns. Zeros stay stored."""
        arrays = CsrArrays(self.offsets, self.indices, self.values)
        with start(device, self.values) as job:
            return job.fetch_csr(
                job.wrap_csr("lists", arrays, self.shape, not self.hold_similarities)
            )


def fetch_lists(job: Job, lists: _core.Lists, names: PairNames = (None, None)) -> Lists:
    shape = lists.rows, lists.cols
    return Lists(*job.fetch_csr_arrays(lists), shape, lists.hold_similarities, names)


def similarity_options(
    job: Job, metric: str | None, distance: bool, p: float | None, rows: range | None = None
) -> _core.SimilarityOptions:
    name, power = settle_metric(metric, p, "cosine")
    options = _core.SimilarityOptions(job.context, name, bool(distance), power)
    if rows is not None:
        if not isinstance(rows, range) or rows.step != 1:
            raise TypeError(f"rows is {rows!r}; give range(first, end)")
        options.first_row = whole("the first of rows", rows.start)
        options.row_count = len(rows)
    return options


def list_options(
    options: _core.SimilarityOptions, top: int | None, threshold: float | None, upper: bool
) -> _core.SimilarityOptions:
    options.top = 0 if top is None else whole("top", top, 1)
    options.upper = int(bool(upper))
    if threshold is not None:
        options.threshold = real("threshold", threshold)
        if math.isnan(options.threshold):
            raise ValueError("threshold is NaN; give a number, or None")
    return options


def support_options(
    options: _core.SimilarityOptions, min_shared: int | None, shrink: float | None
) -> _core.SimilarityOptions:
    if shrink is not None:
        options.shrink = real("shrink", shrink)
        options.min_shared = 1
    if min_shared is not None:
        options.min_shared = whole("min_shared", min_shared, 1)
    return options


def matrices(
    job: Job, a: Array, b: Array | None, metric: str | None
) -> tuple[_core.Matrix, _core.Matrix | None]:
    pair = line_up("a", matrix_input("a", a, metric), "b", matrix_input("b", b, metric), metric)
    return job.matrix("a", pair.first), job.optional_matrix("b", pair.second)


def lend_output(out: Array) -> _core.View:
    """An output cannot be converted as an input can, because the values would go to the copy."""
    family = family_of(out)
    is_float = str(getattr(out, "dtype", "")).removeprefix("torch.") in ("float32", "float64")
    if not is_float or not hasattr(out, "__dlpack__") or family.is_sparse(out):
        raise TypeError("out must be a dense array of float32 or float64")
    if isinstance(out, np.ndarray) and not out.flags.writeable:
        raise ValueError("out is read-only; give an array that can be written")
    check_dimensions("out", out, 2)
    return family.lend(out)


def similarity(
    a: Array,
    b: Array | None = None,
    *,
    metric: str | None = None,
    distance: bool = False,
    p: float | None = None,
    rows: range | None = None,
    out: Array | None = None,
    device: Device | str = "auto",
) -> Array:
    """Every pair's value, as a dense float32 matrix.

    metric: one of `METRICS`. Values are similarities for the first seven, and else distances. The
        default is "cosine", or "minkowski" if `p` is given.
    distance: gives a similarity's distance, which is 1 minus it, or for "dot" minus it.
    p: the power of "minkowski"; 2 by default.
    rows: a range of the rows of `a`, which become the result's rows from 0.
    out: a float32 or float64 matrix to fill and return. It must not overlap `a` or `b`.
    """
    with start(device, a, b, out) as job:
        options = similarity_options(job, metric, distance, p, rows)
        left, right = matrices(job, a, b, metric)
        if out is None:
            height = left.rows if rows is None else min(len(rows), left.rows)
            out, target = job.new((height, (right or left).rows), "float32")
        else:
            target = lend_output(out)
        _core.similarity_dense(job.context, left, right, options, target)
    return out


def similarity_tiles(
    a: Array,
    b: Array | None = None,
    *,
    receive: Callable[[int, npt.NDArray[np.float32]], object],
    metric: str | None = None,
    distance: bool = False,
    p: float | None = None,
    rows: range | None = None,
    device: Device | str = "auto",
) -> None:
    """Streams what `similarity` would give to the host, in tiles that fit the memory limit.

    receive: is called in order with a tile's first row, and its whole rows as a NumPy array, which
        it may keep. An exception from it ends the call.
    """
    with start(device, a, b) as job:
        options = similarity_options(job, metric, distance, p, rows)
        left, right = matrices(job, a, b, metric)
        _core.similarity_tiles(job.context, left, right, options, receive)


def similarity_lists(
    a: Array,
    b: Array | None = None,
    *,
    top: int | None = None,
    threshold: float | None = None,
    upper: bool = False,
    min_shared: int | None = None,
    shrink: float | None = None,
    metric: str | None = None,
    distance: bool = False,
    p: float | None = None,
    rows: range | None = None,
    device: Device | str = "auto",
) -> Lists:
    """Each row's best pairs, using memory in proportion to them. No row is paired with itself.

    top: the most pairs for a row. A similarity then lists only rows that share a column.
    threshold: the worst value to list. Give this, `top` or both.
    upper: lists each pair of `a` with itself once, under its smaller row.
    min_shared: lists only pairs that share this many columns, such as users who rated both.
    shrink: multiplies each value by shared / (shared + shrink). This and `min_shared` need a
        similarity, apply before `top` and `threshold`, and give the result its `shared`.
    The other keywords are those of `similarity`.
    """
    a, b, names = named_pair("a", a, "b", b, metric)
    with start(device, a, b) as job:
        options = similarity_options(job, metric, distance, p, rows)
        options = list_options(options, top, threshold, upper)
        options = support_options(options, min_shared, shrink)
        left, right = matrices(job, a, b, metric)
        lists = _core.similarity_lists(job.context, left, right, options)
        if rows is not None and names[0] is not None:
            names = names[0][rows.start : rows.stop], names[1]
        shared = job.fetch_vector(lists.shared) if options.min_shared else None
        return dataclasses.replace(fetch_lists(job, lists, names), shared=shared)


def pair_rows(
    a: Array, b: Array | None, a_rows: Array, b_rows: Array, metric: str | None
) -> tuple[Array, Array | None, Array, Array]:
    """The two inputs, and the pairs' ends as rows. Numbers are rows unless they can be names."""

    def find(title: str, given: Array, listed: Array) -> Array:
        keys = keys_of(given)
        if keys is None or (set(map(type, keys.names)) == {str} and not holds_text(listed)):
            return listed
        return keys.find(title, as_list(listed))

    a, b = matrix_input("a", a, metric), matrix_input("b", b, metric)
    return a, b, find("a_rows", a, a_rows), find("b_rows", a if b is None else b, b_rows)


def similarity_pairs(
    a: Array,
    b: Array | None = None,
    *,
    a_rows: Array,
    b_rows: Array,
    metric: str | None = None,
    distance: bool = False,
    p: float | None = None,
    device: Device | str = "auto",
) -> Array:
    """A vector with the value of each pair (a_rows[i], b_rows[i]). See `similarity`.

    a_rows, b_rows: row numbers, or the rows' own names if their input was converted.
    """
    a, b, a_rows, b_rows = pair_rows(a, b, a_rows, b_rows, metric)
    with start(device, a, b, a_rows, b_rows) as job:
        options = similarity_options(job, metric, distance, p)
        left, right = matrices(job, a, b, metric)
        firsts, seconds = lend("a_rows", a_rows), lend("b_rows", b_rows)
        values, target = job.new((firsts.rows,), "float32")
        _core.similarity_pairs(job.context, left, right, options, firsts, seconds, target)
    return values


def vertex_features(graph: Array, features: Array | None, metric: str | None) -> Array | None:
    """A row for each vertex, in order."""
    keys = keys_of(graph)
    features = matrix_input("features", features, metric)
    if keys is not None and (own := keys_of(features)) is not None and own.names != keys.names:
        features = features.matrix[own.find("features", keys.names)]
    elif keys is not None:
        features = in_vertex_order(features, keys)
    named = [it.ids for it in (graph, features) if isinstance(it, Table) and it._row_names.has_ids]
    if len(named) == 2 and named[0] != named[1]:
        raise ValueError(
            "the ids of features are not those of graph; give a row for each vertex, in order"
        )
    return pick_if_places("features", features, metric)


def similarity_edges(
    graph: Array,
    features: Array | None = None,
    *,
    metric: str | None = None,
    distance: bool = False,
    p: float | None = None,
    device: Device | str = "auto",
) -> Array:
    """A CSR copy of `graph` in which each entry has the value of its two ends' rows.

    The rows are those of `features`, or else of the graph itself, where "jaccard" compares
    neighbourhoods. The keywords are those of `similarity`. Where the vertices have names of their
    own, the result is a `Table`, which `to_edges` lists.
    """
    graph = graph_input(graph)
    features = vertex_features(graph, features, metric)
    with start(device, graph, features) as job:
        options = similarity_options(job, metric, distance, p)
        csr, rows = job.csr("graph", graph), job.optional_matrix("features", features)
        found = _core.similarity_edges(job.context, csr, rows, options)
        return with_matrix(graph, job.fetch_csr(found))
