"""The checks of abi/ pass additions and fail breaks, on a small library that is really compiled."""

import subprocess
import tempfile
import unittest
from pathlib import Path

import freeze_binary
import freeze_command
import freeze_facts
import freeze_names

HEADER = """\
/* A part. */
#define GRAPH_LIMIT 8
typedef struct graph_thing graph_thing;
typedef enum graph_mode { GRAPH_SLOW = 0, GRAPH_FAST = 1 } graph_mode;
typedef struct graph_view { long rows; } graph_view;
typedef struct graph_options { unsigned long size; long seed; int mode; int top; } graph_options;
int graph_run(graph_thing *thing, const graph_options *options, const graph_view *view);
int graph_count(long rows, long cols);
"""
PRIVATE = "struct graph_thing { int state; };\n"

ADDITIONS = {
    "a function": ("int graph_count", "int graph_more(void);\nint graph_count"),
    "a field at the end of options": ("int top;", "int top; double recall;"),
    "a constant": ("GRAPH_FAST = 1", "GRAPH_FAST = 1, GRAPH_BEST = 2"),
    "a private field": ("int state;", "double other; int state;"),
}
BINARY_BREAKS = {
    "a function is gone": ("int graph_count(long rows, long cols);", ""),
    "a parameter more": ("long cols", "long cols, int flags"),
    "a narrower parameter": ("long cols", "int cols"),
    "another result": ("int graph_count", "double graph_count"),
    "a field in the middle": ("long seed;", "long recall; long seed;"),
    "a field is gone": ("int mode; int top;", ""),
    "fields change places": ("int mode; int top;", "int top; int mode;"),
    "a new type behind an appended field": ("int top;", "float top; double recall;"),
    "a struct without a size grows": ("long rows; }", "long rows; long cols; }"),
}
SOURCE_BREAKS = {
    "a constant's number": ("GRAPH_FAST = 1", "GRAPH_FAST = 2"),
    "a macro's value": ("GRAPH_LIMIT 8", "GRAPH_LIMIT 9"),
    "a field's name": ("int top;", "int best;"),
    "parameters change places": ("long rows, long cols", "long cols, long rows"),
}

TOOL = """\
#!/bin/sh
case "$*" in
--help) printf ' Commands:\\n  knn   Search\\n' ;;
"knn --help" | "nearest --help")
    printf '  -k, --neighbors=K  How many\\n      --vote=HOW  Which\\n' ;;
"knn --vote=? --help") echo 'give one of uniform|distance' ;;
"knn --json") echo '{"rows": 3, "steps": [{"seconds": 0.5}]}' ;;
knn) printf 'source\\ttarget\\n' ;;
*) exit 2 ;;
esac
"""
COMMAND_ADDITIONS = {
    "a flag": ("Which", "Which\\n      --fast  Hurry"),
    "a choice": ("|distance", "|distance|rank"),
    "a key": ('"rows": 3', '"rows": 3, "cols": 4'),
    "a last column": ("target", "target\\tweight"),
}
COMMAND_BREAKS = {
    "a command": ("  knn ", "  nearest "),
    "a flag": ("--neighbors", "--neighbours"),
    "a short flag": ("-k,", "-n,"),
    "a flag's value": ("--neighbors=K", "--neighbors"),
    "a choice": ("uniform", "equal"),
    "a key": ('"rows"', '"count"'),
    "an inner key": ("seconds", "time"),
    "a key's type": (": 3", ': "3"'),
    "the order of columns": ("source\\ttarget", "target\\tsource"),
    "an exit code": ("exit 2", "exit 1"),
}


def describe_library(old: str = "", new: str = "", soname: str = "libgraph.so.0") -> list[str]:
    header = HEADER.replace(old, new)
    functions = [line for line in header.splitlines() if line.endswith(");")]
    bodies = "".join(f"{function[:-1]} {{ return 0; }}\n" for function in functions)
    with tempfile.TemporaryDirectory() as folder:
        headers = Path(folder, "graph")
        headers.mkdir()
        (headers / "graph.h").write_text("#include <graph/part.h>\n")
        (headers / "part.h").write_text(header)
        source = f"#include <graph/graph.h>\n{PRIVATE.replace(old, new)}{bodies}"
        Path(folder, "part.c").write_text(source)
        build = f"cc -g -shared -fPIC -I. part.c -o libgraph.so -Wl,-soname,{soname}"
        subprocess.run(build.split(), cwd=folder, check=True)
        binary = freeze_binary.describe(Path(folder, "libgraph.so"), headers)
        return [binary, freeze_names.describe(headers)]


def describe_command(old: str = "", new: str = "") -> str:
    with tempfile.TemporaryDirectory() as folder:
        tool = Path(folder, "tool")
        tool.write_text(TOOL.replace(old, new))
        tool.chmod(0o755)
        return freeze_command.describe(tool, "knn\nknn --json\nknn --wrong\n")


class Library(unittest.TestCase):
    def setUp(self) -> None:
        self.binary, self.names = describe_library()

    def test_additions_pass(self) -> None:
        for name, change in ADDITIONS.items():
            with self.subTest(name):
                self.assertIn(change[0], HEADER + PRIVATE)
                binary, names = describe_library(*change)
                self.assertEqual(freeze_binary.breaks(self.binary, binary), [])
                self.assertEqual(freeze_facts.breaks(self.names, names), [])

    def test_abidiff_reports_each_binary_break(self) -> None:
        for name, change in BINARY_BREAKS.items():
            with self.subTest(name):
                report = freeze_binary.breaks(self.binary, describe_library(*change)[0])
                self.assertRegex("\n".join(report), "graph_(run|count)")

    def test_another_soname_is_a_break(self) -> None:
        report = freeze_binary.breaks(self.binary, describe_library(soname="libgraph.so.1")[0])
        self.assertIn("SONAME", "\n".join(report))

    def test_the_names_show_each_other_break(self) -> None:
        for name, change in SOURCE_BREAKS.items():
            with self.subTest(name):
                report = freeze_facts.breaks(self.names, describe_library(*change)[1])
                self.assertEqual(len(report), 1)


class Command(unittest.TestCase):
    def setUp(self) -> None:
        self.record = describe_command()

    def test_additions_pass(self) -> None:
        for name, change in COMMAND_ADDITIONS.items():
            with self.subTest(name):
                current = describe_command(*change)
                self.assertNotEqual(current, self.record)
                self.assertEqual(freeze_facts.breaks(self.record, current), [])

    def test_losses_fail(self) -> None:
        for name, change in COMMAND_BREAKS.items():
            with self.subTest(name):
                self.assertTrue(freeze_facts.breaks(self.record, describe_command(*change)))
