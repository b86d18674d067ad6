"""What the similarity and kNN jobs share: the check of a sample, and the timing of a peer."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeAlias

import numpy

from devices import place
from job import Row, Settings, run_peer
from libgraph import _core
from library import fetch_csr, peak_with_input
from timing import measure, time_once
from workloads import Array

COLUMNS = ("scratch MiB", "error")
SAMPLE = 6

# The number of elements in a peer's block of queries by rows: 1 GiB of float32.
BLOCK_ELEMENTS = 2**28

# A peer's search takes a number n, answers the first n queries, and returns the first one's values.
Search: TypeAlias = Callable[[int], Array]

# Builds a peer's index, which is the work that all queries share, and returns its search.
Index: TypeAlias = Callable[[], Search]


@dataclass(frozen=True)
class Peer:
    program: str
    module: str
    convert: Callable[[], Index]  # puts the input in the peer's form, which is not timed


def sample_of(count: int) -> list[int]:
    """Evenly spaced, from the first to the last."""
    return sorted({(count - 1) * at // (SAMPLE - 1) for at in range(SAMPLE)})


def blocks_of(count: int, elements_per_query: int) -> Iterator[slice]:
    """The last block comes first, so that a loop ends on the first query's."""
    step = max(1, BLOCK_ELEMENTS // elements_per_query)
    return (slice(first, min(first + step, count)) for first in reversed(range(0, count, step)))


def error_of(values: Array, right: Array) -> float:
    """The largest error: relative, or absolute below 1."""
    return float((abs(values - right) / numpy.maximum(1, abs(right))).max(initial=0))


def least(keys: Array, k: int) -> Array:
    """The places of the k least (float32 key, place) pairs, without those that are infinite."""
    keys = keys.astype(numpy.float32)
    last = min(k, len(keys)) - 1
    within = numpy.flatnonzero((keys <= numpy.partition(keys, last)[last]) & numpy.isfinite(keys))
    return within[numpy.argsort(keys[within], kind="stable")[:k]]


def note_memory(row: Row, context: _core.Context, outside: list[Array | None]) -> None:
    """Call it while the result is alive. `outside` lists the arrays that the caller allocated."""
    row.peak_bytes = peak_with_input(context, outside)
    row.figures["scratch MiB"] = f"{(context.memory_peak - context.memory_used) / 2**20:.0f}"


def read_lists(context: _core.Context, lists: _core.Lists) -> list[Array]:
    """Offsets, indices and values, on the host."""
    return [place(array, "cpu") for array in fetch_csr(context, lists)]


def check_lists(
    row: Row, lists: Sequence[Array], right_list: Callable[[int], tuple[Array, Array]]
) -> None:
    """Expects each sampled list to have exactly the right rows, and their rounded values."""
    offsets, indices, values = lists
    sample = sample_of(len(offsets) - 1)
    error = 0.0
    for query in sample:
        part = slice(offsets[query], offsets[query + 1])
        rows, right = right_list(query)
        if not numpy.array_equal(indices[part], rows):
            row.wrong = True
            row.note = f"WRONG: query {query} lists {indices[part].tolist()}, not {rows.tolist()}"
            return
        error = max(error, error_of(values[part], right))
        row.wrong |= not numpy.array_equal(values[part], right.astype(numpy.float32))
    row.figures["error"] = f"{error:.1e}"
    row.note = "WRONG: a value is off" if row.wrong else f"exact on {len(sample)} sampled"


def product_alone(make_rows: Callable[[], Array]) -> Peer:
    """PyTorch's float16 product of the rows with themselves, in both triangles. It selects nothing,
    so it shows what the arithmetic of an exhaustive search costs."""

    def convert() -> Index:
        import torch

        rows = torch.from_dlpack(make_rows()).half()

        def search(count: int) -> Array:
            for part in blocks_of(count, len(rows) // 4):
                first = (rows[part] @ rows.T)[0, :1].clone()
            return first

        return lambda: search

    return Peer("fp16 product", "torch", convert)


def run_ours(settings: Settings, run: Callable[[str], tuple[Row, list[Array]]]) -> Iterator[Row]:
    """A row for each device. `run` also gives arrays on the host, on which devices must agree."""
    measured, *compared = settings.devices
    row, expected = run(measured)
    yield row
    for device in compared:
        row, arrays = run(device)
        same = all(a.tobytes() == b.tobytes() for a, b in zip(arrays, expected, strict=True))
        row.wrong |= not same
        row.note += f"; {'the same' if same else 'WRONG: not the same'} bytes as {measured}"
        yield row


def slice_that_fits(search: Search, queries: int, seconds: float) -> int:
    """The number of queries that take about that long."""
    count = min(queries, 16)
    search(count)
    while count < queries:
        taken, _ = time_once(partial(search, count))
        if taken > seconds / 4:
            return max(count, int(min(queries, count * seconds / taken)))
        count = min(queries, 4 * count)
    return count


def time_peer(settings: Settings, peer: Peer, queries: int, first: Array | None, row: Row) -> None:
    # PyTorch's notice that CSR tensors are in beta would land in the middle of the table.
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        indexing, search = measure(peer.convert(), settings.repeats)
        count = slice_that_fits(search, queries, settings.peer_seconds)
        searching, values = measure(partial(search, count), settings.repeats)
    row.seconds = indexing + searching * queries / count
    if first is not None:
        row.figures["error"] = f"{error_of(numpy.array(values.tolist())[: len(first)], first):.1e}"
    row.note = f"scaled from {count:,} of {queries:,} queries" if count < queries else ""


def run_peers(
    settings: Settings, device: str, peers: Sequence[Peer], queries: int, first: Array | None
) -> Iterator[Row]:
    """`first` has the right values of the first query, or is None if the peers give none."""
    for peer in peers:
        run = partial(time_peer, settings, peer, queries, first)
        yield run_peer(peer.program, device, peer.module, run)
