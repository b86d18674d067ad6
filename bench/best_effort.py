"""Compares the modularity of Leiden's best effort with that of VieClus, and prints a table.

    python3 bench/best_effort.py power.graph ca-GrQc.txt --peer-results build/vieclus.json

It needs the Python packages libgraph and vieclus. The wheel of vieclus 1.3.1 needs AVX-512, and
that of 1.2.0 does not. Both programs get one thread, and each file's graph without weights or
self-loops. Times are CPU times. VieClus stops by the clock, so give it an idle core.

It exits with 1 if a seed is more than 0.0001 below VieClus.
"""

import argparse
import json
import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy

import libgraph
from communities import modularity
from devices import place
from job import size_of
from similarity_peers import scipy_matrix
from workloads import Workload, undirected, xp

PEER_SECONDS = 40
TOLERANCE = 1e-4


@dataclass(frozen=True)
class Result:
    modularity: float
    seconds: float


def read(path: Path) -> Workload:
    matrix = libgraph.read_graph(path, weights="none").matrix.tocoo()
    rows, cols = (xp.asarray(ends, dtype=xp.int64) for ends in (matrix.row, matrix.col))
    return undirected(rows, cols, matrix.shape[0])


def run_libgraph(graph: Workload, seed: int) -> Result:
    matrix, device = scipy_matrix(graph), libgraph.Device("cpu", threads=1)
    start = time.process_time()
    found = libgraph.leiden(matrix, effort="best", seed=seed, device=device)
    seconds = time.process_time() - start
    return Result(modularity(graph, found.labels), seconds)


@contextmanager
def output_discarded() -> Iterator[None]:
    """VieClus prints its progress from C++, even when it is told not to."""
    sys.stdout.flush()
    with os.fdopen(os.dup(1), "wb") as saved, Path(os.devnull).open("wb") as sink:
        os.dup2(sink.fileno(), 1)
        try:
            yield
        finally:
            os.dup2(saved.fileno(), 1)


def run_vieclus(graph: Workload) -> Result:
    import vieclus

    vertices, entries = size_of(graph)
    offsets, indices = (place(graph[part], "cpu").tolist() for part in ("indptr", "indices"))
    start = time.process_time()
    with output_discarded():
        _, labels = vieclus.cluster(
            [1] * vertices, offsets, [1] * entries, indices, time_limit=PEER_SECONDS
        )
    seconds = time.process_time() - start
    return Result(modularity(graph, numpy.array(labels)), seconds)


def recall_or_run_vieclus(name: str, graph: Workload, record: Path | None) -> Result:
    known = json.loads(record.read_text()) if record and record.exists() else {}
    if name not in known:
        known[name] = asdict(run_vieclus(graph))
        if record:
            record.write_text(json.dumps(known, indent=1))
    return Result(**known[name])


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("graphs", type=Path, nargs="+", metavar="FILE")
    add("--seeds", type=int, default=3, help="the number of our runs on each graph; default 3")
    add(
        "--peer-results",
        type=Path,
        metavar="FILE",
        help="keeps the results of VieClus as JSON, by the graph's file name, for later runs",
    )
    arguments = parser.parse_args()
    if arguments.seeds < 1:
        parser.error("--seeds must be at least 1")
    print("| Graph | Entries | VieClus | Its seconds | Our lowest | Our highest | Our seconds |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    behind = False
    for path in arguments.graphs:
        graph = read(path)
        peer = recall_or_run_vieclus(path.name, graph, arguments.peer_results)
        ours = [run_libgraph(graph, seed) for seed in range(arguments.seeds)]
        lowest, highest = (pick(run.modularity for run in ours) for pick in (min, max))
        behind |= lowest < peer.modularity - TOLERANCE
        print(
            f"| `{path.name}` | {size_of(graph)[1]:,} | {peer.modularity:.6f} | {peer.seconds:.0f} "
            f"| {lowest:.6f} | {highest:.6f} | {max(run.seconds for run in ours):.1f} |",
            flush=True,
        )
    return int(behind)


if __name__ == "__main__":
    sys.exit(main())
