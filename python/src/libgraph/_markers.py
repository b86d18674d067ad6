"""The marker genes of communities of cells."""

import dataclasses
from collections.abc import Mapping

import numpy as np

from . import _core
from ._arguments import FilePath, choose, file_name, whole
from ._arrays import Array, NumPy
from ._cells import refuse_genes_by_cells
from ._columns import Columns
from ._devices import Device
from ._files import names_of
from ._frames import is_frame
from ._inputs import matrix_input
from ._job import Job, lend, start, start_on_host
from ._labels import AnyLabels, label_names, number_labels
from ._members import Vector
from ._outputs import grouped
from ._vertex_order import in_vertex_order


@dataclasses.dataclass(frozen=True, eq=False)
class Markers:
    """NumPy vectors with an element for each community and feature, by community and falling score.

    communities: the community's label.
    columns: the feature's column in the counts.
    features, ids: its gene symbol, or else its name, and its id. None for a bare array.
    scores: Wilcoxon's z or Welch's t, against all the other rows.
    log2_fold_changes: as scanpy computes them, from the means of the logarithms.
    shares_in, shares_out: the share of the community's rows, and of the others, where it is not 0.
    p_adjusted: two-sided, and adjusted by Benjamini and Hochberg's method over all the features.
    """

    communities: Vector
    columns: Vector
    features: Vector | None
    ids: Vector | None
    scores: Vector
    log2_fold_changes: Vector
    shares_in: Vector
    shares_out: Vector
    p_adjusted: Vector
    _found: _core.Markers = dataclasses.field(repr=False)
    _names: _core.Table | None = dataclasses.field(repr=False)
    _labels: Vector = dataclasses.field(repr=False)


def fetch_markers(job: Job, found: _core.Markers, counts: Array, labels: Vector) -> Markers:
    """`counts` is the caller's input, and `labels` has each community's label."""
    fetch = Job(job.context, NumPy()).fetch_vector
    columns, given = fetch(found.features), Columns.of("counts", counts)
    names = given.table(job.context) if given else None
    return Markers(
        communities=labels[fetch(found.communities)],
        columns=columns,
        features=None if names is None else np.array(names.column_symbols, object)[columns],
        ids=None if names is None else np.array(names.column_ids, object)[columns],
        scores=fetch(found.scores),
        log2_fold_changes=fetch(found.fold_changes),
        shares_in=fetch(found.shares_in),
        shares_out=fetch(found.shares_out),
        p_adjusted=fetch(found.p_adjusted),
        _found=found,
        _names=names,
        _labels=labels,
    )


def markers(
    counts: Array,
    labels: AnyLabels,
    *,
    test: str = "wilcoxon",
    input: str = "whole_counts",
    top: int | None = None,
    device: Device | str = "auto",
) -> Markers:
    """Tests every column for each community against the rest, as scanpy's `rank_genes_groups` does.

    labels: a number or a string for each row, or a result that has them. One that is negative, NaN,
        None or "" leaves the row out.
    test: "wilcoxon", or "t" for Welch's.
    input: "whole_counts", or "counts" if they may have fractions, are normalised and go through
        log1p. "logs" have been through both already.
    top: keeps only this many of each community's highest scores.
    """
    refuse_genes_by_cells(counts)
    choices = choose("test", test, _core.MarkerTest), choose("input", input, _core.MarkerInput)
    kept = 0 if top is None else whole("top", top, 1)
    given, counts = counts, matrix_input("counts", counts)
    by_index = is_frame(given) and not isinstance(labels, Mapping)
    distinct, numbers = number_labels(in_vertex_order(labels, given if by_index else counts))
    with start(device, counts) as job:
        matrix, rows = job.matrix("counts", counts), lend("labels", numbers)
        found = _core.markers(job.context, matrix, rows, len(distinct), *choices, kept)
        return fetch_markers(job, found, counts, distinct)


def write_markers(path: FilePath, found: Markers) -> None:
    """Writes the table of `graphtool markers`, as CSV if the name says so and else as TSV."""
    if not isinstance(found, Markers):
        raise TypeError("found is not a result of markers; give one")
    with start_on_host() as job, grouped(job.context):
        labels = names_of(job, "communities", label_names(found._labels))
        _core.write_markers(job.context, file_name(path), found._found, found._names, labels)
