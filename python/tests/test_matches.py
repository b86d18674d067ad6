"""The matching of texts, against scikit-learn's TfidfVectorizer and SciPy's components."""

import csv
import random
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
import scipy.sparse
from sklearn.feature_extraction.text import TfidfVectorizer

import libgraph

from .kinds import DATASETS, Array

SCRIPTS = """
    Müller MÜLLER Mu\u0308ller Straße STRASSE ẞ Zoë d'Arc O\u2019Neil x_1 42 ½² a I & Co.
    İSTANBUL istanbul Iğdır ΟΔΟΣ οδος οδοσ ΟΔΟΣ. Σ ΔΣ'Δ Δ.Σ ⅣΣ ªΣ Москва МОСКВА ǅ
    北京 北京大学 東京タワー 서울 हिन्दी हिंदी القاهرة שָׁלוֹם กรุงเทพ 𐐀𐐁 𐐨𐐩 🙂🙂
"""  # noqa: RUF001
WORDS = SCRIPTS.split()
GAPS = [" ", " ", "  ", "\t", "\n", "\xa0", "\u3000", "\x1f", "\x85", "\u200b", "-", ", "]


def some_texts(count: int, seed: int) -> list[str]:
    draw = random.Random(seed)
    return [
        "".join(draw.choice(WORDS) + draw.choice(GAPS) for _ in range(draw.randrange(6)))[:-1]
        for _ in range(count)
    ]


def vectors_of(texts: list[str], tokens: str) -> Array:
    length = int(tokens.partition(":")[2] or 1)
    analyzer = "word" if tokens == "word" else "char_wb"
    return TfidfVectorizer(analyzer=analyzer, ngram_range=(length, length)).fit_transform(texts)


@pytest.mark.parametrize("tokens", ["word", "char:1", "char:2", "char:3", "char:6"])
@pytest.mark.parametrize("b", [None, some_texts(70, 2)], ids=["one set", "two sets"])
def test_similarities_are_those_of_scikit_learn(tokens: str, b: list[str] | None) -> None:
    a = some_texts(150, 1)
    vectors = vectors_of(a + (b or []), tokens)
    expected = (vectors[: len(a)] @ vectors[len(a) if b else 0 :].T).toarray()
    if b is None:
        np.fill_diagonal(expected, 0)
    found = libgraph.match_texts(a, b, tokens=tokens, top=len(a))
    listed = np.zeros_like(expected)
    listed[found.a_rows, found.b_rows] = found.similarities
    np.testing.assert_allclose(listed, expected, rtol=0, atol=1e-6)
    assert len(found.similarities) == np.count_nonzero(expected)
    assert found.token_count == vectors.shape[1]
    assert found.without_tokens == np.count_nonzero(vectors.sum(axis=1) == 0) > 0


def test_groups_are_the_components_of_the_pairs() -> None:
    texts = some_texts(300, 3)
    found = libgraph.match_texts(texts, threshold=0.7, upper=True)
    pairs = scipy.sparse.coo_array((found.similarities, (found.a_rows, found.b_rows)), (300, 300))
    count, labels = scipy.sparse.csgraph.connected_components(pairs, directed=False)
    assert len(set(zip(labels, found.groups, strict=True))) == count == len(found.sizes)
    assert found.sizes.tolist() == np.bincount(found.groups).tolist()
    assert found.sizes.tolist() == sorted(found.sizes, reverse=True)
    assert found.sizes[0] > 2
    sums = (pairs + pairs.T).astype(float).sum(axis=1)
    for group, representative in enumerate(found.representatives):
        assert found.groups[representative] == group
        assert sums[representative] == pytest.approx(sums[found.groups == group].max())


@pytest.mark.parametrize(
    "column",
    [
        ["Ann", None, "ann"],
        np.array(["Ann", "", "ann"]),
        pd.Series(["Ann", np.nan, "ann"], index=[7, 7, 3]),
        pd.Series(["Ann", None, "ann"], dtype="string"),
        pd.Series(["Ann", None, "ann"], dtype="category"),
        pl.Series(["Ann", None, "ann"]),
    ],
)
def test_a_column_may_have_missing_values(column: Array) -> None:
    found = libgraph.match_texts(column, threshold=1)
    assert (found.a_rows.tolist(), found.b_rows.tolist()) == ([0, 2], [2, 0])
    assert found.groups.tolist() == [0, 1, 0]


def test_records_go_from_a_file_to_both_tables(tmp_path: Path) -> None:
    records = libgraph.read_records(DATASETS / "suppliers.csv", "name")
    with (DATASETS / "suppliers.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    assert (records.ids, records.texts) == ([it["id"] for it in rows], [it["name"] for it in rows])
    found = libgraph.match_texts(libgraph.Records(["freight and cargo"], [17]), records, top=1)
    libgraph.write_matches(tmp_path / "pairs.csv", found)
    libgraph.write_groups(tmp_path / "groups.tsv", found)
    pair = pd.read_csv(tmp_path / "pairs.csv").iloc[0]
    assert (pair["query"], pair["match"], pair["match_text"]) == (17, "S05", rows[4]["name"])
    groups = pd.read_csv(tmp_path / "groups.tsv", sep="\t", keep_default_na=False)
    assert groups["text"].tolist() == ["freight and cargo", *records.texts]
    assert groups["size"].tolist() == [2, 1, 1, 1, 1, 2, 1, 1, 1, 1, 1]


@pytest.mark.parametrize(
    ("texts", "error", "words"),
    [
        ("Ann", TypeError, "give a list"),
        (pd.DataFrame({"name": ["Ann"]}), TypeError, "one column"),
        (["Ann", 7], TypeError, "give strings"),
        ([], ValueError, "no texts"),
        (["", None], ValueError, "no text has a token"),
        (["A\0nn"], ValueError, "null character"),
        (["Zo\udceb"], ValueError, "not UTF-8"),
        (libgraph.Records(["Ann", "Bo"], [1]), ValueError, "as many ids"),
        (libgraph.Records(["Ann", "Bo"], [1, 1]), ValueError, "the id '1' too"),
    ],
)
def test_bad_texts_are_refused(texts: Array, error: type[Exception], words: str) -> None:
    with pytest.raises(error, match=words):
        libgraph.match_texts(texts, top=1)


@pytest.mark.parametrize(("index", "ids"), [([7, 0, 1], [7, 0, 1]), ([7, 7, 1], [0, 1, 2])])
def test_a_series_is_written_under_its_index(
    index: list[int], ids: list[int], tmp_path: Path
) -> None:
    found = libgraph.match_texts(pd.Series(["Acme", "Zenith", "ACME"], index), threshold=0.9)
    libgraph.write_groups(tmp_path / "groups.csv", found)
    groups = pd.read_csv(tmp_path / "groups.csv")
    assert groups["id"].tolist() == ids
    assert groups["representative"].tolist() == [ids[0], ids[1], ids[0]]
