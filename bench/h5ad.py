"""Times reading a gzipped .h5ad of `counts` against anndata, and prints a Markdown table.

    python3 bench/h5ad.py --scale 0.1

anndata writes the file. Each run is a process of its own, with the file in the page cache. Ours and
anndata's take turns, and the best run counts. It exits with 1 if the matrices differ.
"""

import argparse
import importlib.metadata
import os
import sys
import tempfile
import time
import zlib
from collections.abc import Callable
from pathlib import Path

import anndata
import scipy.sparse

import devices
import libgraph
import workloads
from files import Run, peak_bytes, read_table, run_apart
from library import open_context
from workloads import Array


def timed(read: Callable[[], Array], matrix_of: Callable[[Array], Array]) -> Run:
    start = time.perf_counter()
    result = read()
    seconds, peak = time.perf_counter() - start, peak_bytes()
    matrix = matrix_of(result)
    parts = matrix.indptr.astype("i8"), matrix.indices.astype("i4"), matrix.data
    return Run(seconds, peak, [zlib.crc32(part) for part in parts])


def anndata_read(path: Path) -> Run:
    return timed(lambda: anndata.read_h5ad(path), lambda cells: cells.X)


def table_read(path: Path) -> Run:
    context = open_context("cpu", 0)
    return timed(lambda: read_table(context, path), lambda _: libgraph.read_matrix(path).matrix)


def matrix_read(path: Path) -> Run:
    return timed(lambda: libgraph.read_matrix(path), lambda table: table.matrix)


def make_file(path: Path, scale: float) -> int:
    """Gives the number of entries."""
    counts = workloads.counts(scale)
    parts = counts["data"], counts["indices"], counts["indptr"]
    cells = anndata.AnnData(scipy.sparse.csr_matrix(parts, tuple(counts["shape"])))
    cells.obs["type"] = counts["labels"].astype(str)
    cells.write_h5ad(path, compression="gzip")
    return len(counts["data"])


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--scale", type=float, default=0.1, help="default: 0.1")
    parser.add_argument("--repeats", type=int, default=3, help="default: 3")
    arguments = parser.parse_args()
    if workloads.xp.__name__ != "numpy":
        parser.error("this runs on the CPU; hide the GPU with CUDA_VISIBLE_DEVICES=")
    programs = {"graph_table_read": table_read, "read_matrix": matrix_read, "anndata": anndata_read}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "counts.h5ad")
        entries = make_file(path, arguments.scale)
        megabytes = path.stat().st_size / 1e6
        rounds = [
            [run_apart(program, path) for program in programs.values()]
            for _ in range(max(1, arguments.repeats))
        ]
    best = [min(runs, key=lambda run: run.seconds) for runs in zip(*rounds, strict=True)]
    hardware = devices.describe("cpu", len(os.sched_getaffinity(0)))
    version = importlib.metadata.version("anndata")
    print(f"## {entries:,} entries in {megabytes:.0f} MB on {hardware}, with anndata {version}\n")
    print("| reader | s | ratio | peak MB |\n|---|--:|--:|--:|")
    for name, run in zip(programs, best, strict=True):
        figures = f"{run.seconds:.2f} | {best[-1].seconds / run.seconds:.1f}"
        wrong = "" if run.digest == best[-1].digest else " WRONG"
        print(f"| {name} | {figures} | {run.peak_bytes / 1e6:,.0f} |{wrong}")
    return int(any(run.digest != best[-1].digest for run in best))


if __name__ == "__main__":
    sys.exit(main())
