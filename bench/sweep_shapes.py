"""The searches that sweep.py times: their shapes, their inputs, and their floors."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

from workloads import Workload, csr, normal, uniform, xp

PRODUCT_METRICS = ("euclidean", "sqeuclidean", "cosine", "correlation", "dot", "hellinger")
SET_METRICS = ("jaccard", "dice", "overlap")
TERM_METRICS = ("manhattan", "chebyshev", "hamming", "canberra", "braycurtis", "minkowski")
METRICS = (*PRODUCT_METRICS, "tanimoto", *SET_METRICS, *TERM_METRICS, "jensenshannon")
MINKOWSKI_POWER = 3

# The least float32 operations in a term of these metrics. Every other takes two. A division or a
# logarithm counts as sixteen, which is its cost on a GPU's special function units.
TERM_OPERATIONS = {"canberra": 16, "jensenshannon": 16, "braycurtis": 4, "minkowski": 4}

WIDTHS = (2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128, 192, 256, 384, 512, 768, 1024, 2048, 4096)
DENSITIES = (0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1)

# A call takes at least about this long, to launch its kernels or to wake its threads.
LATENCY_SECONDS = 5e-5

AXES = ("width", "k", "density", "metric", "queries")

# A point that is more than this many times worse than a neighbour is a cliff.
CLIFF = 3


class Point(NamedTuple):
    """A timed shape, as a line of the TSV."""

    axis: str
    series: str
    at: str
    ms: float
    floor_ms: float
    jump: float


@dataclass(frozen=True)
class Shape:
    rows: int
    width: int
    metric: str = "euclidean"
    k: int = 10
    density: float | None = None  # None is dense
    queries: int | None = None  # None is a self-join; other queries search an index


@dataclass(frozen=True)
class Series:
    """Shapes that differ only along one axis, which is a field of theirs."""

    axis: str
    name: str
    shapes: tuple[Shape, ...]


@dataclass(frozen=True)
class Ceilings:
    """What a device does in a second: bytes moved, and operations in its fastest product of
    matrices and in float32."""

    bytes: float
    product: float
    float32: float


def vary(axis: str, name: str, base: Shape, values: tuple[float | str, ...]) -> Series:
    changes = ({axis: value} for value in values)
    shapes = (replace(base, **change) for change in changes)  # type: ignore[arg-type]
    return Series(axis, name, tuple(shape for shape in shapes if shape.k < shape.rows))


def all_series(scale: float) -> Iterator[Series]:
    few, many, most = (max(16, int(rows * scale)) for rows in (20_000, 100_000, 500_000))
    yield vary("width", "euclidean", Shape(many, 0), WIDTHS)
    yield vary("width", "manhattan", Shape(few, 0, "manhattan"), WIDTHS)
    searched = {
        "3 columns": Shape(many, 3),
        "128 columns": Shape(many, 128),
        "sparse cosine": Shape(many, 4096, "cosine", density=0.005),
    }
    for name, base in searched.items():
        yield vary("k", name, base, tuple(2**power for power in range(11)))
    for metric in ("cosine", "jaccard", "manhattan"):
        yield vary("density", metric, Shape(few, 1024, metric), DENSITIES)
    yield vary("metric", "64 columns", Shape(few, 64), METRICS)
    yield vary("metric", "sparse", Shape(few, 1024, density=0.02), METRICS)
    plane = ("euclidean", "cosine", "manhattan", "chebyshev", "minkowski", "haversine")
    yield vary("metric", "2 columns", Shape(many, 2), plane)
    counts = tuple(4**power for power in range(9) if 4**power <= many)
    for name, base in searched.items():
        yield vary("queries", name, replace(base, rows=most), counts)


@lru_cache(maxsize=2)  # the rows and the queries
def make_rows(stream: int, rows: int, width: int, density: float | None, signed: bool) -> Workload:
    if density is None:
        x = normal(stream, rows, width)
        return {"x": x if signed else xp.maximum(x, 0) + (xp.arange(width) == 0).astype(x.dtype)}
    # Each row has one entry in each of some equal runs of the columns.
    each = max(1, round(density * width))
    place = xp.arange(rows * each, dtype=xp.int64)
    start, end = (place % each * width // each, (place % each + 1) * width // each)
    cols = start + (uniform(stream, len(place)) * (end - start)).astype(xp.int64)
    matrix = csr(place // each, cols, (rows, width))
    return matrix | {"data": (0.1 + uniform(stream + 1, len(place))).astype(xp.float32)}


def inputs_of(shape: Shape) -> tuple[Workload, Workload | None]:
    """The rows and the queries. Dense ones are normal, or rectified for sets and distributions."""
    signed = shape.metric not in (*SET_METRICS, "hamming", "hellinger", "jensenshannon")
    form = shape.width, shape.density, signed
    queries = None if shape.queries is None else make_rows(1703, shape.queries, *form)
    return make_rows(1701, shape.rows, *form), queries


def pair_seconds(shape: Shape, ceilings: Ceilings) -> float:
    """The cheaper of a pair's terms in every column, and of those in the columns that it shares."""
    term = TERM_OPERATIONS.get(shape.metric, 2) / ceilings.float32
    by_product = shape.metric in (*PRODUCT_METRICS, "tanimoto", "haversine", *SET_METRICS)
    dense = shape.width * (2 / ceilings.product if by_product else term)
    shared = shape.width * (shape.density or 1) ** 2 * term
    return 2 / ceilings.float32 + min(dense, shared)


def floor_seconds(shape: Shape, ceilings: Ceilings) -> float:
    """An estimate of the least time for an exact search.

    It compares each pair once, but in few dimensions only the 2^width cells of k rows around a
    query. It reads each query and its neighbours, and writes the lists. Unless it can skip rows, as
    a tree or an inverted index does, it reads every row.
    """
    queries = shape.queries or shape.rows
    share = min(1, shape.k * 2.0 ** min(shape.width, 64) / shape.rows)
    pairs = queries * shape.rows * share / (1 if shape.queries else 2)
    row_bytes = shape.width * (8 * shape.density if shape.density else 4)
    rows_read = shape.rows * min(1, queries * share * (shape.density or 1))
    moved = (rows_read + queries * (shape.k + 1)) * row_bytes + 8 * queries * shape.k
    return LATENCY_SECONDS + max(pairs * pair_seconds(shape, ceilings), moved / ceilings.bytes)


def jumps(axis: str, times: list[float], floors: list[float]) -> list[float]:
    """How many times worse each point is than its best neighbour.

    A point may take its neighbour's time, or more in proportion to its floor. Metrics have no
    order, so there the neighbour is the median of the others.
    """

    def jump(at: int, other: int) -> float:
        return times[at] / (times[other] * max(1, floors[at] / floors[other]))

    found = []
    for at in range(len(times)):
        others = [other for other in range(len(times)) if other != at]
        if axis == "metric":
            found.append(sorted(jump(at, other) for other in others)[len(others) // 2])
        else:
            near = (jump(at, other) for other in others if abs(other - at) == 1)
            found.append(max(near, default=math.nan))
    return found
