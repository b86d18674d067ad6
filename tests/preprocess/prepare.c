#include "neighbors/forms.h"

#include <stdlib.h>

/* Frees the input first, since the result must not depend on it. The caller frees the cells. */
static double *prepared_cells(graph_context *context, held_matrix input,
                              graph_preparation preparation, const graph_matrix *corpus) {
    graph_matrix *result = NULL;
    ASSERT_OK(context, graph_matrix_prepare(context, input.matrix, preparation, corpus, &result));
    cr_assert_eq(graph_matrix_csr(result) != NULL,
                 input.store && preparation != GRAPH_PREPARE_STANDARDIZE);
    release(input);
    double *cells = matrix_cells(context, result);
    graph_matrix_destroy(result);
    return cells;
}

BACKEND_TEST(prepare, gives_known_values_in_every_form) {
    const struct {
        const char *name;
        graph_preparation preparation;
        graph_array cells;
        graph_array expected;
    } cases[] = {
        {"scikit-learn's TF-IDF", GRAPH_PREPARE_TFIDF, POINTS(2, 1, 1, 2, 0),
         NUMBERS(0.579739, 0.814803, 1, 0)},
        {"TF-IDF with an empty row and column", GRAPH_PREPARE_TFIDF,
         POINTS(3, 1, 0, 1, 0, 0, 0, -2, 0, 0), NUMBERS(0.605349, 0, 0.795961, 0, 0, 0, -1, 0, 0)},
        {"unit rows", GRAPH_PREPARE_L2, POINTS(2, 3, -4, 0, 0), NUMBERS(0.6, -0.8, 0, 0)},
        {"squares beyond float32", GRAPH_PREPARE_L2, POINTS(2, 1.5e38, 2e38, 0x3p-149, 0x4p-149),
         NUMBERS(0.6, 0.8, 0.6, 0.8)},
        {"binary", GRAPH_PREPARE_BINARY, POINTS(2, -3, 0, 1e-40, 7), NUMBERS(1, 0, 1, 1)},
        /* The totals are 2, 0, 4 and 12, so rows are scaled to 4. */
        {"counts", GRAPH_PREPARE_COUNTS, POINTS(2, 1, 1, 0, 0, 4, 0, 3, 9),
         NUMBERS(1.098612, 1.098612, 0, 0, 1.609438, 0, 0.693147, 1.386294)},
        {"counts with an even median", GRAPH_PREPARE_COUNTS, POINTS(2, 2, 0, 0, 6),
         NUMBERS(1.609438, 0, 0, 1.609438)},
        {"counts that are all 0", GRAPH_PREPARE_COUNTS, POINTS(2, 0, 0), NUMBERS(0, 0)},
        {"standardised, with a constant and an empty column", GRAPH_PREPARE_STANDARDIZE,
         POINTS(3, 0, 0.1, 0, 2, 0.1, 0, 4, 0.1, 0), NUMBERS(-1, 0, 0, 0, 0, 0, 1, 0, 0)},
        {"standardised far from the origin", GRAPH_PREPARE_STANDARDIZE,
         POINTS(2, 16000001, -3e38, 16000002, 0, 16000003, 3e38), NUMBERS(-1, -1, 0, 0, 1, 1)},
        {"one row standardised", GRAPH_PREPARE_STANDARDIZE, POINTS(2, 5, 7), NUMBERS(0, 0)},
        {"none", GRAPH_PREPARE_NONE, POINTS(2, -3, 0, 0.5, 7), NUMBERS(-3, 0, 0.5, 7)},
    };
    for (int64_t at = 0; at < COUNT(cases); at++) {
        for (form how = DENSE; how <= WITH_STORED_ZEROS; how++) {
            double *cells = prepared_cells(context, hold(context, cases[at].cells, how),
                                           cases[at].preparation, NULL);
            assert_near(cases[at].name, cells, cases[at].expected, 1e-6);
            free(cells);
        }
    }
}

