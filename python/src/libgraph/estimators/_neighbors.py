"""Nearest neighbours as a search, a transformer and a classifier."""

from dataclasses import KW_ONLY, dataclass, replace
from typing import Any, Self

import numpy as np
import sklearn
from sklearn.base import ClassifierMixin
from sklearn.metrics import accuracy_score
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_consistent_length, check_is_fitted, column_or_1d

from .._arguments import whole
from .._arrays import Array, CsrArrays, NumPy, PyTorch, family_of, to_numpy
from .._columns import order_weights
from .._devices import Device
from .._distance_mark import mark_distances
from .._neighbors import Classification, Index, Neighbors, knn
from .._similarity import Lists
from ._base import Estimator, RandomState, Transformer, device_of, metric_of, seed_of
from ._precomputed import Distances, is_precomputed

ALGORITHMS = ("auto", "ball_tree", "kd_tree", "brute")


def check_mode(mode: str) -> None:
    if mode not in ("distance", "connectivity"):
        raise ValueError(f"mode is {mode!r}; give 'distance' or 'connectivity'")


def as_graph(found: Neighbors, cols: int, mode: str) -> Array:
    family = family_of(found.indices)
    rows, k = found.indices.shape
    index_type = np.int32 if rows * k < 2**31 else np.int64
    offsets = family.from_numpy(np.arange(0, rows * k + 1, k, dtype=index_type))
    indices, values = found.indices.reshape(-1), found.distances.reshape(-1)
    return lists_as_graph(Lists(offsets, indices, values, (rows, cols), False), mode)


def lists_as_graph(lists: Lists, mode: str) -> Array:
    """Keeps each row's entries nearest first, as scanpy and scikit-learn expect."""
    family = family_of(lists.indices)
    if mode == "connectivity":
        lists.values[:] = 1
    if isinstance(family, PyTorch):
        # PyTorch's sparse tensors must have their columns in order.
        place = "cpu" if family.gpu is None else "auto"
        return replace(lists, hold_similarities=mode == "connectivity").to_csr(device=place)
    if isinstance(family, NumPy):
        family = NumPy(spmatrix=sklearn.get_config().get("sparse_interface") != "sparray")
    graph = family.csr(CsrArrays(lists.offsets, lists.indices, lists.values), lists.shape)
    return mark_distances(graph) if mode == "distance" else graph


def split_rows(offsets: Array, values: Array) -> Array:
    """A NumPy array of objects, which are views of each row's values."""
    ends = to_numpy(offsets).tolist()
    rows = np.empty(len(ends) - 1, object)
    for row in range(len(rows)):
        rows[row] = values[ends[row] : ends[row + 1]]
    return rows


@dataclass(eq=False, repr=False)
class Search(Estimator):
    n_neighbors: int = 5
    _: KW_ONLY
    algorithm: str = "auto"
    leaf_size: int = 30
    metric: str = "minkowski"
    p: float | None = 2
    metric_params: dict[str, Any] | None = None
    n_jobs: int | None = None
    feature_weights: Array | None = None
    recall: float = 1.0
    random_state: RandomState = 0
    device: Device | str = "auto"

    def kneighbors(
        self, X: Array | None = None, n_neighbors: int | None = None, return_distance: bool = True
    ) -> Array:
        """Distances and indices. Without X, finds each fitted row's neighbours among the others."""
        found = self._search(X, n_neighbors)
        return (found.distances, found.indices) if return_distance else found.indices

    def kneighbors_graph(
        self, X: Array | None = None, n_neighbors: int | None = None, mode: str = "connectivity"
    ) -> Array:
        """The same as a CSR of ones, or with the mode "distance" of distances."""
        check_mode(mode)
        return as_graph(self._search(X, n_neighbors), self.n_samples_fit_, mode)

    def _fit(self, X: Array) -> None:
        whole("n_neighbors", self.n_neighbors, 1)
        whole("leaf_size", self.leaf_size, 1)
        if self.algorithm not in ALGORITHMS:
            raise ValueError(
                f"algorithm is {self.algorithm!r}; give one of {', '.join(ALGORITHMS)}"
            )
        X = self._rows(X, fitting=True)
        self._seed = seed_of(self.random_state)
        self.index_: Index
        if is_precomputed(self.metric):
            if self.metric_params or self.feature_weights is not None:
                raise ValueError("the distances are precomputed; give no weights or metric_params")
            self.effective_metric_ = "precomputed"
            self.index_ = Distances(X, device_of(self.device, self.n_jobs))
        else:
            self.index_ = Index(X, **self._keywords())
        self.n_samples_fit_: int = X.shape[0]

    def _keywords(self) -> dict[str, Any]:
        """The parameters, as `Index` and `knn` take them."""
        given = self.metric_params or {}
        if unknown := sorted(given.keys() - {"p", "w"}):
            raise ValueError(f"metric_params has {unknown[0]!r}; give only 'p' and 'w'")
        if given.get("w") is not None and self.feature_weights is not None:
            raise ValueError("metric_params has 'w', which is feature_weights; give one of them")
        weights = given.get("w") if self.feature_weights is None else self.feature_weights
        metric, p = metric_of(self.metric, given.get("p", self.p))
        self._check_places(metric)
        self.effective_metric_ = metric.removesuffix("_radians")
        return {
            "metric": metric,
            "p": p,
            "feature_weights": order_weights(self._columns, weights),
            "recall": self.recall,
            "seed": self._seed,
            "device": device_of(self.device, self.n_jobs),
        }

    def _queries(self, X: Array | None) -> Array | None:
        check_is_fitted(self)
        return None if X is None else self._rows(X, fitting=False)

    def _search(self, X: Array | None, n_neighbors: int | None) -> Neighbors:
        queries = self._queries(X)
        return self.index_.search(self.n_neighbors if n_neighbors is None else n_neighbors, queries)


