/* The arguments of the search's kernels, and the shapes that their launches depend on. */
#ifndef GRAPH_SRC_CUDA_SEARCH_SEARCH_KERNELS_H
#define GRAPH_SRC_CUDA_SEARCH_SEARCH_KERNELS_H

#include "cuda/search/kernels.h"
#include "graph/search/rules/ivf/probes.h"
#include "graph/search/rules/results.h"
#include "graph/search/rules/sparse_filter.h"

enum {
    /* The rows and the columns that the tensor cores take at a time. */
    GROUP_ROWS = 16,
    STEP_COLUMNS = 16,
    /* A panel of queries stays in a warp's registers if it has no more steps than this. */
    MOST_RESIDENT_STEPS = 8,
    /* Long enough to repay loading the queries, and short enough to share out evenly. */
    MOST_SPAN_ROWS = 8192,
    /* The queries that a warp of a direct filter takes against a panel of rows. */
    DIRECT_QUERIES = 32,
    /* The accumulators of a tile of postings for each thread: a bit each in one word. */
    THREAD_ACCUMULATORS = 64,
    /* In a longer list, comparing each key with all the others costs more than a sort. */
    MOST_COUNTED_KEYS = 128
};

typedef struct evaluate_args {
    candidates held;
    int64_t slices; /* the warps that share a buffer */
} evaluate_args;

typedef struct rank_keys_args {
    result_pairs results;
    uint64_t *sorted;
} rank_keys_args;

typedef struct fill_dense_args {
    candidates held;
    result_tile out;
} fill_dense_args;

typedef struct product_args {
    dense_stage stage;
    int64_t span_rows; /* that a warp takes with one panel of queries; whole panels */
} product_args;

typedef struct nearest_args {
    nearest_job job;
    uint32_t *keys; /* of each buffer with each IVF list */
} nearest_args;

typedef struct fill_sparse_args {
    sparse_stage stage;
    result_tile out;
} fill_sparse_args;

#endif
