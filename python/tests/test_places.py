"""Haversine, and all neighbours within a radius."""

import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import sklearn.neighbors
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from sklearn.metrics.pairwise import haversine_distances

import libgraph
from libgraph import estimators

from .kinds import Host, Kind

EARTH_METRES = 6_371_008.8
PLACES = np.random.default_rng(4).uniform((-90, -180), (90, 180), (80, 2))


def test_haversine_takes_degrees_and_gives_metres(kind: Kind) -> None:
    found = libgraph.similarity(kind.dense(PLACES), metric="haversine")
    expected = EARTH_METRES * haversine_distances(np.radians(PLACES))
    assert_allclose(kind.host(found), expected, rtol=2e-7)


def test_named_columns_are_found_in_any_order(tmp_path: Path) -> None:
    frame = pd.DataFrame({"name": [f"p{row}" for row in range(80)], "lng": PLACES[:, 1]})
    frame["height"], frame["Lat"] = 7, PLACES[:, 0]
    frame.to_csv(tmp_path / "places.csv", index=False)
    queries = pd.DataFrame(PLACES[:5], columns=["latitude", "longitude"])
    expected = libgraph.knn(PLACES, 3, PLACES[:5], metric="haversine").distances
    for rows in (frame, libgraph.read_matrix(tmp_path / "places.csv")):
        assert_array_equal(libgraph.knn(rows, 3, queries, metric="haversine").distances, expected)
        index = libgraph.Index(rows, metric="haversine")
        assert_array_equal(index.search(3, queries).distances, expected)
    with pytest.raises(ValueError, match="no column is named like a latitude"):
        libgraph.knn(pd.DataFrame(PLACES, columns=["x", "y"]), 3, metric="haversine")
    with pytest.raises(ValueError, match="latitude beyond 90"):
        libgraph.knn(PLACES[:, ::-1], 3, metric="haversine")


def test_a_radius_lists_what_the_distances_show(kind: Kind, points: Host) -> None:
    rows, queries = points[:100], points[100:]
    distances = cdist(queries, rows)
    index = pickle.loads(pickle.dumps(libgraph.Index(kind.dense(rows))))
    for found in (
        libgraph.radius_neighbors(kind.dense(rows), 2, kind.dense(queries)),
        index.radius_neighbors(2, kind.dense(queries)),
    ):
        assert_allclose(kind.host_csr(found.to_csr()).toarray(), distances * (distances <= 2), 1e-6)
        assert libgraph.validate.radius_neighbors(found, rows, 2, queries).mismatches == 0
        assert libgraph.validate.radius_neighbors(found, rows, 3, queries).mismatches > 0
    nearest = libgraph.radius_neighbors(rows, 2, queries, k=2)
    assert_array_equal(np.diff(nearest.offsets), np.minimum(2, (distances <= 2).sum(axis=1)))


def test_a_radius_makes_a_graph(points: Host) -> None:
    expected = (cdist(points, points) <= 2) & ~np.eye(len(points), dtype=bool)
    assert_array_equal(libgraph.neighbor_graph(points, radius=2, kind="mutual").toarray(), expected)
    assert_array_equal(libgraph.Index(points).graph(radius=2, kind="mutual").toarray(), expected)
    with pytest.raises(TypeError, match="or a radius"):
        libgraph.neighbor_graph(points)


@pytest.mark.parametrize("has_queries", [False, True])
def test_radius_neighbours_are_those_of_scikit_learn(kind: Kind, has_queries: bool) -> None:
    rows = np.radians(PLACES)
    queries = rows[:9] if has_queries else None
    peer = sklearn.neighbors.NearestNeighbors(radius=0.3, metric="haversine").fit(rows)
    ours = estimators.NearestNeighbors(radius=0.3, metric="haversine").fit(kind.dense(rows))
    given = None if queries is None else kind.dense(queries)
    expected = peer.radius_neighbors(queries, sort_results=True)
    for found, wanted in zip(ours.radius_neighbors(given), expected, strict=True):
        assert (found.dtype, found.shape) == (wanted.dtype, wanted.shape)
        for one, other in zip(found, wanted, strict=True):
            assert_allclose(kind.host(one), other, rtol=1e-6)
    for mode in ("connectivity", "distance"):
        graph = kind.host_csr(ours.radius_neighbors_graph(given, 0.5, mode))
        wanted = peer.radius_neighbors_graph(queries, 0.5, mode)
        assert graph.nnz == wanted.nnz
        assert_allclose(graph.toarray(), wanted.toarray(), rtol=1e-6)
    assert ours.effective_metric_ == "haversine"


def test_estimators_refuse_degrees_and_the_longitude_first() -> None:
    with pytest.raises(ValueError, match="radians"):
        estimators.NearestNeighbors(metric="haversine").fit(PLACES)
    with pytest.raises(ValueError, match="latitude first"):
        estimators.Leiden(metric="haversine").fit(
            pd.DataFrame(PLACES / 180, columns=["lon", "lat"])
        )
