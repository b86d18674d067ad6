"""The names and the values of a data frame of pandas, Polars or PyArrow, none of which is imported
here."""

import numbers
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
import numpy.typing as npt

Frame: TypeAlias = Any


def is_frame(value: object) -> bool:
    # A lookup on the instance would find a pandas Series' element that is called "columns".
    return hasattr(type(value), "columns") and hasattr(type(value), "__array__")


def column_names(frame: Frame) -> list[str]:
    is_arrow = hasattr(type(frame), "column_names")
    return [str(name) for name in (frame.column_names if is_arrow else frame.columns)]


def row_names(frame: Frame) -> list[str] | None:
    """Only pandas names rows. Its default index 0, 1, 2 does not count as names."""
    if not hasattr(type(frame), "iloc"):
        return None
    names = [str(name) for name in frame.index]
    return None if all(name == str(row) for row, name in enumerate(names)) else names


def column_values(frame: Frame, position: int) -> npt.NDArray[Any]:
    if hasattr(type(frame), "iloc"):
        values = np.asarray(frame.iloc[:, position])
    elif hasattr(type(frame), "to_series"):
        values = np.asarray(frame.to_series(position))
    else:
        values = np.asarray(frame.column(position))
    # A column of Python objects may still hold only numbers.
    are_numbers = values.dtype == object and all(isinstance(it, numbers.Real) for it in values)
    return np.array(values.tolist()) if are_numbers else values


def is_held_exactly(column: npt.NDArray[Any], dtype: np.dtype[Any]) -> bool:
    if dtype.kind != "f" or column.dtype.kind not in "iu":
        return True
    with np.errstate(invalid="ignore"):
        return bool((column.astype(dtype).astype(column.dtype) == column).all())


def frame_values(frame: Frame, positions: Sequence[int] | None = None) -> npt.NDArray[Any]:
    """The columns at `positions`, or all, in the narrowest type that holds each one's values."""
    types = set(getattr(frame, "dtypes", ()))
    if len(types) == 1 and all(isinstance(it, np.dtype) and it.kind in "biuf" for it in types):
        whole = np.asarray(frame)
        return whole if positions is None else whole[:, positions]
    names = column_names(frame)
    chosen = range(len(names)) if positions is None else positions
    columns = [column_values(frame, position) for position in chosen]
    for position, column in zip(chosen, columns, strict=True):
        if column.dtype.kind not in "biuf":
            raise TypeError(
                f"the column {names[position]!r} holds {column.dtype}; give integers or floats, "
                "or drop it"
            )
    dtype = np.result_type(bool, *{column.dtype for column in columns})
    values = np.empty((len(frame), len(columns)), dtype, order="F")
    for place, (position, column) in enumerate(zip(chosen, columns, strict=True)):
        if not is_held_exactly(column, dtype):
            raise ValueError(
                f"the column {names[position]!r} has an integer that {dtype} cannot hold; "
                "subtract an offset from it, or drop it"
            )
        values[:, place] = column
    return values
