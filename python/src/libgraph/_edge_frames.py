"""Takes a data frame as a list of edges, or of a sparse matrix's entries."""

import copy
import dataclasses
import decimal
import itertools
import numbers
import re
import string
from typing import Any

import numpy as np
import numpy.typing as npt

from . import _core
from ._core import Expect, Role, Weighting
from ._edge_list import EdgeList
from ._frame_columns import (
    Factors,
    NamedColumn,
    complete_factors,
    complete_numbers,
    named_columns,
)
from ._frame_rules import Choices, Sample, columns_with
from ._frames import Frame, column_names, frame_values, has_text, row_names
from ._keys import Keys
from ._table import Origin

INTEGER = re.compile(r"[+-]?\d{1,18}")
# No list of edges is wider, since the reader looks at no more columns.
WIDEST_LIST = 256
# Ratings have few columns, and asking the reader about a wide frame would slow down every search.
WIDEST_RATINGS = 16


def edge_columns(frame: Frame) -> list[NamedColumn]:
    """A pandas index may hold the ends. Two levels come first, as `groupby` leaves them, and one
    level that has a name comes last, where only that name can make it an end."""
    columns, index = named_columns(frame), getattr(frame, "index", None)
    if not hasattr(type(frame), "iloc") or index is None:
        return columns
    levels = [
        NamedColumn(f"level_{at}" if name is None else str(name), index.get_level_values(at))
        for at, name in enumerate(index.names)
    ]
    if len(levels) > 1:
        return levels + columns
    return columns if index.name is None else columns + levels


def without_signs(sample: Sample) -> Sample:
    """Signs never decide what a column means, and they are checked later in all of it."""
    sample.values = [
        [abs(it) if isinstance(it, numbers.Real | decimal.Decimal) else it for it in column]
        for column in sample.values
    ]
    return sample


def reads_as_edges(sample: Sample, expect: Expect) -> bool:
    """Which column holds the weights may be left open."""
    try:
        return sample.read(expect, {"weights": "none"}).format == "edges"
    except ValueError:
        return False


def header_lists_edges(frame: Frame, values: list[float]) -> bool:
    sample = Sample("graph", "as_graph", named_columns(frame))
    sample.values = [values] * len(sample.names)
    return reads_as_edges(sample, Expect.features)


def lists_entries(frame: Frame) -> bool:
    """Whether a frame of numbers has a header such as "userId, movieId, rating" above its ids."""
    is_narrow = 1 < len(column_names(frame)) <= WIDEST_RATINGS
    # Beside a column such as "clicks", the header lists entries only if the first id repeats.
    if not is_narrow or not header_lists_edges(frame, [1, 1, 2]):
        return False
    return lists_edges(frame, Expect.features)


def is_adjacency(frame: Frame) -> bool:
    """A square of numbers is a matrix, unless its header is that of a list of edges."""
    names = column_names(frame)
    if len(frame) != len(names) or has_text(frame):
        return False
    if not 1 < len(names) <= WIDEST_LIST or sorted(row_names(frame) or ()) == sorted(names):
        return True
    # Above fractions, only a header such as "source, target" lists edges.
    if header_lists_edges(frame, [0.5, 1.5]):
        return False
    values = frame_values(frame)
    are_numbered = len(names) > 2 and len({name.rstrip(string.digits) for name in names}) == 1
    if are_numbered or np.array_equal(values, values.T):
        return True
    return not (header_lists_edges(frame, [1, 2]) or "weight" in map(str.lower, names))


def lists_edges(frame: Frame, expect: Expect = Expect.any) -> bool:
    """Whether the reader would take the frame's file for a list of edges."""
    if len(column_names(frame)) > WIDEST_LIST or is_adjacency(frame):
        return False
    return reads_as_edges(Sample("matrix", "as_graph", edge_columns(frame)), expect)


def in_id_order(names: list[Any]) -> list[Any]:
    """As in a file: by value if all are whole numbers, and else as text."""
    kinds = set(map(type, names))
    if kinds == {str}:
        texts = sorted(map(str, names))
        return sorted(texts, key=int) if all(map(INTEGER.fullmatch, texts)) else texts
    return sorted(names, key=None if kinds == {int} else str)


def number_ends(title: str, *ends: Factors) -> tuple[Keys, list[npt.NDArray[np.int32]]]:
    """The names that occur at these ends, in order, and each end as rows."""
    names = list(dict.fromkeys(itertools.chain.from_iterable(end.distinct for end in ends)))
    if len(set(map(type, names))) > 1 and len(set(map(str, names))) < len(names):
        raise ValueError(
            f"{title} has the same id as a number and as a string; give the ids one type"
        )
    keys = Keys(in_id_order(names))
    return keys, [keys.find(title, end.distinct)[end.codes] for end in ends]


