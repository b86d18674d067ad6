"""Marker genes. test_scanpy.py compares their figures with scanpy's."""

import re
from pathlib import Path

import numpy as np
import pytest
import scipy.io
import scipy.sparse
from numpy.testing import assert_array_equal

import libgraph

CELLS, GENES = 300, 60
TYPES = np.repeat(["B", "NK", "T"], [100, 4, 196])


@pytest.fixture(scope="module")
def counts() -> scipy.sparse.csr_array:
    """T cells have more of gene 0, and no cell has the last gene."""
    random = np.random.default_rng(3)
    means = np.tile(random.gamma(0.6, 2, GENES), (CELLS, 1))
    means[:, 0], means[:, -1] = np.where(TYPES == "T", 9, 0.1), 0
    return scipy.sparse.csr_array(random.poisson(means).astype(np.float32))


def test_top_keeps_the_best_with_their_p_values_among_all(counts: scipy.sparse.csr_array) -> None:
    every, best = libgraph.markers(counts, TYPES), libgraph.markers(counts, TYPES, top=2)
    assert_array_equal(best.p_adjusted, every.p_adjusted.reshape(3, GENES)[:, :2].ravel())
    assert (best.communities[4], best.columns[4], best.features) == ("T", 0, None)


def test_a_pipeline_s_markers_use_only_the_cells_that_it_kept(
    counts: scipy.sparse.csr_array,
) -> None:
    totals = counts.sum(axis=1)
    least = int(np.median(totals))
    result = libgraph.pipeline(counts, min_counts=least, markers=True)
    expected = libgraph.markers(counts[totals >= least], result.communities)
    assert result.markers is not None
    assert len(expected.scores) >= 2 * GENES
    assert_array_equal(result.markers.log2_fold_changes, expected.log2_fold_changes)


def test_a_pipeline_names_markers_among_all_genes(
    counts: scipy.sparse.csr_array, tmp_path: Path
) -> None:
    scipy.io.mmwrite(tmp_path / "matrix.mtx", counts.T)
    symbols = ["CD3D", *(f"G{gene}" for gene in range(1, GENES))]
    features = "".join(f"ENSG{gene}\t{symbol}\n" for gene, symbol in enumerate(symbols))
    (tmp_path / "features.tsv").write_text(features)
    (tmp_path / "barcodes.tsv").write_text("".join(f"cell{cell}\n" for cell in range(CELLS)))
    cells, report = libgraph.read_matrix(tmp_path), tmp_path / "report.html"
    result = libgraph.pipeline(cells, variable_columns=5, markers=True, report=report)
    found = result.markers
    assert found is not None
    assert found.features is not None
    assert_array_equal(found.scores, libgraph.markers(cells, result.communities).scores)
    lists = re.findall(" up'>(.*?)</dd>", report.read_text())
    shown = [re.findall(r">(\w+)</bdi>", listed) for listed in lists]
    assert shown == found.features.reshape(-1, GENES)[:, :8].tolist()

    libgraph.write_markers(tmp_path / "markers.csv", libgraph.markers(cells, TYPES, top=1))
    lines = (tmp_path / "markers.csv").read_text().splitlines()
    assert lines[0] == "community,feature,id,score,log2_fold_change,share_in,share_out,p_adjusted"
    assert lines[3].startswith("T,CD3D,ENSG0,")
