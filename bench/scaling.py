"""Prints how times change with an input's size, or with the number of CPU threads.

    python3 bench/scaling.py size --device cuda
    python3 bench/scaling.py threads social road --scale 0.1
    python3 bench/scaling.py analytics follows --analytic strong
    python3 bench/scaling.py knn points places

`size` times Louvain and Leiden on each graph at --scale and at a tenth of it. The stored entries do
not grow exactly ten times, so its last column is ten times the ratio of the times for one entry: 10
is linear. `analytics` does the same for the analytics, and for their peak memory too, and `knn`
for cases of run.py's knn. `threads` times Louvain and Leiden on the CPU, on 1, 2, 4 and so on up to
--threads. It exits with 1 if a result is wrong, or differs between two numbers of threads.
"""

import argparse
import dataclasses
import math
import sys

import analytics
import devices
import knn
import options
from communities import EFFORTS, METHODS, run_libgraph
from job import Row, Settings, size_of
from table import print_cells, print_header
from workloads import GRAPHS, WORKLOADS, Workload

NAMES = [make.__name__ for make in GRAPHS]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("by", choices=("size", "threads", "analytics", "knn"))
    add(
        "names",
        nargs="*",
        metavar="GRAPH",
        help="default: all of the job's graphs; for knn, points",
    )
    add("--scale", type=float, default=1.0, help="the share of a graph's full size; default 1")
    add("--method", choices=METHODS, help="default: both")
    add("--effort", choices=EFFORTS, default="default")
    options.add_shared(parser)
    arguments = parser.parse_intermixed_args()
    options.check_shared(parser, arguments)
    names = {"analytics": [*analytics.JOB.cases], "knn": [*knn.CASES]}.get(arguments.by, NAMES)
    if arguments.method if arguments.by == "analytics" else arguments.analytic:
        parser.error("only analytics takes --analytic, and it takes no --method")
    if unknown := [name for name in arguments.names if name not in names]:
        parser.error(f"there is no graph {unknown[0]}; choose from {', '.join(names)}")
    if not arguments.scale > 0:
        parser.error("--scale must be above 0")
    arguments.names = arguments.names or (["points"] if arguments.by == "knn" else names)
    arguments.methods = [arguments.method] if arguments.method else METHODS
    return arguments


def time_method(settings: Settings, graph: Workload, method: str) -> tuple[float, bytes]:
    """The milliseconds, and the bytes of the result."""
    row, result = run_libgraph(settings, graph, settings.devices[0], method, settings.efforts[0])
    if row.wrong or row.seconds is None:
        sys.exit(f"{row.program}: {row.note}")
    return 1000 * row.seconds, result


def print_by_size(settings: Settings, arguments: argparse.Namespace) -> None:
    scales = (arguments.scale / 10, arguments.scale)
    figures = [f"{figure} at {scale:g}" for scale in scales for figure in ("entries", "ms")]
    figures.append("for 10 times the entries")
    widths = (-9, -7, *(max(len(title), 11) for title in figures))
    print_header(("graph", "method", *figures), widths)
    for name in arguments.names:
        small, large = (WORKLOADS[name](scale) for scale in scales)
        few, many = size_of(small)[1], size_of(large)[1]
        for method in arguments.methods:
            short, long = (time_method(settings, graph, method)[0] for graph in (small, large))
            ratio = 10 * (long / many) / (short / few)
            cells = (f"{few:,}", f"{short:.2f}", f"{many:,}", f"{long:.2f}", f"{ratio:.1f}")
            print_cells((name, method.title(), *cells), widths)


def time_analytics(settings: Settings, name: str, scale: float) -> tuple[int, list[Row]]:
    """The graph's number of entries, and a row for each analytic."""
    graph = WORKLOADS[name](scale)
    rows = list(analytics.run(name, settings, graph))
    for row in rows:
        if row.wrong:
            sys.exit(f"{row.figures['analytic']} on {name}: {row.note}")
    return size_of(graph)[1], rows


