"""A report and a picture in a real browser, on a wide screen and on a phone's."""

import csv
import itertools
import random
from pathlib import Path

from browser import Browser
from tool import ROOT, ToolTest

SCREENS = [(1280, 800), (360, 640)]
NAMES = [
    "<script>document.title=1</script>",
    "<img src=absent.png onerror=alert(1)>",
    "</bdi></svg></style>&amp;",
    'it\'s "quoted" ]]> <!--',
    "שלום עולם (2)",
    "東京都の大学と研究所",
    "W" * 300,
]
BOXES = """[...document.querySelectorAll(%r)].map(it => it.getBoundingClientRect())
    .filter(box => box.width > 0).map(box => [box.left, box.top, box.right, box.bottom])"""
TEXTS = "[...document.querySelectorAll(%r)].map(it => it.textContent)"


class InBrowser(ToolTest):
    browser: Browser

    @classmethod
    def setUpClass(cls) -> None:
        cls.browser = Browser()
        cls.addClassCleanup(cls.browser.close)

    def write_hostile_graph(self) -> None:
        """Forty stars that hang together, whose vertices have the names above."""
        generator = random.Random(1)
        stars, size = 40, 25
        with (self.folder / "edges.txt").open("w") as edges:
            for vertex in range(stars * size):
                if vertex % size:
                    print(vertex, vertex - vertex % size, file=edges)
                else:
                    print(vertex, generator.randrange(stars * size), file=edges)
        with (self.folder / "nodes.csv").open("w", newline="", encoding="utf-8") as nodes:
            writer = csv.writer(nodes)
            writer.writerow(["id", "name", NAMES[1]])
            for vertex in range(stars * size):
                kind = NAMES[vertex // size % len(NAMES)]
                writer.writerow([vertex, kind, kind])

    def check_picture(self, path: Path, width: int, height: int) -> list[float]:
        """Opens a file, checks what holds for any picture, and gives the picture's box."""
        self.browser.open(path, width, height)
        requests = self.browser.seen("Network.requestWillBeSent")
        self.assertEqual([request["request"]["url"] for request in requests], [path.as_uri()])
        # Whatever the page's own policy blocked would be logged.
        self.assertEqual(self.browser.seen("Log.entryAdded"), [])
        self.assertEqual(self.browser.evaluate(TEXTS % "script, img, parsererror"), [])
        (frame,) = self.browser.evaluate(BOXES % ".picture > rect")
        labels = self.browser.evaluate(BOXES % ".tag, .names text")
        self.assertGreaterEqual(len(labels), 6)
        for left, top, right, bottom in labels:
            self.assertTrue(frame[0] <= left and right <= frame[2], (left, right, frame))
            self.assertTrue(frame[1] <= top and bottom <= frame[3], (top, bottom, frame))
            self.assertGreater(bottom - top, 10, "a label is too small to read")
        for a, b in itertools.combinations(labels, 2):
            apart = a[2] <= b[0] or b[2] <= a[0] or a[3] <= b[1] or b[3] <= a[1]
            self.assertTrue(apart, f"the labels at {a} and {b} overlap")
        return list(frame)

    def check_report(self, path: Path) -> None:
        for width, height in SCREENS:
            with self.subTest(width=width):
                left, top, right, bottom = self.check_picture(path, width, height)
                self.assertLess(top, height / 3)
                self.assertGreater(right - left, width / 2)
                self.assertGreater(bottom - top, 100)
                others = self.browser.evaluate(BOXES % "nav, h2, article, .warning")
                self.assertTrue(all(box[0] >= right or box[1] >= bottom for box in others))
                self.browser.evaluate("document.querySelector('details')?.toggleAttribute('open')")
                page = "(it => it.scrollWidth - it.clientWidth)(document.documentElement)"
                self.assertEqual(self.browser.evaluate(page), 0)
                spilling = """[...document.querySelectorAll('section, article, li')]
                    .filter(it => it.scrollWidth > it.clientWidth).map(it => it.id)"""
                self.assertEqual(self.browser.evaluate(spilling), [])

    def test_a_report_with_hostile_names(self) -> None:
        self.write_hostile_graph()
        self.graphtool("leiden", "edges.txt", "--nodes", "nodes.csv", "--report", "report.html")
        self.check_report(self.folder / "report.html")
        shown = self.browser.evaluate("document.body.innerText")
        for name in NAMES:
            self.assertIn(name[:50], shown)
        self.assertEqual(self.browser.evaluate("document.title"), "Communities of edges.txt")

    def test_a_report_that_names_every_vertex(self) -> None:
        self.graphtool("leiden", ROOT / "datasets/lesmis.tsv", "--report", "report.html")
        self.check_report(self.folder / "report.html")
        self.assertIn("Valjean", self.browser.evaluate(TEXTS % ".wide .names text"))

    def test_the_report_of_a_pipeline(self) -> None:
        self.graphtool("pipeline", ROOT / "datasets/iris.csv", "--resolution", "2", "-o", "out")
        self.check_report(self.folder / "out/report.html")

    def test_a_picture_with_hostile_labels(self) -> None:
        self.write_hostile_graph()
        with (self.folder / "labels.csv").open("w", newline="", encoding="utf-8") as labels:
            rows = [(vertex, NAMES[vertex // 25 % len(NAMES)]) for vertex in range(1000)]
            csv.writer(labels).writerows([("vertex", "label"), *rows])
        self.graphtool("layout", "edges.txt", "--labels", "labels.csv", "-o", "picture.svg")
        for width, height in SCREENS:
            self.check_picture(self.folder / "picture.svg", width, height)
        self.assertIn(NAMES[2], self.browser.evaluate(TEXTS % ".wide text"))
