"""Times libgraph and its peers on one job, checks the results, and prints a Markdown table.

    python3 bench/run.py louvain --device cuda --compare-cpu
    python3 bench/run.py leiden --effort fast --effort default --tsv bench/communities.tsv
    python3 bench/run.py coo-to-csr social road --device cpu --scale 0.1
    python3 bench/run.py analytics social follows --analytic bfs --analytic pagerank
    python3 bench/run.py knn cells 'gauss100-*' --no-peers
    python3 bench/run.py pca wide --device cpu --scale 0.2
    python3 bench/run.py similarity --list

It needs the Python package `libgraph`, and CuPy for the GPU. It exits with 1 if a result of
libgraph's is wrong or a case fails; the other cases still run.
"""

import argparse
import fnmatch
import statistics
import sys
import traceback
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from pathlib import Path

import analytics
import communities
import coo_to_csr
import devices
import index
import knn
import layout
import markers
import members
import options
import pca
import pipeline
import results
import similarity
from job import Job, Row, Run, Settings, size_of
from table import Table
from timing import LONG_SECONDS
from workloads import WORKLOADS, Workload, read_edge_list

JOBS = {
    **communities.JOBS,
    "analytics": analytics.JOB,
    "members": members.JOB,
    "coo-to-csr": coo_to_csr.JOB,
    "similarity": similarity.JOB,
    "knn": knn.JOB,
    "index": index.JOB,
    "from-host": communities.HOST_JOB,
    "cpm": communities.CPM_JOB,
    "copies": communities.COPIES_JOB,
    "streamed": communities.STREAMED_JOB,
    "layout": layout.JOB,
    "pca": pca.JOB,
    "pipeline": pipeline.JOB,
    "markers": markers.JOB,
}


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("job", choices=JOBS)
    add("names", nargs="*", metavar="CASE", help="names or patterns; default: all, unless --graph")
    add("--list", action="store_true", help="print the job's cases, and stop")
    add(
        "--graph",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help="an edge list of integers and white space, plain or gzipped; may be repeated",
    )
    options.add_shared(parser)
    add("--scale", type=float, default=1.0, help="the share of a workload's full size; default 1")
    add(
        "--effort",
        choices=communities.EFFORTS,
        action="append",
        help="of Louvain and Leiden; may be repeated",
    )
    add("--recall", type=float, default=1.0, help="of kNN, held to the exact search; default 1")
    add("--tsv", type=Path, metavar="FILE", help="append Louvain's or Leiden's rows, for plot.py")
    add("--compare-cpu", action="store_true", help="also run on the CPU, and compare the results")
    add("--no-peers", action="store_true", help="run libgraph alone")
    add(
        "--peer-seconds",
        type=float,
        help="a peer's longer search is timed on a slice of the queries, and scaled; "
        "default 0.4 on a GPU, and 200 on the CPU, whose peers are slower on few queries",
    )
    add("--igraph", action="store_true", help="also run igraph, which is slow, on any device")
    return parser


def parse_arguments() -> argparse.Namespace:
    parser = make_parser()
    arguments = parser.parse_intermixed_args()
    job = JOBS[arguments.job]
    if arguments.list:
        print(*job.cases, sep="\n")
        parser.exit()
    patterns = arguments.names or ([] if arguments.graph else ["*"])
    arguments.names = []
    for pattern in patterns:
        if not (matches := fnmatch.filter(job.cases, pattern)):
            parser.error(f"{arguments.job} has no case {pattern}; see --list")
        arguments.names += matches
    if arguments.graph and not job.run_on_graph:
        parser.error(f"{arguments.job} takes no --graph")
    if arguments.peer_seconds is None:
        arguments.peer_seconds = 0.4 if arguments.device == "cuda" else 200
    if (arguments.effort or arguments.tsv) and arguments.job not in communities.JOBS:
        parser.error(f"{arguments.job} takes no --effort and no --tsv")
    if arguments.analytic and arguments.job != "analytics":
        parser.error(f"{arguments.job} takes no --analytic")
    if not 0 < arguments.recall <= 1 or (arguments.recall < 1 and arguments.job != "knn"):
        parser.error("only knn takes a --recall, above 0 and up to 1")
    if not arguments.scale > 0:
        parser.error("--scale must be above 0")
    options.check_shared(parser, arguments)
    if arguments.compare_cpu and arguments.device == "cpu":
        parser.error("--compare-cpu needs --device cuda")
    if arguments.tsv:
        try:
            results.prepare(arguments.tsv)
        except (OSError, ValueError) as error:
            parser.error(f"--tsv: {error}")
    return arguments


