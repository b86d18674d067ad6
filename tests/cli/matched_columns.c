/* Wherever two inputs meet, their columns are matched by name. */
#include "cli/process.h"

#include <string.h>

TestSuite(cli_columns, .fini = scratch_remove);

static const char ROWS[] = "id,x,y\nnear,3,0\nfar,0,12\n";

/* The distance from a file's one row to each row of another, as the command prints them. */
static outcome distances(const char *rows, const char *queries) {
    return GRAPHTOOL("knn", write_text("rows.csv", rows), "-k2", "--metric", "manhattan",
                     "--queries", write_text("queries.csv", queries));
}

static void assert_has(outcome result, const char *text) {
    cr_assert_eq(result.code, 0, "%s", result.err);
    cr_assert_not_null(strstr(result.out, text), "no '%s' in:\n%s", text, result.out);
}

Test(cli_columns, queries_may_have_them_in_any_order) {
    static const char *const queries[] = {"id,x,y\nq,4,1\n", "id,y,x\nq,1,4\n", "y,id,x\n1,q,4\n",
                                          "q,4,1\n", "id,0,1\nq,4,1\n"};
    for (size_t at = 0; at < sizeof queries / sizeof *queries; at++) {
        assert_has(distances(ROWS, queries[at]), "q\tnear\t2.0\nq\tfar\t15.0\n");
    }
}

Test(cli_columns, a_header_that_counts_is_followed_where_the_other_has_its_names) {
    const char *expected = "q\tnear\t2.0\nq\tfar\t15.0\n";
    assert_has(distances("id,x0,x1\nnear,3,0\nfar,0,12\n", "id,x1,x0\nq,1,4\n"), expected);
    assert_has(distances("id,1,0\nnear,0,3\nfar,12,0\n", "id,0,1\nq,4,1\n"), expected);
    assert_has(distances("id,1,2\nnear,3,0\nfar,0,12\n", "id,0,1\nq,4,1\n"), expected);
}

Test(cli_columns, an_extra_one_is_left_out_and_a_missing_one_is_named) {
    outcome result = distances(ROWS, "id,z,y,x\nq,50.5,1,4\n");
    assert_has(result, "q\tnear\t2.0\nq\tfar\t15.0\n");
    assert_outcome(result, 0, "beginning with 'z'");
    assert_outcome(distances(ROWS, "id,x,z\nq,4,1\n"), 1, "lacks the feature 'y'");
    assert_outcome(distances(ROWS, "id,x\nq,4\n"), 1, "lacks the feature 'y'");
    assert_outcome(distances(ROWS, "id,a,b\nq,4,1\n"), 1, "lacks the feature 'x'");
    assert_outcome(distances(ROWS, "q,4,1,2\n"), 1, "has 3 columns, and");
}

Test(cli_columns, repeated_names_must_be_in_the_same_order) {
    const char *rows = "id,x,x,y\nnear,3,0,0\nfar,0,12,0\n";
    assert_has(distances(rows, "id,x,x,y\nq,4,1,0\n"), "q\tnear\t2.0\nq\tfar\t15.0\n");
    assert_outcome(distances(rows, "id,y,x,x\nq,0,4,1\n"), 1, "two features called 'x'");
    assert_outcome(distances(ROWS, "id,y,x,x\nq,0,4,1\n"), 1, "two features called 'x'");
}

Test(cli_columns, transposed_tables_meet_by_the_ids_of_their_rows) {
    assert_has(GRAPHTOOL("knn", write_text("rows.csv", "id,near,far\nx,3,0\ny,0,12\n"), "-k2",
                         "--metric", "manhattan", "--transpose", "--queries",
                         write_text("queries.csv", "id,q\ny,1\nx,4\n")),
               "q\tnear\t2.0\nq\tfar\t15.0\n");
}

Test(cli_columns, a_second_matrix_and_the_classifier_follow_the_names) {
    const char *queries = write_text("queries.csv", "id,y,x\nq,1,4\n");
    assert_has(GRAPHTOOL("similarity", write_text("rows.csv", ROWS), queries, "--metric", "dot",
                         "--dense"),
               "near\t12.0\nfar\t12.0\n");
    const char *rows = write_text("labelled.csv", "x,y,label\n4,1,wide\n1,4,tall\n");
    assert_has(GRAPHTOOL("classify", rows, "-k1", "--queries", queries), "q\twide\n");
}

/* Ann and Cy differ by 1 on movie 20, by Ann's 4 on movie 10, and by Cy's 3 on movie 5. */
static const char RATINGS[] = "userId,movieId,rating\nann,10,4\nann,20,2\nbob,30,5\nbob,10,1\n";
static const char NEW_RATINGS[] = "userId,movieId,rating\ncy,20,1\ncy,5,3\n";

