/* Sorts rows into classes, whose bounds come from the plans of the kernels that will take them. */
#ifndef GRAPH_SRC_CUDA_COMMUNITY_ROWS_H
#define GRAPH_SRC_CUDA_COMMUNITY_ROWS_H

#include "cuda/community/rows_kernels.h"
#include "cuda/runtime/launch.h"

/* A kernel for each class, which for hubs is the one that sums their chunks, and then one that
 * reads the hubs' tables. ROWS_THREAD may have none, and then stays empty. */
typedef struct row_kernels {
    const kernel *by_class[ROW_CLASSES];
    const kernel *hub_tables;
    bool wide;
} row_kernels;

/* Classifies the rows that `lists` has offsets, rows and label_count for, and makes room to list
 * them all. `totals` is what such a list would count. Nothing is listed yet. */
MUST_USE graph_status rows_classify(scope *scratch, const row_kernels *kernels, row_lists *lists,
                                    row_counts *totals);

MUST_USE graph_status rows_new_hub_tables(scope *scratch, int64_t slots, bool wide,
                                          row_lists *lists);

/* Lists every row that is not empty. */
MUST_USE graph_status rows_list_all(scope *scratch, row_lists *lists);

#endif
