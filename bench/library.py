"""What every job needs to call libgraph.

The jobs use the Python package's extension, `_core`, which mirrors the C API. Unlike the package's
public functions, it leaves results on the device and reports the peak of memory. Jobs make their
views of the input before the clock starts, and a library object is freed with its last reference.
"""

from collections.abc import Sequence

import devices
from libgraph import _core
from libgraph._job import lend
from workloads import Array


def open_context(device: str, threads: int) -> _core.Context:
    """A new context, so that its peak memory is that of one measurement."""
    devices.free_pools()
    context = _core.Context(device)
    context.set_limits(threads, 0)
    context.open()
    return context


def view(array: Array) -> _core.View:
    """Lends a NumPy or CuPy array to the library, without a copy."""
    return lend("the array", array, array.ndim)


def fetch(context: _core.Context, source: _core.View) -> Array:
    """Copies one of the library's arrays to a new array on the context's device."""
    shape = (source.rows, source.cols) if source.cols > 1 else source.rows
    copy = devices.empty(shape, source.type, context.device.partition(":")[0])
    _core.copy(context, source, view(copy))
    return copy


def fetch_csr(context: _core.Context, source: _core.Csr | _core.Lists) -> list[Array]:
    """Copies the offsets, the indices and the values."""
    return [fetch(context, part) for part in (source.offsets, source.indices, source.values)]


def sparse_matrix(
    context: _core.Context, shape: tuple[int, int], views: Sequence[_core.View]
) -> _core.Matrix:
    """A matrix that borrows the three arrays of a CSR."""
    offsets, indices, values = views
    csr = _core.wrap_csr(context, *shape, offsets, indices, values, False)
    return _core.sparse_matrix(context, csr)


def peak_with_input(context: _core.Context, borrowed: Sequence[Array | None]) -> int:
    """Adds the arrays that the context borrowed, because it counts only what it allocates."""
    return context.memory_peak + sum(int(array.nbytes) for array in borrowed if array is not None)
