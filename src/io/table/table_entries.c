/* The operations of table_entries.h that need no sort. Each takes linear time. */
#include "io/table/table_entries.h"

#include <stdio.h>

static graph_status renew_values(scope *owner, graph_array *values, int64_t count) {
    if (!values->data) {
        return GRAPH_OK;
    }
    *values = graph_array_vector(NULL, count, values->type, GRAPH_HOST);
    return scope_new_host(owner, &values->data, count, graph_type_size(values->type));
}

graph_status entries_renew(scope *owner, graph_table *view, int64_t count, graph_table *old) {
    *old = *view;
    view->entries = count;
    view->dense = false;
    TRY(NEW_HOST(owner, &view->row_indices, count));
    TRY(NEW_HOST(owner, &view->col_indices, count));
    TRY(renew_values(owner, &view->values, count));
    return renew_values(owner, &view->imaginary, count);
}

void entries_free(scope *owner, const graph_table *old) {
    scope_free(owner, old->row_indices);
    scope_free(owner, old->col_indices);
    scope_free(owner, old->values.data);
    scope_free(owner, old->imaginary.data);
}

graph_status table_make_sparse(scope *owner, graph_table *view) {
    if (!view->dense) {
        return GRAPH_OK;
    }
    int64_t count = 0;
#pragma omp parallel for num_threads(context_threads(owner->context, view->entries))               \
    reduction(+ : count)
    for (int64_t place = 0; place < view->entries; place++) {
        count += !table_is_zero(view, place);
    }
    graph_table old;
    TRY(entries_renew(owner, view, count, &old));
    int64_t entry = 0;
    for (int32_t row = 0; entry < count; row++) {
        TRY(context_poll(owner->context));
        for (int32_t col = 0; col < view->cols; col++) {
            int64_t place = element_place(&old.values, row, col);
            if (!table_is_zero(&old, place)) {
                view->row_indices[entry] = row;
                view->col_indices[entry] = col;
                entries_copy_value(view, entry++, &old, place);
            }
        }
    }
    entries_free(owner, &old);
    view->symmetry = GRAPH_GENERAL;
    view->distinct = true;
    return GRAPH_OK;
}

/* Gives an entry's new row and column, and says whether the filter keeps it. */
static inline bool filter_entry(const entry_filter *filter, const graph_table *table, int64_t at,
                                int32_t *row, int32_t *col) {
    *row = table->row_indices[at];
    *col = table->col_indices[at];
    if ((filter->drops_loops && *row == *col) ||
        (filter->drops_zeros && table_is_zero(table, at))) {
        return false;
    }
    *row = filter->row_places ? filter->row_places[*row] : *row;
    *col = filter->col_places ? filter->col_places[*col] : *col;
    *row -= filter->shard ? (int32_t)filter->shard->first : 0;
    return *row >= 0 && *col >= 0 && (!filter->shard || *row < filter->shard->count);
}

graph_status table_filter(scope *owner, graph_table *view, entry_filter filter) {
    int32_t row = 0;
    int32_t col = 0;
    int64_t count = 0;
    for (int64_t at = 0; at < view->entries; at++) {
        count += filter_entry(&filter, view, at, &row, &col);
    }
    graph_table old;
    TRY(entries_renew(owner, view, count, &old));
    for (int64_t at = 0, kept = 0; kept < count; at++) {
        if (filter_entry(&filter, &old, at, &row, &col)) {
            view->row_indices[kept] = row;
            view->col_indices[kept] = col;
            entries_copy_value(view, kept++, &old, at);
        }
    }
    entries_free(owner, &old);
    return context_poll(owner->context);
}

void table_drop_values(scope *owner, graph_table *view) {
    scope_free(owner, view->values.data);
    scope_free(owner, view->imaginary.data);
    view->values = view->imaginary = (graph_array){0};
    snprintf(view->weights, sizeof view->weights, "none");
}

graph_status table_give_ones(scope *owner, graph_table *view) {
    int64_t *ones = NULL;
    TRY(NEW_HOST(owner, &ones, view->entries));
    for (int64_t at = 0; at < view->entries; at++) {
        ones[at] = 1;
    }
    view->values = graph_array_vector(ones, view->entries, GRAPH_INT64, GRAPH_HOST);
    return GRAPH_OK;
}

void table_shorten(graph_table *view, int64_t entries) {
    view->entries = entries;
    view->values.rows = view->values.data ? entries : 0;
    view->imaginary.rows = view->imaginary.data ? entries : 0;
}

shown_entry table_show_entry(const graph_table *table, int64_t entry) {
    char digits[2][NUMBER_BYTES];
    id_list cols = table_col_ids(table);
    shown_entry shown;
    snprintf(shown.text, sizeof shown.text, "(%s, %s)",
             span_excerpt(id_text(&table->ids, table->row_indices[entry], digits[0])).text,
             span_excerpt(id_text(&cols, table->col_indices[entry], digits[1])).text);
    return shown;
}

graph_status table_set_labels(graph_context *context, graph_table *view,
                              const graph_table *labelled) {
    if (!labelled) {
        return GRAPH_OK;
    }
    if (!labelled->labels || labelled->rows != view->rows) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "the table in `labels` has %lld labels; give one with %lld",
                    labelled->labels ? (long long)labelled->rows : 0, (long long)view->rows);
    }
    view->labels = labelled->labels;
    view->classes = labelled->classes;
    return GRAPH_OK;
}

graph_status table_check_square(graph_context *context, const graph_table *table,
                                const char *need) {
    if (table->cols_apart) {
        return FAIL(context, GRAPH_ERROR_DATA,
                    "%s: %s needs the same vertices as rows and columns, and %s", table->name, need,
                    table->cols_apart);
    }
    if (table->rows == table->cols) {
        return GRAPH_OK;
    }
    bool guessed = table->dense && table->column_count > 0;
    return FAIL(context, GRAPH_ERROR_DATA, "%s: the matrix is %lld x %lld; %s needs a square one%s",
                table->name, (long long)table->rows, (long long)table->cols, need,
                guessed ? ", so if this is an edge list, use --from edges" : "");
}
