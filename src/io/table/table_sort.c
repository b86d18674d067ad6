/* Sorts a table's entries in two steps: threads deal them into buckets by the top bits of their
 * keys, and then sort each bucket in place. Memory is one copy of the entries and a bucket for each
 * thread, however many rows the table claims. */
#include "graph/primitives/host_sort.h"
#include "io/table/element.h"
#include "io/table/table_entries.h"

enum {
    MAX_BUCKET_BITS = 11, /* dealing to more places than this leaves the caches */
    BUCKET_ENTRIES = 4096 /* fewer than this in a bucket do not repay its counters */
};

typedef struct sorting {
    graph_table old;
    graph_table *view;
    entry_order order;
    bool mirror;
    int col_bits;
    int shift; /* from a key to its bucket */
    int64_t buckets;
    int parts;
    int64_t *places; /* for each part and bucket: a count, and then where the next entry goes */
} sorting;

static uint64_t key_of(const sorting *sort, int32_t row, int32_t col) {
    if (sort->order == ORDER_BY_ROW) {
        return (uint64_t)row << sort->col_bits | (uint64_t)col;
    }
    return ((uint64_t)max64(row, col) << sort->col_bits | (uint64_t)min64(row, col)) << 1 |
           (row < col);
}

static inline void deal_entry(const sorting *sort, int64_t *places, bool counting, int64_t at,
                              int32_t row, int32_t col) {
    int64_t place = places[key_of(sort, row, col) >> sort->shift]++;
    if (!counting) {
        sort->view->row_indices[place] = row;
        sort->view->col_indices[place] = col;
        entries_copy_value(sort->view, place, &sort->old, at);
    }
}

static void deal(const sorting *sort, const graph_table *from, bool counting) {
#pragma omp parallel for num_threads(sort->parts)
    for (int part = 0; part < sort->parts; part++) {
        int64_t *places = sort->places + part * sort->buckets;
        int64_t share = divide_up(from->entries, sort->parts);
        for (int64_t at = part * share; at < min64((part + 1) * share, from->entries); at++) {
            int32_t row = from->row_indices[at];
            int32_t col = from->col_indices[at];
            deal_entry(sort, places, counting, at, row, col);
            if (sort->mirror && row != col) {
                deal_entry(sort, places, counting, at, col, row);
            }
        }
    }
}

/* Turns the counts into places, and gives their sum. */
static int64_t place_buckets(const sorting *sort) {
    int64_t total = 0;
    for (int64_t bucket = 0; bucket < sort->buckets; bucket++) {
        for (int part = 0; part < sort->parts; part++) {
            int64_t *place = &sort->places[part * sort->buckets + bucket];
            total += *place;
            *place = total - *place;
        }
    }
    return total;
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
    const int64_t *ends = sort->places + (sort->parts - 1) * sort->buckets;
    _Atomic graph_status status = GRAPH_OK;
#pragma omp parallel for num_threads(sort->parts) schedule(dynamic)
    for (int64_t bucket = 0; bucket < sort->buckets; bucket++) {
        int64_t start = bucket > 0 ? ends[bucket - 1] : 0;
        if (status == GRAPH_OK && ends[bucket] - start > 1) {
            scope scratch = scope_open(context);
            graph_status outcome =
                scope_finish(&scratch, sort_bucket(sort, &scratch, start, ends[bucket] - start));
            if (outcome != GRAPH_OK) {
                status = outcome;
            }
        }
    }
    return status;
}

/* Only Matrix Market has such symmetries, so the values are stored_values. */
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
                    .col_bits = bits_for(view->cols),
                    .parts = context_threads(owner->context, view->entries)};
    int key_bits = bits_for(view->rows) + sort.col_bits + (order == ORDER_BY_PAIR);
    int bucket_bits =
        (int)min64(min64(key_bits, MAX_BUCKET_BITS), bits_for(view->entries / BUCKET_ENTRIES));
    sort.shift = key_bits - bucket_bits;
    sort.buckets = (int64_t)1 << bucket_bits;
    TRY(NEW_HOST(owner, &sort.places, sort.parts * sort.buckets));
    memset(sort.places, 0, (size_t)(sort.parts * sort.buckets) * sizeof *sort.places);
    deal(&sort, view, true);
    TRY(entries_renew(owner, view, place_buckets(&sort), &sort.old));
    deal(&sort, &sort.old, false);
    entries_free(owner, &sort.old);
    TRY(sort_buckets(&sort, owner->context));
    scope_free(owner, sort.places);
    if (sort.mirror && view->symmetry == GRAPH_SKEW_SYMMETRIC) {
        TRY(negate_upper_half(owner, view, &view->values));
    }
    if (sort.mirror && view->symmetry != GRAPH_SYMMETRIC) {
        TRY(negate_upper_half(owner, view, &view->imaginary));
    }
    view->symmetry = sort.mirror ? GRAPH_GENERAL : view->symmetry;
    return GRAPH_OK;
}

graph_status table_make_general(scope *owner, graph_table *view) {
    return view->dense || view->symmetry == GRAPH_GENERAL ? GRAPH_OK
                                                          : table_sort(owner, view, ORDER_BY_ROW);
}
