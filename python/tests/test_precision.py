"""Values reach the library as they are: neither rounded, nor summed in a narrow type."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
import sklearn.decomposition
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial import cKDTree

import libgraph
from libgraph import estimators

from .kinds import Array, Host, Kind


@pytest.fixture
def survey() -> Host:
    """Map coordinates within 20 m, where float32 has steps of 0.5 m."""
    return np.random.default_rng(0).uniform([500_000, 5_400_000], [500_020, 5_400_020], (400, 2))


def test_far_points_have_the_neighbours_of_a_tree(kind: Kind, survey: Host) -> None:
    distances, indices = cKDTree(survey[:300]).query(survey[300:], 3)
    rows, queries = kind.dense(survey[:300]), kind.dense(survey[300:])
    found = libgraph.knn(rows, 3, queries)
    assert_array_equal(kind.host(found.indices), indices)
    assert_allclose(kind.host(found.distances), distances, rtol=1e-6)
    search = estimators.NearestNeighbors(3).fit(rows)
    assert_array_equal(kind.host(search.kneighbors(queries)[1]), indices)


def test_far_points_have_the_scores_of_scikit_learn(kind: Kind, survey: Host) -> None:
    expected = sklearn.decomposition.PCA(svd_solver="full").fit_transform(survey)
    scores = estimators.PCA().fit_transform(kind.dense(survey))
    assert_allclose(kind.host(scores), expected, atol=1e-3)


def test_unix_times_keep_their_seconds(kind: Kind) -> None:
    times = 1_700_000_000 + np.array([[0], [10], [30]])
    assert kind.host(libgraph.knn(kind.dense(times), 1).distances).tolist() == [[10], [10], [20]]


def test_a_frame_of_mixed_types_is_exact_or_refused() -> None:
    frame = pd.DataFrame(
        {"time": [1_700_000_000, 1_700_000_003], "x": np.array([0, 4], np.float32)}
    )
    assert libgraph.knn(frame, 1).distances.tolist() == [[5], [5]]
    with pytest.raises(ValueError, match="'time' has an integer"):
        libgraph.knn(frame.assign(time=[2**60, 2**60 + 3]), 1)


@pytest.mark.parametrize("name", ["far.npy", "far.csv", "far.mtx"])
def test_far_points_are_written_whole(kind: Kind, survey: Host, tmp_path: Path, name: str) -> None:
    libgraph.write_matrix(tmp_path / name, kind.dense(survey))
    matrix = libgraph.read_matrix(tmp_path / name).matrix
    assert_array_equal(matrix, survey)


def with_repeats(form: str, values: Host) -> Array:
    """A 2 x 2 matrix that lists both values at (0, 1). SciPy builds none of float16 itself."""
    ones = np.ones(2, np.float32)
    arrays = {
        "coo": (ones, ([0, 0], [1, 1])),
        "csr": (ones, [1, 1], [0, 2, 2]),
        "csc": (ones, [0, 0], [0, 0, 2]),
    }
    matrix = getattr(scipy.sparse, form)(arrays[form[:3]], shape=(2, 2))
    matrix.data = values
    return matrix


@pytest.mark.parametrize("form", ["coo_array", "coo_matrix", "csr_array", "csc_array"])
@pytest.mark.parametrize(
    ("dtype", "values"),
    [
        ("uint8", [200, 100]),
        ("int8", [100, 100]),
        ("bool", [1, 1]),
        ("float16", [2048, 1]),
        ("float16", [60000, 60000]),
        ("int32", [2**30, 2**30]),
    ],
)
def test_repeats_sum_without_wrapping(form: str, dtype: str, values: list[int]) -> None:
    matrix = with_repeats(form, np.array(values, dtype))
    assert libgraph.symmetrize(matrix)[0, 1] == sum(values)
    assert libgraph.knn(matrix, 1).distances[0] == sum(values)
    assert estimators.NearestNeighbors(1).fit(matrix).kneighbors()[0][0] == sum(values)
    assert (matrix.data.tolist(), matrix.dtype) == (values, dtype)


def test_repeats_in_a_tensor_sum_without_wrapping() -> None:
    torch = pytest.importorskip("torch", reason="needs PyTorch")
    values = torch.tensor([200, 100], dtype=torch.uint8)
    tensor = torch.sparse_coo_tensor([[0, 0], [1, 1]], values, (2, 2), check_invariants=True)
    assert libgraph.symmetrize(tensor).values().tolist() == [300, 300]
