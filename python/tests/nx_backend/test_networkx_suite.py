"""Runs NetworkX's own tests of the functions that the back end serves."""

import json
import os
import subprocess
import sys
from pathlib import Path

import networkx as nx

MODULES = """
    centrality/betweenness_centrality centrality/closeness_centrality centrality/harmonic_centrality
    community/leiden community/louvain community/quality
    components/attracting components/connected components/strongly_connected
    components/weakly_connected link_analysis/pagerank
    shortest_paths/generic shortest_paths/unweighted shortest_paths/weighted traversal/bfs
    cluster core dag distance_measures link_prediction ../generators/ego
"""


def test_networkx_passes_its_own_tests_on_the_back_end(tmp_path: Path) -> None:
    package = Path(nx.__file__).parent
    modules = [(package / "algorithms" / name).resolve() for name in MODULES.split()]
    paths = [module.parent / "tests" / f"test_{module.name}.py" for module in modules]
    counts = tmp_path / "answered.json"
    settings = {
        "ANSWERED_CALLS": str(counts),
        "NETWORKX_FALLBACK_TO_NX": "True",
        "NETWORKX_TEST_BACKEND": "libgraph",
        "PYTHONPATH": os.pathsep.join([str(Path(__file__).parent), *sys.path]),
    }
    options = ["-q", "-p", "suite_plugin", "-p", "no:cacheprovider", "-c", os.devnull]
    run = subprocess.run(
        [sys.executable, "-m", "pytest", *options, f"--confcutdir={package}", *paths],
        cwd=tmp_path,
        env=os.environ | settings,
        capture_output=True,
        text=True,
    )
    print(run.stdout, run.stderr)
    assert run.returncode == 0
    served = nx.utils.backends.backend_info["libgraph"]["functions"]
    assert json.loads(counts.read_text()).keys() == served.keys()
