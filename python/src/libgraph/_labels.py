"""Numbers a caller's labels, which may be numbers or strings, and may be missing."""

import dataclasses
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import numpy.typing as npt

from . import _core
from ._arrays import Array, NumPy, family_of, to_numpy
from ._frame_columns import factorize
from ._job import check_dimensions, lend
from ._table import Labels

# A vector, a mapping, a list of sets, or a result that has `labels`.
AnyLabels: TypeAlias = Array


def is_label(value: object) -> bool:
    if isinstance(value, str):
        return True
    if not isinstance(value, int | float | np.number | np.bool_):
        raise TypeError(f"labels holds {value!r}; give numbers or strings")
    return bool(value >= 0)


def vector_of(labels: AnyLabels) -> Array:
    return vars(labels)["labels"] if dataclasses.is_dataclass(labels) else labels


def holds_text(labels: AnyLabels) -> bool:
    """Anything else is passed to the library as it is."""
    vector = vector_of(labels)
    family = family_of(vector)
    if isinstance(labels, Labels) or not isinstance(family, NumPy) or family.is_sparse(vector):
        return isinstance(labels, Labels)
    return np.asarray(vector).dtype.kind in "OUT"


def number_texts(vector: Array) -> tuple[npt.NDArray[Any], npt.NDArray[np.int32]]:
    codes, found = factorize(vector)
    known = np.fromiter(map(is_label, found), bool, len(found))
    distinct, positions = np.unique(np.array(found, object)[known], return_inverse=True)
    places = np.full(len(found) + 1, -1, np.int32)
    places[:-1][known] = positions
    return distinct, places[codes]


def number_labels(labels: AnyLabels) -> tuple[npt.NDArray[Any], npt.NDArray[np.int32]]:
    """The distinct labels in ascending order, and each vertex's position among them or -1."""
    if isinstance(labels, Labels):
        # The classes are already in order, which is numeric if they all are integers.
        classes = np.array(labels.classes, object)
        known = (classes != "")[labels.labels]
        used, positions = np.unique(labels.labels[known], return_inverse=True)
        distinct = classes[used]
    else:
        if isinstance(labels, str):
            raise TypeError(f"labels is a string; give the column itself, such as obs[{labels!r}]")
        vector = vector_of(labels)
        given = to_numpy(vector)
        check_dimensions("labels", given, 1)
        if given.dtype.kind in "OUT":
            return number_texts(vector)
        if given.dtype.kind not in "biuf":
            raise TypeError(f"labels holds {given.dtype}; give numbers or strings")
        known = given >= 0
        distinct, positions = np.unique(given[known], return_inverse=True)
    numbers = np.full(len(known), -1, np.int32)
    numbers[known] = positions
    return distinct, numbers


class Classes(NamedTuple):
    """Labels as the library takes them, and if they were strings, the one for each number."""

    numbers: Array
    names: npt.NDArray[Any] | None

    def name(self, numbers: Array) -> Array:
        return numbers if self.names is None else self.names[to_numpy(numbers)]


def integer_labels(title: str, labels: AnyLabels) -> Classes:
    """For the calls that need a label for every row. Strings are numbered in ascending order."""
    if not holds_text(labels):
        return Classes(vector_of(labels), None)
    names, numbers = number_labels(labels)
    if (numbers < 0).any():
        raise ValueError(f"{title} has no value for row {numbers.argmin()}; give each a label")
    return Classes(numbers, names)


def lend_numbers(name: str, vector: Array, remedy: str) -> _core.View:
    if holds_text(vector):
        raise TypeError(f"the column {name!r} holds text; give numbers, or use {remedy} for it")
    return lend(name, vector)


def label_names(distinct: npt.NDArray[Any]) -> list[str]:
    """A missing value makes floats of a column of integers, so 2.0 is spelled "2"."""
    return [it if isinstance(it, str) else str(it).removesuffix(".0") for it in distinct]
