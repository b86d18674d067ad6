"""Nearest neighbours, the graphs that they make, and their votes."""

import contextlib
import dataclasses
import functools
from collections.abc import Callable, Mapping
from typing import Any

from . import _core
from ._arguments import choose, real, settle_metric, whole
from ._arrays import Array
from ._columns import Columns, follow_columns, line_up, order_weights, pick_if_places
from ._devices import Device, as_device
from ._inputs import matrix_input
from ._job import Job, lend, start
from ._labels import Classes, integer_labels
from ._similarity import Lists, PairNames, fetch_lists, lists_by_name, named_pair
from ._table import Table
from ._vertex_order import has_text_index, in_vertex_order


@dataclasses.dataclass(frozen=True, eq=False)
class Neighbors:
    """A row for each query: its k nearest rows as int32, best first, and their float32 distances.

    recall: as the search measured it on a sample of the queries; 1 if it was exact.
    """

    indices: Array
    distances: Array
    recall: float
    _names: PairNames = dataclasses.field(default=(None, None), repr=False)

    def by_name(self) -> dict[Any, dict[Any, float]]:
        """For each query's name, its neighbours' names and distances, nearest first."""
        count, k = self.indices.shape
        flat = self.indices.reshape(-1), self.distances.reshape(-1)
        return lists_by_name(self._names, range(0, count * k + 1, k), *flat)


@dataclasses.dataclass(frozen=True, eq=False)
class Classification:
    """Each query's label, and all the distinct labels in ascending order. Numbers are int64.

    probabilities: if asked for, each class's share of each query's vote.
    """

    labels: Array
    classes: Array
    probabilities: Array | None


def knn_options(
    job: Job,
    metric: str | None,
    p: float | None,
    feature_weights: Array | None,
    include_self: bool,
    recall: float,
    seed: int,
) -> _core.KnnOptions:
    return _core.KnnOptions(
        job.context,
        *settle_metric(metric, p, "euclidean"),
        None if feature_weights is None else lend("feature_weights", feature_weights),
        bool(include_self),
        real("recall", recall),
        whole("seed", seed, bits=64),
    )


def line_up_search(
    rows: Array, queries: Array | None, feature_weights: Array | None, metric: str | None
) -> tuple[Array, Array | None, Array | None]:
    rows, queries = matrix_input("rows", rows, metric), matrix_input("queries", queries, metric)
    pair = line_up("rows", rows, "queries", queries, metric)
    return pair.first, pair.second, order_weights(pair.columns, feature_weights)


def fetch_neighbors(
    job: Job, lists: _core.Lists, k: int, names: PairNames = (None, None)
) -> Neighbors:
    indices, distances = (
        job.fetch_vector(view).reshape(lists.rows, k) for view in (lists.indices, lists.values)
    )
    return Neighbors(indices, distances, lists.recall, names)


def radius_limits(radius: float, k: int | None) -> tuple[float, int]:
    return real("radius", radius), 0 if k is None else whole("k", k, 1)


def count_wanted(k: int | None) -> int:
    if k is None:
        raise TypeError("k is None; give a whole number, or a radius")
    return whole("k", k, 1)


def check_graph_kind(job: Job, kind: str, metric: str | None, p: float | None) -> _core.Kind:
    chosen = choose("kind", kind, _core.Kind)
    _core.check_kind(job.context, chosen, settle_metric(metric, p, "euclidean")[0])
    return chosen


def row_classes(labels: Array, rows: Array) -> Classes:
    """A mapping goes by name, and so does a Series that names the rows by strings. Any other
    Series goes by position, as in scikit-learn."""
    is_named = isinstance(labels, Mapping) or has_text_index(labels)
    return integer_labels("labels", in_vertex_order(labels, rows) if is_named else labels)


def lend_labels(labels: Array, rows: int) -> _core.View:
    """Checks the length now, because the library would check it only after the search."""
    view = lend("labels", labels)
    if view.rows != rows:
        raise ValueError(f"there are {view.rows} labels for {rows} rows; give one for each")
    return view


def count_votes(
    job: Job,
    lists: _core.Lists,
    labels: _core.View,
    classes: Classes,
    vote: _core.Vote,
    probabilities: bool,
) -> Classification:
    votes = _core.classify(job.context, lists, labels, vote)
    shares = None
    if probabilities:
        shares, target = job.new((lists.rows, votes.classes.rows), "float32")
        _core.copy_probabilities(job.context, votes, target)
    chosen, distinct = (classes.name(job.fetch_vector(it)) for it in (votes.labels, votes.classes))
    return Classification(chosen, distinct, shares)


