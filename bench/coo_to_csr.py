"""COO to CSR from shuffled int32 ids and float32 values, checks and merging included."""

import warnings
from collections.abc import Iterator, Sequence
from functools import partial

from devices import place
from job import Row, Settings, graph_job, run_peer, shape_of
from libgraph import _core
from library import fetch_csr, open_context, peak_with_input, view
from timing import measure
from workloads import Array, Workload, row_of_entry, shuffled, xp


def shuffled_entries(matrix: Workload, device: str) -> list[Array]:
    """Rows, columns and values."""
    order = shuffled(1, len(matrix["indices"]))
    parts = (row_of_entry(matrix).astype(xp.int32), matrix["indices"], matrix["data"])
    return [place(part[order], device) for part in parts]


def check(row: Row, matrix: Workload, csr: Sequence[Array]) -> bool:
    """Whether offsets, indices and values are the workload's own; the row's note says so too."""
    same = all(
        bool(xp.array_equal(xp.asarray(found), matrix[part]))
        for found, part in zip(csr, ("indptr", "indices", "data"), strict=True)
    )
    row.note = "equals the input's CSR" if same else "WRONG: differs from the input's CSR"
    return same


def run_libgraph(settings: Settings, matrix: Workload, coo: list[Array], device: str) -> Row:
    row = Row("libgraph", device)
    context = open_context(device, settings.threads)
    convert = partial(_core.csr_from_coo, context, *shape_of(matrix), *map(view, coo))
    row.seconds, csr = measure(convert, settings.repeats)
    row.peak_bytes = peak_with_input(context, coo)
    row.wrong = not check(row, matrix, fetch_csr(context, csr))
    return row


def run_scipy(settings: Settings, matrix: Workload, coo: list[Array], row: Row) -> None:
    """SciPy on the CPU, or on the GPU CuPy's copy of its interface, which calls cuSPARSE."""
    if row.device == "cuda":
        from cupyx.scipy import sparse
    else:
        from scipy import sparse

    rows, cols, values = coo
    shape = shape_of(matrix)
    row.seconds, csr = measure(
        lambda: sparse.coo_matrix((values, (rows, cols)), shape=shape).tocsr(), settings.repeats
    )
    check(row, matrix, (csr.indptr, csr.indices, csr.data))


def run_torch(settings: Settings, matrix: Workload, coo: list[Array], row: Row) -> None:
    import torch

    rows, cols, values = (torch.from_dlpack(part) for part in coo)
    shape = shape_of(matrix)

    def convert() -> Array:
        ids = torch.stack((rows, cols)).long()
        return torch.sparse_coo_tensor(ids, values, shape).coalesce().to_sparse_csr()

    # PyTorch's notice that CSR tensors are in beta would land in the middle of the table.
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        row.seconds, csr = measure(convert, settings.repeats)
    parts = (csr.crow_indices(), csr.col_indices(), csr.values())
    check(row, matrix, [xp.from_dlpack(part) for part in parts])


PEERS = {
    "cpu": [("SciPy", "scipy", run_scipy)],
    "cuda": [("CuPy cuSPARSE", "cupyx", run_scipy), ("PyTorch", "torch", run_torch)],
}


def run(settings: Settings, matrix: Workload) -> Iterator[Row]:
    for device in settings.devices:
        coo = shuffled_entries(matrix, device)
        yield run_libgraph(settings, matrix, coo, device)
        for program, module, peer in PEERS[device] if settings.peers else []:
            yield run_peer(program, device, module, partial(peer, settings, matrix, coo))


JOB = graph_job("COO to CSR", (), run)
