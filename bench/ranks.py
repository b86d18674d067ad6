"""Prints how graphtool-mpi's time and memory change with its ranks, each on one thread.

    python3 bench/ranks.py cells documents social --scale 0.2 --ranks 1 4 8

A time is the summary's, in the median run: it has the reading and the writing, and not MPI's own
start. Memory is the most that any rank had resident. It exits with 1 if two runs write different
bytes.
"""

import argparse
import hashlib
import json
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy

import devices
from table import print_cells, print_header
from workloads import WORKLOADS, Array

# The name of each job's input is that of its workload.
JOBS = {
    "cells": "knn cells.npy -k 15 -o out.npz",
    "recall": "knn cells.npy -k 15 --recall 0.95 -o out.npz",
    "documents": "similarity documents.npz --top 10 -o out.npz",
    "social": "louvain social.txt -o out.tsv",
}
# Each rank runs as a child of this small program, which records the child's peak memory.
WATCHER = """import os, sys
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
print(usage.ru_maxrss, file=open("peaks", "a"))
sys.exit(os.waitstatus_to_exitcode(status))"""
TITLES = ("job", "ranks", "seconds", "efficiency", "peak MiB", "of the first's")
WIDTHS = (-9, *map(len, TITLES[1:]))


def save_edges(path: Path, offsets: Array, targets: Array) -> None:
    """An edge list that has each edge of a symmetric matrix once."""
    sources = numpy.repeat(numpy.arange(len(offsets) - 1), numpy.diff(offsets))
    pairs = numpy.column_stack((sources, targets))[sources < targets]
    with path.open("w") as file:
        for part in numpy.array_split(pairs, len(pairs) // 100_000 + 1):
            file.write("%d %d\n" * len(part) % tuple(part.ravel().tolist()))


def save_input(path: Path, scale: float) -> None:
    workload = WORKLOADS[path.stem](scale)
    arrays = {key: devices.place(array, "cpu") for key, array in workload.items()}
    devices.free_pools()
    if path.suffix == ".npy":
        numpy.save(path, arrays["x"])
    elif path.suffix == ".txt":
        save_edges(path, arrays["indptr"], arrays["indices"])
    else:
        numpy.savez(path, format="csr", **arrays)


def run_ranks(
    folder: Path, name: str, ranks: int, arguments: argparse.Namespace
) -> tuple[float, float, bytes]:
    """The seconds, the peak in MiB, and a digest of the result."""
    job = f"{JOBS[name]} --device {arguments.device} --threads 1 --json"
    launch = ["mpirun", "-n", str(ranks), sys.executable, "-S", "-c", WATCHER]
    run = subprocess.run(
        [*launch, arguments.program.resolve(), *job.split()],
        cwd=folder,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        stdout=subprocess.PIPE,
        check=True,
    )
    peak = max(map(int, (folder / "peaks").read_text().split())) / 1024
    (folder / "peaks").unlink()
    digest = hashlib.sha256((folder / JOBS[name].split()[-1]).read_bytes()).digest()
    return json.loads(run.stdout)["seconds"], peak, digest


def print_job(folder: Path, name: str, arguments: argparse.Namespace) -> None:
    save_input(folder / JOBS[name].split()[1], arguments.scale)
    first = None
    for ranks in arguments.ranks:
        runs = [run_ranks(folder, name, ranks, arguments) for _ in range(arguments.repeats)]
        seconds, peak, digest = statistics.median_low(runs)
        first = first or (seconds * ranks, peak, digest)
        if any(run[2] != first[2] for run in runs):
            sys.exit(f"{name}: WRONG: {ranks} ranks give other bytes than {arguments.ranks[0]}")
        figures = (f"{seconds:.2f}", f"{first[0] / (seconds * ranks):.0%}", f"{peak:.0f}")
        print_cells((name, str(ranks), *figures, f"{peak / first[1]:.0%}"), WIDTHS)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("names", nargs="+", choices=JOBS, metavar="JOB", help=", ".join(JOBS))
    add("--scale", type=float, default=1.0, help="the share of an input's full size; default 1")
    add("--ranks", type=int, nargs="+", default=[1, 4, 8], help="default: 1 4 8")
    add("--repeats", type=int, default=1, help="the runs on each number of ranks; default 1")
    add("--device", choices=("cpu", "cuda"), default="cpu")
    add(
        "--program",
        type=Path,
        default=Path(__file__).resolve().parent.parent / "build/release/graphtool-mpi",
        help="default: build/release/graphtool-mpi",
    )
    arguments = parser.parse_args()
    print(f"## Ranks on {devices.describe(arguments.device, 1)}\n")
    print(f"Workloads at scale {arguments.scale:g}.\n")
    print_header(TITLES, WIDTHS)
    with tempfile.TemporaryDirectory() as folder:
        for name in arguments.names:
            print_job(Path(folder), name, arguments)
    print()


if __name__ == "__main__":
    main()
