#include "cli/process.h"

#include <stdio.h>
#include <string.h>

TestSuite(cli_similarity, .fini = scratch_remove);

#define SIMILARITIES "source\ttarget\tsimilarity\n"
#define DISTANCES "source\ttarget\tdistance\n"

/* Jaccard gives 3/4 for a and b, 1/4 for b and c, and 0 for a and c. */
static const char SETS[] = "id,p,q,r,s\na,1,1,1,0\nb,1,1,1,1\nc,0,0,0,1\n";

#define JACCARD(...)                                                                               \
    GRAPHTOOL("similarity", write_text("sets.csv", SETS), "--metric", "jaccard", "--validate",     \
              __VA_ARGS__)

static void assert_printed(outcome result, const char *text) {
    assert_outcome(result, 0, "mismatches   0\n");
    cr_assert_str_eq(result.out, text);
}

Test(cli_similarity, lists_by_top_or_threshold) {
    assert_printed(JACCARD("--top", "2"),
                   SIMILARITIES "a\tb\t0.75\nb\ta\t0.75\nb\tc\t0.25\nc\tb\t0.25\n");
    assert_printed(JACCARD("--threshold", "0.25", "--upper"),
                   SIMILARITIES "a\tb\t0.75\nb\tc\t0.25\n");
    assert_printed(JACCARD("--top", "1", "--threshold", "0.5", "--distance"),
                   DISTANCES "a\tb\t0.25\nb\ta\t0.25\n");
    assert_printed(JACCARD("--threshold", "0.9"), SIMILARITIES);
    assert_printed(JACCARD("--top", "1", "--rows", "1:"), SIMILARITIES "b\ta\t0.75\nc\tb\t0.25\n");
    assert_printed(JACCARD("--top", "1", write_text("b.csv", "id,p,q,r,s\nz,0,0,1,1\n")),
                   "query\tmatch\tsimilarity\na\tz\t0.25\nb\tz\t0.5\nc\tz\t0.5\n");
    outcome result = JACCARD("--top", "1", "--graph", "mutual", "--json");
    cr_assert_eq(summary_number(result, "edges"), 1);
    cr_assert_eq(summary_number(result, "components"), 2);
    assert_outcome(JACCARD("--top", "1", "--rows", "2:4"), 1, "give --rows within 0:3");
}

Test(cli_similarity, writes_the_dense_matrix_or_a_range_of_it) {
    assert_printed(JACCARD("--dense"),
                   "row\ta\tb\tc\na\t1.0\t0.75\t0.0\nb\t0.75\t1.0\t0.25\nc\t0.0\t0.25\t1.0\n");
    assert_printed(JACCARD("--dense", "--distance", "--rows", "1:2"),
                   "row\ta\tb\tc\nb\t0.25\t0.0\t0.75\n");
    assert_printed(JACCARD("--dense", "--rows", "3:"), "row\ta\tb\tc\n");
    outcome result = JACCARD("--dense", "--rows", ":2", "--json");
    cr_assert_eq(summary_number(result, "rows"), 2);
    cr_assert_eq(summary_number(result, "cols"), 3);
    cr_assert_eq(summary_number(result, "entries"), 6);
    cr_assert_eq(summary_number(result, "sum"), 3.75);
    assert_outcome(JACCARD("--dense", "-o", scratch_path("out.npz")), 1, "cannot be written as");
}

Test(cli_similarity, streams_a_dense_result_that_exceeds_the_memory_limit) {
    enum {
        ROWS = 1500
    };
    static char text[8 * ROWS] = "x\n";
    for (int row = 0, length = 2; row < ROWS; row++) {
        length += snprintf(text + length, 8, "%d\n", row);
    }
    const char *output = scratch_path("out.npy");
    outcome result =
        GRAPHTOOL("similarity", write_text("line.csv", text), "--metric", "l1", "--dense",
                  "--memory-limit", "4M", "--validate", "--json", "-o", output);
    cr_assert_eq(summary_number(result, "sum"), (ROWS - 1.0) * ROWS * (ROWS + 1) / 3);
    cr_assert_geq(summary_number(result, "checked"), 256 * ROWS);
    size_t size = 0;
    const char *bytes = read_bytes(output, &size);
    float last[ROWS];
    cr_assert_eq(size / sizeof last, ROWS);
    memcpy(last, bytes + size - sizeof last, sizeof last);
    cr_assert(last[0] == ROWS - 1 && last[ROWS - 2] == 1 && last[ROWS - 1] == 0);
}

Test(cli_similarity, compares_listed_pairs_by_their_ids) {
    const char *pairs = write_text("pairs.csv", "source,target\nc,b\na,c\nc,b\na,a\n");
    assert_printed(JACCARD("--pairs", pairs), SIMILARITIES "a\ta\t1.0\na\tc\t0.0\nc\tb\t0.25\n");
    const char *other = write_text("b.csv", "id,p,q,r,s\ny,1,0,0,0\nz,0,0,1,1\n");
    assert_printed(JACCARD(other, "--distance", "--pairs", write_text("pairs.txt", "b y\na z\n")),
                   "query\tmatch\tdistance\na\tz\t0.75\nb\ty\t0.75\n");
    assert_outcome(JACCARD(other, "--pairs", write_text("pairs.txt", "a b\n")), 1,
                   "'b' is no row of");
}

Test(cli_similarity, weighs_a_graph_s_edges) {
    const char *graph = write_text("graph.txt", "a b\nb c\nc a\nc d\n");
    assert_printed(
        GRAPHTOOL("similarity", graph, "--edges", "--upper", "--metric", "jaccard", "--validate"),
        SIMILARITIES "a\tb\t0.33333334\na\tc\t0.25\nb\tc\t0.25\nc\td\t0.0\n");
    outcome result = GRAPHTOOL("similarity", write_text("weighted.txt", "a b 5\nb c 6\nc a 7\n"),
                               "--edges", "--metric", "dot", "--prepare", "binary", "--json");
    cr_assert_eq(summary_number(result, "edges"), 3);
    cr_assert_eq(summary_number(result, "entries"), 6);
    cr_assert_eq(summary_number(result, "sum"), 6);
}

/* The values are scikit-learn's. */
Test(cli_similarity, prepares_both_matrices_by_the_one_that_is_searched) {
    outcome result = GRAPHTOOL("similarity", NOTICES, "--prepare", "tfidf", "--threshold", "0.9",
                               "--upper", "--json");
    cr_assert_eq(summary_number(result, "entries"), 2);
    cr_assert_float_eq(summary_number(result, "sum"), 1.901447, 1e-6);
    const char *corpus = write_text("corpus.csv", "x,y\n1,1\n2,0\n");
    const char *query = write_text("query.csv", "x,y\n4,4\n");
    result = GRAPHTOOL("similarity", query, corpus, "--prepare", "tfidf", "--dense", "--json");
    cr_assert_float_eq(summary_number(result, "sum"), 1.579739, 1e-5);
    result = GRAPHTOOL("knn", corpus, "--queries", query, "--prepare", "tfidf", "-k2", "--metric",
                       "cosine", "--json");
    cr_assert_float_eq(summary_number(result, "sum"), 1 - 0.579739, 1e-5);
}
