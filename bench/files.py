"""Times reading and writing text against SciPy and pandas, and prints a Markdown table.

    python3 bench/files.py --entries 50000000

It makes its own files, with SciPy, and needs 75 bytes an entry in --folder. Each run is a process
of its own, with its input in the page cache. Ours and the peer's take turns, and the best run
counts. It exits with 1 if a result of libgraph's differs from the peer's. Without pandas, edge
lists have no peer.
"""

import argparse
import importlib.util
import multiprocessing
import os
import shutil
import sys
import tempfile
import time
import zlib
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy
import scipy
import scipy.io
import scipy.sparse

import devices
from libgraph import _core
from library import fetch, open_context
from workloads import Array

ENTRIES_PER_VERTEX = 16
FIELDS = ("pattern", "integer", "real")


@dataclass
class Run:
    seconds: float
    peak_bytes: int
    digest: list[int]


Program = Callable[[Path], Run]


def peak_bytes() -> int:
    """The most memory that this whole process has held, with Python and its modules."""
    return 1024 * int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])


def digest_of(rows: Array, cols: Array, values: Array | None) -> list[int]:
    """Checksums that do not depend on the types, nor on how the vertices are numbered."""
    order = [rows < cols, rows[1:] < rows[:-1], cols[1:] < cols[:-1]]
    # Some versions of pandas do not round correctly, so values are compared to a few digits.
    total = 0 if values is None else round(float(values.sum(dtype=numpy.float64)))
    return [len(rows), total, *(zlib.crc32(part.data) for part in order)]


def read_table(context: _core.Context, path: Path) -> _core.Table:
    return _core.read_table(context, bytes(path), _core.Expect.any, None, None, False, False, {})


def our_read(path: Path) -> Run:
    context = open_context("cpu", 0)
    start = time.perf_counter()
    table = read_table(context, path)
    seconds, peak = time.perf_counter() - start, peak_bytes()
    rows, cols = fetch(context, table.row_indices), fetch(context, table.col_indices)
    values = fetch(context, table.values) if table.values.rows > 0 else None
    return Run(seconds, peak, digest_of(rows, cols, values))


def scipy_read(path: Path) -> Run:
    start = time.perf_counter()
    matrix = scipy.io.mmread(path)
    seconds, peak = time.perf_counter() - start, peak_bytes()
    values = None if scipy.io.mminfo(path)[4] == "pattern" else matrix.data
    return Run(seconds, peak, digest_of(matrix.row, matrix.col, values))


def pandas_read(path: Path) -> Run:
    import pandas

    start = time.perf_counter()
    frame = pandas.read_csv(path, sep=" ", header=None)
    seconds, peak = time.perf_counter() - start, peak_bytes()
    rows, cols, *values = (frame[name].to_numpy() for name in frame)
    return Run(seconds, peak, digest_of(rows, cols, values[0] if values else None))


def finish_write(output: Path, start: float) -> Run:
    """Our writer waits for the disk, so the peer's does too. SciPy reads both outputs back."""
    with output.open("rb") as file:
        os.fsync(file.fileno())
    seconds, peak = time.perf_counter() - start, peak_bytes()
    digest = scipy_read(output).digest
    output.unlink()
    return Run(seconds, peak, digest)


def our_write(path: Path) -> Run:
    context = open_context("cpu", 0)
    table = read_table(context, path)
    output = path.with_name("output.mtx")
    start = time.perf_counter()
    _core.write_table(context, bytes(output), table)
    return finish_write(output, start)


def scipy_write(path: Path) -> Run:
    matrix, field = scipy.io.mmread(path), scipy.io.mminfo(path)[4]
    output = path.with_name("output.mtx")
    start = time.perf_counter()
    scipy.io.mmwrite(output, matrix, field=field, symmetry="general")
    return finish_write(output, start)


