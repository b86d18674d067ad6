"""Valid arguments for every public call, found by each parameter's name and type."""

import ctypes
from pathlib import Path
from typing import Any

from headers import LIBRARY, PARAMETERS, STRUCTS, Variable

SIZE = 12
GROUPS = 3
UMAP = 3  # a graph_kind
TYPES = {ctypes.c_int32: 5, ctypes.c_int64: 7, ctypes.c_float: 10, ctypes.c_double: 11}
TILE_FUNCTION = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_int64, ctypes.c_void_p)
RING = [
    (row, col) for row in range(SIZE) for col in range(SIZE) if (row - col) % SIZE in (1, SIZE - 1)
]
NUMBERS = {
    "rows": SIZE, "cols": SIZE, "vertices": SIZE, "groups": GROUPS, "communities": GROUPS,
    "clusters": GROUPS, "k": 3, "top": 2, "components": 2, "wanted": 4, "count": 1, "scale": 4,
    "edge_factor": 2, "degree": 3, "mixing": 0.2, "spread": 0.5, "resolution": 1, "preparation": 1,
    "radius": 20,
}  # fmt: skip
PATHS = {
    "graph_attributes": "nodes.csv",
    "graph_pca": "model.npz",
    "graph_picture": "picture.svg",
    "graph_bridges": "bridges.tsv",
    "graph_cells": "cells.tsv",
    "graph_h5ad": "cells.h5ad",
    "graph_markers": "markers.tsv",
    "graph_matches": "matches.tsv",
    "graph_members": "members.tsv",
    "graph_records": "nodes.csv",
    "graph_labels": "labels.tsv",
    "graph_results": "results.tsv",
    "graph_vertices": "vertices.csv",
}


def view(kind: Any, values: Any, cols: int = 1) -> Any:
    cells = (kind * len(values))(*values)
    array = STRUCTS["graph_array"](
        ctypes.addressof(cells), len(values) // cols, cols, cols, 1, TYPES[kind], 0
    )
    array.cells = cells
    return array


def zeros(rows: int, cols: int = 1) -> Any:
    return view(ctypes.c_double, [0] * (rows * cols), cols)


def arrays_for(call: str) -> dict[str, Any]:
    labels = [vertex % GROUPS for vertex in range(SIZE)]
    weights = [1 + (row + col) % 5 for row, col in RING]
    by_row = ("labels", "truth", "columns", "a_rows", "b_rows", "from")
    arrays = {name: view(ctypes.c_int32, labels) for name in by_row}
    arrays |= {name: zeros(SIZE) for name in ("to", "out", "counts", "weights", "means")}
    arrays |= {
        "offsets": view(ctypes.c_int64, range(0, len(RING) + 1, 2)),
        "row_indices": view(ctypes.c_int32, [row for row, _ in RING]),
        "col_indices": view(ctypes.c_int32, [col for _, col in RING]),
        "indices": view(ctypes.c_int32, [col for _, col in RING]),
        "values": view(ctypes.c_float, weights),
        "array": view(ctypes.c_float, [cell * cell % 13 for cell in range(SIZE * SIZE)], SIZE),
        "axes": zeros(2, SIZE),
        "variances": view(ctypes.c_double, [2, 1]),
        "scores": zeros(SIZE, 2),
        "tile": zeros(SIZE, SIZE),
    }
    results = ("hops", "distances", "parents", "cores", "clustering", "positions")
    arrays |= {name: zeros(SIZE) for name in results}
    arrays |= {name: view(ctypes.c_int32, labels) for name in ("vertices", "ids", "more_ids")}
    arrays |= {"sources": arrays["row_indices"], "targets": arrays["col_indices"]}
    if call.endswith(("_pagerank", "_betweenness", "_top_scores")):
        arrays["scores"] = zeros(SIZE)
    special = {
        "graph_layout": {"positions": zeros(SIZE, 2)},
        "graph_layout_place": {
            "positions": view(ctypes.c_float, range(2 * SIZE), 2),
            "neighbors": arrays["labels"],
            "out": zeros(SIZE, 2),
        },
        "graph_network_create": {"weights": arrays["values"]},
        "graph_network_from_csr": {"weights": arrays["values"]},
        "graph_picture_write": {"positions": view(ctypes.c_float, range(2 * SIZE), 2)},
        "graph_trace_path": {"parents": view(ctypes.c_int32, range(-1, SIZE - 1))},
        "graph_similarity_dense": {"out": zeros(SIZE, SIZE)},
        "graph_classification_copy_probabilities": {"out": zeros(SIZE, GROUPS)},
        "graph_dense_writer_append": {"values": zeros(SIZE, SIZE)},
        "graph_validate_similarity_pairs": {"values": zeros(SIZE)},
    }
    return arrays | special.get(call, {})


