"""Lays out a pipeline's results as scanpy's own steps would."""

import dataclasses
import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np
import scipy.sparse
import scipy.special

from ._anndata import AnnData, expression_columns, has_genes, is_raw, var_of
from ._arguments import text, warn_caller
from ._arrays import Array, family_of, to_numpy
from ._cells import Cells
from ._markers import Markers
from ._scanpy_slots import Slot, refuse_to_replace, store

if TYPE_CHECKING:
    from ._pipeline import PipelineResult

# The keys that each step fills.
STEPS = {
    "leiden": [("obs", "leiden"), ("uns", "leiden")],
    "graph": [("obsp", "connectivities"), ("obsp", "distances"), ("uns", "neighbors")],
    "pca": [("obsm", "X_pca"), ("uns", "pca"), ("varm", "PCs")],
    "genes": [("var", "highly_variable")],
    "layout": [("obsm", "X_umap")],
    "markers": [("uns", "rank_genes_groups")],
    "cells": [("obs", f"cell_{it}") for it in ("counts", "genes", "mito_share", "status")],
}


def spread(values: Array, rows: Array, count: int, filler: float) -> Array:
    """Puts the rows of `values` at these `rows` of `count`."""
    whole = np.full((count, *values.shape[1:]), filler, values.dtype)
    whole[rows] = values
    return whole


def host_csr(arrays: Iterable[Array], size: int) -> Array:
    offsets, indices, values = (to_numpy(it).copy() for it in arrays)
    return scipy.sparse.csr_matrix((values, indices, offsets), (size, size))


def cell_columns(cells: Cells, rows: Array) -> list[Array]:
    status = sys.modules["pandas"].Categorical(cells.status[rows])
    return [cells.counts[rows], cells.genes[rows], cells.mito_share[rows], status]


def ranked_genes(found: Markers, genes: Array) -> dict[str, Any]:
    """Record arrays with a field for each community, all of which list equally many genes."""
    groups = [str(label) for label in np.unique(found.communities)]
    columns = {
        "names": genes[found.columns],
        "scores": found.scores.astype(np.float32),
        "logfoldchanges": found.log2_fold_changes.astype(np.float32),
        "pvals": 2 * scipy.special.ndtr(-abs(found.scores)),
        "pvals_adj": found.p_adjusted,
    }
    return {
        name: np.rec.fromarrays(list(it.reshape(len(groups), -1)), [(g, it.dtype) for g in groups])
        for name, it in columns.items()
    }


