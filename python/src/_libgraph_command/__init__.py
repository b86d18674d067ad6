"""Starts the `graphtool` program that lies in the package, beside its library.

It stands outside `libgraph`, so that the command does not wait for NumPy and SciPy to load.
"""

import os
import signal
import sys
from pathlib import Path


def main() -> None:
    # Python ignores these signals, and the program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execv(Path(__file__).parents[1] / "libgraph" / "graphtool", sys.argv)
