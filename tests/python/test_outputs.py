"""A run's files arrive together, read back whole, and still open in other programs."""

import subprocess
import tarfile
import zipfile

import networkx
import numpy
import pandas
import scipy.io
import scipy.sparse
from numpy.testing import assert_array_equal
from sklearn.datasets import load_svmlight_file

from tool import GRAPHTOOL, ROOT, ToolTest

IRIS = ROOT / "datasets/iris.csv"
KARATE = ROOT / "datasets/karate.mtx"
POINTS = "id,x,y\nzoe,0.5,0\nann,1.5,0\nbob,10.5,0\ncy,11.5,0\nfar,50.5,0\n"


class OutputTest(ToolTest):
    def write(self, name: str, text: str) -> str:
        (self.folder / name).write_text(text)
        return name

    def refusal(self, *arguments: object) -> str:
        command = list(map(str, (GRAPHTOOL, *arguments)))
        run = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, check=False)
        self.assertEqual(run.returncode, 1, run.stderr)
        return run.stderr

    def files(self) -> dict[str, bytes]:
        return {path.name: path.read_bytes() for path in self.folder.iterdir() if path.is_file()}

    def components(self, name: str, *options: str) -> list[list[str]]:
        self.graphtool("components", name, "-o", "parts.tsv", *options)
        frame = pandas.read_csv(self.folder / "parts.tsv", sep="\t", dtype=str)
        return sorted(sorted(ids) for _, ids in frame.iloc[:, 0].groupby(frame.iloc[:, 1]))


class Together(OutputTest):
    def test_one_failed_output_leaves_the_others_as_they_were(self) -> None:
        for name in ("full.npy", "full.tsv", "full.html", "full.mtx"):
            (self.folder / name).symlink_to("/dev/full")
        for name in ("old.npz", "old.tsv", "old.html", "old.mtx"):
            self.write(name, "old")
        before = self.files()
        for arguments in (
            ("pca", IRIS, "--components=2", "--model", "old.npz", "-o", "full.npy"),
            ("louvain", KARATE, "-o", "old.tsv", "--report", "full.html"),
            ("louvain", KARATE, "-o", "full.tsv", "--report", "old.html"),
            ("leiden", KARATE, "-o", "old.tsv", "--community-graph", "full.mtx"),
            ("leiden", KARATE, "-o", "full.tsv", "--community-graph", "old.mtx"),
            ("classify", IRIS, "-k3", "-o", "old.tsv", "--probabilities", "full.npy"),
            ("classify", IRIS, "-k3", "-o", "full.tsv", "--probabilities", "old.tsv"),
        ):
            with self.subTest(arguments):
                self.assertIn("No space left", self.refusal(*arguments))
                self.assertEqual(self.files(), before)

    def test_a_closed_pipe_leaves_no_file(self) -> None:
        numpy.save(self.folder / "in.npy", numpy.random.default_rng(1).random((20_000, 4)))
        command = [str(GRAPHTOOL), "pca", "in.npy", "--model", "model.npz", "-o", "-"]
        with subprocess.Popen(command, cwd=self.folder, stdout=subprocess.PIPE) as run:
            assert run.stdout
            run.stdout.read(1)
            run.stdout.close()
        self.assertNotEqual(run.returncode, 0)
        self.assertEqual(list(self.files()), ["in.npy"])

    def test_racing_runs_leave_one_run_s_files(self) -> None:
        for run in "12":
            self.write(f"{run}.csv", f"source,target,weight\na{run},b{run},{run}\n")
        for _ in range(30):
            commands = [[str(GRAPHTOOL), "convert", f"{run}.csv", "g.mtx", "-q"] for run in "12"]
            runs = [subprocess.Popen(command, cwd=self.folder) for command in commands]
            self.assertEqual([run.wait() for run in runs], [0, 0])
            winner = int(scipy.io.mmread(self.folder / "g.mtx").sum())
            self.assertEqual(self.files()["g.mtx.ids"].decode(), f"a{winner}\nb{winner}\n")
            self.assertEqual(len(self.files()), 4)


