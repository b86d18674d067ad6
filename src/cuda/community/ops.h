/* The GPU's operations for Louvain and Leiden, which graph/community/ops.h describes, and the lists
 * of rows by class that they share. */
#pragma once

#include "cuda/community/kernels.h"
#include "cuda/runtime/launch.h"
#include "graph/community/ops.h"

graph_status cuda_begin_sweep(scope *scratch, const level *graph, const clustering *state,
                              bool review_moves, sweep **out);
graph_status cuda_run_pass(sweep *moves, const pass *step, int64_t *gain);
graph_status cuda_decide(sweep *moves, const pass *step, const round_list *list,
                         round_outcome *out);
graph_status cuda_contract(scope *scratch, scope *keep, const level *fine,
                           contraction_labels labels, level *coarse);

/* The kernels that sum rows by label, for one operation and one width of sums. */
typedef struct row_kernels {
    const kernel *by_class[ROW_CLASSES];
    const kernel *hub_tables; /* reads the tables that the kernel of ROWS_HUB fills */
    bool wide;
} row_kernels;

/* A class of few long rows leaves most of the GPU idle, so each has a stream of its own. */
static inline int class_stream(row_class kind) {
    return kind > ROWS_LANES ? (int)kind - ROWS_LANES : 0;
}

/* Initialises row_kernels with the kernels whose names start with `name`. */
#define ROW_KERNEL_TABLE(name, width, hub_step)                                                    \
    {                                                                                              \
        {&name##_thread_##width##_kernel, &name##_lanes_##width##_kernel,                          \
         &name##_warp_##width##_kernel,   &name##_block_##width##_kernel,                          \
         &name##_large_##width##_kernel,  &name##_hub_gather_##width##_kernel},                    \
            &name##_##hub_step##_##width##_kernel, (width) == 64                                   \
    }

/* Sets up `lists`, which has its offsets, rows and label_count: gives each row a class and
 * allocates the lists, but lists no row yet. `totals` counts all rows that are not empty. */
MUST_USE graph_status rows_classify(scope *scratch, const row_kernels *kernels, row_lists *lists,
                                    row_counts *totals);

MUST_USE graph_status rows_new_hub_tables(scope *scratch, int64_t slots, bool wide,
                                          row_lists *lists);
