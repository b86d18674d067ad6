"""Wherever two inputs meet, columns that have names are matched by them."""

import pickle
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pytest
import sklearn.decomposition
import sklearn.neighbors
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist

import libgraph
from libgraph import estimators

from .kinds import Array, Host

pytestmark = pytest.mark.filterwarnings("error")

NAMES = [*"abcdefg"]
Framer = Callable[[Host, str], Array]


@pytest.fixture(params=["pandas.DataFrame", "polars.DataFrame", "pyarrow.table"])
def frame(request: pytest.FixtureRequest) -> Framer:
    """Makes a data frame of the columns that are listed, in that order."""
    module, maker = request.param.split(".")
    make = getattr(pytest.importorskip(module, reason=f"needs {module}"), maker)
    return lambda values, order: make({name: values[:, NAMES.index(name)] for name in order})


def test_queries_and_second_matrices_follow_the_names(frame: Framer, points: Host) -> None:
    rows, queries = frame(points[:90], "abcdefg"), frame(points[90:], "gcbafed")
    distances = cdist(points[90:], points[:90])
    nearest = np.argsort(distances)[:, :3]
    assert_array_equal(libgraph.knn(rows, 3, queries).indices, nearest)
    assert_array_equal(
        libgraph.neighbor_graph(rows, 1, queries, kind="distance").indices, nearest[:, 0]
    )
    index = pickle.loads(pickle.dumps(libgraph.Index(rows)))
    assert_array_equal(index.search(3, queries).indices, nearest)
    labels = libgraph.classify(rows, np.arange(90) % 3, 3, queries).labels
    assert_array_equal(labels, np.arange(90, 120) % 3)
    assert_allclose(libgraph.similarity(rows, queries, metric="euclidean"), distances.T, rtol=1e-5)
    best = libgraph.similarity_lists(queries, rows, top=1, metric="euclidean")
    assert_array_equal(best.indices, nearest[:, 0])
    expected = (points[90:] - points[:90].mean(0)) / points[:90].std(0, ddof=1)
    assert_allclose(libgraph.prepare(queries, "standardize", corpus=rows), expected, atol=1e-4)


def test_a_missing_column_is_named_and_an_extra_one_left_out(frame: Framer, points: Host) -> None:
    rows = frame(points, "abc")
    with pytest.raises(ValueError, match="queries: lacks the feature 'b' of rows"):
        libgraph.knn(rows, 1, frame(points, "cad"))
    with pytest.warns(UserWarning, match="'e'") as caught:
        found = libgraph.knn(rows, 1, frame(points, "cebad"))
    assert caught[0].filename == __file__
    assert_array_equal(found.indices.ravel(), np.arange(120))


def test_a_column_of_text_names_the_rows() -> None:
    rows = pd.DataFrame({"x": [3, 0], "y": [0.0, 12.0], "on": [True, False]})
    queries = pd.DataFrame({"note": ["new"], "on": [True], "y": [1], "x": [4]})
    assert libgraph.knn(rows, 2, queries, p=1).by_name() == {"new": {0: 2, 1: 16}}


def test_without_names_on_either_side_positions_decide(points: Host) -> None:
    named, counted = pd.DataFrame(points, columns=NAMES), pd.DataFrame(points)
    for rows, queries in [
        (named, points),
        (points, named),
        (named, counted),
        (counted, counted.iloc[:, ::-1]),
    ]:
        assert_array_equal(libgraph.knn(rows, 1, queries).indices.ravel(), np.arange(120))


def test_repeated_names_must_be_in_one_order(points: Host) -> None:
    rows = pd.DataFrame(points[:, :3], columns=["x", "x", "y"])
    assert_array_equal(libgraph.knn(rows, 1, rows).indices.ravel(), np.arange(120))
    with pytest.raises(ValueError, match="two features called 'x'"):
        libgraph.knn(rows, 1, rows.iloc[:, ::-1])


@pytest.mark.parametrize("make", [dict, pd.Series])
def test_feature_weights_follow_the_names(make: Callable[[Any], Any]) -> None:
    rows, weights = pd.DataFrame({"x": [0, 1], "y": [0, 10]}), make({"y": 2, "z": 9, "x": 7})
    assert libgraph.knn(rows, 1, p=1, feature_weights=weights).distances[0] == 27
    assert libgraph.Index(rows, p=1, feature_weights=weights).search(1).distances[0] == 27
    search = estimators.NearestNeighbors(1, p=1, feature_weights=weights).fit(rows)
    assert search.kneighbors()[0][0] == 27
    with pytest.raises(ValueError, match="lacks the feature 'x'"):
        libgraph.knn(rows, 1, feature_weights=make({"y": 2, "z": 7}))


