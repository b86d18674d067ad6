"""Bad input raises an ordinary exception that names it, and leaves the package usable."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import pytest
import scipy.sparse

import libgraph
from libgraph import Device, knn, louvain, similarity, similarity_lists

from .kinds import Array, Kind

EYE = np.eye(4, dtype=np.float32)
READ_ONLY = np.broadcast_to(EYE, (4, 4))

CASES: list[tuple[type[Exception], str, Callable[[], object]]] = [
    (TypeError, "k is 2.5", lambda: knn(EYE, 2.5)),  # type: ignore[arg-type]
    (ValueError, "k is 0", lambda: knn(EYE, 0)),
    (ValueError, "k is 4", lambda: knn(EYE, 4)),
    (ValueError, "k is 10{30}", lambda: knn(EYE, 10**30)),
    (ValueError, "seed is -1", lambda: louvain(EYE, seed=-1)),
    (ValueError, "recall is 2", lambda: knn(EYE, 1, recall=2)),
    (TypeError, "p is 'two'", lambda: knn(EYE, 1, p="two")),  # type: ignore[arg-type]
    (ValueError, "cosine.*jaccard", lambda: knn(EYE, 1, metric="near")),
    (TypeError, "metric is <built-in", lambda: knn(EYE, 1, metric=max)),  # type: ignore[arg-type]
    (ValueError, "fast, default, best", lambda: louvain(EYE, effort="most")),
    (TypeError, "louvain.*'sed'", lambda: louvain(EYE, sed=1)),  # type: ignore[call-overload]
    (ValueError, "resolution", lambda: louvain(EYE, resolution=-1)),
    (ValueError, "resolution", lambda: louvain(EYE, resolution=[])),
    (ValueError, "square", lambda: louvain(EYE[:3])),
    (ValueError, "negative", lambda: louvain(-EYE)),
    (ValueError, r"rows has the shape \(4,\)", lambda: knn(EYE[0], 1)),
    (ValueError, r"graph has the shape \(1, 4, 4\)", lambda: louvain(EYE[None])),
    (ValueError, r"graph has the shape \(4,\)", lambda: louvain(scipy.sparse.coo_array(EYE[0]))),
    (TypeError, "holds object", lambda: knn(None, 1)),
    (TypeError, "holds <U", lambda: louvain([["a"]])),
    (ValueError, "masked", lambda: knn(np.ma.masked_equal(EYE, 1), 1)),
    (ValueError, "columns", lambda: similarity(EYE, EYE[:, :3])),
    (TypeError, "labels is sparse", lambda: libgraph.score(EYE, scipy.sparse.csr_array(EYE))),
    (ValueError, "3 labels for 4 rows", lambda: libgraph.classify(EYE, [1, 2, 3], 1)),
    (ValueError, "euclidean", lambda: libgraph.neighbor_graph(EYE, 1, kind="similarity")),
    (ValueError, "threshold", lambda: similarity_lists(EYE)),
    (ValueError, "NaN", lambda: similarity_lists(EYE, top=1, threshold=np.nan)),
    (TypeError, "give range", lambda: similarity(EYE, rows=range(0, 4, 2))),
    (ValueError, "row", lambda: similarity(EYE, rows=range(2, 10**12))),
    (ValueError, "read-only", lambda: similarity(EYE, out=READ_ONLY)),
    (TypeError, "out must be", lambda: similarity(EYE, out=EYE.tolist())),
    (TypeError, "out must be", lambda: similarity(EYE, out=EYE.astype(">f4"))),
    (ValueError, "3 x 4", lambda: similarity(EYE, out=np.empty((3, 4)))),
    (ValueError, "components", lambda: libgraph.pca(EYE, 5)),
    (ValueError, "gpu", lambda: knn(EYE, 1, device="gpu")),
    (TypeError, "device is 0", lambda: knn(EYE, 1, device=0)),  # type: ignore[arg-type]
    (RuntimeError, "(?i)cuda|GPU", lambda: knn(EYE, 1, device="cuda:99")),
    (ValueError, "threads", lambda: knn(EYE, 1, device=Device(threads=5000))),
    (MemoryError, "limit", lambda: louvain(EYE, device=Device(memory_limit=1))),
    (OSError, "absent.mtx", lambda: libgraph.read_graph("absent.mtx")),
    (ValueError, "null byte", lambda: libgraph.read_graph("a\0.mtx")),
    (NotImplementedError, "a.odd", lambda: libgraph.write_matrix("a.odd", EYE)),
]


@pytest.mark.parametrize(("error", "words", "call"), CASES, ids=[case[1] for case in CASES])
def test_bad_input_is_named(error: type[Exception], words: str, call: Callable[[], object]) -> None:
    with pytest.raises(error, match=words):
        call()
    assert knn([[0], [5], [6]], 1).indices.tolist() == [[1], [2], [1]]


def test_nan_is_named_by_its_row(kind: Kind) -> None:
    rows = EYE.copy()
    rows[2, 1] = np.nan
    with pytest.raises(ValueError, match="row 2 has NaN"):
        knn(kind.dense(rows), 1)


def test_complex_rows_are_refused(kind: Kind) -> None:
    with pytest.raises(TypeError, match="integers or floats"):
        knn(kind.dense(EYE * 1j), 1)


def test_a_broken_csr_is_refused(karate: Array) -> None:
    karate.indices[5] = 34
    with pytest.raises(ValueError, match="indices"):
        louvain(karate)


def test_a_bad_file_is_named_by_its_line(tmp_path: Path) -> None:
    (tmp_path / "bad.tsv").write_text("1\t2\t3\n2\t3\t4\n3\t4\tx\n")
    with pytest.raises(ValueError, match=r"bad\.tsv:3"):
        libgraph.read_graph(tmp_path / "bad.tsv")