def print_analytics(settings: Settings, arguments: argparse.Namespace) -> None:
    scales = (arguments.scale / 10, arguments.scale)
    figures = [f"{figure} at {scale:g}" for scale in scales for figure in ("entries", "ms")]
    figures += ["time for 10 times the entries", "peak memory"]
    widths = (-9, -11, *(max(len(title), 11) for title in figures))
    print_header(("graph", "analytic", *figures), widths)
    for name in arguments.names:
        (few, small), (many, large) = (time_analytics(settings, name, scale) for scale in scales)
        for rows in zip(small, large, strict=True):
            short, long = (1000 * (row.seconds or math.nan) for row in rows)
            low, high = (row.peak_bytes or math.nan for row in rows)
            ratios = (f"{10 * few / many * ratio:.1f}" for ratio in (long / short, high / low))
            cells = (f"{few:,}", f"{short:.2f}", f"{many:,}", f"{long:.2f}", *ratios)
            print_cells((name, rows[0].figures["analytic"], *cells), widths)


def time_knn(settings: Settings, name: str, scale: float) -> tuple[int, float]:
    """The case's number of rows, and its milliseconds."""
    case = knn.CASES[name]
    data = WORKLOADS[case.workload](scale)
    row = next(case.run(settings, data))
    if row.wrong or row.seconds is None:
        sys.exit(f"{name}: {row.note}")
    return size_of(data)[0], 1000 * row.seconds


def print_knn(settings: Settings, arguments: argparse.Namespace) -> None:
    scales = (arguments.scale / 10, arguments.scale)
    figures = [f"{figure} at {scale:g}" for scale in scales for figure in ("rows", "ms")]
    figures.append("ratio of the times")
    widths = (-9, *(max(len(title), 11) for title in figures))
    print_header(("case", *figures), widths)
    for name in arguments.names:
        (few, short), (many, long) = (time_knn(settings, name, scale) for scale in scales)
        cells = (f"{few:,}", f"{short:.2f}", f"{many:,}", f"{long:.2f}", f"{long / short:.1f}")
        print_cells((name, *cells), widths)


def print_by_threads(settings: Settings, arguments: argparse.Namespace) -> None:
    counts = [1 << power for power in range(1, settings.threads.bit_length())]
    figures = ["ms on 1 thread", *(f"speed-up on {count}" for count in counts)]
    widths = (-9, -7, *map(len, figures))
    print_header(("graph", "method", *figures), widths)
    for name in arguments.names:
        graph = WORKLOADS[name](arguments.scale)
        for method in arguments.methods:
            alone, expected = time_method(dataclasses.replace(settings, threads=1), graph, method)
            cells = [name, method.title(), f"{alone:.2f}"]
            for count in counts:
                shared = dataclasses.replace(settings, threads=count)
                milliseconds, result = time_method(shared, graph, method)
                if result != expected:
                    sys.exit(f"{method} on {name}: WRONG: {count} threads give other bytes than 1")
                cells.append(f"{alone / milliseconds:.2f}")
            print_cells(cells, widths)


def main() -> None:
    arguments = parse_arguments()
    device = "cpu" if arguments.by == "threads" else arguments.device
    settings = Settings(
        devices=(device,),
        threads=arguments.threads,
        repeats=arguments.repeats,
        efforts=(arguments.effort,),
        analytics=tuple(arguments.analytic or ()),
        samples=arguments.samples,
    )
    hardware = devices.describe(device, settings.threads)
    if arguments.by == "analytics":
        print(f"## Analytics by size on {hardware}\n")
        print_analytics(settings, arguments)
        print()
        return
    if arguments.by == "knn":
        print(f"## kNN by size on {hardware}\n")
        print_knn(settings, arguments)
        print()
        return
    print(f"## Time by {arguments.by} on {hardware}\n")
    print(f"Effort {arguments.effort}; workloads at scale {arguments.scale:g}.\n")
    (print_by_size if arguments.by == "size" else print_by_threads)(settings, arguments)
    print()


if __name__ == "__main__":
    main()
