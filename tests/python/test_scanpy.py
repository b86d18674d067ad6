"""Each step of `graphtool pipeline` agrees with scanpy on real counts of 700 blood cells."""

import importlib.util
import os
import re
import unittest
import warnings
from pathlib import Path
from typing import Any

import numpy
import pandas
import scipy.io
import scipy.sparse
from numpy.testing import assert_allclose
from sklearn.metrics import adjusted_rand_score

from tool import ToolTest

CORPUS = os.environ.get("GRAPH_FEATURE_CORPUS", "")
COUNTS = Path(CORPUS, "pbmc68k_reduced_counts.mtx.gz").resolve()
LABELS = Path(CORPUS, "pbmc68k_reduced_labels.txt").resolve()
VARIABLE = 300


@unittest.skipUnless(CORPUS, "GRAPH_FEATURE_CORPUS names no folder")
@unittest.skipUnless(importlib.util.find_spec("scanpy"), "scanpy is not installed")
class Scanpy(ToolTest):
    logs: Any
    cells: Any

    @classmethod
    def setUpClass(cls) -> None:
        import scanpy

        cls.enterClassContext(warnings.catch_warnings(action="ignore"))
        cls.logs = scanpy.AnnData(scipy.io.mmread(COUNTS).tocsr().astype(float))
        cls.logs.var_names = [str(1 + col) for col in range(cls.logs.n_vars)]
        scanpy.pp.normalize_total(cls.logs)
        scanpy.pp.log1p(cls.logs)
        scanpy.pp.highly_variable_genes(cls.logs, n_top_genes=VARIABLE)
        cls.cells = cls.logs[:, cls.logs.var["highly_variable"]].copy()
        scanpy.pp.pca(cls.cells)
        scanpy.pp.neighbors(cls.cells)

    def pipeline(self, *options: str) -> dict[str, Any]:
        preparation = ("--prepare", "counts", "--variable-columns", str(VARIABLE))
        return self.graphtool("pipeline", COUNTS, *preparation, "-o", "out", *options)

    def communities(self) -> Any:  # noqa: ANN401
        return pandas.read_csv(self.folder / "out/communities.tsv", sep="\t")["community"]

    def test_the_prepared_counts_have_scanpy_s_products(self) -> None:
        options = ("--prepare", "counts", "--metric", "dot", "--dense", "-o", "dots.npy")
        self.graphtool("similarity", COUNTS, *options)
        expected = (self.logs.X @ self.logs.X.T).toarray()
        assert_allclose(numpy.load(self.folder / "dots.npy"), expected, rtol=1e-4)

    def test_the_columns_scores_and_graph_are_scanpy_s(self) -> None:
        summary = self.pipeline()
        self.assertEqual(summary["variable_column_names"], self.cells.var_names.tolist())
        fit = self.cells.uns["pca"]
        assert_allclose(summary["explained_variance"], fit["variance"], rtol=1e-4)
        assert_allclose(summary["explained_variance_ratio"], fit["variance_ratio"], rtol=1e-4)
        scores, theirs = numpy.load(self.folder / "out/scores.npy"), self.cells.obsm["X_pca"]
        assert_allclose(scores * numpy.sign((scores * theirs).sum(axis=0)), theirs, atol=2e-3)
        graph = scipy.sparse.load_npz(self.folder / "out/graph.npz")
        assert_allclose(graph.toarray(), self.cells.obsp["connectivities"].toarray(), atol=1e-3)

    def test_the_report_lists_scanpy_s_marker_genes(self) -> None:
        import scanpy

        self.pipeline()
        genes = self.logs.copy()
        genes.X = genes.X.astype(numpy.float32)
        genes.obs["ours"] = pandas.Categorical(self.communities().astype(str))
        scanpy.tl.rank_genes_groups(genes, "ours", method="wilcoxon", n_genes=8)
        lists = re.findall(" up'>(.*?)</dd>", (self.folder / "out/report.html").read_text())
        self.assertEqual(len(lists), self.communities().nunique())
        for community, listed in enumerate(lists):
            expected = genes.uns["rank_genes_groups"]["names"][str(community)]
            self.assertEqual(re.findall(r">(\d+)</bdi>", listed), expected.tolist())

    def test_the_communities_match_the_cell_types_as_well_as_scanpy_s(self) -> None:
        import scanpy

        truth = LABELS.read_text().splitlines()
        ours = []
        theirs: dict[str, list[float]] = {"igraph": [], "leidenalg": []}
        for seed in range(5):
            self.pipeline("--seed", str(seed))
            ours.append(adjusted_rand_score(truth, self.communities()))
            for flavor in filter(importlib.util.find_spec, theirs):
                scanpy.tl.leiden(self.cells, random_state=seed, flavor=flavor, directed=False)
                theirs[flavor].append(adjusted_rand_score(truth, self.cells.obs["leiden"]))
        best = max(numpy.mean(scores) for scores in theirs.values() if scores)
        self.assertGreaterEqual(numpy.mean(ours), best - 0.03)
