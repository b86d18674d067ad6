"""The layout as a transformer."""

from dataclasses import KW_ONLY, dataclass
from typing import Self

import numpy as np
import scipy.sparse
from sklearn.utils.validation import check_is_fitted

from .._arguments import whole
from .._arrays import Array, family_of, to_numpy
from .._devices import Device
from .._layout import layout, place
from .._neighbors import knn, neighbor_graph
from .._pca import pca
from ._base import Estimator, RandomState, Transformer, device_of, metric_of, seed_of
from ._precomputed import Distances, is_precomputed


@dataclass(eq=False, repr=False)
class UMAP(Transformer, Estimator):
    """`libgraph.layout` of the rows' umap graph, under umap-learn's names and with scanpy's
    defaults. Positions are float32.

    n_neighbors: counts the row itself, as in umap-learn.
    n_components: 2 or 3, or 1 for the first principal axis of a layout in the plane.
    metric: as for `NearestNeighbors`, so "precomputed" if X holds distances.
    recall: the least share of the true neighbours to find; 1 is exact.

    A fit has `embedding_` and `graph_`. `transform` gives `libgraph.place` of new rows.
    """

    n_neighbors: int = 15
    n_components: int = 2
    _: KW_ONLY
    metric: str = "minkowski"
    p: float = 2.0
    recall: float = 1.0
    min_dist: float = 0.5
    spread: float = 1.0
    n_epochs: int | None = None
    random_state: RandomState = 0
    n_jobs: int | None = None
    device: Device | str = "auto"

    def fit(self, X: Array, y: object = None) -> Self:
        X = self._rows(X, fitting=True, least=2)
        seed, device = seed_of(self.random_state), device_of(self.device, self.n_jobs)
        count = min(whole("n_neighbors", self.n_neighbors, 2), X.shape[0])
        self.graph_ = self._graph(X, count - 1, seed, device)
        self._positions = layout(
            self.graph_,
            2 if self.n_components == 1 else self.n_components,
            min_dist=self.min_dist,
            spread=self.spread,
            epochs=self.n_epochs,
            seed=seed,
            device=device,
        )
        self._axis = pca(self._positions, 1, device=device) if self.n_components == 1 else None
        self.embedding_ = self._project(self._positions)
        self._fitted_rows, self._count, self._n_features_out = X, count, self.n_components
        return self

    def _graph(self, X: Array, k: int, seed: int, device: Device | str) -> Array:
        if is_precomputed(self.metric):
            return Distances(X, device).graph(k)
        metric, p = metric_of(self.metric, self.p)
        self._check_places(metric)
        return neighbor_graph(
            X, k, metric=metric, p=p, recall=self.recall, seed=seed, device=device
        )

    def fit_transform(self, X: Array, y: object = None) -> Array:
        return self.fit(X).embedding_

    def transform(self, X: Array) -> Array:
        check_is_fitted(self)
        queries = self._rows(X, fitting=False)
        rows, device = self._fitted_rows, device_of(self.device, self.n_jobs)
        if is_precomputed(self.metric):
            nearest = Distances(rows, device).search(self._count, queries)
        else:
            metric, p = metric_of(self.metric, self.p)
            nearest = knn(rows, self._count, queries, metric=metric, p=p, device=device)
        return self._project(place(self._positions, nearest.indices, nearest.distances))

    def inverse_transform(self, X: Array) -> Array:
        """For each position, the mean of the fitted rows that lie nearest to it in the layout,
        weighted by the inverse squares of their distances there. It is dense, and float64."""
        check_is_fitted(self)
        if is_precomputed(self.metric):
            raise ValueError("the fit had only distances, so there are no rows to go back to")
        device, rows = device_of(self.device, self.n_jobs), self._fitted_rows
        nearest = knn(self.embedding_, self._count, X, device=device)
        indices, distances = to_numpy(nearest.indices), to_numpy(nearest.distances).astype(float)
        least = distances[:, :1]
        weights = np.divide(least, distances, np.ones_like(distances), where=distances > least) ** 2
        weights /= weights.sum(axis=1, keepdims=True)
        offsets = np.arange(len(indices) + 1) * self._count
        shape = len(indices), rows.shape[0]
        mixture = scipy.sparse.csr_array((weights.ravel(), indices.ravel(), offsets), shape)
        family = family_of(rows)
        if family.is_sparse(rows):
            arrays = [to_numpy(it) for it in family.csr_arrays(rows)]
            means = (mixture @ scipy.sparse.csr_array(tuple(arrays[::-1]), rows.shape)).toarray()
        else:
            means = mixture @ to_numpy(rows)
        return family_of(X).from_numpy(means)

    def _project(self, positions: Array) -> Array:
        return (
            positions if self._axis is None else self._axis.transform(positions, device=self.device)
        )
