"""Frames of edges and of features from pandas, Polars and Arrow."""

import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_array_equal

import libgraph

from .kinds import DATASETS, Array

Framer = Callable[[dict[str, Any]], Array]
CALLS = {"source": [*"bbaca"], "target": [*"aacbd"], "weight": [1.0, 2, 0.5, 4, 1]}


@pytest.fixture(params=[pd.DataFrame, pl.DataFrame, pa.table], ids=["pandas", "polars", "arrow"])
def frame(request: pytest.FixtureRequest) -> Framer:
    return request.param  # type: ignore[no-any-return]


def in_chunks(table: Array) -> Array:
    """Each chunk has a dictionary of its own."""
    parts = [table.slice(0, 2), table.slice(2)]
    return pa.concat_tables(
        it.set_column(0, "source", it["source"].dictionary_encode()) for it in parts
    )


@pytest.mark.parametrize(
    "edges",
    [
        pd.DataFrame(CALLS),
        pd.DataFrame(CALLS).convert_dtypes()[["weight", "target", "source"]],
        pd.DataFrame(CALLS).convert_dtypes(dtype_backend="pyarrow"),
        pd.DataFrame(CALLS | {"source": pd.Categorical(CALLS["source"], [*"zcba"])}),
        pd.DataFrame(CALLS).groupby(["source", "target"]).sum(),
        pd.DataFrame(CALLS).set_index("source"),
        pl.concat([pl.DataFrame(CALLS)[:2], pl.DataFrame(CALLS)[2:]], rechunk=False),
        pl.DataFrame(CALLS).cast({"source": pl.Categorical, "target": pl.Enum([*"zdcba"])}),
        pl.DataFrame(CALLS).cast({"weight": pl.Decimal(5, 1)}),
        pl.DataFrame(CALLS).to_arrow(),
        in_chunks(pa.table(CALLS)),
        pa.record_batch(CALLS),
    ],
)
def test_any_storage_of_the_edges_gives_the_same_graph(edges: Array) -> None:
    graph = nx.MultiDiGraph()
    graph.add_weighted_edges_from(zip(*CALLS.values(), strict=True))
    found = libgraph.pagerank(edges, directed=True).scores
    assert list(found) == [*"abcd"]
    assert dict(found) == pytest.approx(nx.pagerank(graph, tol=1e-12, max_iter=999), abs=1e-7)


@pytest.mark.parametrize(
    ("columns", "choices"),
    [
        ({"from": [10, 9, 100, 9], "to": [9, 100, 10, 3], "calls": [2, 1, 1, 5]}, {}),
        ({"u": ["10", "9", "9"], "v": ["9", "100", "100"], "year": [2001, 2002, 2003]}, {}),
        ({"userId": [1, 1, 2, 3], "movieId": [1, 2, 2, 7], "rating": [5, 3, 4, 1]}, {}),
        ({"user": [*"abcd"], "item": [*"bcda"], "rating": [5, 3, 4, 1]}, {}),
        ({"user": [*"abcd"], "item": [*"axyz"], "rating": [5, 3, 4, 1]}, {}),
        ({"source": [*"abab"], "target": [*"babc"]}, {"weights": "count"}),
        (
            {"n": [-1, 2, 3, 4], "p": [*"abab"], "q": [*"bcdd"]},
            {"ends": ["p", "q"], "weights": "abs"},
        ),
        ({"source": [1, 2, 3], "target": [2, 3, 1], "weight": [1, 2, 3]}, {}),
        ({"u": [1, 2, 3], "v": [2, 3, 4], "weight": [1, 2, 3]}, {}),
        ({"id_1": [1, 2], "id_2": [4, 3]}, {}),
    ],
)
def test_a_frame_is_read_as_its_file_is(
    frame: Framer, columns: dict[str, Any], choices: dict[str, Any], tmp_path: Path
) -> None:
    pd.DataFrame(columns).to_csv(tmp_path / "edges.csv", index=False)
    right = libgraph.read_graph(tmp_path / "edges.csv", **choices)
    found = libgraph.as_graph(frame(columns), **choices)
    assert found.ids == right.ids
    assert_array_equal(found.matrix.toarray(), right.matrix.toarray())
    scores = libgraph.pagerank(found, directed=False).scores
    assert_array_equal(scores.array, libgraph.pagerank(right, directed=False).scores)


@pytest.mark.parametrize(
    ("columns", "words"),
    [
        ({"source": [1, 2], "target": [2, 3]}, "directed=True"),
        (
            {"source": [1, 2], "target": [2, 1], "x": [3, 4]},
            "weights='x' or weights='none', in lib",
        ),
        ({"from": [1, 2], "to": [2, 1], "count": [3, 4], "score": [1, 2]}, "'count' or 'score'"),
        ({"shop_id": [1, 2, 3], "town_id": [2, 1, 1]}, r"triplets=\['shop_id', 'town_id'\]"),
        ({"x": [0.5, 1.5, 2.5], "y": [0.1, 0.2, 0.3]}, r"ends=\[SOURCE, TARGET\]"),
        ({"source": ["a"] * 99 + [None], "target": ["b"] * 100}, "'source' has no value.*row 99"),
        ({"source": [1] * 100, "target": [2] * 99 + [None]}, "'target' has no value.*row 99"),
        ({"from": [1] * 70, "to": [2] * 70, "weight": [1] * 69 + [None]}, "'weight' has no value"),
        ({"source": ["a", None, "c"], "target": [*"bcd"]}, r"graph, row 1 \(from 0\)"),
        ({"source": [1, 2, 3], "target": ["2", "1", "1"]}, "give the ids one type"),
    ],
)
def test_what_a_frame_leaves_open_is_refused(frame: Framer, columns: Array, words: str) -> None:
    with pytest.raises(ValueError, match=words):
        libgraph.pagerank(frame(columns))


