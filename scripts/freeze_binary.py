"""The shared library's binary interface, as abidw describes it and abidiff compares it."""

import subprocess
import tempfile
from pathlib import Path
from xml.etree import ElementTree

HOOKS_OF_TESTS = """\
[suppress_function]
  symbol_name_regexp = ^graph_testing_
  name_regexp = ^graph_testing_
  drop = yes
"""


def describe(library: Path, headers: Path) -> str:
    """Only what the headers show is described, and nothing of the machine that built it."""
    with tempfile.NamedTemporaryFile("w") as suppressions:
        print(HOOKS_OF_TESTS, file=suppressions, flush=True)
        options = [
            "--drop-private-types",
            "--drop-undefined-syms",
            "--exported-interfaces-only",
            "--no-architecture",
            "--no-comp-dir-path",
            "--no-corpus-path",
            "--no-elf-needed",
            "--no-show-locs",
            "--short-locs",
            "--type-id-style",
            "hash",
        ]
        options += ["--headers-dir", str(headers), "--suppressions", suppressions.name]
        description = subprocess.check_output(["abidw", *options, library], text=True)
    if "<function-decl" not in description:
        raise ValueError(f"{library} has no debug information; use the preset abi")
    return description


def growing_structs(corpus: ElementTree.Element) -> list[ElementTree.Element]:
    """Those that begin with their own size."""
    first_is_size = "data-member[@layout-offset-in-bits='0']/var-decl[@name='size']"
    return [each for each in corpus.iter("class-decl") if each.find(first_is_size) is not None]


def without_appended_fields(current: str, recorded: str) -> str:
    """Cuts each growing struct to its recorded size, which is all that an old program passes.

    abidiff's own rule for appended fields would also hide a change to the fields before them.
    """
    sizes = {
        struct.attrib["name"]: int(struct.attrib["size-in-bits"])
        for struct in growing_structs(ElementTree.fromstring(recorded))
    }
    corpus = ElementTree.fromstring(current)
    for struct in growing_structs(corpus):
        size = int(struct.attrib["size-in-bits"])
        size = min(size, sizes.get(struct.attrib["name"], size))
        struct.set("size-in-bits", str(size))
        for member in struct.findall("data-member"):
            if int(member.attrib["layout-offset-in-bits"]) >= size:
                struct.remove(member)
    return ElementTree.tostring(corpus, encoding="unicode")


def breaks(recorded: str, current: str) -> list[str]:
    """abidiff's report, which is empty if there are only additions."""
    with tempfile.TemporaryDirectory() as folder:
        before, after = Path(folder, "recorded"), Path(folder, "current")
        before.write_text(recorded)
        after.write_text(without_appended_fields(current, recorded))
        run = subprocess.run(
            ["abidiff", "--no-default-suppression", "--no-added-syms", before, after],
            capture_output=True,
            text=True,
            check=False,
        )
    report = [f"abidiff ended with {run.returncode}", *(run.stdout + run.stderr).splitlines()]
    return report if run.returncode != 0 else []
