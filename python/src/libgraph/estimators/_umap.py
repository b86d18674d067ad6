"""The layout as a transformer."""

from dataclasses import KW_ONLY, dataclass
from typing import Self

from sklearn.utils.validation import check_is_fitted

from .._arguments import whole
from .._arrays import Array
from .._devices import Device
from .._layout import layout, place
from .._neighbors import knn, neighbor_graph
from .._pca import pca
from ._base import Estimator, RandomState, Transformer, device_of, metric_of, seed_of


@dataclass(eq=False, repr=False)
class UMAP(Transformer, Estimator):
    """`libgraph.layout` of the rows' umap graph, under umap-learn's names and with scanpy's
    defaults. Positions are float32.

    n_neighbors: counts the row itself, as in umap-learn.
    n_components: 2 or 3, or 1 for the first principal axis of a layout in the plane.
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
        metric, p = metric_of(self.metric, self.p)
        self._check_places(metric)
        seed, device = seed_of(self.random_state), device_of(self.device, self.n_jobs)
        count = min(whole("n_neighbors", self.n_neighbors, 2), X.shape[0])
        self.graph_ = neighbor_graph(
            X,
            count - 1,
            kind="umap",
            metric=metric,
            p=p,
            recall=self.recall,
            seed=seed,
            device=device,
        )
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

    def fit_transform(self, X: Array, y: object = None) -> Array:
        return self.fit(X).embedding_

    def transform(self, X: Array) -> Array:
        check_is_fitted(self)
        queries = self._rows(X, fitting=False)
        metric, p = metric_of(self.metric, self.p)
        device = device_of(self.device, self.n_jobs)
        nearest = knn(self._fitted_rows, self._count, queries, metric=metric, p=p, device=device)
        return self._project(place(self._positions, nearest.indices, nearest.distances))

    def _project(self, positions: Array) -> Array:
        return (
            positions if self._axis is None else self._axis.transform(positions, device=self.device)
        )
