#!/usr/bin/env python3
"""Runs the commands in Markdown pages, and checks the output that they show and their links.

A block is run if it is indented, or fenced with no language, as sh or as console. In a console
block, each command follows "$ ", and must print exactly the lines below it, on standard output and
standard error together. A line of "..." stands for any number of lines.

A page's blocks run in order in one shell. Its folder and home is a new folder that has datasets,
examples and build/release. To leave out the next block, or all that follow, put a line before it:

    <!-- not run: why -->
    <!-- not run from here on: why -->
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
import textwrap
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PAGE_SECONDS = 300
FENCE = r"^ *```(?P<language>\w*)\n(?P<fenced>(?:.*\n)*?) *```$"
PIECE = re.compile(
    rf"^<!-- not run(?P<onward> from here on)?: \S.* -->$|{FENCE}"
    r"|(?<=\n\n)(?P<indented>(?:    .*\n)+)",
    re.MULTILINE,
)
PROMPT = re.compile(r"^\$ (?P<command>(?:.*\\\n)*.*\n)(?P<shown>(?:(?!\$ ).*\n)*)", re.MULTILINE)
# The shell prints this before each block, so that its output can be split by block.
SEPARATOR = "\x1e"


@dataclass(frozen=True)
class Block:
    line: int
    commands: str
    shown: str | None = None


def blocks_to_run(text: str) -> list[Block]:
    blocks = []
    marked = False
    for piece in PIECE.finditer(text):
        commands = piece["fenced"] or piece["indented"]
        if piece["onward"]:
            break
        if commands and not marked:
            line = text.count("\n", 0, piece.start()) + 1
            commands = textwrap.dedent(commands)
            if piece["language"] in (None, "", "sh"):
                blocks.append(Block(line, commands))
            elif piece["language"] == "console":
                blocks += [Block(line, *prompt) for prompt in PROMPT.findall(commands)]
        marked = piece[0].startswith("<!--")
    return blocks


def is_shown(output: str, shown: str) -> bool:
    lines = (
        r"(?:.*\n)*" if line == "..." else re.escape(line + "\n") for line in shown.splitlines()
    )
    return re.fullmatch("".join(lines), output) is not None


def run_blocks(page: Path, blocks: list[Block], build: Path) -> list[str]:
    """Returns a message for the command that failed, or else one for each wrong output."""
    script = "".join(f"block={each.line}; printf {SEPARATOR}\n{each.commands}" for each in blocks)
    report = f"""trap 'echo "{page}:$block: this failed: $BASH_COMMAND"' ERR\n"""
    with tempfile.TemporaryDirectory() as home:
        Path(home, "build").mkdir()
        Path(home, "build/release").symlink_to(build)
        for name in ("datasets", "examples"):
            Path(home, name).symlink_to(ROOT / name)
        run = subprocess.run(
            ["bash", "-e", "-o", "pipefail", "-c", report + script],
            cwd=home,
            env=os.environ | {"HOME": home, "PATH": f"{build}:{os.environ['PATH']}"},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=PAGE_SECONDS,
            check=False,
        )
    outputs = run.stdout.split(SEPARATOR)[1:]
    if run.returncode != 0:
        return ["\n".join("".join(outputs).splitlines()[-10:])]
    return [
        f"{page}:{block.line}: the page does not show what this printed: {block.commands}{output}"
        for block, output in zip(blocks, outputs, strict=True)
        if block.shown is not None and not is_shown(output, block.shown)
    ]


def anchor(heading: str) -> str:
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


def prose_of(page: Path) -> str:
    return re.sub(FENCE, "", page.read_text(), flags=re.MULTILINE)


def broken_links(page: Path) -> list[str]:
    broken = []
    for name, fragment in set(re.findall(r"\]\(([^):#]*)(?:#([^)]*))?\)", prose_of(page))):
        target = page.parent / name if name else page
        if not target.exists():
            broken.append(f"{page}: there is no file {name}")
        elif fragment:
            headings = re.findall(r"^#+ (.*)", prose_of(target), re.MULTILINE)
            if fragment not in map(anchor, headings):
                broken.append(f"{page}: there is no heading {name}#{fragment}")
    return broken


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("build", type=Path)
    parser.add_argument("pages", type=Path, nargs="+")
    arguments = parser.parse_args()
    failed = False
    for page in arguments.pages:
        blocks = blocks_to_run(page.read_text())
        failures = run_blocks(page, blocks, arguments.build.resolve()) + broken_links(page)
        print("\n".join(failures) or f"{page}: {len(blocks)} blocks ran")
        failed = failed or bool(failures)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
