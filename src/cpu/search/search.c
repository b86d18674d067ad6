/* The exact part of a search on the CPU: the value of each candidate pair, the selection of each
 * query's best keys, and the sort of the results. */
#include "cpu/search/ops.h"
#include "cpu/search/tree/ops.h"
#include "graph/primitives/host_sort.h"
#include "graph/primitives/ops.h"

enum {
    /* The rows that a thread compares with one query at a time. */
    SPAN_ROWS = 1024,
    /* Candidates are scattered in memory, so the first lines of their rows are prefetched. */
    PREFETCH_AHEAD = 2 * CPU_GROUP_PAIRS,
    PREFETCH_LINES = 16,
    LINE_VALUES = 16
};

/* The CPU's operations poll for cancellation themselves, so their work needs no limit. */
static graph_status shape(graph_context *context, search_shape *out) {
    /* One thread gets a smaller batch, since the buffers are most of a small job's memory. */
    *out = (search_shape){.batch_queries = context_threads(context, INT64_MAX) > 1 ? 16384 : 8192,
                          .growth = 2,
                          .tile_rows = CPU_TILE_ROWS,
                          .support_rows = CPU_TILE_ROWS,
                          .bounded_top = CPU_BOUNDED_TOP,
                          .mirror_terms = 2e10,
                          .product_terms = INFINITY,
                          .direct_terms = INFINITY,
                          .exact_terms = INFINITY,
                          .product_rounding = 0x1p-24};
    return GRAPH_OK;
}

/* Pairs a query with up to a group of rows, and sums each pair. */
static inline void sum_group(const candidates *held, int64_t query, const uint64_t *rows, int count,
                             row_pair *pairs) {
    /* Stores to `pairs` cannot alias these copies, so the compiler hoists the query's part. */
    const comparison how = held->how;
    const row_block queries = held->queries;
    const row_block block = held->rows;
    for (int at = 0; at < count; at++) {
        pairs[at] = pair_of(&how, &queries, query, &block, (int64_t)rows[at]);
    }
    cpu_sum_pairs(&held->how, pairs, count);
}

/* Computes the keys of up to CPU_GROUP_PAIRS rows. A row that is past the bound gets NO_KEY. */
static void compute_keys(const candidates *held, int64_t buffer, const uint64_t *rows, int count,
                         uint64_t *keys) {
    row_pair pairs[CPU_GROUP_PAIRS];
    sum_group(held, buffer_query(held, buffer), rows, count, pairs);
    for (int at = 0; at < count; at++) {
        keys[at] = pair_key(held, buffer, (int64_t)rows[at], &pairs[at]);
    }
}

static void filter_span(const dense_stage *stage, int64_t buffer, int64_t begin, int64_t end) {
    const candidates *held = &stage->held;
    int64_t row = scattered_row(&held->rows, stage->stride, begin);
    for (int64_t position = begin; position < end; position += CPU_GROUP_PAIRS) {
        int count = (int)min64(CPU_GROUP_PAIRS, end - position);
        uint64_t rows[CPU_GROUP_PAIRS];
        uint64_t keys[CPU_GROUP_PAIRS];
        for (int at = 0; at < count; at++) {
            rows[at] = (uint64_t)row;
            row += stage->stride - (row + stage->stride < held->rows.rows ? 0 : held->rows.rows);
        }
        compute_keys(held, buffer, rows, count, keys);
        for (int at = 0; at < count; at++) {
            if (keys[at] != NO_KEY) {
                emit_candidate(held, buffer, (int64_t)rows[at]);
            }
        }
    }
}

static graph_status filter_exact(graph_context *context, const dense_stage *stage) {
    const candidates *held = &stage->held;
    int64_t spans = divide_up(stage->end - stage->begin, SPAN_ROWS);
    int threads = context_threads(context, held->buffers * (stage->end - stage->begin));
#pragma omp parallel for num_threads(threads) schedule(dynamic)
    for (int64_t item = 0; item < spans * held->buffers; item++) {
        int64_t buffer = item % held->buffers;
        int64_t begin = stage->begin + item / held->buffers * SPAN_ROWS;
        if (!context_cancelled(context) && !cpu_buffer_overflowed(held, buffer)) {
            filter_span(stage, buffer, begin, min64(stage->end, begin + SPAN_ROWS));
        }
    }
    return context_poll(context);
}

static graph_status filter_dense(scope *scratch, const dense_stage *stage) {
    if (stage->kind == FILTER_PRODUCT) {
        return cpu_filter_product(scratch->context, stage);
    }
    return (stage->kind == FILTER_EXACT ? filter_exact : cpu_filter_direct)(scratch->context,
                                                                            stage);
}

static void prefetch_row(const row_block *block, int64_t at) {
    row_view row = row_at(block, at);
    int64_t count = min64(row.count, (int64_t)PREFETCH_LINES * LINE_VALUES);
    for (int64_t entry = 0; entry < count; entry += LINE_VALUES) {
        __builtin_prefetch(row.values ? &row.values[entry] : NULL);
        __builtin_prefetch(row.indices ? &row.indices[entry] : NULL);
    }
    for (int64_t entry = 0; row.doubles && entry < count; entry += LINE_VALUES / 2) {
        __builtin_prefetch(&row.doubles[entry]);
    }
}

