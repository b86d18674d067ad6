"""Ctrl-C ends each command with exit 130, and leaves no partial file."""

import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

from commands import COMMANDS, generate_inputs
from tool import GRAPHTOOL, ToolTest

HUNG_SECONDS = 60
DELAYS = (0, 0.05, 0.2, 0.8)


def catches_ctrl_c(process: subprocess.Popen[bytes]) -> bool:
    status = Path(f"/proc/{process.pid}/status").read_text()
    caught = int(status.partition("SigCgt:")[2].split()[0], 16)
    return "graphtool" in status and bool(caught >> (signal.SIGINT - 1) & 1)


class Interrupts(ToolTest):
    def interrupt(self, command: str, delay: float) -> float | None:
        """The seconds that it took to end, or None if it finished first."""
        with subprocess.Popen(
            [GRAPHTOOL, *command.split(), "--quiet", "--threads", "2"],
            cwd=self.folder,
            stderr=subprocess.PIPE,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        ) as process:
            while process.poll() is None and not catches_ctrl_c(process):
                time.sleep(0.001)
            time.sleep(delay)
            process.send_signal(signal.SIGINT)
            sent = time.monotonic()
            words = process.communicate(timeout=HUNG_SECONDS)[1]
            seconds = time.monotonic() - sent
        out = self.folder / "out"
        self.assertEqual(list(out.rglob(".*")), [], command)
        if process.returncode == 0:
            shutil.rmtree(out)
            out.mkdir()
            return None
        self.assertEqual((process.returncode, words), (130, b"graphtool: interrupted\n"), command)
        self.assertEqual(list(out.iterdir()), [], command)
        return seconds

    def test_at_any_moment(self) -> None:
        generate_inputs(self.folder, vertices=300000, rows=12000, cols=1000)
        slowest = 0.0
        for command in COMMANDS:
            ends = [it for delay in DELAYS if (it := self.interrupt(command, delay)) is not None]
            self.assertTrue(ends, command)
            slowest = max(slowest, *ends)
        # This spends nearly all of its time in GraphBLAS, which cannot be cancelled.
        inside = self.interrupt("components graph.mtx --validate -o out/labels.tsv", 0.8)
        slowest = max(slowest, inside or 0)
        print(f"the slowest end after Ctrl-C took {slowest:.2f} s", file=sys.stderr)
