"""Matches a pandas Series to a graph's vertices by its index."""

from collections.abc import Sequence

from ._arrays import Array
from ._frames import is_frame, row_names
from ._table import Table


def in_vertex_order(values: Array, graph: Array | Sequence[str] | None) -> Array:
    """Reorders a Series whose index has each of the graph's ids once, and drops its other rows.
    Anything else goes by position, and is returned as it is. `graph` may be the ids themselves."""
    index = None if is_frame(values) else row_names(values)
    if index is None:
        return values
    if isinstance(graph, Table):
        graph = graph.ids
    ids = row_names(graph) if is_frame(graph) else graph
    if not isinstance(ids, list | tuple) or not all(isinstance(it, str) for it in ids):
        return values
    places = {name: place for place, name in enumerate(index)}
    if len(places) < len(index) or not places.keys() >= set(ids):
        return values
    return values.iloc[[places[name] for name in ids]]
