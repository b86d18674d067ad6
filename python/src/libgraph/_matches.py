"""The pairs of records whose texts are alike, and the groups that those pairs join."""

import dataclasses
from collections.abc import Iterable, Mapping, Set
from typing import Any, TypeAlias

import numpy as np
import numpy.typing as npt

from . import _core
from ._arguments import FilePath, file_name, join_names
from ._devices import Device
from ._frame_columns import as_list, is_missing
from ._frames import is_frame, row_names
from ._job import Job, start, start_on_host
from ._outputs import grouped
from ._similarity import list_options, similarity_options

Column: TypeAlias = Iterable[Any]


@dataclasses.dataclass(frozen=True, eq=False)
class Records:
    """Texts, with the ids that `write_matches` and `write_groups` put beside them.

    ids: a distinct string or number for each text. Without them, records are numbered from 0.
    """

    texts: Column
    ids: Column | None = None


@dataclasses.dataclass(frozen=True, eq=False)
class Matches:
    """NumPy vectors of the pairs and of the groups. Records are given by their positions.

    a_rows, b_rows, similarities: the pairs, by their record of `a` and then best first.
    groups: the group of each record, with those of `b` after those of `a`. Groups are the
        connected components of the pairs, singletons included, and the largest is 0.
    sizes, representatives: for each group, its number of records, and the position in `groups` of
        the one whose listed similarities have the largest sum, among those of `b` if it has any.
    token_count, without_tokens: the number of distinct tokens, and of the records that have none.
    """

    a_rows: npt.NDArray[np.int32]
    b_rows: npt.NDArray[np.int32]
    similarities: npt.NDArray[np.float32]
    groups: npt.NDArray[np.int32]
    sizes: npt.NDArray[np.int32]
    representatives: npt.NDArray[np.int32]
    token_count: int
    without_tokens: int
    _found: _core.Matches = dataclasses.field(repr=False)


def read_records(
    path: FilePath, text_column: str, *, id_column: str | None = None, header: bool | None = None
) -> Records:
    """Reads lists of the texts and the ids of a CSV or TSV, as `--text-column` does.

    text_column, id_column: a name from the header, a number from 1 as a string, or "last". By
        default the ids are found by their column's name, and "none" reads none.
    header: whether the first line names the columns. A `text_column` that is no name needs it.
    """
    column = join_names("text_column", [text_column])
    ids = None if id_column is None else join_names("id_column", [id_column])
    with start_on_host() as job:
        found = _core.read_records(job.context, file_name(path), column, ids, header)
    return Records(found.texts, found.ids if found.id_column else None)


def encode_column(name: str, column: Column, *, takes_numbers: bool) -> bytes:
    if isinstance(column, str | bytes | Mapping | Set) or is_frame(column):
        raise TypeError(f"{name} is a {type(column).__name__}; give a list, or one column")
    values = [it if isinstance(it, str) or not is_missing(it) else "" for it in as_list(column)]
    for value in values:
        if not isinstance(value, str) and not (
            takes_numbers and isinstance(value, int | np.integer)
        ):
            raise TypeError(f"{name} holds {value!r}; give strings")
    return join_names(name, [str(it) for it in values])


def index_ids(column: Column) -> list[str] | None:
    """The index of a pandas Series, unless it only counts the records or repeats a value."""
    names = row_names(column)
    return names if names is not None and len(set(names) - {""}) == len(names) else None


def records_of(job: Job, name: str, given: Records | Column) -> _core.Records:
    records = given if isinstance(given, Records) else Records(given, index_ids(given))
    texts = encode_column(name, records.texts, takes_numbers=False)
    ids = None if records.ids is None else encode_column("ids", records.ids, takes_numbers=True)
    return _core.create_records(job.context, texts, ids)


def match_texts(
    a: Records | Column,
    b: Records | Column | None = None,
    *,
    tokens: str = "char:3",
    top: int | None = None,
    threshold: float | None = None,
    upper: bool = False,
    device: Device | str = "auto",
) -> Matches:
    """Each text's best matches in `b`, or among the others of `a`, by the cosine of TF-IDF vectors.

    a, b: strings, as a list, a column of pandas, Polars or PyArrow, or `Records`. A missing value
        is an empty text. One vocabulary and one set of document frequencies cover both. The index
        of a pandas Series gives the ids that are written.
    tokens: "word" or "char:N", which are scikit-learn's analysers `word` and `char_wb`.
    top, threshold, upper: as for `similarity_lists`.
    """
    if not isinstance(tokens, str) or "\0" in tokens:
        raise TypeError(f'tokens is {tokens!r}; give "word" or "char:N"')
    with start(device) as job:
        limits = list_options(similarity_options(job, None, False, None), top, threshold, upper)
        first, second = records_of(job, "a", a), None if b is None else records_of(job, "b", b)
        found = _core.find_matches(job.context, first, second, tokens, limits)
        counts = np.diff(job.fetch_vector(found.offsets))
        return Matches(
            a_rows=np.repeat(np.arange(len(counts), dtype=np.int32), counts),
            b_rows=job.fetch_vector(found.indices),
            similarities=job.fetch_vector(found.similarities),
            groups=job.fetch_vector(found.groups),
            sizes=job.fetch_vector(found.sizes),
            representatives=job.fetch_vector(found.representatives),
            token_count=found.token_count,
            without_tokens=found.without_tokens,
            _found=found,
        )


def handle_of(found: Matches) -> _core.Matches:
    if not isinstance(found, Matches):
        raise TypeError("found is not a result of match_texts; give one")
    return found._found


def write_matches(path: FilePath, found: Matches) -> None:
    """Writes each pair with both ids and texts, as CSV if the name says so and else as TSV."""
    with start_on_host() as job, grouped(job.context):
        _core.write_matches(job.context, file_name(path), handle_of(found))


def write_groups(path: FilePath, found: Matches) -> None:
    """Writes each record with its group, its size and its representative, as `--groups` does."""
    with start_on_host() as job, grouped(job.context):
        _core.write_groups(job.context, file_name(path), handle_of(found))