Test(cli_columns, a_movie_that_one_file_lacks_is_an_empty_column) {
    assert_has(distances(RATINGS, NEW_RATINGS), "cy\tann\t8.0\ncy\tbob\t10.0\n");
    const char *weights = write_text("weights.tsv", "id\tweight\n30\t1\n5\t2\n10\t1\n20\t10\n");
    assert_has(GRAPHTOOL("knn", scratch_path("rows.csv"), "-k2", "--metric", "manhattan",
                         "--queries", scratch_path("queries.csv"), "--feature-weights", weights),
               "cy\tann\t20.0\ncy\tbob\t22.0\n");
}

Test(cli_columns, two_graphs_meet_by_the_names_of_their_vertices) {
    assert_has(GRAPHTOOL("similarity", write_text("old.edges", "a b\na c\n"),
                         write_text("new.edges", "d c\nd e\n"), "--metric", "dot", "--top", "1"),
               "\na\td\t1.0\n");
}

#define COUNTS "%%MatrixMarket matrix coordinate integer general\n"

Test(cli_columns, genes_meet_by_id_and_one_that_was_not_measured_is_an_error) {
    const member first[] = {{"barcodes.tsv", "near\nfar\n", 0},
                            {"genes.tsv", "G1\tA\nG2\tB\n", 0},
                            {"matrix.mtx", COUNTS "2 2 2\n1 1 3\n2 2 12\n", 0}};
    member second[] = {{"barcodes.tsv", "q\n", 0},
                       {"genes.tsv", "G2\tB\nG1\tA\n", 0},
                       {"matrix.mtx", COUNTS "2 1 2\n1 1 1\n2 1 4\n", 0}};
    const char *rows = write_archive("first.tar", "ustar", NULL, first, 3);
    assert_has(GRAPHTOOL("knn", rows, "-k2", "--metric", "manhattan", "--queries",
                         write_archive("second.tar", "ustar", NULL, second, 3)),
               "q\tnear\t2.0\nq\tfar\t15.0\n");
    second[1].text = "G2\tB\nG3\tC\n";
    assert_outcome(GRAPHTOOL("knn", rows, "-k2", "--queries",
                             write_archive("third.tar", "ustar", NULL, second, 3)),
                   1, "lacks the feature 'G1'");
}

/* The first axis of these rows is their first column, whose mean is 10. */
static const char *fit(const char *name, const char *text) {
    const char *model = scratch_path("model.npz");
    assert_outcome(GRAPHTOOL("pca", write_text(name, text), "--components", "1", "--model", model),
                   0, "");
    return model;
}

static outcome apply(const char *model, const char *name, const char *text) {
    return GRAPHTOOL("pca", write_text(name, text), "--apply", model, "--validate");
}

Test(cli_columns, a_model_takes_its_columns_by_name) {
    const char *model = fit("cross.csv", "id,x,y\ne,13,0\nw,7,0\nn,10,1\ns,10,-1\n");
    assert_has(apply(model, "new.csv", "id,y,x\nq,4,15\n"), "q\t5.0\n");
    assert_has(apply(model, "new.csv", "id,y,z,x\nq,4,0.5,15\n"), "q\t5.0\n");
    assert_outcome(apply(model, "new.csv", "id,z,x\nq,4,15\n"), 1, "lacks the feature 'y'");
}

Test(cli_columns, a_model_of_ratings_takes_any_movies) {
    const char *model = fit("old.csv", "userId,movieId,rating\ne,1,13\nw,1,7\nn,1,10\nn,2,1\n"
                                       "s,1,10\ns,2,-1\n");
    assert_has(apply(model, "new.csv", "userId,movieId,rating\nq,0,9\nq,1,15\n"), "q\t5.0\n");
}

Test(cli_columns, a_model_knows_from_where_svmlight_indices_count) {
    const char *model = fit("cross.svm", "1 1:13\n1 1:7\n1 0:1 1:10\n1 0:-1 1:10\n");
    assert_has(apply(model, "new.svm", "1 1:15 7:3\n"), "\t5.0\n");
}

Test(cli_columns, a_name_may_be_spelled_in_an_equivalent_way) {
    assert_has(distances("id,x,Zo\xC3\xAB\nnear,3,0\nfar,0,12\n", "id,Zoe\xCC\x88,x\nq,1,4\n"),
               "q\tnear\t2.0\nq\tfar\t15.0\n");
}

Test(cli_columns, options_choose_the_features_of_both_files) {
    const char *rows = write_text("rows.csv", "id,x,z,y\nnear,3,9,0\nfar,0,9,12\n");
    const char *queries = write_text("queries.csv", "id,y,x\nq,1,4\n");
    static const char *const choices[] = {"--columns=y,x", "--drop-columns=z"};
    for (size_t at = 0; at < sizeof choices / sizeof *choices; at++) {
        assert_has(
            GRAPHTOOL("knn", rows, "-k2", "--metric=manhattan", "--queries", queries, choices[at]),
            "q\tnear\t2.0\nq\tfar\t15.0\n");
    }
}
