"""The kinds of array that users have, each with ways to make one and to look into it."""

import dataclasses
import importlib.util
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import numpy.typing as npt
import pytest
import scipy.sparse

import libgraph

Array: TypeAlias = Any
Host: TypeAlias = npt.NDArray[Any]

DATASETS = Path(__file__).parents[2] / "datasets"


@dataclasses.dataclass(frozen=True)
class Kind:
    device: str
    dense: Callable[[Host], Array]
    # Keeps the types and the order of a SciPy CSR's arrays.
    sparse: Callable[[Array], Array]
    # These two fail unless the array is of this kind, and lies on its device.
    host: Callable[[Array], Host]
    csr_arrays: Callable[[Array], tuple[Array, Array, Array]]
    address: Callable[[Array], int]

    def host_csr(self, matrix: Array) -> Array:
        offsets, indices, values = map(self.host, self.csr_arrays(matrix))
        return scipy.sparse.csr_array((values, indices, offsets), shape=tuple(matrix.shape))


def need_gpu(*modules: str) -> None:
    lacking = [name for name in modules if importlib.util.find_spec(name) is None]
    if not libgraph.devices():
        lacking = ["a GPU"]
    if lacking and os.environ.get("GRAPH_REQUIRE_GPU") == "1":
        pytest.fail(f"GRAPH_REQUIRE_GPU is set, and this lacks {lacking[0]}")
    if lacking:
        pytest.skip(f"needs {lacking[0]}")


def scipy_arrays(matrix: Array) -> tuple[Array, Array, Array]:
    assert matrix.format == "csr"
    return matrix.indptr, matrix.indices, matrix.data


def numpy_kind() -> Kind:
    def host(array: Array) -> Host:
        assert isinstance(array, np.ndarray)
        return array

    return Kind("cpu", np.array, lambda m: m.copy(), host, scipy_arrays, lambda a: a.ctypes.data)


def cupy_kind() -> Kind:
    need_gpu("cupy")
    import cupy
    import cupyx.scipy.sparse

    def sparse(matrix: Array) -> Array:
        arrays = tuple(map(cupy.asarray, (matrix.data, matrix.indices, matrix.indptr)))
        return cupyx.scipy.sparse.csr_matrix(arrays, shape=matrix.shape)

    def host(array: Array) -> Host:
        assert isinstance(array, cupy.ndarray)
        return np.asarray(array.get())

    return Kind("cuda:0", cupy.asarray, sparse, host, scipy_arrays, lambda a: a.data.ptr)


def torch_kind(device: str) -> Kind:
    if device != "cpu":
        need_gpu("torch")
    torch = pytest.importorskip("torch", reason="needs PyTorch")

    def dense(array: Host) -> Array:
        return torch.from_numpy(np.array(array)).to(device)

    def sparse(matrix: Array) -> Array:
        arrays = map(dense, (matrix.indptr, matrix.indices, matrix.data))
        return torch.sparse_csr_tensor(
            *arrays, size=matrix.shape, device=device, check_invariants=False
        )

    def host(array: Array) -> Host:
        assert isinstance(array, torch.Tensor)
        assert array.device == torch.device(device)
        return np.asarray(array.cpu())

    def csr_arrays(matrix: Array) -> tuple[Array, Array, Array]:
        arrays = matrix.crow_indices(), matrix.col_indices(), matrix.values()
        torch.sparse_csr_tensor(*arrays, size=matrix.shape, device=device, check_invariants=True)
        return arrays

    return Kind(device, dense, sparse, host, csr_arrays, lambda a: a.data_ptr())


KINDS: dict[str, Callable[[], Kind]] = {
    "numpy": numpy_kind,
    "torch": lambda: torch_kind("cpu"),
    "cupy": cupy_kind,
    "torch-cuda": lambda: torch_kind("cuda:0"),
}
