"""The rule of includes, on pairs of a file and a header."""

import unittest
from pathlib import Path

from check_layers import fault_of


class Layers(unittest.TestCase):
    def test_a_topic_sees_itself_and_what_is_below(self) -> None:
        for source, header in (
            ("src/graph/search/search.c", "graph/search/ops.h"),
            ("src/graph/neighbors/knn.c", "graph/search/search.h"),
            ("src/cpu/search/search.c", "graph/search/rules/pair.h"),
            ("src/io/read/read.c", "graph/sparse/sparse_store.h"),
            ("tools/graphtool/main.c", "cli/job.h"),
        ):
            self.assertIsNone(fault_of(Path(source), header), source)

    def test_any_other_include_is_a_fault(self) -> None:
        for source, header in (
            ("src/graph/sparse/csr.c", "graph/search/ops.h"),
            ("src/graph/pca/pca.c", "graph/search/ops.h"),
            ("src/graph/runtime/call.c", "graph/all_thresholds.h"),
            ("src/graph/search/search.c", "cpu/search/ops.h"),
            ("src/cpu/search/search.c", "graph/search/search.h"),
            ("src/io/read/read.c", "graph/pca/pca_state.h"),
            ("src/reference/pca/pca.c", "graph/pca/ops.h"),
            ("tools/cli/job.c", "graph/runtime/call.h"),
            ("tools/graphtool-mpi/main.c", "graphtool/commands/commands.h"),
        ):
            self.assertIsNotNone(fault_of(Path(source), header), source)
