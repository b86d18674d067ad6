"""What the package takes, what it borrows, and what it gives back."""

import contextlib
import ctypes
import gc
import sys
import types
import weakref
from collections.abc import Callable

import numpy as np
import pytest
import scipy.sparse
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist

import libgraph
from libgraph._arrays import family_of
from libgraph._job import start

from .kinds import Array, Host, Kind, torch_kind

TYPES = ["bool", "int8", "uint8", "int16", "int32", "int64", "float16", "float32", "float64"]


def assert_manhattan(found: Host, rows: Host) -> None:
    assert_allclose(found, cdist(*[rows.astype(float)] * 2, "cityblock"), rtol=1e-5)


@pytest.mark.parametrize("dtype", TYPES)
def test_rows_may_have_any_real_type(kind: Kind, dtype: str) -> None:
    rows = np.random.default_rng(0).integers(0, 3, (9, 5)).astype(dtype)
    assert_manhattan(kind.host(libgraph.similarity(kind.dense(rows), metric="l1")), rows)


@pytest.mark.parametrize("dtype", ["uint16", "uint32", "uint64", ">f4", ">i8", "longdouble"])
def test_rows_may_have_the_types_of_numpy_alone(dtype: str) -> None:
    rows = np.random.default_rng(0).integers(0, 300, (9, 5)).astype(dtype)
    assert_manhattan(libgraph.similarity(rows, metric="l1"), rows)


def test_rows_may_be_strided(kind: Kind, points: Host) -> None:
    views: list[Callable[[Array], Array]] = [
        lambda x: x.T,
        lambda x: x[3::2, 1::3],
        lambda x: x[5:6],
        lambda x: x[:, 2:3],
    ]
    for view in views:
        found = libgraph.similarity(view(kind.dense(points)), metric="l1")
        assert_manhattan(kind.host(found), view(points))


def test_rows_may_be_reversed_repeated_unaligned_or_read_only(points: Host) -> None:
    unaligned = np.frombuffer(b"\0" + points.tobytes(), np.float32, offset=1).reshape(points.shape)
    assert not unaligned.flags.aligned
    read_only = np.frombuffer(points.tobytes(), np.float32).reshape(points.shape)
    for rows in (
        points[::-1, ::-1],
        np.broadcast_to(points[:, :1], (120, 4)),
        unaligned,
        read_only,
    ):
        assert_manhattan(libgraph.similarity(rows, metric="l1"), rows)


def test_lists_are_arrays() -> None:
    assert libgraph.similarity([[0, 0], [3, 4]], metric="l2").tolist() == [[0, 5], [5, 0]]


def test_dense_rows_are_borrowed(kind: Kind, points: Host) -> None:
    for rows in (kind.dense(points), kind.dense(points.astype(float))[2:, 1::2]):
        with start(kind.device, rows) as job:
            assert job.matrix("rows", rows).array.address == kind.address(rows)


def test_a_tidy_csr_is_borrowed(kind: Kind, documents: Array) -> None:
    assert documents.indices.dtype == np.int32
    matrix = kind.sparse(documents)
    _, indices, values = kind.csr_arrays(matrix)
    with start(kind.device, matrix) as job:
        store = job.csr("matrix", matrix)
        assert store.indices.address == kind.address(indices)
        assert store.values.address == kind.address(values)


def test_an_unsorted_csr_is_summed_and_left_as_it_was() -> None:
    unsorted = scipy.sparse.csr_array(([1.0, 2.0, 4.0, 8.0], [2, 0, 2, 1], [0, 3, 4]), shape=(2, 3))
    assert libgraph.prepare(unsorted, "none").toarray().tolist() == [[2, 0, 5], [0, 8, 0]]
    assert unsorted.indices.tolist() == [2, 0, 2, 1]


@pytest.mark.parametrize("layout", ["csr", "csc", "coo", "lil", "dok", "bsr"])
def test_every_format_of_scipy_serves(documents: Array, layout: str) -> None:
    found = libgraph.similarity(documents.asformat(layout), metric="l1")
    assert_manhattan(found, documents.toarray())


