/* A PCA model: its parts, and the scores that it gives rows, which are float64 sums rounded once.
 */
#include "graph/pca/centred.h"
#include "graph/pca/pca_state.h"
#include "graph/runtime/array_transfer.h"
#include "graph/sparse/ops.h"

graph_status pca_new(call *frame, int64_t rows, int64_t cols, int64_t components, graph_pca **out) {
    TRY(NEW_RESULT(frame, out));
    graph_pca *model = *out;
    model->rows = rows;
    model->cols = cols;
    model->components = components;
    model->device = frame->context->device;
    TRY(NEW_HOST(&frame->result, &model->variances, components));
    TRY(NEW_HOST(&frame->result, &model->ratios, components));
    TRY(NEW(&frame->result, &model->means, cols));
    return NEW(&frame->result, &model->axes, components * cols);
}

void pca_set_total(graph_pca *model, double total_variance) {
    model->total_variance = total_variance;
    for (int64_t at = 0; at < model->components; at++) {
        model->ratios[at] = total_variance > 0 ? fmin(1, model->variances[at] / total_variance) : 0;
    }
}

graph_status pca_check(graph_context *context, const graph_pca *model) {
    REQUIRE(context, model);
    return store_check_device(context, model->device);
}

/* Whitening leaves a component that has no variance at 0. */
static graph_status import_scales(scope *scratch, const graph_pca *model, const double **out) {
    double *scales = NULL;
    TRY(NEW_HOST(scratch, &scales, model->components));
    for (int64_t at = 0; at < model->components; at++) {
        double whitened = model->variances[at] > 0 ? 1 / sqrt(model->variances[at]) : 0;
        scales[at] = model->whitens ? whitened : 1;
    }
    graph_array given = graph_array_vector(scales, model->components, GRAPH_FLOAT64, GRAPH_HOST);
    return array_import(scratch, &given, GRAPH_FLOAT64, true, "model", (void *)out);
}

static graph_status project(scope *scratch, const graph_pca *model, const graph_matrix *matrix,
                            float *out) {
    graph_context *context = scratch->context;
    int64_t components = model->components;
    rounding_job job = {.components = components};
    TRY(import_scales(scratch, model, &job.scales));
    graph_array axes;
    graph_array by_columns = transposed(graph_pca_axes(model));
    TRY(new_block(scratch, model->cols, components, &axes));
    TRY(array_copy(context, &by_columns, &axes, "model"));
    centred rows;
    TRY(centred_about(scratch, matrix, model->means, &rows));
    int64_t step = divide_up(rows.panel_cells, rows.is_sparse ? components : model->cols);
    graph_array scores;
    TRY(new_block(scratch, min64(step, matrix->rows), components, &scores));
    job.scores = scores.data;
    for (int64_t first = 0; first < matrix->rows; first += step) {
        TRY(context_progress(context, "scores", (double)first / (double)matrix->rows));
        scores.rows = min64(step, matrix->rows - first);
        job.out = out + first * components;
        TRY(centred_multiply(context, &rows, first, axes, scores));
        TRY(context->backend->pca->round_score(context, &job, scores.rows * components));
    }
    return context_progress(context, "scores", 1);
}

static graph_status transform(call *frame, const graph_pca *model, const graph_matrix *matrix) {
    graph_context *context = frame->context;
    TRY(pca_check(context, model));
    TRY(matrix_check(context, matrix, "matrix"));
    if (matrix->cols != model->cols) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "the matrix has %lld columns and the model has %lld; give the features that it "
                    "was fitted to",
                    (long long)matrix->cols, (long long)model->cols);
    }
    graph_matrix *result = NULL;
    float *scores = NULL;
    int64_t cells = matrix->rows * model->components;
    TRY(matrix_new(frame, matrix->rows, model->components, &result));
    TRY(NEW(&frame->result, &scores, cells));
    result->dense =
        graph_array_matrix(scores, result->rows, result->cols, GRAPH_FLOAT32, result->device);
    if (cells == 0) {
        return GRAPH_OK;
    }
    TRY(project(&frame->scratch, model, matrix, scores));
    int64_t first = NOWHERE;
    TRY(context->backend->sparse->find_bad_value(&frame->scratch, scores, cells, &first));
    if (first != NOWHERE) {
        return FAIL(
            context, GRAPH_ERROR_DATA,
            "a score of row %lld, counting from 0, is beyond float32; scale the values down",
            (long long)(first / model->components));
    }
    return GRAPH_OK;
}

graph_status graph_pca_transform(graph_context *context, const graph_pca *model,
                                 const graph_matrix *matrix, graph_matrix **out) {
    call frame;
    TRY(call_begin_making(context, &frame, out));
    return call_end(&frame, transform(&frame, model, matrix));
}

void graph_pca_destroy(graph_pca *model) {
    if (model) {
        scope_close(&model->memory);
    }
}

int64_t graph_pca_rows(const graph_pca *model) {
    return model ? model->rows : 0;
}

int64_t graph_pca_cols(const graph_pca *model) {
    return model ? model->cols : 0;
}

int64_t graph_pca_components(const graph_pca *model) {
    return model ? model->components : 0;
}

bool graph_pca_whitens(const graph_pca *model) {
    return model && model->whitens;
}

graph_array graph_pca_variances(const graph_pca *model) {
    return array_view(model ? model->variances : NULL, graph_pca_components(model), GRAPH_FLOAT64,
                      GRAPH_HOST);
}

graph_array graph_pca_ratios(const graph_pca *model) {
    return array_view(model ? model->ratios : NULL, graph_pca_components(model), GRAPH_FLOAT64,
                      GRAPH_HOST);
}

double graph_pca_total_variance(const graph_pca *model) {
    return model ? model->total_variance : 0;
}

graph_array graph_pca_means(const graph_pca *model) {
    return model ? graph_array_vector(model->means, model->cols, GRAPH_FLOAT64, model->device)
                 : (graph_array){0};
}

graph_array graph_pca_axes(const graph_pca *model) {
    return model ? graph_array_matrix(model->axes, model->components, model->cols, GRAPH_FLOAT64,
                                      model->device)
                 : (graph_array){0};
}

const char *graph_pca_col_name(const graph_pca *model, int64_t col) {
    return model && model->col_names && col >= 0 && col < model->cols ? model->col_names[col] : "";
}