class ReadBack(OutputTest):
    def test_other_programs_get_the_same_values(self) -> None:
        self.write("in.csv", "id,größe,b c,label\nZoë,1.5,0,x\n#ann,0,0,y\nbob,0,2,x\n")
        matrix = numpy.array([[1.5, 0], [0, 0], [0, 2]])
        self.convert("in.csv", "f.svm")
        assert_array_equal(load_svmlight_file(str(self.folder / "f.svm"))[0].toarray(), matrix)
        assert_array_equal(scipy.io.mmread(self.convert("f.svm", "f.mtx")).toarray(), matrix)
        assert_array_equal(scipy.sparse.load_npz(self.convert("f.mtx", "f.npz")).toarray(), matrix)
        assert_array_equal(numpy.load(self.convert("f.npz", "f.npy")), matrix)
        assert_array_equal(scipy.io.mmread(self.convert("f.npy", "dense.mtx")), matrix)
        with numpy.load(self.convert("dense.mtx", "dense.npz")) as arrays:
            assert_array_equal(arrays["arr_0"], matrix)
        pandas.testing.assert_frame_equal(
            pandas.read_csv(self.convert("dense.npz", "out.csv")),
            pandas.read_csv(self.folder / "in.csv"),
            check_dtype=False,
        )

    def test_columns_still_meet_by_name(self) -> None:
        self.write("rows.csv", "id,x,y\nzoe,0.5,9\nann,9,0.5\n")
        self.write("queries.csv", "id,y,x\nq,0.5,8\n")
        for kind in ("npy", "npz", "mtx", "svm", "fvecs"):
            with self.subTest(kind):
                rows, queries = (
                    self.convert(f"{it}.csv", f"{it}.{kind}") for it in ("rows", "queries")
                )
                self.graphtool("knn", rows, "-k1", "--queries", queries, "-o", "out.csv")
                self.assertEqual(self.files()["out.csv"], b"query,match,distance\nq,ann,1.0\n")

    def test_a_result_keeps_its_names_and_isolated_vertices(self) -> None:
        self.write("points.csv", POINTS)
        for name in ("g.mtx", "g.npz", "g.npy", "g.tsv", "g.csv.gz", "g.edges"):
            with self.subTest(name):
                self.graphtool(
                    "similarity", "points.csv", "--metric=l1", "--threshold=2", "-o", name
                )
                self.assertEqual(self.components(name), [["ann", "zoe"], ["bob", "cy"], ["far"]])
        edges = networkx.read_weighted_edgelist(self.folder / "g.edges").edges(data="weight")
        self.assertEqual(sorted(edges), [("bob", "cy", 1), ("zoe", "ann", 1)])

    def test_communities_refuse_distances_until_they_are_left_out(self) -> None:
        self.write("points.csv", POINTS)
        self.graphtool("similarity", "points.csv", "--metric=l1", "--dense", "-o", "all.tsv")
        self.graphtool("similarity", "points.csv", "--metric=l1", "--dense", "-o", "all.npy")
        for name in ("d.mtx", "d.npz", "d.tsv"):
            self.graphtool("knn", "points.csv", "-k1", "-o", name)
        self.convert("d.tsv", "turned.npz", "--transpose", "--symmetrize")
        for name in ("all.tsv", "all.npy", "d.mtx", "d.npz", "turned.npz"):
            with self.subTest(name):
                self.assertRegex(self.refusal("louvain", name), "distances.*--weights none")
                self.assertEqual(self.graphtool("leiden", name, "--weights=none")["vertices"], 5)
                self.graphtool("components", name)
                self.graphtool("info", name)

    def test_an_adjacency_table_in_two_orders_has_one_set_of_ids(self) -> None:
        self.write("in.csv", "id,c,a,b\na,0,0,1\nb,0,1,0\nc,1,0,0\n")
        for name in ("g.tsv", "g.mtx", "g.npy"):
            with self.subTest(name):
                self.convert("in.csv", name, *(["--to=edges"] if name == "g.tsv" else []))
                self.assertEqual(self.components(name), [["a", "b"], ["c"]])

    def test_the_two_sides_of_a_result_stay_apart(self) -> None:
        self.write("p.csv", "id,x\n1,0.5\n2,10.5\n")
        self.write("q.csv", "id,x\n1,11.5\n2,1.5\n")
        for name in ("m.tsv", "m.edges", "m.mtx", "m.npz"):
            with self.subTest(name):
                self.graphtool("similarity", "p.csv", "q.csv", "--metric=l1", "--top=1", "-o", name)
                row, col = ("row", "column") if name in ("m.mtx", "m.npz") else ("query", "match")
                parts = [[f"{col}:1", f"{row}:2"], [f"{col}:2", f"{row}:1"]]
                self.assertEqual(self.components(name), parts)
                again = self.graphtool(
                    "similarity", "p.csv", "q.csv", "--metric=l1", "--pairs", name
                )
                self.assertEqual((again["entries"], again["sum"]), (2, 2))

    def test_some_rows_of_a_self_join_have_one_set_of_ids(self) -> None:
        self.write("points.csv", POINTS)
        numpy.save(self.folder / "points.npy", [[0], [1], [10], [11], [50]])
        for source, parts in (
            ("points.csv", [["ann", "zoe"], ["bob", "cy"], ["far"]]),
            ("points.npy", [["0", "1"], ["2", "3"], ["4"]]),
        ):
            for name in ("part.tsv", "part.mtx", "part.npz"):
                with self.subTest((source, name)):
                    self.graphtool(
                        "similarity", source, "--metric=l1", "--top=1", "--rows=1:4", "-o", name
                    )
                    self.assertEqual(self.components(name), parts)

    def test_the_pipeline_s_graph_scores_its_own_communities(self) -> None:
        frame = pandas.read_csv(IRIS).iloc[:, :4]
        frame.rename(index="flower{}".format).to_csv(self.folder / "named.csv", index_label="id")
        scipy.io.mmwrite(self.folder / "numbered.mtx", frame.to_numpy())
        for source, first in (("named.csv", "flower0"), ("numbered.mtx", "1")):
            with self.subTest(source):
                found = self.graphtool("pipeline", source, "-o", "cells")
                scored = self.graphtool("score", "cells/graph.npz", "cells/communities.tsv")
                self.assertAlmostEqual(scored["modularity"], found["modularity"])
                scores = pandas.read_csv(self.convert("cells/scores.npy", "s.csv"), dtype=str)
                self.assertEqual(scores["id"][0], first)


