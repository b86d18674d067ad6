/* A wrong argument is an error that names it, and makes nothing. */
#include "pca/fitted.h"

#include <float.h>
#include <stdlib.h>

#define ASSERT_REFUSED(call, words) ASSERT_FAILS(context, call, GRAPH_ERROR_ARGUMENT, words)

BACKEND_TEST(pca_errors, name_a_wrong_shape_or_count) {
    static const struct {
        int64_t rows;
        int64_t cols;
        int64_t components;
        const char *words;
    } cases[] = {
        {5, 3, 4, "ask for 1 to 3"},         {3, 5, 4, "ask for 1 to 3"},
        {5, 3, 0, "cannot find 0"},          {5, 3, -1, "cannot find -1"},
        {5, 3, INT64_MAX, "ask for 1 to 3"}, {1, 3, 1, "at least 2 rows"},
        {0, 3, 1, "at least 2 rows"},        {4, 0, 1, "1 column"},
    };
    float cells[15] = {0};
    for (int64_t at = 0; at < COUNT(cases); at++) {
        held_rows held =
            rows_hold(context, &(dataset){cases[at].rows, cases[at].cols, .cells = cells}, SPARSE);
        graph_pca *model = NULL;
        ASSERT_REFUSED(graph_pca_fit(context, held.matrix, cases[at].components, NULL, &model),
                       cases[at].words);
        cr_assert_null(model);
        rows_release(&held);
    }
}

BACKEND_TEST(pca_errors, name_a_missing_or_mismatched_argument) {
    float cells[] = {1, 2, 3, 5, 8, 13};
    held_rows rows = rows_hold(context, &(dataset){3, 2, .cells = cells}, DENSE);
    held_rows others = rows_hold(context, &(dataset){2, 3, .cells = cells}, DENSE);
    fitted result = fit_matrix(context, rows.matrix, 1, false);
    graph_pca *model = NULL;
    graph_matrix *scores = NULL;
    ASSERT_REFUSED(graph_pca_fit(context, NULL, 1, NULL, &model), "`matrix` is NULL");
    ASSERT_REFUSED(graph_pca_fit(context, rows.matrix, 1, NULL, NULL), "`out` is NULL");
    ASSERT_REFUSED(graph_pca_fit(context, rows.matrix, 1, &(graph_pca_options){0}, &model), "size");
    ASSERT_REFUSED(graph_pca_transform(context, NULL, rows.matrix, &scores), "`model` is NULL");
    ASSERT_REFUSED(graph_pca_transform(context, result.model, NULL, &scores), "`matrix` is NULL");
    ASSERT_REFUSED(graph_pca_transform(context, result.model, others.matrix, &scores),
                   "has 3 columns and the model has 2");
    ASSERT_REFUSED(graph_pca_write(context, NULL, result.model, NULL), "`path` is NULL");
    ASSERT_REFUSED(graph_pca_write(context, "model.npz", NULL, NULL), "`model` is NULL");
    ASSERT_REFUSED(graph_pca_read(context, NULL, &model), "`path` is NULL");
    cr_assert_eq(graph_pca_fit(NULL, rows.matrix, 1, NULL, &model), GRAPH_ERROR_ARGUMENT);
    cr_assert(!model && !scores);
    fitted_free(&result);
    rows_release(&others);
    rows_release(&rows);
}

BACKEND_TEST(pca_errors, name_the_row_of_a_score_beyond_float32) {
    float cells[] = {0, 0, FLT_MAX, FLT_MAX, -FLT_MAX, -FLT_MAX};
    held_rows rows = rows_hold(context, &(dataset){3, 2, .cells = cells}, DENSE);
    graph_pca *model = NULL;
    graph_matrix *scores = NULL;
    ASSERT_OK(context, graph_pca_fit(context, rows.matrix, 1, NULL, &model));
    ASSERT_FAILS(context, graph_pca_transform(context, model, rows.matrix, &scores),
                 GRAPH_ERROR_DATA, "row 1, counting from 0, is beyond float32");
    graph_pca_destroy(model);
    rows_release(&rows);
}

Test(pca_errors, accessors_take_null) {
    cr_assert(graph_pca_rows(NULL) == 0 && graph_pca_cols(NULL) == 0 &&
              graph_pca_components(NULL) == 0 && !graph_pca_whitens(NULL) &&
              graph_pca_total_variance(NULL) == 0);
    cr_assert(!graph_pca_variances(NULL).data && !graph_pca_ratios(NULL).data &&
              !graph_pca_means(NULL).data && !graph_pca_axes(NULL).data);
    graph_pca_destroy(NULL);
}
