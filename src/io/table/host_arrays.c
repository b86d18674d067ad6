#include "io/table/host_arrays.h"

#include "graph/runtime/array_transfer.h"
#include "graph/sparse/sparse_store.h"

graph_status call_begin_for(graph_context *context, call *frame, bool needs_device) {
    return needs_device || (context && context->backend) ? call_begin(context, frame)
                                                         : call_begin_host(context, frame);
}

static graph_status check_matrix(graph_context *context, const graph_array *array,
                                 const char *name) {
    if (!array || array->cols == 1) {
        return array_check_vector(context, array, -1, name);
    }
    TRY(store_check_shape(context, array->rows, array->cols));
    graph_array first_column = *array;
    first_column.cols = 1;
    first_column.rows = array->cols > 0 ? array->rows : 0;
    return array_check_vector(context, &first_column, -1, name);
}

graph_status array_fetch(scope *owner, const graph_array *array, graph_type type, const char *name,
                         graph_array *out) {
    TRY(check_matrix(owner->context, array, name));
    *out = graph_array_matrix(array->data, array->rows, array->cols, type, GRAPH_HOST);
    if (array->data && array->device == GRAPH_HOST && array->type == out->type &&
        array->row_stride == out->row_stride && array->col_stride == 1) {
        return GRAPH_OK;
    }
    TRY(scope_new_host(owner, &out->data, array->rows * array->cols, graph_type_size(type)));
    return array_copy(owner->context, array, out, name);
}