class Inputs(OutputTest):
    def test_every_member_of_an_archive_is_seen(self) -> None:
        for names in (["données.csv"], ["données.csv", "old.csv"]):
            with (
                zipfile.ZipFile(self.folder / "in.zip", "w") as zipped,
                tarfile.open(self.folder / "in.tar", "w") as tar,
            ):
                for name in names:
                    zipped.writestr(name, "1,2\n2,3\n")
                    tar.add(self.folder / self.write("edges", "1,2\n2,3\n"), name)
            for archive in ("in.zip", "in.tar"):
                if len(names) == 1:
                    self.assertEqual(self.components(archive), [["1", "2", "3"]])
                else:
                    self.assertIn("has 2 data files", self.refusal("components", archive))

    def test_a_sparse_vector_is_refused_for_its_dimensions(self) -> None:
        for layout in ("coo", "csr"):
            vector = scipy.sparse.coo_array(numpy.array([1, 0, 2])).asformat(layout)
            scipy.sparse.save_npz(self.folder / "in.npz", vector)
            self.assertIn("is 1-D, and a matrix is 2-D", self.refusal("info", "in.npz"))

    def test_arrays_saved_by_hand_show_their_layout(self) -> None:
        dense = numpy.array([[1, 0, 2], [0, 3, 0]])
        for matrix in (scipy.sparse.csr_array(dense), scipy.sparse.csc_array(dense)):
            parts = {name: getattr(matrix, name) for name in ("data", "indices", "indptr", "shape")}
            numpy.savez(self.folder / "in.npz", **parts)
            assert_array_equal(numpy.load(self.convert("in.npz", "out.npy")), dense)
