"""What differs between NumPy, CuPy and PyTorch: how to view an array, and how to make one.

Neither CuPy nor PyTorch is imported here. A caller who has such an array has imported them.
"""

import abc
import sys
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import numpy.typing as npt
import scipy.sparse

from . import _core
from ._frames import frame_values, is_frame

# A dense or sparse array of NumPy, SciPy, CuPy or PyTorch, which share no type.
Array: TypeAlias = Any
Shape: TypeAlias = tuple[int, ...]

# DLPack's number for CUDA's default stream. A producer makes the stream that it is given wait for
# its own current one, and each call of the library waits for the default stream.
DEFAULT_STREAM = 1
NO_GPU = -1


class CsrArrays(NamedTuple):
    offsets: Array
    indices: Array
    values: Array


class Entries(NamedTuple):
    rows: Array
    cols: Array
    values: Array

    def nonzero(self) -> "Entries":
        kept = self.values != 0
        return Entries(self.rows[kept], self.cols[kept], self.values[kept])


class Family(abc.ABC):
    """The library that an array belongs to, and the device that it is on."""

    gpu: int | None = None

    @abc.abstractmethod
    def is_sparse(self, array: Array) -> bool: ...

    def is_csr(self, array: Array) -> bool:
        return self.is_sparse(array) and bool(array.format == "csr")

    @abc.abstractmethod
    def dense(self, array: Array) -> Array:
        """A dense array as it is, or converted if DLPack or libgraph lacks its type."""

    @abc.abstractmethod
    def lend(self, array: Array) -> _core.View:
        """A view of a dense array's own memory."""

    @abc.abstractmethod
    def csr_arrays(self, array: Array) -> CsrArrays:
        """A CSR's own arrays. Any other matrix is converted, with its repeats summed in float64."""

    @abc.abstractmethod
    def entries(self, array: Array) -> Entries:
        """The entries that a sparse matrix stores, with its repeats and zeros, in their own type.

        The zeros of a dense matrix, and those that fill a block or a diagonal, are left out.
        """

    @abc.abstractmethod
    def checksum(self, csr: Array) -> int | None:
        """The sum of the bits of a CSR's values, whatever their order; None unless float32."""

    @abc.abstractmethod
    def empty(self, shape: Shape, dtype: str) -> Array: ...

    @abc.abstractmethod
    def csr(self, arrays: CsrArrays, shape: Shape) -> Array: ...

    @abc.abstractmethod
    def to_numpy(self, array: Array) -> npt.NDArray[Any]: ...

    @abc.abstractmethod
    def from_numpy(self, array: npt.NDArray[Any]) -> Array: ...


def scipy_to_csr(matrix: Array) -> Array:
    """Converts to CSR without overflow. SciPy's `tocsr` and `astype` both sum a COO's duplicates in
    the type of its values, where 200 + 100 may be 44, so the values are widened first."""
    if matrix.format not in ("coo", "csc") or matrix.dtype.kind not in "biuf":
        return matrix.tocsr()
    is_matrix = isinstance(matrix, scipy.sparse.spmatrix)
    if matrix.format == "coo":
        make = scipy.sparse.coo_matrix if is_matrix else scipy.sparse.coo_array
        arrays = matrix.data.astype(np.float64), matrix.coords
        return make(arrays, shape=matrix.shape).tocsr()
    # This conversion keeps repeats, but SciPy's kernels have no float16.
    make = scipy.sparse.csc_matrix if is_matrix else scipy.sparse.csc_array
    values = matrix.data.astype(np.float32) if matrix.dtype == np.float16 else matrix.data
    return make((values, matrix.indices, matrix.indptr), shape=matrix.shape).tocsr()


