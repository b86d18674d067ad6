/* Turns claims about a PCA into the reference's terms. */
#include "graph/runtime/array_transfer.h"
#include "graph/validate/claim.h"

typedef struct pca_request {
    reference_topic topic;
    const graph_matrix *matrix;
    const graph_array *means;
    const graph_array *axes;
    const graph_array *variances;
    const graph_array *scores;
} pca_request;

/* `rows` is not checked if it is negative. */
static graph_status fetch_cells(scope *scratch, const graph_array *array, int64_t rows,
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

static graph_status read_claim(scope *scratch, const void *arguments, reference_claim *claim) {
    const pca_request *job = arguments;
    claim->topic = job->topic;
    reference_pca *pca = &claim->pca;
    bool of_fit = job->topic == REFERENCE_PCA;
    TRY(claim_fetch_rows(scratch, job->matrix, "matrix", &claim->input));
    TRY(fetch_cells(scratch, job->axes, -1, claim->input.cols, "axes", &pca->axes));
    pca->components = job->axes->rows;
    if (pca->components * claim->input.cols == 0 || (of_fit && claim->input.rows < 2)) {
        return FAIL(scratch->context, GRAPH_ERROR_ARGUMENT,
                    "there is no PCA to check; give at least one axis, and 2 rows for a fit");
    }
    TRY(claim_fetch(scratch, job->means, claim->input.cols, GRAPH_FLOAT64, "means", &pca->means));
    if (of_fit || job->variances) {
        TRY(claim_fetch(scratch, job->variances, pca->components, GRAPH_FLOAT64, "variances",
                        &pca->variances));
    }
    if (!of_fit) {
        TRY(fetch_cells(scratch, job->scores, claim->input.rows, pca->components, "scores",
                        &pca->scores));
    }
    return GRAPH_OK;
}

graph_status graph_validate_pca(graph_context *context, const graph_matrix *matrix,
                                const graph_array *means, const graph_array *axes,
                                const graph_array *variances, graph_validation *report) {
    pca_request job = {REFERENCE_PCA, matrix, means, axes, variances, NULL};
    return claim_validate(context, read_claim, &job, report);
}

graph_status graph_validate_pca_scores(graph_context *context, const graph_matrix *matrix,
                                       const graph_array *means, const graph_array *axes,
                                       const graph_array *variances, const graph_array *scores,
                                       graph_validation *report) {
    pca_request job = {REFERENCE_PCA_SCORES, matrix, means, axes, variances, scores};
    return claim_validate(context, read_claim, &job, report);
}
