"""The SVG that `write_picture` writes. tests/browser checks the labels' places."""

import re
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
import scipy.sparse
from scipy.spatial import KDTree
from scipy.spatial.distance import pdist

import libgraph

from .kinds import DATASETS, Array, Host, Kind


class Picture:
    def __init__(
        self, folder: Path, positions: Array, graph: Array = None, **options: Array
    ) -> None:
        self.path = folder / "picture.svg"
        libgraph.write_picture(self.path, positions, graph, **options)
        self.root = ElementTree.parse(self.path).getroot()

    def centres(self) -> Host:
        discs = self.root.findall(".//{*}circle")
        return np.array([[int(disc.attrib["cx"]), int(disc.attrib["cy"])] for disc in discs])

    def strokes(self, kind: str) -> Host:
        """A row for each stroke: the coordinates of its two ends, and its colour."""
        rows = []
        for path in self.root.findall(f".//*[@class='{kind}']/*"):
            x = y = 0
            for step in path.attrib["d"].split("m")[1:]:
                right, down, across, fall = [*map(int, re.findall(r"-?\d+", step)), 0][:4]
                start = x + right, y + down
                x, y = start[0] + across, start[1] + fall
                rows.append([*start, x, y, int(path.attrib["class"][1:])])
        return np.array(rows)

    def texts(self) -> list[str]:
        return [text.text or "" for text in self.root.findall(".//*[@class='wide']//{*}text")]


def grid(side: int) -> tuple[Host, Array]:
    line = scipy.sparse.eye_array(side, k=1)
    graph = scipy.sparse.kronsum(line, line).tocsr()
    return np.stack(np.divmod(np.arange(side * side), side), axis=1), graph


def test_x_runs_right_and_y_up_at_one_scale(kind: Kind, tmp_path: Path) -> None:
    corners = kind.dense(np.array([[5, 5], [9, 5], [5, 7]], dtype=np.float32))
    origin, right, above = Picture(tmp_path, corners).centres()
    assert right[1] == origin[1]
    assert above[0] == origin[0]
    assert right[0] - origin[0] == pytest.approx(2 * (origin[1] - above[1]), abs=3)
    assert right[0] > origin[0] + 100


def test_a_tilted_plane_keeps_its_distances(tmp_path: Path) -> None:
    random = np.random.default_rng(0)
    flat = random.normal(size=(40, 2)) * [3, 1]
    tilted = flat @ np.linalg.qr(random.normal(size=(3, 3)))[0][:2] + 50
    drawn = pdist(Picture(tmp_path, tilted).centres())
    np.testing.assert_allclose(drawn, pdist(flat) * drawn.max() / pdist(flat).max(), atol=3)


@pytest.mark.parametrize("scale", [0, 1e-300, 1.7e308])
@pytest.mark.parametrize("count", [0, 1, 2])
def test_any_finite_positions_fit_the_frame(count: int, scale: float, tmp_path: Path) -> None:
    picture = Picture(tmp_path, np.array([[-1.0, 1, 1], [1, -1, 0]])[:count] * scale)
    frame = [int(number) for number in picture.root.attrib["viewBox"].split()[2:]]
    assert len(picture.centres()) == count
    assert all(((centre > 0) & (centre < frame)).all() for centre in picture.centres())


def test_a_small_graph_has_each_edge_once_and_its_names(tmp_path: Path) -> None:
    table = libgraph.read_graph(DATASETS / "karate.mtx")
    angles = np.arange(34) * 2 * np.pi / 34
    circle = np.stack([np.cos(angles), np.sin(angles)], axis=1)
    expected = {frozenset(pair) for pair in zip(*table.matrix.nonzero(), strict=True)}
    for graph in (table.matrix, scipy.sparse.tril(table.matrix).tocsr()):
        picture = Picture(tmp_path, circle, graph, rows=table)
        ends = KDTree(picture.centres()).query(picture.strokes("edges")[:, :4].reshape(-1, 2, 2))[1]
        assert len(ends) == 78
        assert {frozenset(pair) for pair in ends} == expected
        assert sorted(picture.texts()) == sorted(table.ids)


def test_a_grid_keeps_all_of_its_edges(tmp_path: Path) -> None:
    assert len(Picture(tmp_path, *grid(100)).strokes("edges")) == 2 * 100 * 99


