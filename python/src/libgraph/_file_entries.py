"""Keeps a graph as its file lists it, for the analytics.

A table's matrix has float32 values and summed repeats, and `read_graph` makes it undirected. That
would change PageRank and shortest paths, so the table holds the file's own entries too. The matrix
carries a mark of what it lost, in case it is passed without its table.
"""

import dataclasses
from typing import Self

from . import _core
from ._arrays import Array, family_of

ATTRIBUTE = "_libgraph_from_file"

# The keywords of `clean`, in their order.
CleaningSteps = tuple[bool, bool, bool, _core.Merge | None, bool]

# A file in one of these formats may have lengths that were not read.
LISTS_OF_EDGES = "edges", "graphml", "gml", "pajek", "dimacs", "adjlist"


def fingerprint(csr: Array) -> tuple[int, int | None] | None:
    is_csr = getattr(csr, "format", None) == "csr"
    return (csr.nnz, family_of(csr).checksum(csr)) if is_csr else None


@dataclasses.dataclass(frozen=True)
class FileEntries:
    """`steps` are the cleanings that were asked for since, which are made only when needed.

    merge: the rule by which the table's matrix was made undirected, if it was.
    lost_lengths: whether an earlier cleaning added up repeated lengths, or dropped those of 0.
    """

    table: _core.Table
    merge: _core.Merge | None
    steps: tuple[CleaningSteps, ...] = ()
    lost_lengths: bool = False
    fingerprint: tuple[int, int | None] | None = None

    def cleaned(self, steps: CleaningSteps) -> Self:
        return dataclasses.replace(self, steps=(*self.steps, steps))

    def attach(self, csr: Array) -> Self:
        """Marks the matrix that was made of these entries, and remembers its contents."""
        table = self.table
        lost_direction = (
            self.merge is not None and table.direction is not _core.Direction.undirected
        )
        mark_losses(csr, lost_direction, table.values.rows > 0 or table.format in LISTS_OF_EDGES)
        return dataclasses.replace(self, fingerprint=fingerprint(csr))

    def describes(self, csr: Array) -> bool:
        return fingerprint(csr) == self.fingerprint

    def load(self, context: _core.Context, csr: Array) -> tuple[_core.Table, bool]:
        """The entries after the cleanings, and whether those changed what the lengths mean."""
        if not self.describes(csr):
            raise ValueError(
                "the table's matrix was changed after the file was read; pass the matrix itself"
            )
        table, lost_lengths = self.table, self.lost_lengths
        for steps in self.steps:
            cleaned = _core.clean_table(context, table, *steps)
            lost_lengths = cleaned.values.rows > 0 and (
                lost_lengths or has_repeats_or_zeros(context, table)
            )
            table = cleaned
        return table, lost_lengths


def has_repeats_or_zeros(context: _core.Context, table: _core.Table) -> bool:
    entries, _, nonzeros = _core.describe_table(context, table)[1:4]
    return bool(nonzeros != entries) and not table.is_dense


def losses_of(csr: Array) -> tuple[bool, bool]:
    """Whether a matrix lost its file's direction, and its lengths. A change removes the mark."""
    mark = getattr(csr, "__dict__", {}).get(ATTRIBUTE)
    return mark[1] if mark and mark[0] == fingerprint(csr) else (False, False)


def mark_losses(csr: Array, lost_direction: bool, lost_lengths: bool) -> None:
    if lost_direction or lost_lengths:
        setattr(csr, ATTRIBUTE, (fingerprint(csr), (lost_direction, lost_lengths)))


def check_bare_matrix(csr: Array, *, needs_direction: bool, needs_lengths: bool) -> None:
    lost_direction, lost_lengths = losses_of(csr)
    if needs_direction and lost_direction:
        raise ValueError(
            "graph is the matrix that read_graph made undirected, and the file may be directed; "
            "pass the table itself, or give directed=False"
        )
    if needs_lengths and lost_lengths:
        raise ValueError(
            "graph is a matrix in which a file's lengths were rounded, added up or left out; pass "
            "the table itself, as it was read"
        )
