"""How matrices, edge lists and files become networks, with their direction and exact weights."""

import gc
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import scipy.sparse

import libgraph
from libgraph import Network, validate

from .kinds import DATASETS, Array, Kind, need_gpu

# A path 0, 1, 2, 3 with a repeated edge. Float32 holds neither the first length nor the second.
SOURCES, TARGETS, LENGTHS = [0, 1, 1, 2], [1, 2, 2, 3], [0.1, 16_777_219.0, 16_777_217.0, 0.0]
DISTANCES = [0, 0.1, 0.1 + 16_777_217, 0.1 + 16_777_217]
REPEATING = scipy.sparse.csr_array((LENGTHS, TARGETS, [0, 1, 3, 4, 4]), shape=(4, 4))
CANONICAL = scipy.sparse.csr_array(([0.1, 16_777_217, 0], [1, 2, 3], [0, 1, 2, 3, 3]), shape=(4, 4))

# A cycle a, b, c with one edge both ways, which leads on to d.
CITATIONS = "a b\nb a\nb c\nc a\nc d\n"
ROADS = "from,to,length\na,b,0.1\nb,c,16777219\nb,c,16777217\nc,d,0\nd,c,0\n"


def written(folder: Path, text: str, name: str = "edges.txt") -> Path:
    (folder / name).write_text(text)
    return folder / name


def test_lengths_are_not_rounded_or_summed_and_zero_is_an_edge(kind: Kind) -> None:
    edges = (kind.dense(np.array(it)) for it in (SOURCES, TARGETS, LENGTHS))
    network = Network.from_edges(*edges, directed=True, weighting="lengths")
    for graph in network, kind.sparse(CANONICAL), kind.sparse(REPEATING):
        assert kind.host(libgraph.shortest_paths(graph, 0).distances).tolist() == DISTANCES
    dense = libgraph.shortest_paths(kind.dense(CANONICAL.toarray()), 0)
    assert kind.host(dense.distances).tolist() == [*DISTANCES[:3], np.inf]


@pytest.mark.parametrize("layout", ["coo", "csc"])
def test_other_layouts_keep_their_repeats_and_zeros(layout: str) -> None:
    found = libgraph.shortest_paths(REPEATING.asformat(layout), 0, device="cpu")
    assert found.distances.tolist() == DISTANCES


def test_the_layouts_of_pytorch_keep_them_too() -> None:
    torch = pytest.importorskip("torch", reason="needs PyTorch")
    coo = torch.sparse_coo_tensor([SOURCES, TARGETS], LENGTHS, (4, 4), dtype=torch.float64)
    csc = CANONICAL.tocsc()
    for graph in coo, torch.sparse_csc_tensor(csc.indptr, csc.indices, csc.data, (4, 4)):
        assert libgraph.shortest_paths(graph, 0, device="cpu").distances.tolist() == DISTANCES


def test_the_layouts_of_cupy_keep_them_too() -> None:
    need_gpu("cupy")
    import cupy
    import cupyx.scipy.sparse

    rows, cols, values = map(cupy.array, (SOURCES, TARGETS, LENGTHS))
    coo = cupyx.scipy.sparse.coo_matrix((values, (rows, cols)), shape=(4, 4))
    for graph in coo, cupyx.scipy.sparse.csc_matrix(CANONICAL.tocsc()):
        assert libgraph.shortest_paths(graph, 0).distances.tolist() == DISTANCES


def test_a_csc_of_float16_is_taken() -> None:
    graph = scipy.sparse.csc_array(np.eye(3, k=1) / 2)
    graph.data = graph.data.astype(np.float16)
    assert libgraph.shortest_paths(graph, 0).distances.tolist() == [0, 0.5, 1]


def test_the_zeros_that_fill_a_block_are_not_edges() -> None:
    blocks = scipy.sparse.bsr_array(np.array([[0, 0], [1.0, 0]]), blocksize=(2, 2))
    assert libgraph.breadth_first(blocks, 0).reached == 1


