"""Principal components as a transformer."""

from typing import Self

from sklearn.utils.validation import check_is_fitted

from .._arrays import Array
from .._devices import Device
from .._pca import pca
from ._base import Estimator, Transformer


class PCA(Transformer, Estimator):
    """`libgraph.pca` under scikit-learn's names. Scores are float32.

    n_components: a whole number; by default, as many as there are.

    A fit has `components_`, `mean_`, `explained_variance_`, `explained_variance_ratio_`,
    `singular_values_`, `n_components_`, `n_samples_` and the `libgraph.PcaModel`, `model_`.
    """

    def __init__(
        self,
        n_components: int | None = None,
        *,
        whiten: bool = False,
        device: Device | str = "auto",
    ) -> None:
        self.n_components = n_components
        self.whiten = whiten
        self.device = device

    def fit(self, X: Array, y: object = None) -> Self:
        X = self._rows(X, fitting=True, least=2)
        count = min(X.shape) if self.n_components is None else self.n_components
        self.model_ = model = pca(X, count, whiten=self.whiten, device=self.device)
        self.components_ = model.components
        self.mean_ = model.mean
        self.explained_variance_ = model.explained_variance
        self.explained_variance_ratio_ = model.explained_variance_ratio
        self.singular_values_ = (model.explained_variance * (model.rows - 1)) ** 0.5
        self.n_components_ = self._n_features_out = count
        self.n_samples_ = model.rows
        return self

    def transform(self, X: Array) -> Array:
        check_is_fitted(self)
        return self.model_.transform(self._rows(X, fitting=False), device=self.device)
