"""Runs graphtool-mpi, and compares its outcome with graphtool's."""

import json
import subprocess
from pathlib import Path
from typing import Any

import numpy as np
import scipy.io
import scipy.sparse

from tool import GRAPHTOOL, ToolTest

GRAPHTOOL_MPI = GRAPHTOOL.with_name("graphtool-mpi")
Command = list[str | Path]
HUNG_SECONDS = 120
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
