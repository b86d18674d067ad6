"""Files of anndata and of Cell Ranger read as anndata and scanpy read them."""

import gzip
import os
from pathlib import Path
from typing import Any

import anndata
import h5py
import numpy as np
import pandas as pd
import pytest
import scanpy as sc
import scipy.sparse
from numpy.testing import assert_array_equal

import libgraph

from .kinds import Array

CORPUS = os.environ.get("GRAPH_INTERCHANGE_CORPUS", "")
COUNTS = np.random.default_rng(0).poisson(0.7, (90, 70)).astype(np.float32)
CELLS = [f"cell{row}" for row in range(90)]


def dense(matrix: Array) -> Array:
    return matrix.toarray() if scipy.sparse.issparse(matrix) else matrix


def save(path: Path, matrix: Array = None, **parts: object) -> Path:
    matrix = scipy.sparse.csr_matrix(COUNTS) if matrix is None else matrix
    parts.setdefault("obs", pd.DataFrame(index=CELLS))
    with anndata.settings.override(allow_write_nullable_strings=True):
        anndata.AnnData(matrix, **parts).write_h5ad(
            path, compression="gzip", convert_strings_to_categoricals=False
        )
    return path


def store_again(path: Path, name: str, **storage: object) -> None:
    with h5py.File(path, "r+") as file:
        values, attributes = file[name][:], dict(file[name].attrs)
        del file[name]
        file.create_dataset(name, data=values, **storage).attrs.update(attributes)


@pytest.fixture
def path(tmp_path: Path) -> Path:
    return tmp_path / "cells.h5ad"


@pytest.mark.parametrize("layout", [np.array, scipy.sparse.csr_matrix, scipy.sparse.csc_matrix])
@pytest.mark.parametrize("kind", ["float32", "float64", "int64", "uint16", "bool"])
def test_x_reads_with_its_names(path: Path, layout: Array, kind: str) -> None:
    table = libgraph.read_matrix(save(path, layout(COUNTS.astype(kind))))
    assert_array_equal(dense(table.matrix), COUNTS.astype(kind))
    assert (table.format, table.ids) == ("h5ad", CELLS)
    assert table.column_ids == anndata.read_h5ad(path).var_names.tolist()


@pytest.mark.parametrize(
    "storage",
    [
        {},
        {"chunks": (32, 16)},
        {"chunks": (32, 16), "compression": "gzip", "shuffle": True},
        {"chunks": (1, 70), "compression": "gzip", "dtype": "f8"},
        {"chunks": (45, 70), "compression": "gzip", "shuffle": True, "dtype": "i2"},
        {"chunks": (1, 2), "compression": "gzip"},
        {"chunks": (32, 16), "fletcher32": True},
        {"dtype": ">f4"},
        {"dtype": "f2"},
    ],
)
def test_any_storage_gives_the_same_values(path: Path, storage: dict[str, Any]) -> None:
    store_again(save(path, COUNTS), "X", **storage)
    assert_array_equal(libgraph.read_matrix(path).matrix, COUNTS)


def test_a_file_may_be_compressed_as_a_whole(path: Path) -> None:
    store_again(
        save(path), "X/indices", chunks=(500,), compression="gzip", shuffle=True, dtype="i8"
    )
    packed = path.with_suffix(".h5ad.gz")
    packed.write_bytes(gzip.compress(path.read_bytes()))
    assert_array_equal(libgraph.read_matrix(packed).matrix.toarray(), COUNTS)


def test_layers_raw_embeddings_and_graphs_are_chosen_by_name(path: Path) -> None:
    ring = scipy.sparse.csr_matrix(np.roll(np.eye(90), 1, 0))
    raw = {"X": COUNTS[:, :5] + 3, "var": pd.DataFrame(index=list("abcde"))}
    graphs = {"connectivities": ring + ring.T, "distances": 2 * ring}
    save(path, layers={"twice": 2 * COUNTS}, raw=raw, obsm={"X_pca": -COUNTS[:, :2]}, obsp=graphs)
    for layer, values in {
        "twice": 2 * COUNTS,
        "raw": raw["X"],
        "obsm/X_pca": -COUNTS[:, :2],
    }.items():
        assert_array_equal(libgraph.read_matrix(path, layer=layer).matrix, values)
    assert libgraph.read_matrix(path, layer="raw").column_ids == list("abcde")
    graph = libgraph.read_graph(path)
    assert_array_equal(graph.matrix.toarray(), graphs["connectivities"].toarray())
    assert graph.ids == CELLS
    assert libgraph.read_graph(path, layer="obsp/distances").holds_distances
    paths = libgraph.shortest_paths(libgraph.read_network(path, weighting="lengths"), "cell0")
    assert_array_equal(paths.distances, 2 * np.minimum(np.arange(90), 90 - np.arange(90)))
    libgraph.write_graph(path.with_suffix(".graphml"), libgraph.read_graph(path))
    with pytest.raises(ValueError, match="in place of a column of lengths"):
        libgraph.read_network(path.with_suffix(".graphml"), weighting="lengths")
    with pytest.raises(ValueError, match="one of: twice, raw, X, obsm/X_pca, obsp/connectivities"):
        libgraph.read_matrix(path, layer="counts")


