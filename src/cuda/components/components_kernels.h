/* The arguments of the kernels that work on labels. */
#ifndef GRAPH_SRC_CUDA_COMPONENTS_COMPONENTS_KERNELS_H
#define GRAPH_SRC_CUDA_COMPONENTS_COMPONENTS_KERNELS_H

#include "cuda/components/kernels.h"
#include "graph/sparse/rules/sparse.h"

typedef struct connect_args {
    csr_view graph;
    bool symmetric;
    const int32_t *labels;
    const int32_t *other_labels;
    int32_t *parents;
} connect_args;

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
