/* The arguments of the kernels that move vertices. */
#ifndef GRAPH_SRC_CUDA_COMMUNITY_LOUVAIN_LEIDEN_KERNELS_H
#define GRAPH_SRC_CUDA_COMMUNITY_LOUVAIN_LEIDEN_KERNELS_H

#include "cuda/community/kernels.h"
#include "cuda/community/rows_kernels.h"

typedef struct move_args {
    level graph;
    clustering state;
    pass step;
    int round;                         /* ROUNDS: only make the last round's moves */
    row_lists lists;                   /* of this round's vertices */
    const row_counts *done;            /* of the round before, or NULL */
    move *moves;                       /* beside the lists' items */
    uint32_t class_blocks[ROWS_LARGE]; /* of move_mixed, for each class */
    proposals proposed;
    uint8_t *active;
    int64_t *gain;
} move_args;

#endif