@dataclasses.dataclass(frozen=True)
class Annotation:
    """Where the results go. `suffix` ends each key, and `layer` is the matrix that was used."""

    adata: AnnData
    layer: str | None
    suffix: str

    @property
    def _fills_var(self) -> bool:
        """Genes get no results unless the matrix's columns are those of `var`."""
        return has_genes(self.adata, self.layer) and not is_raw(self.adata, self.layer)

    def slots(self, *steps: str) -> list[Slot]:
        return [
            Slot(place, key + text("suffix", self.suffix))
            for step in steps
            for place, key in STEPS[step]
            if self._fills_var or not place.startswith("var")
        ]

    def check(self, **runs: bool) -> None:
        """Fails before the work starts if a step that runs would replace something."""
        steps = [step for step in STEPS if runs.get(step, True)]
        refuse_to_replace(self.adata, self.slots(*steps))

    def _var_rows(self, columns: Array | None) -> Array:
        """The positions in `var` of these columns of the pipeline's input, or of all of them."""
        used = expression_columns(var_of(self.adata, self.layer))
        return used if columns is None else used[to_numpy(columns)]

    def _leiden(self, result: "PipelineResult", kept: Array, seed: int) -> list[Any]:
        found = result.communities
        codes = spread(to_numpy(found.labels), kept, self.adata.n_obs, -1)
        names = [str(label) for label in range(found.count)]
        params = {"resolution": found.resolution, "random_state": seed}
        labels = sys.modules["pandas"].Categorical.from_codes(codes, names)
        return [labels, {"params": params, "modularity": found.modularity}]

    def _graph(self, result: "PipelineResult", params: dict[str, Any]) -> list[Any]:
        size, near = self.adata.n_obs, result.neighbors
        indices, distances = to_numpy(near.indices), to_numpy(near.distances)
        offsets = np.arange(len(indices) + 1) * indices.shape[1]
        params = params | {"n_neighbors": indices.shape[1] + 1}
        if result.scores is not None:
            params |= {"use_rep": f"X_pca{self.suffix}", "n_pcs": result.scores.shape[1]}
        else:
            params |= {"use_rep": "X" if has_genes(self.adata, self.layer) else self.layer}
        keys = {f"{it}_key": it + self.suffix for it in ("connectivities", "distances")}
        return [
            host_csr(family_of(result.graph).csr_arrays(result.graph), size),
            host_csr((offsets, indices.ravel(), distances.ravel()), size),
            keys | {"params": params},
        ]

    def _pca(self, result: "PipelineResult", kept: Array) -> list[Any] | None:
        if (model := result.model) is None:
            return None
        variable = result.columns is not None
        about = {
            "params": {"zero_center": True, "use_highly_variable": variable},
            "variance": to_numpy(model.explained_variance),
            "variance_ratio": to_numpy(model.explained_variance_ratio),
        }
        scores = spread(to_numpy(result.scores), kept, self.adata.n_obs, np.nan)
        if not self._fills_var:
            return [scores, about]
        axes = to_numpy(model.components).T
        return [scores, about, spread(axes, self._var_rows(result.columns), self.adata.n_vars, 0)]

    def _genes(self, result: "PipelineResult") -> list[Any] | None:
        if result.columns is None or not self._fills_var:
            return None
        return [np.isin(np.arange(self.adata.n_vars), self._var_rows(result.columns))]

    def _markers(self, found: Markers | None) -> list[Any] | None:
        if found is None or len(found.scores) == 0 or not has_genes(self.adata, self.layer):
            return None
        use_raw = is_raw(self.adata, self.layer)
        params = {
            "groupby": f"leiden{self.suffix}",
            "reference": "rest",
            "method": "wilcoxon",
            "use_raw": use_raw,
            "corr_method": "benjamini-hochberg",
        }
        if not use_raw and self.layer not in (None, "X"):
            params["layer"] = self.layer
        genes = var_of(self.adata, self.layer).index[self._var_rows(None)]
        return [{"params": params} | ranked_genes(found, np.asarray(genes, object))]

    def _results(
        self, result: "PipelineResult", params: dict[str, Any], rows: Array
    ) -> dict[Slot, Any]:
        """`rows` are the input's rows that the AnnData has. It gets the graph only if all of those
        were kept, since scanpy's steps would count the others as cells, or crash on them."""
        size, cells, layout = len(rows), result.cells, result.layout
        kept = rows if cells is None else np.searchsorted(rows, cells.kept)
        steps = {
            "leiden": self._leiden(result, kept, params["random_state"]),
            "graph": self._graph(result, params) if len(kept) == size else None,
            "pca": self._pca(result, kept),
            "genes": self._genes(result),
            "layout": None if layout is None else [spread(to_numpy(layout), kept, size, np.nan)],
            "markers": self._markers(result.markers),
            "cells": None if cells is None else cell_columns(cells, rows),
        }
        return {
            slot: value
            for step, values in steps.items()
            for slot, value in zip(self.slots(step), values or (), strict=False)
        }

    def _store(self, results: dict[Slot, Any]) -> None:
        store(self.adata, results, self.slots(*STEPS))
        # scanpy's plots would reuse this cache of the earlier communities' order.
        self.adata.uns.pop(f"dendrogram_leiden{self.suffix}", None)

    def fill(self, result: "PipelineResult", params: dict[str, Any], *, overwrite: bool) -> AnnData:
        """Returns the object to go on with. `params` are scanpy's for the search and the graph."""
        size, cells = self.adata.n_obs, result.cells
        results = self._results(result, params, np.arange(size))
        if not overwrite:
            refuse_to_replace(self.adata, results)
        self._store(results)
        if cells is None or len(cells.kept) == size:
            return self.adata
        part = dataclasses.replace(self, adata=self.adata[cells.kept].to_memory(copy=True))
        part._store(part._results(result, params, cells.kept))
        warn_caller(
            f"{size - len(cells.kept)} of the {size} rows were dropped, as obs['cell_status"
            f"{self.suffix}'] shows, so the AnnData has no label or position for those, and no "
            "graph; go on with `adata` of the result, which has only the others"
        )
        return part.adata
