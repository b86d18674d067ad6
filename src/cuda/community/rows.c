/* Sorts rows into classes by length. A class ends where the table of its kernel is full. */
#include "cuda/community/ops.h"

#include "graph/community/thresholds.h"

/* The longest row that fits a kernel's table, at the block size that the launcher picks for it. */
static graph_status table_capacity(graph_context *context, const kernel *subject, bool wide,
                                   int64_t *entries) {
    launch_plan plan;
    TRY(launch_prepare(context, subject, &plan));
    int threads = subject->threads_per_item == WHOLE_BLOCK ? plan.block : subject->threads_per_item;
    *entries = (int64_t)threads * (subject->shared_per_thread / TABLE_ENTRY_BYTES(wide));
    return GRAPH_OK;
}

static graph_status set_bounds(graph_context *context, const row_kernels *kernels,
                               row_lists *lists) {
    int64_t cap[ROW_CLASSES] = {
        THRESHOLD(context, thread_row), THRESHOLD(context, lanes_row),
        THRESHOLD(context, warp_row),   THRESHOLD(context, block_row),
        THRESHOLD(context, large_row),  max64(1, THRESHOLD(context, hub_chunk))};
    lists->longest[ROWS_THREAD] = min64(THREAD_ROW_ENTRIES, cap[ROWS_THREAD]);
    for (int kind = ROWS_LANES; kind < ROW_CLASSES; kind++) {
        int64_t capacity = 0;
        TRY(table_capacity(context, kernels->by_class[kind], kernels->wide, &capacity));
        *(kind == ROWS_HUB ? &lists->chunk_entries : &lists->longest[kind]) =
            min64(capacity, cap[kind]);
    }
    return GRAPH_OK;
}

graph_status rows_classify(scope *scratch, const row_kernels *kernels, row_lists *lists,
                           row_counts *totals) {
    graph_context *context = scratch->context;
    TRY(set_bounds(context, kernels, lists));
    TRY(NEW_ZEROED(scratch, &lists->classes, lists->rows));
    TRY(NEW_ZEROED(scratch, &lists->counts, 1));
    TRY(LAUNCH(context, &classify_rows_kernel, lists->rows, lists));
    TRY(DOWNLOAD(context, totals, lists->counts));
    int64_t listed = 0;
    for (int kind = 0; kind < ROW_CLASSES; kind++) {
        lists->starts[kind] = listed;
        listed += totals->rows[kind];
    }
    TRY(NEW(scratch, &lists->items, listed));
    return totals->chunks > 0 ? NEW(scratch, &lists->chunks, totals->chunks) : GRAPH_OK;
}

graph_status rows_new_hub_tables(scope *scratch, int64_t slots, bool wide, row_lists *lists) {
    return slots > 0 ? NEW_ZEROED(scratch, &lists->hub_tables, slots * slot_words(wide)) : GRAPH_OK;
}
