"""Other libraries' searches: of every row, or in few dimensions of a tree. None of them votes.

In a self-join each is asked for one more neighbour, which is the row itself.
"""

from dataclasses import dataclass
from functools import partial

from devices import place
from job import Row
from search import Index, Peer, Search, blocks_of
from timing import measure
from workloads import Array, Workload

# Up to this width the peers are k-d trees, of which the GPU has none here.
TREE_COLUMNS = 3


@dataclass(frozen=True)
class Problem:
    rows: Array
    queries: Array
    k: int
    skipped: int  # at the start of each list
    metric: str
    threads: int


def as_points(problem: Problem, rows: Array) -> Array:
    """For cosine, the rows at length 1, where a squared distance is twice the cosine distance."""
    return rows / (rows * rows).sum(1)[:, None] ** 0.5 if problem.metric == "cosine" else rows


def from_squares(problem: Problem, squares: Array) -> Array:
    return squares / 2 if problem.metric == "cosine" else squares**0.5


def scipy_tree(problem: Problem) -> Index:
    from scipy.spatial import cKDTree

    def index() -> Search:
        tree = cKDTree(problem.rows, balanced_tree=False)

        def search(count: int) -> Array:
            found = tree.query(problem.queries[:count], problem.k, workers=problem.threads)
            return found[0][0, problem.skipped :]

        return search

    return index


def pykdtree(problem: Problem) -> Index:
    from pykdtree.kdtree import KDTree
    from threadpoolctl import threadpool_limits

    def index() -> Search:
        tree = KDTree(problem.rows)

        def search(count: int) -> Array:
            with threadpool_limits(problem.threads):
                return tree.query(problem.queries[:count], problem.k)[0][0, problem.skipped :]

        return search

    return index


def scipy_pairs(rows: Array, radius: float, repeats: int, row: Row) -> None:
    from scipy.spatial import cKDTree

    row.seconds, pairs = measure(
        lambda: cKDTree(rows, balanced_tree=False).query_pairs(radius, output_type="ndarray"),
        repeats,
    )
    row.note = f"{len(pairs):,} pairs, each once, unsorted and without distances; one thread"


def faiss_flat(problem: Problem) -> Index:
    import faiss

    faiss.omp_set_num_threads(problem.threads)

    def index() -> Search:
        metric = faiss.METRIC_Canberra if problem.metric == "canberra" else faiss.METRIC_L2
        flat = faiss.IndexFlat(problem.rows.shape[1], metric)
        flat.add(as_points(problem, problem.rows))

        def search(count: int) -> Array:
            found = flat.search(as_points(problem, problem.queries[:count]), problem.k)
            first = found[0][0, problem.skipped :]
            return first if problem.metric == "canberra" else from_squares(problem, first)

        return search

    return index


def scikit_learn(problem: Problem) -> Index:
    from sklearn.neighbors import NearestNeighbors
    from threadpoolctl import threadpool_limits

    def index() -> Search:
        model = NearestNeighbors(n_neighbors=problem.k, algorithm="brute", metric=problem.metric)
        model.fit(problem.rows)

        def search(count: int) -> Array:
            with threadpool_limits(problem.threads):
                return model.kneighbors(problem.queries[:count])[0][0, problem.skipped :]

        return search

    return index


def torch_euclidean(problem: Problem) -> Index:
    """A float32 product and a selection, which is not exact."""
    import torch

    given, queries = torch.from_dlpack(problem.rows), torch.from_dlpack(problem.queries)

    def index() -> Search:
        rows = as_points(problem, given)
        squares = rows.square().sum(dim=1)

        def search(count: int) -> Array:
            for part in blocks_of(count, len(rows)):
                block = as_points(problem, queries[part])
                keys = torch.addmm(squares, block, rows.T, alpha=-2)
                best = keys.topk(problem.k, largest=False).values
                best = (best + block.square().sum(dim=1, keepdim=True)).clamp(min=0)
                distances = from_squares(problem, best)
            return distances[0, problem.skipped :]

        return search

    return index


def torch_canberra(problem: Problem) -> Index:
    """PyTorch has no kernel for it, so every term goes through memory."""
    import torch

    rows, queries = torch.from_dlpack(problem.rows), torch.from_dlpack(problem.queries)

    def index() -> Search:
        sizes = rows.abs()

        def search(count: int) -> Array:
            for part in blocks_of(count, rows.numel()):
                block = queries[part, None]
                terms = (rows - block).abs_().div_(sizes + block.abs())
                distances = terms.nansum(dim=2).topk(problem.k, largest=False).values
            return distances[0, problem.skipped :]

        return search

    return index


def for_device(inputs: Workload, k: int, metric: str, device: str, threads: int) -> list[Peer]:
    rows = place(inputs["x"], device)
    skipped = 0 if "queries" in inputs else 1
    queries = rows if skipped else place(inputs["queries"], device)
    problem = Problem(rows, queries, k + skipped, skipped, metric, threads)
    if rows.shape[1] <= TREE_COLUMNS:
        trees = [("cKDTree", "scipy", scipy_tree), ("pykdtree", "pykdtree", pykdtree)]
        peers = [Peer(program, module, partial(make, problem)) for program, module, make in trees]
        return peers if device == "cpu" else []
    if device == "cuda":
        search = torch_canberra if metric == "canberra" else torch_euclidean
        return [Peer("PyTorch float32", "torch", partial(search, problem))]
    return [
        Peer("FAISS IndexFlat", "faiss", partial(faiss_flat, problem)),
        Peer("scikit-learn", "sklearn", partial(scikit_learn, problem)),
    ]
