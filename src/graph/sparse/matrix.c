/* A graph_matrix wraps either a CSR or a dense array. This file makes, checks and reads one. */
#include "graph/runtime/array_transfer.h"
#include "graph/sparse/matrix_state.h"
#include "graph/sparse/ops.h"

graph_status matrix_new(call *frame, int64_t rows, int64_t cols, graph_matrix **out) {
    TRY(store_check_shape(frame->context, rows, cols));
    TRY(NEW_RESULT(frame, out));
    (*out)->rows = rows;
    (*out)->cols = cols;
    (*out)->device = frame->context->device;
    return GRAPH_OK;
}

graph_status matrix_check(graph_context *context, const graph_matrix *matrix, const char *name) {
    if (!matrix) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT, "`%s` is NULL; pass a graph_matrix", name);
    }
    return store_check_device(context, matrix->device);
}

graph_status dense_import(scope *keep, const graph_array *array, graph_type type, bool borrow,
                          csr_view *out) {
    *out = (csr_view){array->rows, array->cols, .entries = array->rows * array->cols};
    void *pointer = type == GRAPH_FLOAT64 ? (void *)&out->doubles : (void *)&out->values;
    return array_import(keep, array, type, borrow, "matrix", pointer);
}

graph_status matrix_import_rows(scope *keep, const graph_matrix *matrix, int64_t first,
                                int64_t count, csr_view *out) {
    graph_array rows = array_rows(&matrix->dense, first, count);
    return dense_import(keep, &rows, matrix_value_type(matrix), true, out);
}

graph_status dense_new(scope *keep, int64_t rows, int64_t cols, graph_type type, csr_view *out) {
    *out = (csr_view){rows, cols, .entries = rows * cols};
    return type == GRAPH_FLOAT64 ? NEW(keep, &out->doubles, out->entries)
                                 : NEW(keep, &out->values, out->entries);
}

void dense_free(scope *owner, const csr_view *view) {
    scope_free(owner, view->values);
    scope_free(owner, view->doubles);
}

void matrix_fill(graph_matrix *matrix, csr_view view) {
    if (view.offsets) {
        matrix->csr = &matrix->own;
        matrix->own.device = matrix->device;
        matrix->own.view = view;
        return;
    }
    matrix->needs_float64 = view.doubles != NULL;
    const void *values = view.doubles ? (void *)view.doubles : (void *)view.values;
    matrix->dense =
        graph_array_matrix(values, view.rows, view.cols, matrix_value_type(matrix), matrix->device);
}

static graph_status wrap_csr(call *frame, const graph_csr *csr) {
    TRY(csr_check(frame->context, csr));
    graph_matrix *matrix = NULL;
    TRY(matrix_new(frame, csr->view.rows, csr->view.cols, &matrix));
    matrix->csr = csr;
    return GRAPH_OK;
}

graph_status graph_matrix_wrap_csr(graph_context *context, const graph_csr *csr,
                                   graph_matrix **out) {
    call frame;
    TRY(call_begin_making(context, &frame, out));
    return call_end(&frame, wrap_csr(&frame, csr));
}

graph_status matrix_survey(scope *scratch, const graph_array *array, precision_survey *survey) {
    graph_context *context = scratch->context;
    *survey = (precision_survey){0};
    /* float32 holds every integer of 8 or 16 bits exactly. */
    if (array->type < GRAPH_INT32 || array->rows * array->cols == 0) {
        return GRAPH_OK;
    }
    bool on_host = array->device == GRAPH_HOST;
    const backend *where = on_host ? &cpu_backend : context->backend;
    if (array->type == GRAPH_FLOAT32 && array_is_packed(array)) {
        int64_t first = NOWHERE;
        TRY(where->sparse->find_bad_value(scratch, array->data, array->rows * array->cols, &first));
        survey->not_finite = INT64_MAX - first;
        return GRAPH_OK;
    }
    precision_job job = {*array, where->device->row_lanes, survey};
    TRY(on_host ? GRAPH_OK : NEW_ZEROED(scratch, &job.survey, 1));
    TRY(where->sparse->survey_precision(context, &job, array->rows * job.lanes));
    return on_host ? GRAPH_OK : where->device->copy(context, survey, job.survey, sizeof *survey);
}

graph_status matrix_check_values(scope *scratch, const graph_array *array, int64_t first_row,
                                 precision_survey *survey) {
    graph_context *context = scratch->context;
    TRY(matrix_survey(scratch, array, survey));
    if (survey->not_finite > 0) {
        int64_t first = INT64_MAX - survey->not_finite;
        return FAIL(context, GRAPH_ERROR_DATA,
                    "row %lld has NaN, infinity or a value beyond float32 in column %lld, counting "
                    "from 0; fill it in, or drop the row",
                    (long long)(first_row + first / array->cols), (long long)(first % array->cols));
    }
    if (survey->long_integer > 0) {
        int64_t first = INT64_MAX - survey->long_integer;
        return FAIL(context, GRAPH_ERROR_DATA,
                    "row %lld has an integer beyond 2^53 in column %lld, counting from 0, which "
                    "float64 would round; subtract the column's least value, or use a coarser unit",
                    (long long)(first_row + first / array->cols), (long long)(first % array->cols));
    }
    return GRAPH_OK;
}

graph_status matrix_check_scale(graph_context *context, const graph_matrix *matrix) {
    if (matrix->is_tiny) {
        return FAIL(context, GRAPH_ERROR_DATA,
                    "every value is below 1.2e-38 in size, which is too small for float32 results; "
                    "scale the values up");
    }
    return GRAPH_OK;
}

static graph_status wrap_array(call *frame, const graph_array *array) {
    TRY(array_check(frame->context, array, "array"));
    graph_matrix *matrix = NULL;
    TRY(matrix_new(frame, array->rows, array->cols, &matrix));
    matrix->dense = *array;
    precision_survey survey;
    TRY(matrix_check_values(&frame->scratch, array, 0, &survey));
    matrix->needs_float64 = survey.needs_float64;
    matrix->is_tiny = survey.needs_float64 && !survey.has_normal;
    return GRAPH_OK;
}

graph_status graph_matrix_wrap_array(graph_context *context, const graph_array *array,
                                     graph_matrix **out) {
    call frame;
    TRY(call_begin_making(context, &frame, out));
    return call_end(&frame, wrap_array(&frame, array));
}

void graph_matrix_destroy(graph_matrix *matrix) {
    if (matrix) {
        scope_close(&matrix->memory);
    }
}

int64_t graph_matrix_rows(const graph_matrix *matrix) {
    return matrix ? matrix->rows : 0;
}

int64_t graph_matrix_cols(const graph_matrix *matrix) {
    return matrix ? matrix->cols : 0;
}

const graph_csr *graph_matrix_csr(const graph_matrix *matrix) {
    return matrix ? matrix->csr : NULL;
}

graph_array graph_matrix_array(const graph_matrix *matrix) {
    return matrix ? matrix->dense : (graph_array){0};
}
