"""Calls libgraph's C API through ctypes, on NumPy or CuPy arrays, which it does not copy."""

import ctypes
from collections.abc import Sequence
from ctypes import POINTER, byref, c_bool, c_char_p, c_double, c_int, c_int32, c_int64, c_void_p
from pathlib import Path
from typing import Any, Self

import devices
from workloads import Array

# The values of graph_type.
TYPES = {
    "int8": 1,
    "uint8": 2,
    "int16": 3,
    "uint16": 4,
    "int32": 5,
    "uint32": 6,
    "int64": 7,
    "uint64": 8,
    "float16": 9,
    "float32": 10,
    "float64": 11,
}
TYPE_NAMES = {number: name for name, number in TYPES.items()}

# The values of graph_effort, from the least work to the most.
EFFORTS = {"fast": 1, "default": 0, "best": 2}


class GraphError(Exception):
    """A call failed. The text is the library's."""


class View(ctypes.Structure):
    """A graph_array."""

    _fields_ = (
        ("data", c_void_p),
        ("rows", c_int64),
        ("cols", c_int64),
        ("row_stride", c_int64),
        ("col_stride", c_int64),
        ("type", c_int32),
        ("device", c_int32),
    )


VIEW, OUT = POINTER(View), POINTER(c_void_p)


class CommunityOptions(ctypes.Structure):
    """A graph_community_options."""

    _fields_ = (
        ("size", c_int64),
        ("resolution", c_double),
        ("seed", c_int64),
        ("initial", VIEW),
        ("max_levels", c_int32),
        ("keep_levels", c_int32),
        ("objective", c_int32),
        ("effort", c_int32),
        ("resolutions", VIEW),
    )


class SimilarityOptions(ctypes.Structure):
    """A graph_similarity_options, as far as the benchmark sets it."""

    _fields_ = (
        ("size", c_int64),
        ("metric", c_int32),
        ("distance", c_int32),
        ("p", c_double),
        ("first_row", c_int64),
        ("row_count", c_int64),
        ("top", c_int64),
    )


class KnnOptions(ctypes.Structure):
    """A graph_knn_options."""

    _fields_ = (
        ("size", c_int64),
        ("metric", c_int32),
        ("include_self", c_int32),
        ("p", c_double),
        ("feature_weights", VIEW),
        ("recall", c_double),
        ("seed", c_int64),
    )