def test_every_kind_of_column_becomes_an_attribute(path: Path) -> None:
    columns = {
        "kind": pd.Categorical(["T", None, "B é"], ["unused", "T", "B é"]),
        "batch": pd.Categorical([7, 7, 9]),
        "text": np.array(["x", "y", "x"], object),
        "note": pd.array(["a", None, "c"], "string"),
        "age": pd.array([1, None, -3], "Int64"),
        "ill": pd.array([True, None, False], "boolean"),
        "flag": [True, False, True],
        "share": np.array([0.1, np.nan, 2], np.float32),
    }
    obs = pd.DataFrame(columns, pd.array(["a", "b", "c"], "string"))
    table = libgraph.read_matrix(save(path, COUNTS[:3], obs=obs), label_column="batch")
    assert table.ids == ["a", "b", "c"]
    assert table.attributes == {
        "kind": ["T", None, "B é"],
        "batch": [7, 7, 9],
        "text": ["x", "y", "x"],
        "note": ["a", None, "c"],
        "age": [1, None, -3],
        "ill": ["True", None, "False"],
        "flag": ["True", "False", "True"],
        "share": [0.1, None, 2],
    }
    assert table.classes == ["7", "9"]
    assert_array_equal(table.labels, [0, 0, 1])
    turned = libgraph.read_matrix(save(path.with_stem("turned"), COUNTS[:3], obs=obs[::-1]))
    assert_array_equal(libgraph.read_labels(path, turned, label_column="batch").labels, [1, 0, 0])


def test_categories_of_anndata_0_7_are_read(path: Path) -> None:
    with h5py.File(save(path), "r+") as file:
        obs = file["obs"]
        names = obs.create_dataset("__categories/kind", data=["B", "T"], dtype=h5py.string_dtype())
        names.attrs["ordered"] = False
        obs.create_dataset("kind", data=np.arange(90) % 2).attrs["categories"] = names.ref
        obs.attrs.update({"encoding-version": "0.1.0", "column-order": ["kind"]})
    assert libgraph.read_matrix(path).attributes == {"kind": ["B", "T"] * 45}


@pytest.mark.filterwarnings("ignore:Observation names are not unique", "ignore:Suffix used")
def test_repeated_names_are_made_distinct_as_by_anndata(path: Path) -> None:
    save(path, COUNTS[:5], obs=pd.DataFrame(index=["a", "a", "a-1", "b", "a"]))
    expected = anndata.utils.make_index_unique(anndata.read_h5ad(path).obs_names).tolist()
    with pytest.warns(UserWarning, match="2 rows have the name of an earlier row"):
        assert libgraph.read_matrix(path).ids == expected


def test_symbols_and_types_come_from_var(path: Path) -> None:
    symbols, types = ["MT-ND1", None, "CD3", "CD4"], ["Gene Expression"] * 3 + ["Antibody Capture"]
    var = pd.DataFrame(
        {"feature_name": pd.Categorical(symbols), "feature_types": types}, list("wxyz")
    )
    save(path, COUNTS[:, :4] + 1, var=var)
    with pytest.warns(UserWarning, match="only Gene Expression"):
        table = libgraph.read_matrix(path)
    shares = (COUNTS[:, 0] + 1.0) / (COUNTS[:, :3] + 1.0).sum(axis=1)
    assert libgraph.select_cells(table, drop_empty=False).mito_share == pytest.approx(shares)
    assert libgraph.read_matrix(path, feature_types="Antibody Capture").column_ids == ["z"]


def write_10x(group: h5py.Group, counts: Array, names: dict[str, list[str]]) -> None:
    matrix = scipy.sparse.csr_matrix(counts.astype(np.int32))
    numbers = {"data": matrix.data, "indices": matrix.indices.astype(np.int64)}
    for name, values in (numbers | {"indptr": matrix.indptr, "shape": matrix.shape[::-1]}).items():
        group.create_dataset(name, data=values, compression="gzip", shuffle=True)
    for name, texts in (names | {"barcodes": CELLS}).items():
        group[name] = np.array(texts, "S")


def assert_as_scanpy_reads(path: Path, genome: str | None = None, *, gex_only: bool = True) -> None:
    theirs = sc.read_10x_h5(path, genome=genome, gex_only=gex_only)
    ours = libgraph.read_matrix(path, genome=genome, feature_types=None if gex_only else "all")
    assert_array_equal(ours.matrix.toarray(), theirs.X.toarray())
    assert (ours.format, ours.ids) == ("10x", theirs.obs_names.tolist())
    assert ours.column_ids == theirs.var["gene_ids"].tolist()


