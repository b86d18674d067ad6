"""Passes the caller's arrays to the library as views, and brings the results back.

A result is copied into an array that the caller's own array library allocates. It is therefore
writable, and that library frees it in the order of its own CUDA streams.
"""

import contextlib
import dataclasses
from collections.abc import Iterator

from . import _core
from ._arrays import Array, CsrArrays, Family, Shape, family_of
from ._columns import adjacency_values
from ._devices import Device, as_device, borrow_context
from ._distance_mark import holds_distances, mark_distances
from ._frames import is_frame, row_names
from ._table import matrix_of


def check_dimensions(name: str, array: Array, dimensions: int) -> None:
    if array.ndim != dimensions:
        wanted = "a vector" if dimensions == 1 else "a matrix, of 2 dimensions"
        raise ValueError(f"{name} has the shape {tuple(array.shape)}; give {wanted}")


def lend(name: str, array: Array, dimensions: int = 1) -> _core.View:
    """A view of a dense array for the extension. Errors call the array `name`."""
    family = family_of(array)
    if family.is_sparse(array):
        raise TypeError(f"{name} is sparse; give a dense array")
    array = family.dense(array)
    check_dimensions(name, array, dimensions)
    return family.lend(array)


@dataclasses.dataclass(frozen=True)
class Job:
    """One call's context, and the family of arrays in which it returns its results."""

    context: _core.Context
    family: Family

    def adjacency(self, name: str, given: Array) -> Array:
        """A graph as a sparse or a dense matrix."""
        matrix = adjacency_values(given, row_names(given)) if is_frame(given) else matrix_of(given)
        family = family_of(matrix)
        matrix = matrix if family.is_sparse(matrix) else family.dense(matrix)
        check_dimensions(name, matrix, 2)
        return matrix

    def csr(self, name: str, given: Array) -> _core.Csr:
        matrix = self.adjacency(name, given)
        arrays = family_of(matrix).csr_arrays(matrix)
        return self.wrap_csr(name, arrays, matrix.shape, holds_distances(given))

    def wrap_csr(self, name: str, arrays: CsrArrays, shape: Shape, distances: bool) -> _core.Csr:
        offsets, indices, values = (lend(name, array) for array in arrays)
        return _core.wrap_csr(self.context, shape[0], shape[1], offsets, indices, values, distances)

    def matrix(self, name: str, given: Array) -> _core.Matrix:
        matrix = matrix_of(given)
        if family_of(matrix).is_sparse(matrix):
            return _core.sparse_matrix(self.context, self.csr(name, matrix))
        return _core.dense_matrix(self.context, lend(name, matrix, 2))

    def optional_matrix(self, name: str, matrix: Array | None) -> _core.Matrix | None:
        return None if matrix is None else self.matrix(name, matrix)

    def new(self, shape: Shape, dtype: str) -> tuple[Array, _core.View]:
        array = self.family.empty(shape, dtype)
        return array, self.family.lend(array)

    def fetch(self, view: _core.View, shape: Shape, dtype: str) -> Array:
        array, target = self.new(shape, dtype)
        _core.copy(self.context, view, target)
        return array

    def fetch_vector(self, view: _core.View) -> Array:
        return self.fetch(view, (view.rows,), view.type)

    def fetch_dense(self, view: _core.View) -> Array:
        dtype = "float32" if view.type == "float16" else view.type
        return self.fetch(view, (view.rows, view.cols), dtype)

    def fetch_csr_arrays(self, source: _core.Csr | _core.Lists) -> CsrArrays:
        """SciPy, CuPy and PyTorch all need the offsets and the indices to have the same type."""
        entries = source.indices.rows
        index_type = "int32" if entries < 2**31 else "int64"
        offsets = self.fetch(source.offsets, (source.rows + 1,), index_type)
        indices = self.fetch(source.indices, (entries,), index_type)
        if source.values.rows > 0:
            return CsrArrays(offsets, indices, self.fetch_vector(source.values))
        ones = self.family.empty((entries,), "float32")
        ones[:] = 1
        return CsrArrays(offsets, indices, ones)

    def fetch_csr(self, csr: _core.Csr) -> Array:
        matrix = self.family.csr(self.fetch_csr_arrays(csr), (csr.rows, csr.cols))
        return mark_distances(matrix) if csr.holds_distances else matrix

    def fetch_matrix(self, matrix: _core.Matrix) -> Array:
        csr = matrix.csr
        return self.fetch_dense(matrix.array) if csr is None else self.fetch_csr(csr)


@contextlib.contextmanager
def start(device: Device | str, *inputs: Array | None) -> Iterator[Job]:
    """Begins a call whose results have the family of the first input. The device "auto" becomes
    the GPU of the first input that is on one."""
    settings = as_device(device)
    families = [family_of(array) for array in inputs if array is not None]
    gpus = [family.gpu for family in families if family.gpu is not None]
    if gpus and settings.name == "auto":
        settings = dataclasses.replace(settings, name=f"cuda:{gpus[0]}")
    with borrow_context(settings) as context:
        yield Job(context, families[0] if families else family_of(None))


def start_pca(device: Device | str, rows: Array) -> contextlib.AbstractContextManager[Job]:
    """Begins a call that needs PCA. For rows on the host, "auto" becomes the CPU if the GPU's
    libraries are missing."""
    settings = as_device(device)
    if settings.name == "auto" and family_of(rows).gpu is None:
        try:
            with borrow_context(settings) as context:
                _core.load_pca_libraries(context)
        except NotImplementedError:
            settings = dataclasses.replace(settings, name="cpu")
    return start(settings, rows)


def start_on_host(*inputs: Array | None) -> contextlib.AbstractContextManager[Job]:
    """Begins a call that works on the host. It opens a GPU only to read an input that is on one."""
    on_gpu = any(family_of(array).gpu is not None for array in inputs)
    return start("auto" if on_gpu else "cpu", *inputs)
