"""AnnData as an input, and what `pipeline` leaves in one for scanpy."""

from pathlib import Path
from typing import Any

import anndata
import numpy as np
import pandas as pd
import pytest
import scanpy as sc
import scipy.sparse
from numpy.testing import assert_allclose, assert_array_equal

import libgraph

from .kinds import Array

TYPES = np.arange(150) % 3
SMALL: dict[str, Any] = {"components": 5, "resolution": 0.3}
IGNORES_DROPPED = pytest.mark.filterwarnings("ignore:.*rows were dropped")


@pytest.fixture
def adata() -> Array:
    """Three types of cell, each with 10 genes of its own. The first two cells are nearly empty."""
    rates = 0.5 + 6 * (np.arange(60) // 10 == TYPES[:, None])
    counts = np.random.default_rng(0).poisson(rates).astype(np.float32)
    counts[:2, 3:] = 0
    obs = pd.DataFrame({"donor": "d1"}, [f"cell{row}" for row in range(150)])
    var = pd.DataFrame(index=[f"gene{col}" for col in range(60)])
    return anndata.AnnData(scipy.sparse.csr_matrix(counts), obs, var)


def logs_of(adata: Array) -> Array:
    logs = adata.copy()
    totals = np.asarray(logs.X.sum(axis=1))
    logs.X = scipy.sparse.csr_matrix(np.log1p(logs.X.toarray() / totals * np.median(totals)))
    logs.uns["log1p"] = {"base": None}
    return logs


def test_the_slots_hold_what_the_matrix_gives(adata: Array) -> None:
    adata = adata[2:].copy()
    counts = adata.X.copy()
    found = libgraph.pipeline(adata, variable_columns=40, **SMALL)
    right = libgraph.pipeline(counts, variable_columns=40, **SMALL, layout=True)
    assert found.adata is adata
    assert (counts != adata.X).nnz == 0
    assert adata.obs["leiden"].tolist() == [str(it) for it in right.communities.labels]
    assert libgraph.compare_labels(adata.obs["leiden"], TYPES[2:]).ari == 1
    assert_array_equal(adata.obsm["X_umap"], right.layout)
    assert (adata.obsp["connectivities"] != right.graph).nnz == 0
    assert_array_equal(adata.obsp["distances"][5].indices, right.neighbors.indices[5])
    logs = logs_of(adata).X.toarray()
    assert_allclose((logs - logs.mean(0)) @ adata.varm["PCs"], adata.obsm["X_pca"], atol=1e-4)
    assert adata.var["highly_variable"].sum() == 40
    assert libgraph.leiden(adata, resolution=0.3).labels == dict(adata.obs["leiden"].astype(int))
    nearest = adata.obs_names[right.neighbors.indices[0, 0]]
    assert (
        libgraph.shortest_paths(adata, "cell2").distances[nearest]
        == right.neighbors.distances[0, 0]
    )


@IGNORES_DROPPED
def test_scanpy_goes_on_from_there(adata: Array) -> None:
    kept = libgraph.pipeline(adata, min_genes=5, k=60, **SMALL).adata
    ours = sc.get.rank_genes_groups_df(kept, "1").set_index("names")
    logs = logs_of(kept)
    sc.tl.rank_genes_groups(logs, "leiden", method="t-test_overestim_var", key_added="t")
    right = sc.get.rank_genes_groups_df(logs, "1", key="t").set_index("names")
    assert set(ours.index[:10]) == set(right.index[:10])
    assert_allclose(ours["logfoldchanges"], right["logfoldchanges"][ours.index], atol=1e-3)
    sc.tl.paga(kept, "leiden")
    assert kept.uns["paga"]["connectivities"].shape == (3, 3)
    for drawn in (kept, adata):
        assert sc.pl.umap(drawn, color="leiden", show=False).collections
        assert sc.pl.rank_genes_groups_dotplot(drawn, n_genes=2, show=False)


def test_dropped_cells_stay_without_results(adata: Array) -> None:
    with pytest.warns(UserWarning, match="2 of the 150 rows were dropped"):
        kept = libgraph.pipeline(adata, min_genes=5, components=5).adata
    assert (adata.n_obs, list(kept.obs_names)) == (150, list(adata.obs_names[2:]))
    assert adata.obs["cell_status"].tolist()[:3] == ["few_genes", "few_genes", "kept"]
    assert adata.obs["leiden"].isna().tolist() == [True] * 2 + [False] * 148
    assert np.isnan(adata.obsm["X_umap"]).any(axis=1).sum() == 2
    right = libgraph.pipeline(adata.X[2:], components=5).graph
    assert (kept.obsp["connectivities"] != right).nnz == 0
    assert not adata.obsp
    assert_array_equal(kept.obsm["X_umap"], adata.obsm["X_umap"][2:])
    assert libgraph.pipeline(kept, components=4).adata is kept


def test_only_our_own_unchanged_results_are_replaced(adata: Array, tmp_path: Path) -> None:
    libgraph.pipeline(adata, components=5)
    adata.write(tmp_path / "cells.h5ad")
    adata = anndata.read_h5ad(tmp_path / "cells.h5ad")
    libgraph.pipeline(adata, components=4, markers=False)
    assert adata.obsm["X_pca"].shape[1] == 4
    assert "rank_genes_groups" not in adata.uns
    adata.obs["leiden"] = adata.obs["leiden"].cat.rename_categories({"0": "T cells"})
    with pytest.raises(ValueError, match=r"has obs\['leiden'\]; give a suffix"):
        libgraph.pipeline(adata)
    libgraph.pipeline(adata, components=3, suffix="_2")
    assert "T cells" in adata.obs["leiden"].cat.categories
    assert adata.uns["neighbors_2"]["connectivities_key"] == "connectivities_2"
    assert (adata.obsm["X_pca"].shape[1], adata.obsm["X_pca_2"].shape[1]) == (4, 3)
    libgraph.pipeline(adata, overwrite=True)
    assert "T cells" not in adata.obs["leiden"].cat.categories


def test_an_x_that_is_not_counts(adata: Array) -> None:
    adata = adata[2:].copy()
    logs, right = logs_of(adata), libgraph.pipeline(adata.copy(), components=5)
    found = libgraph.pipeline(logs.copy(), components=5)
    assert found.prepare == "none"
    assert found.markers is not None
    assert right.markers is not None
    assert_allclose(found.markers.scores[:5], right.markers.scores[:5], rtol=1e-3)
    logs.layers["counts"], logs.raw = adata.X, adata
    with pytest.raises(ValueError, match=r"layer='counts'.*prepare='none'"):
        libgraph.pipeline(logs)
    for layer in ("counts", "raw"):
        assert_array_equal(libgraph.pipeline(logs, layer=layer, components=5).scores, right.scores)
    again = libgraph.pipeline(logs, layer="X_pca", components=0, suffix="_2")
    assert_array_equal(again.communities.labels, right.communities.labels)
    with pytest.raises(ValueError, match="prepare='counts'"):
        libgraph.pipeline(anndata.AnnData(adata.X * 0.1))
    with pytest.raises(ValueError, match="selected by their counts"):
        libgraph.pipeline(logs, prepare="none", min_counts=100)
    with pytest.raises(ValueError, match="has no 'spliced'"):
        libgraph.pipeline(logs, layer="spliced")


@pytest.mark.parametrize("dense", [False, True])
@IGNORES_DROPPED
def test_views_and_backed_objects(adata: Array, dense: bool, tmp_path: Path) -> None:
    adata.X = adata.X.toarray() if dense else adata.X
    right = libgraph.pipeline(adata[2:].copy(), components=5).scores
    view = adata[2:]
    libgraph.pipeline(view, components=5)
    assert_array_equal(view.obsm["X_pca"], right)
    assert list(adata.obs) == ["donor"]
    assert not adata.obsm
    adata.write(tmp_path / "cells.h5ad")
    before = (tmp_path / "cells.h5ad").read_bytes()
    backed = anndata.read_h5ad(tmp_path / "cells.h5ad", backed="r")
    kept = libgraph.pipeline(backed, min_genes=5, components=5).adata
    assert_array_equal(kept.obsm["X_pca"], right)
    assert (tmp_path / "cells.h5ad").read_bytes() == before
    with pytest.raises(ValueError, match="to_memory"):
        libgraph.pipeline(backed[2:])


def test_other_functions_take_its_matrix_and_its_names(adata: Array) -> None:
    shuffled = adata[:3, ::-1]
    assert libgraph.knn(adata, 1, shuffled).by_name()["cell2"] == {"cell2": 0}
    labels = pd.Series(np.array([*"abc"])[TYPES], adata.obs_names, dtype="category")
    found = libgraph.markers(adata, labels[::-1], top=1)
    assert (found.columns // 10).tolist() == [0, 1, 2]
    adata.var["gene_symbols"] = ["MT-CO1"] * 10 + ["ACTB"] * 50
    shares = libgraph.select_cells(adata, max_mito_share=0.5).mito_share
    assert shares[5] == pytest.approx(adata.X[5, :10].sum() / adata.X[5].sum())
    with pytest.raises(ValueError, match="no obsp"):
        libgraph.leiden(adata)


@pytest.mark.parametrize("column", ["feature_name", "gene_symbols", "gene_name", "Symbol"])
def test_markers_have_the_symbols_that_the_file_gives(
    adata: Array, column: str, tmp_path: Path
) -> None:
    adata.var[column] = pd.Categorical([None if col % 2 else f"S{col // 4}" for col in range(60)])
    adata.write(tmp_path / "cells.h5ad")
    for name, cells in {
        "object": adata,
        "file": libgraph.read_matrix(tmp_path / "cells.h5ad"),
    }.items():
        found = libgraph.markers(cells, TYPES)
        right = [f"gene{col}" if col % 2 else f"S{col // 4}" for col in found.columns]
        assert found.features is not None
        assert found.features.tolist() == right
        libgraph.write_markers(tmp_path / name, found)
    assert (tmp_path / "object").read_text() == (tmp_path / "file").read_text()


def test_antibodies_are_not_counted_among_the_genes(adata: Array) -> None:
    genes = adata[2:, 5:].copy()
    adata = adata[2:].copy()
    adata.var["feature_types"] = ["Antibody Capture"] * 5 + ["Gene Expression"] * 55
    with pytest.warns(UserWarning, match="only the 55 features of Gene Expression"):
        libgraph.pipeline(adata, variable_columns=40, layout=False, **SMALL)
    libgraph.pipeline(genes, variable_columns=40, layout=False, **SMALL)
    assert_array_equal(adata.obsm["X_pca"], genes.obsm["X_pca"])
    assert_array_equal(adata.varm["PCs"], np.pad(genes.varm["PCs"], ((5, 0), (0, 0))))
    assert_array_equal(adata.var["highly_variable"], np.pad(genes.var["highly_variable"], (5, 0)))
    assert_array_equal(*(it.uns["rank_genes_groups"]["names"] for it in (adata, genes)))
    adata.var["feature_types"] = ["Antibody Capture"] * 5 + ["Peaks"] * 55
    with pytest.raises(ValueError, match="Peaks, and no Gene Expression"):
        libgraph.select_cells(adata)


def test_labels_follow_the_names_of_the_cells(adata: Array, tmp_path: Path) -> None:
    adata.write(tmp_path / "cells.h5ad")
    labels = pd.Series(TYPES, adata.obs_names)
    shuffled = labels.sample(frac=1, random_state=0)
    assert libgraph.compare_labels(labels, shuffled).ari == 1
    for cells in (adata, libgraph.read_matrix(tmp_path / "cells.h5ad")):
        assert_array_equal(np.asarray(libgraph.classify(cells, shuffled, 5).labels)[2:], TYPES[2:])
        with pytest.raises(ValueError, match="the index lacks the vertex 'cell0'"):
            libgraph.markers(cells, shuffled.add_suffix("-1"))
    with pytest.raises(TypeError, match=r"such as obs\['donor'\]"):
        libgraph.markers(adata, "donor")
