/* The kernels of Louvain and Leiden, and their arguments. */
#pragma once

#include "cuda/community/rows_kernels.h"
#include "cuda/runtime/kernel.h"
#include "graph/community/rules/steps.h"
#include "graph/sparse/rules/sparse.h"

/* clang-format off */
/* A kernel that sums weights comes with 32-bit and with 64-bit sums. */
#define BOTH_WIDTHS(X, name) X(name##_32) X(name##_64)

#define COMMUNITY_KERNELS(X) \
    X(sum_volumes) X(sum_degrees) X(sum_inside) X(sum_squares) X(list_edges) X(list_loops) \
    X(classify_rows) X(list_all_rows) X(next_round) X(review_moves) \
    X(mark_vertices) X(collect_moves) \
    BOTH_WIDTHS(X, move_thread) BOTH_WIDTHS(X, move_lanes) BOTH_WIDTHS(X, move_warp) \
    BOTH_WIDTHS(X, move_block) BOTH_WIDTHS(X, move_large) BOTH_WIDTHS(X, move_mixed) \
    BOTH_WIDTHS(X, move_hub_gather) BOTH_WIDTHS(X, move_hub_choose) X(move_hub_activate) \
    X(key_members) X(measure_members) X(measure_groups) \
    BOTH_WIDTHS(X, contract_thread) BOTH_WIDTHS(X, contract_lanes) BOTH_WIDTHS(X, contract_warp) \
    BOTH_WIDTHS(X, contract_block) BOTH_WIDTHS(X, contract_large) \
    BOTH_WIDTHS(X, contract_hub_gather) BOTH_WIDTHS(X, contract_hub_write)
/* clang-format on */

COMMUNITY_KERNELS(DECLARE_KERNEL)
COMMUNITY_STEPS(DECLARE_STEP_KERNEL)

typedef struct level_sum_args {
    level graph;
    const int32_t *labels;
    int64_t *sum;
} level_sum_args;

typedef struct level_list_args {
    level graph;
    int64_t *outside; /* by vertex: the sum of its entries' weights */
    coo_view out;
} level_list_args;

typedef struct pass_counters {
    row_counts rounds[ROUNDS]; /* the lengths of each round's lists */
    round_outcome outcome;     /* only cuda_decide counts the moves */
    uint32_t arrivals;         /* see grid_barrier */
} pass_counters;

typedef struct move_args {
    level graph;
    clustering state;
    pass step;
    int round;       /* ROUNDS means: only make the last round's moves */
    row_lists lists; /* the vertices of this round, without their counts */
    pass_counters *counters;
    move *moves;                       /* one for each item of the lists */
    uint32_t class_blocks[ROWS_LARGE]; /* the blocks that move_mixed gives to each class */
    proposals proposed;
    uint8_t *active;
    bool whole_pass; /* whether move_mixed makes all rounds, in a cooperative launch */
} move_args;

/* For the kernels before and after those that decide for a list of vertices. */
typedef struct decide_args {
    move_args moving;
    round_list list;
} decide_args;

/* The fine vertices, or members, sorted by group. Think of their rows as laid end to end: the
 * joined row of a group is then one range of positions. */
typedef struct member_rows {
    uint64_t *keys;          /* the group in the high bits, and the vertex in the low MEMBER_BITS */
    int64_t *offsets;        /* by member: its first position */
    int64_t *fine_offsets;   /* by member: its first entry in the fine level */
    int32_t *first_of_group; /* by group: its first member */
    int64_t *group_offsets;  /* by group: its first position */
} member_rows;

enum {
    MEMBER_BITS = 32
};

typedef struct contract_args {
    level fine;
    const int32_t *row_labels;
    const int32_t *labels; /* of the columns */
    member_rows members;
    row_lists lists;
    int64_t wave_slots; /* a wave has the hubs whose tables start this near to lists.first_slot */
    level coarse; /* while its indices are NULL, kernels only write row lengths after offsets[0] */
} contract_args;
