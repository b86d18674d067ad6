/* Sorts a table's entries by a stable parallel radix sort, in linear time. One pass distributes
 * them into buckets by the top bits of their keys, and then one thread sorts each bucket. Memory is
 * one copy of the entries and a bucket for each thread, however many rows the table declares. */
#include "graph/primitives/buckets.h"
#include "graph/primitives/host_sort.h"
#include "io/table/table_entries.h"

typedef struct sorting {
    graph_table old;
    graph_table *view;
    entry_order order;
    bool mirror;
    int col_bits;
    bucket_pass pass;
} sorting;

static uint64_t key_of(const sorting *sort, int32_t row, int32_t col) {
    if (sort->order == ORDER_BY_ROW) {
        return (uint64_t)row << sort->col_bits | (uint64_t)col;
    }
    return ((uint64_t)max64(row, col) << sort->col_bits | (uint64_t)min64(row, col)) << 1 |
           (row < col);
}

static inline void visit_entry(const sorting *sort, int64_t *cursors, bool placing, int64_t at,
                               int32_t row, int32_t col) {
    int64_t place = cursors[key_of(sort, row, col) >> sort->pass.shift]++;
    if (placing) {
        sort->view->row_indices[place] = row;
        sort->view->col_indices[place] = col;
        entries_copy_value(sort->view, place, &sort->old, at);
    }
}

static void visit_entries(const void *job, int64_t begin, int64_t end, int64_t *cursors,
                          bool placing) {
    const sorting *sort = job;
    const graph_table *from = placing ? &sort->old : sort->view;
    for (int64_t at = begin; at < end; at++) {
        int32_t row = from->row_indices[at];
        int32_t col = from->col_indices[at];
        visit_entry(sort, cursors, placing, at, row, col);
        if (sort->mirror && row != col) {
            visit_entry(sort, cursors, placing, at, col, row);
        }
    }
}

static void permute(const graph_array *array, int64_t start, const uint32_t *order, int64_t count,
                    void *spare) {
    if (!array->data) {
        return;
    }
    size_t size = graph_type_size(array->type);
    for (int64_t at = 0; at < count; at++) {
        element_copy(spare, at, array->data, start + order[at], size);
    }
    memcpy((char *)array->data + (size_t)start * size, spare, (size_t)count * size);
}

static graph_status sort_bucket(const sorting *sort, scope *scratch, int64_t start, int64_t count) {
    const graph_table *view = sort->view;
    if (count > UINT32_MAX) {
        return FAIL(scratch->context, GRAPH_ERROR_DATA,
                    "%s: over 2^32 entries crowd into a few rows; use a part of the data",
                    view->name);
    }
    uint64_t *memory = NULL;
    TRY(NEW_HOST(scratch, &memory, 3 * count));
    uint32_t *positions = (uint32_t *)(memory + 2 * count);
    sort_buffer order = {memory, positions};
    sort_buffer spare = {memory + count, positions + count};
    for (int64_t at = 0; at < count; at++) {
        order.keys[at] = key_of(sort, view->row_indices[start + at], view->col_indices[start + at]);
        order.values[at] = (uint32_t)at;
    }
    host_sort(order, spare, count);
    const graph_array arrays[] = {graph_table_row_indices(view), graph_table_col_indices(view),
                                  view->values, view->imaginary};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++) {
        permute(&arrays[i], start, order.values, count, spare.keys);
    }
    return context_poll(scratch->context);
}

static graph_status sort_buckets(const sorting *sort, graph_context *context) {
    _Atomic graph_status status = GRAPH_OK;
#pragma omp parallel for num_threads(sort->pass.threads) schedule(dynamic)
    for (int64_t bucket = 0; bucket < sort->pass.count; bucket++) {
        int64_t start = bucket_begin(&sort->pass, bucket);
        int64_t count = bucket_begin(&sort->pass, bucket + 1) - start;
        if (status == GRAPH_OK && count > 1) {
            scope scratch = scope_open(context);
            graph_status outcome =
                scope_finish(&scratch, sort_bucket(sort, &scratch, start, count));
            if (outcome != GRAPH_OK) {
                status = outcome;
            }
        }
    }
    return status;
}

/* Only Matrix Market is skew-symmetric or Hermitian, so the values are int64 or float64. */
static graph_status negate_upper_half(scope *owner, const graph_table *view, graph_array *values) {
    for (int64_t at = 0; values->type == GRAPH_INT64 && at < view->entries; at++) {
        if (((const int64_t *)values->data)[at] == INT64_MIN) {
            TRY(elements_widen(owner, values, true));
        }
    }
    stored_value *all = values->data;
    for (int64_t at = 0; all && at < view->entries; at++) {
        if (view->row_indices[at] < view->col_indices[at]) {
            all[at] = values->type == GRAPH_INT64 ? (stored_value){.integer = -all[at].integer}
                                                  : (stored_value){.real = -all[at].real};
        }
    }
    return GRAPH_OK;
}

graph_status table_sort(scope *owner, graph_table *view, entry_order order) {
    sorting sort = {.view = view,
                    .order = order,
                    .mirror = order == ORDER_BY_ROW && view->symmetry != GRAPH_GENERAL,
                    .col_bits = bits_for(view->cols)};
    /* A pair's key starts with its larger index, which may be a column's. */
    int key_bits =
        sort.col_bits + (order == ORDER_BY_PAIR ? bits_for(max64(view->rows, view->cols)) + 1
                                                : bits_for(view->rows));
    sort.pass = buckets_plan(owner->context, view->entries, key_bits);
    TRY(NEW_HOST(owner, &sort.pass.cursors, sort.pass.threads * sort.pass.count));
    int64_t total = buckets_count(&sort.pass, view->entries, visit_entries, &sort);
    TRY(entries_renew(owner, view, total, &sort.old));
    buckets_place(&sort.pass, sort.old.entries, visit_entries, &sort);
    entries_free(owner, &sort.old);
    TRY(sort_buckets(&sort, owner->context));
    scope_free(owner, sort.pass.cursors);
    if (sort.mirror && view->symmetry == GRAPH_SKEW_SYMMETRIC) {
        TRY(negate_upper_half(owner, view, &view->values));
    }
    if (sort.mirror && view->symmetry != GRAPH_SYMMETRIC) {
        TRY(negate_upper_half(owner, view, &view->imaginary));
    }
    if (sort.mirror) {
        view->symmetry = GRAPH_GENERAL;
        view->direction = GRAPH_AS_LISTED;
    }
    return GRAPH_OK;
}

graph_status table_make_general(scope *owner, graph_table *view) {
    return view->dense || view->symmetry == GRAPH_GENERAL ? GRAPH_OK
                                                          : table_sort(owner, view, ORDER_BY_ROW);
}
