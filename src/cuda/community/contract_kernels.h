/* The arguments of the kernels that contract a level. */
#ifndef GRAPH_SRC_CUDA_COMMUNITY_CONTRACT_KERNELS_H
#define GRAPH_SRC_CUDA_COMMUNITY_CONTRACT_KERNELS_H

#include "cuda/community/kernels.h"
#include "cuda/community/rows_kernels.h"

/* The fine vertices in order of their groups, with their rows laid end to end. A group's joined
 * row is then one range of positions. */
typedef struct member_rows {
    uint64_t *keys;          /* the group above the vertex */
    int64_t *offsets;        /* of each member's positions */
    int64_t *fine_offsets;   /* of each member's row in the fine level */
    int32_t *first_of_group; /* member */
    int64_t *group_offsets;  /* of each group's positions */
} member_rows;

enum {
    MEMBER_BITS = 32
};

typedef struct contract_args {
    level fine;
    const int32_t *labels;
    member_rows members;
    row_lists lists;
    int64_t wave_slots; /* hubs are taken if their tables start within so many of the first slot */
    level coarse; /* while it has no indices, kernels count, and write lengths after offsets[0] */
} contract_args;

#endif
