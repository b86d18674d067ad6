"""graphtool-mpi gives graphtool's bytes on any number of ranks, and its ranks fail together."""

import gzip
import json
import os
import signal
import subprocess
import time
import unittest
from pathlib import Path
from typing import Any

import numpy as np
import scipy.io
import scipy.sparse

from tool import GRAPHTOOL, ROOT, ToolTest

GRAPHTOOL_MPI = GRAPHTOOL.with_name("graphtool-mpi")
Command = list[str | Path]
HUNG_SECONDS = 120
METRICS = """cosine dot correlation jaccard dice overlap tanimoto euclidean sqeuclidean manhattan
    chebyshev minkowski canberra braycurtis hamming hellinger jensenshannon""".split()  # noqa: SIM905
ROWS = 61
# Naming the transports saves each launch a search for networks.
LAUNCHER = ["mpirun", "--quiet", "--oversubscribe", "--allow-run-as-root", "--bind-to", "none",
            "--mca", "pml", "ob1", "--mca", "btl", "self,vader"]  # fmt: skip


class Ranks(ToolTest):
    device = "cpu"
    keys = frozenset({"rows", "cols", "entries", "sum"})  # that a summary must have

    def setUp(self) -> None:
        if not GRAPHTOOL_MPI.exists():
            self.skipTest("graphtool-mpi was not built, for want of MPI")
        super().setUp()
        random = np.random.default_rng(1)
        # Few values, so that pairs tie across shares, and no row is empty.
        self.rows = random.integers(0, 3, (ROWS, 6)).astype("float32")
        self.rows[:, 0] += 1
        self.rows[40:50] = self.rows[:10]
        sparse = scipy.sparse.random_array((ROWS, 40), density=0.1, rng=random).tolil()
        sparse[np.arange(ROWS), np.arange(ROWS) % 7] = 1
        self.sparse = sparse.tocsr()
        np.save(self.folder / "dense.npy", self.rows)
        np.save(self.folder / "queries.npy", random.integers(0, 4, (9, 6)))
        scipy.sparse.save_npz(self.folder / "sparse.npz", self.sparse)
        scipy.io.mmwrite(self.folder / "sparse_queries.mtx", self.sparse[5:18] * 3)

    def command(self, ranks: int, line: str) -> Command:
        return [*LAUNCHER, "-n", str(ranks), GRAPHTOOL_MPI, *line.split(), "--device", self.device]

    def launch(self, command: Command) -> subprocess.CompletedProcess[bytes]:
        return subprocess.run(
            command, cwd=self.folder, capture_output=True, timeout=HUNG_SECONDS, check=False
        )

    def outcome(self, command: Command) -> tuple[dict[str, Any], dict[str, bytes]]:
        """The summary and the files of a run that must succeed."""
        out = self.folder / "out"
        out.mkdir()
        run = self.launch([*command, "--json"])
        self.assertEqual(run.returncode, 0, run.stderr)
        files = {}
        for path in out.iterdir():
            files[path.name] = path.read_bytes()
            path.unlink()
        out.rmdir()
        self.assertTrue(files)
        return json.loads(run.stdout), files

    def assert_same(
        self, line: str, output: str = "lists.tsv", counts: tuple[int, ...] = (3,)
    ) -> None:
        line += f" -o out/{output}"
        summary, files = self.outcome([GRAPHTOOL, *line.split(), "--device", "cpu"])
        for ranks in counts:
            with self.subTest(line=line, ranks=ranks):
                our_summary, our_files = self.outcome(self.command(ranks, line))
                self.assertEqual(our_files, files)
                self.assertEqual(our_summary.pop("ranks"), ranks)
                self.assertTrue(our_summary.pop("device").startswith(self.device))
                del our_summary["seconds"]
                self.assertLessEqual(self.keys, our_summary.keys())
                self.assertEqual(our_summary, {key: summary[key] for key in our_summary})

    def assert_fails(self, command: Command, code: int, words: str) -> None:
        before = set(self.folder.iterdir())
        run = self.launch(command)
        self.assertEqual((run.returncode, run.stderr.count(b"graphtool: ")), (code, 1), run.stderr)
        self.assertIn(words, run.stderr.decode())
        self.assertEqual(set(self.folder.iterdir()), before)

    def assert_fails_as_alone(self, line: str, words: str, output: str = "out.npz") -> None:
        line += f" -o {output}"
        alone = self.launch([GRAPHTOOL, *line.split(), "--device", "cpu"]).stderr.decode()
        self.assertIn(words, alone)
        self.assert_fails(self.command(3, line), 1, alone)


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


