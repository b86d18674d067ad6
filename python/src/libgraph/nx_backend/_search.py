"""A search from one node, with ties broken as NetworkX breaks them.

The library finds the distances. An edge is tight if it lies on a shortest path. NetworkX's
breadth-first search and its Dijkstra both visit nodes by distance, and those at one distance in the
order in which a tight edge first led to them. That edge also ends the path that they report. So the
order and the paths follow from the tight edges alone.
"""

import functools
import math
from collections.abc import Hashable
from typing import Any

import numpy as np

from .._paths import breadth_first, shortest_paths
from ._converted import Converted, Node, Vector, decline_if, number

# Ordering the nodes of one distance with NumPy takes as long as a Python loop takes for this many.
NODES_FOR_NUMPY = 32


def hop_limit(cutoff: object) -> float:
    """NetworkX's breadth-first search takes another step while it is below its cutoff."""
    return math.inf if cutoff is None else float(np.ceil(number("cutoff", cutoff)))


def length_limit(cutoff: object) -> float:
    return math.inf if cutoff is None else number("cutoff", cutoff)


def check_lengths(graph: Converted, weight: Hashable) -> None:
    """Declines now what a search would, for a function that searches only as it is iterated."""
    if weight is not None:
        decline_if(graph.weights(weight).may_round, "whole lengths that add up to 2**53 or more")


