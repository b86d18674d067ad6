"""How NetworkX finds the back end, when it sends calls there, and what it caches."""

import copy
import logging
import pickle
import re
import subprocess
import sys
from collections.abc import Callable, Iterator
from typing import Any

import networkx as nx
import numpy as np
import pytest

import libgraph
from libgraph.nx_backend import _converted
from libgraph.nx_backend._dispatch import SERVED

from ..kinds import DATASETS

pytestmark = pytest.mark.filterwarnings("ignore:Note. conversions to backend graphs")


@pytest.fixture
def runs_on_ours(caplog: pytest.LogCaptureFixture) -> Iterator[Callable[..., bool]]:
    """Makes a call under automatic dispatch, and tells from NetworkX's log where it went."""

    def runs(function: Any, *args: object, **kwargs: object) -> bool:
        caplog.clear()
        function(*args, **kwargs)
        return f"Using backend 'libgraph' for call to '{function.__name__}'" in caplog.text

    with caplog.at_level(logging.DEBUG, "networkx"), nx.config(backend_priority=["libgraph"]):
        yield runs


def test_importing_networkx_loads_nothing_of_the_library() -> None:
    program = """import sys, networkx
networkx.is_connected(networkx.path_graph(3))
print("libgraph" in networkx.pagerank.backends, {"libgraph", "numpy"} & {*sys.modules})
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "True set()\n"


def test_networkx_and_the_manual_list_the_functions_that_are_served() -> None:
    assert nx.utils.backends.backend_info["libgraph"]["functions"].keys() == SERVED.keys()
    page = (DATASETS.parent / "docs/networkx.md").read_text()
    table = page.split("## Functions")[1].split("\n## ")[0]
    cells = [line.split("|")[2] for line in table.splitlines() if line.startswith("| ")]
    assert sorted(re.findall(r"`(\w+)`", " ".join(cells))) == sorted(SERVED)


def test_automatic_dispatch_leaves_small_graphs_and_local_questions(runs_on_ours: Any) -> None:
    small, large = nx.karate_club_graph(), nx.random_regular_graph(8, 6000, seed=1)
    large.add_edge("far", "away")
    assert not runs_on_ours(nx.pagerank, small)
    assert not runs_on_ours(nx.number_connected_components, large)
    assert not runs_on_ours(nx.triangles, large, 0)
    assert runs_on_ours(nx.pagerank, G=large)
    # The graph has now been read, so one pass over it gains too.
    assert runs_on_ours(nx.number_connected_components, large)
    assert runs_on_ours(nx.shortest_path_length, large, 0)
    assert not runs_on_ours(nx.shortest_path_length, large, 0, 1)
    assert not runs_on_ours(nx.shortest_path_length, large, "far")
    assert not runs_on_ours(nx.single_source_shortest_path_length, large, 0, cutoff=2)


def test_automatic_dispatch_keeps_what_a_seed_gave_before(runs_on_ours: Any) -> None:
    graph = nx.ring_of_cliques(300, 4)
    assert runs_on_ours(nx.community.louvain_communities, graph)
    assert not runs_on_ours(nx.community.louvain_communities, graph, seed=1)
    assert runs_on_ours(nx.community.leiden_communities, nx.path_graph(3), seed=1)


def test_a_cached_graph_is_read_once_and_sent_to_the_device_once(
    monkeypatch: pytest.MonkeyPatch,
) -> None:
    calls = []

    def record(owner: object, name: str) -> None:
        function = getattr(owner, name)

        def recorded(*args: object) -> object:
            calls.append(name)
            return function(*args)

        monkeypatch.setattr(owner, name, recorded)

    record(_converted, "networkx_edges")
    record(libgraph._core, "network_from_edges")
    record(libgraph._core, "csr_from_coo")
    graph = nx.karate_club_graph()
    for _ in range(2):
        nx.triangles(graph, backend="libgraph")
        nx.pagerank(graph, weight=None, backend="libgraph")
        nx.k_core(graph, backend="libgraph")
        nx.community.leiden_communities(graph, backend="libgraph")
    assert calls == ["networkx_edges", "network_from_edges", "csr_from_coo"]


def test_a_change_shows_in_the_graph_and_in_its_views() -> None:
    graph = nx.path_graph(4)
    both = graph, graph.subgraph([0, 1, 2])
    assert [nx.is_connected(it, backend="libgraph") for it in both] == [True, True]
    graph.remove_edge(0, 1)
    assert [nx.is_connected(it, backend="libgraph") for it in both] == [False, False]


def test_a_graph_with_a_cache_can_be_pickled_and_copied() -> None:
    graph = nx.path_graph(4)
    assert nx.diameter(graph, backend="libgraph") == 3
    assert b"nx_backend" not in pickle.dumps(graph)
    for other in pickle.loads(pickle.dumps(graph)), copy.deepcopy(graph):
        assert nx.diameter(other, backend="libgraph") == 3


def test_the_configured_device_is_used() -> None:
    graph = nx.path_graph(4)
    limited = nx.config.backends.libgraph(device=libgraph.Device("cpu", memory_limit=1))
    with limited, pytest.raises(MemoryError):
        nx.pagerank(graph, backend="libgraph")


@pytest.mark.parametrize("weight", [-1, np.nan, np.inf, 10**400, 2**53, None, "3", np.float32(1)])
def test_lengths_that_we_would_add_differently_are_declined(weight: object) -> None:
    graph = nx.Graph([(0, 1, {"weight": weight}), (1, 2)])
    with pytest.raises(NotImplementedError) as raised:
        nx.all_pairs_dijkstra_path_length(graph, backend="libgraph")
    assert "libgraph declines" in str(raised.value.__cause__)


def test_a_subclass_that_redefines_its_edges_is_declined() -> None:
    def neighbors(graph: Any, node: object) -> Iterator[object]:
        return iter(set(graph) - set(graph.adj[node]))

    plain, complement = (type("Kind", (nx.Graph,), it) for it in ({}, {"neighbors": neighbors}))
    assert nx.descendants(plain([(0, 1)]), 0, backend="libgraph") == {1}
    with pytest.raises(NotImplementedError):
        nx.descendants(complement([(0, 1)]), 0, backend="libgraph")
