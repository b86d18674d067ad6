"""A report is one small, well-formed page that loads nothing, and keeps users' names as text."""

import subprocess
from html.parser import HTMLParser
from pathlib import Path

import numpy
import pandas

from tool import GRAPHTOOL, ROOT, ToolTest

HTML_TAGS = """html head meta title style body h1 h2 h3 p bdi dl dt dd div section pre em i b a span
    small strong figure figcaption nav article details summary ol li table tr th td"""
TAGS = {*f"{HTML_TAGS} svg g path rect circle text".split()}
SECTIONS = ["layout", "communities", "variance", "timings", "command", "summary"]


class Page(HTMLParser):
    def __init__(self, path: Path) -> None:
        super().__init__()
        self.open: list[str] = []
        self.tags: set[str] = set()
        self.attributes: list[tuple[str, str]] = []
        self.texts: dict[str, list[str]] = {}
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.open += [] if tag == "meta" else [tag]
        self.tags.add(tag)
        self.attributes += [(name, value or "") for name, value in attrs]

    def handle_endtag(self, tag: str) -> None:
        if self.open.pop() != tag:
            raise AssertionError(f"</{tag}> closes another element")

    def handle_data(self, data: str) -> None:
        self.texts.setdefault(self.open[-1] if self.open else "", []).append(data)


class Report(ToolTest):
    def read_page(self) -> Page:
        path = self.folder / "out/report.html"
        self.assertLess(path.stat().st_size, 3_000_000)
        page = Page(path)
        self.assertEqual(page.open, [])
        self.assertLessEqual(page.tags, TAGS)
        ids = [value for name, value in page.attributes if name == "id"]
        self.assertEqual([it for it in ids if it in SECTIONS], SECTIONS)
        for name, value in page.attributes:
            self.assertNotRegex(name, "^on|src")
            if name.endswith("href"):
                self.assertIn(value, [f"#{it}" for it in ids])
            self.assertNotRegex(value, r"\b(nan|inf)\b")
        self.assertNotRegex("".join(page.texts["style"]), r"url\(|@import")
        return page

    def test_names_stay_text_and_the_command_repeats_the_run(self) -> None:
        names = ["<b>bold</b>", "R&D &amp; more", 'it\'s "so"', "größe"]
        table = pandas.read_csv(ROOT / "datasets/iris.csv").set_axis([*names, "label"], axis=1)
        table["label"] = "</td>" + table["label"].astype(str)
        source = "<i>a b's\t.csv"
        table.to_csv(self.folder / source, index=False)
        self.graphtool("pipeline", source, "--seed", "3", "--resolution", "2", "-o", "out")
        page = self.read_page()
        self.assertLessEqual({*names, *table["label"]}, {*page.texts["bdi"]})
        labels = self.folder / "out/communities.tsv"
        before = labels.read_text()
        labels.unlink()
        subprocess.run(
            ["/bin/bash", "-c", *page.texts["pre"]],
            cwd=self.folder,
            env={"PATH": str(GRAPHTOOL.parent)},
            capture_output=True,
            check=True,
        )
        self.assertEqual(labels.read_text(), before)

    def test_the_page_stays_small_with_many_rows_communities_and_long_names(self) -> None:
        random = numpy.random.default_rng(1)
        groups = numpy.arange(30_000) % 600
        rows = 9 * random.normal(size=(600, 24))[groups] + random.normal(size=(len(groups), 24))
        table = pandas.DataFrame(rows.round(2), columns=[f"{'&' * 500}{at}" for at in range(24)])
        table["label"] = ["'" * 70] * len(table)
        table.to_csv(self.folder / "rows.csv", index=False)
        summary = self.graphtool("pipeline", "rows.csv", "--effort", "fast", "-o", "out")
        self.assertEqual(summary["communities"], 600)
        self.assertIn("the other 200 have 33%", "".join(self.read_page().texts["p"]))

    def test_one_column_and_one_community_have_every_part(self) -> None:
        numpy.save(self.folder / "rows.npy", numpy.array([[1e30], [2e30], [3e30]]))
        self.assertEqual(self.graphtool("pipeline", "rows.npy", "-o", "out")["communities"], 1)
        self.read_page()
