/* The reference finds each way in which a PCA can be wrong. */
#include "pca/fitted.h"
#include "support/verdicts.h"

#include <math.h>

/* Its axes are the columns, in order, with variances of 18/5, 8/5 and 2/5. */
static const float CROSS[] = {13, 0, 0, 7, 0, 0, 10, 2, 0, 10, -2, 0, 10, 0, 1, 10, 0, -1};

static graph_array cells_of(const double *cells, int64_t rows, int64_t cols) {
    return graph_array_matrix(cells, rows, cols, GRAPH_FLOAT64, GRAPH_HOST);
}

BACKEND_TEST(pca_validation, finds_each_fault_of_a_fit) {
    static const struct {
        double means[3];
        double axes[6];
        double variances[2];
        const char *words;
    } cases[] = {
        {{10}, {1, 0, 0, 0, 1, 0}, {3.6, 1.6}, NULL},
        {{10, 1e-5}, {1, 0, 0, 0, 1, 0}, {3.6, 1.6}, "the mean of column 1"},
        {{10}, {1, 0, 0, 0, 1.001, 0}, {3.6, 1.6}, "not orthonormal"},
        {{10}, {1, 0, 0, 0, -1, 0}, {3.6, 1.6}, "axis 1 is negative"},
        {{10}, {0, 1, 0, 1, 0, 0}, {1.6, 3.6}, "above the one before"},
        {{10}, {1, 0, 0, 0, 1, 0}, {3.6, 1.601}, "the variance along axis 1"},
        {{10}, {1, 0, 0, 0, 1, 0}, {3.6, NAN}, "variance"},
        {{10}, {1, 0, 0, 0, 0.8, 0.6}, {3.6, 1.168}, "axis 1 has a residual"},
        {{10}, {1, 0, 0, 0, 0, 1}, {3.6, 0.4}, "a direction across the axes"},
    };
    for (form kind = SPARSE; kind <= DENSE; kind++) {
        held_rows rows = rows_hold(context, &(dataset){6, 3, .cells = (float *)CROSS}, kind);
        for (int64_t at = 0; at < COUNT(cases); at++) {
            graph_array means = cells_of(cases[at].means, 3, 1);
            graph_array axes = cells_of(cases[at].axes, 2, 3);
            graph_array variances = cells_of(cases[at].variances, 2, 1);
            ASSERT_VERDICT(
                context, form_name(kind),
                graph_validate_pca(context, rows.matrix, &means, &axes, &variances, &report),
                cases[at].words);
        }
        rows_release(&rows);
    }
}

BACKEND_TEST(pca_validation, finds_a_wrong_score_and_refuses_wrong_shapes) {
    held_rows rows = rows_hold(context, &(dataset){6, 3, .cells = (float *)CROSS}, DENSE);
    graph_array means = NUMBERS(10, 0, 0);
    graph_array axes = cells_of((const double[]){1, 0, 0}, 1, 3);
    graph_array variances = NUMBERS(3.6);
    double cells[] = {3, -3, 0, 0, 0, 0};
    graph_array scores = cells_of(cells, 6, 1);
#define CHECK(axes, variances, scores)                                                             \
    graph_validate_pca_scores(context, rows.matrix, &means, axes, variances, scores, &report)
    ASSERT_VALID(context, "right", CHECK(&axes, NULL, &scores));
    ASSERT_VERDICT(context, "not whitened", CHECK(&axes, &variances, &scores), "of row 0");
    cells[5] = 1e-6;
    ASSERT_VERDICT(context, "the last", CHECK(&axes, NULL, &scores), "score 0 of row 5");
    graph_validation report = {.size = sizeof report};
    ASSERT_FAILS(context, CHECK(&axes, NULL, &means), GRAPH_ERROR_ARGUMENT, "give 6 x 1");
    ASSERT_FAILS(context, CHECK(&means, NULL, &scores), GRAPH_ERROR_ARGUMENT, "give 3 x 3");
    ASSERT_FAILS(context, CHECK(NULL, NULL, &scores), GRAPH_ERROR_ARGUMENT, "`axes` is NULL");
#undef CHECK
    rows_release(&rows);
}
