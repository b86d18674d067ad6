"""Chooses where a call runs, and keeps a pool of the library's contexts between calls."""

import contextlib
import dataclasses
import signal
import threading
from collections.abc import Callable, Iterator

from . import _core
from ._arguments import text, whole


@dataclasses.dataclass(frozen=True)
class Device:
    """Where a call runs, and with what. Any `device` argument takes one, or just its name.

    name: "cpu", "cuda", "cuda:N", or "auto": the GPU that the input lies on, or else the first GPU
        if it opens, or else the CPU. PCA also needs cuBLAS and cuSOLVER to take the first GPU.
    threads: on the CPU; by default OpenMP's choice. Results do not depend on it.
    memory_limit: the most bytes of the device's memory that a call may hold at once, besides the
        caller's arrays and the arrays that it returns.
    progress: is told the running step's name and the share of it that is done. An exception from
        it ends the call.
    """

    name: str = "auto"
    threads: int | None = None
    memory_limit: int | None = None
    progress: Callable[[str, float], object] | None = None


@dataclasses.dataclass(frozen=True)
class Gpu:
    """One of the machine's GPUs. `device` is its name for a `device` argument."""

    device: str
    model: str
    memory_bytes: int
    capability: tuple[int, int]
    multiprocessors: int


# A call takes a context out of this pool, so no other thread or nested call can use the same one.
idle_contexts: dict[str, list[_core.Context]] = {}


def as_device(device: Device | str) -> Device:
    return device if isinstance(device, Device) else Device(text("device", device))


def configure(context: _core.Context, device: Device) -> None:
    threads, limit = device.threads, device.memory_limit
    context.set_limits(
        0 if threads is None else whole("threads", threads, 1, bits=31),
        0 if limit is None else whole("memory_limit", limit, 1),
    )
    context.progress = device.progress
    context.on_main_thread = threading.current_thread() is threading.main_thread()
    context.interruptible = (
        context.on_main_thread and signal.getsignal(signal.SIGINT) is signal.default_int_handler
    )


@contextlib.contextmanager
def borrow_context(device: Device) -> Iterator[_core.Context]:
    try:
        context = idle_contexts[text("device", device.name)].pop()
    except LookupError:
        context = _core.Context(device.name)
    try:
        configure(context, device)
        yield context
    finally:
        context.progress = None
        if not context.cancelled:
            idle_contexts.setdefault(device.name, []).append(context)


def devices() -> list[Gpu]:
    """The machine's GPUs: none without a driver, or in a build without CUDA. Opens none."""
    with borrow_context(Device("cpu")) as context:
        return [Gpu(f"cuda:{index}", *gpu) for index, gpu in enumerate(context.describe_gpus())]


def free_memory() -> None:
    """Hands the GPU memory that libgraph keeps for its next call back to the driver."""
    for name, idle in list(idle_contexts.items()):
        with contextlib.ExitStack() as borrowed:
            for _ in range(len(idle)):
                borrowed.enter_context(borrow_context(Device(name))).trim()