@dataclasses.dataclass(frozen=True, eq=False)
class EdgeFrame:
    """A frame's columns, the sample of them, and the table that the reader made of that."""

    columns: list[NamedColumn]
    sample: Sample
    choices: Choices
    read: _core.Table

    def column(self, role: Role) -> NamedColumn | None:
        return next((self.columns[at] for at in columns_with(self.read, role)), None)

    @property
    def ends(self) -> list[int]:
        return [*columns_with(self.read, Role.source), *columns_with(self.read, Role.target)]

    def has_two_sides(self, sources: Factors, targets: Factors, expect: Expect) -> bool:
        """The reader looks at whether none, at most half or most of all the targets are sources
        too. So it is shown two edges of which the same is true, under the same header."""
        if len(sources.codes) == 0:
            return self.choices.get("triplets") is not None
        shared = len(set(sources.distinct).intersection(targets.distinct))
        first_ids = (it for end in self.ends for it in self.sample.values[end])
        are_integers = all(INTEGER.fullmatch(str(it).removesuffix(".0")) for it in first_ids)
        a, b, c, d = (1, 2, 3, 4) if are_integers else "abcd"
        some = [b, c] if 2 * shared <= len(targets.distinct) else [b, a]
        probe = copy.copy(self.sample)
        probe.values = [column[:1] * 2 for column in probe.values]
        probe.values[self.ends[0]], probe.values[self.ends[1]] = [a, b], some if shared else [c, d]
        expect = Expect.any if expect is Expect.graph else expect
        return not probe.read(expect, self.choices | {"format": "edges"}).is_graph

    def edges(self, expect: Expect) -> EdgeList:
        title, weights = self.sample.title, self.column(Role.weight)
        ends = [self.columns[end] for end in self.ends]
        sides = [complete_factors(title, end) for end in ends]
        two_sides, columns = self.has_two_sides(sides[0], sides[1], expect), None
        if two_sides and expect is Expect.features:
            (keys, [sources]), (columns, [targets]) = (number_ends(title, it) for it in sides)
        else:
            if two_sides and not set(map(str, sides[0].distinct)).isdisjoint(
                map(str, sides[1].distinct)
            ):
                sides = [
                    Factors(side.codes, [f"{end.name}:{name}" for name in side.distinct])
                    for end, side in zip(ends, sides, strict=True)
                ]
            keys, (sources, targets) = number_ends(title, *sides)
        edges = EdgeList(
            title,
            len(keys),
            Origin(keys),
            sources,
            targets,
            None if weights is None else complete_numbers(title, weights),
            self.read.direction,
            distances=self.read.holds_distances,
            counts_repeats=self.read.merge_rule is _core.Merge.sum,
            columns=columns,
        )
        return edges.absolute() if self.choices.get("weights") == "abs" else edges


def read_as_graph(
    columns: list[NamedColumn], sample: Sample, choices: Choices, weighting: Weighting
) -> EdgeFrame:
    read = sample.read(Expect.graph, choices, prefer_lengths=weighting is Weighting.lengths)
    if read.format != "edges":
        raise ValueError(
            f"{sample.title} is a table of features, and neither a square matrix nor a list of "
            "edges; make a graph of it with neighbor_graph, or name the ends of its edges with "
            "ends=[SOURCE, TARGET], in libgraph.as_graph"
        )
    sample.check_weights(read, weighting)
    return EdgeFrame(columns, sample, choices, read)


def with_lengths(strengths: EdgeFrame) -> tuple[EdgeFrame, str]:
    """A reading that serves shortest paths too, or else the reason why they must refuse it."""
    try:
        lengths = read_as_graph(
            strengths.columns, strengths.sample, strengths.choices, Weighting.lengths
        )
    except ValueError as error:
        return strengths, str(error)
    weights, column = strengths.column(Role.weight), lengths.column(Role.weight)
    if column is None or column is weights:
        return strengths, ""
    if weights is None:
        return lengths, ""
    return strengths, (
        f"the graph has the weights of the column {weights.name!r}, and {column.name!r} holds the "
        f"lengths; give weights={column.name!r}, in libgraph.as_graph"
    )


def frame_edges(frame: Frame, weighting: Weighting | None, choices: Choices) -> EdgeList:
    """With no `weighting`, the values are kept for whichever call comes later."""
    columns, fault = edge_columns(frame), ""
    sample = without_signs(Sample("graph", "as_graph", columns))
    if weighting is Weighting.none:
        choices = choices | {"weights": "none"}
    reading = read_as_graph(columns, sample, choices, weighting or Weighting.strengths)
    if weighting is None:
        reading, fault = with_lengths(reading)
    edges = reading.edges(Expect.graph)
    unused = columns_with(reading.read, Role.unused)
    left_out = () if edges.counts_repeats else tuple(columns[at].name for at in unused)
    origin = Origin(edges.origin.keys, length_fault=fault, left_out=left_out)
    return dataclasses.replace(edges, origin=origin)
