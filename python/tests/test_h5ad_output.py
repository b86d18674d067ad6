"""scanpy goes on from the .h5ad that `pipeline` writes."""

from pathlib import Path
from typing import Any

import anndata
import h5py
import numpy as np
import pandas as pd
import pytest
import scanpy as sc
import scipy.io
import scipy.sparse
from numpy.testing import assert_allclose, assert_array_equal

import libgraph

from .kinds import Array
from .test_h5ad import dense

TYPES = np.arange(150) % 3
SMALL: dict[str, Any] = {"components": 5, "resolution": 0.3, "variable_columns": 40, "epochs": 20}


@pytest.fixture
def adata() -> Array:
    """Three types of cell, with an element of every kind. Cells 0 and 7 have few genes."""
    random = np.random.default_rng(0)
    counts = random.poisson(0.5 + 6 * (np.arange(60) // 10 == TYPES[:, None])).astype(np.float32)
    counts[[0, 7], 3:] = 0
    columns = {
        "kind": pd.Categorical.from_codes(TYPES, ["T", "B", "NK"], ordered=True),
        "age": pd.array([None, *range(149)], "Int64"),
        "note": [f"é{row}" for row in range(150)],
        "leiden": pd.Categorical(["mine"] * 150),
    }
    obs = pd.DataFrame(columns, [f"cell{row}" for row in range(150)])
    return anndata.AnnData(
        scipy.sparse.csr_matrix(counts),
        obs,
        pd.DataFrame({"length": range(60)}, [f"gene{col}" for col in range(60)]),
        {"title": "blood", "nested": {"sizes": [1, 2]}, "leiden_colors": ["red"]},
        obsm={"X_umap": random.random((150, 2)), "frame": obs[["kind", "note"]].copy()},
        varm={"weights": random.random((60, 2))},
        obsp={"near": scipy.sparse.csr_matrix(random.random((150, 150)) < 0.02, dtype=float)},
        layers={"dense": counts + 1, "by_gene": scipy.sparse.csc_matrix(2 * counts)},
        raw={
            "X": scipy.sparse.csr_matrix(counts[:, ::-1]),
            "var": {"var_names": [*map(str, range(60))]},
        },
    )


def run(
    adata: Array, folder: Path, layer: str | None = None, **options: object
) -> tuple[Any, Array]:
    adata.write_h5ad(folder / "in.h5ad", compression="gzip")
    table = libgraph.read_matrix(folder / "in.h5ad", layer=layer)
    chosen: dict[str, Any] = SMALL | options
    result = libgraph.pipeline(table, output=folder / "out.h5ad", **chosen)
    return result, anndata.read_h5ad(folder / "out.h5ad")


@pytest.mark.parametrize("min_genes", [None, 10])
def test_the_input_s_elements_are_kept(adata: Array, tmp_path: Path, min_genes: int | None) -> None:
    _, out = run(adata, tmp_path, min_genes=min_genes)
    kept = adata[np.setdiff1d(range(150), [0, 7] if min_genes else [])].copy()
    expected = kept.obs.rename(columns={"leiden": "leiden_input"})
    pd.testing.assert_frame_equal(out.obs[expected.columns], expected)
    pd.testing.assert_frame_equal(out.obsm["frame"], kept.obsm["frame"])
    pd.testing.assert_frame_equal(out.var[["length"]], kept.var)
    pairs = [(out.layers[it], kept.layers[it]) for it in ("dense", "by_gene")]
    pairs += [(out.X, kept.X), (out.raw.X, kept.raw.X), (out.obsp["near"], kept.obsp["near"])]
    pairs += [(out.obsm["X_umap_input"], kept.obsm["X_umap"])]
    for ours, theirs in [*pairs, (out.varm["weights"], kept.varm["weights"])]:
        assert_array_equal(dense(ours), dense(theirs))
    assert (out.uns["title"], out.uns["nested"]["sizes"].tolist()) == ("blood", [1, 2])
    assert "leiden_colors" not in out.uns
    assert out.uns["leiden_input_colors"].tolist() == ["red"]


def test_an_earlier_analysis_is_set_aside_whole(adata: Array, tmp_path: Path) -> None:
    adata.obs["cell_counts"], adata.var["highly_variable"] = range(150), np.arange(60) < 5
    adata.obsm["X_pca"], adata.varm["PCs"] = adata.obsm["X_umap"] + 1, adata.varm["weights"]
    adata.obsp["connectivities"], adata.obsp["distances"] = (
        adata.obsp["near"],
        adata.obsp["near"] * 2,
    )
    adata.layers["seen"] = adata.X > 0
    keys = {f"{it}_key": it for it in ("connectivities", "distances")}
    adata.uns["neighbors"] = keys | {"params": {"use_rep": "X_pca"}}
    adata.uns["rank_genes_groups"] = {"params": {"groupby": "leiden"}}
    adata.uns["paga"], adata.uns["pca_input"], adata.uns["pca"] = {"groups": "kind"}, "older", "old"
    _, out = run(adata, tmp_path, min_genes=10)
    kept = adata[out.obs_names]
    slots = {"obs": ["cell_counts"], "var": ["highly_variable"], "obsm": ["X_pca"], "varm": ["PCs"]}
    for place, names in (slots | {"obsp": keys.values()}).items():
        for name in names:
            ours, theirs = getattr(out, place)[f"{name}_input"], getattr(kept, place)[name]
            assert_array_equal(dense(ours), dense(theirs))
    assert out.uns["neighbors_input"] == {
        "connectivities_key": "connectivities_input",
        "distances_key": "distances_input",
        "params": {"use_rep": "X_pca_input"},
    }
    assert out.uns["neighbors"]["params"]["use_rep"] == "X_pca"
    assert out.uns["rank_genes_groups_input"] == {"params": {"groupby": "leiden_input"}}
    assert out.uns["paga"] == {"groups": "kind"}
    assert (out.uns["pca_input"], out.uns["pca_input2"]) == ("older", "old")
    assert out.layers["seen"].dtype == bool


def test_the_results_are_where_scanpy_looks(adata: Array, tmp_path: Path) -> None:
    result, out = run(adata, tmp_path, min_genes=10, k=55)
    assert_array_equal(out.obs["leiden"].astype(int), result.communities.labels)
    assert pd.crosstab(out.obs["leiden"], out.obs["kind"]).astype(bool).sum().tolist() == [1, 1, 1]
    assert_array_equal(out.obs["cell_counts"], out.X.toarray().sum(axis=1))
    assert_array_equal(out.obsm["X_umap"], result.layout)
    assert_array_equal(out.obsp["connectivities"].toarray(), result.graph.toarray())
    near, scores = out.obsp["distances"].tocoo(), out.obsm["X_pca"]
    assert near.nnz == 148 * (out.uns["neighbors"]["params"]["n_neighbors"] - 1)
    assert_allclose(near.data, np.linalg.norm(scores[near.row] - scores[near.col], axis=1), 1e-5)

    out.X, out.raw = out.X.toarray(), None
    sc.pp.normalize_total(out)
    sc.pp.log1p(out)
    assert out.var["highly_variable"].sum() == 40
    assert_allclose((out.X - out.X.mean(axis=0)) @ out.varm["PCs"], scores, atol=1e-4)
    sc.tl.rank_genes_groups(out, "leiden", method="wilcoxon", key_added="theirs")
    ours, theirs = (
        sc.get.rank_genes_groups_df(out, None, key=key).set_index(["group", "names"]).sort_index()
        for key in ("rank_genes_groups", "theirs")
    )
    pd.testing.assert_frame_equal(ours, theirs, check_dtype=False, atol=0.02)

    sc.tl.paga(out)
    sc.pl.umap(out, color="leiden", show=False)
    sc.pl.rank_genes_groups_dotplot(out, n_genes=2, show=False)


def test_markers_of_raw_have_its_names(adata: Array, tmp_path: Path) -> None:
    _, out = run(adata, tmp_path, "raw", min_genes=10)
    ranked = out.uns["rank_genes_groups"]
    assert ranked["params"]["use_raw"]
    assert int(ranked["names"][out.obs["leiden"]["cell3"]][0]) in range(50, 60)
    assert "highly_variable" not in out.var


def test_a_10x_folder_gives_what_scanpy_reads_from_it(adata: Array, tmp_path: Path) -> None:
    scipy.io.mmwrite(tmp_path / "matrix.mtx", adata.X.T.astype(int))
    (tmp_path / "barcodes.tsv").write_text("\n".join(adata.obs_names))
    (tmp_path / "genes.tsv").write_text("".join(f"E{it}\tG{it % 58}\n" for it in range(60)))
    table = libgraph.read_matrix(tmp_path)
    libgraph.pipeline(table, output=tmp_path / "out.h5ad", min_genes=10, **SMALL)
    out, theirs = anndata.read_h5ad(tmp_path / "out.h5ad"), sc.read_10x_mtx(tmp_path)
    assert_array_equal(out.X.toarray(), theirs[out.obs_names].X.toarray())
    assert out.n_obs == 148
    pd.testing.assert_frame_equal(out.var[["gene_ids"]], theirs.var, check_names=False)


def test_only_counts_are_taken_for_counts(adata: Array, tmp_path: Path) -> None:
    adata.X = adata.X.toarray()
    assert run(adata, tmp_path)[0].prepare == "counts"
    adata.X = np.log1p(adata.X)
    adata.obs_names = [f"ACGTACGTACGTACGT-{row}" for row in range(150)]
    with pytest.raises(ValueError, match=r"X has fractions.*\(by_gene, dense, raw\)"):
        run(adata, tmp_path)
    with pytest.raises(ValueError, match="X is not taken for counts"):
        run(adata, tmp_path, prepare="none", max_counts=100)
    result, out = run(adata, tmp_path, prepare="none")
    assert result.cells is None
    assert "rank_genes_groups" not in out.uns
    adata.X -= adata.X.mean(axis=0)
    assert run(adata, tmp_path)[0].prepare == "none"


def test_an_input_that_cannot_be_kept_whole_is_refused(adata: Array, tmp_path: Path) -> None:
    source, output = tmp_path / "in.h5ad", tmp_path / "out.h5ad"
    adata.write_h5ad(source)
    table = libgraph.read_matrix(source)
    with pytest.raises(OSError, match="this is the input too"):
        libgraph.pipeline(table, output=source, **SMALL)
    with h5py.File(source, "r+") as file:
        file["uns/elsewhere"] = h5py.ExternalLink("other.h5", "/")
    with pytest.raises(ValueError, match="has changed since it was read"):
        libgraph.pipeline(table, output=output, **SMALL)
    with pytest.raises(ValueError, match="'uns/elsewhere' is a link"):
        libgraph.pipeline(libgraph.read_matrix(source), output=output, **SMALL)
    assert list(tmp_path.iterdir()) == [source]
