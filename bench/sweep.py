"""Looks for cliffs: times the exact search along one axis at a time, and compares neighbours.

    python3 bench/sweep.py --device cuda --tsv bench/sweep.tsv
    python3 bench/sweep.py width density --device cpu --scale 0.1

Each time is printed over its floor, which sweep_shapes.py estimates from rates that are measured
first. `jump` says how many times worse a point is than its best neighbour, after allowing for their
floors, and a jump above 3 is marked as a cliff. sweep_plot.py draws the TSV.
"""

import argparse
from collections.abc import Callable
from pathlib import Path

import numpy

import devices
import options
from devices import place
from job import shape_of
from libgraph import _core
from library import open_context, sparse_matrix, view
from sweep_shapes import (
    AXES,
    CLIFF,
    MINKOWSKI_POWER,
    Ceilings,
    Point,
    Series,
    Shape,
    all_series,
    floor_seconds,
    inputs_of,
    jumps,
)
from table import print_cells, print_header
from timing import measure, time_once
from workloads import CSR_PARTS, Workload, xp

# A search is repeated, up to --repeats times, until its runs have taken this long together. The
# least time counts, so a long search has no run to warm up.
ENOUGH_SECONDS = 0.05

# The sides of the square matrices that fill each device, for measuring its ceilings.
PROBE_SIDES = {"cuda": 8192, "cpu": 1024}

TITLES = ("axis", "series", "at", "ms", "floor, ms", "over the floor", "jump", "note")
WIDTHS = (-7, -13, 13, 9, 9, 14, 5, -5)


def measure_ceilings(device: str) -> Ceilings:
    """NumPy copies on one thread, and multiplies on as many as its BLAS has."""
    library, side = (xp if device == "cuda" else numpy), PROBE_SIDES[device]

    def product_rate(dtype: str) -> float:
        square = library.ones((side, side), dtype)
        return 2 * side**3 / measure(lambda: square @ square, 3)[0]

    source, target = (library.ones(16 * side**2, "uint16") for _ in range(2))
    copying, _ = measure(lambda: library.copyto(target, source), 3)
    float32 = product_rate("float32")
    product = product_rate("float16") if device == "cuda" else float32
    return Ceilings(2 * source.nbytes / copying, product, float32)


def load(context: _core.Context, device: str, matrix: Workload) -> _core.Matrix:
    if "x" in matrix:
        return _core.dense_matrix(context, view(place(matrix["x"], device)))
    views = [view(place(matrix[part], device)) for part in CSR_PARTS]
    return sparse_matrix(context, shape_of(matrix), views)


def prepare_search(context: _core.Context, device: str, shape: Shape) -> Callable[[], _core.Lists]:
    """A self-join, or the queries of an index that is built here."""
    rows, queries = (matrix and load(context, device, matrix) for matrix in inputs_of(shape))
    settings = _core.KnnOptions(context, shape.metric, MINKOWSKI_POWER, None, False, 1, 0)
    assert rows
    if not queries:
        return lambda: _core.knn(context, rows, None, shape.k, settings)
    index = _core.make_index(context, rows, settings)
    return lambda: _core.search(context, index, queries, shape.k)


def least_seconds(search: Callable[[], _core.Lists], repeats: int) -> float:
    times = [time_once(search)[0]]
    while len(times) <= repeats and sum(times) < ENOUGH_SECONDS:
        times.append(time_once(search)[0])
    return min(times)


def time_series(
    context: _core.Context, arguments: argparse.Namespace, series: Series, ceilings: Ceilings
) -> list[Point]:
    times = [
        least_seconds(prepare_search(context, arguments.device, shape), arguments.repeats)
        for shape in series.shapes
    ]
    floors = [floor_seconds(shape, ceilings) for shape in series.shapes]
    figures = zip(series.shapes, times, floors, jumps(series.axis, times, floors), strict=True)
    return [
        Point(
            series.axis, series.name, str(getattr(shape, series.axis)), 1e3 * t, 1e3 * floor, jump
        )
        for shape, t, floor, jump in figures
    ]


def print_point(point: Point) -> None:
    figures = (f"{point.ms:.2f}", f"{point.floor_ms:.2f}", f"{point.ms / point.floor_ms:.1f}")
    note = "CLIFF" if point.jump > CLIFF else ""
    print_cells((point.axis, point.series, point.at, *figures, f"{point.jump:.1f}", note), WIDTHS)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("axes", nargs="*", metavar="AXIS", help=f"of {', '.join(AXES)}; default: all")
    add("--scale", type=float, default=1.0, help="the share of the full rows; default 1")
    add("--tsv", type=Path, metavar="FILE", help="write the points, for sweep_plot.py")
    options.add_device(parser)
    arguments = parser.parse_intermixed_args()
    options.check_device(parser, arguments)
    if unknown := [axis for axis in arguments.axes if axis not in AXES]:
        parser.error(f"there is no axis {unknown[0]}; choose from {', '.join(AXES)}")
    if not arguments.scale > 0:
        parser.error("--scale must be above 0")
    if arguments.tsv:
        try:
            arguments.tsv.touch()
        except OSError as error:
            parser.error(f"--tsv: {error}")
    return arguments


def main() -> None:
    arguments = parse_arguments()
    ceilings = measure_ceilings(arguments.device)
    context = open_context(arguments.device, arguments.threads)
    print(f"## The search by shape on {devices.describe(arguments.device, arguments.threads)}\n")
    print(
        f"Rows at scale {arguments.scale:g}. The floors are from {ceilings.bytes / 1e9:,.0f} GB/s, "
        f"{ceilings.product / 1e12:.3g} TFLOP/s in the fastest product, "
        f"and {ceilings.float32 / 1e12:.3g} in float32.\n"
    )
    print_header(TITLES, WIDTHS)
    points: list[Point] = []
    for series in all_series(arguments.scale):
        if series.axis in (arguments.axes or AXES):
            for point in time_series(context, arguments, series, ceilings):
                print_point(point)
                points.append(point)
    print(f"\n{sum(point.jump > CLIFF for point in points)} of {len(points)} points are cliffs.\n")
    if arguments.tsv:
        lines = [Point._fields, *((*it[:3], *(f"{x:.4g}" for x in it[3:])) for it in points)]
        arguments.tsv.write_text("".join("\t".join(line) + "\n" for line in lines))


if __name__ == "__main__":
    main()