def test_text_labels_are_written_and_stay_text(tmp_path: Path) -> None:
    names = ["<script>&amp;", "a\x01b\uffff", "\u202eשם'\""]
    positions = np.repeat([[0, 0], [1, 0], [0, 1]], 4, axis=0)
    picture = Picture(tmp_path, positions, labels=np.repeat(names, 4))
    assert sorted(picture.texts()) == ["<script>&amp;", "a\ufffdb\ufffd", "שם'\""]


@pytest.mark.parametrize(
    ("labels", "texts"),
    [
        (["x", "y", None], ["x", "y"]),
        (["x", "y", np.nan], ["x", "y"]),
        ([3, 8, np.nan], ["3", "8"]),
    ],
)
def test_a_missing_label_is_grey(labels: list[object], texts: list[str], tmp_path: Path) -> None:
    picture = Picture(tmp_path, np.eye(3)[:, :2], labels=labels)
    assert sorted(picture.texts()) == texts
    assert len(picture.root.findall(".//{*}circle[@class='c12']")) == 1


def test_touching_groups_differ_in_colour(tmp_path: Path) -> None:
    positions = grid(80)[0]
    labels = np.random.default_rng(0).permutation(100)[positions // 8 @ [10, 1]]
    dots = Picture(tmp_path, positions, labels=labels).strokes("dots")
    colours = dots[np.lexsort((dots[:, 1], dots[:, 0])), 4].reshape(80, 80)[::8, ::8]
    assert (colours[1:] != colours[:-1]).all()
    assert (colours[:, 1:] != colours[:, :-1]).all()


# Machado, Oliveira and Fernandes (2009), at full severity, and Ottosson's matrices for Oklab.
VISIONS: dict[str, Array] = {
    "normal": np.eye(3),
    "protanopia": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deuteranopia": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritanopia": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}
CONES = [[0.4122, 0.5363, 0.0514], [0.2119, 0.6807, 0.1074], [0.0883, 0.2817, 0.6300]]
OKLAB = [[0.2105, 0.7936, -0.0041], [1.9780, -2.4286, 0.4506], [0.0259, 0.7828, -0.8087]]


@pytest.mark.parametrize("vision", VISIONS)
def test_twelve_groups_differ_for_colour_blind_readers(vision: str, tmp_path: Path) -> None:
    picture = Picture(tmp_path, grid(4)[0][:12], labels=np.arange(12))
    style = dict(re.findall(r"\.(c\d+)\{color:#(\w+)", picture.root.findtext("{*}style", "")))
    fills = [style[disc.attrib["class"]] for disc in picture.root.findall(".//{*}circle")]
    linear = (np.array([[*bytes.fromhex(fill)] for fill in fills]) / 255) ** 2.2
    seen = np.clip(VISIONS[vision] @ linear.T, 0, 1)
    assert pdist((OKLAB @ np.cbrt(CONES @ seen)).T).min() > 0.095


def test_a_crowd_is_sampled_fairly_and_a_lone_vertex_stays(tmp_path: Path) -> None:
    random = np.random.default_rng(0)
    count = 300_000
    positions = random.random((count, 2))
    positions[count // 2] = [1.3, 0.5]
    ends = random.integers(count, size=(2, count))
    graph = scipy.sparse.csr_array((np.ones(count), tuple(ends)), shape=(count, count))
    picture = Picture(tmp_path, positions, graph, labels=np.arange(count) // (count * 3 // 4))
    dots = picture.strokes("dots")
    assert picture.path.stat().st_size < 2_000_000
    assert dots[:, 4].mean() == pytest.approx(1 / 4, abs=0.01)
    assert (dots[:, 0] > 1800).sum() == 1
    # Two random ends lie in different groups with a probability of 2 * 1/4 * 3/4.
    assert (picture.strokes("edges")[:, 4] > 1).mean() == pytest.approx(3 / 8, abs=0.04)


def test_what_cannot_be_drawn_is_refused(tmp_path: Path) -> None:
    positions, graph = grid(2)
    cases: dict[str, Array] = {
        "2 or 3 coordinates": (np.zeros((4, 4)), graph, None),
        "`positions` has 3 rows": (positions[:3], graph, None),
        "`labels` has 2 rows": (positions, graph, ["a", "b"]),
        "row 1 ": (np.array([[0, 0], [np.nan, 1]]), None, None),
    }
    for words, (places, edges, labels) in cases.items():
        with pytest.raises(ValueError, match=words):
            libgraph.write_picture(tmp_path / "picture.svg", places, edges, labels=labels)
    assert not list(tmp_path.iterdir())
