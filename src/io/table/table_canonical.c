/* Makes a table's entries distinct: sorts them, and sums each run of duplicates in int64 or
 * float64. The sums do not depend on the order of the file's lines. Costs one sort. */
#include "io/table/table_entries.h"

#include <math.h>
#include <stdlib.h>

static int compare_reals(const void *left, const void *right) {
    return (*(const double *)left > *(const double *)right) -
           (*(const double *)left < *(const double *)right);
}

/* Sums a run of widened values into position `to`, and returns false on overflow. Reals are added
 * in ascending order, so that the order of a file's lines does not matter. */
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

graph_status table_refuse_sum(graph_context *context, const graph_table *view, int64_t entry) {
    return FAIL(context, GRAPH_ERROR_DATA,
                "%s: the values at %s sum beyond %s; scale them down, or use --weights none",
                view->name, table_show_entry(view, entry).text,
                view->values.type == GRAPH_INT64 ? "int64" : "float64");
}

/* Lengths never add up: of parallel edges, a path takes the shortest. */
static void keep_least(const graph_array *values, int64_t start, int64_t end, int64_t to) {
    stored_value *all = values->data;
    int64_t least = start;
    for (int64_t at = start + 1; at < end; at++) {
        bool less = values->type == GRAPH_FLOAT64 ? all[at].real < all[least].real
                                                  : all[at].integer < all[least].integer;
        least = less ? at : least;
    }
    all[to] = all[least];
}

/* The view must have a repeat. */
static graph_status sum_runs(graph_context *context, graph_table *view) {
    bool may_be_lengths = view->values.data && !view->imaginary.data && graph_table_is_graph(view);
    bool are_lengths = may_be_lengths && view->holds_distances;
    view->lost_lengths |= may_be_lengths && !are_lengths;
    int64_t kept = 0;
    for (int64_t start = 0, end = 0; start < view->entries; start = end, kept++) {
        for (end = start + 1; table_same_position(view, start, end);) {
            end++;
        }
        if (are_lengths) {
            keep_least(&view->values, start, end, kept);
        } else if (!sum_run(&view->values, start, end, kept) ||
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
    while (first < view->entries && !table_same_position(view, first - 1, first)) {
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