def test_wide_indices_and_values_serve(kind: Kind, documents: Array) -> None:
    wide = documents.astype(np.float64)
    wide.indices, wide.indptr = wide.indices.astype(np.int64), wide.indptr.astype(np.int64)
    found = libgraph.similarity(kind.sparse(wide), metric="l1")
    assert_manhattan(kind.host(found), documents.toarray())


def test_scipy_gets_back_the_class_that_it_gave(karate: Array) -> None:
    assert type(libgraph.symmetrize(karate)) is scipy.sparse.csr_array
    assert type(libgraph.symmetrize(karate.toarray())) is scipy.sparse.csr_array
    assert type(libgraph.symmetrize(scipy.sparse.coo_matrix(karate))) is scipy.sparse.csr_matrix


def test_results_are_of_the_kind_of_the_queries(kind: Kind, points: Host) -> None:
    found = libgraph.knn(points, 1, kind.dense(points[:4]))
    assert kind.host(found.indices).tolist() == [[0], [1], [2], [3]]


def test_a_matrix_without_entries_comes_back_so(kind: Kind) -> None:
    empty = kind.sparse(scipy.sparse.csr_array((3, 3), dtype=np.float32))
    assert kind.host_csr(libgraph.symmetrize(empty)).nnz == 0
    assert kind.host(libgraph.louvain(empty).labels).tolist() == [0, 1, 2]


def test_an_index_keeps_its_rows_alive_and_then_lets_go(points: Host) -> None:
    rows = points.copy()
    watched = weakref.ref(rows)
    index = libgraph.Index(rows)
    del rows, index.rows
    gc.collect()
    assert watched() is not None
    del index
    gc.collect()
    assert watched() is None


def test_a_call_keeps_no_input(documents: Array) -> None:
    matrix = documents.copy()
    values = matrix.data if matrix.data.base is None else matrix.data.base
    watched = weakref.ref(values)
    libgraph.knn(matrix, 3)
    del matrix, values
    assert watched() is None


@pytest.mark.parametrize("device", ["cpu", "cuda:0"])
def test_tensors_may_have_gradients_bfloat16_or_any_layout(device: str, documents: Array) -> None:
    kind = torch_kind(device)
    rows = np.ceil(documents.toarray())
    tensor = kind.dense(rows)
    layouts = tensor.to_sparse_coo(), tensor.to_sparse_csc(), tensor.to_sparse_csr()
    for given in (tensor.clone().requires_grad_(), tensor.bfloat16(), *layouts):
        assert_manhattan(kind.host(libgraph.similarity(given, metric="l1")), rows)


def test_a_dense_graph_is_its_non_zeros(kind: Kind, karate: Array) -> None:
    found = kind.host_csr(libgraph.symmetrize(kind.dense(karate.toarray())))
    assert found.nnz == 156
    assert_array_equal(found.toarray(), karate.toarray())


class ManagedArray:
    """Stands in for a CuPy array in managed memory that belongs to the second GPU. DLPack labels
    such memory with the device type 13 and the index 0."""

    device = types.SimpleNamespace(id=1)

    def __dlpack__(self, stream: int) -> object:
        capsule = np.zeros(3, np.float32).__dlpack__()
        signature = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)
        tensor = signature(("PyCapsule_GetPointer", ctypes.pythonapi))(capsule, b"dltensor")
        device = (ctypes.c_int32 * 2).from_address(tensor + ctypes.sizeof(ctypes.c_void_p))
        device[:] = [13, 0]
        return capsule


def test_managed_memory_is_on_the_gpu_of_its_array(monkeypatch: pytest.MonkeyPatch) -> None:
    cuda = types.SimpleNamespace(Device=contextlib.nullcontext)
    monkeypatch.setitem(sys.modules, "cupy", types.SimpleNamespace(ndarray=ManagedArray, cuda=cuda))
    array = ManagedArray()
    view = family_of(array).lend(array)
    with start("cpu") as job, pytest.raises(ValueError, match="is on cuda:1 and the context"):
        libgraph._core.copy(job.context, view, view)
