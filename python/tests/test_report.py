"""The page of HTML that the keyword `report` writes."""

import re
from pathlib import Path

import pandas as pd
import pytest

import libgraph

from .kinds import DATASETS, Array, Host, Kind


def test_a_report_states_the_modularity(kind: Kind, triangles: Array, tmp_path: Path) -> None:
    libgraph.louvain(kind.sparse(triangles), report=tmp_path / "one-way.html")
    libgraph.louvain(kind.sparse((triangles + triangles.T).tocsr()), report=tmp_path / "both.html")
    page = (tmp_path / "one-way.html").read_text()
    assert "Louvain" in page
    # Each triangle has 3 of the 7 edges and half of the degrees.
    assert f"{2 * (3 / 7 - 1 / 4):.3f}" in page
    assert page == (tmp_path / "both.html").read_text()


def test_a_report_names_the_vertices_of_a_table(tmp_path: Path) -> None:
    libgraph.leiden(libgraph.read_graph(DATASETS / "lesmis.tsv"), report=tmp_path / "page.html")
    assert "Valjean" in (tmp_path / "page.html").read_text()


def test_a_report_names_the_columns_of_a_frame(points: Host, tmp_path: Path) -> None:
    frame = pd.DataFrame(points, columns=[f"gene<{column}>" for column in range(7)])
    libgraph.pipeline(frame, report=tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text()
    assert all(f"gene&lt;{column}&gt;" in page for column in range(3))


def test_a_report_names_the_columns_and_classes_of_a_table(tmp_path: Path) -> None:
    iris = libgraph.read_matrix(DATASETS / "iris.csv", label_column="species")
    libgraph.pipeline(iris, report=tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text()
    assert "setosa" in page
    assert iris.column_ids[2] in page


def test_a_report_waits_for_its_group(triangles: Array, tmp_path: Path) -> None:
    with libgraph.outputs_together():
        libgraph.leiden(triangles, report=tmp_path / "page.html")
        assert not (tmp_path / "page.html").exists()
    assert (tmp_path / "page.html").exists()


def test_a_bad_path_fails_before_the_work(points: Host, tmp_path: Path) -> None:
    steps: dict[str, float] = {}
    device = libgraph.Device("cpu", progress=steps.__setitem__)
    with pytest.raises(OSError, match="absent"):
        libgraph.pipeline(points, report=tmp_path / "absent/page.html", device=device)
    assert not steps


def test_a_report_describes_communities_by_their_attributes(tmp_path: Path) -> None:
    graph = libgraph.read_graph(DATASETS / "karate.mtx")
    clubs = ["judo" if label == 0 else "karate" for label in libgraph.leiden(graph).labels]
    names = [f"Member {number}" for number in graph.ids]
    nodes = pd.DataFrame({"id": graph.ids, "name": names, "club": clubs})
    libgraph.leiden(libgraph.with_attributes(graph, nodes), report=tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text()
    assert "<bdi>judo</bdi> 100%" in page
    # The club's president has the most friends.
    assert "<bdi>Member 34</bdi></h3>" in page


def test_a_report_draws_the_layout_of_its_seed_or_any_positions(tmp_path: Path) -> None:
    def discs(name: str) -> set[str]:
        return set(re.findall(r"cx='\d+' cy='\d+'", (tmp_path / name).read_text()))

    graph = libgraph.read_graph(DATASETS / "karate.mtx")
    positions = libgraph.layout(graph, seed=5)
    libgraph.write_picture(tmp_path / "picture.svg", positions)
    libgraph.leiden(graph, seed=5, report=tmp_path / "seeded.html")
    libgraph.leiden(graph, report=tmp_path / "given.html", positions=positions)
    assert len(discs("picture.svg")) == 34
    assert discs("seeded.html") == discs("given.html") == discs("picture.svg")
    with pytest.raises(ValueError, match="only for a report"):
        libgraph.leiden(graph, positions=positions)
