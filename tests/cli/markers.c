#include "cli/process.h"

#include <string.h>

TestSuite(cli_markers, .fini = scratch_remove);

#define KEPT "cell,CD3D,MS4A1\na,9,1\nb,7,2\nc,1,6\nd,0,9\n"
#define TYPES "cell,type\nd,10\nc,10\nb,2\na,2\n"

Test(cli_markers, leaves_out_rows_without_labels_only_if_asked) {
    const char *types = write_text("types.csv", TYPES);
    const char *all = write_text("all.csv", KEPT "e,500,3\n");
    outcome kept = GRAPHTOOL("markers", write_text("kept.csv", KEPT), types);
    /* The ranks 3 and 4 of four give z = (7 - 5) / sqrt(5 / 3). */
    cr_assert(strstr(kept.out, "share_out\tp_adjusted\n2\tCD3D\t1.549193338"), "%s", kept.out);
    assert_outcome(GRAPHTOOL("markers", all, types), 1, "no label for 'e'");
    outcome labelled = GRAPHTOOL("markers", all, types, "--only-labelled");
    cr_assert_str_eq(labelled.out, kept.out);
}

Test(cli_markers, refuses_before_it_writes) {
    const char *counts = write_text("counts.csv", KEPT);
    const char *types = write_text("types.csv", TYPES);
    const char *same = write_text("same.csv", "cell,type\na,T\nb,T\nc,T\nd,T\n");
    assert_outcome(GRAPHTOOL("markers", counts), 2, "two files");
    assert_outcome(GRAPHTOOL("markers", counts, same), 1, "two communities");
    cr_assert_neq(GRAPHTOOL("markers", counts, types, "-o", types).code, 0);
    cr_assert_str_eq(read_bytes(types, NULL), TYPES);
}

Test(cli_markers, gives_the_pipeline_s_table_for_the_rows_that_it_kept) {
    assert_outcome(GRAPHTOOL("pipeline", IRIS, "--variable-columns", "2", "--min-counts", "10",
                             "-o", scratch_path("out")),
                   0, "");
    outcome found = GRAPHTOOL("markers", IRIS, scratch_path("out/communities.tsv"),
                              "--only-labelled", "--input", "counts");
    assert_outcome(GRAPHTOOL("markers", IRIS, scratch_path("out/communities.tsv")), 1,
                   "--only-labelled");
    assert_outcome(GRAPHTOOL("markers", IRIS, scratch_path("out/cells.tsv")), 1,
                   "--community-column");
    cr_assert(strstr(found.out, "sepal_length"));
    cr_assert_str_eq(found.out, read_bytes(scratch_path("out/markers.tsv"), NULL));
}
