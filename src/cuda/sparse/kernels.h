/* The kernels that check, measure and assemble sparse matrices, and their arguments. */
#pragma once

#include "cuda/runtime/kernel.h"
#include "graph/sparse/rules/sparse.h"
#include "graph/sparse/rules/steps.h"

/* For the kernels that reduce a matrix to one number: a position or a count. */
typedef struct probe_args {
    csr_view matrix;
    int64_t *result;
} probe_args;

typedef struct survey_args {
    csr_view matrix;
    value_survey *survey;
} survey_args;

typedef struct sum_rows_args {
    csr_view matrix;
    bool loops_twice;
    int64_t *counts;
    double *sums;
} sum_rows_args;

typedef struct expand_args {
    csr_view matrix;
    int32_t *rows;
} expand_args;

/* A warp merges the runs that begin in one tile of the sorted list. */
enum {
    RUN_TILE = 256
};

typedef struct assemble_args {
    coo_view entries;
    assembly how;
    sorted_entries list;
    int64_t *tile_offsets; /* where each tile's output begins, the total, and a long-run flag */
    uint64_t *kept_keys;   /* the keys of the merged entries */
    csr_view out;
} assemble_args;

/* clang-format off */
#define SPARSE_KERNELS(X) \
    X(find_bad_index) X(find_bad_value) X(find_bad_offset) X(find_noncanonical_row) \
    X(survey_values) X(count_asymmetry) X(count_loops) X(sum_rows) X(expand_rows) \
    X(make_keys) X(count_runs) X(merge_runs) X(find_offsets) X(sum_hub_tiles)
/* clang-format on */

SPARSE_KERNELS(DECLARE_KERNEL)
SPARSE_STEPS(DECLARE_STEP_KERNEL)
