"""Holds _core.pyi to the extension, which mypy cannot look into."""

import ast
import enum
import importlib.resources
import re
from collections.abc import Iterator

from libgraph import _core

# A name, with a function's number of parameters or a constant's number.
Entry = tuple[str, object]


def declared(body: list[ast.stmt], prefix: str = "") -> Iterator[Entry]:
    for node in body:
        match node:
            case ast.ClassDef(name=name):
                yield name, None
                yield from declared(node.body, f"{name}.")
            case ast.FunctionDef(name=name, decorator_list=[]):
                yield prefix + name, len(node.args.posonlyargs + node.args.args)
            case ast.FunctionDef(name=name) | ast.AnnAssign(target=ast.Name(id=name), value=None):
                yield prefix + name, None
            case ast.Assign(targets=[ast.Name(id=name)], value=ast.Constant(value=number)):
                yield prefix + name, number


def defined(owner: object, prefix: str = "") -> Iterator[Entry]:
    for name, value in vars(owner).items():
        if hasattr(value, "__nb_signature__"):
            signature = value.__nb_signature__[0][0]
            yield prefix + name, len(re.findall(r"\bself\b|\barg\d*:", signature))
        elif not name.startswith("_"):
            yield prefix + name, value.value if isinstance(value, enum.Enum) else None
            if isinstance(value, type):
                yield from defined(value, f"{name}.")


def test_the_stub_declares_what_the_extension_defines() -> None:
    stub = importlib.resources.files("libgraph").joinpath("_core.pyi").read_text()
    assert dict(declared(ast.parse(stub).body)) == dict(defined(_core))
