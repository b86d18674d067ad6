"""The caller's own names for the vertices, and results under those names."""

import functools
import itertools
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from typing import Any, Self

import numpy as np
import numpy.typing as npt

from ._arrays import Array


class Keys:
    """A distinct name for each row, which may be any hashable value."""

    def __init__(self, names: Sequence[Hashable]) -> None:
        self.names = names

    def __len__(self) -> int:
        return len(self.names)

    def __contains__(self, name: object) -> bool:
        try:
            return name in self.rows
        except TypeError:
            return False

    @functools.cached_property
    def rows(self) -> dict[Hashable, int]:
        return dict(zip(self.names, itertools.count()))

    @functools.cached_property
    def texts(self) -> list[str]:
        """Distinct ids for a file. Where `str` gives none, as for 1 and "1", `repr` is used."""
        for spell in (str, repr):
            texts = list(map(spell, self.names))
            distinct, joined = set(texts), "".join(texts)
            if len(distinct - {""}) == len(texts) and not any(it in joined for it in "\0\n\r"):
                return texts
        return [f"{text!r}#{row}" for row, text in enumerate(texts)]

    def find(self, title: str, names: Iterable[Hashable]) -> npt.NDArray[np.int32]:
        try:
            return np.fromiter(map(self.rows.__getitem__, names), np.int32)
        except KeyError as error:
            raise ValueError(f"{title}: the graph has no vertex {error.args[0]!r}") from None

    def take(self, rows: npt.NDArray[Any]) -> list[Any]:
        return list(map(self.names.__getitem__, rows.tolist()))

    def select(self, rows: npt.NDArray[Any]) -> Self:
        return type(self)(self.take(rows))


class ByName(Mapping[Any, Any]):
    """A result for each vertex, as a read-only mapping from the caller's own names.

    `dict(result)` and `pandas.Series(result)` convert it, and any function that takes labels,
    scores or positions matches it to its graph by name.

    array: the same values as a NumPy array, in the mapping's order, which `numpy.asarray` also
        gives. Where the values are vertices, it holds their positions in that order, or -1.
    """

    def __init__(
        self, keys: Keys, array: npt.NDArray[Any], *, holds_vertices: bool = False
    ) -> None:
        self._keys, self.array, self._holds_vertices = keys, array, holds_vertices

    def __getitem__(self, name: Hashable) -> Array:
        value = self.array[self._keys.rows[name]]
        if self._holds_vertices:
            return None if value < 0 else self._keys.names[value]
        return value.item() if value.ndim == 0 else value

    def __iter__(self) -> Iterator[Any]:
        return iter(self._keys.names)

    def __len__(self) -> int:
        return len(self._keys)

    def __array__(self, dtype: npt.DTypeLike | None = None, copy: bool | None = None) -> Array:
        return np.array(self.array, dtype, copy=copy)

    def __repr__(self) -> str:
        shown = [f"{name!r}: {self[name]!r}" for name in self._keys.names[:5]]
        rest = f", ... {len(self) - 5} more" if len(self) > 5 else ""
        return f"ByName({{{', '.join(shown)}{rest}}})"

    def groups(self) -> list[set[Any]]:
        """The set of names for each distinct value, in ascending order of value. For labels, those
        are the communities as NetworkX has them."""
        order = np.argsort(self.array, kind="stable")
        starts = np.unique(self.array[order], return_index=True)[1]
        return [set(self._keys.take(rows)) for rows in np.split(order, starts)[1:]]


def by_name(keys: object, values: Array, *, holds_vertices: bool = False) -> Array:
    """A result with an element or a row for each vertex. Without keys, it stays an array."""
    return ByName(keys, values, holds_vertices=holds_vertices) if isinstance(keys, Keys) else values


def as_names(keys: object, rows: Array) -> Array:
    """A result that lists vertices. Without keys, it stays an array of rows."""
    return keys.take(rows) if isinstance(keys, Keys) else rows
