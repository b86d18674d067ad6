"""Takes the matrices, the names and the graphs of an AnnData. anndata is not imported here."""

import dataclasses
import itertools
import sys
from collections.abc import Hashable, Iterable
from typing import Any, TypeAlias

import numpy as np
import numpy.typing as npt

from ._arguments import warn_caller
from ._arrays import Array, family_of
from ._core import Direction, Weighting, symbol_rank, type_is_gene
from ._edge_list import EdgeList, matrix_edges
from ._feature_frames import distinct_keys, features_table
from ._frame_columns import Series, as_list, is_missing
from ._frames import Frame
from ._table import Origin, Table

AnnData: TypeAlias = Any


def is_anndata(value: object) -> bool:
    anndata = sys.modules.get("anndata")
    return anndata is not None and isinstance(value, anndata.AnnData)


def in_memory(matrix: Array) -> Array:
    """Reads the sparse or dense dataset of a backed object."""
    if hasattr(matrix, "to_memory"):
        return matrix.to_memory()
    family = family_of(matrix)
    return matrix if family.is_sparse(matrix) else family.dense(matrix)


def layer_names(adata: AnnData) -> list[str]:
    """The matrices of genes besides X."""
    layers = [name for name in adata.layers if name is not None]
    return layers if adata.raw is None or "raw" in layers else [*layers, "raw"]


def is_raw(adata: AnnData, layer: str | None) -> bool:
    return layer == "raw" and layer not in adata.layers and adata.raw is not None


def layer_matrix(adata: AnnData, layer: str | None) -> Array:
    if layer in (None, "X") and (matrix := adata.X) is not None:
        return in_memory(matrix)
    if is_raw(adata, layer):
        return in_memory(adata.raw.X)
    for place in (adata.layers, adata.obsm):
        if layer is not None and layer in place:
            return in_memory(place[layer])
    names = ", ".join(map(repr, [*layer_names(adata), *adata.obsm])) or "none"
    raise ValueError(f"the AnnData has no {layer or 'X'!r}; give layer as one that it has: {names}")


def has_genes(adata: AnnData, layer: str | None) -> bool:
    return layer in (None, "X", *layer_names(adata))


def var_of(adata: AnnData, layer: str | None) -> Frame:
    return adata.raw.var if is_raw(adata, layer) else adata.var


def texts_or(column: Series, fallbacks: Iterable[str]) -> list[str]:
    pairs = zip(as_list(column), fallbacks, strict=False)
    return [other if is_missing(it) or it == "" else str(it) for it, other in pairs]


def gene_symbols(var: Frame) -> list[str] | None:
    """A gene that has no symbol goes by its id."""
    ranks = [symbol_rank(str(name).encode(errors="replace")) for name in var.columns]
    return texts_or(var.iloc[:, np.argmax(ranks)], map(str, var.index)) if any(ranks) else None


def expression_columns(var: Frame) -> npt.NDArray[np.intp]:
    """The positions in `var` of the features to use. As in a file, those of other types than gene
    expression are left out, since antibodies or peaks are counted on other scales."""
    types = texts_or(var.get("feature_types", ()), itertools.repeat(""))
    if len(set(types)) <= 1:
        return np.arange(len(var))
    columns = np.flatnonzero([type_is_gene(it.encode(errors="replace")) for it in types])
    if len(columns) == 0:
        raise ValueError(
            f"var['feature_types'] has {', '.join(sorted(set(types)))}, and no Gene Expression; "
            "give an AnnData of one type"
        )
    return columns


def anndata_table(title: str, adata: AnnData, layer: str | None) -> Table:
    matrix = layer_matrix(adata, layer)
    origin = Origin(distinct_keys(adata.obs_names.tolist()), are_cells=True)
    if not has_genes(adata, layer):
        return features_table(title, matrix, origin, None)
    var = var_of(adata, layer)
    if len(columns := expression_columns(var)) < len(var):
        warn_caller(
            f"{title}: only the {len(columns)} features of Gene Expression are used; for others, "
            "give an AnnData of their type, or one without var['feature_types']"
        )
        matrix, var = matrix[:, columns], var.iloc[columns]
    ids = list(map(str, var.index))
    return features_table(title, matrix, origin, ids, symbols=gene_symbols(var))


def anndata_edges(
    adata: AnnData, weighting: Weighting | None, weights: Hashable | None
) -> EdgeList:
    """The graph of `scanpy.pp.neighbors`: its connectivities, or for lengths its distances."""
    kind = "distances" if weighting is Weighting.lengths else "connectivities"
    usual = adata.uns.get("neighbors", {}).get(f"{kind}_key", kind)
    key = usual if weights in (None, "none", "abs") else weights
    if key not in adata.obsp:
        raise ValueError(
            f"the AnnData has no obsp[{key!r}]; run pipeline or scanpy.pp.neighbors on it, or name "
            "another of its graphs with weights, in libgraph.as_graph"
        )
    keys, distances = distinct_keys(adata.obs_names.tolist()), "distances" in str(key)
    edges = matrix_edges("graph", in_memory(adata.obsp[key]), keys, distances=distances)
    if weighting is Weighting.none or weights == "none":
        return dataclasses.replace(edges, values=None)
    if distances:
        # Each cell lists its nearest, and a distance is the same both ways.
        return dataclasses.replace(edges, direction=Direction.undirected)
    fault = "connectivities are no lengths; give weights='distances', in libgraph.as_graph"
    edges = dataclasses.replace(edges, origin=Origin(keys, length_fault="" if weights else fault))
    return edges.absolute() if weights == "abs" else edges
