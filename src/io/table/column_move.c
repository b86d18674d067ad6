/* Reorders and drops a table's columns, and transposes it. */

#include "io/table/table_entries.h"

static graph_status move_dense(scope *owner, graph_array *array, const int32_t *places,
                               int64_t cols) {
    if (!array->data) {
        return GRAPH_OK;
    }
    graph_array old = *array;
    size_t size = element_size(&old);
    *array = graph_array_matrix(NULL, old.rows, cols, old.type, GRAPH_HOST);
    TRY(scope_new_host(owner, &array->data, old.rows * cols, size));
    for (int64_t row = 0; row < old.rows; row++) {
        TRY(context_poll(owner->context));
        for (int64_t col = 0; col < old.cols; col++) {
            if (places[col] != DROPPED) {
                element_copy(array->data, row * cols + places[col], old.data,
                             element_place(&old, row, col), size);
            }
        }
    }
    scope_free(owner, old.data);
    return GRAPH_OK;
}

graph_status table_move_columns(scope *owner, graph_table *view, const int32_t *places,
                                int64_t cols) {
    view->origin = NULL;
    if (view->dense) {
        TRY(move_dense(owner, &view->values, places, cols));
        TRY(move_dense(owner, &view->imaginary, places, cols));
        view->entries = view->rows * cols;
        view->symmetry = GRAPH_GENERAL;
    } else {
        TRY(table_make_general(owner, view));
        TRY(table_filter(owner, view, (entry_filter){.col_places = places}));
    }
    view->cols = cols;
    return GRAPH_OK;
}

static graph_array transposed(graph_array array) {
    return (graph_array){array.data,       array.cols, array.rows,  array.col_stride,
                         array.row_stride, array.type, array.device};
}

graph_status table_transpose(scope *owner, graph_table *view) {
    if (!view->dense && view->symmetry > GRAPH_SYMMETRIC) {
        TRY(table_sort(owner, view, ORDER_BY_ROW));
    }
    if (view->dense) {
        view->values = transposed(view->values);
        view->imaginary = transposed(view->imaginary);
    } else if (view->symmetry == GRAPH_GENERAL) {
        int32_t *rows = view->row_indices;
        view->row_indices = view->col_indices;
        view->col_indices = rows;
    }
    bool same_vertices = view->rows == view->cols && !view->col_ids.given && !view->is_features;
    if (!same_vertices) {
        id_list col_ids = table_col_ids(view);
        view->col_ids = view->ids;
        view->base = view->ids.first;
        view->ids = col_ids;
        view->rows = view->ids.count;
        view->cols = view->col_ids.count;
        view->transposed = !view->transposed;
        view->labels = NULL;
        view->attributes = NULL;
        view->origin = NULL;
        view->classes = view->symbols = (id_list){0};
        view->open_ended = false;
    }
    return GRAPH_OK;
}
