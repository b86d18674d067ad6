/* The kernels that find components and renumber labels, and their arguments. */
#pragma once

#include "cuda/sparse/frontier.h"
#include "graph/components/rules/sampling.h"
#include "graph/components/rules/steps.h"

typedef struct connect_args {
    csr_view graph;
    bool symmetric;
    const int32_t *labels;
    const int32_t *other_labels;
    int32_t *parents;
    int32_t *skipped; /* by label: the root of a tree whose rows need no visit; or NULL */
} connect_args;

typedef struct rank_args {
    int64_t vertices;
    int root_bits;
    const int64_t *sizes;
    int64_t *count;
    uint64_t *keys; /* (vertices - size, root), so that the largest group sorts first */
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

/* clang-format off */
#define COMPONENTS_KERNELS(X) \
    X(link_samples) X(choose_skipped) X(link_entries) X(flatten_trees) X(list_roots) X(rank_roots) \
    X(pair_labels) X(first_of_runs) X(mark_labels) X(renumber_labels)
/* clang-format on */

COMPONENTS_KERNELS(DECLARE_KERNEL)
COMPONENTS_STEPS(DECLARE_STEP_KERNEL)
COMPONENTS_REDUCTIONS(DECLARE_REDUCTION_KERNEL)
COMPONENTS_VERTEX_MAPS(DECLARE_FRONTIER_KERNEL)
COMPONENTS_EDGE_MAPS(DECLARE_FRONTIER_KERNEL)
