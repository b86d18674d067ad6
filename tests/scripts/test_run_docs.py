"""The check of the manual runs the blocks that it should, and fails when they do."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import run_docs

PASSING = {
    "blocks share a shell": "Text\n\n    name=a; touch $name\n\nText\n\n```\ntest -e $name\n```\n",
    "another language": "```c\nfalse\n```\n",
    "a marked fence": "<!-- not run: it fails -->\n```\nfalse\n```\n",
    "a marked indent": "<!-- not run: it fails -->\n\n    false\n",
    "a marked rest": "<!-- not run from here on: they fail -->\n\n    false\n\n```\nfalse\n```\n",
    "shown output": "```console\n$ true\n$ echo a; \\\n  echo b >&2\na\nb\n```\n",
    "lines left out": "```console\n$ seq 9\n...\n3\n...\n9\n...\n```\n",
    "links": "# A `b`, c\n[here](#a-b-c) [page](page.md#a-b-c) [site](https://example.com/a)\n",
}
FAILING = {
    "Text\n\n    true\n    false\n    true\n": "page.md:3: this failed: false",
    "```sh\nfalse | cat\n```\n": "page.md:1: this failed",
    "<!-- not run: it fails -->\n```\nexit 1\n```\n\n```\nfalse\n```\n": "page.md:6: this failed",
    "<!-- not run: -->\n```\nfalse\n```\n": "page.md:2: this failed",
    "```console\n$ false\n```\n": "page.md:1: this failed: false",
    "```console\n$ echo 105\n1.5\n```\n": "page.md:1: the page does not show what this printed",
    "```console\n$ seq 2\n1\n```\n": "this printed: seq 2\n1\n2\n",
    "```console\n$ echo 12\n...\n2\n```\n": "this printed: echo 12",
    "[gone](gone.md)\n": "there is no file gone.md",
    "# Here\n[gone](#there)\n": "there is no heading #there",
}


def check(text: str) -> subprocess.CompletedProcess[str]:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "page.md").write_text(text)
        command = [sys.executable, run_docs.__file__, folder, "page.md"]
        return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)


class Pages(unittest.TestCase):
    def test_sound_pages_pass(self) -> None:
        for name, text in PASSING.items():
            with self.subTest(name):
                run = check(text)
                self.assertEqual(run.returncode, 0, run.stdout + run.stderr)

    def test_a_failure_is_named(self) -> None:
        for text, message in FAILING.items():
            with self.subTest(message):
                run = check(text)
                self.assertEqual(run.returncode, 1)
                self.assertIn(message, run.stdout)
