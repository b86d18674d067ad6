"""A job is one operation to time. It takes settings and a workload, and yields rows of a table."""

import importlib.util
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import TypeAlias

import devices
from workloads import GRAPHS, Workload


@dataclass(frozen=True)
class Settings:
    devices: tuple[str, ...]  # the first is measured, and a second is compared with it
    threads: int
    repeats: int
    peers: bool = False
    peer_seconds: float = 0  # a slower search of a peer is timed on a slice of the queries
    igraph: bool = False
    efforts: tuple[str, ...] = ("default",)  # of Louvain and Leiden
    recall: float = 1  # of kNN
    analytics: tuple[str, ...] = ()  # by default, those that suit the graph and the device
    samples: int = 256  # of betweenness


@dataclass
class Row:
    """One program's result on one input."""

    program: str
    device: str
    seconds: float | None = None
    peak_bytes: int | None = None
    figures: dict[str, str] = field(default_factory=dict)  # by the job's own columns
    note: str = ""
    wrong: bool = False  # our result failed a check, which fails the run
    speedup: float | None = None  # the faster peer's time over ours


Run: TypeAlias = Callable[[Settings, Workload], Iterator[Row]]


@dataclass(frozen=True)
class Case:
    workload: str
    run: Run


@dataclass(frozen=True)
class Job:
    title: str
    cases: Mapping[str, Case]  # by name
    columns: tuple[str, ...]
    run_on_graph: Run | None = None  # for a file's graph, if it takes one


def graph_job(title: str, columns: tuple[str, ...], run: Run) -> Job:
    """A job with a case for each of the graphs."""
    return Job(title, {make.__name__: Case(make.__name__, run) for make in GRAPHS}, columns, run)


def shape_of(matrix: Workload) -> tuple[int, int]:
    rows, cols = matrix["x"].shape if "x" in matrix else matrix["shape"].tolist()
    return rows, cols


def size_of(matrix: Workload) -> tuple[int, int]:
    """The numbers of rows and of entries."""
    return shape_of(matrix)[0], matrix["x" if "x" in matrix else "indices"].size


def run_peer(program: str, device: str, module: str, run: Callable[[Row], None]) -> Row:
    """The row that `run` fills, or one that says why there is no figure."""
    if importlib.util.find_spec(module) is None:
        return Row(program, device, note=f"not installed: {module}")
    devices.free_pools()
    row = Row(program, device)
    try:
        run(row)
    except Exception as error:  # a peer that runs out of memory should not cost the other rows
        return Row(program, device, note=f"failed: {error!r:.200}")
    return row
