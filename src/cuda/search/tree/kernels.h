/* The kernels of the spatial tree, and their arguments. */
#pragma once

#include "cuda/runtime/kernel.h"
#include "graph/search/rules/tree/steps.h"

enum {
    /* A group has a box for each lane of a warp, as a leaf has a row for each. */
    WARP_GROUP_BITS = 5
};

/* One level of a tree that is being ordered. Each of its nodes has 2^node_bits positions. */
typedef struct split_args {
    arrange_job job;
    int node_bits;
    node_split *splits;
    uint64_t *keys;
} split_args;

typedef struct walk_args {
    walk_job job;
    int64_t items;
    int64_t run; /* the consecutive items that a warp takes at a time */
} walk_args;

/* clang-format off */
#define TREE_KERNELS(X) \
    X(choose_splits) X(key_splits) X(walk_plane) X(walk_space) X(walk_euclidean) \
    X(walk_sqeuclidean) X(walk_manhattan) X(walk_chebyshev) X(walk_arc) X(walk_minkowski) \
    X(walk_cosine)
/* clang-format on */

TREE_KERNELS(DECLARE_KERNEL)
TREE_STEPS(DECLARE_STEP_KERNEL)
