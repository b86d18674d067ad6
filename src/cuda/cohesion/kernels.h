/* The kernels of this topic, and their arguments. */
#pragma once

#include "cuda/sparse/frontier.h"
#include "graph/cohesion/rules/steps.h"

/* A batch of vertices. The first kernel lists those that are too large for it, for the second. */
typedef struct triangles_args {
    csr_view upward;
    int64_t *counts;
    int64_t first;
    int64_t vertices;
    int32_t *large;
    int64_t *counters; /* the length of that list */
    int64_t large_count;
} triangles_args;

#define COHESION_KERNELS(X) X(count_small_triangles) X(count_large_triangles)

COHESION_KERNELS(DECLARE_KERNEL)
COHESION_STEPS(DECLARE_STEP_KERNEL)
COHESION_REDUCTIONS(DECLARE_REDUCTION_KERNEL)
COHESION_VERTEX_MAPS(DECLARE_FRONTIER_KERNEL)
COHESION_EDGE_MAPS(DECLARE_FRONTIER_KERNEL)
