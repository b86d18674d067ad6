"""Turns a mapping or a data frame of the vertices' attributes into columns for the extension."""

import numbers
from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

import numpy as np

from . import _core
from ._arguments import join_names
from ._frame_columns import as_list, is_missing
from ._frames import Frame, column_names, is_frame, row_names
from ._job import lend

NamedColumns: TypeAlias = list[tuple[str, list[Any]]]
EncodedColumn: TypeAlias = tuple[bytes, bytes, _core.View | None]


def frame_columns(frame: Frame, *, wants_ids: bool) -> NamedColumns:
    """The index of pandas comes last, if it has a name or is the only place for the ids."""
    names = column_names(frame)
    if not hasattr(type(frame), "iloc"):
        return [(name, as_list(frame[name])) for name in names]
    columns = [(name, as_list(frame.iloc[:, at])) for at, name in enumerate(names)]
    if frame.index.name is not None:
        columns.append((str(frame.index.name), as_list(frame.index)))
    elif wants_ids and "id" not in names and row_names(frame) is not None:
        columns.append(("", as_list(frame.index)))
    return columns


def mapping_columns(nodes: Mapping[Any, Any]) -> NamedColumns:
    values = list(nodes.values())
    if all(isinstance(it, Mapping) for it in values):
        keys = dict.fromkeys(key for row in values for key in row)
        return [("id", list(nodes)), *((str(key), [it.get(key) for it in values]) for key in keys)]
    are_columns = [isinstance(it, Iterable) and not isinstance(it, str | bytes) for it in values]
    if all(are_columns):
        return [(str(name), as_list(column)) for name, column in nodes.items()]
    if any(are_columns):
        raise TypeError("nodes has both columns and single values; give one kind")
    return [("id", list(nodes)), ("name", values)]


def columns_of(nodes: object, *, wants_ids: bool) -> NamedColumns:
    if isinstance(nodes, Mapping):
        columns = mapping_columns(nodes)
    elif is_frame(nodes):
        columns = frame_columns(nodes, wants_ids=wants_ids)
    else:
        raise TypeError(
            f"nodes is a {type(nodes).__name__}; give a path, a mapping or a data frame"
        )
    lengths = {len(values) for _, values in columns}
    if len(lengths) != 1:
        raise ValueError(f"nodes has columns of the lengths {sorted(lengths)}; give one length")
    return columns


def number_type(values: list[Any]) -> type | None:
    """The type that holds all the values exactly, or None if they must be text."""
    if not values or any(isinstance(it, bool) or not isinstance(it, numbers.Real) for it in values):
        return None
    integers = [int(it) for it in values if isinstance(it, numbers.Integral)]
    if len(integers) == len(values):
        return np.int64 if min(integers) >= -(2**63) and max(integers) < 2**63 else None
    return np.float64 if all(abs(it) <= 2**53 for it in integers) else None


def encode_column(name: str, values: list[Any]) -> EncodedColumn:
    missing = [is_missing(it) for it in values]
    dtype = number_type([it for it, lacks in zip(values, missing, strict=True) if not lacks])
    filler = "" if dtype is None else 0
    filled = [filler if lacks else it for it, lacks in zip(values, missing, strict=True)]
    title = join_names("nodes", [name])
    if dtype is None:
        texts = [
            it.decode(errors="surrogateescape") if isinstance(it, bytes) else str(it)
            for it in filled
        ]
        return title, join_names(f"the column {name!r}", texts), None
    return title, bytes(missing), lend(name, np.array(filled, dtype))
