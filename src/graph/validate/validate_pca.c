/* Builds the validation requests for a PCA and its scores. */
#include "graph/runtime/array_transfer.h"
#include "graph/validate/request.h"

typedef struct pca_args {
    reference_topic topic;
    const graph_matrix *matrix;
    const graph_array *means;
    const graph_array *axes;
    const graph_array *variances;
    const graph_array *scores;
} pca_args;

/* Copies a matrix of this shape to the host. A negative `rows` allows any number of rows. */
static graph_status fetch_dense(scope *scratch, const graph_array *array, int64_t rows,
                                int64_t cols, const char *name, double **out) {
    graph_context *context = scratch->context;
    TRY(array_check(context, array, name));
    rows = rows < 0 ? array->rows : rows;
    if (array->rows != rows || array->cols != cols) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT, "`%s` is %lld x %lld; give %lld x %lld", name,
                    (long long)array->rows, (long long)array->cols, (long long)rows,
                    (long long)cols);
    }
    return array_export(scratch, array, GRAPH_FLOAT64, name, out);
}

static graph_status read_request(scope *scratch, const void *args, reference_request *out) {
    const pca_args *given = args;
    out->topic = given->topic;
    reference_pca *pca = &out->pca;
    bool of_fit = given->topic == REFERENCE_PCA;
    TRY(request_fetch_rows(scratch, given->matrix, "matrix", &out->input));
    TRY(fetch_dense(scratch, given->axes, -1, out->input.cols, "axes", &pca->axes));
    pca->components = given->axes->rows;
    if (pca->components * out->input.cols == 0 || (of_fit && out->input.rows < 2)) {
        return FAIL(scratch->context, GRAPH_ERROR_ARGUMENT,
                    "there is no PCA to check; give at least one axis, and 2 rows for a fit");
    }
    TRY(request_fetch(scratch, given->means, out->input.cols, GRAPH_FLOAT64, "means", &pca->means));
    if (of_fit || given->variances) {
        TRY(request_fetch(scratch, given->variances, pca->components, GRAPH_FLOAT64, "variances",
                          &pca->variances));
    }
    if (!of_fit) {
        TRY(fetch_dense(scratch, given->scores, out->input.rows, pca->components, "scores",
                        &pca->scores));
    }
    return GRAPH_OK;
}

graph_status graph_validate_pca(graph_context *context, const graph_matrix *matrix,
                                const graph_array *means, const graph_array *axes,
                                const graph_array *variances, graph_validation *report) {
    pca_args given = {REFERENCE_PCA, matrix, means, axes, variances, NULL};
    return request_validate(context, read_request, &given, report);
}

graph_status graph_validate_pca_scores(graph_context *context, const graph_matrix *matrix,
                                       const graph_array *means, const graph_array *axes,
                                       const graph_array *variances, const graph_array *scores,
                                       graph_validation *report) {
    pca_args given = {REFERENCE_PCA_SCORES, matrix, means, axes, variances, scores};
    return request_validate(context, read_request, &given, report);
}