def test_a_stored_zero_joins_neither_weak_nor_strong_components(kind: Kind, tmp_path: Path) -> None:
    text = "source,target,weight\n0,1,0\n1,0,0\n2,3,1\n3,2,5\n"
    matrix = scipy.sparse.csr_array(([0.0, 0, -1, 5], [1, 0, 3, 2], [0, 1, 2, 3, 4]))
    for graph in kind.sparse(matrix), libgraph.read_graph(written(tmp_path, text)):
        for strong in False, True:
            found = libgraph.components(graph, strong=strong)
            assert found.labels.tolist() == [1, 2, 0, 0]
            assert libgraph.validate.components(found, graph, strong=strong)


def test_repeated_strengths_add_up() -> None:
    repeated = scipy.sparse.coo_array(
        (np.array([200, 100, 150], "u1"), ([0, 0, 0], [1, 1, 2])), (3, 3)
    )
    scores = libgraph.pagerank(repeated).scores
    assert (scores[1] - scores[0]) / (scores[2] - scores[0]) == pytest.approx(2)


def test_a_list_of_edges_must_show_its_direction() -> None:
    with pytest.raises(ValueError, match=r"directed=True.*directed=False"):
        Network.from_edges([0, 1], [1, 2])
    assert Network.from_edges([0, 1, 1], [1, 0, 2]).directed
    assert not Network.from_edges([0, 1], [1, 0]).directed
    network = Network.from_edges([0, 1, 2], [1, 2, 2], vertices=5, directed=False, device="cpu")
    assert (network.vertices, network.edges, network.self_loops) == (5, 3, 1)
    assert (network.directed, network.weighting, network.ids) == (False, "none", None)
    assert network.device == "cpu"


def test_a_network_owns_its_edges_and_refuses_another_reading() -> None:
    graph = CANONICAL.copy()
    network = Network(graph, weighting="lengths")
    graph.data[:], graph.indices[:] = 5, 0
    del graph
    gc.collect()
    assert libgraph.shortest_paths(network, 0).distances.tolist() == DISTANCES
    with pytest.raises(ValueError, match="weighting='strengths'"):
        libgraph.pagerank(network)
    with pytest.raises(ValueError, match="weighting='none'"):
        libgraph.shortest_paths(network, 0, weighted=False)
    with pytest.raises(ValueError, match="directed is False"):
        libgraph.breadth_first(network, 0, directed=False)


def test_distances_are_lengths_and_not_strengths() -> None:
    graph = libgraph.neighbor_graph([[0.0], [1], [3]], 1, kind="distance")
    assert libgraph.shortest_paths(graph, 2).distances.tolist() == [3, 2, 0]
    with pytest.raises(ValueError, match="weighted=False"):
        libgraph.pagerank(graph)


def test_a_directed_file_keeps_its_direction_however_it_is_read(tmp_path: Path) -> None:
    path = written(tmp_path, CITATIONS + "x y\n")
    table = libgraph.read_graph(path)
    for graph in (
        table,
        Network(table),
        libgraph.read_network(path),
        libgraph.read_matrix(path, ends=[1, 2]),
        libgraph.clean(table, largest_component=True),
    ):
        assert libgraph.breadth_first(graph, "c").hops[:4].tolist() == [1, 2, 0, 1]
    assert libgraph.breadth_first(table, "c", directed=False).hops[:4].tolist() == [1, 1, 0, 1]
    assert libgraph.breadth_first(libgraph.clean(table, transpose=True), "d").reached == 4
    assert libgraph.breadth_first(libgraph.read_graph(path, merge="mutual"), "a").reached == 2


