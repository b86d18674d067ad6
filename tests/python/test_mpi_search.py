"""graphtool-mpi's searches give graphtool's bytes on any number of ranks, which fail together."""

import gzip
import os
import signal
import subprocess
import time
import unittest

import numpy as np
import scipy.io
import scipy.sparse

from mpi_ranks import GRAPHTOOL_MPI, HUNG_SECONDS, LAUNCHER, ROWS, Command, Ranks
from tool import GRAPHTOOL, ROOT

METRICS = """cosine dot correlation jaccard dice overlap tanimoto euclidean sqeuclidean manhattan
    chebyshev minkowski canberra braycurtis hamming hellinger jensenshannon""".split()  # noqa: SIM905


class SameBytes(Ranks):
    def test_on_any_number_of_ranks(self) -> None:
        np.save(self.folder / "few.npy", self.rows[:3])
        for line in (
            "knn dense.npy -k 5",
            f"knn dense.npy -k {ROWS - 1}",
            "knn few.npy -k 3 --include-self",
            "knn few.npy -k 2 --queries queries.npy",
            "similarity sparse.npz --top 4 --prepare tfidf",
        ):
            self.assert_same(line, counts=(1, 2, 3, 5))

    def test_with_names_sides_and_isolated_rows(self) -> None:
        lines = [f"r{row},{x},{y}" for row, (x, y) in enumerate(self.rows[:, :2] + 0.5)]
        (self.folder / "named.csv").write_text("\n".join(["id,x,y", *lines, "far,99,99"]))
        self.convert("named.csv", "named.npy")
        for line, output, words in (
            ("knn named.npy -k 1 --queries named.csv", "lists.tsv", b"column_ids r0 r1"),
            ("similarity named.npy --metric l1 --threshold 1 --rows 9:", "lists.mtx", b"sides one"),
        ):
            self.assert_same(line, output)
            _, files = self.outcome(self.command(2, f"{line} -o out/{output}"))
            self.assertIn(words, b"".join(files.values()))

    def test_with_the_names_that_a_graph_file_gives(self) -> None:
        nodes = "".join(f'node [ id {at} label "v{at}" name "Name {at}" ]\n' for at in range(5))
        edges = "".join(f"edge [ source {at} target {(at + 1) % 5} ]\n" for at in range(5))
        (self.folder / "ring.gml").write_text(f"graph [\n{nodes}{edges}]\n")
        line = "similarity ring.gml --top 1"
        for command in line, f"{line} --graph mutual", "knn ring.gml -k 1":
            self.assert_same(command, counts=(2,))
        _, files = self.outcome(self.command(2, f"{line} -o out/lists.tsv"))
        self.assertIn(b"\tName 0\tName 2\n", files["lists.tsv"])

    def test_in_every_metric(self) -> None:
        for index, metric in enumerate(METRICS):
            forms = ("dense.npy", "sparse.npz")
            self.assert_same(f"knn {forms[index % 2]} -k 7 --metric {metric}", counts=(2,))
            self.assert_same(
                f"similarity {forms[1 - index % 2]} --top 7 --metric {metric}", counts=(2,)
            )

    def test_within_a_radius_of_places(self) -> None:
        places = np.random.default_rng(3).uniform((4, 52), (5, 53), (ROWS, 2))
        np.savetxt(self.folder / "places.csv", places, delimiter=",", header="lon,lat", comments="")
        for options in ("--include-self", "-k 2 --queries places.csv"):
            self.assert_same(f"knn places.csv --metric haversine --radius 9000 {options}")

    def test_with_each_preparation(self) -> None:
        np.save(self.folder / "tall.npy", np.random.default_rng(2).lognormal(0, 9, (900, 4)))
        for how in ("tfidf", "l2", "binary", "counts", "standardize"):
            self.assert_same(f"knn tall.npy -k 3 --prepare {how}")
            self.assert_same(f"similarity sparse_queries.mtx sparse.npz --top 3 --prepare {how}")

    def test_with_each_option(self) -> None:
        (self.folder / "weights.txt").write_text("1\n0\n2\n0.5\n1\n3\n")
        for line in (
            "knn dense.npy -k 30 --include-self --metric dot",
            "knn dense.npy -k 4 --queries queries.npy --feature-weights weights.txt",
            "knn sparse.npz -k 4 --queries sparse_queries.mtx --graph distance",
            "knn dense.npy -k 4 --graph connectivity --recall 0.9",
            "similarity sparse.npz --threshold 0.3",
            "similarity sparse.npz --threshold 0.3 --upper",
            "similarity sparse.npz --threshold 0.7 --top 3 --distance --rows 17:30",
            "similarity dense.npy --top 3 --upper",
            "similarity dense.npy --top 3 --upper --metric manhattan",
            "similarity dense.npy --threshold 7",
            "similarity queries.npy dense.npy --top 3 --graph similarity --rows 4:",
        ):
            self.assert_same(line)

    def test_at_a_recall(self) -> None:
        points = np.random.default_rng(4).normal(size=(40_000, 8))
        np.save(self.folder / "points.npy", points)
        scipy.sparse.save_npz(self.folder / "sparse_rows.npz", scipy.sparse.csr_array(self.rows))
        line = "knn points.npy -k 5 --recall 0.8 --seed 3"
        self.assert_same(line, "a.npz", counts=(2, 3))
        self.assert_same(f"{line} --graph umap --prepare standardize", "a.npz")
        summary, _ = self.outcome(self.command(2, f"{line} -o out/a.npz"))
        self.assertTrue(0.8 < summary["recall"] < 0.99, summary)
        self.assert_same("knn dense.npy -k 4 --queries sparse_rows.npz --recall 0.8")

    def test_undirected_graphs(self) -> None:
        np.save(self.folder / "few.npy", self.rows[:2])
        for line, output in (
            ("knn dense.npy -k 5 --graph umap", "a.mtx"),
            ("knn dense.npy -k 6 --graph umap --include-self", "a.npz"),
            ("knn few.npy -k 1 --graph umap", "a.tsv"),
            ("similarity sparse.npz --top 3 --graph mutual", "a.tsv"),
        ):
            self.assert_same(line, output)

    def test_where_shares_differ_in_kind(self) -> None:
        """Only the last share of the pattern has a repeat, and so values; some have no pairs."""
        cells = [f"{row + 1} {col + 1}\n" for row, col in np.argwhere(self.sparse.toarray())]
        (self.folder / "repeat.mtx").write_text(
            f"%%MatrixMarket matrix coordinate pattern general\n{ROWS} 40 {len(cells) + 1}\n"
            + "".join([*cells, cells[-1]])
        )
        self.assert_same("knn repeat.mtx -k 2 --prepare counts")
        self.assert_same("similarity sparse.npz --threshold 2", "a.mtx")
        self.assert_same("similarity sparse.npz --top 2 --rows 5:5", "a.npz")

    def test_from_each_layout(self) -> None:
        np.save(self.folder / "columns.npy", np.asfortranarray(self.rows.astype(">f8")))
        (self.folder / "packed.npy.gz").write_bytes(
            gzip.compress((self.folder / "columns.npy").read_bytes())
        )
        (self.folder / "ids.txt").write_text("".join(f"row {row}\n" for row in range(ROWS)))
        scipy.io.mmwrite(
            self.folder / "half.mtx", self.sparse @ self.sparse.T, symmetry="symmetric"
        )
        for source in (
            "columns.npy --ids ids.txt",
            "columns.npy --transpose",
            "dense.npy --transpose",
            "packed.npy.gz",
            "sparse.npz --transpose",
            "half.mtx",
            f"{ROOT}/datasets/iris.csv",
            f"{ROOT}/datasets/lesmis.tsv",
        ):
            self.assert_same(f"knn {source} -k 3")

    def test_to_each_format(self) -> None:
        for output in ("a.npz", "a.mtx", "a.npy", "a.csv.gz"):
            self.assert_same(f"knn {ROOT}/datasets/lesmis.tsv -k 3", output)
        self.assert_same("knn dense.npy -k 3 --graph connectivity", "a.mtx")
        printed = self.launch(self.command(2, "knn dense.npy -k 2")).stdout
        self.assertEqual(printed, self.launch([GRAPHTOOL, "knn", "dense.npy", "-k", "2"]).stdout)

    def test_in_several_pieces_a_rank(self) -> None:
        np.save(self.folder / "long.npy", np.random.default_rng(3).normal(size=(3000, 400)))
        self.assert_same("knn long.npy -k 400 --prepare standardize", "a.npz", counts=(2,))
        self.assert_same("knn long.npy -k 2 --transpose", counts=(2,))