def knn(
    rows: Array,
    k: int,
    queries: Array | None = None,
    *,
    metric: str | None = None,
    p: float | None = None,
    feature_weights: Array | None = None,
    include_self: bool = False,
    recall: float = 1.0,
    seed: int = 0,
    device: Device | str = "auto",
) -> Neighbors:
    """The k rows that are nearest to each query, with ties going to the earlier row.

    queries: by default the rows themselves, each left out of its own list.
    metric: one of `METRICS`, as a distance. The default is "euclidean", or "minkowski" if its
        power `p` is given. "haversine" takes latitudes and longitudes in degrees, by name if the
        columns have names, and gives metres.
    feature_weights: SciPy's `w`, a weight for each column: in order, or by name as a mapping or a
        pandas Series.
    include_self: without queries, makes each row the first of its own k.
    recall: below 1, the share of the true neighbours that an approximate search must find.
    seed: the seed of that approximate search.
    """
    k = whole("k", k, 1)
    rows, queries, names = named_pair("rows", rows, "queries", queries, metric)
    rows, queries, feature_weights = line_up_search(rows, queries, feature_weights, metric)
    with start(device, queries, rows, feature_weights) as job:
        options = knn_options(job, metric, p, feature_weights, include_self, recall, seed)
        row_matrix, query_matrix = job.matrix("rows", rows), job.optional_matrix("queries", queries)
        lists = _core.knn(job.context, row_matrix, query_matrix, k, options)
        return fetch_neighbors(job, lists, k, names[::-1])


def radius_neighbors(
    rows: Array,
    radius: float,
    queries: Array | None = None,
    *,
    k: int | None = None,
    metric: str | None = None,
    p: float | None = None,
    feature_weights: Array | None = None,
    include_self: bool = False,
    device: Device | str = "auto",
) -> Lists:
    """The rows at a distance of at most `radius` from each query, nearest first.

    k: keeps only the nearest k of them.
    The other arguments are those of `knn`.
    """
    limits = radius_limits(radius, k)
    rows, queries, names = named_pair("rows", rows, "queries", queries, metric)
    rows, queries, feature_weights = line_up_search(rows, queries, feature_weights, metric)
    with start(device, queries, rows, feature_weights) as job:
        options = knn_options(job, metric, p, feature_weights, include_self, 1.0, 0)
        given = job.matrix("rows", rows), job.optional_matrix("queries", queries)
        lists = _core.radius_search(job.context, *given, *limits, options)
        return fetch_lists(job, lists, names[::-1])


def neighbor_graph(
    rows: Array,
    k: int | None = None,
    queries: Array | None = None,
    *,
    radius: float | None = None,
    kind: str = "umap",
    metric: str | None = None,
    p: float | None = None,
    feature_weights: Array | None = None,
    include_self: bool = False,
    recall: float = 1.0,
    seed: int = 0,
    device: Device | str = "auto",
) -> Array:
    """What `knn` finds, or with a `radius` what `radius_neighbors` does, as a CSR.

    kind: "umap", "snn" or "mutual", which are undirected and take no queries, or "connectivity",
        "similarity" or "distance". Distances are not strengths, so `louvain` refuses the last.
    """
    rows, queries, feature_weights = line_up_search(rows, queries, feature_weights, metric)
    with start(device, queries, rows, feature_weights) as job:
        chosen = check_graph_kind(job, kind, metric, p)
        options = knn_options(job, metric, p, feature_weights, include_self, recall, seed)
        given = job.matrix("rows", rows), job.optional_matrix("queries", queries)
        if radius is None:
            lists = _core.knn(job.context, *given, count_wanted(k), options)
        else:
            lists = _core.radius_search(job.context, *given, *radius_limits(radius, k), options)
        return job.fetch_csr(_core.graph_of_lists(job.context, lists, chosen))


def classify(
    rows: Array,
    labels: Array,
    k: int,
    queries: Array | None = None,
    *,
    vote: str = "uniform",
    probabilities: bool = False,
    metric: str | None = None,
    p: float | None = None,
    feature_weights: Array | None = None,
    recall: float = 1.0,
    seed: int = 0,
    device: Device | str = "auto",
) -> Classification:
    """Lets the rows that `knn` finds vote with their labels. A tie goes to the smallest label.

    labels: an integer or a string for each row. Strings give NumPy arrays of strings.
    queries: by default the rows themselves, each classified by the others.
    vote: "uniform", or "distance" for weights of 1 / distance.
    """
    k, rule = whole("k", k, 1), choose("vote", vote, _core.Vote)
    rows = matrix_input("rows", rows, metric)
    classes = row_classes(labels, rows)
    labels = classes.numbers
    rows, queries, feature_weights = line_up_search(rows, queries, feature_weights, metric)
    with start(device, queries, rows, labels, feature_weights) as job:
        options = knn_options(job, metric, p, feature_weights, False, recall, seed)
        row_matrix, query_matrix = job.matrix("rows", rows), job.optional_matrix("queries", queries)
        voters = lend_labels(labels, row_matrix.rows)
        lists = _core.knn(job.context, row_matrix, query_matrix, k, options)
        return count_votes(job, lists, voters, classes, rule, probabilities)