def test_a_matrix_that_lost_its_direction_is_refused(tmp_path: Path) -> None:
    table = libgraph.read_graph(written(tmp_path, CITATIONS))
    for graph in (
        table.matrix,
        pickle.loads(pickle.dumps(table.matrix)),
        libgraph.subgraph(table.matrix, [0, 1, 2]).graph,
        libgraph.clean(table.matrix, drop_loops=True),
    ):
        with pytest.raises(ValueError, match="pass the table itself, or give directed=False"):
            libgraph.pagerank(graph)
    assert libgraph.breadth_first(table.matrix, 3, directed=False).reached == 4
    assert libgraph.triangles(table.matrix).total == 1
    assert libgraph.pagerank(libgraph.read_graph(DATASETS / "karate.mtx").matrix).iterations > 1


def test_a_table_whose_matrix_was_changed_is_refused(tmp_path: Path) -> None:
    table = libgraph.read_graph(written(tmp_path, CITATIONS))
    table.matrix.data[0] = 7
    with pytest.raises(ValueError, match="changed"):
        libgraph.pagerank(table)
    assert libgraph.breadth_first(table.matrix, 3).reached == 4


def test_a_file_that_shows_no_direction_asks_for_the_keyword(tmp_path: Path) -> None:
    path = written(tmp_path, "a b\nb c\nc a\n")
    table = libgraph.read_graph(path)
    for call in lambda: libgraph.pagerank(table), lambda: libgraph.read_network(path):
        with pytest.raises(ValueError, match=r"edges.txt.*directed=True.*directed=False"):
            call()
    assert libgraph.breadth_first(table, "a", directed=True).hops.tolist() == [0, 1, 2]
    assert (libgraph.triangles(table).total, libgraph.cores(table).max_core) == (1, 2)


def test_a_file_of_lengths_gives_exact_distances_or_a_refusal(tmp_path: Path) -> None:
    path = written(tmp_path, ROADS, "roads.csv")
    table = libgraph.read_graph(path, weights="length")
    unnamed = libgraph.read_graph(written(tmp_path, ROADS.partition("\n")[2]))
    for graph in libgraph.read_network(path, weighting="lengths"), table, unnamed:
        assert libgraph.shortest_paths(graph, "a").distances.tolist() == DISTANCES
    unread = libgraph.read_graph(path)
    for graph in unread, libgraph.subgraph(unread, ["a", "b"]).graph, libgraph.clean(unread):
        with pytest.raises(ValueError, match="may hold the lengths; choose with weights="):
            libgraph.shortest_paths(graph, "a")
    np.save(tmp_path / "dense.npy", CANONICAL.toarray())
    dense = libgraph.clean(libgraph.read_matrix(tmp_path / "dense.npy"))
    for graph in table.matrix, libgraph.symmetrize(table), dense:
        with pytest.raises(ValueError, match="lengths were rounded"):
            libgraph.shortest_paths(graph, 0, directed=False)
    cleaned = libgraph.clean(table, largest_component=True)
    for graph in cleaned, libgraph.subgraph(cleaned, ["a", "b", "c"]).graph:
        with pytest.raises(ValueError, match="repeated edges"):
            libgraph.shortest_paths(graph, "a")


def test_a_number_is_refused_where_it_could_be_an_id(tmp_path: Path) -> None:
    from_one = libgraph.read_graph(DATASETS / "karate.mtx")
    assert libgraph.breadth_first(from_one, "17").path_to("1").tolist() == [16, 5, 0]
    with pytest.raises(TypeError, match="a row or one of the graph's ids"):
        libgraph.breadth_first(from_one, 17)
    with pytest.raises(TypeError, match="a row or one of the graph's ids"):
        libgraph.pagerank(from_one, sources=np.array([17]))
    with pytest.raises(ValueError, match="no vertex '35'"):
        libgraph.pagerank(from_one, sources=["1", "35"])
    from_zero = libgraph.read_graph(written(tmp_path, "0 1\n1 0\n1 2\n"))
    assert libgraph.breadth_first(from_zero, 1).hops.tolist() == [1, 0, 1]


