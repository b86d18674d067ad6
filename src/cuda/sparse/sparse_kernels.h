/* The arguments of the kernels that check, measure and assemble sparse matrices. */
#ifndef GRAPH_SRC_CUDA_SPARSE_SPARSE_KERNELS_H
#define GRAPH_SRC_CUDA_SPARSE_SPARSE_KERNELS_H

#include "cuda/sparse/kernels.h"
#include "graph/sparse/rules/sparse.h"

/* For the kernels that find a position, or count. */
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
    int64_t *tile_offsets; /* into the result, and last, whether a run is longer than two */
    uint64_t *kept_keys;
    csr_view out;
} assemble_args;

#endif
