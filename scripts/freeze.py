#!/usr/bin/env python3
"""Checks that a build keeps all that the records in abi/ promise, or renews them."""

import argparse
import sys
from pathlib import Path

import freeze_binary
import freeze_command
import freeze_facts
import freeze_names

ROOT = Path(__file__).resolve().parents[1]
HEADERS = ROOT / "include/graph"
RECORDS = ROOT / "abi"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="a build folder with debug information")
    parser.add_argument("--renew", action="store_true", help="write the records, breaks and all")
    arguments = parser.parse_args()
    build = arguments.build.resolve()
    runs = (RECORDS / "runs.txt").read_text()

    broken = False
    for name, breaks, current in (
        (
            "libgraph.abi",
            freeze_binary.breaks,
            freeze_binary.describe(build / "libgraph.so", HEADERS),
        ),
        ("names.txt", freeze_facts.breaks, freeze_names.describe(HEADERS)),
        ("graphtool.txt", freeze_facts.breaks, freeze_command.describe(build / "graphtool", runs)),
    ):
        record = RECORDS / name
        report = breaks(record.read_text(), current)
        print(f"abi/{name} {'is broken:' if report else 'holds'}", *report, sep="\n  ")
        broken = broken or bool(report)
        if arguments.renew:
            record.write_text(current)
    if arguments.renew:
        print("The records now describe this build.")
    return int(broken and not arguments.renew)


if __name__ == "__main__":
    sys.exit(main())