# Each function's result and arguments. A result of c_int is a graph_status.
SIGNATURES: dict[str, tuple[Any, list[Any]]] = {
    "graph_context_create": (c_int, [OUT]),
    "graph_context_destroy": (None, [c_void_p]),
    "graph_context_error": (c_char_p, [c_void_p]),
    "graph_context_set_device": (c_int, [c_void_p, c_char_p]),
    "graph_context_set_threads": (c_int, [c_void_p, c_int]),
    "graph_context_open": (c_int, [c_void_p]),
    "graph_context_memory_peak": (c_int64, [c_void_p]),
    "graph_context_memory_used": (c_int64, [c_void_p]),
    "graph_array_copy": (c_int, [c_void_p, VIEW, VIEW]),
    "graph_csr_wrap": (c_int, [c_void_p, c_int64, c_int64, VIEW, VIEW, VIEW, OUT]),
    "graph_csr_from_coo": (c_int, [c_void_p, c_void_p, OUT]),
    "graph_csr_is_symmetric": (c_int, [c_void_p, c_void_p, POINTER(c_bool)]),
    "graph_csr_offsets": (View, [c_void_p]),
    "graph_csr_indices": (View, [c_void_p]),
    "graph_csr_values": (View, [c_void_p]),
    "graph_csr_destroy": (None, [c_void_p]),
    "graph_coo_wrap": (c_int, [c_void_p, c_int64, c_int64, VIEW, VIEW, VIEW, OUT]),
    "graph_coo_destroy": (None, [c_void_p]),
    "graph_community_options_init": (None, [c_void_p, ctypes.c_size_t]),
    "graph_louvain": (c_int, [c_void_p, c_void_p, c_void_p, OUT]),
    "graph_leiden": (c_int, [c_void_p, c_void_p, c_void_p, OUT]),
    "graph_partition_labels": (View, [c_void_p]),
    "graph_partition_modularity": (c_double, [c_void_p]),
    "graph_table_read": (c_int, [c_void_p, c_char_p, c_void_p, OUT]),
    "graph_table_write": (c_int, [c_void_p, c_char_p, c_void_p, c_void_p]),
    "graph_table_row_indices": (View, [c_void_p]),
    "graph_table_col_indices": (View, [c_void_p]),
    "graph_table_values": (View, [c_void_p]),
    "graph_table_destroy": (None, [c_void_p]),
    "graph_partition_destroy": (None, [c_void_p]),
    "graph_matrix_wrap_csr": (c_int, [c_void_p, c_void_p, OUT]),
    "graph_matrix_wrap_array": (c_int, [c_void_p, VIEW, OUT]),
    "graph_matrix_array": (View, [c_void_p]),
    "graph_matrix_destroy": (None, [c_void_p]),
    "graph_pca_fit": (c_int, [c_void_p, c_void_p, c_int64, c_void_p, OUT]),
    "graph_pca_transform": (c_int, [c_void_p, c_void_p, c_void_p, OUT]),
    "graph_pca_variances": (View, [c_void_p]),
    "graph_pca_destroy": (None, [c_void_p]),
    "graph_metric_find": (c_int, [c_void_p, c_char_p, POINTER(c_int32)]),
    "graph_similarity_options_init": (None, [c_void_p, ctypes.c_size_t]),
    "graph_similarity_lists": (c_int, [c_void_p, c_void_p, c_void_p, c_void_p, OUT]),
    "graph_similarity_dense": (c_int, [c_void_p, c_void_p, c_void_p, c_void_p, VIEW]),
    "graph_knn_options_init": (None, [c_void_p, ctypes.c_size_t]),
    "graph_knn": (c_int, [c_void_p, c_void_p, c_void_p, c_int64, c_void_p, OUT]),
    "graph_lists_offsets": (View, [c_void_p]),
    "graph_lists_indices": (View, [c_void_p]),
    "graph_lists_values": (View, [c_void_p]),
    "graph_lists_recall": (c_double, [c_void_p]),
    "graph_lists_destroy": (None, [c_void_p]),
    "graph_classify": (c_int, [c_void_p, c_void_p, VIEW, c_int, OUT]),
    "graph_classification_labels": (View, [c_void_p]),
    "graph_classification_destroy": (None, [c_void_p]),
}


def load(path: Path) -> ctypes.CDLL:
    library = ctypes.CDLL(str(path.resolve()))
    for name, (result, arguments) in SIGNATURES.items():
        function = getattr(library, name)
        function.restype, function.argtypes = result, arguments
    return library


def view(array: Array | None) -> View | None:
    """Of a vector or a matrix."""
    if array is None:
        return None
    host = devices.on_host(array)
    return View(
        data=array.ctypes.data if host else array.data.ptr,
        rows=len(array),
        cols=array.shape[1] if array.ndim == 2 else 1,
        row_stride=array.strides[0] // array.itemsize,
        col_stride=array.strides[1] // array.itemsize if array.ndim == 2 else 1,
        type=TYPES[array.dtype.name],
        device=0 if host else 1 + array.device.id,
    )


class Handle:
    """Owns one of the library's objects, and keeps alive what it borrows."""

    def __init__(self, library: ctypes.CDLL, kind: str) -> None:
        self.library = library
        self.kind = kind
        self.borrowed: Sequence[Array | Handle] = ()
        self.pointer = c_void_p()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __del__(self) -> None:
        self.close()

    def close(self) -> None:
        getattr(self.library, f"graph_{self.kind}_destroy")(self.pointer)
        self.pointer = c_void_p()


