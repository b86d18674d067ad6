"""What scripts need of graphtool: its flags and their choices, and for a list of runs their exit
codes, the keys and types of their JSON, and the headers of their tables."""

import json
import os
import re
import shlex
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

import freeze_facts

ROOT = Path(__file__).resolve().parents[1]
TYPES = {
    bool: "boolean",
    dict: "object",
    float: "real",
    int: "integer",
    list: "list",
    str: "string",
    type(None): "null",
}


def help_of(*command: str | Path) -> str:
    unwrapped = os.environ | {"ARGP_HELP_FMT": "rmargin=10000", "LC_ALL": "C"}
    return subprocess.check_output([*command, "--help"], env=unwrapped, text=True)


def choices(graphtool: Path, command: str, flag: str) -> list[str]:
    script = 'source "$0" && _graphtool_choices "$@"'
    ask = ["bash", "-c", script, str(ROOT / "scripts/completion.bash"), str(graphtool)]
    return subprocess.check_output([*ask, command, flag], text=True).split()


def flag_facts(graphtool: Path) -> Iterator[tuple[str, list[str]]]:
    """A flag that takes a value ends in =."""
    listing = help_of(graphtool).partition("Commands:\n")[2].partition("\n\n")[0]
    for command in re.findall(r"^  (\w+)", listing, re.MULTILINE):
        flags = re.findall(r"^ +(?:(-.), )?(--[\w-]+=?)", help_of(graphtool, command), re.MULTILINE)
        names = [long for _, long in flags] + [f"{short},{long}" for short, long in flags if short]
        yield f"flags of {command}", names
        for _, long in flags:
            if long.endswith("="):
                yield f"choices of {command} {long[:-1]}", choices(graphtool, command, long[:-1])


def keys(value: object, path: str = "") -> Iterator[str]:
    if path:
        yield f"{path}={TYPES[type(value)]}"
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from keys(inner, f"{path}.{key}".removeprefix("."))
    elif isinstance(value, list):
        for inner in value:
            yield from keys(inner, f"{path}[]")


def run_facts(graphtool: Path, line: str, folder: str) -> Iterator[tuple[str, list[str]]]:
    arguments = shlex.split(line)
    run = subprocess.run(
        [graphtool, *arguments], cwd=folder, capture_output=True, text=True, check=False
    )
    yield f"exit code of {line}", [str(run.returncode)]
    if run.returncode == 0 and "--json" in arguments:
        yield f"keys of {line}", list(keys(json.loads(run.stdout)))
    elif run.returncode == 0:
        columns = run.stdout.partition("\n")[0].split()
        yield f"columns of {line}", [f"{at}={name}" for at, name in enumerate(columns, 1)]


def describe(graphtool: Path, runs: str) -> str:
    facts = dict(flag_facts(graphtool))
    with tempfile.TemporaryDirectory() as folder:
        for data_set in (ROOT / "datasets").iterdir():
            Path(folder, data_set.name).symlink_to(data_set)
        for line in runs.splitlines():
            if line and not line.startswith("#"):
                facts.update(run_facts(graphtool, line, folder))
    return freeze_facts.write(facts)