def test_the_index_of_a_data_frame_gives_ids() -> None:
    frame = pd.DataFrame({"b": [0.1, 0], "a": [0, 0]}, index=["a", "b"])
    assert libgraph.shortest_paths(frame, "a").distances.tolist() == [0, 0.1]
    with pytest.raises(TypeError, match="vertices or their weights"):
        libgraph.pagerank(frame.to_numpy(), sources=pd.Series([1, 1]))


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_a_subgraph_is_the_slice_of_its_matrix(kind: Kind, dtype: Array) -> None:
    graph = scipy.sparse.random_array((30, 30), density=0.3, format="csr", dtype=dtype, rng=2)
    expected = graph[[2, 3, 11, 29]][:, [2, 3, 11, 29]].toarray()
    for given in kind.sparse(graph), kind.dense(graph.toarray()):
        part = libgraph.subgraph(given, kind.dense(np.array([29, 3, 2, 11, 3])))
        assert kind.host(part.vertices).tolist() == [2, 3, 11, 29]
        values = kind.host_csr(part.graph).toarray()
        assert (values.dtype, values.tolist()) == (dtype, expected.tolist())
        assert validate.subgraph(part, given)
    assert not validate.subgraph(part, kind.sparse(2 * graph))
    assert tuple(libgraph.subgraph(kind.sparse(graph), []).graph.shape) == (0, 0)


def test_a_subgraph_keeps_lengths(kind: Kind) -> None:
    graph = kind.sparse(CANONICAL)
    for given in graph, Network(graph, weighting="lengths"):
        assert kind.host(libgraph.subgraph(given, around=1, hops=1).vertices).tolist() == [0, 1, 2]
        part = libgraph.subgraph(given, around=1, hops=2, directed=True)
        assert kind.host(part.vertices).tolist() == [1, 2, 3]
        distances = kind.host(libgraph.shortest_paths(part.graph, 0).distances)
        assert distances.tolist() == [0, 16_777_217, 16_777_217]
    with pytest.raises(ValueError, match="repeats an entry"):
        libgraph.subgraph(REPEATING, [1, 2])
    with pytest.raises(TypeError, match="either vertices, or around"):
        libgraph.subgraph(graph, [1], hops=2)


def test_the_subgraph_of_a_file_keeps_its_ids_direction_and_lengths(tmp_path: Path) -> None:
    table = libgraph.read_graph(written(tmp_path, ROADS, "roads.csv"), weights="length")
    part = libgraph.subgraph(table, ["c", "b"]).graph
    with pytest.warns(UserWarning, match="'length' is written as weights"):
        libgraph.write_graph(tmp_path / "part.csv", part)
    again = libgraph.read_network(tmp_path / "part.csv", weighting="lengths")
    of_network = libgraph.subgraph(Network(table, weighting="lengths"), ["c", "b"]).graph
    for graph in part, again, of_network:
        assert graph.ids == ["b", "c"]
        assert libgraph.shortest_paths(graph, "b").distances.tolist() == [0, 16_777_217]
        assert libgraph.breadth_first(graph, "c").reached == 1


def test_vertices_are_read_and_results_are_written_by_id(tmp_path: Path) -> None:
    network = libgraph.read_network(written(tmp_path, CITATIONS))
    seeds = libgraph.read_vertices(written(tmp_path, "id,weight\nd,1\nb,3\n", "seeds.csv"), network)
    found = libgraph.pagerank(network, damping=0, sources=seeds.ids, source_weights=seeds.weights)
    assert found.scores.tolist() == [0, 0.75, 0, 0.25]
    paths = libgraph.shortest_paths(network, "b")
    libgraph.write_results(
        tmp_path / "path.tsv",
        {"distance": paths.distances, "parent": paths.parents},
        rows=network,
        only=paths.path_to("d"),
        vertex_column="parent",
    )
    expected = "vertex\tdistance\tparent\nb\t0\t\nc\t1\tb\nd\t2\tc\n"
    assert (tmp_path / "path.tsv").read_text() == expected
