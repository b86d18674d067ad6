#include "cli/process.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

TestSuite(cli_pca, .fini = scratch_remove);

/* Its axes are the columns, with variances of 6 and 2/3. */
static const char CROSS[] = "id,x,y\neast,13,0\nwest,7,0\nnorth,10,1\nsouth,10,-1\n";

Test(cli_pca, writes_scores_with_the_rows_names) {
    outcome result = GRAPHTOOL("pca", write_text("cross.csv", CROSS), "--components", "2");
    assert_outcome(result, 0, "explained_variance");
    cr_assert_str_eq(result.out, "row\t0\t1\neast\t3.0\t0.0\nwest\t-3.0\t0.0\n"
                                 "north\t0.0\t1.0\nsouth\t0.0\t-1.0\n");
}

/* From scikit-learn. */
Test(cli_pca, summarises_and_validates_dense_and_sparse_files) {
    outcome result = GRAPHTOOL("pca", IRIS, "--components", "2", "--validate", "--json");
    cr_assert_eq(summary_number(result, "mismatches"), 0);
    cr_assert_gt(summary_number(result, "checked"), 300);
    cr_assert_float_eq(summary_number(result, "total_variance"), 4.57, 0.005);
    cr_assert_not_null(strstr(result.out, "4.22"), "%s", result.out);
    result = GRAPHTOOL("pca", KARATE, "--components", "34", "--whiten", "--validate", "--json");
    cr_assert_eq(summary_number(result, "mismatches"), 0);
}

Test(cli_pca, applies_a_saved_model_to_the_same_and_to_new_rows) {
    const char *model = scratch_path("model.npz");
    outcome fit = GRAPHTOOL("pca", IRIS, "--components", "3", "--whiten", "--model", model);
    outcome applied = GRAPHTOOL("pca", IRIS, "--apply", model, "--validate");
    assert_outcome(applied, 0, "mismatches");
    cr_assert_str_eq(applied.out, fit.out);
    const char *cross = write_text("cross.csv", CROSS);
    assert_outcome(GRAPHTOOL("pca", cross, "--apply", model), 1, "lacks the feature");
    assert_outcome(GRAPHTOOL("pca", cross, "--components", "1", "--model", model), 0, "");
    applied = GRAPHTOOL("pca", write_text("new.csv", "id,x,y\nnew,15,4\n"), "--apply", model);
    cr_assert_str_eq(applied.out, "row\t0\nnew\t5.0\n", "%s", applied.err);
    applied = GRAPHTOOL("pca", write_text("new.svm", "1 1:12\n"), "--apply", model);
    assert_outcome(applied, 0, "");
    cr_assert_not_null(strstr(applied.out, "2.0\n"), "%s", applied.out);
}

Test(cli_pca, wrong_usage_exits_with_2) {
    assert_outcome(GRAPHTOOL("pca", "--components", "1"), 2, "no matrix");
    assert_outcome(GRAPHTOOL("pca", "X"), 2, "give --components N");
    assert_outcome(GRAPHTOOL("pca", "X", "--components", "0"), 2, "--components");
    assert_outcome(GRAPHTOOL("pca", "X", "--components", "0.9"), 2, "--components");
    assert_outcome(GRAPHTOOL("pca", "X", "Y", "--components", "1"), 2, "second matrix");
    assert_outcome(GRAPHTOOL("pca", "X", "--apply", "m.npz", "--whiten"), 2, "leave out");
    assert_outcome(GRAPHTOOL("pca", "X", "--components", "1", "--model", "m.pkl"), 2, ".npz");
    assert_outcome(GRAPHTOOL("pca", "X", "--components", "1", "--model", "m.npz", "-o", "m.npz"), 2,
                   "one file");
    assert_outcome(GRAPHTOOL("pca", "-", "--apply", "-"), 2, "standard input");
}

