"""PCA of dense or sparse rows. The time includes the check of the input, the fit and the scores.

`error` is the largest relative error of a variance, against a float64 covariance solved outright.
"""

from collections.abc import Callable, Iterator
from functools import partial
from types import ModuleType

import numpy

from devices import place
from job import Case, Job, Row, Settings, run_peer, shape_of
from libgraph import _core
from library import fetch, open_context, peak_with_input, sparse_matrix, view
from similarity_peers import scipy_matrix
from timing import measure, time_once
from workloads import CSR_PARTS, Array, Workload, xp

TOLERANCE = 1e-4

# The check converts this many elements to float64 at a time.
CHECKED_AT_ONCE = 2**26


def right_variances(x: Array, components: int) -> Array:
    mean = x.mean(axis=0, dtype=xp.float64)
    if x.shape[1] > len(x):
        gram = (x - mean) @ (x - mean).T
    else:
        gram = xp.zeros((x.shape[1],) * 2)
        step = CHECKED_AT_ONCE // x.shape[1]
        for first in range(0, len(x), step):
            centred = x[first : first + step] - mean
            gram += centred.T @ centred
    return place(xp.linalg.eigvalsh(gram)[::-1][:components] / (len(x) - 1), "cpu")


def right_sparse_variances(matrix: Array, components: int) -> Array:
    """The eigenvalues of the centred rows' Gram matrix, by Lanczos's method unless it is small."""
    from scipy.sparse.linalg import LinearOperator, eigsh

    rows, count = matrix.astype(numpy.float64), matrix.shape[0]

    def multiply(vector: Array) -> Array:
        product = rows @ (rows.T @ (vector - vector.mean()))
        return product - product.mean()

    if count**2 <= CHECKED_AT_ONCE // 16:
        gram = (rows @ rows.T).toarray()
        gram -= gram.mean(axis=0)
        values = numpy.linalg.eigvalsh(gram - gram.mean(axis=1, keepdims=True))
    else:
        operator = LinearOperator((count, count), multiply, dtype=numpy.float64)
        values = eigsh(operator, components, tol=TOLERANCE / 100, return_eigenvectors=False)
    return numpy.sort(values)[::-1][:components] / (count - 1)


def note_error(row: Row, variances: Array, right: Array) -> bool:
    """Whether the variances hold to the tolerance."""
    error = abs(numpy.array(variances.tolist()) / right - 1).max()
    row.figures["error"] = f"{error:.1e}"
    return bool(error <= TOLERANCE)


def run_libgraph(settings: Settings, data: Workload, right: Array, device: str) -> Row:
    row = Row("libgraph", device)
    arrays = [place(data[part], device) for part in (("x",) if "x" in data else CSR_PARTS)]
    context, views = open_context(device, settings.threads), [view(array) for array in arrays]
    shape = shape_of(data)

    def reduce() -> tuple[_core.Pca, _core.Matrix, float]:
        if "x" in data:
            matrix = _core.dense_matrix(context, views[0])
        else:
            matrix = sparse_matrix(context, shape, views)
        model = _core.fit_pca(context, matrix, len(right), False)
        seconds, scores = time_once(partial(_core.project, context, model, matrix))
        return model, scores, seconds

    row.seconds, (model, scores, scoring) = measure(reduce, settings.repeats)
    row.peak_bytes = peak_with_input(context, arrays)
    variances = fetch(context, model.variances)
    spread = fetch(context, scores.array).var(axis=0, ddof=1, dtype="float64")
    row.wrong = not (note_error(row, spread, right) and note_error(row, variances, right))
    row.note = "WRONG: a variance is off" if row.wrong else f"scores take {1000 * scoring:.1f} ms"
    return row


def by_scikit_learn(solver: str, x: Array, components: int) -> Array:
    from sklearn.decomposition import PCA

    model = PCA(components, svd_solver=solver, random_state=0)
    model.fit_transform(x)
    return model.explained_variance_


def by_covariance(library: ModuleType, x: Array, components: int) -> tuple[Array, Array]:
    """The variances and the scores, by cuBLAS and cuSOLVER in float32."""
    centred = x - x.mean(0)
    values, vectors = library.linalg.eigh(centred.T @ centred)
    scores = centred @ vectors[:, -components:]
    return library.flip(values[-components:], (0,)) / (len(x) - 1), scores


def by_cupy(x: Array, components: int) -> Array:
    return by_covariance(xp, x, components)[0]


def by_torch(x: Array, components: int) -> Array:
    import torch

    return by_covariance(torch, torch.from_dlpack(x), components)[0]


def by_cuml(x: Array, components: int) -> Array:
    from cuml.decomposition import PCA

    model = PCA(n_components=components, output_type="cupy")
    model.fit_transform(x)
    return model.explained_variance_


PEERS: dict[str, list[tuple[str, str, Callable[[Array, int], Array]]]] = {
    "cpu": [
        (f"scikit-learn {solver}", "sklearn", partial(by_scikit_learn, solver))
        for solver in ("covariance_eigh", "arpack", "randomized")
    ],
    "cuda": [("CuPy", "cupy", by_cupy), ("PyTorch", "torch", by_torch), ("cuML", "cuml", by_cuml)],
}


def time_peer(settings: Settings, solve: Callable[[], Array], right: Array, row: Row) -> None:
    row.seconds, variances = measure(solve, settings.repeats)
    row.note = "" if note_error(row, variances, right) else "less accurate"


def run(components: int, settings: Settings, data: Workload) -> Iterator[Row]:
    right = right_variances(data["x"], min(components, len(data["x"]) - 1))
    for device in settings.devices:
        x = place(data["x"], device)
        yield run_libgraph(settings, data, right, device)
        for program, module, solve in PEERS[device] if settings.peers else []:
            peer = partial(time_peer, settings, partial(solve, x, len(right)), right)
            yield run_peer(program, device, module, peer)


def run_sparse(components: int, settings: Settings, data: Workload) -> Iterator[Row]:
    matrix = scipy_matrix(data)
    right = right_sparse_variances(matrix, min(components, matrix.shape[0] - 1))
    for device in settings.devices:
        yield run_libgraph(settings, data, right, device)
    if settings.peers and "cpu" in settings.devices:
        solve = partial(by_scikit_learn, "arpack", matrix, len(right))
        peer = partial(time_peer, settings, solve, right)
        yield run_peer("scikit-learn arpack", "cpu", "sklearn", peer)


COMPONENTS = {"wide": 100, "embeddings": 32, "texts": 50}
CASES = {name: Case(name, partial(run, count)) for name, count in COMPONENTS.items()}
JOB = Job("PCA", CASES | {"documents": Case("documents", partial(run_sparse, 100))}, ("error",))