static void refine_buffer(const candidates *held, int64_t buffer) {
    uint64_t *keys = held->keys + buffer * held->capacity;
    int64_t count = held->kept[buffer];
    int64_t filled = held->filled[buffer];
    int64_t prefetched = count;
    for (int64_t first = count; first < filled; first += CPU_GROUP_PAIRS) {
        for (; prefetched < min64(filled, first + PREFETCH_AHEAD); prefetched++) {
            prefetch_row(&held->rows, (int64_t)keys[prefetched]);
        }
        int size = (int)min64(CPU_GROUP_PAIRS, filled - first);
        uint64_t group[CPU_GROUP_PAIRS];
        compute_keys(held, buffer, keys + first, size, group);
        for (int at = 0; at < size; at++) {
            keys[count] = group[at];
            count += group[at] != NO_KEY;
        }
    }
    int64_t top = held->wanted.top;
    if (top > 0 && count >= top && count > held->kept[buffer]) {
        held->bounds[buffer] = host_select(keys, count, top);
        count = top;
    }
    held->kept[buffer] = count;
    held->filled[buffer] = count;
}

static graph_status refine(graph_context *context, const candidates *held) {
    int threads = context_threads(context, held->buffers * held->capacity);
#pragma omp parallel for num_threads(threads) ROW_SCHEDULE(held->buffers, threads)
    for (int64_t buffer = 0; buffer < held->buffers; buffer++) {
        if (!buffer_overflowed(held, buffer) && !context_cancelled(context)) {
            refine_buffer(held, buffer);
        }
    }
    return context_poll(context);
}

/* Groups the keys by list with a counting sort, and then sorts each list. */
static graph_status order(scope *scratch, result_pairs *results, int64_t longest) {
    (void)longest;
    int64_t *offsets = results->offsets;
    uint64_t *grouped = NULL;
    TRY(NEW(scratch, &grouped, results->count));
    for (int64_t at = 0; at < results->count; at++) {
        offsets[results->owners[at]]++;
    }
    for (int64_t list = 0; list < results->lists; list++) {
        offsets[list + 1] += offsets[list];
    }
    for (int64_t at = 0; at < results->count; at++) {
        grouped[--offsets[results->owners[at]]] = results->keys[at];
    }
    scope_free(scratch, results->keys);
    segmented_keys lists = {grouped, results->count, 64, results->lists, offsets};
    TRY(cpu_backend.primitives->sort_keys(scratch, &lists));
    results->keys = lists.keys;
    return GRAPH_OK;
}

static void fill_span(const candidates *held, int64_t buffer, int64_t begin, int64_t end,
                      float *values) {
    for (int64_t first = begin; first < end; first += CPU_GROUP_PAIRS) {
        int count = (int)min64(CPU_GROUP_PAIRS, end - first);
        row_pair pairs[CPU_GROUP_PAIRS];
        for (int at = 0; at < count; at++) {
            pairs[at] = pair_of(&held->how, &held->queries, buffer, &held->rows, first + at);
        }
        cpu_sum_pairs(&held->how, pairs, count);
        for (int at = 0; at < count; at++) {
            values[first + at] = pair_value(&held->how, &pairs[at]);
        }
    }
}

static graph_status fill_dense(graph_context *context, const candidates *held, result_tile out) {
    int64_t rows = held->rows.rows;
    int threads = context_threads(context, held->buffers * rows);
#pragma omp parallel for num_threads(threads) schedule(dynamic, 4)
    for (int64_t item = 0; item < divide_up(rows, SPAN_ROWS) * held->buffers; item++) {
        int64_t buffer = item % held->buffers;
        int64_t begin = item / held->buffers * SPAN_ROWS;
        int64_t end = context_cancelled(context) ? begin : min64(rows, begin + SPAN_ROWS);
        fill_span(held, buffer, begin, end, out.values + buffer * out.pitch);
    }
    return context_poll(context);
}

SEARCH_STEPS(CPU_STEP)
SEARCH_REDUCTIONS(CPU_REDUCTION)

const search_ops cpu_search_ops = {.shape = shape,
                                   .has_product = cpu_has_product,
                                   .pack_product = cpu_pack_product,
                                   .filter_mirrored = cpu_filter_mirrored,
                                   .filter_dense = filter_dense,
                                   .filter_visits = cpu_filter_visits,
                                   .ivf = &cpu_ivf_ops,
                                   .filter_sparse = cpu_filter_sparse,
                                   .search_by_support = cpu_search_by_support,
                                   .tree = &cpu_tree_ops,
                                   .refine = refine,
                                   .order = order,
                                   .fill_dense = fill_dense,
                                   .sets = &cpu_sets_ops,
                                   .pairwise = &cpu_pairwise_ops,
                                   .fill_sparse = cpu_fill_sparse,
                                   SEARCH_REDUCTIONS(STEP_ENTRY) SEARCH_STEPS(STEP_ENTRY)};
