#include "cli/process.h"

#include <string.h>

TestSuite(cli_knn, .fini = scratch_remove);

#define DISTANCES "source\ttarget\tdistance\n"
#define MATCHES "query\tmatch\tdistance\n"

static const char CORNERS[] = "id,x,y\norigin,0,0\n\"far, up\",3,4\nright,3,0\n";

Test(cli_knn, prints_each_row_s_neighbours_best_first) {
    const char *input = write_text("corners.csv", CORNERS);
    outcome result = GRAPHTOOL("knn", input, "-k", "2");
    assert_outcome(result, 0, "metric       euclidean\n");
    cr_assert_str_eq(result.out, DISTANCES "origin\tright\t3.0\norigin\tfar, up\t5.0\n"
                                           "far, up\tright\t4.0\nfar, up\torigin\t5.0\n"
                                           "right\torigin\t3.0\nright\tfar, up\t4.0\n");
    result = tool_finish(tool_start(input, ARGUMENTS("knn", "-", "-k1", "--include-self")));
    cr_assert_str_eq(result.out,
                     DISTANCES "origin\torigin\t0.0\nfar, up\tfar, up\t0.0\nright\tright\t0.0\n");
    result = GRAPHTOOL("knn", input, "-k", "2", "--metric", "L1", "--json", "--validate");
    cr_assert_eq(summary_number(result, "rows"), 3);
    cr_assert_eq(summary_number(result, "cols"), 3);
    cr_assert_eq(summary_number(result, "features"), 2);
    cr_assert_eq(summary_number(result, "entries"), 6);
    cr_assert_eq(summary_number(result, "sum"), 28);
    cr_assert_geq(summary_number(result, "checked"), 6);
    result = GRAPHTOOL("knn", input, "-k2", "--metric", "minkowski", "--p", "1", "--json");
    cr_assert_eq(summary_number(result, "sum"), 28);
}

Test(cli_knn, names_queries_and_rows_as_their_own_files_do) {
    const char *rows = write_text("corners.csv", CORNERS);
    const char *queries =
        write_text("q.mtx", "%%MatrixMarket matrix coordinate real general\n2 2 2\n2 1 3\n2 2 3\n");
    cr_assert_str_eq(GRAPHTOOL("knn", rows, "-k1", "--queries", queries).out,
                     MATCHES "1\torigin\t0.0\n2\tfar, up\t1.0\n");
    const char *narrow = write_text("narrow.svm", "0 1:3\n");
    const char *wide = write_text("wide.svm", "0 3:4\n");
    cr_assert_str_eq(GRAPHTOOL("knn", narrow, "-k1", "--queries", wide).out, MATCHES "0\t0\t5.0\n");
    assert_outcome(GRAPHTOOL("knn", rows, "-k1", "--queries", IRIS), 1, "lacks the feature 'x'");
}

Test(cli_knn, takes_feature_weights_by_position_or_by_name) {
    const char *rows = write_text("rows.csv", "x,y\n0,0\n1,1\n");
    const char *queries = write_text("queries.csv", "x,y\n-1,0\n");
    static const char *const forms[] = {"7\n2\n",
                                        "7,2\n",
                                        "7 2",
                                        "y,x\n2,7\n",
                                        "y,2\nx,7\n",
                                        "feature,weight\ny,2\nx,7\n",
                                        "weight,feature\n2,y\n7,x\n",
                                        "2,y\n7,x\n"};
    for (size_t i = 0; i < sizeof forms / sizeof *forms; i++) {
        outcome result =
            GRAPHTOOL("knn", rows, "-k2", "--queries", queries, "--metric", "manhattan",
                      "--validate", "--feature-weights", write_text("weights.txt", forms[i]));
        cr_assert_str_eq(result.out, MATCHES "0\t0\t7.0\n0\t1\t16.0\n", "%s: %s%s", forms[i],
                         result.out, result.err);
    }
    static const char *const wrong[][2] = {
        {"1\n2\n3\n", "3 x 1 matrix, and there are 2 features"},
        {"x,z\n1,2\n", "lacks the feature 'y'"},
        {"weight,feature\n1,x\n2,x\n", "two features called 'x'"},
        {"feature\tweight\nx\t\ny\t\n", "weights.txt: no column holds numbers"},
        {"x,\ny,\n", "weights.txt: no column holds numbers"},
        {"feature,weight\nx,\ny,\n", "weights.txt: no column holds numbers"},
        {"1,-2\n", "weight"}};
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++) {
        assert_outcome(GRAPHTOOL("knn", rows, "-k1", "--feature-weights",
                                 write_text("weights.txt", wrong[i][0])),
                       1, wrong[i][1]);
    }
}

