/* Checks the arrays from which a store is made. */
#include "graph/runtime/array_transfer.h"
#include "graph/sparse/ops.h"
#include "graph/sparse/sparse_store.h"

graph_status store_check_device(graph_context *context, int32_t device) {
    if (device != context->device) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "the store is on another device than this context (%s); use a context on the "
                    "store's device",
                    context->device_name);
    }
    return GRAPH_OK;
}

graph_status store_check_shape(graph_context *context, int64_t rows, int64_t cols) {
    if (rows < 0 || cols < 0 || rows > INT32_MAX || cols > INT32_MAX) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "a matrix cannot be %lld x %lld; give 0 to 2^31 - 1 rows and columns",
                    (long long)rows, (long long)cols);
    }
    return GRAPH_OK;
}

graph_status store_import_indices(scope *keep, const graph_array *array, int64_t limit, bool borrow,
                                  const char *name, int32_t **indices) {
    graph_context *context = keep->context;
    TRY(array_import(keep, array, GRAPH_INT32, borrow, name, indices));
    int64_t first = NOWHERE;
    scope scratch = scope_open(context);
    TRY(scope_finish(&scratch, context->backend->sparse->find_bad_index(
                                   &scratch, *indices, array->rows, limit, &first)));
    if (first == NOWHERE) {
        return GRAPH_OK;
    }
    int32_t index = 0;
    TRY(context->backend->device->copy(context, &index, *indices + first, sizeof index));
    return FAIL(context, GRAPH_ERROR_DATA,
                "element %lld of `%s` is %d; give numbers from 0 and below %lld", (long long)first,
                name, index, (long long)limit);
}

graph_status store_import_values(scope *keep, const graph_array *array, int64_t entries,
                                 bool borrow, float **values) {
    graph_context *context = keep->context;
    *values = NULL;
    /* Accept the empty view that graph_csr_values returns for a CSR without values. */
    if (!array || (!array->data && array->rows == 0)) {
        return GRAPH_OK;
    }
    TRY(array_check_vector(context, array, entries, "values"));
    TRY(array_import(keep, array, GRAPH_FLOAT32, borrow, "values", values));
    int64_t first = NOWHERE;
    scope scratch = scope_open(context);
    TRY(scope_finish(&scratch,
                     context->backend->sparse->find_bad_value(&scratch, *values, entries, &first)));
    if (first != NOWHERE) {
        return FAIL(context, GRAPH_ERROR_DATA,
                    "element %lld of `values` is NaN or infinite; give finite values",
                    (long long)first);
    }
    return GRAPH_OK;
}