class Failures(Ranks):
    def test_a_bad_row_is_counted_among_all(self) -> None:
        for value, options in (
            (np.nan, ""),
            (1e300, ""),
            (-1, "--metric hellinger"),
            (-1, "--prepare counts"),
        ):
            bad = self.rows.astype("float64")
            bad[[33, 50], 2] = value
            np.save(self.folder / "bad.npy", bad)
            self.assert_fails_as_alone(f"knn bad.npy -k 3 {options}", "row 33 ")
            self.assert_fails_as_alone(f"knn dense.npy -k 3 --queries bad.npy {options}", "row 33 ")

    def test_bad_files_and_sizes(self) -> None:
        (self.folder / "cut.npy").write_bytes((self.folder / "dense.npy").read_bytes()[:-5])
        self.assert_fails_as_alone("knn cut.npy -k 3", "the file ends")
        self.assert_fails_as_alone("knn absent.npy -k 3", "No such file")
        self.assert_fails_as_alone(f"knn dense.npy -k {ROWS}", "60 other rows")
        self.assert_fails_as_alone("knn dense.npy -k 3 --queries sparse.npz", "40 columns")
        self.assert_fails(self.command(3, "knn dense.npy -k 3 -o absent/a.npz"), 1, "absent/a.npz")
        self.assert_fails(self.command(3, "knn dense.npy -k 3 -o /dev/full"), 1, "No space")
        self.assert_fails(self.command(3, "knn dense.npy -k 3 -o a.graphml"), 1, "whole result")

    def test_on_one_rank_alone(self) -> None:
        line = "knn dense.npy -k 30 -o out.npz"
        np.save(self.folder / "other.npy", self.rows[1:])
        for last, words in (
            (line.replace("dense", "absent"), "(rank 2, on "),
            (line.replace("dense", "other"), "not the matrix that rank 0 read"),
            (line + " --memory-limit 1K", "raise the memory limit"),
            (line + " --memory-limit 12K", "raise the memory limit"),
        ):
            command = [*self.command(2, line), ":", *self.command(1, last)[len(LAUNCHER) :]]
            self.assert_fails(command, 1, words)

    def test_ranks_with_other_arguments(self) -> None:
        knn = "knn dense.npy -k 3 -o out.npz"
        similarity = "similarity dense.npy --top 3 -o out.npz"
        for first, last, code, words in (
            (knn, knn + " --threads many", 2, "the arguments of rank 2"),
            (knn + " --threads many", knn, 2, "--threads cannot be 'many'"),
            (knn, knn + " --prepare standardize", 1, "not those of rank 0"),
            (knn, knn + " -k 4", 1, "not those of rank 0"),
            (similarity, similarity + " --upper", 1, "not those of rank 0"),
        ):
            command = [*self.command(2, first), ":", *self.command(1, last)[len(LAUNCHER) :]]
            self.assert_fails(command, code, words)

    def test_wrong_usage_is_reported_once(self) -> None:
        for line, words in (
            ("knn dense.npy", "-k is missing"),
            ("knn - -k 3", "standard input is not shared"),
            ("knn dense.npy -k 3 --ids -", "standard input is not shared"),
            ("knn dense.npy -k 3 --graph snn", "--graph"),
            ("similarity dense.npy --dense", "--dense"),
            ("similarity names.csv --text-column name --top 1", "--text-column is not shared"),
        ):
            self.assert_fails(self.command(2, line), 2, words)

    def test_ctrl_c_leaves_no_file(self) -> None:
        np.save(self.folder / "long.npy", np.random.default_rng(4).normal(size=(4000, 8)))
        before = set(self.folder.iterdir())
        command = self.command(2, "knn long.npy -k 2000 -o out.tsv.gz")
        with subprocess.Popen(command, cwd=self.folder, stderr=subprocess.DEVNULL) as process:
            while process.poll() is None and set(self.folder.iterdir()) == before:
                time.sleep(0.01)
            process.send_signal(signal.SIGTERM)
            self.assertNotEqual(process.wait(HUNG_SECONDS), 0)
        self.assertEqual(set(self.folder.iterdir()), before)