@pytest.mark.filterwarnings("ignore:.*only Gene Expression")
def test_both_layouts_of_10x_read_as_in_scanpy(tmp_path: Path) -> None:
    ids, symbols = [f"E{col}" for col in range(70)], [f"G{col}" for col in range(70)]
    with h5py.File(old := tmp_path / "old.h5", "w") as file:
        write_10x(file.create_group("hg19"), COUNTS, {"genes": ids, "gene_names": symbols})
    assert_as_scanpy_reads(old)
    with h5py.File(old, "r+") as file:
        write_10x(file.create_group("mm10"), 2 * COUNTS, {"genes": ids, "gene_names": symbols})
    assert_as_scanpy_reads(old, "mm10")
    with pytest.raises(ValueError, match=r"each genome; .*hg19, mm10"):
        libgraph.read_matrix(old)
    features = {
        "features/id": ids,
        "features/name": symbols,
        "features/feature_type": ["Gene Expression"] * 60 + ["Antibody Capture"] * 10,
        "features/genome": ["hg19", "mm10"] * 30 + [""] * 10,
    }
    with h5py.File(new := tmp_path / "new.h5", "w") as file:
        write_10x(file.create_group("matrix"), COUNTS, features)
    assert_as_scanpy_reads(new)
    assert_as_scanpy_reads(new, "mm10")
    assert_as_scanpy_reads(new, gex_only=False)
    with pytest.raises(ValueError, match="no genome 'rn6'"):
        libgraph.read_matrix(new, genome="rn6")


@pytest.mark.skipif(not CORPUS, reason="GRAPH_INTERCHANGE_CORPUS names no folder")
@pytest.mark.filterwarnings("ignore:Variable names are not unique")
def test_cell_ranger_s_own_files_read_as_in_scanpy() -> None:
    assert_as_scanpy_reads(Path(CORPUS, "tenx_v3_chr21.h5"))
    for genome in ("hg19_chr21", "another_genome"):
        assert_as_scanpy_reads(Path(CORPUS, "tenx_v2_multiple_genomes.h5"), genome)


def assert_refused(path: Path, words: str) -> None:
    with pytest.raises((ValueError, NotImplementedError), match=words):
        libgraph.read_matrix(path)


@pytest.mark.parametrize("name", ["/", "X", "obs", "var/_index"])
def test_an_unknown_version_is_refused_by_name(path: Path, name: str) -> None:
    with h5py.File(save(path), "r+") as file:
        file[name].attrs["encoding-version"] = "9.1.0"
        kind = file[name].attrs["encoding-type"]
    assert_refused(path, f"'{name}' has the encoding '{kind}' in version '9.1.0'")


def test_lzf_and_other_layouts_are_refused_by_name(path: Path) -> None:
    store_again(save(path), "X/data", compression="lzf")
    assert_refused(path, "'X/data' is compressed with LZF")
    with h5py.File(path, "w") as file:
        file["train"] = COUNTS
    assert_refused(path, "neither an .h5ad nor a 10x count matrix, and holds: train")
    with h5py.File(path, "r+") as file:
        file["obs"] = file["var"] = np.zeros(3, [("index", "S3")])
    assert_refused(path, "anndata 0.6")


def test_data_in_other_files_is_not_followed(path: Path) -> None:
    other = save(path.with_stem("other"), COUNTS)
    layout = h5py.VirtualLayout(COUNTS.shape, COUNTS.dtype)
    layout[:] = h5py.VirtualSource(other, "X", COUNTS.shape)
    with h5py.File(save(path), "r+") as file:
        del file["X"]
        file["X"] = h5py.ExternalLink(other, "X")
    assert_refused(path, "'X' is a link")
    with h5py.File(path, "r+") as file:
        del file["X"]
        file.create_virtual_dataset("X", layout)
    assert_refused(path, "'X' is stored in other files")
    store_again(save(path), "X/data", external=str(path.with_suffix(".bin")))
    assert_refused(path, "'X/data' is stored in other files")


def test_sizes_that_the_file_does_not_bear_out_are_refused(path: Path) -> None:
    for shape, words in {
        (10**6, 10**6): "declares 4e\\+12 bytes",
        (90, 70): "never written",
    }.items():
        with h5py.File(save(path), "r+") as file:
            del file["X"]
            file.create_dataset("X", shape, "f4", chunks=(10, 10))
        assert_refused(path, words)
    with h5py.File(save(path), "r+") as file:
        file["X/indices"][5] = 70
    assert_refused(path, "entry 5 has an index outside 0 to 69")
    with h5py.File(save(path), "r+") as file:
        file["uns/loop"] = file["uns"]
    assert_refused(path, "nested too deeply")


def test_a_cut_or_damaged_file_is_an_error_and_no_crash(path: Path) -> None:
    with h5py.File(save(path)) as file:
        chunk = file["X/data"].id.get_chunk_info(0).byte_offset
    whole = path.read_bytes()
    for length in (9, 2000, len(whole) - 1):
        path.write_bytes(whole[:length])
        assert_refused(path, "cut short or damaged")
    path.write_bytes(whole[: chunk + 40] + b"\xff" * 4 + whole[chunk + 44 :])
    assert_refused(path, "a chunk is corrupt")
    # A string's size in the global heap, which some releases of libhdf5 trust, and then crash.
    size = whole.index(b"GCOL") + 24
    path.write_bytes(whole[:size] + (2**40).to_bytes(8, "little") + whole[size + 8 :])
    assert_refused(path, "cut short or damaged")
