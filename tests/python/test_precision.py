"""Rows that float32 cannot hold keep their precision from text and .npy, on one rank or several."""

import subprocess

import numpy as np
from scipy.spatial import cKDTree

import mpi_ranks
from tool import ToolTest


class Precision(ToolTest):
    def setUp(self) -> None:
        super().setUp()
        random = np.random.default_rng(2)
        self.inputs = {
            "map": random.random((600, 2)) * 20 + [500_000, 5_400_000],
            "cloud": random.normal(size=(600, 3)) + 1e8,
            # Each gap is longer than the last, so no two distances tie.
            "times": 1_700_000_000 + np.cumsum(10 + np.arange(60))[:, None],
        }
        for name, rows in self.inputs.items():
            np.save(self.folder / f"{name}.npy", rows)
            header = ",".join("xyz"[: rows.shape[1]])
            np.savetxt(self.folder / f"{name}.csv", rows, "%.17g", ",", header=header, comments="")

    def assert_nearest(self, rows: np.ndarray, p: float = 2) -> None:
        distances, indices = cKDTree(rows).query(rows, 2, p=p)
        found = np.loadtxt(self.folder / "out.tsv", skiprows=1)
        np.testing.assert_array_equal(found[:, 1], indices[:, 1])
        np.testing.assert_allclose(found[:, 2], distances[:, 1], rtol=1e-6)

    def test_neighbours_are_those_of_a_kd_tree(self) -> None:
        for name, rows in self.inputs.items():
            for file in (f"{name}.npy", f"{name}.csv"):
                for metric, p in (("euclidean", 2), ("manhattan", 1), ("chebyshev", np.inf)):
                    with self.subTest(file=file, metric=metric):
                        self.graphtool("knn", file, "-k", "1", "--metric", metric, "-o", "out.tsv")
                        self.assert_nearest(rows, p)

    def test_a_saved_model_scores_times(self) -> None:
        times = self.inputs["times"]
        self.graphtool("pca", "times.npy", "--components", "1", "--model", "m.npz", "-o", "a.npy")
        self.graphtool("pca", "times.npy", "--apply", "m.npz", "-o", "b.npy")
        for file in ("a.npy", "b.npy"):
            np.testing.assert_allclose(np.load(self.folder / file), times - times.mean(), rtol=1e-6)

    def test_the_classifier_tells_times_apart(self) -> None:
        lines = "".join(f"{1_700_000_000 + 10 * at}.5,{'ab'[at % 2]}\n" for at in range(6))
        (self.folder / "known.csv").write_text("time,label\n" + lines)
        (self.folder / "new.csv").write_text("time\n1700000011.5\n1700000018.5\n")
        self.graphtool("classify", "known.csv", "--queries", "new.csv", "-k", "1", "-o", "out.tsv")
        lines_out = (self.folder / "out.tsv").read_text().splitlines()[1:]
        self.assertEqual([line.split()[1] for line in lines_out], ["b", "a"])

    def test_ranks_pass_rows_on_unrounded(self) -> None:
        if not mpi_ranks.GRAPHTOOL_MPI.exists():
            self.skipTest("graphtool-mpi was not built, for want of MPI")
        points = self.inputs["map"]
        for file, preparation, rows in (
            ("times.npy", "none", self.inputs["times"]),
            ("map.csv", "none", points),
            ("map.npy", "standardize", (points - points.mean(0)) / points.std(0, ddof=1)),
        ):
            line = f"knn {file} -k 1 --prepare {preparation} --device cpu -o out.tsv"
            command = [*mpi_ranks.LAUNCHER, "-n", "3", str(mpi_ranks.GRAPHTOOL_MPI), *line.split()]
            subprocess.run(
                command,
                cwd=self.folder,
                capture_output=True,
                timeout=mpi_ranks.HUNG_SECONDS,
                check=True,
            )
            self.assert_nearest(rows)