class Context(Handle):
    """An open graph_context, with the calls that the benchmark makes on it."""

    def __init__(self, library: ctypes.CDLL, device: str, threads: int) -> None:
        super().__init__(library, "context")
        self.device = device
        if library.graph_context_create(byref(self.pointer)) != 0:
            raise MemoryError
        self.call("graph_context_set_device", device.encode())
        self.call("graph_context_set_threads", threads)
        self.call("graph_context_open")

    def call(self, name: str, *arguments: object) -> None:
        if getattr(self.library, name)(self.pointer, *arguments) != 0:
            raise GraphError(f"{name}: {self.library.graph_context_error(self.pointer).decode()}")

    def make(self, kind: str, name: str, *arguments: object) -> Handle:
        """Calls a function whose last argument receives a graph_KIND."""
        made = Handle(self.library, kind)
        self.call(name, *arguments, byref(made.pointer))
        return made

    def wrap(self, kind: str, shape: tuple[int, int], arrays: Sequence[Array | None]) -> Handle:
        """A "csr" or a "coo" that borrows its three arrays, of which the values may be None."""
        store = self.make(kind, f"graph_{kind}_wrap", *shape, *map(view, arrays))
        store.borrowed = arrays
        return store

    def read(self, owner: Handle, part: str) -> Array:
        """A copy, on the context's device, of the array that graph_KIND_PART views."""
        source = getattr(self.library, f"graph_{owner.kind}_{part}")(owner.pointer)
        shape = (source.rows, source.cols) if source.cols > 1 else source.rows
        copy = devices.empty(shape, TYPE_NAMES[source.type], self.device)
        self.call("graph_array_copy", source, view(copy))
        return copy

    def memory_peak(self) -> int:
        return int(self.library.graph_context_memory_peak(self.pointer))

    def memory_used(self) -> int:
        return int(self.library.graph_context_memory_used(self.pointer))

    def is_symmetric(self, csr: Handle) -> bool:
        symmetric = c_bool()
        self.call("graph_csr_is_symmetric", csr.pointer, byref(symmetric))
        return symmetric.value

    def csr_from_coo(self, coo: Handle) -> Handle:
        return self.make("csr", "graph_csr_from_coo", coo.pointer)

    def communities(self, method: str, graph: Handle, effort: str) -> Handle:
        """The partition by "louvain" or "leiden", with the other options at their defaults."""
        options = CommunityOptions()
        self.library.graph_community_options_init(byref(options), ctypes.sizeof(options))
        options.effort = EFFORTS[effort]
        return self.make("partition", f"graph_{method}", graph.pointer, byref(options))

    def modularity_of(self, partition: Handle) -> float:
        return float(self.library.graph_partition_modularity(partition.pointer))

    def sparse_matrix(self, shape: tuple[int, int], arrays: Sequence[Array]) -> Handle:
        """A matrix that borrows the three arrays of a CSR."""
        store = self.wrap("csr", shape, arrays)
        matrix = self.make("matrix", "graph_matrix_wrap_csr", store.pointer)
        matrix.borrowed = [store]
        return matrix

    def dense_matrix(self, array: Array | None) -> Handle:
        """A matrix that borrows the array, or NULL for None."""
        if array is None:
            return Handle(self.library, "matrix")
        matrix = self.make("matrix", "graph_matrix_wrap_array", view(array))
        matrix.borrowed = [array]
        return matrix

    def metric(self, name: str) -> int:
        number = c_int32()
        self.call("graph_metric_find", name.encode(), byref(number))
        return number.value

    def similarity_options(self, metric: str) -> SimilarityOptions:
        options = SimilarityOptions()
        self.library.graph_similarity_options_init(byref(options), ctypes.sizeof(options))
        options.metric = self.metric(metric)
        return options

    def distances(self, matrix: Handle, metric: str, out: Array) -> None:
        """Writes the distance of each two rows."""
        options = self.similarity_options(metric)
        options.distance = 1
        self.call("graph_similarity_dense", matrix.pointer, None, byref(options), view(out))

    def most_similar(self, matrix: Handle, metric: str, top: int) -> Handle:
        options = self.similarity_options(metric)
        options.top = top
        return self.make("lists", "graph_similarity_lists", matrix.pointer, None, byref(options))

    def knn(
        self,
        rows: Handle,
        queries: Handle,
        k: int,
        metric: str,
        weights: Array | None,
        recall: float = 1,
    ) -> Handle:
        options = KnnOptions()
        self.library.graph_knn_options_init(byref(options), ctypes.sizeof(options))
        options.metric = self.metric(metric)
        options.recall = recall
        if (viewed := view(weights)) is not None:
            options.feature_weights = ctypes.pointer(viewed)
        return self.make("lists", "graph_knn", rows.pointer, queries.pointer, k, byref(options))

    def classify(self, lists: Handle, labels: Array) -> Handle:
        """By uniform votes."""
        return self.make("classification", "graph_classify", lists.pointer, view(labels), 0)
