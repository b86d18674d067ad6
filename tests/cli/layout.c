#include "cli/process.h"

#include <string.h>

TestSuite(cli_layout, .fini = scratch_remove);

Test(cli_layout, writes_a_position_beside_each_id) {
    outcome result = GRAPHTOOL("layout", write_text("one.txt", "a a\n"), "--validate");
    assert_outcome(result, 0, "mismatches");
    cr_assert_str_eq(result.out, "vertex\tx\ty\na\t0\t0\n");
    result = GRAPHTOOL("layout", LESMIS, "--dimensions", "3");
    cr_assert(strstr(result.out, "vertex\tx\ty\tz\n") && strstr(result.out, "\nValjean\t"));
    cr_assert_str_eq(result.out,
                     GRAPHTOOL("layout", LESMIS, "--dimensions", "3", "--threads", "1").out);
    cr_assert_str_neq(result.out,
                      GRAPHTOOL("layout", LESMIS, "--dimensions", "3", "--seed", "1").out);
}

Test(cli_layout, draws_a_picture_with_the_names_of_the_classes) {
    const char *graph = write_text("g.txt", "a b\nb c\nc a\nc d\nd e\ne f\nf d\n");
    const char *labels =
        write_text("l.csv", "id,side\na,R&D\nb,R&D\nc,R&D\nd,sales\ne,sales\nf,sales\n");
    const char *picture = scratch_path("g.svg");
    assert_outcome(GRAPHTOOL("layout", graph, "--labels", labels, "-o", picture), 0, "dimensions");
    cr_assert(strstr(read_bytes(picture, NULL), "R&amp;D"));
    picture = scratch_path("nodes.SVG");
    assert_outcome(
        GRAPHTOOL("layout", graph, "--nodes", labels, "--label-column", "side", "-o", picture), 0,
        "dimensions");
    cr_assert(strstr(read_bytes(picture, NULL), "R&amp;D"));
}

Test(cli_layout, refuses_options_that_do_not_fit) {
    assert_outcome(GRAPHTOOL("layout", KARATE, "--labels", LESMIS), 2, "-o graph.svg");
    assert_outcome(GRAPHTOOL("layout", KARATE, "--min-dist", "2"), 2, "--spread");
    assert_outcome(GRAPHTOOL("layout", KARATE, "--dimensions", "4"), 2, "--dimensions");
    assert_outcome(GRAPHTOOL("layout", KARATE, "-o", scratch_path("g.png")), 1, ".svg");
    assert_outcome(GRAPHTOOL("layout", write_text("signed.txt", "a b -1\n")), 1, "negative");
}

/* The place and the size of the first disc in a report or a picture. */
static char *first_disc(const char *path) {
    char *disc = strstr(read_bytes(path, NULL), " cx='");
    cr_assert(disc);
    *strchr(disc, '>') = '\0';
    return disc;
}

Test(cli_layout, has_the_same_options_and_seed_in_a_report_and_in_graphml) {
    const char *picture = scratch_path("g.svg");
    const char *report = scratch_path("g.html");
    const char *graphml = scratch_path("g.graphml");
    assert_outcome(GRAPHTOOL("layout", KARATE, "--seed", "5", "--min-dist", "0.1", "--dimensions",
                             "3", "-o", picture),
                   0, "");
    assert_outcome(GRAPHTOOL("leiden", KARATE, "--seed", "5", "--min-dist", "0.1", "--dimensions",
                             "3", "--report", report, "-o", graphml),
                   0, "");
    cr_assert_str_eq(first_disc(report), first_disc(picture));
    cr_assert(strstr(read_bytes(graphml, NULL), "attr.name=\"z\""));
    assert_outcome(GRAPHTOOL("leiden", KARATE, "--epochs", "9"), 2, "give --report");
}

Test(cli_layout, reads_back_as_features_whatever_the_names_are) {
    const char *graph = write_text("g.txt", "a b\nb c\nc a\nc d\n");
    const char *table = scratch_path("layout.tsv");
    assert_outcome(GRAPHTOOL("layout", graph, "-o", table), 0, "");
    const char *expected = GRAPHTOOL("knn", table, "-k", "1").out;
    cr_assert(strstr(expected, "\nd\t"));
    static const char *const nodes[] = {"id,name\na,Ann\nb,\nc,Cy\nd,Di\n",
                                        "id,name\na,1984\nb,7\nc,300\nd,22\n"};
    for (size_t at = 0; at < sizeof nodes / sizeof *nodes; at++) {
        assert_outcome(
            GRAPHTOOL("layout", graph, "--nodes", write_text("n.csv", nodes[at]), "-o", table), 0,
            "");
        cr_assert_str_eq(GRAPHTOOL("knn", table, "-k", "1").out, expected);
    }
}
