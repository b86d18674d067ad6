"""What every estimator does with its input."""

import contextlib
import dataclasses
import numbers

import joblib
import numpy as np
import scipy.sparse
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import Tags, check_array, check_random_state
from sklearn.utils.validation import check_non_negative, validate_data

from .._arguments import settle_metric
from .._arrays import Array, NumPy, family_of, scipy_to_csr
from .._columns import Columns, adjacency_values, compares_places, find_places, follow_columns
from .._devices import Device, as_device
from .._frames import frame_values, is_frame, row_names
from .._inputs import matrix_input
from .._table import Table, matrix_of
from ._precomputed import is_precomputed

RandomState = int | np.random.RandomState | None

# scikit-learn's other names for our metrics.
ALIASES = {
    "cityblock": "manhattan",
    "l1": "manhattan",
    "l2": "euclidean",
    "infinity": "chebyshev",
    "p": "minkowski",
    "haversine": "haversine_radians",
}


class Estimator(BaseEstimator):
    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        if is_precomputed(getattr(self, "metric", None)):
            tags.input_tags.pairwise = tags.input_tags.positive_only = True
        return tags

    def _rows(self, X: Array, *, fitting: bool, least: int = 1) -> Array:
        """Validates X. scikit-learn would convert a CuPy or PyTorch array to NumPy, so for those it
        only counts the columns, and the library checks the rest."""
        if is_precomputed(getattr(self, "metric", None)):
            return self._distances(X, fitting, least)
        X = X if is_frame(X) else matrix_input("X", X)
        if fitting:
            self._columns = Columns.of("the fit", X)
            if isinstance(X, Table) and self._columns is not None:
                # Names alone can be pickled.
                names = self._columns.names
                self._columns = None if names is None else Columns("the fit", names)
        if isinstance(X, Table):
            X = matrix_of(X if fitting else follow_columns(self._columns, "X", X))
        if is_frame(X):
            return check_array(self._frame(X, fitting), ensure_min_samples=least, estimator=self)
        return self._array(X, fitting, least)

    def _array(self, X: Array, fitting: bool, least: int) -> Array:
        if isinstance(family_of(X), NumPy):
            X = scipy_to_csr(X) if scipy.sparse.issparse(X) else X
            return validate_data(
                self, X, reset=fitting, accept_sparse="csr", ensure_min_samples=least
            )
        return validate_data(self, X, reset=fitting, skip_check_array=True)

    def _distances(self, X: Array, fitting: bool, least: int) -> Array:
        """The columns are the fitted rows, in their order."""
        self._columns = None
        X = adjacency_values(X, row_names(X)) if is_frame(X) and fitting else matrix_of(X)
        X = self._array(frame_values(X) if is_frame(X) else X, fitting, least)
        if isinstance(family_of(X), NumPy):
            check_non_negative(X, "a matrix of precomputed distances")
        return X

    def _frame(self, X: Array, fitting: bool) -> Array:
        """After the fit, columns are matched by name, whereas scikit-learn requires one order."""
        if self._columns is not None and not fitting:
            return follow_columns(self._columns, "X", X)
        return frame_values(validate_data(self, X, reset=fitting, skip_check_array=True))

    def _check_places(self, metric: str) -> None:
        """scikit-learn takes the first column as the latitude whatever it is called."""
        order = 0, 1
        if self._columns is not None and compares_places(metric):
            with contextlib.suppress(ValueError):
                order = find_places(self._columns)
        if order != (0, 1):
            raise ValueError(
                "haversine takes two columns of X; give the latitude first, then the longitude"
            )


class Transformer(ClassNamePrefixFeaturesOutMixin, TransformerMixin):
    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = ["float32"]
        return tags


def metric_of(metric: str, p: float | None) -> tuple[str, float]:
    """As in scikit-learn, only "minkowski" has a power."""
    name = ALIASES.get(metric.lower(), metric) if isinstance(metric, str) else metric
    if name == "minkowski":
        return settle_metric(None, p, "euclidean")
    return settle_metric(name, None, "euclidean")


def device_of(device: Device | str, n_jobs: int | None) -> Device | str:
    """`n_jobs` counts the CPU's threads as joblib does, so -1 is all of them."""
    if n_jobs is None:
        return device
    return dataclasses.replace(as_device(device), threads=joblib.effective_n_jobs(n_jobs))


def seed_of(random_state: RandomState) -> int:
    """An integer is the seed itself, so that an estimator gives what its function does."""
    if isinstance(random_state, numbers.Integral):
        return int(random_state)
    return int(check_random_state(random_state).randint(2**31))