def piece_of(arrays: dict[str, Any]) -> Any:
    piece = STRUCTS["graph_piece"](arrays["offsets"], arrays["indices"], arrays["values"])
    piece.kept = arrays
    return piece


def pieces_of(arrays: dict[str, Any]) -> Any:
    """The ring as one piece."""
    piece = piece_of(arrays)

    def fetch(_user: int, _first_row: int, out: int) -> int:
        ctypes.memmove(out, ctypes.byref(piece), ctypes.sizeof(piece))
        return 0

    pieces = sized_struct("graph_pieces")
    pieces.rows, pieces.cols, pieces.entries = SIZE, SIZE, len(RING)
    pieces.kept = (TILE_FUNCTION(fetch), arrays)
    pieces.fetch = ctypes.cast(pieces.kept[0], ctypes.c_void_p)
    return pieces


def attributes_of(arrays: dict[str, Any]) -> Any:
    """The same two columns as nodes.csv has."""
    ids = view(ctypes.c_int32, range(SIZE))
    columns = (STRUCTS["graph_attribute"] * 2)(
        (b"id", None, ids), (b"kind", None, arrays["labels"])
    )
    columns.kept = ids, arrays
    return columns


def sized_struct(name: str) -> Any:
    struct = STRUCTS[name]()
    struct.size = ctypes.sizeof(struct)
    if name.endswith("_options"):
        getattr(LIBRARY, f"{name}_init")(ctypes.byref(struct), struct.size)
    if name in ("graph_similarity_options", "graph_matches_options"):
        struct.top = 2
    if name == "graph_team":
        struct.ranks = 1
    return struct


