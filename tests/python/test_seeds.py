"""No seed gives Louvain a result far below the others."""

import sys

import numpy
import scipy.sparse

from tool import ROOT, ToolTest

sys.path.append(str(ROOT / "bench"))

import workloads

# The lowest modularity that igraph's Louvain was seen to reach on this graph.
IGRAPH_WORST = 0.6967


class Seeds(ToolTest):
    def test_planted_groups_are_found_from_every_seed(self) -> None:
        parts = workloads.social(0.002)
        if workloads.xp is not numpy:
            parts = {name: part.get() for name, part in parts.items()}
        graph = scipy.sparse.csr_array((parts["data"], parts["indices"], parts["indptr"]))
        scipy.sparse.save_npz(self.folder / "social.npz", graph)
        for seed in range(20):
            summary = self.graphtool("louvain", "social.npz", "--seed", str(seed))
            self.assertGreaterEqual(summary["modularity"], IGRAPH_WORST, f"seed {seed}")