def test_lengths_are_for_paths_and_not_for_communities(frame: Framer) -> None:
    ends = {"source": [5, 5, 7, 5], "target": [7, 9, 9, 9]}
    roads = frame(ends | {"distance": [0.1, 3, 0.2, 0.7]})
    for given in (roads, libgraph.as_graph(roads)):
        paths = libgraph.shortest_paths(given, 5, directed=False)
        assert (paths.distances[9], paths.path_to(9)) == (0.1 + 0.2, [5, 7, 9])
        assert libgraph.score(given, {5: 0, 7: 0, 9: 1}).coverage == pytest.approx(1 / 3)
    both = frame(ends | {"weight": [1, 1, 1, 1], "distance": [2, 9, 2, 9]})
    assert libgraph.shortest_paths(both, 5, directed=True).distances[9] == 4
    with pytest.raises(ValueError, match="weights='distance'"):
        libgraph.shortest_paths(libgraph.as_graph(both, directed=True), 5)
    assert libgraph.components(frame(ends | {"x": [1, 2, 3, 4]})).count == 1
    assert libgraph.components(frame(ends | {"weight": [1, 0, 0, 0]})).count == 2


def test_a_number_chooses_the_column_that_has_that_label() -> None:
    edges = pd.DataFrame([[9, 5, 6, 2], [9, 6, 7, 3]])
    listed = libgraph.to_edges(libgraph.as_graph(edges, ends=[1, 2], weights=3))
    assert pd.DataFrame(listed).to_numpy().tolist() == [[5, 6, 2], [6, 7, 3]]


def test_edges_are_described_and_compared_by_name(frame: Framer) -> None:
    about = libgraph.describe(frame(CALLS))
    assert (about.shape, about.duplicates, about.is_symmetric) == ((4, 4), 1, False)
    graph = libgraph.as_graph(frame(CALLS), weights="none")
    shared = libgraph.similarity_pairs(graph, a_rows=["d"], b_rows=["b"], metric="jaccard")
    assert shared.tolist() == [0.5]
    columns = frame(CALLS)["source"], frame(CALLS)["target"]
    network = libgraph.Network.from_edges(*columns, directed=True)
    assert libgraph.breadth_first(network, "c").path_to("d") == [*"cbad"]


def test_a_frame_of_numbers_is_still_an_array(frame: Framer) -> None:
    columns = {"id": [0, 1, 50], "a": [1, 0, 1], "b": [2, 1, 0]}
    values = np.array(list(columns.values())).T
    assert_array_equal(libgraph.knn(frame(columns), 1).distances, libgraph.knn(values, 1).distances)
    assert_array_equal(libgraph.louvain(frame(columns)).labels, libgraph.louvain(values).labels)
    square = frame(dict(zip(["node1", "node2", "node3"], columns.values(), strict=True)))
    assert_array_equal(libgraph.louvain(square).labels, libgraph.louvain(values).labels)
    assert libgraph.as_matrix(frame(columns)).column_ids == ["a", "b"]


@pytest.mark.filterwarnings("ignore:.*taken as the labels")
def test_features_with_ids_and_labels(frame: Framer, tmp_path: Path) -> None:
    iris = pd.read_csv(DATASETS / "iris.csv")
    names = [f"flower {row}" for row in range(150)]
    flowers = frame({"name": names} | iris.to_dict("list"))
    right = libgraph.knn(iris.iloc[:, :4].to_numpy(), 3)
    found = libgraph.knn(flowers, 3).by_name()["flower 70"]
    assert list(found) == [names[row] for row in right.indices[70]]
    assert list(found.values()) == right.distances[70].tolist()
    votes = libgraph.classify(flowers, flowers["species"], 5)
    assert (votes.labels == iris["species"]).sum() == 145
    libgraph.write_matrix(tmp_path / "iris.csv", flowers)
    back = libgraph.read_matrix(tmp_path / "iris.csv")
    assert (back.ids, back.classes) == (names, sorted(set(iris["species"])))


def test_numeric_ratings_are_not_taken_for_features(frame: Framer) -> None:
    ratings = frame({"userId": [2, 2, 1, 1], "movieId": [7, 9, 7, 9], "rating": [3, 4, 4, 3]})
    with pytest.raises(ValueError, match=r"as_matrix\(\) of it"):
        libgraph.similarity_lists(ratings, top=1)
    lists = libgraph.similarity_lists(libgraph.as_matrix(ratings), top=1).by_name()
    assert lists[1] == {2: pytest.approx(0.96)}


