"""Principal components as a transformer."""

import numbers
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any, Self

import numpy as np
from sklearn.utils import check_array
from sklearn.utils.validation import check_is_fitted

from .._arrays import Array, family_of, to_numpy
from .._devices import Device
from .._pca import PcaModel, pca
from ._base import Estimator, RandomState, Transformer

SOLVERS = ("auto", "full", "covariance_eigh", "arpack", "randomized")


def keep_variance(model: PcaModel, share: float) -> PcaModel:
    """The fewest leading components that explain more than this share of the variance."""
    totals = np.cumsum(to_numpy(model.explained_variance_ratio))
    count = int(np.searchsorted(totals, share, side="right")) + 1
    return replace(
        model,
        components=model.components[:count],
        explained_variance=model.explained_variance[:count],
        explained_variance_ratio=model.explained_variance_ratio[:count],
    )


@dataclass(eq=False, repr=False)
class PCA(Transformer, Estimator):
    """`libgraph.pca` under scikit-learn's names. Scores are float32.

    n_components: a whole number, or between 0 and 1 the share of the variance to keep; by default,
        as many as there are.
    copy, svd_solver, tol, iterated_power, n_oversamples, power_iteration_normalizer, random_state:
        choose how scikit-learn approaches the same axes. Here X is never changed, and the library
        picks the solver, whose result is always the same and within its own tolerance.

    A fit has `components_`, `mean_`, `explained_variance_`, `explained_variance_ratio_`,
    `singular_values_`, `n_components_`, `n_samples_` and the `libgraph.PcaModel`, `model_`.
    """

    n_components: float | None = None
    _: KW_ONLY
    copy: bool = True
    whiten: bool = False
    svd_solver: str = "auto"
    tol: float = 0.0
    iterated_power: int | str = "auto"
    n_oversamples: int = 10
    power_iteration_normalizer: str = "auto"
    random_state: RandomState = None
    device: Device | str = "auto"

    def fit(self, X: Array, y: object = None) -> Self:
        if self.svd_solver not in SOLVERS:
            raise ValueError(f"svd_solver is {self.svd_solver!r}; give one of {', '.join(SOLVERS)}")
        self.model_ = model = self._fit_model(self._rows(X, fitting=True, least=2))
        self.components_ = model.components
        self.mean_ = model.mean
        self.explained_variance_ = model.explained_variance
        self.explained_variance_ratio_ = model.explained_variance_ratio
        self.singular_values_ = (model.explained_variance * (model.rows - 1)) ** 0.5
        self.n_components_ = self._n_features_out = len(model.components)
        self.n_samples_ = model.rows
        return self

    def _fit_model(self, X: Array) -> PcaModel:
        wanted: Any = self.n_components
        is_share = isinstance(wanted, numbers.Real) and 0 < float(wanted) < 1
        count = min(X.shape) if wanted is None or is_share else wanted
        model = pca(X, count, whiten=self.whiten, device=self.device)
        if self._columns is not None:
            model = replace(model, column_names=self._columns.names)
        return keep_variance(model, float(wanted)) if is_share else model

    def transform(self, X: Array) -> Array:
        check_is_fitted(self)
        return self.model_.transform(self._rows(X, fitting=False), device=self.device)

    def inverse_transform(self, X: Array) -> Array:
        """The rows that have these scores and lie in the span of the components, in float64."""
        check_is_fitted(self)
        family, model = family_of(X), self.model_
        scores = check_array(to_numpy(family.dense(X)), dtype=np.float64)
        if scores.shape[1] != self.n_components_:
            raise ValueError(
                f"X has {scores.shape[1]} columns; give one for each of the "
                f"{self.n_components_} components"
            )
        if model.whiten:
            scores = scores * to_numpy(model.explained_variance) ** 0.5
        return family.from_numpy(scores @ to_numpy(model.components) + to_numpy(model.mean))
