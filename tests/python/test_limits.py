"""Under a limit on memory, a command gives the same bytes, or only says what it needs."""

import hashlib
import shutil
import subprocess

from commands import COMMANDS, generate_inputs
from tool import GRAPHTOOL, ToolTest

HUNG_SECONDS = 120
TIMED = {"summary.json", "report.html"}


class Limits(ToolTest):
    def setUp(self) -> None:
        super().setUp()
        generate_inputs(self.folder, vertices=20000, rows=2000, cols=64)

    def outputs(self, command: str, before: str = "", option: str = "") -> dict[str, bytes] | None:
        line = f'{before} exec "$0" {command} --device cpu --threads 16 --quiet {option}'
        run = subprocess.run(
            ["sh", "-c", line, GRAPHTOOL],
            cwd=self.folder,
            capture_output=True,
            text=True,
            timeout=HUNG_SECONDS,
            check=False,
        )
        out = self.folder / "out"
        if run.returncode != 0:
            self.assertEqual(run.returncode, 1, (line, run.stderr))
            self.assertRegex(run.stderr, "^graphtool: .*(needs at least|ran out of host)", line)
            self.assertEqual(list(out.iterdir()), [], line)
            return None
        files = [path for path in out.rglob("*") if path.is_file() and path.name not in TIMED]
        digests = {path.name: hashlib.sha256(path.read_bytes()).digest() for path in files}
        shutil.rmtree(out)
        out.mkdir()
        return digests

    def assert_refused_and_then_same(self, command: str, limits: list[tuple[str, str]]) -> None:
        """The limits rise, from one that is too low to one that is enough."""
        expected = self.outputs(command)
        self.assertTrue(expected)
        results = [self.outputs(command, *limit) for limit in limits]
        self.assertIsNone(results[0], command)
        self.assertIsNotNone(results[-1], command)
        for limit, result in zip(limits, results, strict=True):
            self.assertIn(result, (None, expected), (command, limit))

    def test_of_the_process(self) -> None:
        sizes = {"-v": (150, 270, 285, 300, 330, 450, 700, 2000, 6000), "-d": (50, 215, 400, 3000)}
        for command in COMMANDS:
            for flag, mebibytes in sizes.items():
                limits = [(f"ulimit {flag} {1024 * size};", "") for size in mebibytes]
                with self.subTest(command=command, flag=flag):
                    self.assert_refused_and_then_same(command, limits)

    def test_of_the_option(self) -> None:
        limits = [("", f"--memory-limit {size}") for size in ("1K", "1M", "4M", "16M", "128M")]
        # Converting takes no device memory, and a limit may change PCA's last digits.
        for command in COMMANDS:
            if not command.startswith(("convert", "pca", "pipeline")):
                with self.subTest(command=command):
                    self.assert_refused_and_then_same(command, limits)