BACKEND_TEST(prepare, takes_the_columns_weights_from_a_corpus) {
    for (form how = DENSE; how <= WITH_STORED_ZEROS; how++) {
        held_matrix corpus = hold(context, POINTS(2, 1, 1, 2, 0), how);
        held_matrix query = hold(context, POINTS(2, 5, 5), how == DENSE ? SPARSE : DENSE);
        double *cells = prepared_cells(context, query, GRAPH_PREPARE_TFIDF, corpus.matrix);
        assert_near("the query", cells, NUMBERS(0.579739, 0.814803), 1e-6);
        free(cells);
        release(corpus);
    }
}

BACKEND_TEST(prepare, gives_values_to_a_pattern_and_refuses_misuse) {
    static const edge entries[] = {{0, 0, 1}, {0, 1, 1}, {1, 0, 1}};
    held_matrix pattern = {edges_consume(context, edges_listed(2, false, entries, 3)), NULL};
    ASSERT_OK(context, graph_matrix_wrap_csr(context, pattern.store, &pattern.matrix));
    held_matrix wide = hold(context, POINTS(3, 1, 2, 3), SPARSE);
    graph_matrix *result = NULL;
    ASSERT_FAILS(
        context,
        graph_matrix_prepare(context, pattern.matrix, GRAPH_PREPARE_TFIDF, wide.matrix, &result),
        GRAPH_ERROR_ARGUMENT, "2 columns and the corpus has 3");
    ASSERT_FAILS(context, graph_matrix_prepare(context, wide.matrix, 6, NULL, &result),
                 GRAPH_ERROR_ARGUMENT, "no preparation 6");
    ASSERT_FAILS(context, graph_matrix_prepare(context, NULL, GRAPH_PREPARE_L2, NULL, &result),
                 GRAPH_ERROR_ARGUMENT, "NULL");
    release(wide);
    double *cells = prepared_cells(context, pattern, GRAPH_PREPARE_TFIDF, NULL);
    assert_near("the pattern", cells, NUMBERS(0.579739, 0.814803, 1, 0), 1e-6);
    free(cells);
}

BACKEND_TEST(prepare, takes_the_median_and_the_moments_from_a_corpus) {
    for (form how = DENSE; how <= WITH_STORED_ZEROS; how++) {
        held_matrix corpus = hold(context, POINTS(2, 0, 1, 2, 2, 4, 3), how);
        double *cells = prepared_cells(context, hold(context, POINTS(2, 8, 0), how),
                                       GRAPH_PREPARE_STANDARDIZE, corpus.matrix);
        assert_near("standardised", cells, NUMBERS(3, -2), 1e-6);
        free(cells);
        cells = prepared_cells(context, hold(context, POINTS(2, 30, 10), how), GRAPH_PREPARE_COUNTS,
                               corpus.matrix);
        assert_near("counts", cells, NUMBERS(1.386294, 0.693147), 1e-6);
        free(cells);
        release(corpus);
    }
}

BACKEND_TEST(prepare, refuses_negative_counts_and_scores_beyond_float32) {
    for (form how = DENSE; how <= SPARSE; how++) {
        held_matrix rows = hold(context, POINTS(2, 1, 1e30, 5, -1, -1, 0), how);
        held_matrix narrow = hold(context, POINTS(2, 0, 0, 1, 1e-30), how);
        graph_matrix *result = NULL;
        ASSERT_FAILS(
            context,
            graph_matrix_prepare(context, rows.matrix, GRAPH_PREPARE_COUNTS, NULL, &result),
            GRAPH_ERROR_DATA, "row 1 has a negative value");
        ASSERT_FAILS(context, graph_matrix_prepare_variable(context, rows.matrix, 1, NULL, &result),
                     GRAPH_ERROR_DATA, "row 1 has a negative value");
        ASSERT_FAILS(context,
                     graph_matrix_prepare_variable(context, narrow.matrix, 0, NULL, &result),
                     GRAPH_ERROR_ARGUMENT, "ask for 1 or more");
        ASSERT_FAILS(context,
                     graph_matrix_prepare(context, rows.matrix, GRAPH_PREPARE_STANDARDIZE,
                                          narrow.matrix, &result),
                     GRAPH_ERROR_DATA, "row 0 is more deviations from the mean of column 1");
        release(narrow);
        release(rows);
    }
}
