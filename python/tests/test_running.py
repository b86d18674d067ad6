"""How a call shares the process: signals, threads, callbacks, forks and memory."""

import contextlib
import multiprocessing
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pytest
import scipy.sparse

import libgraph
from libgraph import Device

from .kinds import Array, Host

ONE_THREAD = Device("cpu", threads=1)


class StopError(Exception):
    pass


def stop(*_: object) -> None:
    raise StopError


def assert_usable() -> None:
    assert libgraph.knn([[0], [5], [6]], 1, device="cpu").indices.tolist() == [[1], [2], [1]]


@contextlib.contextmanager
def signal_soon(number: signal.Signals, handler: Callable[[int, Any], object]) -> Iterator[None]:
    """A thread of Python's sends the signal, which it can do only if the GIL is free."""
    before = signal.signal(number, handler)
    timer = threading.Timer(0.3, os.kill, (os.getpid(), number))
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
        timer.join()
        signal.signal(number, before)


def test_ctrl_c_ends_a_long_step() -> None:
    """The search would take a minute, and reports no progress meanwhile."""
    rows = np.random.default_rng(0).random((10_000, 32), np.float32)
    started = time.monotonic()
    with signal_soon(signal.SIGINT, signal.default_int_handler), pytest.raises(KeyboardInterrupt):
        libgraph.knn(rows, 5, metric="jensenshannon", device=ONE_THREAD)
    assert time.monotonic() - started < 5
    assert_usable()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_any_handler_runs_between_the_steps_of_a_long_call(number: signal.Signals) -> None:
    """The resolutions would take a minute together."""
    graph = scipy.sparse.random_array((20_000, 20_000), density=4e-4, format="csr", rng=0)
    started = time.monotonic()
    with signal_soon(number, stop), pytest.raises(StopError):
        libgraph.leiden(graph, resolution=[*range(1, 400)], device=ONE_THREAD)
    assert time.monotonic() - started < 5
    assert_usable()


def test_ctrl_c_ends_a_read_that_waits_for_input(tmp_path: Path) -> None:
    os.mkfifo(path := tmp_path / "edges.tsv")
    with path.open("r+b", buffering=0) as pipe:
        deadline = threading.Timer(20, pipe.close)
        deadline.start()
        with signal_soon(signal.SIGINT, signal.default_int_handler):
            with pytest.raises(KeyboardInterrupt):
                libgraph.read_graph(path)
            assert not pipe.closed
        deadline.cancel()
    assert_usable()


def test_a_handler_that_does_not_raise_lets_the_call_finish(points: Host) -> None:
    heard: list[int] = []
    device = Device("cpu", progress=lambda *_: signal.raise_signal(signal.SIGINT))
    before = signal.signal(signal.SIGINT, lambda number, _: heard.append(number))
    try:
        found = libgraph.knn(points, 1, points, device=device)
    finally:
        signal.signal(signal.SIGINT, before)
    assert heard
    assert found.indices.ravel().tolist() == [*range(120)]


def test_progress_is_told_each_step_and_may_call_the_package(points: Host) -> None:
    told: dict[str, float] = {}

    def progress(step: str, done: float) -> None:
        assert_usable()
        told[step] = done

    libgraph.pipeline(points, device=Device("cpu", progress=progress))
    assert [told[step] for step in ("pca", "knn", "graph", "leiden")] == [1, 1, 1, 1]


def test_an_exception_from_a_callback_ends_the_call(points: Host) -> None:
    with pytest.raises(StopError):
        libgraph.knn(points, 3, device=Device("cpu", progress=stop))
    assert_usable()
    with pytest.raises(StopError):
        libgraph.similarity_tiles(points, receive=stop, device="cpu")
    assert_usable()


def test_what_earlier_calls_hold_does_not_count_against_a_limit(karate: Array) -> None:
    held = libgraph.Index(np.ones((40_000, 64)), device="cpu")
    assert libgraph.components(karate, device=Device(held.device, memory_limit=1 << 16)).count == 1


def nearest_of_first(rows: Host) -> int:
    return int(libgraph.knn(rows, 1, device=Device("cpu", threads=2)).indices[0, 0])


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_can_compute() -> None:
    rows = np.random.default_rng(0).random((5000, 32))
    expected = 1 + np.linalg.norm(rows[1:] - rows[0], axis=1).argmin()
    assert nearest_of_first(rows) == expected
    with multiprocessing.get_context("fork").Pool(1) as children:
        assert children.apply_async(nearest_of_first, (rows,)).get(timeout=60) == expected


def test_the_package_imports_nothing_optional_and_exits_in_silence() -> None:
    program = (
        "import sys, libgraph; index = libgraph.Index([[1.0], [2.0]]);"
        "print({'sklearn', 'torch', 'cupy'} & sys.modules.keys())"
    )
    run = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (run.returncode, run.stdout, run.stderr) == (0, "set()\n", "")
