"""Puts labels, scores or positions that come with names in the order of a graph's vertices."""

import dataclasses
import itertools
import numbers
from collections.abc import Mapping, Sequence, Set
from typing import Any

import numpy as np

from ._arrays import Array
from ._frame_columns import as_list
from ._frames import has_default_index, is_frame, row_names
from ._keys import ByName, Keys
from ._table import Table, cells_file_of, keys_of, origin_of


def as_vector(values: list[Any]) -> Array:
    """Numbers and rows of coordinates become a numeric array, and anything else stays objects."""
    kinds = set(map(type, values))
    is_numeric = all(issubclass(it, numbers.Real | np.ndarray | list | tuple) for it in kinds)
    return np.array(values) if is_numeric else np.fromiter(values, object, len(values))


def labels_of_groups(groups: Sequence[Set[Any]]) -> dict[Any, int]:
    """NetworkX gives communities as sets."""
    labels: dict[Any, int] = {}
    for label, group in enumerate(groups):
        labels.update(zip(group, itertools.repeat(label)))
    if len(labels) < sum(map(len, groups)):
        raise ValueError("a vertex is in several of the sets; give each one community")
    return labels


def plain_labels(values: Array) -> Array:
    """Unwraps our own results, igraph's clusterings and NetworkX's lists of sets."""
    if dataclasses.is_dataclass(values) and isinstance(getattr(values, "labels", None), ByName):
        return vars(values)["labels"]
    if hasattr(type(values), "membership"):
        return values.membership
    if isinstance(values, list | tuple) and values and isinstance(values[0], Set):
        return labels_of_groups(values)
    return values


def match_mapping(values: Mapping[Any, Any], keys: Keys) -> Array:
    if isinstance(values, ByName) and values._keys.names == keys.names:
        return values.array
    try:
        listed = list(map(values.__getitem__, keys.names))
    except KeyError as error:
        raise ValueError(f"the vertex {error.args[0]!r} has no value; give one for each") from None
    if isinstance(values, ByName) and values._holds_vertices:
        return np.array([keys.rows.get(it, -1) for it in listed], np.int32)
    return as_vector(listed)


def match_index(values: Array, keys: Keys) -> Array:
    """The caller never chose the order of these vertices, so an index must name them all."""
    index = Keys(as_list(values.index))
    names_all = len(index.rows) == len(index) and index.rows.keys() >= keys.rows.keys()
    if has_default_index(values):
        if names_all and len(index) == len(keys) and index.names != keys.names:
            raise ValueError(
                "the default index 0, 1, 2 could be the vertices' names or their positions; give "
                "to_dict() for names, or to_numpy() for positions"
            )
        if not names_all:
            return values
    if not names_all:
        lacks = next((repr(it) for it in keys.names if it not in index), None)
        fault = "repeats a vertex" if lacks is None else f"lacks the vertex {lacks}"
        raise ValueError(f"the index {fault}; give each vertex once, or to_numpy() for positions")
    return values.iloc[index.find("the index", keys.names)]


def has_text_index(values: Array) -> bool:
    """Whether this is a Series whose index holds strings, which cannot be meant as positions."""
    return hasattr(type(values), "iloc") and values.index.inferred_type == "string"


def cell_keys(rows: Array) -> Keys | None:
    """The names of the cells of an AnnData or of a file of cells, if they are distinct."""
    if origin_of(rows).are_cells:
        return keys_of(rows)
    return None if cells_file_of(rows) is None else Keys(rows.ids)


def text_ids(graph: Array) -> Sequence[str] | None:
    ids = graph.ids if isinstance(graph, Table) else row_names(graph) if is_frame(graph) else graph
    are_texts = isinstance(ids, list | tuple) and all(isinstance(it, str) for it in ids)
    return ids if are_texts else None


def match_to_ids(values: Mapping[Any, Any], graph: Array) -> Array:
    """A file's ids are text. The vertices of a bare matrix are its row numbers."""
    if (ids := text_ids(graph)) is not None:
        return match_mapping(dict(zip(map(str, values), values.values(), strict=True)), Keys(ids))
    is_ordered = isinstance(values, ByName)
    return np.asarray(values) if is_ordered else match_mapping(values, Keys(range(len(values))))


def in_vertex_order(values: Array, graph: Array | Keys | None) -> Array:
    """Matches a mapping by its keys, and a Series by an index that has each of the graph's ids
    once. An index of strings must have those of cells. Anything else goes by position, and is
    returned as it is. `graph` may be the ids."""
    values, keys = plain_labels(values), keys_of(graph)
    if isinstance(values, Mapping):
        return match_to_ids(values, graph) if keys is None else match_mapping(values, keys)
    if keys is not None and hasattr(type(values), "iloc") and getattr(graph, "_is_graph", True):
        return match_index(values, keys)
    if has_text_index(values) and (cells := cell_keys(graph)) is not None:
        return match_index(values, cells)
    index = None if is_frame(values) else row_names(values)
    if index is None or (ids := text_ids(graph)) is None:
        return values
    places = {name: place for place, name in enumerate(index)}
    if len(places) < len(index) or not places.keys() >= set(ids):
        return values
    return values.iloc[[places[name] for name in ids]]


def own_keys(*values: Array) -> Keys | None:
    """The names of the first of these that is a mapping."""
    for given in map(plain_labels, values):
        if isinstance(given, Mapping):
            return given._keys if isinstance(given, ByName) else Keys(list(given))
    return None
