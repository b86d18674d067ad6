"""Copies into an unpacked wheel the licences of the software that the wheel will hold.

    python licences.py FOLDER

It runs in the environment of environment.yml, whose records say which package owns each library.
"""

import importlib.metadata
import json
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any, TypeAlias

Package: TypeAlias = dict[str, Any]

PREFIX = Path(sys.prefix)
# These are compiled into our own files, where ldd cannot see them.
LINKED_IN = {"cuda-cccl_linux-64", "cuda-cudart_linux-64", "expat", "libgcc", "libstdcxx"}
# This one is opened by name, and the wheel's copy has another.
OPENED = {"hdf5"}
FROM_PIP = ("nanobind", "scipy-openblas32")
GCC_LICENCE = "GPL-3.0-only WITH GCC-exception-3.1"


def linked_files(folder: Path) -> set[str]:
    """The files of the environment that the folder's binaries load, by their paths within it."""
    binaries = [*folder.glob("*.so*"), folder / "graphtool"]
    environment = {"LD_LIBRARY_PATH": str(PREFIX / "lib")}
    listing = subprocess.check_output(["ldd", *binaries], env=environment, text=True)
    paths = (Path(path).resolve() for path in re.findall(r"=> (/.*) \(0x", listing))
    return {str(path.relative_to(PREFIX)) for path in paths if path.is_relative_to(PREFIX)}


def licence_folder(package: Package) -> Path:
    return Path(package["extracted_package_dir"], "info/licenses")


def copy_from_conda(packages: dict[str, Package], name: str, target: Path) -> None:
    if packages[name]["license"] != GCC_LICENCE:
        shutil.copytree(licence_folder(packages[name]), target)
        return
    # GCC's packages hold only the exception, so the GPL's text comes from binutils.
    shutil.copytree(PREFIX / "share/licenses/gcc", target)
    shutil.copy(licence_folder(packages["binutils_impl_linux-64"]) / "COPYING3", target)


def main(contents: Path) -> None:
    target = next(contents.glob("*.dist-info")) / "licenses/bundled"
    records = (json.loads(path.read_text()) for path in PREFIX.glob("conda-meta/*.json"))
    packages = {record["name"]: record for record in records}
    linked = linked_files(contents / "libgraph")
    owners = {name for name, package in packages.items() if linked.intersection(package["files"])}

    lines = ["The wheel holds code of these packages. The folders here have their licences.", ""]
    for name in sorted(owners | LINKED_IN | OPENED):
        copy_from_conda(packages, name, target / name)
        lines.append(
            "{name} {version} {build} from conda-forge: {license}".format(**packages[name])
        )
    for name in FROM_PIP:
        found = importlib.metadata.distribution(name)
        folder = f"{name.replace('-', '_')}-{found.version}.dist-info/licenses"
        shutil.copytree(str(found.locate_file(folder)), target / name)
        lines.append(f"{name} {found.version} from PyPI")
    (target / "README.txt").write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
