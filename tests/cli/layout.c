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