class Search:
    """The shortest paths from the row `source` that are no longer than `limit`."""

    def __init__(
        self, graph: Converted, source: int, weight: Hashable = None, limit: float = math.inf
    ) -> None:
        check_lengths(graph, weight)
        self.graph, self.source = graph, source
        self.weights = None if weight is None else graph.weights(weight)
        if weight is None:
            self.distances: Vector = breadth_first(graph.network(), source).hops
            self.is_reached: Vector = self.distances >= 0
        else:
            self.distances = shortest_paths(graph.network("lengths", weight), source).distances
            self.is_reached = np.isfinite(self.distances)
        if limit < math.inf:
            self.is_reached &= self.distances <= limit
            self.is_reached[source] = True

    @functools.cached_property
    def rows(self) -> Vector:
        """The rows that are reached, in ascending order."""
        return np.flatnonzero(self.is_reached)

    def tight_edges(self, slack: float = 0) -> Vector:
        """Their positions in the graph's edges. A path may be too long by `slack`."""
        edges, degrees = self.graph.edges, self.graph.degrees
        distances = np.where(self.is_reached, self.distances, -1)
        starts = np.repeat(distances, degrees)
        lengths = 1 if self.weights is None else self.weights.values
        ends = distances[edges.targets]
        found = np.flatnonzero(starts + lengths <= (ends + slack if slack else ends))
        is_inside = (starts[found] >= 0) & (ends[found] >= 0)
        return np.compress(is_inside & (edges.targets[found] != self.source), found)

    @functools.cached_property
    def tree(self) -> Vector:
        """The edge by which NetworkX reaches each node but the source, in its order of visits."""
        tight = self.tight_edges()
        sources, targets = self.graph.edges.sources[tight], self.graph.edges.targets[tight]
        by_distance = self.rows[np.argsort(self.distances[self.rows], kind="stable")]
        ascending = self.distances[by_distance]
        is_first = np.concatenate([[True], ascending[1:] != ascending[:-1]])
        levels = np.empty(len(self.graph), np.int32)
        levels[by_distance] = np.cumsum(is_first) - 1
        sizes = np.diff(np.flatnonzero(is_first), append=len(ascending))
        has_many_ties = np.count_nonzero(sizes > 1) * NODES_FOR_NUMPY > len(ascending)
        if has_many_ties or (levels[sources] == levels[targets]).any():
            return tight[self.visit_each_node(sources, targets, levels, len(sizes))]
        return tight[self.visit_each_level(sources, targets, levels, by_distance, sizes)]

    def visit_each_node(
        self, sources: Vector, targets: Vector, levels: Vector, level_count: int
    ) -> Vector:
        """A level is the nodes at one distance. An edge of length 0 adds to the current one."""
        offsets = np.searchsorted(sources, np.arange(len(self.graph) + 1)).tolist()
        ends, end_levels = targets.tolist(), levels[targets].tolist()
        is_seen = bytearray(len(self.graph))
        queues: list[list[int]] = [[] for _ in range(level_count)]

        def visit(row: int) -> None:
            for edge in range(offsets[row], offsets[row + 1]):
                if not is_seen[ends[edge]]:
                    is_seen[ends[edge]] = True
                    queues[end_levels[edge]].append(edge)

        visit(self.source)
        for queue in queues:
            for edge in queue:
                visit(ends[edge])
        return np.array([edge for queue in queues for edge in queue], np.intp)

    def visit_each_level(
        self, sources: Vector, targets: Vector, levels: Vector, by_distance: Vector, sizes: Vector
    ) -> Vector:
        """Every edge must lead to a later level. Only a level of several nodes needs ordering."""
        ranks = np.empty(len(self.graph), np.int64)
        ranks[by_distance] = np.arange(len(by_distance))
        # The time at which a search follows an edge is its source's rank, and then its position.
        arrivals = np.full(len(self.graph), np.iinfo(np.int64).max)
        count = max(len(sources), 1)

        def follow(edges: Vector) -> None:
            np.minimum.at(arrivals, targets[edges], ranks[sources[edges]] * count + edges)

        by_level = np.argsort(levels[targets], kind="stable")
        edge_ends = np.cumsum(np.bincount(levels[targets], minlength=len(sizes)))
        row_ends = np.cumsum(sizes)
        for level in np.flatnonzero(sizes > 1).tolist():
            follow(by_level[edge_ends[level - 1] : edge_ends[level]])
            rows = by_distance[row_ends[level - 1] : row_ends[level]]
            rows[:] = rows[np.argsort(arrivals[rows])]
            ranks[rows] = np.arange(row_ends[level - 1], row_ends[level])
        follow(np.flatnonzero(sizes[levels[targets]] == 1))
        return np.asarray(arrivals[by_distance[1:]] % count)

    @functools.cached_property
    def order(self) -> Vector:
        """The rows in the order of NetworkX's visits."""
        return np.concatenate([[self.source], self.graph.edges.targets[self.tree]])

    def parent_positions(self) -> list[int]:
        """For each of `order` but the source, where its parent stands in `order`."""
        positions = np.empty(len(self.graph), np.int32)
        positions[self.order] = np.arange(len(self.order))
        parents: list[int] = positions[self.graph.edges.sources[self.tree]].tolist()
        return parents

    def ascending_lengths(self) -> list[Any]:
        """The distances of `order`, in the types that Python's sums of the weights have."""
        types = {int} if self.weights is None else self.weights.types
        if self.weights is not None and not (types <= {int, bool} or types == {float}):
            lengths: list[Any] = [0]
            for parent, edge in zip(self.parent_positions(), self.tree.tolist(), strict=True):
                lengths.append(lengths[parent] + self.weights.objects[edge])
            return lengths
        ascending = np.sort(self.distances[self.rows])[1:]
        return [0, *(ascending if types == {float} else ascending.astype(np.int64)).tolist()]

    def lengths(self) -> dict[Node, Any]:
        return dict(zip(self.graph.nodes_at(self.order), self.ascending_lengths(), strict=True))

    def length_to(self, row: int) -> Any:
        if self.weights is None:
            return int(self.distances[row])
        return self.ascending_lengths()[np.flatnonzero(self.order == row)[0]]

    def paths(self, *, backwards: bool = False) -> dict[Node, list[Node]]:
        """Each node's path from the source, or `backwards` to it."""
        nodes = self.graph.nodes_at(self.order)
        paths = [nodes[:1]]
        for parent, node in zip(self.parent_positions(), nodes[1:], strict=True):
            paths.append([node, *paths[parent]] if backwards else [*paths[parent], node])
        return dict(zip(nodes, paths, strict=True))

    def rows_to(self, row: int) -> Vector:
        """The path to one row that is reached."""
        parents = np.empty(len(self.graph), np.int32)
        parents[self.order[1:]] = self.graph.edges.sources[self.tree]
        path = [row]
        while path[-1] != self.source:
            path.append(int(parents[path[-1]]))
        return np.array(path[::-1])
