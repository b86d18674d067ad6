from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import scanpy
import scipy.io
import scipy.sparse
from numpy.testing import assert_allclose, assert_array_equal

import libgraph

from .kinds import Host, Kind

GENES = 60
SYMBOLS = ["MT-CO1", "mt-Nd1", "MTOR", *(f"S{gene}" for gene in range(3, GENES))]
TYPES = np.where(np.arange(GENES) % 3 == np.arange(3)[:, None], 20, 1) / 440


def draw(rows: int, depth: float, spread: float = 0.3, *, ambient: bool = False) -> Host:
    """Cells of three types in turn, or droplets of their mixed RNA."""
    random = np.random.default_rng(rows)
    profiles = TYPES.mean(axis=0) if ambient else TYPES[np.arange(rows) % 3]
    return random.poisson(profiles * depth * random.lognormal(0, spread, (rows, 1)))


def as_transcriptome(counts: Host) -> scipy.sparse.csr_array:
    matrix = scipy.sparse.csr_array(counts)
    matrix.resize(len(counts), 20000)
    return matrix


def read_as_10x(folder: Path, counts: Host) -> libgraph.Table:
    scipy.io.mmwrite(folder / "matrix.mtx", scipy.sparse.coo_array(counts.T))
    (folder / "barcodes.tsv").write_text("".join(f"b{row}\n" for row in range(len(counts))))
    (folder / "features.tsv").write_text("".join(f"G{s}\t{s}\tGene Expression\n" for s in SYMBOLS))
    return libgraph.read_matrix(folder)


RAW = np.vstack([draw(3000, 1, ambient=True), draw(900, 40, ambient=True), draw(150, 2000)])
CELLS = np.arange(3900, 4050)


def test_the_measures_are_scanpy_s(tmp_path: Path) -> None:
    theirs = scanpy.AnnData(RAW.astype(float))
    theirs.var["mt"] = [symbol.upper().startswith("MT-") for symbol in SYMBOLS]
    expected = scanpy.pp.calculate_qc_metrics(theirs, qc_vars=["mt"], percent_top=None)[0]
    cells = libgraph.select_cells(read_as_10x(tmp_path, RAW))
    assert_array_equal(cells.counts, expected["total_counts"])
    assert_array_equal(cells.genes, expected["n_genes_by_counts"])
    assert_allclose(100 * cells.mito_share, expected["pct_counts_mt"].fillna(0))


@pytest.mark.filterwarnings("ignore:.*empty droplets")
@pytest.mark.parametrize(("bases", "kept"), [(16, len(CELLS)), (250, len(RAW))])
def test_barcodes_show_cells_and_amplicons_do_not(tmp_path: Path, bases: int, kept: int) -> None:
    letters = np.random.default_rng(0).choice(list("ACGT"), (len(RAW), bases))
    table = pd.DataFrame(RAW, ["s1_" + "".join(row) for row in letters], SYMBOLS)
    table.to_csv(tmp_path / "counts.csv")
    result = libgraph.pipeline(libgraph.read_matrix(tmp_path / "counts.csv"))
    assert len(result.communities.labels) == kept


def test_stray_barcodes_and_ambient_droplets_are_dropped(kind: Kind) -> None:
    assert_array_equal(libgraph.select_cells(kind.sparse(scipy.sparse.csr_array(RAW))).kept, CELLS)
    assert_array_equal(libgraph.select_cells(kind.dense(RAW.astype("float32"))).kept, CELLS)
    assert len(libgraph.select_cells(RAW, drop_empty=False).kept) == len(RAW)


def test_a_raw_transcriptome_without_a_valley_is_cut_at_a_tenth_of_its_top() -> None:
    counts = (3e5 / np.arange(100, 10000)).astype(int)[:, None]
    assert libgraph.select_cells(as_transcriptome(counts)).empty_below == np.ceil(counts[29] / 10)


@pytest.mark.parametrize(
    "counts",
    [
        draw(3000, 30, 1.5),
        draw(3000, 2),
        np.vstack([draw(900, 40), draw(150, 2000)]),
        np.vstack([draw(2700, 40)[::3], draw(300, 2000)[1::3]]),
        as_transcriptome(np.vstack([draw(900, 900), draw(150, 20000)])),
    ],
    ids=[
        "wide depths",
        "shallow",
        "a panel of mostly small cells",
        "small cells of one type",
        "filtered",
    ],
)
def test_cells_alone_are_all_kept(counts: Host) -> None:
    assert len(libgraph.select_cells(counts).kept) == counts.shape[0]


def test_the_pipeline_clusters_only_the_cells_and_says_so(tmp_path: Path) -> None:
    table, page = read_as_10x(tmp_path, RAW), tmp_path / "report.html"
    with pytest.warns(UserWarning, match="150 of the 4050 rows"):
        found = libgraph.pipeline(table, resolution=0.1, report=page)
    assert found.cells is not None
    assert_array_equal(found.cells.kept, CELLS)
    assert_array_equal(found.communities.labels, np.arange(150) % 3)
    assert_array_equal(found.scores, libgraph.pipeline(scipy.sparse.csr_array(RAW[CELLS])).scores)
    assert "Empty droplets" in page.read_text()
    assert "b3900" in page.read_text()


def test_counts_that_are_not_named_as_cells_keep_their_rows() -> None:
    found = libgraph.pipeline(scipy.sparse.csr_array(RAW[3000:]), components=2)
    assert (found.cells, len(found.communities.labels)) == (None, 1050)


def test_each_limit_names_the_cells_that_it_drops(tmp_path: Path) -> None:
    rows = [[1, 4, 0, 0], [0, 2, 2, 0], [0, 50, 1, 0], [0, 9, 0, 0], [1, 3, 3, 3], [3, 3, 0, 0]]
    frame = pd.DataFrame(rows, index=[*"abcdef"], columns=["Mt-a", "b", "c", "d"])
    cells = libgraph.select_cells(
        frame,
        max_mito_share=0.2,
        min_counts=5,
        max_counts=50,
        min_genes=2,
        max_genes=3,
        output=tmp_path / "c.csv",
    )
    expected = ["kept", "few_counts", "many_counts", "few_genes", "many_genes", "high_mito"]
    assert cells.status.tolist() == expected
    assert pd.read_csv(tmp_path / "c.csv", index_col=0)["status"].to_dict() == dict(
        zip("abcdef", expected, strict=True)
    )


def test_limits_that_cannot_be_meant_are_refused() -> None:
    with pytest.raises(ValueError, match="few_genes, at a limit of 200"):
        libgraph.select_cells(RAW, min_genes=200)
    with pytest.raises(ValueError, match="starts with MT-"):
        libgraph.select_cells(RAW, max_mito_share=0.1)
    with pytest.raises(ValueError, match="give a share up to 1"):
        libgraph.select_cells(RAW, max_mito_share=5)
    with pytest.raises(ValueError, match="negative"):
        libgraph.select_cells(-RAW)