/* The input does not exist, so the refusal comes before any reading. */
Test(cli_pca, dense_results_refuse_a_sparse_format_before_any_work) {
    const char *sparse = scratch_path("out.npz");
    const char *refusal = "cannot be written as npz";
    assert_outcome(GRAPHTOOL("pca", "X", "--components", "1", "-o", sparse), 1, refusal);
    assert_outcome(GRAPHTOOL("pca", "X", "--components", "1", "--to", "npz"), 1, refusal);
    assert_outcome(GRAPHTOOL("similarity", "X", "--dense", "-o", sparse), 1, refusal);
    assert_outcome(GRAPHTOOL("classify", "X", "-k1", "--probabilities", sparse), 1, refusal);
}

Test(cli_pca, bad_input_leaves_every_file_as_it_was) {
    const char *out = write_text("scores.tsv", "old");
    const char *model = write_text("model.npz", "old");
    const char *cases[][2] = {
        {write_text("few.csv", "x,y\n1,2\n3,5\n4,4\n"), "ask for 1 to 2"},
        {write_text("one.csv", "x,y,z\n1,2,3\n"), "at least 2 rows"},
        {write_text("nan.csv", "x,y,z\n1,2,3\n4,nan,6\n7,8,8\n"), "nan.csv"},
    };
    for (size_t at = 0; at < sizeof cases / sizeof *cases; at++) {
        assert_outcome(
            GRAPHTOOL("pca", cases[at][0], "--components", "3", "--model", model, "-o", out), 1,
            cases[at][1]);
    }
    assert_outcome(GRAPHTOOL("pca", IRIS, "--apply", model, "-o", out), 1, "not a PCA model");
    assert_outcome(GRAPHTOOL("pca", out, "--components", "1", "-o", out), 1, "the input too");
    assert_outcome(GRAPHTOOL("pca", model, "--components", "1", "--model", model), 1,
                   "the input too");
    tool_tamper("search");
    assert_outcome(GRAPHTOOL("pca", IRIS, "--components", "2", "--device", "cpu", "--validate",
                             "--model", model, "-o", out),
                   1, "score 1 of row 149");
    cr_assert_str_eq(read_bytes(out, NULL), "old");
    cr_assert_str_eq(read_bytes(model, NULL), "old");
}

Test(cli_pca, takes_columns_by_position_where_either_side_has_no_names) {
    const char *model = scratch_path("model.npz");
    const char *fitted = write_text("fitted.csv", "height,width\n1.5,2\n2.5,7\n4,1\n");
    assert_outcome(GRAPHTOOL("pca", fitted, "--components", "1", "--model", model), 0, "");
    write_text("new.csv", "width,height\n2,1.5\n");
    const char *agreeing[] = {fitted, write_text("unnamed.csv", "1.5,2\n2.5,7\n")};
    for (size_t at = 0; at < sizeof agreeing / sizeof *agreeing; at++) {
        outcome run = GRAPHTOOL("pca", agreeing[at], "--apply", model, "--quiet");
        cr_assert(run.code == 0 && !run.err[0], "%s", run.err);
    }
    assert_outcome(GRAPHTOOL("pca", agreeing[1], "--components", "1", "--model", model), 0, "");
    outcome unnamed = GRAPHTOOL("pca", scratch_path("new.csv"), "--apply", model, "--quiet");
    cr_assert(unnamed.code == 0 && !unnamed.err[0], "%s", unnamed.err);
}

Test(cli_pca, a_model_keeps_names_with_tabs_and_commas) {
    const char *model = scratch_path("model.npz");
    const char *fitted = write_text("fitted.csv", "\"a,b\",\"=c\td\"\n1.5,2\n2.5,7\n4,1\n");
    assert_outcome(GRAPHTOOL("pca", fitted, "--components", "1", "--model", model), 0, "");
    outcome run = GRAPHTOOL("pca", fitted, "--apply", model, "--quiet");
    cr_assert(run.code == 0 && !run.err[0], "%s", run.err);
    assert_outcome(GRAPHTOOL("pca", write_text("new.csv", "\"a,b\",e\n2,1.5\n"), "--apply", model),
                   1, "lacks the feature '=c");
}
