/* The arguments of the kernels that sum over a level. */
#ifndef GRAPH_SRC_CUDA_COMMUNITY_LEVEL_KERNELS_H
#define GRAPH_SRC_CUDA_COMMUNITY_LEVEL_KERNELS_H

#include "cuda/community/kernels.h"
#include "graph/community/rules/louvain_leiden.h"
#include "graph/sparse/rules/sparse.h"

typedef struct level_sum_args {
    level graph;
    const int32_t *labels;
    int64_t *sum;
} level_sum_args;

typedef struct level_list_args {
    level graph;
    int64_t *outside; /* the weight of each vertex's entries */
    coo_view out;
} level_list_args;

#endif
