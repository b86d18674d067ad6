"""Holds docs/python.md and docs/networkx.md to the package."""

import importlib.metadata
import re
import subprocess
from pathlib import Path

import pytest

import libgraph

from .kinds import DATASETS

MANUAL = (DATASETS.parent / "docs/python.md").read_text()
BACK_END = (DATASETS.parent / "docs/networkx.md").read_text()
EXAMPLES = re.findall(r"^```python\n(.*?)^```$", MANUAL + BACK_END, re.MULTILINE | re.DOTALL)
# What every Linux with glibc has, and the package's own library.
TAKEN_FOR_GRANTED = re.compile(r"ld-linux|lib(c|m|dl|rt|pthread|gcc_s|graph)\.so")


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda code: code.splitlines()[-1][:40])
def test_an_example_prints_what_its_comments_say(
    example: str,
    tmp_path: Path,
    monkeypatch: pytest.MonkeyPatch,
    capsys: pytest.CaptureFixture[str],
) -> None:
    if "import scanpy" in example:
        pytest.importorskip("scanpy", reason="needs scanpy")
    (tmp_path / "datasets").symlink_to(DATASETS)
    monkeypatch.chdir(tmp_path)
    exec(example, {})
    promised = re.findall(r"^print\(.*\)  # (.*)", example, re.MULTILINE)
    assert promised
    assert capsys.readouterr().out.splitlines() == promised


def test_the_manual_names_every_function() -> None:
    functions = [name for name in libgraph.__all__ if name.islower() and name != "validate"]
    assert [name for name in functions if f"`{name}(" not in MANUAL] == []


def test_the_wheel_names_the_libraries_that_it_needs() -> None:
    folder = Path(libgraph._core.__file__).parent
    binaries = [*folder.glob("_core*.so"), folder / "libgraph.so.0"]
    sections = subprocess.check_output(["readelf", "--dynamic", *binaries], text=True)
    needed = set(re.findall(r"\(NEEDED\).*\[(.*)\]", sections))
    assert "libgraph.so.0" in needed
    description = importlib.metadata.metadata("libgraph")["Description"]
    unnamed = [name for name in needed if f"`{name}`" not in description]
    assert [name for name in unnamed if not TAKEN_FOR_GRANTED.match(name)] == []


def test_the_package_has_the_version_of_its_library() -> None:
    assert libgraph.__version__ == importlib.metadata.version("libgraph")
