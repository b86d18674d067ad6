#include "io/table/table_entries.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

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

graph_status table_filter(scope *owner, graph_table *view, const int32_t *renumbered) {
    graph_table old;
    TRY(entries_renew(owner, view, view->entries, &old));
    int64_t kept = 0;
    for (int64_t at = 0; at < old.entries; at++) {
        int32_t row = renumbered ? renumbered[old.row_indices[at]] : old.row_indices[at];
        int32_t col = renumbered ? renumbered[old.col_indices[at]] : old.col_indices[at];
        if (renumbered ? row != DROPPED && col != DROPPED : row != col) {
            view->row_indices[kept] = row;
            view->col_indices[kept] = col;
            entries_copy_value(view, kept++, &old, at);
        }
    }
    table_shorten(view, kept);
    entries_free(owner, &old);
    return context_poll(owner->context);
}

static bool repeats_previous(const graph_table *table, int64_t at) {
    return table->row_indices[at] == table->row_indices[at - 1] &&
           table->col_indices[at] == table->col_indices[at - 1];
}

static int compare_reals(const void *left, const void *right) {
    return (*(const double *)left > *(const double *)right) -
           (*(const double *)left < *(const double *)right);
}

/* Sums a run of stored_values into `to`. Reals go in ascending order, so that the order of a file's
 * lines does not matter. False on overflow. */
static bool sum_run(const graph_array *values, int64_t start, int64_t end, int64_t to) {
    stored_value *all = values->data;
    if (!all) {
        return true;
    }
    bool real = values->type == GRAPH_FLOAT64;
    if (real && end - start > 2) {
        qsort(all + start, (size_t)(end - start), sizeof *all, compare_reals);
    }
    stored_value sum = all[start];
    bool fits = true;
    for (int64_t at = start + 1; at < end && fits; at++) {
        if (real) {
            sum.real += all[at].real;
            fits = isfinite(sum.real);
        } else {
            fits = !__builtin_add_overflow(sum.integer, all[at].integer, &sum.integer);
        }
    }
    all[to] = sum;
    return fits;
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

graph_status table_refuse_sum(graph_context *context, const graph_table *view, int64_t entry) {
    return FAIL(context, GRAPH_ERROR_DATA,
                "%s: the values at %s sum beyond %s; scale them down, or use --weights none",
                view->name, table_show_entry(view, entry).text,
                view->values.type == GRAPH_INT64 ? "int64" : "float64");
}

static graph_status sum_runs(graph_context *context, graph_table *view) {
    int64_t kept = 0;
    for (int64_t start = 0, end = 0; start < view->entries; start = end, kept++) {
        for (end = start + 1; end < view->entries && repeats_previous(view, end);) {
            end++;
        }
        if (!sum_run(&view->values, start, end, kept) ||
            !sum_run(&view->imaginary, start, end, kept)) {
            return table_refuse_sum(context, view, start);
        }
        view->row_indices[kept] = view->row_indices[start];
        view->col_indices[kept] = view->col_indices[start];
    }
    table_shorten(view, kept);
    return context_poll(context);
}

graph_status table_merge_repeats(scope *owner, graph_table *view) {
    int64_t first = 1;
    while (first < view->entries && !repeats_previous(view, first)) {
        first++;
    }
    view->distinct = true;
    if (first >= view->entries) {
        return GRAPH_OK;
    }
    if (!view->values.data) {
        TRY(view->repeats_sum ? table_give_ones(owner, view) : GRAPH_OK);
        return sum_runs(owner->context, view);
    }
    graph_type type = view->values.type;
    TRY(elements_widen(owner, &view->values, false));
    TRY(view->imaginary.data ? elements_widen(owner, &view->imaginary, false) : GRAPH_OK);
    TRY(sum_runs(owner->context, view));
    /* The two parts of a complex value must have one type, so they stay wide. */
    return view->imaginary.data ? GRAPH_OK : elements_narrow(owner, &view->values, type);
}

static bool is_canonical(const graph_table *table) {
    for (int64_t at = 1; at < table->entries; at++) {
        int32_t step = table->row_indices[at] - table->row_indices[at - 1];
        if (step < 0 || (step == 0 && table->col_indices[at] <= table->col_indices[at - 1])) {
            return false;
        }
    }
    return true;
}

graph_status table_make_canonical(scope *owner, graph_table *view) {
    TRY(table_make_sparse(owner, view));
    if (view->symmetry == GRAPH_GENERAL && is_canonical(view)) {
        view->distinct = true;
        return GRAPH_OK;
    }
    TRY(table_sort(owner, view, ORDER_BY_ROW));
    return table_merge_repeats(owner, view);
}

graph_status table_make_distinct(scope *owner, graph_table *view) {
    if (view->distinct) {
        return GRAPH_OK;
    }
    TRY(table_sort(owner, view, ORDER_BY_PAIR));
    return table_merge_repeats(owner, view);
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
        view->labels = NULL;
        view->classes = view->symbols = (id_list){0};
        view->open_ended = false;
    }
    return GRAPH_OK;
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
