"""Each step of the pipeline agrees with scanpy's, on the 700 blood cells that come with scanpy."""

import numpy as np
import pytest
import scanpy
import scipy.sparse
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.metrics import adjusted_rand_score

import libgraph

from .kinds import Array

VARIABLE = 300

pytestmark = pytest.mark.filterwarnings("ignore")


@pytest.fixture(scope="module")
def counts() -> Array:
    """scanpy stores log1p of the counts per 10,000, from which the counts follow."""
    stored = scanpy.datasets.pbmc68k_reduced()
    totals = stored.obs["n_counts"].to_numpy()[:, None]
    values = np.round(np.expm1(stored.raw.X.toarray(), dtype=float) * totals / 1e4)
    return scanpy.AnnData(scipy.sparse.csr_matrix(values), obs=stored.obs[["bulk_labels"]])


@pytest.fixture(scope="module")
def logs(counts: Array) -> Array:
    cells = counts.copy()
    scanpy.pp.normalize_total(cells)
    scanpy.pp.log1p(cells)
    scanpy.pp.highly_variable_genes(cells, n_top_genes=VARIABLE)
    return cells


@pytest.fixture(scope="module")
def reduced(logs: Array) -> Array:
    cells = logs[:, logs.var["highly_variable"]].copy()
    scanpy.pp.pca(cells)
    scanpy.pp.neighbors(cells)
    return cells


def run_pipeline(counts: Array, seed: int = 0) -> libgraph.PipelineResult:
    return libgraph.pipeline(counts.X, prepare="counts", variable_columns=VARIABLE, seed=seed)


def test_the_prepared_counts_are_scanpy_s(counts: Array, logs: Array) -> None:
    assert_allclose(libgraph.prepare(counts.X, "counts").toarray(), logs.X.toarray(), rtol=1e-6)


def test_the_columns_scores_and_graph_are_scanpy_s(
    counts: Array, logs: Array, reduced: Array
) -> None:
    found = run_pipeline(counts)
    assert found.model is not None
    assert_array_equal(found.columns, np.flatnonzero(logs.var["highly_variable"]))
    fit = reduced.uns["pca"]
    assert_allclose(found.model.explained_variance, fit["variance"], rtol=1e-4)
    assert_allclose(found.model.explained_variance_ratio, fit["variance_ratio"], rtol=1e-4)
    scores, theirs = np.asarray(found.scores), reduced.obsm["X_pca"]
    assert_allclose(scores * np.sign((scores * theirs).sum(axis=0)), theirs, atol=2e-3)
    assert_allclose(found.graph.toarray(), reduced.obsp["connectivities"].toarray(), atol=1e-3)


def test_the_communities_match_the_cell_types_as_well_as_scanpy_s(
    counts: Array, reduced: Array
) -> None:
    truth = counts.obs["bulk_labels"]
    ours, theirs = [], []
    for seed in range(5):
        ours.append(adjusted_rand_score(truth, run_pipeline(counts, seed).communities.labels))
        scanpy.tl.leiden(reduced, random_state=seed, flavor="igraph", directed=False)
        theirs.append(adjusted_rand_score(truth, reduced.obs["leiden"]))
    assert np.mean(ours) >= np.mean(theirs) - 0.03


@pytest.mark.parametrize(("test", "method"), [("wilcoxon", "wilcoxon"), ("t", "t-test")])
def test_the_markers_are_scanpy_s(counts: Array, test: str, method: str) -> None:
    types = counts.obs["bulk_labels"].to_numpy(str)
    with_silent_gene = np.pad(counts.X.toarray(), ((0, 0), (0, 1))).astype(np.float32)
    cells = scanpy.AnnData(with_silent_gene.copy(), obs=counts.obs)
    scanpy.pp.normalize_total(cells)
    # NumPy's float32 log1p depends on the platform, so this takes the correctly rounded one.
    cells.X = np.log1p(cells.X, dtype=float).astype(np.float32).astype(float)
    scanpy.tl.rank_genes_groups(cells, "bulk_labels", method=method, pts=True)
    table = scanpy.get.rank_genes_groups_df(cells, None).set_index(["group", "names"])
    for found in (
        libgraph.markers(scipy.sparse.csr_array(with_silent_gene), types, test=test),
        libgraph.markers(cells.X, types, test=test, input="logs"),
    ):
        assert len(found.scores) == len(table)
        theirs = table.loc[list(zip(found.communities, map(str, found.columns), strict=True))]
        assert_allclose(found.scores, theirs["scores"], 1e-5, 1e-9)
        assert_allclose(found.log2_fold_changes, theirs["logfoldchanges"], 1e-5, 1e-9)
        assert_allclose(found.p_adjusted, theirs["pvals_adj"], 1e-5)
        assert_allclose(found.shares_in, theirs["pct_nz_group"])
        assert_allclose(found.shares_out, theirs["pct_nz_reference"])
