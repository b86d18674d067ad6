"""Numbers a caller's labels, which may be numbers or strings, and may be missing."""

from typing import Any, TypeAlias

import numpy as np
import numpy.typing as npt

from ._arrays import Array, family_of, to_numpy
from ._communities import Partition
from ._job import check_dimensions
from ._table import Labels

AnyLabels: TypeAlias = Array | Labels | Partition


def is_label(value: object) -> bool:
    if isinstance(value, str):
        return value != ""
    if value is None or type(value).__name__ == "NAType":  # pandas is not imported here
        return False
    if not isinstance(value, int | float | np.number | np.bool_):
        raise TypeError(f"labels holds {value!r}; give numbers or strings")
    return bool(value >= 0)


def label_vector(labels: AnyLabels) -> npt.NDArray[Any]:
    if isinstance(labels, Labels):
        return np.array(labels.classes, dtype=object)[labels.labels]
    vector = labels.labels if isinstance(labels, Partition) else labels
    given = np.asarray(vector if family_of(vector).gpu is None else to_numpy(vector))
    if given.dtype.kind in "UT":
        # NumPy would turn a NaN among strings into the string "nan".
        given = np.asarray(vector, dtype=object)
    check_dimensions("labels", given, 1)
    if given.dtype.kind not in "Obiuf":
        raise TypeError(f"labels holds {given.dtype}; give numbers or strings")
    return given


def number_labels(labels: AnyLabels) -> tuple[npt.NDArray[Any], npt.NDArray[np.int32]]:
    """The distinct labels in ascending order, and each vertex's position among them or -1."""
    given = label_vector(labels)
    known = np.fromiter(map(is_label, given), bool) if given.dtype == object else given >= 0
    if isinstance(labels, Labels):
        # The classes are already in order, which is numeric if they all are integers.
        used, positions = np.unique(labels.labels[known], return_inverse=True)
        distinct = np.array(labels.classes, dtype=object)[used]
    else:
        distinct, positions = np.unique(given[known], return_inverse=True)
    numbers = np.full(len(given), -1, np.int32)
    numbers[known] = positions
    return distinct, numbers


def label_names(distinct: npt.NDArray[Any]) -> list[str]:
    """A missing value makes floats of a column of integers, so 2.0 is spelled "2"."""
    return [it if isinstance(it, str) else str(it).removesuffix(".0") for it in distinct]