def test_weights_by_name_need_named_columns() -> None:
    with pytest.raises(ValueError, match="the columns have none"):
        libgraph.knn(np.eye(2), 1, feature_weights={"y": 2, "x": 7})


def test_a_model_keeps_its_names(frame: Framer, points: Host, tmp_path: Path) -> None:
    expected = sklearn.decomposition.PCA(2).fit_transform(points.astype(float))
    model = libgraph.pca(frame(points, "abcdefg"), 2)
    pickle.loads(pickle.dumps(model)).write(tmp_path / "model.npz")
    for fitted in (model, libgraph.read_pca(tmp_path / "model.npz")):
        assert fitted.column_names == NAMES
        assert_allclose(fitted.transform(frame(points, "gfedcba")), expected, atol=1e-3)
        with pytest.raises(ValueError, match="lacks the feature 'a' of the model"):
            fitted.transform(frame(points, "gfedcb"))


def test_estimators_follow_the_names(frame: Framer, points: Host) -> None:
    rows, queries = frame(points[:90], "abcdefg"), frame(points[90:], "gcbafed")
    labels = np.random.default_rng(0).integers(0, 3, 90)
    peer = sklearn.neighbors.KNeighborsClassifier(1).fit(points[:90], labels)
    ours = estimators.KNeighborsClassifier(1).fit(rows, labels)
    assert_array_equal(ours.predict(queries), peer.predict(points[90:]))
    expected = sklearn.decomposition.PCA(2).fit(points[:90]).transform(points[90:])
    reduction = estimators.PCA(2).fit(rows)
    assert_allclose(reduction.transform(queries), expected, atol=1e-3)
    with pytest.raises(ValueError, match="lacks the feature 'g'"):
        reduction.transform(frame(points, "abcdef"))


def test_an_adjacency_frame_pairs_rows_and_columns_by_name() -> None:
    pairs = pd.DataFrame([[1, 0, 0], [0, 0, 1], [0, 0, 0]], index=[*"abc"], columns=[*"bca"])
    assert libgraph.components(pairs).labels.tolist() == [0, 0, 1]


def table_of(path: Path, text: str) -> libgraph.Table:
    path.write_text(text)
    return libgraph.read_matrix(path)


def test_tables_meet_by_name_and_so_does_a_frame(tmp_path: Path) -> None:
    rows = table_of(tmp_path / "rows.csv", "id,x,y\nnear,3.0,0.0\nfar,0.0,12.0\n")
    queries = table_of(tmp_path / "queries.csv", "id,y,x\nq,1.0,4.0\n")
    for given in (queries, pd.DataFrame({"y": [1], "x": [4]})):
        assert libgraph.knn(rows, 2, given, p=1).distances.tolist() == [[2, 15]]


def test_a_movie_that_one_file_lacks_is_an_empty_column(tmp_path: Path) -> None:
    header = "userId,movieId,rating\n"
    old = table_of(tmp_path / "old.csv", header + "ann,10,4\nann,20,2\nbob,30,5\nbob,10,1\n")
    new = table_of(tmp_path / "new.csv", header + "cy,20,1\ncy,5,3\n")
    assert libgraph.knn(old, 2, new, p=1).distances.tolist() == [[4 + 1 + 3, 5 + 1 + 1 + 3]]
    weights = {30: 1, 5: 2, 10: 1, 20: 10}
    found = libgraph.knn(old, 2, new, p=1, feature_weights=weights)
    assert found.distances.tolist() == [[4 + 10 + 6, 5 + 1 + 10 + 6]]
    peer = sklearn.decomposition.PCA(1).fit([[4, 2, 0], [1, 0, 5]])
    with pytest.warns(UserWarning, match="'5'"):
        scores = libgraph.pca(old, 1).transform(new)
    assert_allclose(scores, peer.transform([[0, 1, 0]]), rtol=1e-5)
    with pytest.raises(ValueError, match="the index lacks"):
        libgraph.Index(old).search(1, new)
