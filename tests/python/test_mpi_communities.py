"""graphtool-mpi finds graphtool's communities on any number of ranks, which fail together."""

import gzip
import os
import unittest

import numpy as np

from mpi_ranks import LAUNCHER, Ranks
from tool import GRAPHTOOL, ROOT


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
