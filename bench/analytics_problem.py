"""The inputs that every program gets for the analytics, and checks that share no code with them."""

from dataclasses import dataclass
from functools import cached_property

import numpy

from devices import place
from job import shape_of
from workloads import Array, Workload, integers, row_of_entry, shuffled, with_lengths, xp

SEARCHES = 16
DAMPING = 0.85
# The promised distance of PageRank from the true vector, in the L1 norm.
PAGERANK_ERROR = 1e-8


@dataclass
class Problem:
    graph: Workload
    is_directed: bool
    largest_component: Array
    samples: int

    @property
    def vertices(self) -> int:
        return shape_of(self.graph)[0]

    @cached_property
    def lengths(self) -> Array:
        return with_lengths(self.graph)["data"]

    @cached_property
    def starts(self) -> list[int]:
        """Where the searches start. Results are checked for the last one."""
        members = xp.asarray(self.largest_component)
        return [int(it) for it in place(members[integers(1201, SEARCHES, len(members))], "cpu")]

    @cached_property
    def sample(self) -> Array:
        """The sources of betweenness, on the host."""
        return numpy.array(place(shuffled(1202, self.vertices)[: self.samples], "cpu"))


def pagerank_fault(problem: Problem, scores: Array) -> str:
    """One more iteration moves scores by at most 1 + damping times their error."""
    graph, scores = problem.graph, xp.asarray(scores)
    degrees = xp.diff(graph["indptr"])
    shares = (scores / xp.maximum(degrees, 1))[row_of_entry(graph)]
    received = xp.bincount(graph["indices"], weights=shares, minlength=problem.vertices)
    teleported = 1 - DAMPING * scores[degrees > 0].sum()
    change = float(abs(DAMPING * received + teleported / problem.vertices - scores).sum())
    is_right = change <= (1 + DAMPING) * PAGERANK_ERROR
    return "" if is_right else f"another iteration changes the scores by {change:.1e}"


def search_fault(problem: Problem, lengths: Array, distances: Array, parents: Array) -> str:
    """With positive lengths, distances are right if no edge shortens one, and each vertex that is
    reached, except the source, is exactly one edge beyond its parent."""
    distances, parents = xp.asarray(distances), xp.asarray(parents)
    sources, targets = row_of_entry(problem.graph), problem.graph["indices"]
    offered, found = distances[sources] + lengths, distances[targets]
    if distances[problem.starts[-1]] != 0 or (offered < found).any():
        return "a distance is too long"
    tight = (offered == found) & xp.isfinite(found) & (parents[targets] == sources)
    if int(tight.sum()) != int(xp.isfinite(distances).sum()) - 1:
        return "a parent does not come just before its vertex"
    return ""
