"""Holds docs/python.md, docs/networkx.md and the Python manual of release 0.1 to the package."""

import importlib.metadata
import re
import subprocess
import tarfile
from pathlib import Path

import pytest

import libgraph

from .kinds import DATASETS

MANUAL = (DATASETS.parent / "docs/python.md").read_text()
BACK_END = (DATASETS.parent / "docs/networkx.md").read_text()
with tarfile.open(DATASETS.parent / "tests/install/release-0.1/sources.tar.gz") as release:
    page = release.extractfile("docs/python.md")
    assert page
    RELEASED = page.read().decode()
EXAMPLES = re.findall(r"^```python\n(.*?)^```$", MANUAL + BACK_END + RELEASED, re.M | re.DOTALL)
# What every Linux with glibc has.
TAKEN_FOR_GRANTED = re.compile(r"ld-linux|lib(c|m|dl|rt|pthread|gcc_s)\.so")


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
    binaries = [*folder.glob("_core*.so"), folder / "libgraph.so.0", folder / "graphtool"]
    sections = subprocess.check_output(["readelf", "--dynamic", *binaries], text=True)
    needed = set(re.findall(r"\(NEEDED\).*\[(.*)\]", sections))
    assert "libgraph.so.0" in needed
    needed -= {file.name for file in importlib.metadata.files("libgraph") or []}
    description = importlib.metadata.metadata("libgraph")["Description"]
    unnamed = [name for name in needed if f"`{name}`" not in description]
    assert [name for name in unnamed if not TAKEN_FOR_GRANTED.match(name)] == []


def test_the_package_has_the_version_of_its_library() -> None:
    assert libgraph.__version__ == importlib.metadata.version("libgraph")
