/* A PCA model: its construction, its accessors, and the projection of rows onto its axes. A score
 * is summed in float64 and rounded once to float32. */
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

/* Checks the caller's array called `name`, and copies it to one of the model's. */
static graph_status copy_part(scope *scratch, const graph_array *from, graph_array to, double min,
                              const char *name) {
    double *values = NULL;
    TRY(array_export(scratch, from, GRAPH_FLOAT64, name, &values));
    for (int64_t at = 0; at < to.rows * to.cols; at++) {
        if (!isfinite(values[at]) || values[at] < min) {
            return FAIL(scratch->context, GRAPH_ERROR_DATA,
                        "`%s` cannot have the value %g; give the arrays of a fitted model", name,
                        values[at]);
        }
    }
    return array_copy(scratch->context, from, &to, name);
}

static graph_status copy_names(scope *keep, const char *names, graph_pca *model) {
    TRY(NEW_HOST(keep, &model->name_offsets, model->cols + 1));
    int64_t *offsets = model->name_offsets;
    offsets[0] = 0;
    for (int64_t col = 0; col < model->cols; col++) {
        offsets[col + 1] = offsets[col] + (int64_t)strlen(names + offsets[col]) + 1;
    }
    TRY(NEW_HOST(keep, &model->names, offsets[model->cols]));
    memcpy(model->names, names, (size_t)offsets[model->cols]);
    return GRAPH_OK;
}

static graph_status create(call *frame, int64_t rows, const graph_array *means,
                           const graph_array *axes, const graph_array *variances,
                           double total_variance, const char *names,
                           const graph_pca_options *given) {
    graph_context *context = frame->context;
    graph_pca_options options = {0};
    TRY(sized_struct_read(context, given, &options, sizeof options));
    TRY(array_check(context, axes, "axes"));
    TRY(array_check_vector(context, means, axes->cols, "means"));
    TRY(array_check_vector(context, variances, axes->rows, "variances"));
    TRY(store_check_shape(context, rows, axes->cols));
    if (axes->rows < 1 || axes->rows > axes->cols || !isfinite(total_variance) ||
        total_variance < 0) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "there are %lld axes and `total_variance` is %g; give 1 to %lld axes, and a "
                    "finite variance of 0 or more",
                    (long long)axes->rows, total_variance, (long long)axes->cols);
    }
    graph_pca *model = NULL;
    TRY(pca_new(frame, rows, axes->cols, axes->rows, &model));
    TRY(copy_part(&frame->scratch, means, graph_pca_means(model), -INFINITY, "means"));
    TRY(copy_part(&frame->scratch, axes, graph_pca_axes(model), -INFINITY, "axes"));
    TRY(copy_part(&frame->scratch, variances, graph_pca_variances(model), 0, "variances"));
    model->whitens = options.whiten != 0;
    pca_set_total(model, total_variance);
    return names ? copy_names(&frame->result, names, model) : GRAPH_OK;
}

graph_status graph_pca_create(graph_context *context, int64_t rows, const graph_array *means,
                              const graph_array *axes, const graph_array *variances,
                              double total_variance, const char *names,
                              const graph_pca_options *options, graph_pca **out) {
    call frame;
    TRY(call_begin_making(context, &frame, out));
    return call_end(&frame,
                    create(&frame, rows, means, axes, variances, total_variance, names, options));
}

/* The factor for each component's scores. Whitening gives 0 to a component without variance. */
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
    int64_t step = divide_up(rows.panel_elements, rows.is_sparse ? components : model->cols);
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
    REQUIRE(context, model);
    TRY(store_check_device(context, model->device));
    TRY(matrix_check(context, matrix, "matrix"));
    if (matrix->cols != model->cols) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "the matrix has %lld columns and the model has %lld; give the features that it "
                    "was fitted to",
                    (long long)matrix->cols, (long long)model->cols);
    }
    graph_matrix *result = NULL;
    float *scores = NULL;
    int64_t elements = matrix->rows * model->components;
    TRY(matrix_new(frame, matrix->rows, model->components, &result));
    TRY(NEW(&frame->result, &scores, elements));
    result->dense =
        graph_array_matrix(scores, result->rows, result->cols, GRAPH_FLOAT32, result->device);
    if (elements == 0) {
        return GRAPH_OK;
    }
    TRY(project(&frame->scratch, model, matrix, scores));
    int64_t first = NOWHERE;
    TRY(context->backend->sparse->find_bad_value(&frame->scratch, scores, elements, &first));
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
    bool is_named = model && model->names && col >= 0 && col < model->cols;
    return is_named ? model->names + model->name_offsets[col] : "";
}

graph_array graph_pca_col_names(const graph_pca *model) {
    return model && model->names
               ? array_view(model->names, model->name_offsets[model->cols], GRAPH_UINT8, GRAPH_HOST)
               : (graph_array){0};
}