class World:
    """A context, one object of each type, and the files that readers need."""

    def __init__(self, device: str, folder: Path) -> None:
        self.folder = folder
        self.objects: dict[str, Any] = {}
        self.borrowed: list[Any] = []
        self.weights = ctypes.c_void_p()  # a table with one row of feature weights
        self.places = ctypes.c_void_p()  # a table of two columns
        self.joined = ctypes.c_void_p()  # a table with attributes, which calls replace
        self.make("graph_context_create")
        self.context = self.objects["graph_context"]
        self.require("graph_context_set_device", device=device.encode())

    def fill(self) -> None:
        for maker in ("csr_create", "coo_create", "matrix_wrap_array", "generate_planted", "knn",
                      "index_create", "classify", "pca_fit", "score",
                      "outputs_create", "louvain", "numbering_create",
                      "pipeline_run", "markers_find", "members_find", "bridges_find"):  # fmt: skip
            self.make(f"graph_{maker}")
        self.make("graph_table_to_shard")
        # Without weights, a network suits both PageRank and paths.
        self.make("graph_network_create", weights=None)
        (self.folder / PATHS["graph_vertices"]).write_text("id,weight\n1.0,2\n3,0.5\n")
        for writer in ("pca", "labels", "table"):
            self.require(f"graph_{writer}_write")
        self.weights = self.require("graph_generate_points", rows=1, clusters=1)["out"]
        self.places = self.require("graph_generate_points", cols=2)["out"]
        rows = "".join(f"{vertex},{vertex % GROUPS}\n" for vertex in range(SIZE))
        (self.folder / PATHS["graph_attributes"]).write_text(f"id,kind\n{rows}")
        self.joined = self.require("graph_generate_planted")["out"]
        self.require("graph_attributes_read")
        measuring = sized_struct("graph_cells_options")
        measuring.min_genes = 1
        self.make("graph_cells_select", options=measuring)
        self.make("graph_records_read")
        self.make("graph_matches_find")

    def close(self) -> None:
        LIBRARY.graph_table_destroy(self.weights)
        LIBRARY.graph_table_destroy(self.places)
        LIBRARY.graph_table_destroy(self.joined)
        for kind, made in reversed(self.objects.items()):
            getattr(LIBRARY, f"{kind}_destroy")(made)

    def error(self) -> str:
        return str(LIBRARY.graph_context_error(self.context).decode())

    def require(self, call: str, **changes: Any) -> dict[str, Any]:
        given = self.arguments(call) | changes
        assert invoke(call, given) == 0, f"{call}: {self.error()}"
        return given

    def make(self, call: str, **changes: Any) -> None:
        # The lists are those of a self-join, which every call on lists takes.
        given = self.require(call, **({"queries": None} if call == "graph_knn" else changes))
        self.borrowed.append(given)
        self.objects[PARAMETERS[call][-1].base] = given["out"].value

    def arguments(self, call: str) -> dict[str, Any]:
        if call in ("graph_dense_writer_append", "graph_dense_writer_finish"):
            LIBRARY.graph_dense_writer_destroy(self.objects.pop("graph_dense_writer", None))
            self.make("graph_dense_writer_open")
            if call.endswith("finish"):
                rows = zeros(SIZE, SIZE)
                writer = self.objects["graph_dense_writer"]
                assert LIBRARY.graph_dense_writer_append(writer, ctypes.byref(rows)) == 0
        arrays = arrays_for(call)
        given = {it.name: self.argument(call, it, arrays) for it in PARAMETERS[call]}
        lists_pairs = "lists" in call or "matches" in call
        if "options" in given and hasattr(given["options"], "top") and not lists_pairs:
            given["options"].top = 0
        if call == "graph_feature_weights_arrange":
            given["table"] = self.weights.value
        if call == "graph_columns_find_places":
            given["table"] = self.places.value
        if call.startswith("graph_attributes_"):
            given["table"] = self.joined.value
        if call == "graph_csr_from_team_lists":
            given["kind"] = UMAP
        if call == "graph_markers_write":
            given["communities"] = None
        if call == "graph_h5ad_write":
            given |= {"cells": None, "markers": None}
        if call == "graph_attributes_set":
            given["count"] = 2
        if call == "graph_graphml_write":
            kept = arrays["labels"], arrays["scores"]
            self.borrowed.append(kept)
            given["options"].columns, given["options"].positions = map(ctypes.addressof, kept)
            given["options"].count = 1
        return given

    def argument(self, call: str, parameter: Variable, arrays: dict[str, Any]) -> Any:
        base, name = parameter.base, parameter.name
        if not parameter.stars:
            return NUMBERS.get(name, 0)
        if parameter.stars == 2:
            return (ctypes.c_char_p * 1)(b"text") if base == "char" else ctypes.c_void_p()
        if name == "path" and call.endswith("_folder"):
            return bytes(self.folder)
        if name == "path":
            file = PATHS.get("_".join(call.split("_")[:2]), "matrix.mtx")
            return bytes(self.folder / ("scores.tsv" if "scores" in call else file))
        if name == "id":
            return b"1.0"
        if name == "tokens":
            return b"word"
        if name == "column":
            return b"kind"
        if base == "graph_attribute":
            return attributes_of(arrays)
        if base == "char":
            return b"x\0" * SIZE if call == "graph_pca_create" else b"cosine"
        if base == "graph_array":
            return arrays[name]
        if base == "graph_tile_function":
            return TILE_FUNCTION(lambda *_: 0)
        if base == "graph_piece":
            return piece_of(arrays)
        if base == "graph_pieces":
            return pieces_of(arrays)
        if base in self.objects:
            return self.objects[base]
        if base in STRUCTS and hasattr(STRUCTS[base], "size"):
            return sized_struct(base)
        assert base == "graph_contrast" or not base.startswith("graph_") or base == "graph_metric"
        return ctypes.create_string_buffer(4096)


def invoke(call: str, given: dict[str, Any]) -> int:
    pointed = (ctypes.Structure, ctypes.c_void_p)
    values = [ctypes.byref(it) if isinstance(it, pointed) else it for it in given.values()]
    return int(getattr(LIBRARY, call)(*values))