@dataclass(eq=False, repr=False, kw_only=True)
class NearestNeighbors(Search):
    """`libgraph.Index` under scikit-learn's names. The parameters are scikit-learn's, and
    those of `libgraph.knn`.

    algorithm, leaf_size: never change scikit-learn's result, and here the library picks the method.
    metric: "haversine" takes and gives radians, as in scikit-learn. With "precomputed", X has each
        row's distances to the fitted rows, of which a sparse X need only store the nearest.
    metric_params: may have "p", and "w" for `feature_weights`.
    n_jobs: the CPU's threads, where -1 is all; by default those of `device`.

    A fit borrows X, and has `index_`, `effective_metric_` and `n_samples_fit_`.
    """

    radius: float | None = 1.0

    def fit(self, X: Array, y: object = None) -> Self:
        self._fit(X)
        return self

    def radius_neighbors(
        self,
        X: Array | None = None,
        radius: float | None = None,
        return_distance: bool = True,
        sort_results: bool = False,
    ) -> Array:
        """Distances and indices of the rows within the radius or on its boundary, as two arrays
        that hold an array for each query. They are nearest first, whatever `sort_results` is."""
        found = self._search_radius(X, radius)
        indices = split_rows(found.offsets, found.indices)
        return (split_rows(found.offsets, found.values), indices) if return_distance else indices

    def radius_neighbors_graph(
        self,
        X: Array | None = None,
        radius: float | None = None,
        mode: str = "connectivity",
        sort_results: bool = False,
    ) -> Array:
        """The same as a CSR of ones, or with the mode "distance" of distances."""
        check_mode(mode)
        return lists_as_graph(self._search_radius(X, radius), mode)

    def _search_radius(self, X: Array | None, radius: float | None) -> Lists:
        queries = self._queries(X)
        radius = self.radius if radius is None else radius
        if radius is None:
            raise TypeError("radius is None; give a number")
        return self.index_.radius_neighbors(radius, queries)


@dataclass(eq=False, repr=False, kw_only=True)
class KNeighborsTransformer(Transformer, Search):
    """Turns rows into a CSR of their neighbours, as for `scanpy.pp.neighbors(transformer=...)`.

    mode: "distance", where a row has `n_neighbors` + 1 entries, as in scikit-learn, because a
        fitted row is its own nearest; or "connectivity".
    The other parameters are those of `NearestNeighbors`.
    """

    mode: str = "distance"

    def fit(self, X: Array, y: object = None) -> Self:
        check_mode(self.mode)
        self._fit(X)
        self._n_features_out = self.n_samples_fit_
        return self

    def transform(self, X: Array) -> Array:
        return self.kneighbors_graph(X, self._entries(), self.mode)

    def fit_transform(self, X: Array, y: object = None) -> Array:
        """Unlike `transform`, puts each row ahead of its own duplicates."""
        self.fit(X)
        if is_precomputed(self.metric):
            return self.transform(self.index_.rows)
        found = knn(self.index_.rows, self._entries(), include_self=True, **self._keywords())
        return as_graph(found, self.n_samples_fit_, self.mode)

    def _entries(self) -> int:
        return self.n_neighbors + (self.mode == "distance")


@dataclass(eq=False, repr=False, kw_only=True)
class KNeighborsClassifier(ClassifierMixin, Search):
    """`libgraph.classify` for labels of any kind. A tie goes to the first of `classes_`.

    weights: "uniform", or "distance" for votes of 1 / distance.
    The other parameters are those of `NearestNeighbors`.
    """

    weights: str | None = "uniform"

    def fit(self, X: Array, y: Array) -> Self:
        if y is None:
            raise ValueError("the classifier requires y to be passed, but the target y is None")
        if self.weights not in (None, "uniform", "distance"):
            raise ValueError(f"weights is {self.weights!r}; give 'uniform' or 'distance'")
        self._fit(X)
        y = column_or_1d(to_numpy(y), warn=True)
        check_consistent_length(range(self.n_samples_fit_), y)
        check_classification_targets(y)
        self.classes_, self._codes = np.unique(y, return_inverse=True)
        return self

    def predict(self, X: Array | None) -> Array:
        """With None, classifies each fitted row by the rest. Labels that are not numbers come as a
        NumPy array, whatever X is."""
        codes = self._vote(X, probabilities=False).labels
        labels = self.classes_[to_numpy(codes)]
        return family_of(codes).from_numpy(labels) if labels.dtype.kind in "biuf" else labels

    def predict_proba(self, X: Array | None) -> Array:
        return self._vote(X, probabilities=True).probabilities

    def score(self, X: Array | None, y: Array, sample_weight: Array | None = None) -> float:
        weights = None if sample_weight is None else to_numpy(sample_weight)
        return float(accuracy_score(to_numpy(y), to_numpy(self.predict(X)), sample_weight=weights))

    def _vote(self, X: Array | None, *, probabilities: bool) -> Classification:
        queries = self._queries(X)
        return self.index_.classify(
            self._codes,
            self.n_neighbors,
            queries,
            vote=self.weights or "uniform",
            probabilities=probabilities,
        )
