"""Times the matching of names against TfidfVectorizer with sparse_dot_topn, and prints a table.

    python3 bench/names.py build/release/graphtool
    python3 bench/names.py build/release/graphtool --file places.csv

It needs pandas, scikit-learn, sparse_dot_topn and Faker. Faker makes the names, unless --file gives
a CSV with the columns id and name. Each side goes from that file to a CSV of pairs with their
texts, on the CPU. Ours is the whole command, and the peer's time leaves out starting Python and its
imports. They take turns, and the best run counts.

It exits with 1 if their similarities differ.
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy
import pandas
from faker import Faker
from sklearn.feature_extraction.text import TfidfVectorizer
from sparse_dot_topn import sp_matmul_topn

LOCALES = ("en_US", "en_GB", "de_DE", "fr_FR", "es_ES", "it_IT", "pl_PL", "ru_RU")
MISTYPED_SHARE = 0.2
TOP = 10
TOLERANCE = 1e-6


@dataclass(frozen=True)
class Case:
    source: Path
    tokens: str
    threshold: float | None
    threads: int


def write_names(path: Path, count: int) -> None:
    """People and companies of eight countries. Some repeat an earlier one, less a character."""
    Faker.seed(1)
    draw = random.Random(1)
    fakers = [Faker(locale) for locale in LOCALES]
    names: list[str] = []
    while len(names) < count:
        if names and draw.random() < MISTYPED_SHARE:
            name = draw.choice(names)
            at = draw.randrange(len(name))
            names.append(name[:at] + name[at + 1 :])
        else:
            faker = draw.choice(fakers)
            names.append(faker.name() if draw.random() < 0.5 else faker.company())
    pandas.DataFrame({"name": names}).to_csv(path, index_label="id")


def run_ours(graphtool: Path, case: Case, output: Path) -> None:
    options = f"--text-column name --tokens {case.tokens} --top {TOP} --threads {case.threads}"
    options += f" --threshold {case.threshold}" if case.threshold else ""
    command = [str(graphtool), "similarity", str(case.source), "-o", str(output), *options.split()]
    subprocess.run([*command, "--device", "cpu", "--quiet"], check=True)


def run_peer(case: Case, output: Path) -> None:
    table = pandas.read_csv(case.source, dtype=str, keep_default_na=False)
    length = int(case.tokens.partition(":")[2] or 1)
    analyzer = "word" if case.tokens == "word" else "char_wb"
    vectorizer = TfidfVectorizer(
        analyzer=analyzer, ngram_range=(length, length), dtype=numpy.float32
    )
    rows = vectorizer.fit_transform(table["name"])
    best = sp_matmul_topn(
        rows, rows.T.tocsr(), TOP + 1, case.threshold, sort=True, n_threads=case.threads
    ).tocoo()
    others = best.row != best.col
    ends = best.row[others], best.col[others]
    ids, names = table["id"].to_numpy(), table["name"].to_numpy()
    columns = {"source": ids[ends[0]], "target": ids[ends[1]], "similarity": best.data[others]}
    texts = {"source_text": names[ends[0]], "target_text": names[ends[1]]}
    pandas.DataFrame(columns | texts).to_csv(output, index=False)


def timed(run: Callable[[], None]) -> tuple[float, float]:
    """The seconds that pass, and those of the processors."""
    start, used = time.perf_counter(), sum(os.times()[:4])
    run()
    return time.perf_counter() - start, sum(os.times()[:4]) - used


def largest_difference(ours: Path, theirs: Path, threshold: float | None) -> float:
    """Compares each name's similarities by rank, since ties may list different names. A pair that
    only one side lists must lie at the threshold."""
    ranked = []
    for path in ours, theirs:
        pairs = pandas.read_csv(path, usecols=["source", "similarity"])
        pairs["rank"] = pairs.groupby("source").cumcount()
        ranked.append(pairs[pairs["rank"] < TOP].set_index(["source", "rank"])["similarity"])
    return float(ranked[0].sub(ranked[1], fill_value=threshold or 0).abs().max())


def compare(graphtool: Path, case: Case, folder: Path, repeats: int) -> bool:
    outputs = folder / "ours.csv", folder / "theirs.csv"
    sides = partial(run_ours, graphtool, case, outputs[0]), partial(run_peer, case, outputs[1])
    times = numpy.min([[timed(side) for side in sides] for _ in range(repeats)], axis=0)
    difference = largest_difference(*outputs, case.threshold)
    figures = [f"{wall:.2f} ({cpu:.2f})" for wall, cpu in (*times, times[1] / times[0])]
    cells = case.tokens, case.threshold or "none", *figures, f"{difference:.1e}"
    print("|", " | ".join(map(str, cells)), "|", flush=True)
    return difference <= TOLERANCE


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("graphtool", type=Path)
    parser.add_argument("--file", type=Path, help="a CSV with the columns id and name")
    parser.add_argument("--names", type=int, default=100_000, help="how many; default 100,000")
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    print("| Tokens | Threshold | libgraph, s (CPU s) | Peer, s (CPU s) | Ratio | Difference |")
    print("|---|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        source = arguments.file or folder / "names.csv"
        if not arguments.file:
            write_names(source, arguments.names)
        cases = [
            Case(source, tokens, threshold, arguments.threads)
            for tokens, threshold in (("char:3", 0.8), ("char:3", None), ("word", 0.8))
        ]
        agreed = [compare(arguments.graphtool, it, folder, arguments.repeats) for it in cases]
    return int(not all(agreed))


if __name__ == "__main__":
    sys.exit(main())
