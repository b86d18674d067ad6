"""The public headers' functions and structs, as ctypes has them."""

import ctypes
import re
from dataclasses import dataclass
from typing import Any

from tool import GRAPHTOOL, ROOT

# The functions of graphblas.h are inline, so the library does not have them.
HEADERS = sorted(it for it in (ROOT / "include/graph").glob("*.h") if it.name != "graphblas.h")
TEXT = re.sub(
    r"/\*.*?\*/|^#.*?$",
    "",
    "".join(path.read_text() for path in HEADERS),
    flags=re.DOTALL | re.MULTILINE,
)
NUMBERS: dict[str, Any] = {
    "bool": ctypes.c_bool,
    "char": ctypes.c_char,
    "double": ctypes.c_double,
    "int": ctypes.c_int32,
    "int32_t": ctypes.c_int32,
    "int64_t": ctypes.c_int64,
    "size_t": ctypes.c_uint64,
    "uint64_t": ctypes.c_uint64,
} | dict.fromkeys(re.findall(r"typedef enum (\w+)", TEXT), ctypes.c_int32)


@dataclass(frozen=True)
class Variable:
    base: str
    stars: int
    name: str
    length: int

    @classmethod
    def parse(cls, text: str) -> "Variable":
        base, name, *length = re.findall(r"\w+", re.sub(r"\bconst\b|GRAPH_VIEWS", "", text))
        return cls(base, text.count("*"), name, int(length[0]) if length else 0)

    @property
    def ctype(self) -> Any:
        if self.stars:
            return ctypes.c_char_p if (self.base, self.stars) == ("char", 1) else ctypes.c_void_p
        known = NUMBERS.get(self.base) or STRUCTS.get(self.base)
        return known * self.length if known and self.length else known


STRUCTS: dict[str, Any] = {}
FIELDS = {
    name: [Variable.parse(field) for field in body.split(";")[:-1]]
    for name, body in re.findall(r"typedef struct (\w+) \{(.*?)\}", TEXT, re.DOTALL)
}
for struct, fields in FIELDS.items():
    layout = [(field.name, field.ctype) for field in fields]
    STRUCTS[struct] = type(struct, (ctypes.Structure,), {"_fields_": layout})

LIBRARY = ctypes.CDLL(str(GRAPHTOOL.with_name("libgraph.so")))
PARAMETERS: dict[str, list[Variable]] = {}
CALLS = []  # the functions that return a status
for mark, head, listed in re.findall(r"GRAPH_(API|CALL)\s([^(;]*)\(([^;]*)\);", TEXT):
    result = Variable.parse(head)
    PARAMETERS[result.name] = [Variable.parse(it) for it in listed.split(",") if it != "void"]
    function = getattr(LIBRARY, result.name)
    function.restype = result.ctype
    function.argtypes = [parameter.ctype for parameter in PARAMETERS[result.name]]
    if mark == "CALL":
        CALLS.append(result.name)
