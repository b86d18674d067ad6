"""The names and the values of a data frame of pandas, Polars or PyArrow, none of which is imported
here."""

import decimal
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


def has_default_index(frame: Frame) -> bool:
    return (getattr(frame.index, "start", None), getattr(frame.index, "step", None)) == (0, 1)


def row_names(frame: Frame) -> list[str] | None:
    """Only pandas names rows. Its default index 0, 1, 2 does not count as names."""
    if not hasattr(type(frame), "iloc") or has_default_index(frame):
        return None
    names = list(map(str, frame.index.tolist()))
    return None if all(name == str(row) for row, name in enumerate(names)) else names


def column_at(frame: Frame, position: int) -> Frame:
    if hasattr(type(frame), "iloc"):
        return frame.iloc[:, position]
    is_polars = hasattr(type(frame), "to_series")
    return frame.to_series(position) if is_polars else frame.column(position)


def first_rows(given: Frame, count: int) -> Frame:
    """Of a frame or of one column."""
    return (given.iloc if hasattr(type(given), "iloc") else given)[:count]


def are_numbers(values: npt.NDArray[Any]) -> bool:
    """A column of Python objects may still hold only numbers."""
    if values.dtype != object or values.ndim > 1:
        return values.dtype.kind in "biuf" and values.ndim == 1
    return all(issubclass(it, numbers.Real | decimal.Decimal) for it in set(map(type, values)))


def numbers_of(column: Frame) -> npt.NDArray[Any]:
    values = np.asarray(column)
    if values.dtype != object or not are_numbers(values):
        return values
    values = np.array(values.tolist())
    return values.astype(np.float64) if values.dtype == object else values


def has_text(frame: Frame) -> bool:
    """Whether the first rows hold anything but numbers, such as text, dates or vectors."""
    kinds = [getattr(it, "kind", "O") for it in getattr(frame, "dtypes", ())]
    if kinds and set(kinds) <= set("biuf"):
        return False
    head, width = first_rows(frame, 64), len(column_names(frame))
    return not all(are_numbers(np.asarray(column_at(head, at))) for at in range(width))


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
    columns = [numbers_of(column_at(frame, position)) for position in chosen]
    for position, column in zip(chosen, columns, strict=True):
        if column.dtype.kind not in "biuf" or column.ndim > 1:
            lacks = {"NoneType", "NAType"} & {it.__name__ for it in set(map(type, column))}
            held = "a missing value" if lacks else column.dtype
            raise TypeError(
                f"the column {names[position]!r} holds {held}; give integers or floats, or drop it"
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