class NumPy(Family):
    def __init__(self, *, spmatrix: bool = False) -> None:
        self.spmatrix = spmatrix

    def is_sparse(self, array: Array) -> bool:
        return bool(scipy.sparse.issparse(array))

    def dense(self, array: Array) -> Array:
        if np.ma.is_masked(array):
            raise ValueError("the array has masked values; fill them in")
        array = frame_values(array) if is_frame(array) else np.asarray(array)
        if array.dtype.kind not in "biuf":
            raise TypeError(f"the array holds {array.dtype}; give integers or floats")
        dtype = np.float64 if array.itemsize > 8 else array.dtype.newbyteorder("=")
        return np.require(array, dtype, ["ALIGNED"])

    def lend(self, array: Array) -> _core.View:
        # Only DLPack 1.0 can lend a read-only array.
        return _core.View(array.__dlpack__(max_version=(1, 0)), NO_GPU)

    def csr_arrays(self, array: Array) -> CsrArrays:
        if self.is_sparse(array):
            csr = scipy_to_csr(array)
        else:
            csr = scipy.sparse.csr_array(self.dense(array).astype(np.float32, copy=False))
        return CsrArrays(csr.indptr, csr.indices[: csr.nnz], csr.data[: csr.nnz])

    def entries(self, array: Array) -> Entries:
        if not self.is_sparse(array):
            rows, cols = array.nonzero()
            return Entries(rows, cols, array[rows, cols])
        if array.format in ("csr", "csc"):
            # SciPy's own conversion has no float16.
            major = np.repeat(np.arange(len(array.indptr) - 1), np.diff(array.indptr))
            minor, values = array.indices[: len(major)], array.data[: len(major)]
            is_csr = array.format == "csr"
            return Entries(major, minor, values) if is_csr else Entries(minor, major, values)
        coo = array.tocoo(copy=False)
        stored = Entries(coo.row, coo.col, coo.data)
        return stored.nonzero() if array.format in ("bsr", "dia") else stored

    def checksum(self, csr: Array) -> int | None:
        values = csr.data[: csr.nnz]
        return int(values.view(np.int32).sum(dtype=np.int64)) if values.dtype == "float32" else None

    def empty(self, shape: Shape, dtype: str) -> Array:
        return np.empty(shape, dtype)

    def csr(self, arrays: CsrArrays, shape: Shape) -> Array:
        make = scipy.sparse.csr_matrix if self.spmatrix else scipy.sparse.csr_array
        return make(arrays[::-1], shape=shape)

    def to_numpy(self, array: Array) -> npt.NDArray[Any]:
        return np.asarray(array)

    def from_numpy(self, array: npt.NDArray[Any]) -> Array:
        return array


class CuPy(Family):
    def __init__(self, dense: Array, *, sparray: bool = False) -> None:
        self.cupy = sys.modules["cupy"]
        self.gpu = dense.device.id
        self.sparray = sparray

    def place(self) -> Array:
        return self.cupy.cuda.Device(self.gpu)

    def is_sparse(self, array: Array) -> bool:
        return not isinstance(array, self.cupy.ndarray)

    def dense(self, array: Array) -> Array:
        if array.dtype.name != "bfloat16":
            return array
        with self.place():
            return array.astype(np.float32)

    def lend(self, array: Array) -> _core.View:
        with self.place():
            return _core.View(array.__dlpack__(stream=DEFAULT_STREAM), array.device.id)

    def csr_arrays(self, array: Array) -> CsrArrays:
        import cupyx.scipy.sparse

        with self.place():
            if self.is_sparse(array) and array.format == "coo" and array.dtype.kind != "c":
                entries = array.data.astype(np.float64), (array.row, array.col)
                csr = cupyx.scipy.sparse.coo_matrix(entries, shape=array.shape).tocsr()
            elif self.is_sparse(array):
                csr = array.tocsr()
            elif array.dtype.kind == "c":
                raise TypeError(f"the array holds {array.dtype}; give integers or floats")
            else:
                csr = cupyx.scipy.sparse.csr_matrix(array.astype(np.float32, copy=False))
        return CsrArrays(csr.indptr, csr.indices, csr.data)

    def entries(self, array: Array) -> Entries:
        with self.place():
            if not self.is_sparse(array):
                rows, cols = array.nonzero()
                return Entries(rows, cols, array[rows, cols])
            if array.format == "coo":
                return Entries(array.row, array.col, array.data)
            if array.format == "dia":
                return self.entries(array.tocoo()).nonzero()
            # CuPy's own conversions may sum repeats, so the offsets are expanded here.
            count = int(array.indptr[-1])
            positions = self.cupy.arange(count, dtype=array.indptr.dtype)
            major = self.cupy.searchsorted(array.indptr, positions, side="right") - 1
            minor, values = array.indices[:count], array.data[:count]
        is_csr = array.format == "csr"
        return Entries(major, minor, values) if is_csr else Entries(minor, major, values)

    def checksum(self, csr: Array) -> int | None:
        if csr.data.dtype != np.float32:
            return None
        with self.place():
            return int(csr.data.view(np.int32).sum(dtype=np.int64))

    def empty(self, shape: Shape, dtype: str) -> Array:
        with self.place():
            return self.cupy.empty(shape, dtype)

    def csr(self, arrays: CsrArrays, shape: Shape) -> Array:
        import cupyx.scipy.sparse

        make = cupyx.scipy.sparse.csr_array if self.sparray else cupyx.scipy.sparse.csr_matrix
        with self.place():
            csr = make(arrays[::-1], shape=shape)
        if csr.indptr.dtype != arrays.offsets.dtype:
            raise ValueError("the result has 2**31 entries or more; upgrade CuPy, to hold them")
        return csr

    def to_numpy(self, array: Array) -> npt.NDArray[Any]:
        return np.asarray(array.get())

    def from_numpy(self, array: npt.NDArray[Any]) -> Array:
        with self.place():
            return self.cupy.asarray(array)