def make_matrix(path: Path, entries: int, field: str) -> None:
    """Uniformly random entries in no order. Integers are below 1000, and reals have all digits."""
    random = numpy.random.default_rng(1)
    side = max(1, entries // ENTRIES_PER_VERTEX)
    ends = tuple(random.integers(side, size=entries, dtype=numpy.int32) for _ in range(2))
    values = random.random(entries) if field == "real" else random.integers(1, 1000, entries)
    matrix = scipy.sparse.coo_array((values, ends), shape=(side, side))
    scipy.io.mmwrite(path, matrix, field=field, symmetry="general")


def make_edge_list(matrix: Path, path: Path) -> None:
    with matrix.open("rb") as source, path.open("wb") as target:
        while source.readline().startswith(b"%"):
            pass
        shutil.copyfileobj(source, target)
    matrix.unlink()


def inputs(folder: Path, entries: int, field: str) -> Iterator[tuple[str, Path, Program, Program]]:
    matrix, edges = folder / f"{entries}.mtx", folder / f"{entries}.edges"
    make_matrix(matrix, entries, field)
    os.sync()
    yield "read Matrix Market", matrix, our_read, scipy_read
    yield "write Matrix Market", matrix, our_write, scipy_write
    make_edge_list(matrix, edges)
    os.sync()
    yield "read an edge list", edges, our_read, pandas_read
    edges.unlink()


def bring_into_cache(path: Path) -> None:
    """Some hosts evict an idle file even with memory free, and a run would time the disk."""
    with path.open("rb") as file:
        while file.read(1 << 20):
            pass


def run_apart(program: Program, path: Path) -> Run:
    bring_into_cache(path)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(program, path).result()


def measure(arguments: argparse.Namespace, folder: Path, field: str) -> bool:
    """Prints a row for each job, and says whether every result was right."""
    right = True
    entries = arguments.entries
    jobs = zip(inputs(folder, entries, field), inputs(folder, entries // 10, field), strict=True)
    for (job, path, ours, theirs), (_, tenth, _, _) in jobs:
        turns = [(ours, path), (ours, tenth)]
        if theirs is not pandas_read or importlib.util.find_spec("pandas"):
            turns.append((theirs, path))
        rounds = [
            [run_apart(program, file) for program, file in turns] for _ in range(arguments.repeats)
        ]
        full, small, *peer = (
            min(runs, key=lambda run: run.seconds) for runs in zip(*rounds, strict=True)
        )
        same = all(run.digest == full.digest for run in peer)
        right &= same
        cells = [
            job,
            field,
            f"{path.stat().st_size / 1e6:,.0f}",
            f"{full.seconds:.2f}",
            f"{peer[0].seconds:.2f}" if peer else "",
            f"{peer[0].seconds / full.seconds:.2f}" if peer else "",
            f"{full.peak_bytes / entries:.1f}",
            f"{full.seconds / small.seconds:.1f}",
        ]
        print("|", " | ".join(cells), "|" if same else "| WRONG", flush=True)
    return right


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("--field", choices=FIELDS, action="append", help="may be repeated; default: all")
    add("--entries", type=int, default=50_000_000, help="default: 50 million")
    add("--repeats", type=int, default=3, help="default: 3")
    add("--folder", type=Path, help="where the files go; default: the temporary folder")
    arguments = parser.parse_args()
    if arguments.entries < 100 or arguments.repeats < 1:
        parser.error("--entries must be at least 100, and --repeats at least 1")
    return arguments


def main() -> int:
    arguments = parse_arguments()
    # Otherwise CuPy would open a GPU in each run, which would count towards the run's memory.
    os.environ["CUDA_VISIBLE_DEVICES"] = ""
    hardware = devices.describe("cpu", len(os.sched_getaffinity(0)))
    print(f"## {arguments.entries:,} entries on {hardware}, with SciPy {scipy.__version__}\n")
    print("| job | values | MB | ours, s | peer, s | ratio | peak bytes an entry | 10x input |")
    print("|---|---|--:|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory(dir=arguments.folder) as folder:
        right = [measure(arguments, Path(folder), field) for field in arguments.field or FIELDS]
    return 0 if all(right) else 1


if __name__ == "__main__":
    sys.exit(main())