@lru_cache(maxsize=1)  # cases of one workload follow each other
def generate(name: str, scale: float) -> Workload:
    return WORKLOADS[name](scale)


def chosen_cases(
    job: Job, arguments: argparse.Namespace
) -> Iterator[tuple[str, Callable[[], Workload], Run]]:
    for name in arguments.names:
        case = job.cases[name]
        yield name, partial(generate, case.workload, arguments.scale), case.run
    if job.run_on_graph:
        for path in arguments.graph:
            yield path.name, partial(read_edge_list, path), job.run_on_graph


def run_case(
    table: Table, settings: Settings, name: str, load: Callable[[], Workload], run: Run
) -> Iterator[Row]:
    """Prints and yields the case's rows."""
    try:
        workload = load()
        for row in run(settings, workload):
            table.print_row(name, size_of(workload), row)
            yield row
    except Exception as error:  # one failure should not cost the other cases
        where = traceback.extract_tb(error.__traceback__)[-1]
        note = f"FAILED at {Path(where.filename).name}:{where.lineno}: {error!r}"
        row = Row("libgraph", settings.devices[0], note=note, wrong=True)
        table.print_row(name, None, row)
        yield row


def print_title(arguments: argparse.Namespace, settings: Settings) -> None:
    hardware = " and ".join(devices.describe(name, settings.threads) for name in settings.devices)
    method = f"Warm, median of {settings.repeats} (one run above {LONG_SECONDS:g} s)"
    scale = f"; workloads at scale {arguments.scale:g}" if arguments.names else ""
    print(f"## {JOBS[arguments.job].title} on {hardware}\n")
    print(f"{method if settings.repeats else 'One cold run'}{scale}.\n")


def main() -> int:
    arguments = parse_arguments()
    job = JOBS[arguments.job]
    settings = Settings(
        devices=(arguments.device, "cpu") if arguments.compare_cpu else (arguments.device,),
        threads=arguments.threads,
        repeats=arguments.repeats,
        peers=not arguments.no_peers,
        peer_seconds=arguments.peer_seconds,
        igraph=arguments.igraph,
        efforts=tuple(arguments.effort or ["default"]),
        recall=arguments.recall,
        analytics=tuple(arguments.analytic or ()),
        samples=arguments.samples,
    )
    print_title(arguments, settings)
    names = [*arguments.names, *(path.name for path in arguments.graph)]
    table = Table(job, max(map(len, names)))
    table.print_header()
    right, speedups = True, []
    for name, load, run in chosen_cases(job, arguments):
        # A workload at another scale is another graph.
        scaled = name in job.cases and arguments.scale != 1
        graph = f"{name} at {arguments.scale:g}" if scaled else name
        for row in run_case(table, settings, name, load, run):
            right &= not row.wrong
            if row.speedup:
                speedups.append(row.speedup)
            if arguments.tsv:
                results.append(arguments.tsv, graph, row)
    print()
    if speedups:
        mean = statistics.geometric_mean(speedups)
        print(f"Speed-up over the faster peer, in {len(speedups)} rows:", end=" ")
        print(f"{mean:.2f} in geometric mean, and {min(speedups):.2f} at least.\n")
    return 0 if right else 1


if __name__ == "__main__":
    sys.exit(main())
