"""The command on .h5ad files. python/tests compares their contents with anndata's."""

import os
import resource
import subprocess
import time
from pathlib import Path
from typing import Any

import h5py
import pandas
from sklearn.metrics import adjusted_rand_score

from tool import GRAPHTOOL, ROOT, ToolTest

IRIS = ROOT / "datasets/iris.csv"


class H5ad(ToolTest):
    def setUp(self) -> None:
        super().setUp()
        self.graphtool("pipeline", IRIS, "-o", "iris.h5ad")

    def failure(self, *arguments: str | Path, **how: Any) -> str:  # noqa: ANN401
        before = {path: path.read_bytes() for path in self.folder.iterdir()}
        run = subprocess.run(
            [GRAPHTOOL, *arguments], cwd=self.folder, capture_output=True, check=False, **how
        )
        self.assertEqual(run.returncode, 1, run.stderr)
        self.assertEqual({path: path.read_bytes() for path in self.folder.iterdir()}, before)
        return str(run.stderr.decode())

    def test_a_later_run_on_other_threads_writes_the_same_bytes(self) -> None:
        again = ("pipeline", "iris.h5ad", "--prepare", "counts", "--min-counts", "10", "-o")
        self.graphtool(*again, "first.h5ad", "--threads", "1")
        time.sleep(1)  # HDF5 can record times, to the second.
        self.graphtool(*again, "second.h5ad", "--threads", "2")
        first, second = (self.folder / f"{it}.h5ad" for it in ("first", "second"))
        self.assertEqual(first.read_bytes(), second.read_bytes())

    def test_columns_of_obs_serve_as_labels_and_attributes(self) -> None:
        with h5py.File(self.folder / "iris.h5ad") as file:
            found = file["obs/leiden/codes"][:]
        ari = adjusted_rand_score(pandas.read_csv(IRIS).iloc[:, -1], found)
        score = ("iris.h5ad", "--label-column", "leiden", "--truth-column", "label")
        self.convert("iris.h5ad", "graph.mtx", "--layer", "obsp/connectivities")
        for graph in (
            ("iris.h5ad",),
            ("graph.mtx", "--truth", "iris.h5ad"),
            ("graph.mtx", "--nodes", "iris.h5ad"),
        ):
            self.assertAlmostEqual(self.graphtool("score", *graph, *score)["ari"], ari)
        self.assertIn("one of: label, leiden", self.failure("score", "iris.h5ad", "iris.h5ad"))

    def test_without_libhdf5_the_error_says_what_to_install(self) -> None:
        without = os.environ | {"GRAPH_HDF5_LIBRARY": str(self.folder / "libhdf5.so")}
        for arguments in (("info", "iris.h5ad"), ("pipeline", IRIS, "-o", "out.h5ad")):
            self.assertIn("install Debian's libhdf5-dev", self.failure(*arguments, env=without))
        subprocess.run([GRAPHTOOL, "info", IRIS], env=without, capture_output=True, check=True)
        linked = subprocess.run(["ldd", GRAPHTOOL], capture_output=True, check=True).stdout
        self.assertNotIn(b"libhdf5", linked)

    def test_a_failure_leaves_the_input_and_the_old_output(self) -> None:
        def limit_files() -> None:
            resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))

        (self.folder / "out.h5ad").write_text("old")
        run = ("pipeline", "--prepare", "none", "-o")
        self.assertIn("the input too", self.failure(*run, "iris.h5ad", "iris.h5ad"))
        full = self.failure(*run, "out.h5ad", "iris.h5ad", preexec_fn=limit_files)
        self.assertIn("out.h5ad: cannot write it", full)
        piped = self.failure(*run, "out.h5ad", "-", input=(self.folder / "iris.h5ad").read_bytes())
        self.assertIn("cannot be read again", piped)

    def test_a_file_that_sends_libhdf5_into_a_loop_is_refused(self) -> None:
        whole = (self.folder / "iris.h5ad").read_bytes()
        first_string = whole.index(b"GCOL") + 16
        damaged = whole[:first_string] + bytes(16) + whole[first_string + 16 :]
        (self.folder / "iris.h5ad").write_bytes(damaged)
        self.assertIn("cut short or damaged", self.failure("info", "iris.h5ad", timeout=60))
