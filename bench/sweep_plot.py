"""Draws the sweep as an SVG, with a panel of times and floors for each axis.

    python3 bench/sweep_plot.py [bench/sweep.tsv] [-o docs/sweep.svg]

sweep.py --tsv writes the points.
"""

import argparse
import math
from collections.abc import Iterator
from pathlib import Path

from plot import COLOURS, ROOT, line, mark, open_svg, text
from sweep_shapes import CLIFF, Point

PANEL_WIDTH, PANEL_HEIGHT = 440, 260
LEFT, RIGHT, TOP, BOTTOM = 58, 426, 46, 216  # of the axes, in a panel
LEGEND_STEP = 115

# The panels in rows of two. That of the metrics takes a whole row, with room for their names.
TITLES = {
    "width": "Columns",
    "k": "Neighbours",
    "density": "Density of 1,024 sparse columns",
    "queries": "Queries of an index",
    "metric": "Metric",
}
NAMES_HEIGHT = 50


def read(path: Path) -> list[Point]:
    header, *lines = path.read_text().splitlines() or [""]
    if tuple(header.split("\t")) != Point._fields or not lines:
        raise ValueError(f"{path}: has no points under the header {', '.join(Point._fields)}")
    points = []
    for number, fields in enumerate(lines, start=2):
        try:
            axis, series, at, ms, floor_ms, jump = fields.split("\t")
            points.append(Point(axis, series, at, float(ms), float(floor_ms), float(jump)))
        except ValueError as error:
            raise ValueError(f"{path}:{number}: {error}") from None
    return points


def place_values(axis: str, points: list[Point], right: float) -> dict[str, float]:
    """The x of each value. Numbers lie on a logarithmic scale, and names are evenly spaced."""
    values = list(dict.fromkeys(point.at for point in points))
    keys = range(len(values)) if axis == "metric" else [math.log(float(at)) for at in values]
    step = (right - LEFT - 20) / (max(keys) - min(keys) or 1)
    return {at: LEFT + 10 + step * (key - min(keys)) for at, key in zip(values, keys, strict=True)}


def draw_values(axis: str, xs: dict[str, float]) -> Iterator[str]:
    last = -math.inf
    for at, x in sorted(xs.items(), key=lambda item: item[1]):
        if axis == "metric":
            yield text(x, BOTTOM + 14, at, "end", f' transform="rotate(-40 {x:.1f} {BOTTOM + 14})"')
        elif x - last > 30:
            yield text(x, BOTTOM + 16, at)
            last = x


def draw_panel(axis: str, points: list[Point]) -> Iterator[str]:
    right = RIGHT + PANEL_WIDTH * (axis == "metric")
    xs = place_values(axis, points, right)
    low = math.floor(math.log10(min(min(point.floor_ms, point.ms) for point in points)))
    high = math.ceil(math.log10(1.1 * max(max(point.floor_ms, point.ms) for point in points)))

    def y_of(ms: float) -> float:
        return BOTTOM - (BOTTOM - TOP) * (math.log10(ms) - low) / (high - low)

    yield text((LEFT + right) / 2, 18, TITLES[axis], extra=' font-weight="bold" font-size="13"')
    for ms in (10.0**power for power in range(low, high + 1)):
        yield line([(LEFT, y_of(ms)), (right, y_of(ms))], "#ddd")
        yield text(LEFT - 5, y_of(ms) + 4, f"{ms:g} ms" if ms < 1000 else f"{ms / 1000:g} s", "end")
    yield from draw_values(axis, xs)
    for index, series in enumerate(dict.fromkeys(point.series for point in points)):
        own, colour = [point for point in points if point.series == series], COLOURS[index]
        yield mark(LEFT + 4 + LEGEND_STEP * index, TOP - 14, "default", colour)
        yield text(LEFT + 14 + LEGEND_STEP * index, TOP - 10, series, "start")
        floors = [(xs[point.at], y_of(point.floor_ms)) for point in own]
        dashes = [[(x - 8, y), (x + 8, y)] for x, y in floors] if axis == "metric" else [floors]
        yield from (line(dash, colour, ' stroke-dasharray="3 3"') for dash in dashes)
        if axis != "metric":
            yield line([(xs[point.at], y_of(point.ms)) for point in own], colour)
        for point in own:
            x, y = xs[point.at], y_of(point.ms)
            yield f'<circle cx="{x:.1f}" cy="{y:.1f}" r="2.5" fill="{colour}"/>'
            if point.jump > CLIFF:
                yield f'<circle cx="{x:.1f}" cy="{y:.1f}" r="6" fill="none" stroke="#000"/>'


def draw(points: list[Point]) -> Iterator[str]:
    if unknown := {point.axis for point in points} - TITLES.keys():
        raise ValueError(f"there is no axis {min(unknown)}")
    width, height = 2 * PANEL_WIDTH, 3 * PANEL_HEIGHT + NAMES_HEIGHT
    yield from open_svg(width, height, "The time of an exact search by its shape; lower is better")
    for index, axis in enumerate(TITLES):
        if own := [point for point in points if point.axis == axis]:
            down, across = divmod(index, 2)
            yield f'<g transform="translate({across * PANEL_WIDTH} {down * PANEL_HEIGHT})">'
            yield from draw_panel(axis, own)
            yield "</g>"
    key = f"Dashes are floors. A ring marks a point over {CLIFF} times worse than a neighbour."
    yield text(width / 2, height - 12, key)
    yield "</svg>"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("tsv", nargs="?", type=Path, default=ROOT / "bench/sweep.tsv")
    parser.add_argument("-o", "--output", type=Path, default=ROOT / "docs/sweep.svg")
    arguments = parser.parse_args()
    try:
        arguments.output.write_text("\n".join(draw(read(arguments.tsv))) + "\n")
    except (OSError, ValueError) as error:
        parser.exit(1, f"{parser.prog}: {error}\n")


if __name__ == "__main__":
    main()