Test(cli_knn, writes_graphs_that_louvain_reads) {
    const char *input = write_text("line.csv", "x\n0\n1\n3\n20\n21\n23\n");
    const char *graph = scratch_path("graph.tsv");
    static const char *const kinds[] = {"connectivity", "mutual", "snn", "umap"};
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
        outcome result = GRAPHTOOL("knn", input, "-k2", "--graph", kinds[i], "-o", graph, "--json");
        cr_assert_eq(summary_number(result, "vertices"), 6);
        cr_assert_eq(summary_number(result, "edges"), 6);
        cr_assert_eq(summary_number(result, "components"), 2);
        cr_assert_str_eq(GRAPHTOOL("louvain", graph).out,
                         "vertex\tcommunity\n0\t0\n1\t0\n2\t0\n3\t1\n4\t1\n5\t1\n");
    }
    outcome result = GRAPHTOOL("knn", input, "-k1", "--graph", "distance");
    assert_outcome(result, 0, "distances are not strengths");
    cr_assert(strstr(result.out, DISTANCES "0\t1\t1.0\n"));
}

Test(cli_knn, refuses_bad_input_and_leaves_the_old_output) {
    const char *output = write_text("out.tsv", "old");
    const char *input = write_text("corners.csv", CORNERS);
    assert_outcome(GRAPHTOOL("knn", input, "-k3", "-o", output), 1, "3");
    assert_outcome(GRAPHTOOL("knn", write_text("nan.csv", "1,2\n3,nan\n"), "-k1", "-o", output), 1,
                   "nan.csv:2: ");
    assert_outcome(GRAPHTOOL("knn", write_text("big.csv", "1,2\n3,1e99\n"), "-k1", "-o", output), 1,
                   "big.csv: row 1 ");
    assert_outcome(GRAPHTOOL("knn", input, "-k1", "--queries", output, "-o", output), 1,
                   "this is the input too");
    assert_outcome(GRAPHTOOL("knn", "absent.csv", "-k1", "-o", "out.xlsx"), 1, "'xlsx'");
    assert_outcome(GRAPHTOOL("knn", IRIS, "-k1", "--to", "metis"), 1,
                   "write .mtx, and convert that with --weights none");
    cr_assert_str_eq(read_bytes(output, NULL), "old");
}

Test(cli_knn, reports_and_validates_a_recall) {
    const char *points = scratch_path("points.npy");
    assert_outcome(GRAPHTOOL("generate", "points", "--rows", "40000", "--cols", "6", "-o", points),
                   0, "");
    outcome result = GRAPHTOOL("knn", points, "-k5", "--recall", "0.9", "--json", "--validate");
    double recall = summary_number(result, "recall");
    cr_assert(recall >= 0.9 && recall < 1, "the recall is %g", recall);
    cr_assert_eq(summary_number(result, "mismatches"), 0);
    cr_assert_neq(summary_number(
                      GRAPHTOOL("knn", points, "-k5", "--recall=0.9", "--seed=1", "--json"), "sum"),
                  summary_number(result, "sum"));
    cr_assert_eq(summary_number(GRAPHTOOL("knn", IRIS, "-k5", "--recall=0.9", "--json"), "recall"),
                 1);
    assert_outcome(GRAPHTOOL("knn", IRIS, "-k5", "--recall", "95"), 2, "--recall");
    assert_outcome(GRAPHTOOL("knn", IRIS, "-k5", "--recall", "0"), 2, "give a share above 0");
}
