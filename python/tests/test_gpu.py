"""What only a GPU can show. The other files also run most of their cases on a GPU's arrays."""

import dataclasses
import os
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist

import libgraph

from .kinds import KINDS, Array, Host, cupy_kind, need_gpu, torch_kind

# About half a second.
DELAY_CYCLES = 1_000_000_000
DELAY_KERNEL = """
extern "C" __global__ void delay(long long cycles) {
    for (long long start = clock64(); clock64() - start < cycles;) {
    }
}
"""
on_gpus = pytest.mark.parametrize("name", ["cupy", "torch-cuda"])


def distances(rows: Array) -> Array:
    return libgraph.similarity(rows, metric="l1")


def test_a_call_waits_for_the_current_stream_of_cupy(points: Host) -> None:
    kind = cupy_kind()
    import cupy

    delay = cupy.RawKernel(DELAY_KERNEL, "delay")
    stream = cupy.cuda.Stream(non_blocking=True)
    with stream:
        source = kind.dense(points)
        rows = cupy.zeros_like(source)
        # Loading a kernel or allocating would wait for the stream, so the first round does that.
        for cycles in (1, DELAY_CYCLES):
            rows.fill(0)
            stream.synchronize()
            delay((1,), (1,), (np.int64(cycles),))
            rows += source
            was_busy = not stream.done
            found = kind.host(distances(rows))
    assert was_busy
    assert_allclose(found, cdist(points, points, "cityblock"), rtol=1e-5)


def test_a_call_waits_for_the_current_stream_of_pytorch(points: Host) -> None:
    kind = torch_kind("cuda:0")
    import torch

    stream = torch.cuda.Stream()
    with torch.cuda.stream(stream):
        source = kind.dense(points)
        rows = torch.zeros_like(source)
        for cycles in (1, DELAY_CYCLES):
            rows.zero_()
            stream.synchronize()
            torch.cuda._sleep(cycles)
            rows += source
            was_busy = not stream.query()
            found = kind.host(distances(rows))
    assert was_busy
    assert_allclose(found, cdist(points, points, "cityblock"), rtol=1e-5)


def test_pinned_tensors_are_on_the_host(points: Host) -> None:
    need_gpu("torch")
    kind = torch_kind("cpu")
    found = kind.host(distances(kind.dense(points).pin_memory()))
    assert_allclose(found, cdist(points, points, "cityblock"), rtol=1e-5)


def test_cupy_may_give_managed_memory_on_any_gpu(points: Host) -> None:
    need_gpu("cupy")
    import cupy

    for gpu in range(cupy.cuda.runtime.getDeviceCount()):
        with cupy.cuda.Device(gpu), cupy.cuda.using_allocator(cupy.cuda.malloc_managed):
            found = distances(cupy.asarray(points))
        assert found.device.id == gpu
        assert_allclose(found.get(), cdist(points, points, "cityblock"), rtol=1e-5)


def test_cupy_may_give_any_sparse_format(documents: Array) -> None:
    kind = cupy_kind()
    expected = cdist(documents.toarray(), documents.toarray(), "cityblock")
    for matrix in (kind.sparse(documents).tocoo(), kind.sparse(documents).tocsc()):
        assert_allclose(kind.host(distances(matrix)), expected, rtol=1e-5)


def test_the_gpu_gives_the_bytes_of_the_cpu(points: Host) -> None:
    need_gpu()
    graphs = [libgraph.neighbor_graph(points, 9, kind="snn", device=at) for at in ("cpu", "cuda")]
    assert_array_equal(graphs[0].toarray(), graphs[1].toarray())
    labels = [libgraph.leiden(graphs[0], resolution=3, device=at).labels for at in ("cpu", "cuda")]
    assert_array_equal(*labels)


@on_gpus
def test_auto_follows_the_array(name: str, points: Host) -> None:
    assert libgraph.Index(KINDS[name]().dense(points)).device == "cuda:0"


@on_gpus
def test_the_cpu_refuses_an_array_on_a_gpu(name: str, points: Host) -> None:
    rows = KINDS[name]().dense(points)
    with pytest.raises(ValueError, match="is on cuda:0"):
        libgraph.knn(rows, 3, device="cpu")


@on_gpus
def test_a_model_moves_between_devices(name: str, points: Host) -> None:
    kind = KINDS[name]()
    model = libgraph.pca(points, 2, device="cpu")
    expected = (points - model.mean) @ model.components.T
    assert_allclose(kind.host(model.transform(kind.dense(points))), expected, atol=1e-4)
    model = pickle.loads(pickle.dumps(libgraph.pca(kind.dense(points), 2)))
    assert_allclose(model.transform(points, device="cpu"), expected, atol=1e-2)


def test_devices_are_those_that_cupy_sees() -> None:
    need_gpu("cupy")
    import cupy

    assert len(libgraph.devices()) == cupy.cuda.runtime.getDeviceCount()
    seen = cupy.cuda.runtime.getDeviceProperties(0)
    assert dataclasses.astuple(libgraph.devices()[0]) == (
        "cuda:0",
        seen["name"].decode(),
        seen["totalGlobalMem"],
        (seen["major"], seen["minor"]),
        seen["multiProcessorCount"],
    )


def test_free_memory_gives_back_what_a_call_left() -> None:
    need_gpu("cupy")
    import cupy

    rows = np.random.default_rng(0).random((1 << 20, 64), np.float32)
    libgraph.prepare(rows, "l2", device="cuda")
    before, _ = cupy.cuda.runtime.memGetInfo()
    libgraph.free_memory()
    after, _ = cupy.cuda.runtime.memGetInfo()
    assert after - before >= rows.nbytes // 2


WITHOUT_CUBLAS = """
import libgraph, pytest
rows = [[0.0, 0.0], [2.0, 0.0], [4.0, 0.0]]
model = libgraph.pca(rows, 1)
assert model.transform(rows).ravel().tolist() == pytest.approx([-2, 0, 2])
with pytest.raises(NotImplementedError, match="cuBLAS"):
    libgraph.pca(rows, 1, device="cuda")
"""


def test_auto_uses_the_cpu_if_cublas_cannot_be_loaded(tmp_path: Path) -> None:
    need_gpu()
    if (Path(libgraph.__file__).parents[1] / "nvidia").exists():
        pytest.skip("NVIDIA's wheels beside the package come first, and cannot be hidden")
    for major in (12, 13):
        (tmp_path / f"libcublas.so.{major}").touch()
    folders = f"{tmp_path}:{os.environ.get('LD_LIBRARY_PATH', '')}"
    environment = os.environ | {"LD_LIBRARY_PATH": folders}
    subprocess.run([sys.executable, "-c", WITHOUT_CUBLAS], env=environment, check=True)