@unittest.skipUnless(os.environ.get("GRAPH_REQUIRE_GPU") == "1", "GRAPH_REQUIRE_GPU is not 1")
class OnCuda(Ranks):
    device = "cuda"

    def test_two_ranks_share_a_gpu(self) -> None:
        random = np.random.default_rng(5)
        np.save(self.folder / "long.npy", random.normal(size=(20000, 30)).astype("float32"))
        np.save(self.folder / "narrow.npy", random.normal(size=(40000, 8)))
        words = scipy.sparse.random_array((20000, 3000), density=0.005, rng=random)
        scipy.sparse.save_npz(self.folder / "words.npz", words)
        for line in (
            "knn long.npy -k 15 --prepare standardize",
            "knn narrow.npy -k 5 --recall 0.8",
            f"knn dense.npy -k {ROWS} --include-self --graph distance",
            "knn dense.npy -k 5 --graph umap",
            "similarity words.npz --top 10 --upper --prepare l2",
            "similarity sparse_queries.mtx sparse.npz --threshold 0.2 --metric jaccard",
        ):
            self.assert_same(line, "a.npz", counts=(2,))

    def test_a_rank_that_finds_no_gpu_is_told_of(self) -> None:
        line = "knn dense.npy -k 3 -o out/lists.tsv"
        _, expected = self.outcome([GRAPHTOOL, *line.split(), "--device", "cpu"])
        blind: Command = [":", "-n", "1", "env", "CUDA_VISIBLE_DEVICES=", GRAPHTOOL_MPI]
        for device, count in (("auto", 1), ("cpu", 0)):
            summary, files = self.outcome(
                [*self.command(1, line), "--json", *blind, *line.split(), "--device", device]
            )
            self.assertEqual(files, expected)
            warnings = " ".join(summary.get("warnings", []))
            self.assertEqual(warnings.count("1 of 2 ranks opened no GPU"), count, device)
