#include "pca/fitted.h"

#include "support/verdicts.h"

#include <math.h>
#include <stdlib.h>

double *host_cells(graph_context *context, graph_array matrix) {
    double *cells = host_new(matrix.rows * matrix.cols, sizeof *cells);
    graph_array host =
        graph_array_matrix(cells, matrix.rows, matrix.cols, GRAPH_FLOAT64, GRAPH_HOST);
    ASSERT_OK(context, graph_array_copy(context, &matrix, &host));
    return cells;
}

double *scores_of(graph_context *context, const graph_pca *model, const graph_matrix *rows) {
    graph_matrix *scores = NULL;
    ASSERT_OK(context, graph_pca_transform(context, model, rows, &scores));
    cr_assert(graph_matrix_rows(scores) == graph_matrix_rows(rows) &&
              graph_matrix_cols(scores) == graph_pca_components(model));
    double *cells = host_cells(context, graph_matrix_array(scores));
    graph_matrix_destroy(scores);
    return cells;
}

fitted fit_matrix(graph_context *context, const graph_matrix *rows, int64_t components,
                  bool whiten) {
    graph_pca_options options;
    graph_pca_options_init(&options, sizeof options);
    options.whiten = whiten;
    fitted result = {.components = components};
    ASSERT_OK(context, graph_pca_fit(context, rows, components, &options, &result.model));
    result.variances = graph_pca_variances(result.model).data;
    result.axes = host_cells(context, graph_pca_axes(result.model));
    result.scores = scores_of(context, result.model, rows);
    return result;
}

fitted fit_valid(graph_context *context, const char *name, const graph_matrix *rows,
                 int64_t components, bool whiten) {
    fitted result = fit_matrix(context, rows, components, whiten);
    graph_array means = graph_pca_means(result.model);
    graph_array axes = graph_pca_axes(result.model);
    graph_array variances = graph_pca_variances(result.model);
    graph_array scores = graph_array_matrix(result.scores, graph_matrix_rows(rows), components,
                                            GRAPH_FLOAT64, GRAPH_HOST);
    ASSERT_VALID(context, name,
                 graph_validate_pca(context, rows, &means, &axes, &variances, &report));
    ASSERT_VALID(context, name,
                 graph_validate_pca_scores(context, rows, &means, &axes, whiten ? &variances : NULL,
                                           &scores, &report));
    return result;
}

fitted fit_dataset(graph_context *context, const char *name, const dataset *data, form kind,
                   int64_t components) {
    held_rows held = rows_hold(context, data, kind);
    fitted result = fit_valid(context, name, held.matrix, components, false);
    rows_release(&held);
    return result;
}

void fitted_free(fitted *result) {
    graph_pca_destroy(result->model);
    free(result->axes);
    free(result->scores);
}

void expect_variances(const char *name, const fitted *result, const double *right) {
    for (int64_t at = 0; at < result->components; at++) {
        cr_expect(fabs(result->variances[at] - right[at]) <= 1e-4 * right[at] + 1e-12 * right[0],
                  "%s: variance %lld is %.9g, not %.9g", name, (long long)at, result->variances[at],
                  right[at]);
    }
}
