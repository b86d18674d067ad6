"""Other libraries' ways to compare rows.

For sparse rows, the two on the GPU multiply the matrix by dense blocks of its own rows, which is
cuSPARSE's SpMM. They do not gather their blocks into one result. A list of the best has one more,
the row itself.
"""

from functools import partial

from devices import place
from job import shape_of
from search import Index, Peer, Search, blocks_of
from workloads import Array, Workload, row_of_entry, xp


def scipy_matrix(matrix: Workload) -> Array:
    from scipy import sparse

    arrays = (place(matrix[part], "cpu") for part in ("data", "indices", "indptr"))
    return sparse.csr_matrix(tuple(arrays), shape=shape_of(matrix))


def scikit_learn(matrix: Workload, metric: str, threads: int) -> Index:
    from sklearn.metrics import pairwise_distances

    rows = scipy_matrix(matrix)
    # Its manhattan has threads of its own.
    jobs = threads if metric == "cosine" else None
    return lambda: lambda count: pairwise_distances(rows[:count], rows, metric, n_jobs=jobs)[0]


def dot_topn(matrix: Workload, top: int, threads: int) -> Index:
    from sklearn.preprocessing import normalize
    from sparse_dot_topn import sp_matmul_topn

    rows = scipy_matrix(matrix)

    def index() -> Search:
        unit = normalize(rows)
        columns = unit.T.tocsr()

        def search(count: int) -> Array:
            best = sp_matmul_topn(unit[:count], columns, top + 1, sort=True, n_threads=threads)
            return best.data[1 : best.indptr[1]]

        return search

    return index


class Blocks:
    """A matrix's rows in dense blocks, made with CuPy."""

    def __init__(self, matrix: Workload) -> None:
        self.shape = shape_of(matrix)
        self.starts = place(matrix["indptr"], "cpu").tolist()
        self.offsets = matrix["indptr"].astype(xp.int32)
        self.indices = matrix["indices"]
        self.values = matrix["data"]
        self.row_of_entry = row_of_entry(matrix)

    def unit_values(self) -> Array:
        squares = xp.bincount(self.row_of_entry, weights=self.values.astype(xp.float64) ** 2)
        return (self.values / xp.sqrt(squares)[self.row_of_entry]).astype(xp.float32)

    def dense(self, values: Array, rows: slice, order: str) -> Array:
        """The rows as columns."""
        part = slice(self.starts[rows.start], self.starts[rows.stop])
        block = xp.zeros((self.shape[1], rows.stop - rows.start), dtype=xp.float32, order=order)
        block[self.indices[part], self.row_of_entry[part] - rows.start] = values[part]
        return block


def cusparse(matrix: Workload, top: int | None) -> Index:
    """PyTorch selects the best values, which suits column-major blocks. CuPy would sort them."""
    from cupyx.scipy import sparse

    blocks = Blocks(matrix)

    def finish(cosines: Array) -> Array:
        if top is None:
            return xp.subtract(1, cosines, out=cosines)[:, 0]
        import torch

        return torch.from_dlpack(cosines.T).topk(top + 1).values[0, 1:]

    def index() -> Search:
        values = blocks.unit_values()
        unit = sparse.csr_matrix((values, blocks.indices, blocks.offsets), shape=blocks.shape)

        def search(count: int) -> Array:
            for rows in blocks_of(count, max(blocks.shape)):
                first = finish(unit @ blocks.dense(values, rows, "F"))
            return first

        return search

    return index


def torch_cosine(matrix: Workload, top: int | None) -> Index:
    import torch

    blocks = Blocks(matrix)

    def finish(cosines: Array) -> Array:
        if top is None:
            return torch.rsub(cosines, 1)[:, 0]
        return cosines.T.contiguous().topk(top + 1).values[0, 1:]

    def index() -> Search:
        values = blocks.unit_values()
        arrays = (torch.from_dlpack(part) for part in (blocks.offsets, blocks.indices, values))
        unit = torch.sparse_csr_tensor(*arrays, size=blocks.shape)

        def search(count: int) -> Array:
            for rows in blocks_of(count, max(blocks.shape)):
                first = finish(unit @ torch.from_dlpack(blocks.dense(values, rows, "C")))
            return first

        return search

    return index


def torch_manhattan(matrix: Workload) -> Index:
    """No matrix product gives the Manhattan distance, so the rows are made dense."""
    import torch

    blocks = Blocks(matrix)
    count_of_rows = blocks.shape[0]

    def index() -> Search:
        dense = torch.from_dlpack(blocks.dense(blocks.values, slice(0, count_of_rows), "F").T)

        def search(count: int) -> Array:
            for rows in blocks_of(count, count_of_rows):
                first = torch.cdist(dense[rows], dense, p=1)[0]
            return first

        return search

    return index


def torch_dense(x: Array, metric: str) -> Index:
    """A float32 product, which is what `cdist` uses too."""
    import torch

    rows = torch.from_dlpack(x)

    def index() -> Search:
        if metric == "euclidean":
            return lambda count: torch.cdist(rows[:count], rows)[0]
        unit = torch.nn.functional.normalize(rows)
        return lambda count: (unit[:count] @ unit.T).neg_().add_(1)[0]

    return index


def scikit_learn_dense(x: Array, metric: str) -> Index:
    from sklearn.metrics import pairwise_distances

    return lambda: lambda count: pairwise_distances(x[:count], x, metric)[0]


def for_dense_rows(x: Array, metric: str, device: str) -> list[Peer]:
    if device == "cpu":
        return [Peer("scikit-learn", "sklearn", partial(scikit_learn_dense, x, metric))]
    return [Peer("PyTorch float32", "torch", partial(torch_dense, x, metric))]


def on_gpu(matrix: Workload, top: int | None) -> list[Peer]:
    return [
        Peer("CuPy cuSPARSE", "cupyx", partial(cusparse, matrix, top)),
        Peer("PyTorch SpMM", "torch", partial(torch_cosine, matrix, top)),
    ]


def for_dense(matrix: Workload, metric: str, device: str, threads: int) -> list[Peer]:
    if device == "cpu":
        return [Peer("scikit-learn", "sklearn", partial(scikit_learn, matrix, metric, threads))]
    if metric == "manhattan":
        return [Peer("PyTorch cdist", "torch", partial(torch_manhattan, matrix))]
    return on_gpu(matrix, None)


def for_top(matrix: Workload, top: int, device: str, threads: int) -> list[Peer]:
    if device == "cpu":
        return [Peer("sparse_dot_topn", "sparse_dot_topn", partial(dot_topn, matrix, top, threads))]
    return on_gpu(matrix, top)
