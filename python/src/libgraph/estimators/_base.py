"""What every estimator does with its input."""

import numbers

import numpy as np
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import Tags, check_random_state
from sklearn.utils.validation import validate_data

from .._arrays import Array, NumPy, family_of

RandomState = int | np.random.RandomState | None


class Estimator(BaseEstimator):
    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def _rows(self, X: Array, *, fitting: bool, least: int = 1) -> Array:
        """scikit-learn would bring CuPy's and PyTorch's arrays to NumPy, so it only counts their
        columns. The library checks the rest."""
        if isinstance(family_of(X), NumPy):
            return validate_data(
                self, X, reset=fitting, accept_sparse="csr", ensure_min_samples=least
            )
        return validate_data(self, X, reset=fitting, skip_check_array=True)


class Transformer(ClassNamePrefixFeaturesOutMixin, TransformerMixin):
    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = ["float32"]
        return tags


def seed_of(random_state: RandomState) -> int:
    """An integer is the seed itself, so that an estimator gives what its function does."""
    if isinstance(random_state, numbers.Integral):
        return int(random_state)
    return int(check_random_state(random_state).randint(2**31))