def test_ratings_and_embeddings(frame: Framer) -> None:
    ratings = frame({"user": [*"bbaac"], "movie": [*"XYXYZ"], "rating": [3, 4, 4, 3, 1]})
    lists = libgraph.similarity_lists(ratings, top=1).by_name()
    assert lists == {"a": {"b": pytest.approx(0.96)}, "b": {"a": pytest.approx(0.96)}, "c": {}}
    vectors = {"id": [7, 3, 5], "vector": [[0.0, 0], [3.0, 4], [9.0, 9]]}
    assert libgraph.knn(frame(vectors), 1).by_name()[7] == {3: 5}
    with pytest.raises(ValueError, match=r"columns=\['vector'\]"):
        libgraph.knn(frame(vectors | {"pages": [1, 2, 3]}), 1)
    with pytest.raises(ValueError, match="several lengths"):
        libgraph.knn(frame(vectors | {"vector": [[0.0, 1], [4.0], [2.0, 3]]}), 1)


def test_labels_may_be_any_column(frame: Framer, triangles: Array) -> None:
    labels = frame({"team": ["b", "b", "b", "a", "a", None]})["team"]
    assert libgraph.members(triangles, labels).ranks.tolist().count(0) == 1
    with pytest.raises(ValueError, match="no value for row 5"):
        libgraph.score(triangles, labels)


def test_a_table_answers_by_id_once_it_is_converted() -> None:
    novel = libgraph.as_graph(libgraph.read_graph(DATASETS / "lesmis.tsv"), directed=False)
    assert libgraph.top_scores(libgraph.pagerank(novel).scores, 1) == ["Valjean"]


def test_frames_that_are_not_in_memory_say_so() -> None:
    with pytest.raises(TypeError, match="collect"):
        libgraph.leiden(pl.LazyFrame(CALLS))
    with pytest.raises(TypeError, match=r"pyarrow\.table"):
        libgraph.knn(pa.table(CALLS).to_reader(), 1)


def test_pandas_needs_no_pyarrow() -> None:
    code = (
        "import sys; sys.modules['pyarrow'] = None; import pandas, libgraph;"
        f"print(dict(libgraph.cores(pandas.DataFrame({CALLS})).numbers))"
    )
    output = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert output == "{'a': 2, 'b': 2, 'c': 2, 'd': 1}\n"


@pytest.mark.parametrize("name", ["value", "rating", "plays", "clicks", "price"])
def test_numeric_entries_are_never_taken_for_features(frame: Framer, name: str) -> None:
    entries = frame({"user": [1, 1, 2, 3], "item": [7, 8, 7, 8], name: [4, 3, 5, 1]})
    with pytest.raises(ValueError, match="as_matrix"):
        libgraph.knn(entries, 1)
    matrix = libgraph.as_matrix(entries, weights=name).matrix
    assert matrix.toarray().tolist() == [[4, 3], [5, 0], [0, 1]]
    features = frame({"user": [1, 2, 3, 4], "item": [7, 8, 7, 8], "height": [1, 2, 8, 9]})
    assert libgraph.knn(features, 1).indices.ravel().tolist() == [1, 0, 3, 2]


def test_lengths_stay_lengths(frame: Framer, tmp_path: Path) -> None:
    roads = frame({"source": [*"ab"], "target": [*"bc"], "km": [0.0, 4.0]})
    table = libgraph.as_graph(roads, directed=False)
    assert libgraph.to_edges(table)["distance"].tolist() == [0, 4]
    libgraph.write_graph(tmp_path / "roads.mtx", table)
    for graph in roads, table, libgraph.read_graph(tmp_path / "roads.mtx"):
        assert libgraph.components(graph).count == 1
        assert libgraph.components(graph, strong=True, directed=False).count == 1


def test_a_path_in_place_of_a_table_names_the_readers() -> None:
    with pytest.raises(TypeError, match="graph is a path; read the file with read_graph"):
        libgraph.pagerank(DATASETS / "karate.mtx")
    with pytest.raises(TypeError, match="read_matrix"):
        libgraph.knn("iris.csv", 1)


def test_gephis_column_type_gives_the_direction() -> None:
    ring = pd.DataFrame({"Source": [0, 1, 2, 2], "Target": [1, 2, 0, 1], "Type": "Undirected"})
    assert list(libgraph.pagerank(ring).scores.values()) == pytest.approx([1 / 3] * 3)
    chain = pd.DataFrame({"Source": [0, 1], "Target": [1, 2], "Type": "Directed"})
    assert libgraph.breadth_first(chain, 1).reached == 2


def test_labels_that_name_the_rows_of_a_frame_of_numbers_are_matched_by_name() -> None:
    rows = pd.DataFrame({"x": [0.0, 1, 10, 11]}, [*"abcd"])
    labels = pd.Series(["low", "high", "low", "high"], [*"acbd"])
    expected = ["low", "low", "high", "high"]
    assert libgraph.classify(rows, labels, 1).labels.tolist() == expected
    assert libgraph.Index(rows).classify(labels, 1).labels.tolist() == expected
