/* The search's kernels, their arguments, and the shapes that their launches depend on. */
#pragma once

#include "cuda/runtime/kernel.h"
#include "graph/search/rules/steps.h"

enum {
    /* The tensor cores multiply a group of this many rows by a step of this many columns. */
    GROUP_ROWS = 16,
    STEP_COLUMNS = 16,
    /* Up to this many steps of columns, a panel of queries stays in a warp's registers. */
    MOST_RESIDENT_STEPS = 8,
    /* A warp's span of rows must repay loading its queries, yet be short enough to balance. */
    MOST_SPAN_ROWS = 8192,
    /* Wider rows are multiplied in tiles, by blocks of up to this size, a slice of steps at a time.
     * Their spans are shorter, so that the blocks that share one stay together in the cache. */
    TILED_BLOCK = 256,
    SLICE_STEPS = 2,
    MOST_TILED_SPAN_ROWS = 2048,
    MOST_TILED_COLUMNS = 1 << 28, /* so that a group's words can be counted in an int */
    /* In a direct filter, a warp compares this many queries with a panel of rows. */
    DIRECT_QUERIES = 32,
    /* Each thread owns this many of a tile's accumulators, so that a 64-bit mask covers them. */
    THREAD_ACCUMULATORS = 64,
    /* In a light visit, a thread has a byte for each of this many rows. */
    LIGHT_THREAD_ROWS = 256,
    /* In a search by support, a warp has 12 bytes of shared memory for each of this many rows. */
    GPU_SUPPORT_ROWS = 1024,
    /* A list of up to this many keys is sorted by counting the smaller keys for each. */
    MOST_COUNTED_KEYS = 128
};

/* The panels of rows in the tile of a block. Its other warps take more panels of queries. */
RULE int tile_row_panels(int block) {
    return block % (2 * WARP_THREADS) == 0 && block > 2 * WARP_THREADS ? 2 : 1;
}

typedef struct evaluate_args {
    candidates held;
    int64_t slices; /* how many warps share a candidate buffer */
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
    mirror_stage stage; /* only its `dense` is set, unless the kernel is a mirrored one */
    int64_t span_rows;  /* the rows for one warp and panel of queries; a multiple of PANEL_ROWS */
    const uint32_t *sorted_buffers; /* in a mirrored stage, the buffer of each packed query */
} product_args;

/* Sorts the queries of a mirrored stage, and gathers their limits and members in that order. */
typedef struct margins_args {
    dense_stage stage;
    uint64_t *keys;
    uint32_t *buffers;
    float *limits;
    int32_t *members;
} margins_args;

typedef struct nearest_args {
    nearest_job job;
    uint32_t *keys; /* one for each pair of a point and an IVF list */
} nearest_args;

typedef struct light_visits_args {
    sparse_stage stage;
    int64_t most_postings;
} light_visits_args;

typedef struct fill_sparse_args {
    sparse_stage stage;
    result_tile out;
} fill_sparse_args;

/* clang-format off */
/* The product filter has a kernel for each width that fits in registers, and one for wider rows. */
#define NARROW_COLUMNS(X, name) \
    X(name##_16) X(name##_32) X(name##_48) X(name##_64) X(name##_80) X(name##_96) X(name##_112) \
    X(name##_128)
#define ALL_COLUMNS(X, name) NARROW_COLUMNS(X, name) X(name##_wide)

#define SEARCH_KERNELS(X) \
    X(pack_product) ALL_COLUMNS(X, filter_product) X(filter_square) X(filter_weighted_square) \
    X(filter_absolute) X(filter_largest) X(filter_canberra) X(filter_unequal) X(filter_exact) \
    X(filter_entropy) X(filter_cube) X(filter_fourth) X(filter_power) X(filter_bray) \
    X(filter_tanimoto) \
    X(filter_light_visits) X(filter_sparse) X(evaluate) X(keep_best) X(find_lists) X(rank_keys) \
    X(fill_dense) X(fill_sparse) X(search_by_support) \
    X(pack_product_float64) X(filter_exact_float64) X(evaluate_float64) X(fill_dense_float64) \
    X(fill_sparse_float64) \
    X(filter_product_tiled) NARROW_COLUMNS(X, filter_mirrored) X(filter_mirrored_tiled) \
    X(key_margins) X(arrange_by_margins) \
    X(key_ivf_lists) X(select_ivf_lists) ALL_COLUMNS(X, filter_visits)
/* clang-format on */

SEARCH_KERNELS(DECLARE_KERNEL)
SEARCH_STEPS(DECLARE_STEP_KERNEL)
SEARCH_REDUCTIONS(DECLARE_REDUCTION_KERNEL)
