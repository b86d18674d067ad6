"""Chooses the weights of a graph of NetworkX or igraph.

In both libraries the weight is the attribute `weight`. Where the rules for a file's columns would
take another attribute, or ask about one, the two readings differ and the caller must choose.
"""

import itertools
import numbers
from collections.abc import Hashable

import numpy as np

from ._core import Direction, Expect, Role, Weighting
from ._edge_frames import without_signs
from ._edge_list import EdgeList
from ._frame_columns import NamedColumn
from ._frame_rules import SAMPLE_ROWS, Sample, columns_with
from ._graph_objects import (
    Edges,
    GraphObject,
    IgraphEdges,
    igraph_edges,
    is_igraph,
    networkx_edges,
)
from ._keys import Keys
from ._table import Origin


def numeric_attributes(edges: Edges | IgraphEdges, names: list[Hashable]) -> list[NamedColumn]:
    """The first values of each attribute that is a number, repeated to fill a sample."""
    columns = []
    for name in names:
        values = list(itertools.islice(edges.values(name), SAMPLE_ROWS))
        if values and all(isinstance(it, numbers.Real) and np.isfinite(float(it)) for it in values):
            columns.append(NamedColumn(str(name), (values * SAMPLE_ROWS)[:SAMPLE_ROWS]))
    return columns


def doubt_about(columns: list[NamedColumn], weighting: Weighting) -> str:
    """Why the attribute `weight`, or the lack of one, does not settle the values; or ""."""
    others = [column.name for column in columns if column.name != "weight"]
    if not others:
        return ""
    ends = [NamedColumn(name, range(SAMPLE_ROWS)) for name in ("source", "target")]
    sample = without_signs(Sample("graph", "as_graph", ends + columns))
    try:
        read = sample.read(Expect.graph, {}, prefer_lengths=weighting is Weighting.lengths)
        sample.check_weights(read, weighting)
        chosen = [sample.names[at] for at in columns_with(read, Role.weight)]
        others = [name for name in chosen if name != "weight"]
    except ValueError:
        pass
    if not others:
        return ""
    meaning = "lengths" if weighting is Weighting.lengths else "weights"
    usual = "weight" if any(column.name == "weight" for column in columns) else "none"
    return (
        f"graph: the edges' {' or '.join(map(repr, others))} may be their {meaning}; choose with "
        f"weights={others[0]!r} or weights={usual!r}, in libgraph.as_graph"
    )


def object_edges(
    graph: GraphObject, weighting: Weighting | None, weights: Hashable | None
) -> EdgeList:
    """With no `weighting`, the values are kept for whichever call comes later."""
    edges = igraph_edges(graph) if is_igraph(graph) else networkx_edges(graph)
    weights = "none" if weighting is Weighting.none else weights
    names, fault = [] if weights == "none" else edges.attribute_names(), ""
    if weights not in (None, "none", "abs", "count", *names):
        listed = ", ".join(map(repr, ["none", "abs", "count", *names]))
        raise ValueError(f"no edge has the attribute {weights!r}; give weights as one of {listed}")
    if weights is None or (weights == "abs" and weights not in names):
        columns = numeric_attributes(edges, names)
        if doubt := doubt_about(columns, weighting or Weighting.strengths):
            raise ValueError(doubt)
        fault = doubt_about(columns, Weighting.lengths) if weighting is None else ""
    name = "weight" if weights in (None, "abs") and weights not in names else weights
    values = edges.weights(name) if name in names else None
    # Each parallel edge counts, as in both libraries, whereas a file's repeated line does not.
    if values is None and weights != "none":
        has_repeats = graph.has_multiple() if is_igraph(graph) else graph.is_multigraph()
        values = np.ones(len(edges.sources), np.int8) if has_repeats else None
    keys = None if edges.nodes is None else Keys(edges.nodes)
    left_out = () if weights == "count" else tuple(it for it in names if it != name)
    listed_edges = EdgeList(
        "graph",
        graph.vcount() if keys is None else len(keys),
        Origin(keys, directed=edges.directed, length_fault=fault, left_out=left_out),
        edges.sources,
        edges.targets,
        values,
        Direction.directed if edges.directed else Direction.undirected,
        symmetric=not edges.directed,
    )
    return listed_edges.absolute() if weights == "abs" else listed_edges
