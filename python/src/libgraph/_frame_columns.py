"""Reads whole columns of pandas, Polars and PyArrow through each library's own vectorised calls."""

import itertools
from collections.abc import Iterable
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import numpy.typing as npt

from ._frames import Frame, column_at, column_names, numbers_of

Series: TypeAlias = Any


class NamedColumn(NamedTuple):
    name: str
    values: Series


class Factors(NamedTuple):
    """The distinct values that occur, and each row's position among them, or -1 if it has none."""

    codes: npt.NDArray[np.int64]
    distinct: list[Any]


def as_list(column: Iterable[Any]) -> list[Any]:
    """Python's own values keep an integer exact beside a missing one, which NumPy's would not."""
    for method in ("to_pylist", "tolist", "to_list"):
        if hasattr(column, method):
            return list(getattr(column, method)())
    return list(column)


def is_missing(value: object) -> bool:
    """NaN and NaT differ from themselves, and pandas' NA refuses to be compared."""
    return value is None or type(value).__name__ == "NAType" or bool(np.any(value != value))


def named_columns(frame: Frame) -> list[NamedColumn]:
    return [NamedColumn(name, column_at(frame, at)) for at, name in enumerate(column_names(frame))]


def library_factors(column: Series) -> Factors:
    if hasattr(type(column), "factorize"):
        codes, distinct = column.factorize()
    elif hasattr(type(column), "replace_strict"):
        column = column.cast(str) if str(column.dtype).startswith(("Cat", "Enum")) else column
        distinct = column.drop_nulls().unique()
        codes = np.full(len(column), -1)
        if len(distinct) > 0:
            codes = column.replace_strict(distinct, np.arange(len(distinct)), default=-1)
    elif hasattr(type(column), "dictionary_encode"):
        encoded = column.dictionary_encode()
        if hasattr(encoded, "chunks"):
            encoded = encoded.unify_dictionaries().combine_chunks()
        codes, distinct = encoded.indices.cast("int64").fill_null(-1), encoded.dictionary
    else:
        values = as_list(column)
        distinct = dict(zip(dict.fromkeys(values), itertools.count()))
        codes = np.fromiter(map(distinct.__getitem__, values), np.int64, len(values))
    return Factors(np.asarray(codes, np.int64), as_list(distinct))


def factorize(column: Series) -> Factors:
    """None, NaN and the empty string are missing, and a category that no row has is left out."""
    codes, distinct = library_factors(column)
    kept = np.bincount(codes + 1, minlength=len(distinct) + 1)[1:] > 0
    if not set(map(type, distinct)) <= {int, str}:
        kept &= ~np.fromiter(map(is_missing, distinct), bool, len(distinct))
        distinct = [it if keeps else None for it, keeps in zip(distinct, kept, strict=True)]
    if "" in distinct:
        kept[distinct.index("")] = False
    if kept.all():
        return Factors(codes, distinct)
    places = np.append(np.where(kept, np.cumsum(kept) - 1, -1), -1)
    return Factors(places[codes], list(itertools.compress(distinct, kept)))


def refuse_missing(title: str, name: str, missing: npt.NDArray[np.bool_]) -> None:
    if missing.any():
        raise ValueError(
            f"{title}: the column {name!r} has no value in {missing.sum()} of its rows, beginning "
            f"with row {missing.argmax()} (from 0); fill them in, or drop those rows"
        )


def complete_factors(title: str, column: NamedColumn) -> Factors:
    """A missing value makes floats of a column of integers, so whole floats become integers."""
    codes, distinct = factorize(column.values)
    refuse_missing(title, column.name, codes < 0)
    if all(type(it) is float and it.is_integer() for it in distinct):
        if any(abs(it) > 2**53 for it in distinct):
            raise ValueError(
                f"{title}: the column {column.name!r} has floats that are too large to be exact "
                "ids; give integers or strings"
            )
        distinct = list(map(int, distinct))
    return Factors(codes, distinct)


def complete_numbers(title: str, column: NamedColumn) -> npt.NDArray[Any]:
    values = numbers_of(column.values)
    if values.dtype.kind not in "biuf":
        refuse_missing(title, column.name, factorize(column.values).codes < 0)
        raise TypeError(
            f"{title}: the column {column.name!r} holds {values.dtype}; give integers or floats"
        )
    refuse_missing(title, column.name, np.isnan(values))
    return values
