"""Takes a data frame as rows of features, with ids and labels, as `read_matrix` takes a file."""

from collections.abc import Sequence

import numpy as np

from . import _core
from ._arguments import warn_caller
from ._arrays import Array
from ._columns import Columns
from ._core import Expect, Role, Weighting
from ._edge_frames import EdgeFrame, in_id_order, without_signs
from ._edge_list import names_table
from ._frame_columns import NamedColumn, as_list, complete_factors, named_columns, refuse_missing
from ._frame_rules import Choices, Sample, columns_with
from ._frames import Frame, frame_values, row_names
from ._job import start_on_host
from ._keys import Keys
from ._table import Labels, Origin, Table


def features_table(
    title: str,
    matrix: Array,
    origin: Origin,
    column_names: Sequence[str] | None,
    labels: Labels | None = None,
    symbols: Sequence[str] | None = None,
) -> Table:
    """A table around a matrix, which is not copied."""
    with start_on_host() as job:
        columns = (
            _core.create_columns(job.context, title.encode(), None, None, matrix.shape[1])
            if column_names is None
            else Columns(title, column_names, symbols).table(job.context)
        )
        return Table(
            matrix,
            "",
            None if labels is None else labels.labels,
            [] if labels is None else labels.classes,
            False,
            False,
            names_table(job, matrix.shape[0], origin.keys, labels),
            _core.column_names(job.context, columns),
            columns,
            _origin=origin,
        )


def distinct_keys(names: list[Array]) -> Keys | None:
    return Keys(names) if len(set(names)) == len(names) else None


def column_labels(title: str, column: NamedColumn) -> Labels:
    codes, distinct = complete_factors(title, column)
    classes = Keys(in_id_order(distinct))
    return Labels(classes.find(title, distinct)[codes], classes.texts)


def stack_vectors(title: str, column: NamedColumn) -> Array:
    """A column that holds a vector in each row, as Parquet stores embeddings."""
    vectors = np.asarray(column.values)
    if vectors.ndim == 1:
        refuse_missing(title, column.name, np.fromiter(map(np.isscalar, vectors), bool))
        try:
            vectors = np.stack(vectors.tolist())
        except ValueError:
            raise ValueError(
                f"{title}: the column {column.name!r} has a missing vector, or vectors of several "
                "lengths; give each row one of the same length"
            ) from None
    return vectors


def dense_table(frame: Frame, sample: Sample, read: _core.Table, choices: Choices) -> Table:
    title, columns, features = sample.title, named_columns(frame), columns_with(read, Role.feature)
    vectors = [at for at in features if isinstance(sample.values[at][0], list | np.ndarray)]
    if vectors and len(features) > 1:
        raise ValueError(
            f"{title} has vectors in the column {sample.names[vectors[0]]!r}, and other numbers "
            f"too; choose with columns=[{sample.names[vectors[0]]!r}], in libgraph.as_matrix"
        )
    keys = distinct_keys(as_list(frame.index)) if row_names(frame) is not None else None
    labels = next(
        (column_labels(title, columns[at]) for at in columns_with(read, Role.label)), None
    )
    for at in columns_with(read, Role.id):
        codes, distinct = complete_factors(title, columns[at])
        if len(distinct) == len(codes):
            keys = Keys(Keys(distinct).take(codes))
        elif choices.get("id_column") is not None or not isinstance(distinct[0], str):
            raise ValueError(
                f"{title}: the column {columns[at].name!r} repeats an id; give each row its own, "
                "or choose with id_column='none' and drop_columns, in libgraph.as_matrix"
            )
        else:
            warn_caller(f"{title}: left out the column {columns[at].name!r}, whose ids repeat")
    warn_caller(*sample.warnings(read))
    if vectors:
        matrix = stack_vectors(title, columns[vectors[0]])
        return features_table(title, matrix, Origin(keys), None, labels)
    names = [sample.names[at] for at in features]
    return features_table(title, frame_values(frame, features), Origin(keys), names, labels)


def frame_table(title: str, frame: Frame, choices: Choices) -> Table:
    columns = named_columns(frame)
    sample = Sample(title, "as_matrix", columns)
    read = sample.read(Expect.features, choices)
    if read.format != "edges":
        return dense_table(frame, sample, read, choices)
    # Only the question of which column holds the values concerns a matrix, and not their signs.
    sample.check_weights(without_signs(sample).read(Expect.graph, choices), Weighting.strengths)
    entries = EdgeFrame(columns, sample, choices, read).edges(Expect.features)
    return entries.table(undirected=False)
