"""Every command that computes or writes, on generated inputs."""

import subprocess
from pathlib import Path

from tool import GRAPHTOOL

COMMANDS = [
    "convert graph.mtx out/graph.tsv.gz",
    "components graph.mtx -o out/labels.tsv",
    "pagerank graph.mtx -o out/scores.tsv",
    "betweenness graph.mtx --samples 8 --top 100 -o out/scores.tsv",
    "subgraph graph.mtx --around 1 --hops 3 -o out/part.tsv",
    "louvain graph.mtx -o out/labels.tsv",
    "leiden graph.mtx --validate -o out/labels.tsv",
    "layout graph.mtx --epochs 20 --labels graph.mtx.labels -o out/graph.svg",
    "score graph.mtx graph.mtx.labels -o out/scores.tsv",
    "similarity graph.mtx --top 5 -o out/pairs.npz",
    "similarity points.npy --dense -o out/dense.npy",
    "knn points.npy -k 10 --graph snn -o out/graph.mtx",
    "knn points.npy -k 10 --recall 0.9 -o out/lists.tsv",
    "classify points.npy --queries points.npy -k 5 --labels points.npy.labels -o out/labels.tsv",
    "pca points.npy --components 10 -o out/scores.npy",
    "pipeline points.npy -o out/folder",
]


def generate_inputs(folder: Path, vertices: int, rows: int, cols: int) -> None:
    for command in (
        f"planted --vertices {vertices} --communities 50 -o graph.mtx",
        f"points --rows {rows} --cols {cols} -o points.npy",
    ):
        subprocess.run([GRAPHTOOL, "generate", "-q", *command.split()], cwd=folder, check=True)
    (folder / "out").mkdir()
