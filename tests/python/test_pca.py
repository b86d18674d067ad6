"""`graphtool pca` agrees with NumPy's SVD and scikit-learn, and NumPy can read and make models."""

import os
import subprocess
import unittest
from typing import Any
from unittest import mock

import numpy
import pandas
from numpy.testing import assert_allclose
from numpy.typing import NDArray
from scipy import sparse
from sklearn.decomposition import PCA

from tool import GRAPHTOOL, ToolTest


def rows_with(deviations: NDArray[Any], count: int) -> NDArray[Any]:
    """Far from the origin, along random axes, and exact in float32."""
    random = numpy.random.default_rng(1)
    axes = numpy.linalg.qr(random.normal(size=(len(deviations),) * 2))[0]
    values = random.normal(size=(count, len(deviations))) * deviations @ axes + 100
    return numpy.asarray(values.astype(numpy.float32), dtype=numpy.float64)


class Fit(ToolTest):
    def test_iterated_spectra_agree_with_an_svd(self) -> None:
        ranks = numpy.arange(1100)
        spectra = {"flat": ranks * 0 + 1, "steep": 0.8**ranks, "low rank": ranks < 20}
        for name, deviations in spectra.items():
            x = rows_with(deviations, 1300)
            right = numpy.linalg.svd(x - x.mean(0), compute_uv=False)[:40] ** 2 / (len(x) - 1)
            numpy.save(self.folder / "x.npy", x)
            found = self.graphtool("pca", "x.npy", "--components", "40")["explained_variance"]
            assert_allclose(found, right, rtol=1e-4, atol=1e-12 * right[0], err_msg=name)

    def test_sparse_scores_and_the_model_are_scikit_learn_s(self) -> None:
        x = sparse.random_array((300, 40), density=0.2, rng=1, dtype=numpy.float32).tocsr()
        sparse.save_npz(self.folder / "x.npz", x)
        options = ("--components", "5", "--whiten", "--model", "model.npz", "-o", "scores.csv")
        self.graphtool("pca", "x.npz", *options)
        peer = PCA(5, whiten=True, svd_solver="full")
        right = peer.fit_transform(x.toarray().astype(numpy.float64))
        assert_allclose(pandas.read_csv(self.folder / "scores.csv", index_col=0), right, atol=1e-6)
        with numpy.load(self.folder / "model.npz") as model:
            for name in ("components", "mean", "explained_variance", "explained_variance_ratio"):
                assert_allclose(model[name], getattr(peer, name + "_"), atol=1e-10, err_msg=name)
            self.assertEqual((model["rows"], model["whiten"]), (300, 1))


class ForeignModel(ToolTest):
    def setUp(self) -> None:
        super().setUp()
        numpy.save(self.folder / "x.npy", numpy.array([[1, 2, 3], [4, 6, 8]], dtype=float))
        self.parts: dict[str, Any] = {
            "components": numpy.asfortranarray([[0, 1, 0], [0, 0, 1]], dtype=">f4"),
            "mean": [1, 1, 1],
            "explained_variance": [4.0, 1.0],
            "total_variance": 5.5,
            "rows": 9,
            "whiten": True,
            "note": "other arrays are passed over",
        }

    def test_any_types_and_layouts_are_read(self) -> None:
        numpy.savez_compressed(self.folder / "model.npz", **self.parts)
        self.graphtool("pca", "x.npy", "--apply", "model.npz", "-o", "scores.npy")
        assert_allclose(numpy.load(self.folder / "scores.npy"), [[0.5, 2], [2.5, 7]])

    def test_a_wrong_part_is_named(self) -> None:
        cases: list[tuple[str, Any, str]] = [
            ("mean", None, "has no mean.npy"),
            ("mean", [1, 1], "do not agree"),
            ("mean", [1, numpy.nan, 1], "cannot have the value nan"),
            ("mean", ["a", "b", "c"], "real numbers"),
            ("mean", [1j, 1, 1], "real numbers"),
            ("components", [0, 1, 0], "in 2 dimensions"),
            ("components", numpy.zeros((0, 3)), "has no components.npy"),
            ("explained_variance", [4, -1], "cannot have the value -1"),
            ("explained_variance", [4, 1, 1], "do not agree"),
            ("rows", 1e300, "do not agree"),
        ]
        for name, value, words in cases:
            parts = {
                key: part for key, part in {**self.parts, name: value}.items() if part is not None
            }
            numpy.savez(self.folder / "model.npz", **parts)
            command = [str(GRAPHTOOL), "pca", "x.npy", "--apply", "model.npz"]
            run = subprocess.run(
                command, cwd=self.folder, capture_output=True, text=True, check=False
            )
            self.assertEqual((run.returncode, run.stdout), (1, ""), name)
            self.assertIn(words, run.stderr)


@unittest.skipUnless(os.environ.get("GRAPH_REQUIRE_GPU") == "1", "GRAPH_REQUIRE_GPU is not 1")
class OnCuda(ToolTest):
    def test_auto_uses_the_cpu_if_cublas_cannot_be_loaded(self) -> None:
        rows = numpy.random.default_rng(1).normal(size=(30000, 1000)).astype(numpy.float32)
        numpy.save(self.folder / "x.npy", rows)
        line = ["pca", "x.npy", "--components", "200", "--threads", "1"]
        self.assertEqual(self.graphtool(*line)["device"], "cuda:0")
        for major in (12, 13):
            (self.folder / f"libcublas.so.{major}").touch()
        folders = f"{self.folder}:{os.environ.get('LD_LIBRARY_PATH', '')}"
        with mock.patch.dict(os.environ, LD_LIBRARY_PATH=folders):
            summary = self.graphtool(*line)
        self.assertEqual(summary["device"], "cpu")
        self.assertIn("cuBLAS", summary["device_note"])
