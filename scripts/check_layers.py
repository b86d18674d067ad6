#!/usr/bin/env python3
"""Checks the rule of includes that docs/architecture.md states, and the size of each folder."""

import re
import sys
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
SOURCES = {".c", ".h", ".cpp", ".hpp", ".cu", ".cuh"}
MOST_FILES = 32

# A topic includes only itself and the topics of lower layers.
LAYERS = {
    "runtime": 0,
    "primitives": 1,
    "sparse": 2,
    "io": 3,
    "network": 3,
    "pca": 3,
    "preprocess": 3,
    "search": 3,
    "centrality": 4,
    "cohesion": 4,
    "picture": 4,
    "traversal": 4,
    "components": 5,
    "community": 6,
    "members": 6,
    "neighbors": 6,
    "layout": 6,
    "matches": 7,
    "pipeline": 7,
    "report": 7,
    "validate": 7,
}
# What a back end may see of a topic in src/graph, unless that is the runtime or the primitives.
SHOWN_TO_BACK_ENDS = {"ops.h", "thresholds.h", "rules"}


def topic_of(parts: tuple[str, ...]) -> str | None:
    """The topic of a path below src. A file above the topics' folders has none."""
    if parts[0] == "io":
        return "io"
    return parts[1] if len(parts) > 2 else None


def fault_in_library(source: tuple[str, ...], header: tuple[str, ...]) -> str | None:
    """Why one file of src may not include another, if it may not."""
    own, other = topic_of(source), topic_of(header)
    if header == ("reference", "reference.h"):
        return None if own == "validate" else "only validation calls the reference"
    if header[0] not in {source[0], "graph", "io"}:
        return "a back end's headers are its own"
    if own is not None and own not in LAYERS:
        return f"the topic {own} has no layer in {Path(__file__).name}"
    if own not in {None, other} and LAYERS.get(other or "", sys.maxsize) >= LAYERS[own or ""]:
        return f"{other} is not below {own}"
    is_driver = header[0] == "graph" and other not in {"runtime", "primitives"}
    if source[0] in {"cpu", "cuda"} and is_driver and SHOWN_TO_BACK_ENDS.isdisjoint(header[2:]):
        return "a back end sees a topic's operations, rules and thresholds, and not its driver"
    return None


def fault_of(source: Path, header: str) -> str | None:
    """Why a file, given from the project's root, may not include a header in quotes."""
    parts = Path(header).parts
    if source.parts[:2] == ("src", "reference"):
        inside = (ROOT / "src/reference" / header).exists() and ".." not in parts
        return None if inside else "the reference shares no code with the rest"
    if source.parts[0] == "src":
        return fault_in_library(source.parts[1:], parts)
    if ".." in parts or (ROOT / "src" / header).exists():
        return "tools and Python see only include/graph"
    if source.parts[0] == "tools" and parts[0] not in {"cli", source.parts[1]}:
        return "what both programs need belongs in tools/cli"
    return None


def main() -> int:
    folders = ("src", "tools", "python/binding")
    paths = [path for folder in folders for path in sorted((ROOT / folder).rglob("*"))]
    sources = [path.relative_to(ROOT) for path in paths if path.suffix in SOURCES]
    faults = [
        f"{source} includes {header}: {fault}"
        for source in sources
        for header in re.findall(r'^#include "(.+)"', (ROOT / source).read_text(), re.MULTILINE)
        if (fault := fault_of(source, header))
    ]
    faults += [
        f"{folder} has {count} files; split it, so that none has over {MOST_FILES}"
        for folder, count in Counter(source.parent for source in sources).items()
        if count > MOST_FILES
    ]
    print(*faults or [f"The includes of {len(sources)} files keep to the layers."], sep="\n")
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main())