class PyTorch(Family):
    def __init__(self, tensor: Array) -> None:
        self.torch = sys.modules["torch"]
        self.device = tensor.device
        if self.device.type not in ("cpu", "cuda"):
            raise ValueError(f"the tensor is on {self.device}; move it to the CPU or a CUDA GPU")
        self.gpu = self.device.index if self.device.type == "cuda" else None

    def is_sparse(self, array: Array) -> bool:
        return bool(array.layout != self.torch.strided)

    def is_csr(self, array: Array) -> bool:
        return bool(array.layout == self.torch.sparse_csr)

    def dense(self, array: Array) -> Array:
        array = array.detach().resolve_conj().resolve_neg()
        is_narrow_float = array.is_floating_point() and array.element_size() < 4
        return array.float() if is_narrow_float and array.dtype != self.torch.float16 else array

    def lend(self, array: Array) -> _core.View:
        if self.gpu is None:
            return _core.View(array.__dlpack__(), NO_GPU)
        with self.torch.cuda.device(self.gpu):
            return _core.View(array.__dlpack__(stream=DEFAULT_STREAM), self.gpu)

    def csr_arrays(self, array: Array) -> CsrArrays:
        array = array.detach()
        has_repeats = array.layout == self.torch.sparse_coo and not array.is_coalesced()
        csr = (array.double() if has_repeats and not array.is_complex() else array).to_sparse_csr()
        return CsrArrays(csr.crow_indices(), csr.col_indices(), csr.values())

    def entries(self, array: Array) -> Entries:
        torch, array = self.torch, array.detach()
        if not self.is_sparse(array):
            rows, cols = array.nonzero(as_tuple=True)
            return Entries(rows, cols, array[rows, cols])
        if array.layout in (torch.sparse_csr, torch.sparse_csc):
            is_csr = self.is_csr(array)
            offsets = array.crow_indices() if is_csr else array.ccol_indices()
            major, values = torch.repeat_interleave(offsets.diff()), array.values()
            if is_csr:
                return Entries(major, array.col_indices(), values)
            return Entries(array.row_indices(), major, values)
        # Only the accessors with an underscore take a tensor that is not coalesced.
        is_coo = array.layout == torch.sparse_coo
        coo = array if is_coo else array.to_sparse_coo()
        stored = Entries(coo._indices()[0], coo._indices()[-1], coo._values())
        return stored if is_coo else stored.nonzero()

    def checksum(self, csr: Array) -> int | None:
        if csr.dtype != self.torch.float32:
            return None
        return int(csr.detach().values().view(self.torch.int32).sum(dtype=self.torch.int64))

    def empty(self, shape: Shape, dtype: str) -> Array:
        return self.torch.empty(shape, dtype=getattr(self.torch, dtype), device=self.device)

    def csr(self, arrays: CsrArrays, shape: Shape) -> Array:
        return self.torch.sparse_csr_tensor(
            *arrays, size=shape, device=self.device, check_invariants=False
        )

    def to_numpy(self, array: Array) -> npt.NDArray[Any]:
        return np.asarray(self.dense(array).cpu())

    def from_numpy(self, array: npt.NDArray[Any]) -> Array:
        return self.torch.as_tensor(array, device=self.device)


def family_of(array: Array) -> Family:
    """Anything that is not from PyTorch or CuPy, such as a list or a frame, counts as NumPy."""
    torch, cupy, sparse = map(sys.modules.get, ("torch", "cupy", "cupyx.scipy.sparse"))
    if torch and isinstance(array, torch.Tensor):
        return PyTorch(array)
    if cupy and isinstance(array, cupy.ndarray):
        return CuPy(array)
    if sparse and sparse.issparse(array):
        return CuPy(array.data, sparray=not isinstance(array, sparse.spmatrix))
    return NumPy(spmatrix=isinstance(array, scipy.sparse.spmatrix))


def to_numpy(array: Array) -> npt.NDArray[Any]:
    return family_of(array).to_numpy(array)
