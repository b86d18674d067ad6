"""A TSV of times and modularities, which run.py appends to and plot.py draws."""

import math
from pathlib import Path
from typing import NamedTuple

from job import Row


class Result(NamedTuple):
    graph: str
    program: str
    effort: str  # empty for a peer
    device: str
    ms: float
    modularity: float


HEADER = "\t".join(Result._fields)


def read(path: Path) -> list[Result]:
    """A line replaces an earlier one of the same graph, program, effort and device."""
    lines = path.read_text().splitlines()
    if lines[:1] != [HEADER]:
        raise ValueError(f"{path}:1: the header is not {', '.join(Result._fields)}")
    latest = {}
    for number, line in enumerate(lines[1:], start=2):
        try:
            graph, program, effort, device, ms, modularity = line.split("\t")
            result = Result(graph, program, effort, device, float(ms), float(modularity))
        except ValueError as error:
            raise ValueError(f"{path}:{number}: {error}") from None
        if not (0 < result.ms < math.inf and math.isfinite(result.modularity)):
            raise ValueError(f"{path}:{number}: the figures must be finite, and the time above 0")
        latest[graph, program, effort, device] = result
    return list(latest.values())


def prepare(path: Path) -> None:
    """Starts the file, or checks that it is one to append to."""
    with path.open("a") as file:
        if file.tell() == 0:
            print(HEADER, file=file)
            return
        read(path)
        if not path.read_text().endswith("\n"):
            print(file=file)


def append(path: Path, graph: str, row: Row) -> None:
    """Leaves out a row that is wrong or has no figures."""
    if row.wrong or row.seconds is None:
        return
    names = (graph, row.program, row.figures.get("effort", ""), row.device)
    with path.open("a") as file:
        print(*names, f"{1000 * row.seconds:.6g}", row.figures["modularity"], sep="\t", file=file)