class Index:
    """Rows that are prepared once for many searches, which any threads may make at once.

    The keywords are those of `knn`. The index borrows `rows`, which must not change while it lives.
    A pickle holds the rows, and prepares them again. With a `recall` below 1 it keeps its IVF lists
    and their calibration, so that even one query is approximate, where `knn` would be exact.
    """

    def __init__(
        self,
        rows: Array,
        *,
        metric: str | None = None,
        p: float | None = None,
        feature_weights: Array | None = None,
        include_self: bool = False,
        recall: float = 1.0,
        seed: int = 0,
        device: Device | str = "auto",
    ) -> None:
        self.rows = rows
        self._metric = metric, p
        self._given = matrix_input("rows", rows, metric)
        rows = pick_if_places("rows", self._given, metric)
        self._columns = Columns.of("rows", rows)
        self._remake = functools.partial(
            Index,
            metric=metric,
            p=p,
            feature_weights=feature_weights,
            include_self=include_self,
            recall=recall,
            seed=seed,
            device=device,
        )
        feature_weights = order_weights(self._columns, feature_weights)
        with start(device, rows, feature_weights) as job:
            options = knn_options(job, metric, p, feature_weights, include_self, recall, seed)
            self._matrix = job.matrix("rows", rows)
            self._count = self._matrix.rows
            self._index = _core.make_index(job.context, self._matrix, options)
            self._device = dataclasses.replace(as_device(device), name=job.context.device)

    def __reduce__(self) -> tuple[Callable[[Array], "Index"], tuple[Array]]:
        return self._remake, (self.rows,)

    @property
    def device(self) -> str:
        """Where the searches run: "cpu" or "cuda:N"."""
        return self._device.name

    def search(self, k: int, queries: Array | None = None) -> Neighbors:
        """Gives what `knn` would, or lists of the same recall."""
        _, queries, names = named_pair("rows", self._given, "queries", queries, self._metric[0])
        with self._start(queries) as job:
            return fetch_neighbors(job, self._search(job, k, queries), k, names[::-1])

    def radius_neighbors(
        self, radius: float, queries: Array | None = None, *, k: int | None = None
    ) -> Lists:
        """Gives what `radius_neighbors` would."""
        _, queries, names = named_pair("rows", self._given, "queries", queries, self._metric[0])
        with self._start(queries) as job:
            lists = self._search(job, k, queries, real("radius", radius))
            return fetch_lists(job, lists, names[::-1])

    def graph(
        self,
        k: int | None = None,
        queries: Array | None = None,
        *,
        radius: float | None = None,
        kind: str = "umap",
    ) -> Array:
        """Gives what `neighbor_graph` would."""
        with self._start(queries) as job:
            chosen = check_graph_kind(job, kind, *self._metric)
            lists = self._search(job, k, queries, radius)
            return job.fetch_csr(_core.graph_of_lists(job.context, lists, chosen))

    def classify(
        self,
        labels: Array,
        k: int,
        queries: Array | None = None,
        *,
        vote: str = "uniform",
        probabilities: bool = False,
    ) -> Classification:
        """Gives what `classify` would."""
        rule, classes = choose("vote", vote, _core.Vote), row_classes(labels, self._given)
        voters = lend_labels(classes.numbers, self._count)
        with self._start(queries) as job:
            lists = self._search(job, k, queries)
            return count_votes(job, lists, voters, classes, rule, probabilities)

    def _start(self, queries: Array | None) -> contextlib.AbstractContextManager[Job]:
        return start(self._device, queries, self.rows)

    def _search(
        self, job: Job, k: int | None, queries: Array | None, radius: float | None = None
    ) -> _core.Lists:
        queries = matrix_input("queries", queries, self._metric[0])
        queries = pick_if_places("queries", queries, self._metric[0])
        lined_up = follow_columns(self._columns, "queries", queries)
        if (
            isinstance(queries, Table)
            and lined_up is not queries
            and lined_up.shape[1] > self._matrix.cols
        ):
            raise ValueError(
                "queries has columns that the index lacks; use knn, which adds them to the rows"
            )
        query_matrix = job.optional_matrix("queries", lined_up)
        if radius is None:
            return _core.search(job.context, self._index, query_matrix, count_wanted(k))
        limits = radius_limits(radius, k)
        return _core.index_radius_search(job.context, self._index, query_matrix, *limits)
