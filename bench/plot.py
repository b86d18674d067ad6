"""Draws time against modularity as an SVG, with a panel for each graph.

    python3 bench/plot.py [bench/communities.tsv] [-o docs/communities.svg]

run.py --tsv writes the rows. A line joins the efforts of one program on one device.
"""

import argparse
import math
from collections.abc import Iterator
from html import escape
from pathlib import Path

import results
from results import Result

ROOT = Path(__file__).resolve().parent.parent

PANELS_IN_A_ROW = 3
PANEL_WIDTH, PANEL_HEIGHT = 290, 225
LEFT, RIGHT, TOP, BOTTOM = 68, 276, 32, 180  # of the axes, in a panel
LINE_HEIGHT = 18

# Okabe and Ito's colours, which stay apart for readers who are colour-blind.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#999999")
# The outline of each effort's mark, around the origin. A peer has no effort.
MARKS = {
    "fast": "M0-5L5 4H-5Z",
    "default": "M-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0",
    "best": "M0-5.5L5.5 0L0 5.5L-5.5 0Z",
    "": "M-3.5-3.5h7v7h-7Z",
}


def series_of(result: Result) -> str:
    return f"{result.program}, {'GPU' if result.device == 'cuda' else 'CPU'}"


def text(x: float, y: float, words: str, anchor: str = "middle", extra: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}"{extra}>{escape(words)}</text>'


def line(points: list[tuple[float, float]], colour: str, extra: str = "") -> str:
    path = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
    return f'<polyline points="{path}" fill="none" stroke="{colour}"{extra}/>'


def mark(x: float, y: float, effort: str, colour: str) -> str:
    return f'<path transform="translate({x:.1f} {y:.1f})" d="{MARKS[effort]}" fill="{colour}"/>'


def open_svg(width: int, height: int, title: str) -> Iterator[str]:
    yield (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="11" fill="#222">'
    )
    yield f"<title>{title}</title>"
    # A ground of its own keeps it readable on a dark page.
    yield f'<rect width="{width}" height="{height}" rx="6" fill="#fff"/>'


def modularity_ticks(values: list[float]) -> tuple[list[float], int]:
    """Round numbers that enclose the values with a margin, and the decimals that they need."""
    margin = max(max(values) - min(values), 1e-4) / 20
    low, high = min(values) - margin, max(values) + margin
    power = 10.0 ** math.floor(math.log10((high - low) / 5))
    step = next(power * factor for factor in (1, 2, 5, 10) if (high - low) / (power * factor) <= 5)
    ticks = [step * index for index in range(math.floor(low / step), math.ceil(high / step) + 1)]
    return ticks, max(0, -math.floor(math.log10(step) + 1e-9))


def draw_panel(graph: str, rows: list[Result], colours: dict[str, str]) -> Iterator[str]:
    first = math.floor(math.log10(min(row.ms for row in rows) / 1.1))
    last = math.ceil(math.log10(max(row.ms for row in rows) * 1.1))
    ticks, decimals = modularity_ticks([row.modularity for row in rows])

    def x_of(ms: float) -> float:
        return LEFT + (RIGHT - LEFT) * (math.log10(ms) - first) / (last - first)

    def y_of(modularity: float) -> float:
        return BOTTOM - (BOTTOM - TOP) * (modularity - ticks[0]) / (ticks[-1] - ticks[0])

    yield text((LEFT + RIGHT) / 2, TOP - 10, graph, extra=' font-weight="bold" font-size="13"')
    yield text((LEFT + RIGHT) / 2, BOTTOM + 32, "time")
    yield text(-(TOP + BOTTOM) / 2, 14, "modularity", extra=' transform="rotate(-90)"')
    for ms in (10.0**power for power in range(first, last + 1)):
        yield line([(x_of(ms), TOP), (x_of(ms), BOTTOM)], "#ddd")
        yield text(x_of(ms), BOTTOM + 16, f"{ms:g} ms" if ms < 1000 else f"{ms / 1000:g} s")
    for tick in ticks:
        yield line([(LEFT, y_of(tick)), (RIGHT, y_of(tick))], "#ddd")
        yield text(LEFT - 5, y_of(tick) + 4, f"{tick:.{decimals}f}", "end")
    for series, colour in colours.items():
        own = [row for effort in MARKS for row in rows if row.effort == effort]
        own = [row for row in own if series_of(row) == series]
        if len(own) > 1:
            yield line([(x_of(row.ms), y_of(row.modularity)) for row in own], colour)
        for row in own:
            yield mark(x_of(row.ms), y_of(row.modularity), row.effort, colour)


def draw_legend(rows: list[Result], colours: dict[str, str]) -> Iterator[str]:
    with_efforts = {series_of(row) for row in rows if row.effort}
    entries = [
        (series, "default" if series in with_efforts else "", colour)
        for series, colour in colours.items()
    ]
    used = {row.effort for row in rows if row.effort}
    entries += [(f"effort {effort}", effort, "#666") for effort in MARKS if effort in used]
    for index, (words, effort, colour) in enumerate(entries):
        y = TOP + LINE_HEIGHT * index
        yield mark(LEFT, y, effort, colour)
        yield text(LEFT + 12, y + 4, words, "start")


def draw(rows: list[Result]) -> Iterator[str]:
    if not rows:
        raise ValueError("there are no rows; add some with run.py --tsv")
    if unknown := {row.effort for row in rows} - MARKS.keys():
        raise ValueError(f"there is no effort {min(unknown)}")
    ours_first = sorted(rows, key=lambda row: not row.effort)
    series = list(dict.fromkeys(map(series_of, ours_first)))
    if len(series) > len(COLOURS):
        raise ValueError(f"there are over {len(COLOURS)} programs; draw each device on its own")
    colours = dict(zip(series, COLOURS, strict=False))
    graphs = dict.fromkeys(row.graph for row in rows)
    panels = [draw_panel(name, [r for r in rows if r.graph == name], colours) for name in graphs]
    panels.append(draw_legend(rows, colours))
    width = PANEL_WIDTH * min(len(panels), PANELS_IN_A_ROW) + 10
    height = PANEL_HEIGHT * math.ceil(len(panels) / PANELS_IN_A_ROW)
    yield from open_svg(width, height, "Time against modularity; up and to the left is better")
    for index, panel in enumerate(panels):
        down, across = divmod(index, PANELS_IN_A_ROW)
        yield f'<g transform="translate({across * PANEL_WIDTH} {down * PANEL_HEIGHT})">'
        yield from panel
        yield "</g>"
    yield "</svg>"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("tsv", nargs="?", type=Path, default=ROOT / "bench/communities.tsv")
    parser.add_argument("-o", "--output", type=Path, default=ROOT / "docs/communities.svg")
    arguments = parser.parse_args()
    try:
        arguments.output.write_text("\n".join(draw(results.read(arguments.tsv))) + "\n")
    except (OSError, ValueError) as error:
        parser.exit(1, f"{parser.prog}: {error}\n")


if __name__ == "__main__":
    main()