class Graphs(Ranks):
    keys = frozenset({"vertices", "edges", "self_loops", "components", "communities", "modularity"})

    def planted_lines(self, edges: int) -> list[str]:
        """Edges among groups of 50 vertices, of which a fifth leave their group."""
        random = np.random.default_rng(6)
        sources = random.integers(0, edges // 10, edges)
        inside = sources // 50 * 50 + random.integers(0, 50, edges)
        targets = np.where(random.random(edges) < 0.8, inside, random.permutation(sources))
        return [f"{source} {target}\n" for source, target in zip(sources, targets, strict=True)]

    def write_planted(self) -> None:
        """It has too many edges for every rank to take them all."""
        (self.folder / "planted.txt").write_text("".join(self.planted_lines(45_000)))


class Communities(Graphs):
    def test_on_any_number_of_ranks(self) -> None:
        self.write_planted()
        self.assert_same("louvain planted.txt --levels", "labels.tsv", counts=(1, 2, 3, 8))

    def test_with_each_option(self) -> None:
        self.write_planted()
        (self.folder / "start.tsv").write_text("vertex\tcommunity\n1\t7\n2\t7\n")
        self.assert_same(
            "leiden planted.txt --effort fast --objective cpm --resolution 0.05,0.1 --seed 3"
            " --initial start.tsv --merge sum",
            "labels.csv",
            counts=(2,),
        )
        nodes = f"{ROOT}/datasets/karate_nodes.csv"
        self.assert_same(f"leiden {ROOT}/datasets/karate.mtx --nodes {nodes}", "labels.tsv")

    def test_the_first_bad_line_of_any_rank_is_reported(self) -> None:
        lines = self.planted_lines(3000)
        lines[1500] = lines[2900] = "7\n"
        (self.folder / "bad.txt").write_text("".join(lines))
        self.assert_fails_as_alone("louvain bad.txt", "bad.txt:1501: an edge needs", "out.tsv")

    def test_a_compressed_file_is_parsed_in_turns(self) -> None:
        """Comments stretch it over four blocks, so that rank 0 has the first and the last."""
        lines = [f"{line}#{' ' * 9000}\n" for line in self.planted_lines(3000)]
        (self.folder / "long.txt.gz").write_bytes(gzip.compress("".join(lines).encode(), 1))
        self.assert_same("louvain long.txt.gz", "labels.tsv")
        lines[2000] = lines[2990] = "7\n"
        (self.folder / "bad.txt.gz").write_bytes(gzip.compress("".join(lines).encode(), 1))
        self.assert_fails_as_alone("louvain bad.txt.gz", "bad.txt.gz:4001: an edge", "out.tsv")

    def test_the_example_finds_the_best_known_modularity(self) -> None:
        example = GRAPHTOOL.with_name("example_mpi_louvain")
        run = self.launch([*LAUNCHER, "-n", "3", example, ROOT / "datasets/lesmis.tsv"])
        self.assertEqual(run.stdout, b"6 communities with modularity 0.5667, on 3 ranks\n")

    def test_one_rank_stops_all(self) -> None:
        self.write_planted()
        (self.folder / "other.txt").write_text("1 2\n")
        line = "louvain planted.txt -o out.tsv"
        for last, words in (
            (line.replace("planted", "other"), "not the file that rank 0 reads"),
            (line + " --seed 1", "not those of rank 0"),
            (line + " --header yes", "not those of rank 0"),
            (line + " --memory-limit 100K", "raise the memory limit (rank 2, on "),
        ):
            command = [*self.command(2, line), ":", *self.command(1, last)[len(LAUNCHER) :]]
            self.assert_fails(command, 1, words)
        for name, groups in (("a", 1), ("b", 90)):
            rows = "".join(f"{vertex},{vertex % groups}\n" for vertex in range(4500))
            (self.folder / f"{name}.csv").write_text(f"vertex,community\n{rows}")
        one, other = (self.command(1, f"{line} --initial {name}.csv") for name in "ab")
        self.assert_fails([*one, ":", *other[len(LAUNCHER) :]], 1, "b.csv: is not the file")
        # A rank that lacks a file's metadata examines the names, and the others do not.
        (self.folder / "names.mtx").write_text(
            "%%MatrixMarket matrix coordinate pattern general\n3 3 1\n1 2\n"
        )
        (self.folder / "ids.txt").write_text("a\nB\nalone\n")
        self.convert("names.mtx", "ours.tsv", "--ids", "ids.txt")
        (self.folder / "copy.tsv").write_bytes((self.folder / "ours.tsv").read_bytes())
        one, other = (self.command(1, f"louvain {name}.tsv") for name in ("ours", "copy"))
        self.assert_fails([*one, ":", *other[len(LAUNCHER) :]], 1, "out of step")
        self.assert_fails(self.command(2, "louvain planted.txt -o /dev/full"), 1, "No space")
        self.assert_fails(self.command(2, "louvain -"), 2, "standard input is not shared")


@unittest.skipUnless(os.environ.get("GRAPH_REQUIRE_GPU") == "1", "GRAPH_REQUIRE_GPU is not 1")
class CommunitiesOnCuda(Graphs):
    device = "cuda"

    def test_two_ranks_share_a_gpu(self) -> None:
        self.write_planted()
        for line in (
            "louvain planted.txt --levels",
            "leiden planted.txt --effort fast --objective cpm",
            "louvain planted.txt --memory-limit 700K --threads 1",
        ):
            self.assert_same(line, "labels.tsv", counts=(2,))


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
