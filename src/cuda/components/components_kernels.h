/* The arguments of the kernels that work on labels. */
#ifndef GRAPH_SRC_CUDA_PARTITION_KERNELS_H
#define GRAPH_SRC_CUDA_PARTITION_KERNELS_H

#include "graph/rules/sparse.h"

typedef struct look_up_args {
    const int32_t *table;
    const int32_t *keys;
    int64_t count;
    int32_t *out;
} look_up_args;

typedef struct scatter_args {
    int32_t *table;
    const int32_t *keys;
    int64_t count;
    const int32_t *values;
} scatter_args;

typedef struct connect_args {
    csr_view graph;
    bool symmetric;
    const int32_t *labels;
    const int32_t *other_labels;
    int32_t *parents;
} connect_args;

typedef struct tally_args {
    const int32_t *labels;
    const int64_t *amounts; /* NULL: 1 for each vertex */
    int64_t vertices;
    int64_t *sums;
} tally_args;

typedef struct rank_args {
    int64_t vertices;
    int root_bits;
    const int64_t *sizes;
    int64_t *count;
    uint64_t *keys; /* what a root's size lacks of `vertices`, above the root */
    int32_t *ranks;
} rank_args;

typedef struct roots_args {
    const int64_t *labels;
    int64_t vertices;
    uint64_t *keys;
    uint32_t *members;
    int32_t *roots;
} roots_args;

typedef struct compact_args {
    int32_t *labels;
    int64_t vertices;
    int64_t *numbers;
} compact_args;

#endif
