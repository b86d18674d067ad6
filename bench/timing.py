"""Times a call: warm, from input on the device to result on the device."""

import statistics
import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

import devices

Result = TypeVar("Result")

# Noise is a small share of a run this long, so it is not repeated.
LONG_SECONDS = 5.0


def time_once(call: Callable[[], Result]) -> tuple[float, Result]:
    devices.synchronize()
    start = time.perf_counter()
    result = call()
    devices.synchronize()
    return time.perf_counter() - start, result


def measure(call: Callable[[], Result], repeats: int) -> tuple[float, Result]:
    """The median seconds after one run to warm up, and the last result.

    With no repeats, it is the time of that first run.
    """
    cold, result = time_once(call)
    warm: list[float] = []
    for _ in range(repeats):
        # Free the previous result, so that it does not count in this run's peak memory.
        del result
        seconds, result = time_once(call)
        warm.append(seconds)
        if warm[0] > LONG_SECONDS:
            break
    return statistics.median(warm or [cold]), result


def measure_each(call: Callable[[int], Result], arguments: Sequence[int]) -> tuple[float, Result]:
    """The median seconds of a run for each argument, after one to warm up, and the last result."""
    result = call(arguments[0])
    times = []
    for argument in arguments:
        del result
        seconds, result = time_once(partial(call, argument))
        times.append(seconds)
    return statistics.median(times), result
