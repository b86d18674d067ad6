"""Members and bridges, against dense arithmetic in NumPy."""

from pathlib import Path
from typing import Any

import numpy as np
import pytest
import scipy.sparse

import libgraph

from .kinds import DATASETS, Kind

SIZE, GROUPS = 150, 9
Problem = tuple[Any, ...]


@pytest.fixture(scope="module")
def problem() -> Problem:
    """Directed, with loops, isolated and unlabelled vertices, and small weights that tie."""
    random = np.random.default_rng(1)
    listed = random.integers(1, 4, (SIZE, SIZE)) * (random.random((SIZE, SIZE)) < 0.03)
    listed[-3:] = listed[:, -3:] = 0
    labels = random.integers(-1, GROUPS, SIZE)
    edges = np.maximum(listed, listed.T).astype(float)
    membership = labels[:, None] == np.arange(GROUPS)
    links = (edges + np.diag(edges.diagonal())) @ membership
    return scipy.sparse.csr_array(listed.astype(np.float32)), labels, edges, membership, links


def test_members_have_their_definitions(problem: Problem, kind: Kind) -> None:
    graph, labels, edges, membership, links = problem
    found = libgraph.members(kind.sparse(graph), kind.dense(labels))
    assert (found.degrees == edges.sum(1) + edges.diagonal()).all()
    assert (found.inside_degrees == (links * membership).sum(1)).all()
    totals = links.sum(1)
    squares = (links**2).sum(1) / np.maximum(totals, 1) ** 2
    assert found.participations == pytest.approx(np.where(totals > 0, 1 - squares, 0), abs=1e-15)
    out = edges.sum(1, keepdims=True)
    steps = np.where(out > 0, edges / np.maximum(out, 1), 1 / SIZE)
    exact = np.linalg.solve(np.eye(SIZE) - 0.85 * steps.T, np.full(SIZE, 0.15 / SIZE))
    assert np.abs(found.pageranks - exact).sum() < 1e-8
    order = np.lexsort((-found.pageranks, -found.inside_degrees))
    for group in range(GROUPS):
        expected = order[labels[order] == group]
        assert found.of(group).tolist() == expected.tolist()
        assert found.ranks[expected].tolist() == list(range(1, len(expected) + 1))
    assert not found.ranks[labels < 0].any()


@pytest.mark.parametrize(("top", "carriers"), [(None, 3), (5, 1), (None, SIZE)])
def test_bridges_have_their_definitions(problem: Problem, top: int | None, carriers: int) -> None:
    graph, labels, _, membership, links = problem
    found = libgraph.bridges(graph, labels, top=top, carriers=carriers)
    between = np.triu(membership.T @ links, 1)
    pairs = sorted(np.argwhere(between).tolist(), key=lambda it: -between[*it])[:top]
    assert found.pairs.tolist() == pairs
    assert found.weights.tolist() == [between[*pair] for pair in pairs]
    expected = []
    for bridge, pair in enumerate(pairs):
        for side in 0, 1:
            shares = links[:, pair[1 - side]] * membership[:, pair[side]] / between[*pair]
            best = np.argsort(-shares, kind="stable")[:carriers]
            expected += [(bridge, side, row, shares[row]) for row in best if shares[row] > 0]
    columns = found.bridges, found.sides, found.carriers, found.shares
    assert list(zip(*columns, strict=True)) == expected


@pytest.mark.parametrize(
    ("labels", "pair"),
    [
        (["red", "red", "blue", None], ["blue", "red"]),
        (["red", "red", "blue", np.nan], ["blue", "red"]),
        (np.array(["red", "red", "blue", ""]), ["blue", "red"]),
        ([10**12, 10**12, 7, -1], [7, 10**12]),
        ([2.0, 2.0, 1.0, np.nan], [1, 2]),
    ],
)
def test_labels_are_any_numbers_or_strings_and_may_be_missing(
    labels: object, pair: list[Any]
) -> None:
    ring = np.roll(np.eye(4), 1, axis=1)
    assert libgraph.members(ring, labels).ranks.tolist() == [1, 2, 1, 0]
    assert libgraph.bridges(ring, labels).pairs.tolist() == [pair]


def test_a_label_of_another_type_is_not_taken_as_missing() -> None:
    with pytest.raises(TypeError, match="give numbers or strings"):
        libgraph.members(np.ones((2, 2)), [None, b"red"])


def test_the_tables_have_the_ids_and_the_labels(tmp_path: Path) -> None:
    ring, labels, path = np.roll(np.eye(4), 1, axis=1), ["x", "x", "y", None], tmp_path / "out.csv"
    libgraph.write_members(path, libgraph.members(ring, labels), rows=[*"abcd"], top=1)
    assert path.read_text().splitlines()[1:] == ["a,x,2,1,0.25,0,1", "c,y,2,0,0.25,0,1"]
    libgraph.write_bridges(path, libgraph.bridges(ring, labels), rows=[*"abcd"])
    assert path.read_text() == "community,other,weight,vertex,share\nx,y,1,b,1\ny,x,1,c,1\n"
    with pytest.raises(ValueError, match="3 rows, and there are 4 vertices"):
        libgraph.write_bridges(path, libgraph.bridges(ring, labels), rows=[*"abc"])


def test_the_tables_of_a_graph_from_a_file_have_its_ids_and_names(tmp_path: Path) -> None:
    graph, path = libgraph.read_graph(DATASETS / "karate.mtx"), tmp_path / "out.csv"
    graph = libgraph.with_attributes(graph, DATASETS / "karate_nodes.csv")
    found = libgraph.members(graph, libgraph.attribute_labels(graph, "club"))
    libgraph.write_members(path, found, top=1)
    first = path.read_text().splitlines()[1].split(",")
    assert first[:3] + first[-1:] == ["1", "Mr. Hi", "16", "Mr. Hi"]
    libgraph.write_bridges(path, libgraph.bridges(graph, libgraph.leiden(graph)))
    assert "Mr. Hi" in path.read_text()


def test_no_labels_or_one_community_make_no_bridges() -> None:
    for labels in [0, 0], [None, None]:
        assert libgraph.bridges(np.ones((2, 2)), labels).pairs.shape == (0, 2)
