/* Makes a matrix of a caller's store or array, and shows it. */
#include "graph/array_transfer.h"
#include "graph/matrix_state.h"

enum {
    /* The values that are checked at a time, which bounds the copy that another type needs. */
    CHECKED_AT_ONCE = 1 << 22
};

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

graph_status matrix_import_rows(scope *keep, const graph_matrix *matrix, int64_t first,
                                int64_t count, float **values) {
    graph_array rows = array_rows(&matrix->dense, first, count);
    return array_import(keep, &rows, GRAPH_FLOAT32, true, "matrix", values);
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

/* The first position whose value is not finite in float32, sought where the array lies. */
static graph_status find_bad_value(scope *scratch, const graph_array *array, int64_t *first) {
    bool on_host = array->device == GRAPH_HOST;
    const backend *where = on_host ? &cpu_backend : scratch->context->backend;
    if (array->type == GRAPH_FLOAT32 && array_is_packed(array)) {
        return where->store->find_bad_value(scratch, array->data, array->rows * array->cols, first);
    }
    int64_t step = min64(array->rows, divide_up(CHECKED_AT_ONCE, array->cols));
    float *values = NULL;
    TRY((on_host ? scope_new_host : scope_new)(scratch, &values, step * array->cols,
                                               sizeof(float)));
    for (int64_t row = 0; row < array->rows && *first == NOWHERE; row += step) {
        TRY(context_poll(scratch->context));
        graph_array from = array_rows(array, row, min64(step, array->rows - row));
        graph_array to =
            graph_array_matrix(values, from.rows, from.cols, GRAPH_FLOAT32, from.device);
        int64_t misfit = NOWHERE;
        TRY(where->device->convert(scratch, &from, &to, &misfit));
        TRY(where->store->find_bad_value(scratch, values, min64(misfit, to.rows * to.cols), first));
        *first = min64(*first, misfit);
        *first += *first == NOWHERE ? 0 : row * array->cols;
    }
    return GRAPH_OK;
}

graph_status matrix_check_values(scope *scratch, const graph_array *array, int64_t first_row) {
    int64_t first = NOWHERE;
    if (array->type >= GRAPH_FLOAT16 && array->rows * array->cols > 0) {
        TRY(find_bad_value(scratch, array, &first));
    }
    if (first != NOWHERE) {
        return FAIL(scratch->context, GRAPH_ERROR_DATA,
                    "row %lld has NaN, infinity or a value beyond float32 in column %lld, counting "
                    "from 0; fill it in, or drop the row",
                    (long long)(first_row + first / array->cols), (long long)(first % array->cols));
    }
    return GRAPH_OK;
}

static graph_status wrap_array(call *frame, const graph_array *array) {
    TRY(array_check(frame->context, array, "array"));
    graph_matrix *matrix = NULL;
    TRY(matrix_new(frame, array->rows, array->cols, &matrix));
    matrix->dense = *array;
    return matrix_check_values(&frame->scratch, array, 0);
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
