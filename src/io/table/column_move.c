#include "io/table/column_move.h"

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

static graph_status move_entries(scope *owner, graph_table *view, const int32_t *places) {
    if (view->symmetry != GRAPH_GENERAL) {
        TRY(table_sort(owner, view, ORDER_BY_ROW));
    }
    int64_t count = 0;
    for (int64_t at = 0; at < view->entries; at++) {
        count += places[view->col_indices[at]] != DROPPED;
    }
    graph_table old;
    TRY(entries_renew(owner, view, count, &old));
    for (int64_t at = 0, kept = 0; kept < count; at++) {
        int32_t place = places[old.col_indices[at]];
        if (place != DROPPED) {
            view->row_indices[kept] = old.row_indices[at];
            view->col_indices[kept] = place;
            entries_copy_value(view, kept++, &old, at);
        }
    }
    entries_free(owner, &old);
    return context_poll(owner->context);
}

graph_status table_move_columns(scope *owner, graph_table *view, const int32_t *places,
                                int64_t cols) {
    if (view->dense) {
        TRY(move_dense(owner, &view->values, places, cols));
        TRY(move_dense(owner, &view->imaginary, places, cols));
        view->entries = view->rows * cols;
        view->symmetry = GRAPH_GENERAL;
    } else {
        TRY(move_entries(owner, view, places));
    }
    view->cols = cols;
    return GRAPH_OK;
}
