/* The markers of the operands' groups, by the test that is the variant. */
#include "support/arrays.h"
#include "support/operations.h"

static void keep_figures(const graph_markers *markers, outcome *made) {
    const graph_array figures[] = {
        graph_markers_scores(markers), graph_markers_fold_changes(markers),
        graph_markers_shares_in(markers), graph_markers_p_adjusted(markers)};
    const int32_t *features = graph_markers_features(markers).data;
    made->rows = figures[0].rows * COUNT(figures);
    made->counts = host_new(made->rows, sizeof *made->counts);
    made->weights = host_new(made->rows, sizeof *made->weights);
    for (int64_t at = 0; at < made->rows; at++) {
        made->counts[at] = features[at / COUNT(figures)];
        made->weights[at] =
            ((const double *)figures[at % COUNT(figures)].data)[at / COUNT(figures)];
    }
}

static graph_status find(graph_context *context, const operands *given, int test, outcome *made) {
    graph_array labels =
        graph_array_vector(given->labels, given->edges->rows, GRAPH_INT32, GRAPH_HOST);
    graph_markers_options options = {sizeof options, .test = test, .input = GRAPH_MARKERS_COUNTS};
    graph_matrix *matrix = NULL;
    graph_markers *markers = NULL;
    graph_status status = graph_matrix_wrap_csr(context, given->csr, &matrix);
    if (status == GRAPH_OK) {
        status = graph_markers_find(context, matrix, &labels, given->groups, &options, &markers);
    }
    cr_assert_eq(status == GRAPH_OK, markers != NULL);
    keep_figures(markers, made);
    graph_markers_destroy(markers);
    graph_matrix_destroy(matrix);
    return status;
}

const operation MARKER_OPERATIONS[] = {
    {"graph_markers_find by Wilcoxon's test", find, GRAPH_MARKERS_WILCOXON},
    {"graph_markers_find by Welch's test", find, GRAPH_MARKERS_WELCH},
    {0},
};
