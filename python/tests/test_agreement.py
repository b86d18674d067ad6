"""The analytics against igraph, SciPy and NetworkX: on random graphs, and on real ones.

GRAPH_CORPUS names a folder of graphs. Its expected.tsv has the columns `file` and `weighted`, and
its inputs.tsv has `file` and `reader`, which is "mtx", "metis" or "edges". The peers get the edges
from the small parsers here. `pytest -s` prints the errors of the scores.
"""

import csv
import gzip
import io
import os
import tarfile
from pathlib import Path
from random import Random

import numpy as np
import pytest
import scipy.io
import scipy.sparse

import libgraph

pytest.importorskip("igraph", reason="needs igraph")

from .peers import Edges, assert_analytics_agree

CORPUS = Path(os.environ.get("GRAPH_CORPUS", ""))

# The other graphs are undirected, by the accounts of the people who collected them.
DIRECTED = {
    "CollegeMsg.txt.gz",
    "Ragusa16.mtx",
    "email-Eu-core.txt",
    "foodweb-baydry.konect",
    "p2p-Gnutella04.txt.gz",
    "soc-sign-bitcoinotc.csv.gz",
    "twitter-256497288.edges",
    "wiki-Vote.txt.gz",
}


@pytest.mark.parametrize("directed", [True, False])
@pytest.mark.parametrize("weighted", [True, False])
@pytest.mark.parametrize("count", [250, 2000])
def test_a_random_graph_agrees_as_a_matrix_and_as_a_file(
    count: int, weighted: bool, directed: bool, tmp_path: Path
) -> None:
    """It has hubs, self-loops, repeats, isolated vertices and weights of 0."""
    random = np.random.default_rng(count)
    sources, targets = (200 * random.random((2, count)) ** 2).astype(np.int32)
    weights = random.integers(0, 12, count) / 10 if weighted else None
    edges = Edges(200, sources, targets, weights, directed)
    if weighted:
        matrix = scipy.sparse.coo_array((weights, (sources, targets)), shape=(200, 200))
        assert_analytics_agree(matrix, edges, directed=directed)
    ids, ends = np.unique([sources, targets], return_inverse=True)
    columns = [sources, targets] if weights is None else [sources, targets, weights]
    np.savetxt(tmp_path / "edges.txt", np.column_stack(columns), "%.17g")
    table = libgraph.read_graph(tmp_path / "edges.txt")
    listed = Edges(len(ids), ends[0], ends[1], weights, directed)
    assert_analytics_agree(table, listed, directed=directed)


@pytest.mark.parametrize("directed", [True, False])
@pytest.mark.parametrize("normalized", [True, False])
def test_sampled_betweenness_is_scaled_as_in_networkx(directed: bool, normalized: bool) -> None:
    class FirstVertices(Random):
        def sample(self, population: list[int], k: int) -> list[int]:  # type: ignore[override]
            return population[:k]

    networkx = pytest.importorskip("networkx", "3.5", reason="needs NetworkX 3.5")
    graph = networkx.gnm_random_graph(60, 200, seed=1, directed=directed)
    theirs = networkx.betweenness_centrality(graph, 9, normalized, seed=FirstVertices())
    matrix = networkx.to_scipy_sparse_array(graph)
    ours = libgraph.betweenness(matrix, sources=range(9), normalized=normalized)
    assert ours.scores == pytest.approx([theirs[vertex] for vertex in graph], rel=1e-9)


def sheet(name: str) -> dict[str, dict[str, str]]:
    if "GRAPH_CORPUS" not in os.environ:
        return {}
    with (CORPUS / name).open() as file:
        return {
            it["file"]: it for it in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        }


def contents_of(path: Path) -> str:
    if path.name.endswith(".tar.gz"):
        name = path.name.removesuffix(".tar.gz")
        with tarfile.open(path) as archive:
            member = archive.extractfile(f"{name}/{name}.mtx")
            assert member
            return member.read().decode("latin-1")
    stored = path.read_bytes()
    return (gzip.decompress(stored) if path.suffix == ".gz" else stored).decode("latin-1")


def parse_matrix_market(text: str, weighted: bool, directed: bool) -> tuple[Edges, list[int]]:
    coo = scipy.io.mmread(io.BytesIO(b"%%" + text.lstrip("%").encode()), spmatrix=False)
    edges = Edges(coo.shape[0], coo.row, coo.col, coo.data if weighted else None, directed)
    return edges, [*range(1, edges.vertices + 1)]


def parse_metis(text: str, weighted: bool, directed: bool) -> tuple[Edges, list[int]]:
    header, *lines = (line for line in text.split("\n") if not line.startswith("%"))
    count = int(header.split()[0])
    rows = [np.array(line.split(), float).reshape(-1, 1 + weighted) for line in lines[:count]]
    sources, entries = np.repeat(range(count), [len(row) for row in rows]), np.vstack(rows)
    weights = entries[:, 1] if weighted else None
    edges = Edges(count, sources, entries[:, 0].astype(int) - 1, weights, directed)
    return edges, [*range(1, count + 1)]


def parse_edges(text: str, weighted: bool, directed: bool) -> tuple[Edges, list[int]]:
    lines = [line.replace(",", " ") for line in text.splitlines() if line[:1].isdigit()]
    fields = np.loadtxt(lines, usecols=range(2 + weighted))
    ids, ends = np.unique(fields[:, :2].T.astype(np.int64), return_inverse=True)
    weights = fields[:, 2] if weighted else None
    return Edges(len(ids), ends[0], ends[1], weights, directed), ids.tolist()


PARSERS = {"mtx": parse_matrix_market, "metis": parse_metis, "edges": parse_edges}


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("name", sheet("expected.tsv"))
def test_a_real_graph_agrees(name: str) -> None:
    """As a user would, it gives `weights` or `directed` only where the library asks for them."""
    path, weighted = CORPUS / name, sheet("expected.tsv")[name]["weighted"] == "yes"
    parse = PARSERS[sheet("inputs.tsv")[name]["reader"]]
    edges, ids = parse(contents_of(path), weighted, name in DIRECTED)
    asked, options = [], {}
    try:
        table = libgraph.read_graph(path)
    except ValueError as error:
        assert "--weights" in str(error)
        table, asked = libgraph.read_graph(path, weights="none"), ["weights"]
    assert [int(it) for it in table.ids] == ids
    try:
        assert libgraph.Network(table).directed == edges.directed
    except ValueError as error:
        assert "directed=" in str(error)
        options = {"directed": edges.directed}
    errors = assert_analytics_agree(table, edges, **options)
    print(
        f"\n{name}: asked for {[*asked, *options]};", *(f"{k} {v:.1e}" for k, v in errors.items())
    )
