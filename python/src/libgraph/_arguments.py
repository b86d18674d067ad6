"""Turns plain arguments into what the extension takes, with errors that name them."""

import enum
import math
import numbers
import operator
import os
import sys
import warnings
from collections.abc import Sequence
from typing import TypeAlias, TypeVar

import numpy as np

from ._core import Direction

FilePath: TypeAlias = str | bytes | os.PathLike[str] | os.PathLike[bytes]
Choice = TypeVar("Choice", bound=enum.Enum)

# Minkowski's distance has faster kernels under these names.
NAMED_POWERS = {1: "manhattan", 2: "euclidean", math.inf: "chebyshev"}


def whole(name: str, value: int, least: int = 0, bits: int = 62) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} is {value!r}; give a whole number") from None
    if number < least:
        raise ValueError(f"{name} is {number}; give {least} or more")
    if number >= 1 << bits:
        raise ValueError(f"{name} is {number}; give less than 2**{bits}")
    return number


def real(name: str, value: float) -> float:
    if not isinstance(value, numbers.Real):
        raise TypeError(f"{name} is {value!r}; give a number")
    return float(value)


def text(name: str, value: str) -> str:
    if not isinstance(value, str):
        raise TypeError(f"{name} is {value!r}; give a name")
    return value


def choose(name: str, value: str, choices: type[Choice]) -> Choice:
    if text(name, value) not in choices.__members__:
        raise ValueError(f"{name} is {value!r}; give one of {', '.join(choices.__members__)}")
    return choices[value]


def direction_of(directed: bool | None, default: Direction = Direction.auto) -> Direction:
    if directed is None:
        return default
    if not isinstance(directed, bool | np.bool_):
        raise TypeError(f"directed is {directed!r}; give True, False or None")
    return Direction.directed if directed else Direction.undirected


def settle_metric(metric: str | None, p: float | None, default: str) -> tuple[str, float]:
    """The metric's name and its power. A power without a metric means Minkowski's distance."""
    if p is None:
        return default if metric is None else text("metric", metric), 2.0
    power = real("p", p)
    if metric is None:
        return (NAMED_POWERS[power], 2.0) if power in NAMED_POWERS else ("minkowski", power)
    return text("metric", metric), power


def file_name(path: FilePath) -> bytes:
    name = os.fsencode(path)
    if b"\0" in name:
        raise ValueError(f"the path {path!r} has a null byte")
    return name


def join_names(title: str, names: Sequence[str]) -> bytes:
    """Encodes the names as the bytes that a file would hold, each followed by a NUL."""
    for name in names:
        if "\0" in name:
            raise ValueError(f"{title} has the name {name!r}; remove its null character")
    return "".join(f"{name}\0" for name in names).encode(errors="surrogateescape")


def warn_caller(*messages: str) -> None:
    """Warns at the line that called into the package."""
    for message in filter(None, messages):
        frame, level = sys._getframe(), 1
        while frame.f_back and frame.f_globals.get("__name__", "").startswith("libgraph."):
            frame, level = frame.f_back, level + 1
        warnings.warn(message, stacklevel=level)
